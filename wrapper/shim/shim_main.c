/*
 * stage-shim STAGE ARGS...: stands between nvcc and one stage. It runs about ten times a compile,
 * so it links only the C library. All that follows a failure is left to the main program.
 */
#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/jobs.h"
#include "wrapper/base/path.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/shim/guarding.h"
#include "wrapper/shim/journal.h"
#include "wrapper/shim/memory_turn.h"
#include "wrapper/shim/stage_edits.h"
#include "wrapper/shim/stage_run.h"

/* Returns true if the main program ran the stage again, and has printed that run's output. */
static bool recover(const struct shim_options *options, const struct words *argv,
                    const struct output *output, struct process_end *end)
{
    const char *reply_path = file_shared_scratch();
    if (!reply_path || !options->main_program)
        return false;
    const struct text excerpt = output_excerpt(output);
    struct process process = {
        .argv = WORDS(options->main_program, RECOVER_ARGUMENT, process_end_print(end), reply_path),
        .input = &excerpt,
    };
    words_extend(&process.argv, argv);
    (void)process_run(&process, NULL);

    struct text reply = {0};
    return file_read(reply_path, 1 << 16, &reply) && process_end_parse(text_string(&reply), end);
}

static struct process_end run_users_program(const struct shim_options *options,
                                            const struct words *argv)
{
    journal_users_program(options->journal);
    system_set_env(MEMORY_NEEDS_VARIABLE, NULL);
    return process_replace(&(struct process){.argv = *argv, .environment = shim_options_unset()});
}

/*
 * Every cicc waits for cudafe++, which in nvcc's own order runs alone, after all the preprocessing.
 * And ptxas is mostly short, so it fills the gaps at the end.
 */
static enum job_urgency urgency_of(struct stage stage)
{
    if (stage.kind == STAGE_PREPROCESS && stage.arch)
        return JOB_COURTEOUS;
    return stage.kind == STAGE_PTXAS ? JOB_LAST : stage.kind == STAGE_CICC ? JOB_NEXT : JOB_FIRST;
}

static struct process_end run_with_edits(const struct shim_options *options,
                                         const struct words *argv)
{
    struct editing editing;
    if (!stage_edit_input(&editing, options, argv))
        return (struct process_end){.status = 1};
    struct output output = {0};
    struct process_end end = stage_run(options, argv, GATE_SHARED, &output);
    if (!process_succeeded(&end) && guarding_take_back(&editing, &output)) {
        output_discard(&output);
        end = stage_run(options, argv, GATE_SHARED, &output);
    }
    if (process_succeeded(&end) || end.ending == ENDED_NOT_STARTED ||
        !recover(options, argv, &output, &end))
        output_release(&output);
    if (process_succeeded(&end) && !stage_edit_output(&editing))
        end.status = 1;
    return end;
}

static bool is_same_place(const char *a, const char *b)
{
    return str_equal(path_name(a), path_name(b)) && file_same(path_parent(a), path_parent(b));
}

/* If the stage writes one of the user's outputs, makes it write the draft. Otherwise all zeros. */
static struct draft redirect_output(const struct journal *journal, struct words *argv)
{
    const char *output = draft_output_of(argv);
    LIST_EACH (const struct draft, draft, &journal->drafts)
        if (output && is_same_place(draft->output, output) && draft_redirect(argv, draft))
            return *draft;
    return (struct draft){0};
}

/* Under -ptx, ptxas checks the output, which is still a draft. */
static void redirect_input(const struct journal *journal, struct words *argv)
{
    if (stage_identify(argv).kind != STAGE_PTXAS)
        return;
    *argv = words_from(argv, 0);
    LIST_EACH (const struct draft, draft, &journal->drafts)
        LIST_EACH (const char *, word, argv)
            if (is_same_place(draft->output, *word) && file_exists(draft->path))
                *word = draft->path;
}

static struct process_end supervise(const struct shim_options *options, const struct words *argv)
{
    const struct journal journal = journal_read(options->journal);
    struct words redirected = *argv;
    const struct draft draft = redirect_output(&journal, &redirected);
    redirect_input(&journal, &redirected);
    /* The journal disappears if the call is killed, and then nothing can judge the result. */
    const struct process_end abandoned = {.status = 1};
    if (options->journal && !file_exists(options->journal))
        return abandoned;
    struct process_end end = run_with_edits(options, &redirected);
    if (!draft.path)
        return end;
    if (!file_exists(options->journal))
        end = abandoned;
    /* A script that stands between the call and nvcc may read the output when nvcc has ended. */
    const bool is_awaited = journal.publisher != journal.driver_parent;
    if (process_succeeded(&end) && is_awaited && !draft_publish(&draft)) {
        say_error("cannot write %s: %s", draft.output, file_error());
        end.status = 1;
    }
    if (!process_succeeded(&end))
        (void)file_remove(draft.path);
    return end;
}

static struct process_end supervise_in_turn(const struct shim_options *options,
                                            const struct words *argv)
{
    /* A slot of make's must go back, also when we are told to stop. */
    process_catch_interrupts();
    const struct stage stage = stage_identify(argv);
    struct job_slots slots = options->slots;
    /* The nvlinks of one link all write the same file of registrations. */
    if (stage.kind == STAGE_NVLINK)
        slots.count = 1;
    job_slot_take(&slots, options->journal, urgency_of(stage));
    /* nvcc would not have started it after another's failure, which it would only repeat. */
    const struct process_end end = journal_read(options->journal).failures.count
                                       ? (struct process_end){.status = 1}
                                       : supervise(options, argv);
    job_slot_give_back();
    return end;
}

int main(int argc, char **argv)
{
    const struct words all = system_start(argc, argv);
    const struct words stage = words_from(&all, 1);
    if (!stage.count) {
        say_error("%s is run by nvcc-safe, not by hand", all.at[0]);
        return 2;
    }
    int64_t signal = 0;
    if (stage.count == 2 && str_equal(stage.at[0], END_BY_ARGUMENT) &&
        str_to_number(stage.at[1], &signal))
        process_exit_like(&(struct process_end){.status = 1, .signal = (int)signal});
    const struct shim_options options = shim_options_receive();
    helpers_limit(options.timeout_seconds);
    const struct process_end end =
        options.users_program && file_same(stage.at[0], options.users_program)
            ? run_users_program(&options, &stage)
        : options.slots.count ? supervise_in_turn(&options, &stage)
                              : supervise(&options, &stage);
    if (end.ending == ENDED_NOT_STARTED)
        say_error("cannot run %s", end.description);
    process_exit_like(&end);
}
