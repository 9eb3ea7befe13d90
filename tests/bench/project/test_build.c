#include "bench/project/build.h"
#include "tests/support/program.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct repository repository;
static struct failure failure;

static const char *shell(const char *script) {
    struct ran ran = run_shell(format_text("set -e\n%s", script));
    assert_exit(ran, 0);
    return ran.out;
}

// Makes and enters a repository with one commit. $TOP is the folder above it.
static void enter_repository(void) {
    char top[PATH_MAX];
    assert_non_null(getcwd(top, sizeof top));
    write_text("gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n"
                            "[protocol \"file\"]\nallow = always\n[init]\ndefaultBranch = main\n");
    setenv("TOP", top, 1);
    setenv("XDG_CACHE_HOME", format_text("%s/cache", top), 1);
    setenv("GIT_CONFIG_GLOBAL", format_text("%s/gitconfig", top), 1);
    setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
    unsetenv("GIT_DIR");
    unsetenv("GIT_INDEX_FILE");
    unsetenv("GIT_WORK_TREE");
    write_text("my repo/source", "one\n");
    write_text("my repo/marks/data", "data\n");
    write_text("my repo/.gitattributes", "marks export-ignore\n");
    write_text("my repo/.gitignore", "ignored\n");
    assert_int_equal(chdir("my repo"), 0);
    shell("git init -q; git add .; git commit -qm one; git tag -am first v1");
    failure = (struct failure){0};
    assert_true(repository_open(&repository, &failure));
}

static struct commit_hash resolve(const char *revision) {
    struct commit_hash hash;
    assert_true(repository_resolve(&repository, "--base", revision, &hash, &failure));
    return hash;
}

static bool try_build(const char *revision, const char *command, struct build *build) {
    struct commit_hash hash = resolve(revision != NULL ? revision : "HEAD");
    struct build_recipe recipe = {.command = format_text("echo >>\"$TOP/builds\"; %s", command)};
    return build_open(&repository, revision != NULL ? hash.text : NULL, &recipe, NULL, build,
                      &failure);
}

// What the command prints as the build of a revision, or of the working tree for NULL.
static const char *built(const char *revision, const char *command) {
    struct build build;
    if (!try_build(revision, format_text("{ %s; } >printed", command), &build)) {
        fail_msg("%s", failure.message);
    }
    build_close(&build);
    return read_text(format_text("%s/printed", build.root));
}

static size_t builds(void) {
    return strlen(read_text("../builds"));
}

static const char *fingerprint(void) {
    return shell("find . -type f -o -type l | sort | xargs -d '\\n' stat -c '%n %s %y'");
}

static void a_commit_is_built_whole_once_and_apart(void **state) {
    (void)state;
    enter_repository();
    shell("echo two >source; git add source; echo three >source; git config core.splitIndex true");
    const char *before = fingerprint();
    for (int i = 0; i < 2; i++) {
        assert_string_equal(built("HEAD", "cat source marks/data; git describe --dirty; git tag x"),
                            "one\ndata\nv1\n");
    }
    assert_int_equal(builds(), 1);
    assert_string_equal(built(NULL, "cat source; git describe --dirty"), "three\nv1-dirty\n");
    assert_string_equal(fingerprint(), before);
}

static void the_working_tree_is_taken_as_it_stands(void **state) {
    (void)state;
    enter_repository();
    shell("rm marks/data; touch 'new file' ignored; chmod +x source; ln -s source link\n"
          "mkdir out; touch out/CMakeCache.txt out/stale.o");
    const char *command = "test -x source && LC_ALL=C ls; readlink link";
    assert_string_equal(built(NULL, command), "link\nnew file\nprinted\nsource\nsource\n");
    built(NULL, command);
    assert_int_equal(builds(), 1);
    shell("touch -r source ../date; echo owt >source; touch -r ../date source");
    built(NULL, command);
    assert_int_equal(builds(), 2);
}

