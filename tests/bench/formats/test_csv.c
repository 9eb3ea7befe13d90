#include "tests/bench/results/rows.h"

#include "bench/base/memory.h"

#define HEADER "format,problem,variant,kind,isa,threads,status,input_hash"
#define ROW "1,donut,runs,kernel,portable,1,ok,00000000000000aa"

// Reports like seeds/format1.csv are in people's repositories. Never edit that file.
static void format_1_always_opens(void **state) {
    (void)state;
    const char *text = read_text(SEEDS "format1.csv");
    struct report report = parse(text);
    assert_int_equal(report.count, 5);
    const struct row *row = &report.rows[0];
    assert_string_equal(row->variant, "bfs-deque");
    assert_string_equal(row->cpu, "Café CPU, 2 GHz");
    assert_int_equal(row->seed, 123456789012345);
    assert_int_equal(row->instructions, UNKNOWN_COUNT);
    assert_true(row->median_ns == 8000.5 && row->read_floor_ns == 12.25 && row->density == 0.5);
    assert_true(row->sample_count == 6 && row->samples_ns[4] == 7950.5);
    row = &report.rows[2];
    assert_string_equal(row->variant, "=mine");
    assert_string_equal(row->detail, "case 2: \"3\", not 4\nsecond line");
    assert_true(row->kind == KIND_PROCESS && row->status == ROW_WRONG && isnan(row->median_ns));
    assert_int_equal(report.rows[4].memory_bytes, 0);
    assert_string_equal(into_csv(report), format1_written_back());
}

static void every_cut_is_noticed(void **state) {
    (void)state;
    size_t size = 0;
    const char *text = read_bytes(SEEDS "format1.csv", &size);
    for (size_t cut = 0; cut < size - 1; cut++) {
        assert_bytes_refused(text, cut, cut > strlen("format") ? "cut off" : "in: ");
    }
    assert_string_equal(into_csv(parse_bytes(text, size - 1)), format1_written_back());
    text = format1_written_back();
    for (size_t cut = strlen("format") + 1; cut < strlen(text) - 1; cut++) {
        assert_bytes_refused(text, cut, "cut off");
    }
}

static void a_spreadsheets_form_is_read(void **state) {
    (void)state;
    struct report report = parse(read_text(SEEDS "spreadsheet.csv"));
    const struct row *row = report.rows;
    assert_true(report.count == 1 && row->threads == 2 && row->status == ROW_OK);
    assert_true(row->median_ns == 1.25 && row->density == 0.5 && row->samples_ns[0] == 1.5);
    assert_string_equal(row->input_hash, "00c0ffee00c0ffee");
    const char *text = into_csv(report);
    assert_contains(text, ",output_bytes,note\n");
    assert_contains(text, ",\"a;b\"\n");
}

static void other_encodings_are_read(void **state) {
    (void)state;
    const char latin[] = HEADER ",cpu\r" ROW ",Caf\xE9";
    char wide[2][2 * sizeof latin] = {"\xFF\xFE", "\xFE\xFF"};
    for (size_t i = 0; latin[i] != '\0'; i++) {
        wide[0][2 + 2 * i] = wide[1][3 + 2 * i] = (char)(latin[i] == ',' ? '\t' : latin[i]);
    }
    const char *wanted = into_csv(parse(HEADER ",cpu\n" ROW ",Café\n"));
    assert_string_equal(into_csv(parse("R\xE9sum\xE9\n" HEADER ",cpu\n" ROW ",Café\n")), wanted);
    assert_refused(latin, ":2: the byte 0xe9 is not UTF-8; save the file as UTF-8");
    assert_string_equal(into_csv(parse_bytes(wide[0], sizeof wide[0])), wanted);
    assert_string_equal(into_csv(parse_bytes(wide[1], sizeof wide[1])), wanted);
    assert_bytes_refused(wide[0], sizeof wide[0] - 1, "cut off");
}

static void unknown_columns_follow_their_rows(void **state) {
    (void)state;
    struct report report = parse("a," HEADER ",b\nx," ROW ",y\n");
    const char second[] = "," HEADER ",c,A\n0," ROW ",-5,z\n";
    assert_true(report_read(&report, "in", second, strlen(second), &(struct failure){0}));
    const char *text = into_csv(report);
    assert_contains(text, ",output_bytes,a,b,c,unnamed_1\n");
    assert_contains(text, ",x,y,,\n");
    assert_contains(text, ",z,,-5,0\n");
    text = into_csv(parse("Report format, draft\n," HEADER ",unnamed_1\nnew," ROW ",old\n"));
    assert_contains(text, ",old,new\n");
}

