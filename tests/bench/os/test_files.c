#include "bench/os/files.h"
#include "bench/os/output_file.h"
#include "tests/support/scratch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void a_file_changes_only_at_a_commit(void **state) {
    (void)state;
    struct failure failure = {0};
    struct output_file *file;
    write_text("report", "old");
    assert_true(output_open("report", &file, &failure));
    assert_true(output_write(file, "new", 3, &failure));
    assert_string_equal(read_text("report"), "old");
    assert_true(output_commit(file, &failure));
    assert_true(output_write(file, "dropped", 7, &failure));
    output_close(file);
    assert_string_equal(read_text("report"), "new");
    assert_int_equal(count_files(".k*", NULL), 0);
}

static void links_and_modes_are_kept(void **state) {
    (void)state;
    struct failure failure = {0};
    struct stat facts;
    write_text("folder/real", "old");
    assert_int_equal(chmod("folder/real", 0640) | symlink("real", "folder/link") |
                         symlink("folder/new", "dangling"),
                     0);
    assert_true(output_save("folder/link", "a", 1, &failure));
    assert_true(output_save("dangling", "b", 1, &failure));
    assert_string_equal(read_text("folder/real"), "a");
    assert_string_equal(read_text("folder/new"), "b");
    assert_int_equal(stat("folder/real", &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);
}

static void a_path_that_cannot_be_written_fails_at_once(void **state) {
    (void)state;
    write_text("file", "");
    assert_int_equal(symlink("loop", "loop"), 0);
    const char *const paths[] = {"", ".", "gone/", "gone/x", "file/x", "loop"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        struct failure failure = {0};
        struct output_file *file;
        assert_false(output_open(paths[i], &file, &failure));
        assert_int_equal(failure.outcome, OUTCOME_CANNOT);
    }
}

static void a_pipe_is_written_directly(void **state) {
    (void)state;
    struct failure failure = {0};
    char text[3] = "";
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_true(output_save("pipe", "hi", 2, &failure));
    assert_int_equal(read(reader, text, 2), 2);
    assert_string_equal(text, "hi");
    close(reader);
}

static void a_failed_write_keeps_the_old_file(void **state) {
    (void)state;
    struct failure failure = {0};
    struct rlimit before;
    write_text("report", "old");
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max}), 0);
    bool saved = output_save("report", "too much", 8, &failure);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_false(saved);
    assert_contains(failure.message, "cannot write report");
    assert_string_equal(read_text("report"), "old");
}

static void a_new_file_never_replaces_one(void **state) {
    (void)state;
    struct failure failure = {0};
    struct output_file *second, *third;
    write_text("run.csv", "first");
    assert_true(output_open_new("run.csv", &second, &failure));
    assert_true(output_open_new("run.csv", &third, &failure));
    assert_true(output_commit(second, &failure) && output_commit(third, &failure));
    assert_string_equal(output_target(third), "run-3.csv");
    output_close(third);
    assert_true(output_open_new("run.csv", &third, &failure));
    output_close(second);
    output_close(third);
    assert_string_equal(read_text("run.csv"), "first");
    assert_true(file_exists("run-2.csv"));
    assert_false(file_exists("run-4.csv"));
}

static void reading_has_a_limit(void **state) {
    (void)state;
    struct failure failure = {0};
    struct buffer text = {0};
    write_text("five", "12345");
    assert_true(file_read("five", 5, &text, &failure));
    assert_string_equal(text.data, "12345");
    const char *const refused[] = {"five", "/dev/zero", ".", "gone"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        failure = (struct failure){0};
        assert_false(file_read(refused[i], 4, &text, &failure));
        assert_int_equal(failure.outcome, OUTCOME_BAD_INPUT);
    }
    buffer_free(&text);
}

static void removing_a_folder_follows_no_link(void **state) {
    (void)state;
    struct failure failure = {0};
    write_text("kept/file", "");
    assert_true(folder_create("a/b//c/", &failure));
    assert_true(folder_create("a/b", &failure));
    assert_false(folder_create("kept/file", &failure));
    assert_int_equal(symlink("../../kept", "a/b/link"), 0);
    folder_remove("a");
    assert_false(file_exists("a"));
    assert_true(file_exists("kept/file"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_changes_only_at_a_commit),
        scratch_test(links_and_modes_are_kept),
        scratch_test(a_path_that_cannot_be_written_fails_at_once),
        scratch_test(a_pipe_is_written_directly),
        scratch_test(a_failed_write_keeps_the_old_file),
        scratch_test(a_new_file_never_replaces_one),
        scratch_test(reading_has_a_limit),
        scratch_test(removing_a_folder_follows_no_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