static void a_product_left_in_the_working_tree_is_older_than_its_source(void **state) {
    (void)state;
    enter_repository();
    shell("touch -d '1 minute ago' source; cp /bin/true product; echo new >untracked-source");
    assert_string_equal(
        built(NULL, "find source -newer product; find untracked-source -newer source"),
        "source\nuntracked-source\n");
}

static void a_cache_inside_the_working_tree_is_no_part_of_it(void **state) {
    (void)state;
    enter_repository();
    setenv("XDG_CACHE_HOME", format_text("%s/cache", repository.root), 1);
    built(NULL, "true");
    built(NULL, "true");
    assert_int_equal(builds(), 1);
}

static void the_environment_is_part_of_the_key(void **state) {
    (void)state;
    enter_repository();
    setenv("LEVEL", "1", 1);
    assert_string_equal(built("HEAD", "echo $LEVEL"), "1\n");
    setenv("LEVEL", "2", 1);
    assert_string_equal(built("HEAD", "echo $LEVEL"), "2\n");
    setenv("GITHUB_RUN_ID", "another", 1);
    built("HEAD", "echo $LEVEL");
    assert_int_equal(builds(), 2);
}

static void each_side_has_its_own_submodules(void **state) {
    (void)state;
    enter_repository();
    shell("for name in inner outer; do git init -q ../$name; echo $name >../$name/file\n"
          "  git -C ../$name add .; git -C ../$name commit -qm one; done\n"
          "git -C ../outer submodule -q add ../inner; git -C ../outer commit -qm two\n"
          "git submodule -q add ../outer lib; git submodule -q update --init --recursive\n"
          "git commit -qm two; git clone -q \"$PWD\" ../bare-of-submodules\n"
          "echo later >lib/file; git -C lib commit -qam three; git commit -qam three\n"
          "echo edited >lib/inner/file; mv ../outer ../away");
    const char *command = "cat lib/file lib/inner/file", *before = fingerprint();
    assert_string_equal(built("HEAD~1", command), "outer\ninner\n");
    assert_string_equal(built("HEAD", command), "later\ninner\n");
    assert_string_equal(built(NULL, command), "later\nedited\n");
    assert_string_equal(fingerprint(), before);

    shell("git rm -qf lib; git commit -qm four");
    assert_string_equal(built("HEAD~1", "cat lib/file"), "later\n");

    assert_int_equal(chdir("../bare-of-submodules"), 0);
    assert_true(repository_open(&repository, &failure));
    assert_string_equal(built("HEAD", "ls lib; echo none"), "none\n");
    shell("mv ../away ../outer");
    assert_string_equal(built("HEAD", command), "outer\ninner\n");
    assert_string_equal(built(NULL, command), "outer\ninner\n");
    assert_int_equal(count_files("lib/*", NULL), 0);
}

static void shallow_clones_and_linked_worktrees_will_do(void **state) {
    (void)state;
    enter_repository();
    shell("echo two >source; git commit -qam two; git worktree add -q --detach ../linked v1\n"
          "git clone -q --depth 1 --sparse \"file://$PWD\" ../shallow");
    const char *cases[][2] = {{"../linked", "one\ndata\none\n"},
                              {"../shallow", "two\ndata\ntwo\n"}};
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(chdir(cases[i][0]), 0);
        assert_true(repository_open(&repository, &failure));
        assert_string_equal(built("HEAD", "cat source marks/data; git log --format=%s"),
                            cases[i][1]);
    }
}

static void a_failed_build_shows_its_first_error(void **state) {
    (void)state;
    enter_repository();
    struct build build;
    assert_false(
        try_build("HEAD", "seq 999; echo 'a.c:1: error: no' >&2; seq 999; exit 2", &build));
    build_close(&build);
    assert_true(build.is_broken);
    assert_int_equal(failure.outcome, OUTCOME_CANNOT);
    assert_contains(failure.message, "exited with status 2");
    assert_contains(failure.message, "\na.c:1: error: no\n");
    assert_false(file_exists(build.root));
}

