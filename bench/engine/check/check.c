#include "bench/engine/check/internal.h"
#include "bench/engine/plan.h"
#include "bench/os/stop.h"

#include <stdlib.h>
#include <sys/param.h>

static const double DEFAULT_SECONDS = 10;
static const char DEFAULT_OUT_FOLDER[] = "results/failures";

struct check {
    const struct request *request;
    const struct check_options *options;
    const struct check_listener *listener;
    struct gradebook *book;
    struct contestant_set set;
    struct check_target *targets;
    size_t target_count;
    struct file_list files; // the stored cases of this shard
    struct recipe only;     // with the bounds, what a hunt by size keeps to
    struct bounds sizes;
    enum outcome outcome;
    struct failure *failure;
};

static bool narrow_hunt(struct check *check) {
    const struct workload_request *asked = check->request->workload;
    struct count_span n = check->options->n;
    if (asked->inputs.count > (asked->problem_file != NULL)) {
        return fail_with(check->failure, OUTCOME_BAD_INPUT,
                         "check takes one --input, for your own problem; for cases as text, see "
                         "--cases");
    }
    if (asked->problem == NULL || problem_is_built_in(asked->problem)) {
        return n.most + asked->m.count + asked->shapes.count + asked->densities.count == 0 ||
               fail_with(check->failure, OUTCOME_BAD_INPUT,
                         "--n, --m, --shape and --density narrow only the hunt of your own "
                         "problem; for a built-in one, see --limits");
    }
    if (asked->m.count > 1 || asked->shapes.count > 1 || asked->densities.count > 1) {
        return fail_with(check->failure, OUTCOME_BAD_INPUT,
                         "check takes one --m, one --shape and one --density");
    }
    check->only =
        (struct recipe){asked->shapes.count > 0 ? asked->shapes.items[0] : NULL,
                        n.most,
                        .m = asked->m.count > 0 ? asked->m.items[0] : 0,
                        .batch = 1,
                        .density = asked->densities.count > 0 ? asked->densities.items[0] : NAN,
                        .input = asked->inputs.count > 0 ? asked->inputs.items[0] : NULL};
    struct recipe complete[MAX_RECIPES] = {{0}};
    bool ok = recipe_complete(asked->problem, &check->only, complete, &(size_t){0}, check->failure);
    check->only = check->only.input != NULL ? complete[0] : check->only;
    check->sizes = (struct bounds){MAX(n.least, 1), complete[0].n, .only = &check->only};
    return ok;
}

// With a `variant`, the target has only that one's rows.
static void add_target(struct check *check, struct contestant *contestant,
                       const struct problem *problem, const struct catalog_item *variant) {
    struct selection selection = *check->request->selection;
    const char *all = "all";
    selection.isas = selection.isas.count > 0 ? selection.isas : (struct name_list){&all, 1};
    bool judge = keeps_to_judge(selection.case_limits, &contestant->spec);
    struct check_target target = {{problem,
                                   !problem_is_built_in(problem) ? &check->sizes
                                   : judge                       ? &problem->judge
                                                                 : &problem->accepted,
                                   check->request->workload->seed},
                                  contestant,
                                  check->set.items[0],
                                  check->request->observer,
                                  .is_built_in = contestant == check->set.items[0] &&
                                                 problem_is_built_in(problem)};
    // Unless --threads says otherwise, cases are not spread: the hunt has every CPU busy already.
    row_list_select(&selection, &(struct workload){.problem = problem}, contestant, 1,
                    &target.rows);
    size_t kept = 0;
    for (size_t i = 0; i < target.rows.count; i++) {
        const struct row_state *row = &target.rows.items[i];
        if (row_is_running(row) && (variant == NULL || row->variant == variant)) {
            target.rows.items[kept++] = target.rows.items[i];
        }
    }
    target.rows.count = kept;
    if (kept > 0) {
        check->targets[check->target_count++] = target;
    } else {
        free(target.rows.items);
    }
}

// A target for each problem on which the contestant has something to run.
static bool add_targets(struct check *check, struct contestant *contestant) {
    const struct problem *problem = check->request->workload->problem;
    if (problem != NULL && problem->library != NULL && contestant == check->set.items[0]) {
        // Each of a user's variants gets a verdict of its own.
        for (size_t i = 0; i < contestant->catalog->count; i++) {
            add_target(check, contestant, problem, &contestant->catalog->items[i]);
        }
    } else if (problem != NULL) {
        add_target(check, contestant, problem, NULL);
    } else if (contestant_is_program(contestant)) {
        return fail_with(check->failure, OUTCOME_BAD_INPUT,
                         "a program needs one --problem, not all");
    }
    for (size_t i = 0; problem == NULL && i < problem_count; i++) {
        add_target(check, contestant, problems[i], NULL);
    }
    return true;
}

