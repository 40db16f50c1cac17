/* What record.h writes is what the reader gives, in either form and however the bytes arrive. */
#define QD_RECORD_QUEUE_BYTES (1 << 20)

#include "base/random.h"
#include "io/recordings/recording.h"
#include "support/test.h"

#include <quadrille/record.h>

#include <inttypes.h>
#include <math.h>

enum {
    FRAMES = 6,
    BOXES = 9,
    ROOM = 1 << 16
};

static const char *const kinds[] = {"", "bee", "caf\xc3\xa9 \"x\""};

static uint64_t id_of(uint32_t frame, uint32_t row) {
    return frame % 2 == 0 ? row : row % 2 == 0 ? UINT64_MAX - row : 100 - row;
}

static qd_box box_of(uint32_t frame, uint32_t row) {
    const double x = row % 2 == 0 ? row : -0.1 * row * frame;
    return (qd_box){{x, frame}, {x + 3, frame + (row == 3 ? 1e300 : 2)}};
}

static qd_recorder *record_to(int descriptor) {
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    qd_recorder *recorder = qd_record_open(path);
    assert_non_null(recorder);
    return recorder;
}

static size_t record_sample(char bytes[ROOM]) {
    FILE *file = tmpfile();
    qd_recorder *recorder = record_to(fileno(file));
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        qd_record_pair(recorder, id_of(frame, 2), id_of(frame, 1));
        for (uint32_t row = 0; row < BOXES; row++) {
            const qd_box box = box_of(frame, row);
            qd_record_kind(recorder, kinds[row % 3]);
            if (row == 4) {
                qd_record_layers(recorder, frame, 0x80000000U);
            }
            qd_record_box(recorder, id_of(frame, row), box.min.x, box.min.y, box.max.x, box.max.y);
        }
        qd_record_cell(recorder, 0, 0.1, 8, 9, frame);
        qd_record_frame(recorder, frame - 0.5);
    }
    assert_int_equal(qd_record_close(recorder), 0);
    const size_t size = fread(bytes, 1, ROOM, file);
    fclose(file);
    return size;
}

static void check_sample(const qd_box_frame *frame, uint32_t number) {
    assert_int_equal(strtoul(frame->label, NULL, 10), number);
    assert_true(frame->follows == (number > 0) && frame->has_ms == (number > 0));
    assert_true(number == 0 || frame->ms == number - 0.5);
    assert_int_equal(frame->count, BOXES);
    for (uint32_t row = 0; row < BOXES; row++) {
        const qd_box box = box_of(number, row);
        assert_true(frame->boxes[row].min.x == box.min.x && frame->boxes[row].max.x == box.max.x &&
                    frame->boxes[row].min.y == box.min.y && frame->boxes[row].max.y == box.max.y);
        qd_number_text spare;
        assert_true(strtoumax(qd_box_frame_id(frame, row, &spare), NULL, 10) == id_of(number, row));
        assert_string_equal(frame->kinds[row], kinds[row % 3]);
        assert_int_equal(frame->layers[row].layers, row < 4 ? UINT32_MAX : number);
        assert_int_equal(frame->layers[row].mask, row < 4 ? UINT32_MAX : 0x80000000U);
    }
    assert_true(frame->cell_count == 1 && frame->cells[0].depth == number &&
                frame->cells[0].box.min.y == 0.1);
    assert_true(frame->pair_count == 1 && frame->pairs[0].a == 1 && frame->pairs[0].b == 2);
}

static void count_warning(void *count, const char *message) {
    assert_contains(message, "cut off");
    ++*(uint32_t *)count;
}

/* Feeds it in pieces of random sizes. `json` may be NULL. */
static uint32_t read_sample(const char *bytes, size_t size, FILE *json, uint32_t *warnings) {
    qd_recording *recording;
    assert_ok(qd_recording_create("sample", (qd_warnings){count_warning, warnings}, NULL,
                                  &recording, NULL));
    qd_random random = {size};
    qd_chars piece = {bytes, bytes};
    uint32_t frames = 0;
    for (bool has_ended = false; !has_ended;) {
        const qd_box_frame *frame;
        has_ended = piece.begin == bytes + size;
        piece.end += qd_min_u32(qd_random_below(&random, 99), (uint32_t)(bytes + size - piece.end));
        assert_ok(has_ended ? qd_recording_end(recording, &frame, NULL)
                            : qd_recording_feed(recording, &piece, &frame, NULL));
        if (frame != NULL) {
            qd_memory memory = {0};
            qd_box_frame *copy = qd_box_frame_copy(&memory, frame);
            check_sample(copy, frames++);
            qd_free(&memory, copy);
        }
        if (frame != NULL && json != NULL) {
            qd_recording_write(json, frame);
        }
    }
    qd_recording_destroy(recording);
    return frames;
}

