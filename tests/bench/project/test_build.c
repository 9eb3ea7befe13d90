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
    struct build both[SIDE_COUNT] = {0};
    struct build_request request = {
        &repository, {true}, {revision != NULL ? hash.text : NULL}, .command = command};
    bool ok = builds_make(&request, both, &failure);
    *build = both[SIDE_BASE];
    return ok;
}

// What the command prints as the build of a revision, or of the working tree for NULL.
static const char *built(const char *revision, const char *command) {
    struct build build;
    if (!try_build(revision, format_text("{ %s; } >printed", command), &build)) {
        fail_msg("%s", failure.message);
    }
    const char *printed = read_text(format_text("%s/printed", build.root));
    build_close(&build);
    return printed;
}

static const char *fingerprint(void) {
    return shell("find . -type f -o -type l | sort | xargs -d '\\n' stat -c '%n %s %y'");
}

static void a_commit_is_built_whole_and_apart(void **state) {
    (void)state;
    enter_repository();
    shell("echo two >source; git add source; echo three >source; git config core.splitIndex true");
    const char *before = fingerprint();
    for (int i = 0; i < 2; i++) {
        assert_string_equal(built("HEAD", "cat source marks/data; git describe --dirty; git tag x"),
                            "one\ndata\nv1\n");
    }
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
    setenv("XDG_CACHE_HOME", format_text("%s/cache", repository.root.text), 1);
    assert_string_equal(built(NULL, "ls"), "marks\nprinted\nsource\n");
}

// The edits keep each file's size and date, and the new header hides an old one.
static void a_compiler_never_gives_stale_code(void **state) {
    (void)state;
    enter_repository();
    write_text("a.c", "#include <n.h>\nint main(void) { return N + M; }\n");
    write_text("second/n.h", "#define N 1\n");
    write_text("first/.keep", "");
    write_text("../tools/c++", "#!/bin/sh\nexec cc $(cat \"$TOP/flags\") \"$@\"\n");
    shell("chmod +x ../tools/c++; echo -DM=0 >../flags; touch -d yesterday a.c second/n.h");
    const char *path = format_text("%s", getenv("PATH"));
    setenv("PATH", format_text("%s/tools:%s", getenv("TOP"), path), 1);
    const char *command = "c++ -Ifirst -Isecond -c a.c && cc a.o && ./a.out; echo $?";
    const char *edits[] = {"true", "sed -i s/1/2/ second/n.h; touch -r a.c second/n.h",
                           "echo '#define N 3' >first/n.h", "echo -DM=1 >../flags"};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        shell(edits[i]);
        assert_string_equal(built(NULL, command), format_text("%zu\n", i + 1));
    }
    setenv("PATH", path, 1);
    if (run_shell("command -v ccache").exit_code == 0) {
        assert_string_equal(built(NULL,
                                  "for i in 1 2; do cc -DM=0 -Ifirst -c a.c; done\n"
                                  "ccache --print-stats | grep -c 'preprocessed_cache_hit.[1-9]'"),
                            "1\n");
    }
}

static void sides_are_built_at_once_unless_they_collide(void **state) {
    (void)state;
    enter_repository();
    struct commit_hash head = resolve("HEAD");
    // Each waits for the other to start, and only the first gets the lock.
    struct build_request request = {
        &repository,
        {true, true},
        {head.text, NULL},
        .command = "mkdir \"$TOP/lock\"; failed=$?; echo >>\"$TOP/started\"\n"
                   "until [ $(wc -l <\"$TOP/started\") -ge 2 ]; do sleep 0.01; done\n"
                   "[ $failed = 0 ] && rmdir \"$TOP/lock\""};
    struct build builds[SIDE_COUNT] = {0};
    assert_true(builds_make(&request, builds, &failure));
    assert_string_equal(read_text("../started"), "\n\n\n");
    // The side that is built already stays.
    request.commits[SIDE_HEAD] = head.text;
    assert_true(builds_make(&request, builds, &failure));
    assert_string_equal(read_text("../started"), "\n\n\n\n");
    build_close(&builds[SIDE_BASE]);
    build_close(&builds[SIDE_HEAD]);
}

static void both_sides_get_the_data_of_git_lfs(void **state) {
    (void)state;
    enter_repository();
    if (run_shell("git lfs install").exit_code != 0) {
        skip();
    }
    shell("git lfs track big; echo data >big; git add .; git commit -qm two\n"
          "git lfs install --skip-smudge; rm big; git checkout big; grep oid big");
    assert_string_equal(built("HEAD", "cat big"), "data\n");
    assert_string_equal(built(NULL, "cat big"), "data\n");
}

// Git before 2.45 knows no other format.
static void a_copy_has_its_references_in_files(void **state) {
    (void)state;
    enter_repository();
    shell("git config --global init.defaultRefFormat reftable");
    setenv("GIT_DEFAULT_REF_FORMAT", "reftable", 1);
    assert_string_equal(built("HEAD", "git describe"), "v1\n");
    unsetenv("GIT_DEFAULT_REF_FORMAT");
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
    const char *cases[][2] = {{"../linked", "one\ndata\none\n"}, {"../shallow", "two\ntwo\n"}};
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
    assert_true(build.is_broken);
    build_close(&build);
    assert_int_equal(failure.outcome, OUTCOME_CANNOT);
    assert_contains(failure.message, "exited with status 2");
    assert_contains(failure.message, "\na.c:1: error: no\n");
    assert_int_equal(count_files("../cache/kernelrace/sides/*/tree", NULL), 0);
    assert_int_equal(chdir("marks"), 0);
    failure = (struct failure){0};
    assert_false(try_build("HEAD", "make", &build));
    build_close(&build);
    assert_contains(failure.message, "begin --build with 'cd marks &&'");
}

