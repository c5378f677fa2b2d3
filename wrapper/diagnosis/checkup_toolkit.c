/* Checks that the toolkits, the driver and the GPUs work together. */
#include "wrapper/diagnosis/checkup.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/diagnosis/inspection.h"
#include "wrapper/survey/local_gpus.h"

#include <string.h>

static struct words toolkit_candidates(void)
{
    const char *programs = system_env("ProgramW6432") ? system_env("ProgramW6432") : "C:";
    const struct words parents =
        platform.windows ? WORDS(path_join(programs, "NVIDIA GPU Computing Toolkit/CUDA"))
                         : WORDS("/usr/local", "/opt");
    struct words candidates = file_find_programs("nvcc");
    WORDS_EACH (parent, &parents) {
        const struct words names = file_list(*parent);
        WORDS_EACH (name, &names) {
            const struct words found =
                str_starts(*name, platform.windows ? "v" : "cuda")
                    ? file_find_programs(str_format("%s/%s/bin/nvcc", *parent, *name))
                    : (struct words){0};
            words_extend(&candidates, &found);
        }
    }
    return candidates;
}

/* The same for a toolkit's nvcc and for a script that stands for it. */
static const char *home_of(const struct compiler *compiler, const struct toolkit *toolkit)
{
    const char *home = file_resolve(toolkit->root ? toolkit->root : compiler->path);
    return home ? home : compiler->path;
}

static void list_other_toolkits(struct checkup *checkup)
{
    const struct words candidates = toolkit_candidates();
    struct words seen = WORDS(home_of(&checkup->compiler, &checkup->toolkit));
    struct words others = {0};
    WORDS_EACH (candidate, &candidates) {
        struct compiler other;
        const char *error = NULL;
        if (!compiler_find(&other, &(struct compiler_search){.named = *candidate}, &error))
            continue;
        const struct toolkit toolkit = compiler_toolkit(&other, checkup->context.cache);
        if (toolkit_is_known(&toolkit) && words_add_once(&seen, home_of(&other, &toolkit)))
            words_add(&others,
                      str_format("CUDA %s (%s)", version_name(toolkit.version), other.path));
    }
    if (others.count)
        checkup_add(checkup, HEALTH_NOTE, "toolkit",
                    str_format("also installed, for NVCC_SAFE_NVCC to choose: %s",
                               words_join(&others, ", ")),
                    NULL);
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
    const struct compiler_search search = {.named = checkup->context.settings.nvcc};
    const char *error = NULL;
    if (!compiler_find(&checkup->compiler, &search, &error)) {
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
            fix);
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
    bool has_machine_code = !toolkit_is_known(toolkit);
    LIST_EACH (const int, arch, &toolkit->archs)
        has_machine_code =
            has_machine_code ||
            code_fits(&checkup->context.table, (struct code){CODE_MACHINE, {.number = *arch}}, gpu);
    if (has_machine_code)
        checkup_add(checkup, HEALTH_OK, "gpu", name, NULL);
    else if (gpu < toolkit->archs.at[0])
        checkup_add(
            checkup, HEALTH_PROBLEM, "gpu",
            str_format("%s was dropped before CUDA %s: every launch will fail with error 209", name,
                       cuda),
            row && row->last.major
                ? str_format("build with CUDA %s or older, through NVCC_SAFE_NVCC",
                             version_name(row->last))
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