static void added_columns_are_read_and_written(void **state) {
    (void)state;
    struct report report = {0};
    struct row *row = add_row(&report, "a", 1);
    row->speedup_low = 1.5;
    row->speedup_high = 2.25;
    row->resident_bytes = 4096;
    row->mispredicts = 7;
    row->cache_misses = 0;
    row->flags = "-O3 -g";
    row->answer_mean = 1.0 / 3;
    const char *text = into_csv(report);
    assert_contains(text, ",1.5,2.25,4096,7,0,\"'-O3 -g\",0.333333333,,,,\n");
    report = parse(into_json(parse(text)));
    assert_true(report.extra_count == 0 && report.rows[0].speedup_high == 2.25);
    assert_string_equal(report.rows[0].flags, "-O3 -g");
    assert_string_equal(into_csv(report), text);
    // A spreadsheet may drop the empty cells at a line's end.
    assert_contains(into_csv(parse(HEADER ",mispredicts,flags\n" ROW "\n")), ",runs,");
}

static void a_users_column_may_have_an_added_name(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"cache_misses", "many", ",,many,,,,,,\n"},
        {"Cache_Misses", "\"1,234\"", ",,\"1,234\",,,,,,\n"},
        {"mispredicts", "2.5", ",,2.5,,,,,,,\n"},
        {"speedup_low", "-3", ",-3,,,,,,,,,,\n"},
        {"flags", "reviewed", ",,reviewed,,,,,\n"},
        {"answer_mean", "0.123456789012", ",,0.123456789012,,,,\n"},
        {"speedup_high,min_ns", "\"0,5\",5.854", ",5.854,"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *old = format_text(HEADER ",%s\n" ROW ",%s\n", cases[i][0], cases[i][1]);
        const char *text = into_csv(parse(old));
        assert_contains(text, cases[i][2]);
        assert_contains(text, ",output_bytes\n");
        assert_string_equal(into_csv(parse(text)), text);
        assert_string_equal(into_csv(parse(into_json(parse(old)))), text);
    }
}

