#include "bench/cli/output/outputs.h"
#include "tests/support/scratch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Tells of one step and one note, with standard error going to `descriptor`.
static void observe_into(int descriptor) {
    int saved = dup(STDERR_FILENO);
    assert_int_equal(dup2(descriptor, STDERR_FILENO), STDERR_FILENO);
    struct observer observer = *progress_start();
    observer.progress(observer.state, 0.5, "timing");
    observer.note(observer.state, "the end");
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(descriptor);
}

static char *shown_on_a_terminal(void) {
    int screen = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    observe_into(open(ptsname(screen), O_WRONLY | O_NOCTTY));
    char text[1024] = "";
    while (strstr(text, "the end") == NULL) {
        assert_true(read(screen, text + strlen(text), sizeof text - 1 - strlen(text)) > 0);
    }
    close(screen);
    return format_text("%s", text);
}

static void a_file_gets_notes_but_no_bar(void **state) {
    (void)state;
    observe_into(open("log", O_WRONLY | O_CREAT, 0600));
    assert_string_equal(read_text("log"), "bench: note: the end\n");
}

static void a_terminal_gets_a_bar_that_makes_way_for_notes(void **state) {
    (void)state;
    setenv("TERM", "xterm", 1);
    unsetenv("NO_COLOR");
    char *text = shown_on_a_terminal();
    assert_contains(text, "\033[32m██████████");
    assert_contains(text, "timing\033[K\r\033[K");
    setenv("NO_COLOR", "1", 1);
    text = shown_on_a_terminal();
    assert_contains(text, "\r██████████··········  50%");
    assert_int_equal(count_occurrences(text, "\033[0m"), 0);
    setenv("TERM", "dumb", 1);
    assert_int_equal(count_occurrences(shown_on_a_terminal(), "50%"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_gets_notes_but_no_bar),
        scratch_test(a_terminal_gets_a_bar_that_makes_way_for_notes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
