/* What other programs tell us: nvcc about itself, the driver, the stages, and failing compilers. */
#include "rules/judge.h"
#include "rules/match.h"
#include "rules/sources.h"
#include "tests/fuzz/fuzz.h"
#include "wrapper/cuda/driver_versions.h"
#include "wrapper/shim/journal.h"
#include "wrapper/shim/stage_run.h"
#include "wrapper/survey/gpu_driver.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mem_mark mark = mem_mark();
    const char *text = fuzz_text(data, size).data;
    struct toolkit toolkit =
        toolkit_from_answers(&(struct toolkit_answers){text, text, text, text});
    (void)toolkit_parse(&toolkit, toolkit_print(&toolkit));
    (void)toolkit_parse(&toolkit, text);
    (void)gpu_survey_parse(text);
    (void)journal_parse(text);
    (void)facts_parse(text);
    (void)release_parse(text);
    const struct driver_table drivers = driver_table_parse(text);
    (void)driver_parse(&drivers, text, &(struct version){0});
    (void)process_end_parse(text, &(struct process_end){0});
    (void)stage_without_temporary_names((const char *)data, size);

    struct output output = {0};
    output_add(&output, STREAM_ERR, (const char *)data, size);
    if (!judge(&(struct rules){0}, STAGE_NVCC, &(struct process_end){.status = 1}, &output).message)
        abort();
    static const char rule[] =
        "[a]\nreason = r\ncalled = (r\\w+)\nremoved = cuda.*\nwarning = w(.)\n"
        "detail = d\nnever = ^n\naction = add $1";
    const struct text rule_text = fuzz_text((const uint8_t *)rule, sizeof rule - 1);
    struct rules rules = {0};
    const char *error = NULL;
    if (!rules_parse(&rules, "f", &rule_text, RULES_USERS, &error))
        abort();
    (void)rules_fired_by(&rules, &(struct circumstances){0}, &output, ATTEMPT_FAILED,
                         &(struct firings){0});
    (void)source_uses_uncalled(text, "read");
    mem_release(mark);
    return 0;
}
