#include "wrapper/toolchain/choice.h"

#include "wrapper/base/system.h"

/* The versions that the tests cover. */
static const struct version recommended[] = {{12, 0}, {12, 9}, {13, 0}, {13, 2}};

bool toolkit_has_machine_code(const struct toolkit *toolkit, const struct arch_table *table,
                              int gpu)
{
    LIST_EACH (const int, arch, &toolkit->archs)
        if (code_fits(table, (struct code){CODE_MACHINE, {.number = *arch}}, gpu))
            return true;
    return false;
}

static bool is_newer_than_driver(const struct toolkit *toolkit, const struct toolkit_needs *needs)
{
    return needs->driver.major && version_compare(toolkit->version, needs->driver) > 0;
}

const char *toolkit_obstacle(const struct toolkit *toolkit, const struct toolkit_needs *needs)
{
    if (!toolkit->archs.count)
        return NULL;
    const char *version = version_name(toolkit->version);
    LIST_EACH (const int, gpu, &needs->gpus)
        if (*gpu < toolkit->archs.at[0])
            return str_format("CUDA %s has dropped sm_%d", version, *gpu);
    if (is_newer_than_driver(toolkit, needs) &&
        (needs->by_ptx || toolkit->version.major > needs->driver.major))
        return str_format("CUDA %s is too new for the driver, which supports CUDA %s", version,
                          version_name(needs->driver));
    if (needs->torch.major && needs->torch.major != toolkit->version.major)
        return str_format("PyTorch was built with CUDA %s, and refuses CUDA %s",
                          version_name(needs->torch), version);
    return NULL;
}

static unsigned merit_of(const struct installed_toolkit *found, const struct toolkit_needs *needs)
{
    enum { DELIBERATE = 1, KNOWN_TO_DRIVER = 2, AS_PYTORCH = 4, MACHINE_CODE = 8 };
    const struct toolkit *toolkit = &found->toolkit;
    unsigned merit = MACHINE_CODE;
    LIST_EACH (const int, gpu, &needs->gpus)
        if (!toolkit_has_machine_code(toolkit, needs->table, *gpu))
            merit = 0;
    if (version_compare(toolkit->version, needs->torch) == 0)
        merit |= AS_PYTORCH;
    if (!found->is_incidental)
        merit |= DELIBERATE;
    return is_newer_than_driver(toolkit, needs) ? merit : merit | KNOWN_TO_DRIVER;
}

static bool is_better(const struct installed_toolkit *one, const struct installed_toolkit *other,
                      const struct toolkit_needs *needs)
{
    const unsigned merit = merit_of(one, needs);
    const unsigned other_merit = merit_of(other, needs);
    return merit != other_merit ? merit > other_merit
                                : version_compare(one->toolkit.version, other->toolkit.version) > 0;
}

const struct installed_toolkit *toolkits_choose(const struct installed_toolkits *toolkits,
                                                const struct toolkit_needs *needs)
{
    const struct installed_toolkit *best = NULL;
    LIST_EACH (const struct installed_toolkit, each, toolkits)
        if (!toolkit_obstacle(&each->toolkit, needs) && (!best || is_better(each, best, needs)))
            best = each;
    return best;
}

struct toolkit toolkit_by_table(struct version version, const struct arch_table *table)
{
    struct toolkit toolkit = {.version = version};
    LIST_EACH (const struct arch_row, row, table)
        if (version_compare(row->first, version) <= 0 &&
            (!row->last.major || version_compare(version, row->last) <= 0))
            gpus_add(&toolkit.archs, row->number);
    return toolkit;
}

struct version toolkit_to_install(const struct toolkit_needs *needs, int major)
{
    struct installed_toolkits offered = {0};
    for (size_t i = 0; i <= COUNT_OF(recommended); i++) {
        const struct version version = i < COUNT_OF(recommended) ? recommended[i] : needs->torch;
        if (version_compare(version, OLDEST_TO_INSTALL) >= 0 && (!major || version.major == major))
            LIST_PUSH(&offered, (struct installed_toolkit){
                                    .toolkit = toolkit_by_table(version, needs->table)});
    }
    const struct installed_toolkit *best = toolkits_choose(&offered, needs);
    return best ? best->toolkit.version : (struct version){0};
}

const char *toolkit_assignment(const struct installed_toolkit *toolkit,
                               const struct settings *settings)
{
    return settings->nvcc ? str_format("NVCC_SAFE_NVCC=%s", shell_quote(toolkit->compiler.path))
                          : str_format("NVCC_SAFE_CUDA=%s", version_name(toolkit->toolkit.version));
}

const char *toolkit_remedy(const struct installed_toolkits *toolkits,
                           const struct toolkit_needs *needs, const struct settings *settings)
{
    const struct installed_toolkit *installed = toolkits_choose(toolkits, needs);
    if (installed)
        return str_format("clean the build, and run it again with %s",
                          toolkit_assignment(installed, settings));
    const struct version version = toolkit_to_install(needs, 0);
    if (!version.major)
        return "no toolkit from CUDA 12.0 on can serve all of that, so update the driver or "
               "PyTorch, name fewer GPUs in `targets`, or install an older toolkit from NVIDIA";
    const char *install =
        platform.windows ? str_format("install CUDA %s", version_name(version))
                         : str_format("`nvcc-safe toolchain install %s`", version_name(version));
    return str_format("%s; then clean the build, and run it again%s", install,
                      settings->nvcc || settings->cuda.version.major
                          ? " without the settings `nvcc` and `cuda`"
                          : "");
}
