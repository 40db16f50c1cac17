/* Drives a host as a window would, with no window. */
#ifndef QD_TESTS_PLAYBACK_RIG_H
#define QD_TESTS_PLAYBACK_RIG_H

#include "app/playback/hosts/host.h"
#include "base/os/thread.h"
#include "io/input.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct rig {
    qd_host *host;
    qd_host_mode mode;
    qd_view view;
    const qd_frame *frame;
} rig;

/* Paused, inline and on one thread. `bodies` may be QD_NOT_GIVEN. */
static inline qd_host_def rig_def(const char *input, int64_t bodies) {
    qd_host_def def = {.mode = QD_HOST_INLINE,
                       .input = input,
                       .options = qd_input_options_default(),
                       .threads = 1,
                       .starts_paused = true};
    def.options.bodies = bodies;
    return def;
}

static inline const qd_frame *rig_poll(rig *self) {
    if (self->mode != QD_HOST_INLINE) {
        qd_thread_sleep_ms(0.2);
    }
    assert_null(qd_host_failure(self->host));
    self->frame = qd_host_frame(self->host);
    return self->frame;
}

/* Sends the view, and takes frames until one shows everything that was sent. */
static inline const qd_frame *rig_settle(rig *self) {
    qd_host_look(self->host, &self->view);
    do {
        rig_poll(self);
    } while (qd_host_is_behind(self->host));
    return self->frame;
}

static inline rig rig_start(qd_host_def def) {
    rig self = {.mode = def.mode, .view = def.view};
    qd_error error;
    if (qd_host_start(&def, &self.host, &error) != QD_OK) {
        fail_msg("%s", error.message);
    }
    rig_settle(&self);
    return self;
}

static inline const qd_frame *rig_do(rig *self, const qd_player_command *command) {
    assert_true(qd_host_send(self->host, command));
    return rig_settle(self);
}

/* As in DO(&rig, QD_DO_STEP, .amount = 3). SEND does not wait for the outcome. */
#define DO(self, ...) rig_do((self), &(qd_player_command){.verb = __VA_ARGS__})
#define SEND(self, ...)                                                                            \
    assert_true(qd_host_send((self)->host, &(qd_player_command){.verb = __VA_ARGS__}))

static inline const qd_frame *rig_do_text(rig *self, qd_verb verb, const char *text) {
    qd_player_command command = {.verb = verb};
    (void)snprintf(command.text, sizeof command.text, "%s", text);
    return rig_do(self, &command);
}

static inline uint64_t rig_hash(const qd_frame *frame) {
    assert_true(frame->has_hash);
    return frame->sides[0].hash;
}

#define PANEL(player, panel) ((player).frame->panels[QD_PANEL_##panel])

static inline const char *described(const qd_frame *frame) {
    static char buffer[QD_DESCRIPTION_SIZE];
    qd_text text = qd_text_over(buffer, sizeof buffer);
    qd_frame_describe(frame, &text);
    return buffer;
}

static inline uint32_t count_marks(const qd_frame *frame, qd_meaning meaning) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < frame->mark_count; i++) {
        count += frame->marks[i].meaning == meaning;
    }
    return count;
}

/* NULL if the frame does not show it. */
static inline const qd_sprite *find_sprite(const qd_frame *frame, uint32_t id) {
    for (uint32_t i = 0; i < frame->sprite_count; i++) {
        if (frame->sprites[i].id == id) {
            return &frame->sprites[i];
        }
    }
    return NULL;
}

static inline qd_vec2 place_of(const qd_frame *frame, uint32_t id) {
    const qd_sprite *sprite = find_sprite(frame, id);
    assert_non_null(sprite);
    return qd_add(frame->origin, (qd_vec2){sprite->at.x, sprite->at.y});
}

/* The independent answer: the same input in a bare world. */
static inline uint64_t headless_hash(const qd_host_def *def, uint32_t steps) {
    const qd_world_def host = qd_world_def_default();
    qd_input input;
    assert_ok(qd_input_open(def->input, &def->options, &host, &input, NULL));
    for (uint32_t i = 0; i < steps; i++) {
        assert_ok(qd_world_step(input.world, NULL));
    }
    const uint64_t hash = qd_world_hash(input.world);
    qd_input_close(&input);
    return hash;
}

typedef struct scratch_file {
    char path[256];
} scratch_file;

/* Remove it with unlink. */
static inline scratch_file write_scratch(const char *suffix, const char *text) {
    scratch_file file;
    const char *folder = getenv("TMPDIR");
    (void)snprintf(file.path, sizeof file.path, "%s/quadrille-XXXXXX%s",
                   folder != NULL ? folder : "/tmp", suffix);
    const int descriptor = mkstemps(file.path, (int)strlen(suffix));
    assert_true(descriptor >= 0);
    assert_true(write(descriptor, text, strlen(text)) == (ssize_t)strlen(text));
    close(descriptor);
    return file;
}

static inline rig rig_start_text(const char *suffix, const char *text) {
    const scratch_file file = write_scratch(suffix, text);
    const rig self = rig_start(rig_def(file.path, QD_NOT_GIVEN));
    unlink(file.path);
    return self;
}

/* Two rooms of 10-unit tiles, joined by a door. */
#define ROOMS_MAP                                                                                  \
    "\"map\": {\"tile\": 10, \"rows\": [\"############\", \"#....#.....#\", \"#....#.....#\", "    \
    "\"#..........#\", \"#....#..#..#\", \"#....#.....#\", \"############\"]}"

#endif
