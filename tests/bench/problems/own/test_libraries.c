// A user's problem that links a library, of which each side of a gate has its own.
#include "tests/bench/project/gating.h"

// The library's answer has changed since the commit, so only sides with their own disagree. The
// user has built nothing, and the commit lacks the problem.
static void make_project(void) {
    write_text("repo/f.c", "int f(void) { return 1; }\n");
    write_text("repo/.gitignore", "out\n");
    write_text("repo/build", "mkdir -p out/a out/so; echo 'int f(void);' >out/f.h\n"
                             "cc -c -fPIC f.c -o out/f.o; ar rcs out/a/libf.a out/f.o\n"
                             "cc -shared -Wl,-soname,$1 out/f.o -o out/so/$1\n"
                             "ln -sf $1 out/so/libf.so\n");
    assert_exit(run_in_repository(COMMIT_ALL "sed -i s/1/2/ f.c"), 0);
    write_text("repo/new/mine.h", "#include <kernelrace_problem.h>\n");
    write_text("repo/new/mine.c",
               "#include \"mine.h\"\n#include <f.h>\n"
               "static kr_sizes sizes(const kr_recipe *r) { return (kr_sizes){0, 4, r->n}; }\n"
               "static void generate(const kr_recipe *r, void *input) { (void)r, (void)input; }\n"
               "static kr_status call(const kr_case *c) { *(int *)c->output = f(); return 0; }\n"
               "const kr_problem kr_user_problem = {KR_PROBLEM_VERSION, \"f\", \"call\", 1, 0,\n"
               "    sizes, generate, (const kr_solver[]){{\"call\", call}, {0}}, 0};\n");
}

#define PROBLEM " --problem new/mine.c --cflags -Iout --batch 1 "
#define BUILD " --build 'sh build libf.so.1'"
#define GATE "bench gate --base HEAD" PROBLEM

static void each_side_links_and_loads_its_own(void **state) {
    (void)state;
    make_project();
    const char *const commands[] = {
        GATE BUILD " --ldflags '-L out/so -lf'",
        GATE BUILD " --ldflags -Wl,--whole-archive,$PWD/out/a/libf.a,--no-whole-archive",
        "LIBRARY_PATH=out/a LDFLAGS=-lf " GATE BUILD,
        "cd new && bench gate --base HEAD --problem mine.c --cflags -I../out --ldflags "
        "'../out/*.o'" BUILD,
        // Bench itself has loaded a library of this name.
        GATE "--build 'sh build libcsv.so.3' --ldflags '-Lout/so -lf'",
        "git commit -qam two && sh build libf.so.1 && bench history HEAD~..HEAD" PROBLEM BUILD
        " --ldflags \"-L$PWD/out/so -lf\""};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        struct ran ran = run_in_repository(commands[i]);
        assert_exit(ran, 3);
        assert_contains(ran.out, "head: case 1 gives 0x00000002");
    }
}

static void a_library_that_is_missing_or_shared_has_its_remedy(void **state) {
    (void)state;
    make_project();
    assert_exit(run_in_repository("sh build libf.so.1 && cp -r out/so $TOP/installed && "
                                  "bench" PROBLEM "--ldflags '-Lout/so -lf' --no-csv "
                                  "--repetitions 1 --min-time 0"),
                0);
    const char *const cases[][2] = {
        {"bench" PROBLEM, "undefined symbol: f; name the library"},
        {"bench" PROBLEM "--ldflags -lf", "with -L in --ldflags"},
        {GATE "--build 'echo' --ldflags out/a/libf.a", "link your own"},
        {GATE BUILD " --ldflags \"-L$TOP/installed -lf\"", "in place of their own"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct ran ran = run_in_repository(cases[i][0]);
        assert_exit(ran, 2);
        assert_contains(ran.err, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_side_links_and_loads_its_own),
        scratch_test(a_library_that_is_missing_or_shared_has_its_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
