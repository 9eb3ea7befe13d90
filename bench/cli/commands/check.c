// bench check: hunts for a wrong answer or runs stored cases, then shrinks, shows and saves it.
#include "bench/cli/commands/commands.h"
#include "bench/cli/options/names.h"
#include "bench/cli/output/check_text.h"
#include "bench/cli/output/messages.h"
#include "bench/cli/output/progress.h"
#include "bench/engine/check/case_list.h"
#include "bench/engine/check/stored_case.h"
#include "bench/engine/check/suspect_list.h"
#include "bench/os/stop.h"

#include <math.h>
#include <string.h>

static const double DEFAULT_SECONDS = 10;
static const char DEFAULT_OUT_FOLDER[] = "results/failures";

struct check {
    const struct options *options;
    struct progress progress;
    struct observer observer;
    enum outcome outcome;
    struct failure *failure;
};

// `source` is the file that the flaw came from, or NULL.
static bool present(struct check *check, const struct suspect *suspect, struct flaw *flaw,
                    const char *source) {
    const struct check_options *options = &check->options->check;
    check->outcome = outcome_graver(check->outcome, OUTCOME_WRONG);
    struct check_story story = {.flaw = flaw, .source = source};
    check_size_text(&flaw->batch, story.first_size);
    bool reduced = reduce(suspect, fmax(options->seconds, DEFAULT_SECONDS), &check->observer, flaw,
                          &story.reduction, check->failure);
    story.reduction.repeatable |= !reduced; // interrupted, so nothing is known against it
    struct buffer stem = {0};
    bool saved =
        stored_case_save(flaw, options->out_folder ? options->out_folder : DEFAULT_OUT_FOLDER,
                         &stem, check->failure);
    story.stem = saved ? stem.data : NULL;
    progress_clear(&check->progress);
    check_print_story(suspect, &story, check->options);
    buffer_free(&stem);
    return reduced && saved;
}

// With shards, there may fairly be nothing to do.
static void expect_cases(struct check *check, const struct suspect *suspect, uint64_t cases) {
    if (cases == 0 && check->options->shard.count == 1) {
        fail_with(check->failure, OUTCOME_CANNOT, "no case of %s was run",
                  suspect->hunt.problem->name);
    }
}

static bool hunt(struct check *check, const struct suspect *suspect, size_t suspects) {
    const struct check_options *options = &check->options->check;
    double usual_seconds = options->count ? INFINITY : DEFAULT_SECONDS;
    struct hunt_budget budget = {(isnan(options->seconds) ? usual_seconds : options->seconds) /
                                     (double)suspects,
                                 options->count, check->options->shard};
    struct search_result result;
    bool searched = search(suspect, budget, &check->observer, &result, check->failure);
    if (flaw_exists(&result.flaw)) {
        searched &= present(check, suspect, &result.flaw, NULL);
    } else if (searched) {
        progress_clear(&check->progress);
        check_print_hunt_pass(suspect, result.passed);
        expect_cases(check, suspect,
                     result.passed[HUNT_OPENING].cases + result.passed[HUNT_MIXED].cases);
    }
    flaw_free(&result.flaw);
    return searched;
}

struct files_tally {
    struct tally passed;
    size_t failed, skipped;
    struct flaw smallest;
    const char *smallest_path;
};

