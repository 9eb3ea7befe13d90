// Version 1 of the protocol, byte by byte and without the product's own encoder. Every later build
// must pass this unchanged: add to it, but never edit what is here.
#include "bench/os/files.h"
#include "bench/os/process.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct link {
    struct process *worker;
    struct failure failure;
    char reply[1 << 16];
};

static const char *ask(struct link *link, const char *request, int descriptor) {
    size_t length = strlen(request);
    uint8_t frame[512] = {(uint8_t)length, (uint8_t)(length >> 8)};
    snprintf((char *)frame + 4, sizeof frame - 4, "%s", request);
    assert_true(process_send(link->worker, frame, length + 4, descriptor, NULL, &link->failure));
    assert_true(process_receive(link->worker, frame, 4, NULL, &link->failure));
    assert_null(process_ended(link->worker));
    assert_int_equal(frame[2] | frame[3], 0);
    length = frame[0] | (size_t)frame[1] << 8;
    assert_true(process_receive(link->worker, link->reply, length, NULL, &link->failure));
    link->reply[length] = '\0';
    return link->reply;
}

static int start(void **state) {
    static struct link link;
    link = (struct link){0};
    *state = &link;
    struct process_spec spec = {.argv = (const char *const[]){BENCH_PROGRAM, "--worker", NULL}};
    return !process_start(&spec, &link.worker, &link.failure);
}

static int stop(void **state) {
    process_free(((struct link *)*state)->worker);
    return 0;
}

static void load(struct link *link, const char *request, const void *bytes, size_t size) {
    int batch;
    assert_true(memory_file_from(bytes, size, &batch, &link->failure));
    assert_string_equal(ask(link, request, batch), "{\"status\":\"ok\"}");
    close(batch);
}

// Fills `sheet` with the two answers.
static const char *ask_answers(struct link *link, const char *request, uint64_t sheet[2]) {
    int file;
    assert_true(memory_file_create(3 * sizeof *sheet, &file, &link->failure));
    const char *reply = ask(link, request, file);
    assert_int_equal(pread(file, sheet, 2 * sizeof *sheet, 0), 2 * sizeof *sheet);
    close(file);
    return reply;
}

struct header {
    char magic[8];
    uint32_t version, kind;
    uint64_t cases, offsets[3], padding[2];
};

static void load_grids(struct link *link) {
    static const struct {
        struct header header;
        uint8_t cells[64];
        struct {
            uint64_t offset;
            uint32_t rows, cols;
        } grids[2];
    } batch = {
        {"KRBATCH", 1, 1, 2, {128}, {0}}, {1, 3, 4, 2, 2, 3, 1, 2, 4, 1}, {{64, 3, 3}, {73, 1, 1}}};
    load(link, "{\"request\":\"load\",\"problem\":\"surface\"}", &batch, sizeof batch);
}

static void hello_lists_the_variants(void **state) {
    const char *reply = ask(*state, "{\"request\":\"hello\",\"version\":1}", -1);
    assert_contains(reply, "\"status\":\"ok\",\"version\":");
    assert_contains(reply, "\"compiler\":\"");
    assert_contains(reply, "\"build_type\":\"");
    assert_contains(reply, "\"commit\":\"");
    assert_contains(reply, "{\"problem\":\"donut\",\"name\":\"bfs-deque\",\"vector\":false,"
                           "\"threaded\":false,\"isas\":[\"portable\"]");
}

static void grids_are_answered_sampled_and_counted(void **state) {
    static const char digest[] = "\"answer_hash\":\"3b994de34251e851\"";
    load_grids(*state);
    uint64_t sheet[2];
    const char *reply = ask_answers(*state,
                                    "{\"request\":\"answers\",\"variant\":\"edges\",\"isa\":"
                                    "\"portable\",\"threads\":2,\"memory_limit\":1000000}",
                                    sheet);
    assert_int_equal(sheet[0], 60);
    assert_int_equal(sheet[1], 6);
    assert_contains(reply, "\"memory_bytes\":0");
    assert_contains(reply, digest);

    reply = ask(*state,
                "{\"request\":\"sample\",\"variant\":\"edges\",\"isa\":\"portable\",\"threads\":1,"
                "\"passes\":3,\"time_limit\":100}",
                -1);
    assert_contains(reply, "\"status\":\"ok\",\"wall_ns\":");
    assert_contains(reply, "\"cpu_ns\":");
    assert_contains(reply, digest);
    assert_contains(
        ask(*state, "{\"request\":\"count\",\"variant\":\"edges\",\"isa\":\"portable\"}", -1),
        digest);
    assert_contains(ask(*state, "{\"request\":\"sample\",\"variant\":\"read-floor\"}", -1),
                    "\"status\":\"ok\"");
}

static void triples_are_answered(void **state) {
    static const struct {
        struct header header;
        uint32_t a[16], b[16], c[16];
    } batch = {{"KRBATCH", 1, 2, 2, {64, 128, 192}, {0}}, {10, 1}, {15, 1}, {35, 2}};
    load(*state, "{\"request\":\"load\",\"problem\":\"stones\"}", &batch, sizeof batch);
    uint64_t sheet[2];
    ask_answers(*state, "{\"request\":\"answers\",\"variant\":\"gcd\",\"isa\":\"portable\"}",
                sheet);
    assert_int_equal(sheet[0], 1);
    assert_int_equal(sheet[1], 0);
}

static void what_a_later_build_may_ask_does_no_harm(void **state) {
    static const char *const unknown[] = {
        "{\"request\":\"profile\"}",
        "{}",
        "{\"request\":\"sample\",\"variant\":\"newer\",\"isa\":\"portable\"}",
        "{\"request\":\"sample\",\"variant\":\"simd\",\"isa\":\"sve\"}",
        "{\"request\":\"load\",\"problem\":\"newer\"}",
        "{\"request\":\"sample\",\"variant\":\"edges\",\"isa\":\"portable\"}", // without a batch
    };
    load_grids(*state);
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++) {
        assert_contains(ask(*state, unknown[i], -1), "{\"status\":\"unknown\",\"detail\":\"");
    }
    assert_contains(ask(*state, "{\"request\":\"hello\",\"version\":9,\"more\":[{\"a\":1}]}", -1),
                    "\"status\":\"ok\"");
}

static void it_exits_when_the_socket_closes(void **state) {
    struct link *link = *state;
    load_grids(link);
    assert_true(process_finish_all(&link->worker, NULL, 1, &link->failure));
    assert_true(process_succeeded(process_ended(link->worker)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(hello_lists_the_variants, start, stop),
        cmocka_unit_test_setup_teardown(grids_are_answered_sampled_and_counted, start, stop),
        cmocka_unit_test_setup_teardown(triples_are_answered, start, stop),
        cmocka_unit_test_setup_teardown(what_a_later_build_may_ask_does_no_harm, start, stop),
        cmocka_unit_test_setup_teardown(it_exits_when_the_socket_closes, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
