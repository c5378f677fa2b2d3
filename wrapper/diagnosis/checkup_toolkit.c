/* Checks that the toolkits, the driver and the GPUs work together. */
#include "wrapper/diagnosis/checkup.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/diagnosis/inspection.h"
#include "wrapper/survey/local_gpus.h"
#include "wrapper/toolchain/choice.h"

static void list_other_toolkits(struct checkup *checkup)
{
    const struct installed_toolkits toolkits = toolkits_find(checkup->context.cache);
    struct words others = {0};
    LIST_EACH (const struct installed_toolkit, other, &toolkits)
        if (!str_equal(toolkit_home(&other->toolkit), toolkit_home(&checkup->toolkit)))
            words_add(&others, str_format("CUDA %s (%s)", version_name(other->toolkit.version),
                                          other->compiler.path));
    if (others.count)
        checkup_add(checkup, HEALTH_NOTE, "toolkit",
                    str_format("also installed, for the setting `cuda` or `nvcc` to choose: %s",
                               words_join(&others, ", ")),
                    NULL);
}

/* The toolkit to use or to install for these GPUs and the driver, or NULL if none serves them. */
static const char *other_toolkit(const struct checkup *checkup, struct gpus gpus)
{
    const struct toolkit_needs needs = {.table = &checkup->context.table,
                                        .gpus = gpus,
                                        .present = gpu_survey_archs(&checkup->survey),
                                        .driver = checkup->survey.driver_cuda};
    const struct installed_toolkits toolkits = toolkits_find(checkup->context.cache);
    const struct installed_toolkit *installed = toolkits_choose(&toolkits, &needs);
    if (installed)
        return str_format("set %s", toolkit_assignment(installed, &checkup->context.settings));
    const struct version version = toolkit_to_install(&needs, 0);
    return version.major && !platform.windows
               ? str_format("`nvcc-safe toolchain install %s`", version_name(version))
               : NULL;
}

static const char *with_step(const char *advice, const char *step)
{
    return step ? str_format("%s: %s", advice, step) : advice;
}

/* Build systems take headers from these, whichever nvcc they run. */
static void check_header_variables(struct checkup *checkup)
{
    static const struct {
        const char *name;
        const char *below;
    } variables[] = {{"CUDA_HOME", "include"},        {"CUDA_PATH", "include"},
                     {"CUDAToolkit_ROOT", "include"}, {"CPATH", "."},
                     {"C_INCLUDE_PATH", "."},         {"CPLUS_INCLUDE_PATH", "."}};
    const struct version ours = checkup->toolkit.version;
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = system_env(variables[i].name);
        const struct words folders = words_split(value ? value : "", platform.list_separator);
        WORDS_EACH (folder, &folders) {
            const struct version theirs = headers_version(path_join(*folder, variables[i].below));
            if (theirs.major && version_compare(theirs, ours) != 0)
                checkup_add(checkup, HEALTH_PROBLEM, "headers",
                            str_format("%s leads to the headers of CUDA %s (%s), but nvcc is CUDA "
                                       "%s, so a build can mix the two",
                                       variables[i].name, version_name(theirs), *folder,
                                       version_name(ours)),
                            str_format("unset %s, or set NVCC_SAFE_NVCC to that toolkit's nvcc",
                                       variables[i].name));
        }
    }
}

void check_toolkits(struct checkup *checkup)
{
    const char *error = NULL;
    if (!toolchain_find(&checkup->compiler, &checkup->context, (struct compiler_search){0},
                        &error)) {
        checkup_add(checkup, HEALTH_PROBLEM, "toolkit", error, NULL);
        return;
    }
    const char *path = checkup->compiler.path;
    checkup->toolkit = compiler_toolkit(&checkup->compiler, checkup->context.cache);
    const struct toolkit *toolkit = &checkup->toolkit;
    if (!toolkit_is_known(toolkit)) {
        checkup_add(checkup, HEALTH_PROBLEM, "toolkit",
                    str_format("%s %s", path,
                               file_exists(path) ? "does not behave like nvcc" : "does not exist"),
                    "set NVCC_SAFE_NVCC to a toolkit's bin/nvcc");
    } else {
        checkup_add(checkup, HEALTH_OK, "toolkit",
                    str_format("CUDA %s (%s), for sm_%d to sm_%d", version_name(toolkit->version),
                               path, toolkit->archs.at[0],
                               toolkit->archs.at[toolkit->archs.count - 1]),
                    NULL);
        if (!toolkit->supervised)
            checkup_add(checkup, HEALTH_NOTE, "toolkit",
                        "its stages cannot be supervised, so a crash reruns the whole command",
                        NULL);
        check_header_variables(checkup);
        if (platform.windows)
            check_msvc(checkup);
    }
    list_other_toolkits(checkup);
}