static void copies_in_use_are_not_shared_and_none_is_left(void **state) {
    (void)state;
    enter_repository();
    struct build sides[2];
    for (size_t i = 0; i < 2; i++) {
        assert_true(try_build("HEAD", "mkdir -p a/b; chmod 500 a", &sides[i]));
    }
    assert_int_equal(strlen(sides[1].root), strlen(sides[0].root));
    assert_string_not_equal(sides[0].root, sides[1].root);
    build_close(&sides[0]);
    assert_true(file_exists(sides[1].root));
    build_close(&sides[1]);
    assert_int_equal(count_files("../cache/kernelrace/sides/*/tree", NULL), 0);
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
    assert_string_equal(built("HEAD", command), "1\n/dev/null\n/usr/bin\n");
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
        {"GIT_INDEX_FILE", format_text("%s/index", repository.git_folder.text)},
        {"GIT_DIR", repository.git_folder.text},
        {"GIT_CONFIG_PARAMETERS", "'a.b=c'"},
        {"GIT_CONFIG_COUNT", "0"},
        {"GIT_NO_REPLACE_OBJECTS", "1"}};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        setenv(variables[i][0], variables[i][1], 1);
    }
    setenv("XDG_CACHE_HOME", format_text("%s/cache", repository.root.text), 1);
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
    assert_string_equal(commits.items[2].merged,
                        format_text("%.12s..%.12s", old.text, resolve("side").text));
    commit_list_free(&commits);
    assert_false(repository_list_commits(&repository, new.text, old.text, &commits, &failure));
    assert_contains(failure.message, "is not an ancestor of");
    commit_list_free(&commits);
}

static void a_range_holds_only_descendants_of_its_start(void **state) {
    (void)state;
    enter_repository();
    shell("commit() { git commit -q --allow-empty -m $1; }\n"
          "git checkout -qb fix; commit tagged; git tag v2; commit fixed; git checkout -q main\n"
          "commit elsewhere; git merge -q fix -m merged; commit last");
    struct commit_list commits = {0};
    assert_true(repository_list_commits(&repository, resolve("v2").text, resolve("main").text,
                                        &commits, &failure));
    const char *subjects[] = {"tagged", "fixed", "merged", "last"};
    assert_int_equal(commits.count, COUNT_OF(subjects));
    for (size_t i = 0; i < commits.count; i++) {
        assert_string_equal(commits.items[i].subject, subjects[i]);
    }
    commit_list_free(&commits);
}

static void assert_fork(const char *base, const char *head, const char *expected) {
    struct commit_hash commit = resolve(base), newest = resolve(head != NULL ? head : "HEAD");
    assert_true(
        repository_find_fork(&repository, base, head ? newest.text : NULL, &commit, &failure));
    assert_string_equal(commit.text, resolve(expected).text);
}

static void a_branch_means_where_the_head_left_it(void **state) {
    (void)state;
    enter_repository();
    shell("git commit -q --allow-empty -m two; git tag v2; git update-ref refs/remotes/origin/far "
          "v2\n"
          "git checkout -qb docs v1; git commit -q --allow-empty -m docs");
    const char *cases[][3] = {{"main", NULL, "v1"},         {"far", NULL, "v1"},
                              {"origin/far", "docs", "v1"}, {"v2", NULL, "v2"},
                              {"main~0", NULL, "v2"},       {"main", "v1", "v2"},
                              {"HEAD", "main", "docs"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_fork(cases[i][0], cases[i][1], cases[i][2]);
    }
    shell("git merge -q --no-commit main");
    assert_fork("main", NULL, "v2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_commit_is_built_whole_and_apart),
        scratch_test(the_working_tree_is_taken_as_it_stands),
        scratch_test(a_product_left_in_the_working_tree_is_older_than_its_source),
        scratch_test(a_cache_inside_the_working_tree_is_no_part_of_it),
        scratch_test(a_compiler_never_gives_stale_code),
        scratch_test(sides_are_built_at_once_unless_they_collide),
        scratch_test(both_sides_get_the_data_of_git_lfs),
        scratch_test(a_copy_has_its_references_in_files),
        scratch_test(a_branch_means_where_the_head_left_it),
        scratch_test(a_range_holds_only_descendants_of_its_start),
        scratch_test(each_side_has_its_own_submodules),
        scratch_test(shallow_clones_and_linked_worktrees_will_do),
        scratch_test(a_failed_build_shows_its_first_error),
        scratch_test(copies_in_use_are_not_shared_and_none_is_left),
        scratch_test(no_link_leads_a_build_to_the_users_files),
        scratch_test(a_link_into_the_users_tree_leads_to_the_sides_own_file),
        scratch_test(linked_data_is_never_stale),
        scratch_test(large_linked_data_must_be_read_only),
        scratch_test(a_build_gets_none_of_gits_variables),
        scratch_test(commits_are_listed_along_first_parents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
