/* Playing a pipe or a growing file as it arrives. */
#include "playback/rig.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>

enum {
    BOXES = 100,
    SLOW_FRAME = 20,
    BUDGET = 1 << 19
};

typedef struct game {
    scratch_file file;
    FILE *stream;
    rig player;
} game;

static void begin(game *self, qd_host_def def, bool is_pipe) {
    self->file = write_scratch("", "");
    if (is_pipe) {
        unlink(self->file.path);
        assert_int_equal(mkfifo(self->file.path, 0600), 0);
    }
    def.input = self->file.path;
    def.follows = !is_pipe;
    def.starts_paused = false;
    def.history_bytes = BUDGET;
    self->player = rig_start(def);
    assert_contains(PANEL(self->player, GAME), "Waiting for the first frame");
    self->stream = fopen(self->file.path, "w");
    assert_non_null(self->stream);
}

static void end(game *self) {
    if (self->stream != NULL) {
        fclose(self->stream);
    }
    qd_host_stop(self->player.host);
    unlink(self->file.path);
}

static void write_frames(game *self, int from, int to) {
    for (int frame = from; frame < to; frame++) {
        fprintf(self->stream, "{\"frame\": %d, \"ms\": %d, \"boxes\": [", frame,
                frame == SLOW_FRAME ? 9 : 1);
        for (int i = 0; i < BOXES; i++) {
            fprintf(self->stream, "%s[\"b%d\", %d, 0, %d, 1]", i > 0 ? "," : "", i, 2 * i,
                    2 * i + 1);
        }
        fputs("]}\n", self->stream);
    }
    fflush(self->stream);
}

static void await(game *self, const char *words) {
    while (strstr(described(rig_poll(&self->player)), words) == NULL) {
        qd_thread_sleep_ms(1);
    }
}

static void a_pause_outlasts_the_backlog_under_every_host(void **state) {
    (void)state;
    for (qd_host_mode mode = QD_HOST_THREAD; mode <= QD_HOST_PROCESS; mode++) {
        game self;
        qd_host_def def = rig_def(NULL, QD_NOT_GIVEN);
        def.mode = mode;
        begin(&self, def, true);
        write_frames(&self, 0, 60);
        await(&self, "Running at frame 59.");
        DO(&self.player, QD_DO_SELECT, .point = {6.5, 0.5});
        DO(&self.player, QD_DO_TOGGLE_PAUSE);
        write_frames(&self, 60, 600); /* far more than a pipe or the backlog holds */
        await(&self, "to frame 599.");
        assert_string_equal(DO(&self.player, QD_DO_STEP, .amount = -3)->step_name, "frame 56");
        assert_string_equal(DO(&self.player, QD_DO_SEEK, .amount = INT64_MAX)->step_name,
                            "frame 599");
        assert_true(self.player.frame->is_live);
        write_frames(&self, 600, 900);
        await(&self, "Running at frame 899.");
        assert_contains(PANEL(self.player, SELECTION), "b3");
        assert_string_equal(DO(&self.player, QD_DO_SLOWEST)->step_name, "frame 20");
        fputs("{\"boxes\": [[1, 0,", self.stream);
        fclose(self.stream);
        self.stream = NULL;
        await(&self, "cut off in the frame at line 901");
        assert_string_equal(DO(&self.player, QD_DO_SEEK, .amount = INT64_MAX)->step_name,
                            "frame 899");
        end(&self);
    }
}

static void a_followed_list_names_its_bad_line_and_may_start_again(void **state) {
    (void)state;
    game self;
    begin(&self, rig_def(NULL, QD_NOT_GIVEN), false);
    fputs("frame,x,y,w,h,kind\n7,0,0,1,1,bee\n7,5,0,1,1,wall\n8,0,0,1,1,bee\n8,5,", self.stream);
    fflush(self.stream);
    await(&self, "2 boxes. Running at frame 7.");
    self.player.view.kind = 2;
    assert_int_equal(rig_settle(&self.player)->sprite_count, 1);
    assert_string_equal(self.player.frame->kinds.names[self.player.frame->sprites[0].game_kind],
                        "wall");
    fputs("0,1,1,wall\n8,9,0,1,1,bee\n9,0,oops,1,1,bee\n10,0,0,1,1,bee\n", self.stream);
    fflush(self.stream);
    await(&self, ":7: y is \"oops\"");
    await(&self, "3 boxes. Running at frame 8.");
    self.stream = freopen(self.file.path, "w", self.stream);
    fputs("{\"frame\": 70, \"boxes\": []}\n", self.stream);
    fflush(self.stream);
    await(&self, "Running at frame 70.");
    end(&self);
}

static void a_scene_that_comes_late_still_opens(void **state) {
    (void)state;
    game self;
    begin(&self, rig_def(NULL, QD_NOT_GIVEN), true);
    fputs("{\n\"size\": [99, 99],\n\"scatter\": [{\"count\": 5, \"radius\": 2}]\n}\n", self.stream);
    fclose(self.stream);
    self.stream = NULL;
    await(&self, "5 bodies");
    end(&self);
}

static atomic_llong held;

static void *count_bytes(void *user, void *block, size_t old_size, size_t size) {
    (void)user;
    held += (long long)size - (long long)old_size;
    if (size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, size);
}

static void memory_is_flat(void **state) {
    (void)state;
    game self;
    qd_host_def def = rig_def(NULL, QD_NOT_GIVEN);
    def.allocator = (qd_allocator){count_bytes, NULL};
    begin(&self, def, true);
    long long at_first = 0;
    for (int frame = 0; frame < 4000; frame += 40) {
        write_frames(&self, frame, frame + 40);
        char words[QD_NAME_SIZE];
        (void)snprintf(words, sizeof words, "to frame %d.", frame + 39);
        await(&self, words);
        if (frame == 2000) {
            DO(&self.player, QD_DO_TOGGLE_PAUSE);
        }
        at_first = frame == 400 ? held : at_first;
        assert_true(frame < 400 || held < at_first + BUDGET / 8);
    }
    assert_true(at_first > BUDGET / 2);
    end(&self);
    assert_true(held == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pause_outlasts_the_backlog_under_every_host),
        cmocka_unit_test(a_followed_list_names_its_bad_line_and_may_start_again),
        cmocka_unit_test(a_scene_that_comes_late_still_opens),
        cmocka_unit_test(memory_is_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
