// Compiling and loading plugins.
#include "tests/support/program.h"

// Right for the first opening case, 1 1 1, if ANSWER is 1. Its `index` is also a name in libc.
static const char SOURCE[] = "#include <kernelrace.h>\n"
                             "int index = ANSWER;\n"
                             "kr_status kr_user_stones(const uint32_t *a, const uint32_t *b,\n"
                             "    const uint32_t *c, size_t count, uint8_t *possible) {\n"
                             "#ifdef __OPTIMIZE__\n"
                             "  possible[0] = index;\n"
                             "#endif\n"
                             "  return KR_OK;\n"
                             "}\n";

static struct ran check_with(const char *variables, const char *file) {
    return run_shell(format_text("mkdir -p tmp; TMPDIR=$PWD/tmp %s bench check --problem stones "
                                 "--count 1 --time-limit 3000 --plugin=\"%s\"",
                                 variables, file));
}

static void the_users_compiler_and_flags_are_used(void **state) {
    (void)state;
    write_text("-it's mine.c", SOURCE);
    assert_exit(check_with("CFLAGS=\"-D'ANSWER=3 - 2'\"", "-it's mine.c"), 0);
    assert_exit(check_with("CC='cc -DANSWER=0'", "-it's mine.c"), 3);
    struct ran ran = check_with("CFLAGS='-DANSWER=1 -O0'", "-it's mine.c");
    assert_exit(ran, 3);
    assert_contains(ran.out, "left its answer unwritten");
    assert_contains(ran.out, "--time-limit 3000"); // in the replay
    assert_int_equal(count_files("tmp/*", NULL), 0);
}

static void errors_name_their_cause(void **state) {
    (void)state;
    write_text("mine.c", SOURCE);
    write_text("mine.py", "");
    write_text("mine.so", "text");
    write_text("unlinked.c", "int absent(void);\nint kr_user_stones(void) { return absent(); }\n");
    write_text("empty.c", "int nothing;\n");
    const struct {
        const char *variables, *file, *message;
        int exit_code;
    } errors[] = {
        {"", "mine.c", "ANSWER", 2},
        {"", "mine.c", "mine.c does not compile", 2},
        {"CC=no-such-compiler", "mine.c", "no compiler for mine.c", 4},
        {"", "gone.c", "cannot read the plugin gone.c", 2},
        {"", "mine.py", "--cmd", 2},
        {"", "mine.so", "cannot load the plugin mine.so: ", 2},
        {"", "unlinked.c", "plugin unlinked.c: undefined symbol: absent", 2},
        {"", "empty.c", "kr_user_", 2},
    };
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        struct ran ran = check_with(errors[i].variables, errors[i].file);
        assert_exit(ran, errors[i].exit_code);
        assert_contains(ran.err, errors[i].message);
    }
    assert_int_equal(count_files("tmp/*", NULL), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_users_compiler_and_flags_are_used),
        scratch_test(errors_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