static void trees_in_use_are_neither_shared_nor_removed(void **state) {
    (void)state;
    enter_repository();
    struct build sides[3];
    for (size_t i = 0; i < 3; i++) {
        assert_true(try_build(i < 2 ? "HEAD" : NULL, "mkdir -p a/b; chmod 500 a", &sides[i]));
        assert_int_equal(strlen(sides[i].root), strlen(sides[0].root));
        shell(format_text("touch -d '%zu hours ago' '%s'", 3 - i, sides[i].folder));
    }
    assert_string_not_equal(sides[0].root, sides[1].root);
    build_close(&sides[1]);
    build_close(&sides[2]);
    cache_trim(1, UINT64_MAX);
    assert_true(file_exists(sides[0].root));
    assert_false(file_exists(sides[1].root));
    assert_true(file_exists(sides[2].root));
    build_close(&sides[0]);
    cache_trim(SIZE_MAX, 1);
    assert_int_equal(count_files("../cache/kernelrace/builds/*", NULL), 0);
}

static const char *outside(void) {
    return shell("cd ..; find disk -printf '%p %s %T@\\n' | sort");
}

// Each kind of link is tracked, in a submodule, and new in the working tree.
static void no_link_leads_a_build_to_the_users_files(void **state) {
    (void)state;
    enter_repository();
    write_text("../disk/notes", "precious\n");
    write_text("../disk/more/notes", "precious\n");
    write_text("ignored/notes", "precious\n");
    shell("ln -s \"$TOP/disk/more\" ../disk/onward\n"
          "links() { mkdir -p $1; ln -s \"$TOP/disk\" $1/absolute; ln -s ../../disk $1/climbing\n"
          "  ln -s \"$TOP/disk/notes\" $1/file; ln -s \"$TOP/disk/absent\" $1/dangling\n"
          "  ln -s .. $1/root; ln -s root/../disk $1/chained; ln -s ../.. $1/above\n"
          "  ln -s \"$TOP/my repo/ignored\" $1/own; }\n"
          "links ../sub; git -C ../sub init -q; git -C ../sub add .; git -C ../sub commit -qm one\n"
          "git submodule -q add ../sub; links tracked; git add .; git commit -qm two; links new");
    const char *before = fingerprint(), *disk = outside();
    for (int i = 0; i < 3; i++) {
        const char *command = format_text(
            "cd %s; git reset -q --hard\n"
            "cat absolute/notes climbing/onward/notes chained/notes file own/notes | uniq -c\n"
            "echo new >file; echo new >dangling; cat dangling\n"
            "rm -rf absolute/onward/* absolute/* climbing/* chained/* own/* above/disk",
            (const char *[]){"tracked", "sub", "new"}[i]);
        assert_string_equal(built(NULL, command), "      5 precious\nnew\n");
        if (i < 2) {
            assert_string_equal(built("HEAD", command), "      5 precious\nnew\n");
        }
    }
    assert_string_equal(fingerprint(), before);
    assert_string_equal(outside(), disk);
}

static void a_link_into_the_users_tree_leads_to_the_sides_own_file(void **state) {
    (void)state;
    enter_repository();
    shell("ln -s \"$PWD\" ../alias; ln -s \"$PWD/source\" absolute; ln -s ../alias/source aliased\n"
          "ln -s '../my repo/source' climbing; ln -s \"$PWD/ignored/made\" product\n"
          "git add .; git commit -qm two; echo edited >source\n"
          "mkdir ignored; touch ignored/CMakeCache.txt; echo stale >ignored/made");
    const char *command = "mkdir ignored; cp source ignored/made\n"
                          "cat absolute aliased climbing product | uniq; echo lost >absolute";
    assert_string_equal(built("HEAD", command), "one\n");
    assert_string_equal(built(NULL, command), "edited\n");
    assert_string_equal(read_text("source"), "edited\n");
}