static void print_wrong_files(char *lines) {
    for (char *rest, *line = strtok_r(lines, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        check_print_line("wrong", "%s", line);
    }
}

static void record_file(struct check *check, const char *path, struct stored_result *result,
                        struct files_tally *tally) {
    tally_add(&tally->passed, &result->passed);
    if (result->wrong_files.length > 0) {
        print_wrong_files(result->wrong_files.data);
        check->outcome = outcome_graver(check->outcome, OUTCOME_WRONG);
    }
    if (result->skipped.length > 0) {
        check_print_line("skipped", "%s: %s", path, result->skipped.data);
        tally->skipped++;
    }
    if (flaw_exists(&result->flaw)) {
        check_print_file_failure(path, &result->flaw);
        if (tally->failed++ == 0 || result->flaw.batch.items < tally->smallest.batch.items) {
            flaw_move(&result->flaw, &tally->smallest);
            tally->smallest_path = path;
        }
    }
}

// A file that cannot be read is reported, and the others still run.
static bool check_file(struct check *check, const struct examination *examination, const char *path,
                       struct files_tally *tally) {
    struct stored_result result = {0};
    struct failure failure = {0};
    bool checked =
        stored_case_check(examination, path, &check->options->workload.reading, &result, &failure);
    progress_clear(&check->progress);
    message_notes(buffer_text(&result.notes));
    if (checked) {
        record_file(check, path, &result, tally);
    } else if (failure.outcome == OUTCOME_BAD_INPUT) {
        message_error("%s", failure.message);
        check->outcome = OUTCOME_BAD_INPUT;
        tally->skipped++;
        checked = true;
    } else {
        fail_with(check->failure, failure.outcome, "%s", failure.message);
    }
    stored_result_free(&result);
    return checked;
}

static bool check_files(struct check *check, const struct suspect *suspect) {
    struct case_list list = {0};
    struct examination examination = {.suspect = suspect};
    struct files_tally tally = {0};
    bool checked = case_list_find(check->options->check.cases_folder, suspect->hunt.problem, &list,
                                  check->failure) &&
                   suspect_contestant(suspect, &examination.contestant, check->failure);
    for (size_t i = 0; checked && i < list.count; i++) {
        if (check->observer.progress) {
            check->observer.progress(check->observer.state, (double)i / (double)list.count,
                                     "checking");
        }
        checked =
            stop_check(check->failure) && (!shard_holds(check->options->shard, i) ||
                                           check_file(check, &examination, list.paths[i], &tally));
    }
    if (checked) {
        progress_clear(&check->progress);
        check_print_files_summary(suspect, &tally.passed, tally.failed, tally.skipped);
        expect_cases(check, suspect, tally.passed.cases + tally.failed);
    }
    if (tally.failed > 0) {
        checked &= present(check, suspect, &tally.smallest, tally.smallest_path);
    }
    if (examination.contestant) {
        examination.contestant->type->destroy(examination.contestant);
    }
    flaw_free(&tally.smallest);
    case_list_free(&list);
    return checked;
}

static bool check_usage(const struct options *options, struct failure *failure) {
    struct options built_in = *options; // here --variant names neither a guest nor a peer
    built_in.selection.guest_count = 0;
    built_in.selection.peers = false;
    if (!check_names(&built_in, failure)) {
        return false;
    }
    if (!options->check.cases_folder) {
        return true;
    }
    if (!options->workload.problem) {
        return fail_with(failure, OUTCOME_BAD_INPUT, "--cases needs one --problem, not all");
    }
    return options->check.count == 0 ||
           fail_with(failure, OUTCOME_BAD_INPUT, "--cases and --count cannot be used together");
}

static void tell_of_missing_isas(const struct name_list *names) {
    for (size_t i = 0; i < names->count; i++) {
        kr_isa isa;
        if (kr_isa_from_name(names->items[i], &isa) && !kr_isa_supported(isa)) {
            check_print_line("skipped", "%s: this CPU does not have it", kr_isa_name(isa));
        }
    }
}

enum outcome command_check(const struct options *options, struct failure *failure) {
    struct check check = {.options = options, .failure = failure};
    struct suspect_list suspects = {0};
    struct buffer notes = {0};
    bool going =
        check_usage(options, failure) && stop_catch_signals(failure) &&
        suspect_list_create(&options->workload, &options->selection, &suspects, &notes, failure);
    message_notes(buffer_text(&notes));
    buffer_free(&notes);
    tell_of_missing_isas(&options->selection.isas);
    check.observer = progress_start(&check.progress);
    for (size_t i = 0; going && i < suspects.count; i++) {
        going = options->check.cases_folder ? check_files(&check, &suspects.items[i])
                                            : hunt(&check, &suspects.items[i], suspects.count);
    }
    progress_clear(&check.progress);
    suspect_list_free(&suspects);
    return check.outcome;
}