static void both_forms_open_up_to_any_cut(void **state) {
    (void)state;
    static char forms[2][ROOM];
    size_t sizes[2] = {record_sample(forms[0])};
    FILE *json = fmemopen(forms[1], ROOM, "w");
    uint32_t warnings = 0;
    assert_int_equal(read_sample(forms[0], sizes[0], json, &warnings), FRAMES);
    fclose(json);
    sizes[1] = strlen(forms[1]);
    for (int form = 0; form < 2; form++) {
        uint32_t before = 0;
        for (size_t size = 1; size <= sizes[form]; size++) {
            warnings = 0;
            const uint32_t frames = read_sample(forms[form], size, NULL, &warnings);
            const bool is_whole = frames == before + 1 || (form == 1 && forms[1][size - 1] == '\n');
            assert_int_equal(warnings, !is_whole);
            before = frames;
        }
        assert_int_equal(before, FRAMES);
    }
}

static void refused(const char *bytes, size_t size, const char *message) {
    qd_box_list *list;
    qd_error error;
    assert_true(qd_recording_load(&(qd_source){"r", bytes, size, NULL}, NULL, (qd_warnings){0},
                                  NULL, &list, &error) != QD_OK);
    assert_contains(error.message, message);
}

static void faults_name_their_place(void **state) {
    (void)state;
    static const char *const lines[][2] = {
        {"{\"boxes\": [[1, 0, 0, 1]]}", "r:3: boxes[0]: a box must be"},
        {"{\"boxes\": [[1, 0, 0, 1, 1], {}]}", "boxes[1]: a box must be"},
        {"{\"boxes\": [[1.5, 0, 0, 1, 1]]}", "an id must be"},
        {"{\"boxes\": [[1, 5, 5, 2, 2]]}", "not a width and a height"},
        {"{\"boxes\": [[\"ship\", NaN, 0, 1, 1]]}", "the box \"ship\" goes from x nan"},
        {"{\"boxes\": [[1, 0, 0, 1, 1], [\"1\", 0, 0, 1, 1]]}", "two boxes have the id \"1\""},
        {"{\"boxes\": [[1, 0, 0, 1, 1, \"\", 4294967296]]}", "32 bits"},
        {"{\"boxes\": [[1, 0, 0, 1, 1]], \"pairs\": [[1.0, 2]]}", "pairs[0]: a pair names \"2\""},
        {"{\"boxes\": [], \"cells\": [[0, 0, 1, 1, -1]]}", "cells[0]: a cell must be"},
        {"{\"boxes\": [[1, 0, 0, 1, 1],]}", "r:3: at column 28"},
        {"{\"boxes\": [[1, 0, 0, 1, 1] [2, 0, 0, 1, 1]]}", "r:3: at column 28"},
        {"{\"boxes\": [], \"boxes\": []}", "duplicate"},
        {"{\"boxes\": 3}", "must be a list"},
        {"{\"boxes\": [\n]}", "all on one line"},
        {"{\"pairs\": []}", "with \"boxes\""}};
    static char bytes[ROOM];
    for (size_t i = 0; i < QD_COUNT_OF(lines); i++) {
        snprintf(bytes, ROOM, "{\"boxes\": {}}\r\n\n%s", lines[i][0]);
        refused(bytes, strlen(bytes), lines[i][1]);
    }
    const size_t size = record_sample(bytes);
    bytes[28] = '?';
    refused(bytes, size, "r: at offset 28, no record starts");
    bytes[11] = 0x7f;
    refused(bytes, size, "larger than 256 MB");
    bytes[4] = 2;
    refused(bytes, size, "version 2");
    char *endless = malloc(QD_RECORDING_MAX_LINE_BYTES + 1);
    refused(memset(endless, ' ', QD_RECORDING_MAX_LINE_BYTES + 1), QD_RECORDING_MAX_LINE_BYTES + 1,
            "longer than 32 MB");
    free(endless);
}

static void *count_resize(void *calls, void *block, size_t old_size, size_t new_size) {
    (void)old_size;
    ++*(uint32_t *)calls;
    if (new_size == 0) {
        free(block);
    }
    return new_size > 0 ? realloc(block, new_size) : NULL;
}

static void memory_stays_flat(void **state) {
    (void)state;
    static char bytes[ROOM];
    const size_t size = record_sample(bytes);
    uint32_t calls = 0;
    qd_recording *recording;
    assert_ok(qd_recording_create("r", (qd_warnings){0}, &(qd_allocator){count_resize, &calls},
                                  &recording, NULL));
    for (int round = 0; round < 100; round++) {
        calls = 0;
        const qd_box_frame *frame;
        for (qd_chars rest = {bytes, bytes + size}; rest.begin < rest.end;) {
            assert_ok(qd_recording_feed(recording, &rest, &frame, NULL));
        }
        assert_true((calls == 0) == (round > 0));
    }
    qd_recording_destroy(recording);
}

enum {
    LARGE_FRAMES = 40,
    LARGE_BOXES = 10000
};