// The user's contestants come first.
static bool list_targets(struct check *check) {
    const struct selection *selection = check->request->selection;
    const struct contestant_set *set = &check->set;
    check->targets =
        xcalloc(set->count * problem_count + set->items[0]->catalog->count, sizeof *check->targets);
    size_t first = selection->peers ? 2 : 1;
    bool ok = true;
    for (size_t i = 0; ok && i < set->count; i++) {
        struct contestant *contestant = set->items[(first + i) % set->count];
        ok = (contestant == set->items[0] && selection->contestant_count > 0 &&
              selection->variants.count == 0) ||
             add_targets(check, contestant);
    }
    return ok && (check->target_count > 0 ||
                  fail_with(check->failure, OUTCOME_CANNOT,
                            "nothing to check: this CPU runs no selected variant on a selected "
                            "--isa"));
}

// Completes the grade, of which the status, the files and the count of all cases are set.
static void add_grade(struct check *check, const struct check_target *target,
                      const struct passed *passed, struct grade grade) {
    const struct row_list *rows = &target->rows;
    bool is_one = rows->items[0].variant == rows->items[rows->count - 1].variant;
    grade.problem = target->hunt.problem->name;
    grade.contestant = is_one                                ? rows->items[0].name
                       : target->contestant == target->build ? "built-in variants"
                                                             : "peers";
    grade.status = grade.status == ROW_OK && passed->cases == 0 ? ROW_SKIPPED : grade.status;
    grade.passed = passed->cases;
    grade.slowest_ns = passed->slowest_ns > 0 ? passed->slowest_ns : NAN;
    grade.memory_bytes = passed->peak_bytes > 0 ? passed->peak_bytes : UNKNOWN_COUNT;
    gradebook_add(check->book, grade);
}

static bool refuse(struct check *check, const struct check_target *target) {
    check->outcome = outcome_graver(check->outcome, OUTCOME_WRONG);
    check->listener->refused(target);
    add_grade(check, target, &(struct passed){0},
              (struct grade){.status = ROW_CRASHED,
                             .is_refused = true,
                             .cases = check->files.count,
                             .detail = target->contestant->spec.refusal});
    return true;
}

// `source` is the file that the counterexample came from, or NULL.
static bool reduce_and_save(struct check *check, const struct check_target *target,
                            struct counterexample *found, const char *source, struct path *saved) {
    const char *folder = check->options->out_folder;
    check->outcome = outcome_graver(check->outcome, OUTCOME_WRONG);
    struct check_failure failure = {found, batch_describe(&found->batch), .source = source};
    bool ok =
        reduce(target, fmax(check->options->seconds, DEFAULT_SECONDS), &failure, check->failure);
    failure.repeats |= !ok; // if interrupted, do not report it as flaky
    if (found->batch.problem->has_text) {
        *saved =
            stored_case_save(found, folder != NULL ? folder : DEFAULT_OUT_FOLDER, check->failure);
        failure.saved = saved->text[0] != '\0' ? saved->text : NULL;
        ok &= failure.saved != NULL;
    }
    check->listener->failed(target, &failure);
    return ok;
}

// With shards, there may fairly be nothing to do.
static void expect_cases(struct check *check, const struct check_target *target, uint64_t cases) {
    if (cases == 0 && check->request->shard.count <= 1) {
        fail_with(check->failure, OUTCOME_CANNOT, "no case of %s was run",
                  target->hunt.problem->name);
    }
}

static bool hunt(struct check *check, const struct check_target *target) {
    const struct check_options *options = check->options;
    bool is_default = isnan(options->seconds) && options->count == 0;
    double seconds = is_default                ? DEFAULT_SECONDS
                     : isnan(options->seconds) ? INFINITY
                                               : options->seconds;
    struct hunt_budget budget = {seconds / (double)check->target_count, options->count,
                                 check->request->shard, is_default ? ENOUGH_CASES : 0};
    struct hunt_result result;
    bool ok = hunt_run(target, budget, &result, check->failure);
    if (counterexample_exists(&result.found)) {
        struct path saved = {""};
        ok &= reduce_and_save(check, target, &result.found, NULL, &saved);
        add_grade(check, target, &result.total,
                  (struct grade){.status = result.found.state.status,
                                 .cases = result.total.cases + 1,
                                 .failed_case = saved.text,
                                 .detail = result.found.state.detail});
    } else if (ok) {
        check->listener->hunt_passed(target, &result);
        expect_cases(check, target,
                     result.passed[HUNT_OPENING].cases + result.passed[HUNT_MIXED].cases);
        add_grade(check, target, &result.total, (struct grade){.cases = result.total.cases});
    }
    counterexample_free(&result.found);
    return ok;
}

