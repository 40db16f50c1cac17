#include "base/random.h"
#include "io/boxes/box_list.h"
#include "support/allocator.h"
#include "support/test.h"

#include <string.h>

static qd_status parse(const char *text, const char *columns, qd_box_list **list, qd_error *error) {
    return qd_box_list_parse(&(qd_source){"b.csv", text, strlen(text)},
                             (qd_box_options){.columns = columns}, NULL, list, error);
}

static qd_box_list *parsed(const char *text, const char *columns) {
    qd_box_list *list;
    qd_error error;
    if (parse(text, columns, &list, &error) != QD_OK) {
        fail_msg("%s, in: %s", error.message, text);
    }
    assert_non_null(list);
    return list;
}

static void check_only_box(const char *text, const char *columns, qd_box expected) {
    qd_box_list *list = parsed(text, columns);
    assert_int_equal(list->frames[0].count, 1);
    assert_memory_equal(list->frames[0].boxes, &expected, sizeof expected);
    qd_box_list_destroy(list);
}

static void one_box_reads_the_same_however_it_was_saved(void **state) {
    const qd_box box = {{1.5, -2}, {1235.5, 2}};
    const char *const texts[] = {
        "x,y,w,h\n1.5,-2,1234,4",
        "H , Width,note, Y,X\r\n\r\n 4 ,1234,\"a,\"\"b\"\"\n\", -2 ,1.5\r\n,,,,\r\n",
        "x,y,w,h\r1.5,-2,1234,4\r",
        "Level 3, \"draft\nsep=;\n\nx;y;w;h;\n1,5;-2;1234;4;\n",
        "x;y;w;h\n1,5;\u22122;1.234;4\n",
        "x;y;w;h\n1,50;-2,00;1\u00a0234,00;4,00\n",
        "x\ty\tw\th\n1,5\t-2\t1234\t4\n",
        "x,y,w,h\n1.5,-2,\"1,234\",4\n",
        "\"x\",\"y\",\"w\",\"h\"\n\"1,5\",\"-2\",\"1234\",\"4\"\n",
        "x   y  w h\n 1.5  -2 1234 4 \n",
        "# x,y,w,h\n# a comment\n15e-1,-2,+1234,4.\n",
        "Min X (px),Min Y (px),Max X (px),Max Y (px)\n1.5,-2,1235.5,2\n",
        "left,top,right,bottom\n1.5,-2,1235.5,2\nleft,top,right,bottom\n",
        "x1,y1,x2,y2\n1.5,-2,1235.5,2\n",
        "x0,y0,x1,y1\n1.5,-2,1235.5,2\n",
        "x,y,xmin,ymin,xmax,ymax\n0,0,1.5,-2,1235.5,2\n",
        "center_x,center_y,w,h\n618.5,0,1234,4\n",
    };
    for (size_t i = 0; i < QD_COUNT_OF(texts); i++) {
        check_only_box(texts[i], NULL, box);
    }
    check_only_box("1.5,-2,1234,4\n", "x,y,w,h", box);
    check_only_box("a;b;c;d;e\n9;1,5;-2;1235,5;2\n", "-,min_x,min_y,max_x,max_y", box);
    check_only_box("x;y;w;h\n1,125;0;0;0\n", NULL, (qd_box){{1.125, 0}, {1.125, 0}});
    check_only_box("x;y;w;h\n1.125;1.000;1.000;1.000\n", NULL, (qd_box){{1.125, 1}, {2.125, 2}});
}

