#include "wrapper/call/supervision.h"

#include "wrapper/base/file.h"
#include "wrapper/base/system.h"
#include "wrapper/config/hook.h"

struct supervision supervision_begin(const struct shim_options *options)
{
    struct shim_options full = *options;
    full.journal = file_shared_scratch();
    full.main_program = system_self();
    const struct words hook = hook_environment(full.journal);
    if (!hook.count || !full.main_program)
        return (struct supervision){0};

    struct supervision supervision = {full.journal, shim_options_environment(&full)};
    words_extend(&supervision.environment, &hook);
    return supervision;
}

struct journal supervision_report(const struct supervision *supervision)
{
    return journal_read(supervision->journal);
}