static void check_driver(struct checkup *checkup)
{
    const struct gpu_survey *survey = &checkup->survey;
    const struct version toolkit = checkup->toolkit.version;
    if (!survey->driver) {
        if (system_gpu_fingerprint() && !platform.windows && !survey->gpus.count)
            checkup_add(checkup, HEALTH_WARNING, "driver",
                        "there are GPU devices, but the driver does not respond",
                        "check the output of nvidia-smi; after a driver update, reboot");
        else if (!survey->gpus.count)
            checkup_add(checkup, HEALTH_NOTE, "driver",
                        "none was found, so programs can be built here but not run", NULL);
        return;
    }
    const struct driver_table drivers = installed_drivers();
    const char *supports =
        str_format("%s supports CUDA %s", survey->driver, version_name(survey->driver_cuda));
    const char *fix =
        str_format("install %s, or build with CUDA %s or older",
                   driver_describe_least(&drivers, toolkit), version_name(survey->driver_cuda));
    if (!survey->driver_cuda.major || version_compare(toolkit, survey->driver_cuda) <= 0)
        checkup_add(checkup, HEALTH_OK, "driver", supports, NULL);
    else if (toolkit.major > survey->driver_cuda.major)
        checkup_add(
            checkup, HEALTH_PROBLEM, "driver",
            str_format(
                "%s, and the toolkit is newer: every program will fail with error 35, \"%s\"",
                supports, loading_error(FAILS_DRIVER_TOO_OLD).message),
            with_step(fix, other_toolkit(checkup, gpu_survey_archs(survey))));
    else
        checkup_add(checkup, HEALTH_WARNING, "driver",
                    str_format("%s, and the toolkit is newer: its machine code runs, but its PTX "
                               "fails with error 222, \"%s\"",
                               supports, loading_error(FAILS_PTX_TOO_NEW).message),
                    fix);
}

static void check_gpu(struct checkup *checkup, int gpu, const char *name)
{
    const struct toolkit *toolkit = &checkup->toolkit;
    const struct arch_row *row = arch_table_find(&checkup->context.table, gpu);
    const char *cuda = version_name(toolkit->version);
    struct gpus only = {0};
    LIST_PUSH(&only, gpu);
    if (!toolkit_is_known(toolkit) ||
        toolkit_has_machine_code(toolkit, &checkup->context.table, gpu))
        checkup_add(checkup, HEALTH_OK, "gpu", name, NULL);
    else if (gpu < toolkit->archs.at[0])
        checkup_add(
            checkup, HEALTH_PROBLEM, "gpu",
            str_format("%s was dropped before CUDA %s: every launch will fail with error 209", name,
                       cuda),
            row && row->last.major
                ? with_step(str_format("build with CUDA %s or older", version_name(row->last)),
                            other_toolkit(checkup, only))
                : "build with an older toolkit");
    else
        checkup_add(
            checkup, HEALTH_WARNING, "gpu",
            str_format("%s is not known to CUDA %s yet, so it runs only PTX, after a JIT compile",
                       name, cuda),
            row && version_compare(row->first, toolkit->version) > 0
                ? str_format("install CUDA %s or later", version_name(row->first))
                : "install a newer toolkit");
}

static void check_gpu_variables(struct checkup *checkup)
{
    if (str_equal(system_env("CUDA_FORCE_PTX_JIT"), "1"))
        checkup_add(
            checkup, HEALTH_WARNING, "gpu",
            "CUDA_FORCE_PTX_JIT is set, so machine code is ignored and a program without PTX fails",
            "unset it");
    if (str_equal(system_env("CUDA_DISABLE_PTX_JIT"), "1"))
        checkup_add(checkup, HEALTH_WARNING, "gpu",
                    "CUDA_DISABLE_PTX_JIT is set, so a program that needs a JIT compile fails",
                    "unset it");
}

void check_gpus(struct checkup *checkup)
{
    /* With no cache, so that a driver that was just fixed is seen. */
    checkup->survey = local_gpus(cache_open(NULL, 0, CACHE_FOR_BUILD));
    check_driver(checkup);
    const struct wanted_setting *wanted = &checkup->context.settings.targets;
    const struct gpus local = gpu_survey_archs(&checkup->survey);
    struct words names = {0};
    LIST_EACH (const struct gpu, gpu, &checkup->survey.gpus) {
        const char *name = str_format("%s (sm_%d)", gpu->name, gpu->arch);
        if (words_add_once(&names, name))
            check_gpu(checkup, gpu->arch, name);
    }
    LIST_EACH (const int, gpu, &wanted->listed)
        if (!gpus_contain(&local, *gpu))
            check_gpu(checkup, *gpu, str_format("sm_%d (in `targets`)", *gpu));
    LIST_EACH (const int, gpu, &local)
        if (!wanted->local && !wanted->all_major && !gpus_contain(&wanted->listed, *gpu))
            checkup_add(
                checkup, HEALTH_WARNING, "gpu",
                str_format("`targets` leaves out sm_%d, so what is built here may not run here",
                           *gpu),
                "add `local` to it");
    if (!local.count && wanted->local && !wanted->listed.count)
        checkup_add(checkup, HEALTH_NOTE, "gpu",
                    "none was found or named, so builds get PTX for later GPUs",
                    "name the GPUs that the result must run on: NVCC_SAFE_TARGETS=86,90");
    check_gpu_variables(checkup);
}
