// `bench gate` on two versions of a user's problem.
#include "tests/bench/problems/own/own.h"

// Wide enough that no load on the machine fails an unchanged variant. --min-time keeps the large
// budget from lengthening the samples.
#define LOOSELY                                                                                    \
    "--quick", "--threshold", "200", "--batch", "8", "--n", "1000", "--budget", "600",             \
        "--min-time", "0.0005"

static void a_slower_or_wrong_variant_fails(void **state) {
    (void)state;
    with_fault("old.c", "NONE");
    struct ran ran = run_bench("gate", "--base", "old.c", "--head", with_fault("new.c", "SLOWER"),
                               "--variant", "second", LOOSELY);
    assert_exit(ran, 1);
    ran = run_bench("gate", "--base", "old.c", "--problem", with_fault("new.c", "WRONG"),
                    "--variant", "second", LOOSELY);
    assert_exit(ran, 3);
    assert_contains(ran.out, "base gives");
    // Nor does it pass for having been wrong before.
    ran = run_bench("gate", "--base", "new.c", "--head", "new.c", "--variant", "second", LOOSELY);
    assert_exit(ran, 3);
    assert_contains(ran.out, "reference");
}

static void sides_that_cannot_be_compared_are_told(void **state) {
    (void)state;
    with_fault("old.c", "NONE");
    struct ran ran =
        run_bench("gate", "--base", "old.c", "--head", with_fault("new.c", "RENAMED"), LOOSELY);
    assert_exit(ran, 2);
    assert_contains(ran.err, "named 'other', and the base's 'count'");
    ran = run_bench("gate", "--base", "old.c", "--head", EXAMPLE("donut_plugin.c"), LOOSELY);
    assert_exit(ran, 2);
    assert_contains(ran.err, "old.c defines a problem");
    ran = run_bench("gate", "--base", "old.c", "--head", with_fault("new.c", "OTHER_CASES"),
                    "--variant", "second", "--metric", "memory", LOOSELY);
    assert_exit(ran, 0);
    assert_contains(ran.out, "The generator has changed.");
}

static void a_tolerance_holds_between_the_sides(void **state) {
    (void)state;
    write_text("old.c", "#include \"" OWN_FOLDER "planted.c\"\n");
    write_text("new.c", "#define REFERENCE 2.0002F\n#include \"old.c\"\n");
    assert_exit(run_bench("gate", "--base", "old.c", "--head", "new.c", "--variant",
                          "plain,unsteady", LOOSELY),
                0);
}

// The change is in a header, so the base must be compiled in its own tree.
static void a_revision_is_taken_with_the_files_beside_it(void **state) {
    (void)state;
    write_text("project/src/mine.c", "#include \"body.h\"\n");
    with_fault("project/src/body.h", "NONE");
    assert_exit(run_shell("cd project && git init -q && git add . && "
                          "git -c user.name=test -c user.email=test@example.invalid -c "
                          "commit.gpgsign=false commit -qm first"),
                0);
    with_fault("project/src/body.h", "WRONG");
    const char *gate = "export XDG_CACHE_HOME=$PWD/cache; cd project/src && bench gate --base HEAD "
                       "--variant second --problem";
    assert_exit(run_shell(format_text("%s mine.c", gate)), 3);
    with_fault("project/src/later.c", "NONE");
    struct ran ran = run_shell(format_text("%s later.c", gate));
    assert_exit(ran, 2);
    assert_contains(ran.err, "--base: HEAD has no src/later.c");
}

static void a_revision_is_compiled_with_its_own_headers(void **state) {
    (void)state;
    write_text("project/mine.c", "#include <made.h>\n#include <body.h>\n");
    write_text("project/.gitignore", "made.h\n");
    write_text("project/my include/made.h", "");
    with_fault("project/my include/body.h", "NONE");
    assert_exit(run_shell("cd project && git init -q && git add . && "
                          "git -c user.name=test -c user.email=test@example.invalid -c "
                          "commit.gpgsign=false commit -qm first"),
                0);
    with_fault("project/my include/body.h", "WRONG");
    const char *settings[] = {"CFLAGS=\"-I'my include'\"", "CFLAGS=\"-isystem '$PWD/my include'\"",
                              "CPATH='my include'", "CC=\"cc -I'my include'\""};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        struct ran ran =
            run_shell(format_text("export XDG_CACHE_HOME=$PWD/cache; cd project && "
                                  "%s bench gate --base HEAD --variant second --problem mine.c",
                                  settings[i]));
        assert_exit(ran, 3);
        assert_contains(ran.out, "base gives");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_slower_or_wrong_variant_fails),
        scratch_test(sides_that_cannot_be_compared_are_told),
        scratch_test(a_tolerance_holds_between_the_sides),
        scratch_test(a_revision_is_taken_with_the_files_beside_it),
        scratch_test(a_revision_is_compiled_with_its_own_headers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