static void linked_data_is_never_stale(void **state) {
    (void)state;
    enter_repository();
    write_text("../disk/numbers", "1\n");
    write_text("../disk/build/CMakeCache.txt", "");
    shell("git worktree add -q --detach ../disk/checkout; ln -s ../disk data\n"
          "ln -s /dev/null null; ln -s /usr/bin tools; git add .; git commit -qm two");
    const char *command = "cat data/numbers; find data/ -name .git -o -name CMakeCache.txt\n"
                          "readlink null tools";
    for (int i = 0; i < 2; i++) {
        assert_string_equal(built("HEAD", command), "1\n/dev/null\n/usr/bin\n");
    }
    assert_int_equal(builds(), 1);
    shell("echo 2 >../disk/numbers");
    assert_string_equal(built("HEAD", command), "2\n/dev/null\n/usr/bin\n");
}

static void large_linked_data_must_be_read_only(void **state) {
    (void)state;
    enter_repository();
    shell("truncate -s 2G ../large; ln -s ../large data");
    struct build build;
    assert_false(try_build(NULL, "true", &build));
    build_close(&build);
    assert_int_equal(failure.outcome, OUTCOME_BAD_INPUT);
    assert_contains(failure.message, "the link data leads to");
    assert_contains(failure.message, "read-only");
    if (geteuid() != 0) { // root can write to it all the same
        shell("chmod a-w ../large");
        assert_string_equal(built(NULL, "test data -ef \"$TOP/large\" && echo same"), "same\n");
    }
}

static void a_build_gets_none_of_gits_variables(void **state) {
    (void)state;
    enter_repository();
    const char *const variables[][2] = {
        {"GIT_INDEX_FILE", format_text("%s/index", repository.git_folder)},
        {"GIT_DIR", repository.git_folder},
        {"GIT_CONFIG_PARAMETERS", "'a.b=c'"},
        {"GIT_CONFIG_COUNT", "0"},
        {"GIT_NO_REPLACE_OBJECTS", "1"}};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        setenv(variables[i][0], variables[i][1], 1);
    }
    setenv("XDG_CACHE_HOME", format_text("%s/cache", repository.root), 1);
    const char *printed = built("HEAD", "printenv $(git rev-parse --local-env-vars)\n"
                                        "rm -rf .git; git rev-parse --git-dir || echo none");
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        unsetenv(variables[i][0]);
    }
    assert_string_equal(printed, "none\n");
}

static void commits_are_listed_along_first_parents(void **state) {
    (void)state;
    enter_repository();
    shell("git checkout -qb side; git commit -q --allow-empty -m aside; git checkout -q main\n"
          "git commit -q --allow-empty --allow-empty-message -m ''\n"
          "git merge -q --no-ff side -m '<b>%s</b> \"merged\"'");
    struct commit_list commits = {0};
    struct commit_hash old = resolve("v1"), new = resolve("main");
    assert_true(repository_list_commits(&repository, old.text, new.text, &commits, &failure));
    assert_int_equal(commits.count, 3);
    assert_string_equal(commits.items[0].subject, "one");
    assert_string_equal(commits.items[1].subject, "");
    assert_string_equal(commits.items[2].subject, "<b>%s</b> \"merged\"");
    assert_string_equal(commits.items[2].hash.text, new.text);
    commit_list_free(&commits);
    assert_false(repository_list_commits(&repository, new.text, old.text, &commits, &failure));
    assert_contains(failure.message, "is not an ancestor of");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_commit_is_built_whole_once_and_apart),
        scratch_test(the_working_tree_is_taken_as_it_stands),
        scratch_test(a_product_left_in_the_working_tree_is_older_than_its_source),
        scratch_test(a_cache_inside_the_working_tree_is_no_part_of_it),
        scratch_test(the_environment_is_part_of_the_key),
        scratch_test(each_side_has_its_own_submodules),
        scratch_test(shallow_clones_and_linked_worktrees_will_do),
        scratch_test(a_failed_build_shows_its_first_error),
        scratch_test(trees_in_use_are_neither_shared_nor_removed),
        scratch_test(no_link_leads_a_build_to_the_users_files),
        scratch_test(a_link_into_the_users_tree_leads_to_the_sides_own_file),
        scratch_test(linked_data_is_never_stale),
        scratch_test(large_linked_data_must_be_read_only),
        scratch_test(a_build_gets_none_of_gits_variables),
        scratch_test(commits_are_listed_along_first_parents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