/* Returns with nobody reading, which is the first thing tested. */
static qd_recorder *fill_pipe(int ends[2], bool is_read) {
    assert_int_equal(pipe(ends), 0);
    qd_recorder *recorder = record_to(ends[1]);
    close(ends[1]);
    if (!is_read) {
        close(ends[0]);
    }
    for (int frame = 0; frame < LARGE_FRAMES; frame++) {
        for (uint32_t id = 0; id < LARGE_BOXES; id++) {
            qd_record_box(recorder, id, 0.1, 0, 1, 1);
        }
        qd_record_frame(recorder, -1);
    }
    return recorder;
}

static void *read_pipe(void *stream) {
    qd_box_list *list = NULL;
    qd_recording_load(&(qd_source){"pipe", "", 0, NULL}, stream, (qd_warnings){0}, NULL, &list,
                      NULL);
    fclose(stream);
    return list;
}

static void a_slow_reader_loses_whole_frames(void **state) {
    (void)state;
    int ends[2];
    qd_recorder *recorder = fill_pipe(ends, true);
    assert_true(qd_record_dropped(recorder) > 0);
    pthread_t thread;
    pthread_create(&thread, NULL, read_pipe, fdopen(ends[0], "rb"));
    const uint64_t dropped = qd_record_close(recorder);
    void *result;
    pthread_join(thread, &result);
    qd_box_list *list = result;
    assert_non_null(list);
    assert_int_equal(list->frame_count + dropped, LARGE_FRAMES);
    assert_int_equal(list->frames[list->frame_count - 1].count, LARGE_BOXES);
    qd_box_list_destroy(list);
}

static void the_game_outlives_its_reader(void **state) {
    (void)state;
    signal(SIGPIPE, SIG_DFL);
    int ends[2];
    assert_int_equal(qd_record_close(fill_pipe(ends, false)), LARGE_FRAMES);
    assert_null(qd_record_open("/no/such/folder/game.qdr"));
}

static void a_world_and_an_index_take_one_call(void **state) {
    (void)state;
    const qd_world_def world_def = qd_world_def_default();
    const qd_broad_def index_def = qd_broad_def_default();
    qd_world *world;
    qd_index *index;
    assert_ok(qd_world_create(&world_def, &world, NULL));
    assert_ok(qd_index_create(&index_def, &index, NULL));
    qd_random random = {3};
    for (uint32_t i = 0; i < 200; i++) {
        qd_body_def body = qd_body_def_default();
        body.shape = qd_shape_circle();
        body.geometry = (qd_geometry){(const double[]){20}, 1};
        body.position =
            (qd_vec2){qd_random_between(&random, 30, 500), qd_random_between(&random, 30, 500)};
        body.is_static = i % 3 == 0;
        assert_ok(qd_world_add_body(world, &body, NULL, NULL));
        qd_handle handle;
        assert_ok(qd_index_add(index, (qd_box){{0, 0}, body.position}, NULL, &handle, NULL));
        assert_ok(qd_index_set_layers(index, handle, 1U << i % 3, i % 8, NULL));
    }
    FILE *file = tmpfile();
    qd_recorder *recorder = record_to(fileno(file));
    qd_record_world(recorder, world);
    qd_record_index(recorder, index, 1);
    qd_record_close(recorder);
    qd_box_list *list = read_pipe(file);
    assert_true(list != NULL && list->frame_count == 2);
    for (const qd_box_frame *frame = list->frames; frame < list->frames + 2; frame++) {
        uint32_t pairs = 0;
        for (uint32_t i = 0; i < frame->count * frame->count; i++) {
            pairs += qd_box_frame_is_pair(frame, (qd_pair){i / frame->count, i % frame->count},
                                          QD_TOUCHING_YES);
        }
        assert_true(frame->count == 200 && frame->cell_count > 0 && pairs > 0);
        assert_int_equal(2 * frame->pair_count, pairs);
    }
    qd_box_list_destroy(list);
    qd_index_destroy(index);
    qd_world_destroy(world);
}

static void a_box_list_has_kinds(void **state) {
    (void)state;
    const char *text = "x,y,w,h,Kind\n0,0,1,1,\n0,0,1,1,bee\n";
    qd_box_list *list;
    assert_ok(qd_box_list_parse(&(qd_source){"b", text, strlen(text), NULL}, (qd_box_options){0},
                                NULL, &list, NULL));
    assert_string_equal(list->frames[0].kinds[0], "");
    assert_string_equal(list->frames[0].kinds[1], "bee");
    qd_box_list_destroy(list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_forms_open_up_to_any_cut),
        cmocka_unit_test(faults_name_their_place),
        cmocka_unit_test(memory_stays_flat),
        cmocka_unit_test(a_slow_reader_loses_whole_frames),
        cmocka_unit_test(the_game_outlives_its_reader),
        cmocka_unit_test(a_world_and_an_index_take_one_call),
        cmocka_unit_test(a_box_list_has_kinds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