static void text_stays_text(void **state) {
    (void)state;
    static const char *const names[][2] = {
        {"=1+1", ",'=1+1,"}, {"+x", ",'+x,"},       {"-2+3", ",'-2+3,"},      {"@a", ",'@a,"},
        {"'=a", ",''=a,"},   {" =a", ",\"' =a\","}, {"\ta", ",\"'\ta\","},    {"'a", ",'a,"},
        {"'-5", ",''-5,"},   {"a ", ",\"a \","},    {"a\r\nb", "\"a\r\nb\""}, {"NA", ",NA,"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct report report = {0};
        add_row(&report, names[i][0], 1);
        const char *text = into_csv(report);
        assert_contains(text, names[i][1]);
        report = parse(text);
        assert_string_equal(report.rows[0].variant, names[i][0]);
        report_free(&report);
    }
    struct report report = {0};
    add_row(&report, "a\xFF", 1);
    assert_contains(into_csv(report), ",a\xEF\xBF\xBD,");
}

static void no_line_is_a_workflow_command(void **state) {
    (void)state;
    static const char *const names[][2] = {
        {"a\n::error::x", "a\n'::error::x"},
        {"a\r \t::b", "a\r \t'::b"},
        {"a\n'::b", "a\n''::b"},
        {"##[group]", ",##'[group],"},
        {"##'[a", ",##''[a,"},
        {"\n::a", "\"'\n'::a"},
        {"::a::b", ",::a::b,"},
        {"a'[0]", ",a'[0],"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct report report = {0};
        add_row(&report, names[i][0], 1);
        const char *text = into_csv(report);
        assert_contains(text, names[i][1]);
        report = parse(text);
        assert_string_equal(report.rows[0].variant, names[i][0]);
        report_free(&report);
    }
    struct gradebook book = {0};
    struct buffer out = {0};
    gradebook_add(&book, (struct grade){.problem = "::error::x"});
    gradebook_write_csv(&book, &out);
    assert_contains(out.data, "\n\"::error::x\",");
    buffer_free(&out);
    gradebook_free(&book);
}

static void numbers_are_written_plainly(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"median_ns", "1.2E+13", ",12000000000000,"},
        {"median_ns", "1.23456789012e-5", ",0.0000123456789,"},
        {"median_ns", "\"0,125\"", ",0.125,"},
        {"density", "0.123456789012", ",0.123456789012,"},
        {"batch", "1e+06", ",1000000,"},
        {"batch", "77.0", ",77,"},
        {"shape,n", "x,NA", ",x,,"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = format_text(HEADER ",%s\n" ROW ",%s\n", cases[i][0], cases[i][1]);
        assert_contains(into_csv(parse(text)), cases[i][2]);
    }
}

static void mangled_cells_are_refused(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"seed", "1.23457E+14", "in:2: seed \"1.23457E+14\" has lost digits"},
        {"seed", "1E+14", "has lost digits"},
        {"answer_hash", "1.23457E+15", "is not 16 hex digits; if a spreadsheet"},
        {"answer_hash", "123456789012345", "is not 16 hex digits"},
        {"median_ns", "\"1,234\"", "thousands separator"},
        {"median_ns", "1.234.567", "thousands separator"},
        {"density,median_ns", "\"0,5\",5.854", "thousands separator"},
        {"min_ns,speedup", "5.854,\"1,5\"", "thousands separator"},
        {"n", "1.000", "thousands separator"},
        {"n", "1.5", "not a whole number"},
        {"n", "99999999999999999999", "too large"},
        {"median_ns", "-1", "negative"},
        {"median_ns", "1e999", "too large"},
        {"median_ns", "5 ms", "not a plain number"},
        {"samples_ns", "1 x", "samples_ns"},
        {"cpu", "a\"b", "in:2: a quotation mark"},
        {"cpu", "a,b", "10 cells, the header 9"},
        {"Variant", "b", "two columns are named"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(format_text(HEADER ",%s\n" ROW ",%s\n", cases[i][0], cases[i][1]),
                       cases[i][2]);
    }
}

static void other_files_are_named(void **state) {
    (void)state;
    assert_refused("", "empty");
    assert_refused("\xEF\xBB\xBF\r\n", "empty");
    assert_refused(HEADER "\n", "no rows");
    assert_refused("format,novel\n2,x\n", "format 2, but this bench reads only 1");
    assert_refused("format,problem\n1,donut\n", "no `variant` column");
    assert_refused("comparison_format,rows\n1,1\n", "is a comparison");
    assert_refused("3 3\n0 1 0\n", "not a report");
    assert_refused(HEADER "\n1,donut,runs,kernel,,1,ok,\n", "input_hash is empty");
    assert_refused(HEADER "\n\n1,donut,runs,kernel,,1,fine,\n", "in:3: status \"fine\"");
    assert_bytes_refused("PK\3\4\0\0", 6, "save it as CSV");
}

static void the_largest_total_counts(void **state) {
    (void)state;
    const char *saved = HEADER ",rows\n" ROW ",1\n" ROW ",3\n" ROW ",3\n";
    assert_int_equal(count_occurrences(into_csv(parse(saved)), "\n1,3,"), 3);
    const char *joined = format_text("%s%s", saved, saved);
    assert_int_equal(count_occurrences(into_csv(parse(joined)), "\n1,6,"), 6);
    assert_refused(HEADER ",rows\n" ROW ",3\n" ROW ",1\n", "cut off or edited: it has 2 of 3 rows");
    assert_refused(format_text(HEADER ",rows\n" ROW ",2\n%s", saved), "cut off");
    assert_refused(HEADER ",rows\n" ROW ",1\n" ROW ",1\n", "edited: it has 2 of 1 rows");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(format_1_always_opens),
        scratch_test(every_cut_is_noticed),
        scratch_test(a_spreadsheets_form_is_read),
        scratch_test(other_encodings_are_read),
        scratch_test(unknown_columns_follow_their_rows),
        scratch_test(added_columns_are_read_and_written),
        scratch_test(a_users_column_may_have_an_added_name),
        scratch_test(text_stays_text),
        scratch_test(no_line_is_a_workflow_command),
        scratch_test(numbers_are_written_plainly),
        scratch_test(mangled_cells_are_refused),
        scratch_test(other_files_are_named),
        scratch_test(the_largest_total_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
