// Links that are recorded and made again, with real compilers and linkers.
#include "bench/project/placements.h"
#include "tests/bench/project/gating.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const char WHERE[] = "long where(void) { return (long)where % 4096; }\n";
static const char MAIN[] = "#include <stdio.h>\nlong where(void);\n"
                           "int main(void) { printf(\"%ld\", where()); }\n";

// How many places in a cache line `out/prog` reports, after `file` has been built and moved.
static int places_after(const char *build, const char *file) {
    char top[PATH_MAX];
    assert_non_null(getcwd(top, sizeof top));
    assert_exit(run_shell("rm -rf side && mkdir -p side/tree/out side/tmp"), 0);
    write_text("side/tree/where.c", WHERE);
    write_text("side/tree/main.c", MAIN);
    struct placements placements = {.wanted = PLACEMENTS};
    struct buffer script = {0};
    struct failure failure = {0};
    assert_true(placements_record(&placements, format_text("%s/side/links", top),
                                  format_text("%s/a folder's linkers", top), &script, &failure));
    assert_exit(run_shell(format_text("%s export TMPDIR=\"$PWD/side/tmp\"; cd side/tree && %s",
                                      script.data, build)),
                0);
    placements_add(&placements, format_text("%s/side/tree/out/%s", top, file));
    assert_true(placements_link(&placements, &failure));
    assert_int_equal(placements.is_partial, placements.count == 0);
    unsigned places = 0;
    for (size_t placement = 0; placement < ROUND_PLACEMENTS; placement++) {
        assert_true(placements_switch(&placements, placement, &failure));
        struct ran ran = run_shell("side/tree/out/prog");
        assert_exit(ran, 0);
        places |= 1U << strtol(ran.out, NULL, 10) % 64 / 16;
    }
    placements_free(&placements);
    buffer_free(&script);
    return __builtin_popcount(places);
}

static void code_moves_however_it_was_linked(void **state) {
    (void)state;
    static const char *const builds[] = {
        "cc -O2 main.c where.c -o out/prog",
        "cc -ffunction-sections -Wl,--gc-sections -no-pie -g main.c where.c && strip a.out && "
        "cp a.out out/prog && rm a.out",
        "cc -c main.c where.c && ar rc w.a where.o && echo 'main.o w.a -o out/prog' >list && "
        "cc @list && rm list *.o *.a",
        "cc -flto main.c where.c -o out/prog",
        "cc -s main.c where.c -o out/prog && cc main.c where.c -o other"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        assert_int_equal(places_after(builds[i], "prog"), 4);
    }
}

static void other_compilers_and_linkers_move_it_too(void **state) {
    (void)state;
    static const char *const tools[][2] = {
        {"clang", "clang"}, {"ld.gold", "cc -fuse-ld=gold"}, {"ld.lld", "cc -fuse-ld=lld"}};
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (run_shell(format_text("command -v %s", tools[i][0])).exit_code == 0) {
            const char *build = format_text("%s main.c where.c -o out/prog", tools[i][1]);
            assert_int_equal(places_after(build, "prog"), 4);
        }
    }
}

// The edit is like that of `cmake --install`.
static void an_installed_library_and_its_program_move(void **state) {
    (void)state;
    const char *build = "cc -shared -fPIC where.c -o libw.so && cp libw.so out && "
                        "cc main.c -L. -lw -Wl,-rpath,/absent -o prog && "
                        "LC_ALL=C sed 's|/absent|$ORIGIN|' prog >out/prog && chmod +x out/prog";
    assert_int_equal(places_after(build, "libw.so"), 4);
    assert_int_equal(places_after(build, "prog"), 1); // it runs, and its library stays
}

static void a_file_that_a_link_cannot_reproduce_stays_as_it_is(void **state) {
    (void)state;
    static const char *const changes[] = {
        "echo payload >>out/prog", "LC_ALL=C sed -i 's/%ld/%li/' out/prog",
        "objcopy --add-section .settings=main.c out/prog",
        "rm -r ../links/* && COMPILER_PATH= cc main.c where.c -o out/prog"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        const char *build = format_text("cc main.c where.c -o out/prog && %s", changes[i]);
        assert_int_equal(places_after(build, "prog"), 1);
    }
}

