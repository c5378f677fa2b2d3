#include "wrapper/survey/build_needs.h"

#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/path.h"
#include "wrapper/survey/local_gpus.h"

struct toolkit_needs build_needs(struct context *context)
{
    const struct wanted_setting *wanted = &context->settings.targets;
    struct toolkit_needs needs = {.table = &context->table, .gpus = LIST_COPY(&wanted->listed)};
    const struct gpu_survey survey = wanted->local || wanted->listed.count
                                         ? local_gpus(context_open_cache(context, CACHE_FOR_BUILD))
                                         : (struct gpu_survey){0};
    LIST_EACH (const struct gpu, gpu, &survey.gpus) {
        if (wanted->local)
            gpus_add(&needs.gpus, gpu->arch);
        if (gpus_contain(&needs.gpus, gpu->arch))
            gpus_add(&needs.present, gpu->arch);
    }
    if (needs.present.count)
        needs.driver = survey.driver_cuda;
    return needs;
}

/* pip and its relatives are scripts of the Python beside them. */
static const char *python_of(const struct words *command)
{
    const struct words found = file_find_programs(command->at[0]);
    if (found.count && str_starts(path_program(found.at[0]), "python"))
        return found.at[0];
    const char *beside = found.count ? path_join(path_parent(found.at[0]), "python") : NULL;
    return beside && file_is_program(beside) ? beside : "python3";
}

struct version torch_cuda_version(const struct words *command)
{
    /* Importing it would take seconds. */
    static const char script[] =
        "import importlib.util, os, runpy\n"
        "folder = os.path.dirname(importlib.util.find_spec('torch').origin)\n"
        "print(runpy.run_path(os.path.join(folder, 'version.py'))['cuda'])";
    struct output output = {0};
    const struct process_end end = helper_run(
        &(struct process){.argv = WORDS(python_of(command), "-c", script), .timeout_ms = 20000},
        &output);
    struct version version = {0};
    return process_succeeded(&end) &&
                   version_parse(str_trim(output_head(&output, STREAM_OUT)), &version)
               ? version
               : (struct version){0};
}