static void what_is_wrong_or_ambiguous_is_refused_by_line(void **state) {
    const char *const cases[][2] = {
        {"", "b.csv:1: the file is empty"},
        {"hello\n", "b.csv:1: no header"},
        {"\n1,2,3,4\n", "b.csv:2: no header names the columns"},
        {"1,2,3,4\n", "--columns x,y,w,h"},
        {"title\nx,y,w\n1,2,3\n", "b.csv:2: no column is named \"h\""},
        {"x,y,w,width,h\n", "b.csv:1: two columns both mean \"w\""},
        {"x,y,w,h\n1,2,3,4\n1,2,abc,4\n", "b.csv:3: w is \"abc\""},
        {"x,y,w,h\n1,NaN,3,4\n", "b.csv:2: y is \"NaN\""},
        {"x,y,w,h\n1e999,2,3,4\n", "finite"},
        {"x,y,w,h\n1e308,2,1e308,4\n", "largest number"},
        {"x,y,w,h\n1,2,3\n", "b.csv:2: h is missing"},
        {"x,y,w,h\n1,2,-3,4\n", "b.csv:2: w is -3"},
        {"x1,y1,x2,y2\n1,5,3,4\n", "at least y1"},
        {"x,y,w,h\n1,5,2,3,4\n", "b.csv:2: the row has 5 cells"},
        {"x,y,w,h\n\"1,234\",2,3,4\n", "thousands"},
        {"x;y;w;h\n1.234;2;3;4\n", "thousands"},
        {"x;y;w;h\n1,5;2.5;1.234;4\n", "thousands"},
        {"x;y;w;h\n1,23,4;2;3;4\n", "x is \"1,23,4\""},
        {"id,x,y,w,h\n\"a,1,2,3,4\n", "b.csv:2: a quoted cell"},
        {"id,x,y,w,h\n\"a\nb\",1,2,3,4\n,1,2,3,4\n", "b.csv:4: the id is empty"},
        {"id,x,y,w,h\na,1,2,3,4\nb,1,2,3,4\na,1,2,3,4\n", "b.csv:4: the id \"a\" is on line 2"},
        {"x,y,w,h,static\n1,2,3,4,maybe\n", "b.csv:2: static is \"maybe\""},
    };
    for (size_t i = 0; i < QD_COUNT_OF(cases); i++) {
        qd_box_list *list;
        qd_error error;
        assert_int_equal(parse(cases[i][0], NULL, &list, &error), QD_ERROR_INPUT);
        assert_contains(error.message, cases[i][1]);
    }
}

static const char mixed_frames[] = "frame,id,x,y,w,h,static\n7,a,0,0,1,1,yes\n3,a,1,0,1,1,\n"
                                   "7,b,2,0,1,1,FALSE\n3,b,3,0,1,5,1\n7,c,4,0,1,1,0\n";

static void rows_gather_into_frames(void **state) {
    qd_box_list *list = parsed(mixed_frames, NULL);
    assert_int_equal(list->frame_count, 2);
    const qd_box_frame *late = &list->frames[1];
    assert_string_equal(late->label, "3");
    assert_int_equal(list->frames[0].count, 3);
    assert_true(late->count == 2 && late->boxes[1].min.x == 3);
    assert_true(!late->is_static[0] && late->is_static[1]);
    uint32_t row;
    assert_true(qd_box_frame_find(late, "b", &row) && row == 1);
    assert_false(qd_box_frame_find(late, "c", &row));
    assert_true(list->bounds.max.x == 5 && list->bounds.max.y == 5);
    qd_box_list_destroy(list);

    list = parsed("frame,x,y,w,h\n", NULL);
    assert_true(list->has_frames && list->frame_count == 1 && list->frames[0].count == 0);
    qd_box_list_destroy(list);
}

static void what_is_written_reads_back_exactly(void **state) {
    const char *const ids[] = {"=1+1", "-1",  "@sum", "+x", "-a",   "'=b",      "a,b",
                               "q\"",  " sp", "x\ny", "#4", "it's", "\xc3\xa9", "\tt"};
    qd_box boxes[QD_COUNT_OF(ids)];
    qd_random random = {5};
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    qd_box_list_write_header(stream, true);
    for (size_t i = 0; i < QD_COUNT_OF(ids); i++) {
        boxes[i] = (qd_box){{qd_random_between(&random, -9, 0), 1e-300}, {1.125, 1e23}};
        qd_box_list_write_row(stream, "0", ids[i], boxes[i], i == 2);
    }
    fclose(stream);
    assert_contains(text, "\n0,'=1+1,");
    assert_contains(text, "\n0,-1,");
    assert_contains(text, "\n0,'-a,");
    qd_box_list *list = parsed(text, NULL);
    assert_int_equal(list->frames[0].count, QD_COUNT_OF(ids));
    assert_memory_equal(list->boxes, boxes, sizeof boxes);
    for (size_t i = 0; i < QD_COUNT_OF(ids); i++) {
        assert_string_equal(list->ids[i], ids[i]);
        assert_int_equal(list->is_static[i], i == 2);
    }
    qd_box_list_destroy(list);
    free(text);
}

static void parse_with(qd_allocator allocator, void *user) {
    const qd_source source = {"b.csv", mixed_frames, strlen(mixed_frames)};
    qd_box_list *list = NULL;
    assert_ok_on_retry(qd_box_list_parse(&source, (qd_box_options){0}, &allocator, &list, NULL));
    assert_int_equal(list->frame_count, 2);
    qd_box_list_destroy(list);
}

static void running_out_of_memory_leaks_nothing(void **state) {
    assert_true(fail_each_allocation(parse_with, NULL) > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_box_reads_the_same_however_it_was_saved),
        cmocka_unit_test(what_is_wrong_or_ambiguous_is_refused_by_line),
        cmocka_unit_test(rows_gather_into_frames),
        cmocka_unit_test(what_is_written_reads_back_exactly),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