struct files_result {
    struct files_summary summary;
    struct counterexample smallest;
    const char *smallest_path;
    struct grade grade;
    struct phrase detail; // the grade's
};

// As at a judge, the first case that fails gives the verdict.
static void grade_file(const struct stored_result *result, const char *path,
                       struct files_result *all) {
    struct grade *grade = &all->grade;
    bool has_failed = counterexample_exists(&result->found);
    bool is_unreadable = result->unreadable.outcome != OUTCOME_DONE;
    grade->cases += MAX(result->passed.cases, 1);
    if (result->passed.slowest_ns > all->summary.passed.slowest_ns) {
        grade->slowest_case = path;
    }
    if (has_failed ? !grade_has_failed(grade) : is_unreadable && grade->status == ROW_OK) {
        grade->status = has_failed ? result->found.state.status : ROW_UNVERIFIED;
        grade->failed_case = path;
        all->detail =
            phrase_of("%s", has_failed ? result->found.state.detail : result->unreadable.message);
        grade->detail = all->detail.text;
    }
}

// A file that cannot be read is reported, and the others still run.
static bool check_file(struct check *check, const struct examiner *examiner, const char *path,
                       struct files_result *all) {
    struct stored_result result = {0};
    bool ok = stop_check(check->failure) &&
              stored_case_check(examiner, path, &check->request->workload->reading, &result,
                                check->failure);
    check->listener->file_ran(path, &result);
    grade_file(&result, path, all);
    passed_add(&all->summary.passed, &result.passed);
    all->summary.skipped += result.skipped.length > 0 || result.unreadable.outcome != OUTCOME_DONE;
    check->outcome = outcome_graver(check->outcome, result.unreadable.outcome);
    if (result.wrong_files.length > 0) {
        check->outcome = outcome_graver(check->outcome, OUTCOME_WRONG);
    }
    if (counterexample_exists(&result.found) &&
        (all->summary.failed++ == 0 || result.found.batch.items < all->smallest.batch.items)) {
        counterexample_move(&result.found, &all->smallest);
        all->smallest_path = path;
    }
    buffer_free(&result.skipped);
    buffer_free(&result.wrong_files);
    counterexample_free(&result.found);
    return ok;
}

static bool check_files(struct check *check, const struct check_target *target) {
    const struct file_list *files = &check->files;
    AUTO(examiner) examiner = examiner_create(target, UINT64_MAX);
    struct files_result all = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        observer_progress(check->request->observer, (double)i / (double)files->count, "checking");
        ok = check_file(check, &examiner, files->paths[i], &all);
    }
    if (ok) {
        check->listener->files_ran(target, &all.summary);
        expect_cases(check, target, all.summary.passed.cases + all.summary.failed);
        add_grade(check, target, &all.summary.passed, all.grade);
    }
    if (all.summary.failed > 0) {
        ok &= reduce_and_save(check, target, &all.smallest, all.smallest_path, &(struct path){""});
    }
    counterexample_free(&all.smallest);
    return ok;
}

enum outcome check_run(const struct request *request, const struct check_options *options,
                       const struct check_listener *listener, struct gradebook *book,
                       struct failure *failure) {
    struct check check = {
        request, options, listener, book, .set.observer = request->observer, .failure = failure};
    bool ok =
        narrow_hunt(&check) &&
        (options->cases_folder == NULL ||
         case_folder_list(request, options->cases_folder, &check.files, failure)) &&
        prepare_contestants(request->selection, request->workload->problem, &check.set, failure) &&
        list_targets(&check);
    for (size_t i = 0; i < check.target_count; i++) {
        const struct check_target *target = &check.targets[i];
        ok = ok && (target->contestant->spec.refusal != NULL ? refuse
                    : options->cases_folder != NULL          ? check_files
                                                             : hunt)(&check, target);
        free(check.targets[i].rows.items);
    }
    free(check.targets);
    file_list_free(&check.files);
    contestant_set_free(&check.set);
    return check.outcome;
}
