#include "wrapper/crash/recover_stage.h"

#include "rules/judge.h"
#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/system.h"
#include "wrapper/config/context.h"
#include "wrapper/crash/recovery.h"
#include "wrapper/crash/reproducer.h"
#include "wrapper/shim/journal.h"
#include "wrapper/shim/stage_run.h"

struct failed_stage {
    struct context context;
    struct shim_options options;
    struct words argv;
    struct stage stage;
    struct process_end end; /* of the last run */
    struct output output;
};

static struct verdict rerun(void *context, enum gate_company company, const char *option)
{
    struct failed_stage *failed = context;
    struct words argv = {0};
    WORDS_EACH (word, &failed->argv)
        if (!option || !str_starts(*word, "-O") || str_starts(*word, "-Ofc"))
            words_add(&argv, *word);
    if (option)
        words_add(&argv, option);
    output_discard(&failed->output);
    failed->end = stage_run(&failed->options, &argv, company, &failed->output);
    return judge(&failed->context.rules, failed->stage.kind, &failed->end, &failed->output);
}

int recover_stage(const struct words *arguments)
{
    enum { END, REPLY, FIRST_OF_STAGE };
    struct failed_stage failed = {.options = shim_options_receive(),
                                  .argv = words_from(arguments, FIRST_OF_STAGE)};
    struct text excerpt = {0};
    const char *error = NULL;
    if (!failed.argv.count || !process_end_parse(arguments->at[END], &failed.end) ||
        !system_read_stdin(&excerpt) || !context_load(&failed.context, &error))
        return 1;
    helpers_limit(failed.options.timeout_seconds);
    WORDS_EACH (name, &failed.options.idle_verdicts)
        (void)rules_skip(&failed.context.rules, *name);
    output_add(&failed.output, STREAM_ERR, text_string(&excerpt), excerpt.size);
    failed.stage = stage_identify(&failed.argv);

    struct verdict verdict =
        judge(&failed.context.rules, failed.stage.kind, &failed.end, &failed.output);
    if (verdict_is_crash(verdict.kind)) {
        const struct recovery recovery = {&failed.context.settings, failed.stage,
                                          stage_gentler_options(failed.stage, &failed.argv), rerun,
                                          &failed};
        struct crash_context context = {.argv = failed.argv,
                                        .nvcc = failed.options.nvcc,
                                        .status = failed.end.status,
                                        .timeout_seconds = failed.end.status == HUNG_STATUS
                                                               ? failed.options.timeout_seconds
                                                               : 0,
                                        .verdict = verdict,
                                        .output = text_string(&excerpt)};
        struct crash crash = recovery_run(&recovery, &verdict);
        context.crash = &crash;
        crash.bundle = reproducer_for_stage(&failed.context.settings, &context);
        journal_crash(failed.options.journal, &crash);
        if (crash.reruns) {
            output_release(&failed.output);
            (void)file_append(arguments->at[REPLY], process_end_print(&failed.end));
        }
    }
    if (verdict.kind != VERDICT_SUCCESS)
        journal_failure(failed.options.journal, &(struct stage_failure){failed.stage, verdict});
    return 0;
}