static void a_race_goes_round_the_placements_of_a_source(void **state) {
    (void)state;
    write_text(
        "tell.c",
        "#include <kernelrace_problem.h>\n#include <stdio.h>\n"
        "static kr_sizes sizes(const kr_recipe *r) { return (kr_sizes){1, 1, 1}; }\n"
        "static void generate(const kr_recipe *r, void *input) { *(char *)input = 1; }\n"
        "static kr_status tell(const kr_case *c) {\n"
        "    FILE *log = fopen(\"places\", \"a\");\n"
        "    fprintf(log, \"%ld\\n\", (long)tell % 4096);\n"
        "    fclose(log);\n"
        "    return *(char *)c->output = KR_OK;\n}\n"
        "const kr_problem kr_user_problem = {.version = KR_PROBLEM_VERSION, .name = \"tell\",\n"
        "    .item_name = \"tell\", .default_n = 1, .sizes = sizes, .generate = generate,\n"
        "    .variants = (const kr_solver[]){{\"tell\", tell}, {0}}};\n");
    // The default linker, and gold where $LDFLAGS names it.
    static const char *const options[] = {"--ldflags=-lm", ""};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        struct ran ran = run_shell(format_text(
            "rm -f places; bench --problem tell.c --batch 1 --repetitions 4 --min-time 0 %s",
            options[i]));
        assert_exit(ran, 0);
        assert_int_equal(count_occurrences(ran.err, "one address"), 0);
        assert_string_equal(run_shell("sort -u places | wc -l").out, "4\n");
    }
}

static void a_ready_made_file_is_timed_as_it_is_and_that_is_said_once(void **state) {
    (void)state;
    struct ran ran = run_shell("cc -shared -fPIC -I" SOURCE_DIR "/kernels/include " SOURCE_DIR
                               "/docs/examples/donut_plugin.c -o mine.so && "
                               "bench --problem donut --n 4,5 --batch 2 --variant runs --threads 1 "
                               "--repetitions 1 --plugin mine.so");
    assert_exit(ran, 0);
    assert_int_equal(count_occurrences(ran.err, "timed at one address"), 1);
}

// A program that takes eight times as long if its function has the place that it has in the base.
// It sleeps, so that its time does not depend on the machine.
static void commit_a_badly_placed_program(void) {
    write_text("repo/nap.c", "#include <stdio.h>\n#include <unistd.h>\n#include \"side.h\"\n"
                             "__asm__(\".text\\n.balign 16\\n.fill \" UNUSED);\n"
                             "static volatile int bad = BAD, percent = PERCENT;\n"
                             "__attribute__((aligned(16))) int main(int argc, char **argv) {\n"
                             "    volatile long address = (long)main;\n"
                             "    if (argc > 1) return printf(\"%ld\", address % 64) < 0;\n"
                             "    return usleep(percent * (address % 64 == bad ? 160 : 20));\n}\n");
    assert_exit(run_in_repository("printf '#define UNUSED \"0\"\\n#define PERCENT 100\\n' >side.h "
                                  "&& cc -DBAD=1 nap.c -o ../where && "
                                  "echo \"#define BAD $(../where place)\" >>side.h && " COMMIT_ALL
                                  "true"),
                0);
}

static struct ran gate_with(int unused, int percent) {
    return run_in_repository(
        format_text("git checkout -q side.h && sed -i 's/\"0\"/\"%d\"/; s/100/%d/' side.h && "
                    "bench gate --base HEAD --build 'cc nap.c -o nap' --cmd ./nap --threshold 60",
                    unused, percent));
}

static void an_unused_function_is_no_change_and_hides_none(void **state) {
    (void)state;
    commit_a_badly_placed_program();
    // As they are built, this head is twice as fast as the base.
    assert_exit(gate_with(16, 400), 1);
    if (sampling()) {
        return;
    }
    size_t ranges = 0;
    for (int unused = 16; unused <= 48; unused += 16) {
        struct ran ran = gate_with(unused, 100);
        assert_exit(ran, 0);
        assert_contains(ran.out, "  same");
        ranges += count_occurrences(ran.out, "./nap: depending on where its code lies, the ");
        assert_int_equal(count_occurrences(ran.out, "one address"), 0);
    }
    assert_in_range(ranges, 1, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(code_moves_however_it_was_linked),
        scratch_test(other_compilers_and_linkers_move_it_too),
        scratch_test(an_installed_library_and_its_program_move),
        scratch_test(a_file_that_a_link_cannot_reproduce_stays_as_it_is),
        scratch_test(an_unused_function_is_no_change_and_hides_none),
        scratch_test(a_ready_made_file_is_timed_as_it_is_and_that_is_said_once),
        scratch_test(a_race_goes_round_the_placements_of_a_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
