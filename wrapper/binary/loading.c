#include "wrapper/binary/loading.h"

struct runtime_error loading_error(enum loading loading)
{
    static const struct runtime_error errors[LOADING_COUNT] = {
        [FAILS_LEFT_OUT_OF_LINK] = {500, "cudaErrorSymbolNotFound", "named symbol not found"},
        [FAILS_PTX_TOO_NEW] = {222, "cudaErrorUnsupportedPtxVersion",
                               "the provided PTX was compiled with an unsupported toolchain"},
        [FAILS_NO_IMAGE] = {209, "cudaErrorNoKernelImageForDevice",
                            "no kernel image is available for execution on the device"},
        [FAILS_NO_IMAGE_OLD_RUNTIME] = {8, "cudaErrorInvalidDeviceFunction",
                                        "invalid device function"},
        [FAILS_GPU_TOO_NEW] = {100, "cudaErrorNoDevice", "no CUDA-capable device is detected"},
        [FAILS_GPU_RETIRED] = {100, "cudaErrorNoDevice", "no CUDA-capable device is detected"},
        [FAILS_DRIVER_TOO_OLD] = {35, "cudaErrorInsufficientDriver",
                                  "CUDA driver version is insufficient for CUDA runtime version"},
    };
    return errors[loading];
}

/* The first CUDA whose driver reads this version of PTX. */
static struct version cuda_for_ptx(struct version isa)
{
    if (isa.major < 7)
        return (struct version){0};
    /* CUDA 12.6 brought no new PTX, so the rest of CUDA 12 is one step ahead of it. */
    return (struct version){isa.major + 4, isa.minor + (isa.major == 8 && isa.minor > 5)};
}

/* What is known of the file as a whole. */
struct survey {
    const struct arch_table *table;
    struct machine machine;
    bool has_relocatable;
    bool has_device_link;
    bool every_link_fits;
    struct gpus linked_for; /* the targets of device links that the GPU loads */
};

static const struct image *best_fit(const struct arch_table *table, const struct fat_binary *unit,
                                    enum code_kind kind, int gpu)
{
    const struct image *best = NULL;
    LIST_EACH (const struct image, image, &unit->images)
        if (image->code.kind == kind && code_fits(table, image->code, gpu) &&
            (!best || image->code.arch.number > best->code.arch.number))
            best = image;
    return best;
}

static struct survey take_survey(const struct inventory *inventory, const struct arch_table *table,
                                 struct machine machine)
{
    struct survey survey = {.table = table, .machine = machine, .every_link_fits = true};
    LIST_EACH (const struct fat_binary, unit, inventory) {
        survey.has_relocatable = survey.has_relocatable || unit->relocatable;
        if (!unit->device_link)
            continue;
        const struct image *image = best_fit(table, unit, CODE_MACHINE, machine.gpu);
        survey.has_device_link = true;
        survey.every_link_fits = survey.every_link_fits && image;
        if (image)
            gpus_add(&survey.linked_for, image->code.arch.number);
    }
    return survey;
}

static void raise_version(struct version *version, struct version least)
{
    if (version_compare(*version, least) < 0)
        *version = least;
}

static bool driver_lacks(const struct survey *survey, struct version needed)
{
    return survey->machine.driver.major && version_compare(survey->machine.driver, needed) < 0;
}

static enum loading load_ptx(const struct survey *survey, const struct fat_binary *unit,
                             enum loading without, struct version *needed)
{
    const struct image *ptx = best_fit(survey->table, unit, CODE_PTX, survey->machine.gpu);
    if (!ptx)
        return without;
    raise_version(needed, cuda_for_ptx(ptx->version));
    return driver_lacks(survey, cuda_for_ptx(ptx->version)) ? FAILS_PTX_TOO_NEW : LOADS_BY_JIT;
}

static bool nvlink_takes(const struct survey *survey, const struct fat_binary *unit, int target)
{
    LIST_EACH (const struct image, image, &unit->images)
        if (code_fits(survey->table, image->code, target))
            return true;
    return false;
}

/*
 * The driver loads a device link that fits the GPU, whichever units nvlink left out of it. If none
 * fits, it links the relocatable units again by itself, from their machine code or PTX.
 */
static enum loading load_relocatable(const struct survey *survey, const struct fat_binary *unit,
                                     struct version *needed)
{
    const int gpu = survey->machine.gpu;
    if (!survey->has_device_link)
        return nvlink_takes(survey, unit, gpu) ? LOADS_NATIVELY : FAILS_LEFT_OUT_OF_LINK;
    LIST_EACH (const int, target, &survey->linked_for)
        if (nvlink_takes(survey, unit, *target))
            return LOADS_NATIVELY;
    if (survey->every_link_fits)
        return FAILS_LEFT_OUT_OF_LINK;
    if (best_fit(survey->table, unit, CODE_MACHINE, gpu))
        return LOADS_BY_JIT;
    return load_ptx(survey, unit, FAILS_LEFT_OUT_OF_LINK, needed);
}

static enum loading load_whole(const struct survey *survey, const struct fat_binary *unit,
                               struct version *needed)
{
    enum { FIRST_AFTER_CUDA_8 = 30 };
    if (best_fit(survey->table, unit, CODE_MACHINE, survey->machine.gpu))
        return LOADS_NATIVELY;
    /* A library that ships LTO code hands it to nvJitLink. */
    if (best_fit(survey->table, unit, CODE_LTO, survey->machine.gpu))
        return LOADS_BY_JIT;
    bool old_runtime = false;
    LIST_EACH (const struct image, image, &unit->images)
        old_runtime = old_runtime || image->code.arch.number < FIRST_AFTER_CUDA_8;
    return load_ptx(survey, unit, old_runtime ? FAILS_NO_IMAGE_OLD_RUNTIME : FAILS_NO_IMAGE,
                    needed);
}

/* A bit for each generation that the unit has machine code for. */
static uint32_t generations_of(const struct fat_binary *unit)
{
    uint32_t generations = 0;
    LIST_EACH (const struct image, image, &unit->images)
        if (image->code.kind == CODE_MACHINE && !unit->hollow)
            generations |= UINT32_C(1) << (image->code.arch.number / 10 % 32);
    return generations;
}

/*
 * Libraries such as cuBLAS hold kernels for single generations, and choose among them at run time.
 * Headers cannot prove that, so it is assumed only for layouts that a mistake is unlikely to
 * produce.
 */
enum shape {
    SHAPE_PLAIN,
    SHAPE_BROAD,          /* a linked file with many units that serve many generations */
    SHAPE_PER_GENERATION, /* several generations each have several units to themselves */
};

static enum shape shape_of(const struct inventory *inventory)
{
    enum { LEAST_OWN_UNITS = 4, LEAST_OWNERS = 3, BROAD_GENERATIONS = 4, LEAST_BROAD_UNITS = 6 };
    size_t own_units[32] = {0};
    size_t owners = 0;
    size_t broad_units = 0;
    LIST_EACH (const struct fat_binary, unit, inventory) {
        const uint32_t generations = generations_of(unit);
        if (__builtin_popcount(generations) == 1)
            owners += ++own_units[__builtin_ctz(generations)] == LEAST_OWN_UNITS;
        broad_units += !unit->member && __builtin_popcount(generations) >= BROAD_GENERATIONS;
    }
    if (owners >= LEAST_OWNERS)
        return SHAPE_PER_GENERATION;
    return broad_units >= LEAST_BROAD_UNITS ? SHAPE_BROAD : SHAPE_PLAIN;
}

/* In such a library, units for other GPUs are not an error if it has some for this one. */
static void set_aside_other_gpus(const struct inventory *inventory, struct forecast *forecast)
{
    const enum shape shape = shape_of(inventory);
    const bool native = forecast->units[LOADS_NATIVELY].count > 0;
    if (shape == SHAPE_PLAIN || (!native && !forecast->units[LOADS_BY_JIT].count &&
                                 !forecast->units[FAILS_PTX_TOO_NEW].count))
        return;
    for (enum loading each = LOADS_BY_JIT; each <= FAILS_NO_IMAGE; each++) {
        const bool by_ptx = each == LOADS_BY_JIT || each == FAILS_PTX_TOO_NEW;
        if (by_ptx && (!native || shape == SHAPE_BROAD))
            continue;
        struct unit_indexes kept = {0};
        LIST_EACH (const size_t, index, &forecast->units[each]) {
            const bool aside = shape == SHAPE_PER_GENERATION ||
                               __builtin_popcount(generations_of(&inventory->at[*index])) == 1;
            struct unit_indexes *list = aside ? &forecast->set_aside : &kept;
            LIST_PUSH(list, *index);
        }
        forecast->units[each] = kept;
    }
}

/* The CUDA version of the first driver that can know the GPU. */
static struct version first_driver_for(const struct arch_table *table, int gpu)
{
    const struct arch_row *known = arch_table_find(table, gpu);
    if (known)
        return known->first;
    /* A GPU that the table lacks is assumed to be no older than its newest one. */
    struct version newest = {0};
    LIST_EACH (const struct arch_row, row, table)
        raise_version(&newest, row->first);
    return newest;
}

/* LOADS_NATIVELY if nothing says that the driver does not support the GPU. */
static enum loading meet_gpu(const struct survey *survey, struct version *needed)
{
    const struct machine machine = survey->machine;
    const struct arch_row *row = arch_table_find(survey->table, machine.gpu);
    if (machine.is_real)
        return LOADS_NATIVELY;
    const struct version first = first_driver_for(survey->table, machine.gpu);
    raise_version(needed, first);
    if (driver_lacks(survey, first))
        return FAILS_GPU_TOO_NEW;
    const bool retired =
        row && row->last_driver.major && version_compare(machine.driver, row->last_driver) > 0;
    return retired ? FAILS_GPU_RETIRED : LOADS_NATIVELY;
}

struct forecast loading_forecast(const struct inventory *inventory, const struct arch_table *table,
                                 struct machine machine)
{
    const struct survey survey = take_survey(inventory, table, machine);
    struct forecast forecast = {0};
    const enum loading meeting = meet_gpu(&survey, &forecast.needed);
    for (size_t index = 0; index < inventory->count; index++) {
        const struct fat_binary *unit = &inventory->at[index];
        if (unit->hollow || (unit->device_link && survey.has_relocatable))
            continue;
        const struct version runtime = {unit->cuda_major, 0};
        enum loading loading = unit->relocatable ? load_relocatable(&survey, unit, &forecast.needed)
                                                 : load_whole(&survey, unit, &forecast.needed);
        raise_version(&forecast.needed, runtime);
        if (loading_fails(meeting))
            loading = meeting;
        if (driver_lacks(&survey, runtime))
            loading = FAILS_DRIVER_TOO_OLD;
        LIST_PUSH(&forecast.units[loading], index);
        forecast.judged++;
    }
    set_aside_other_gpus(inventory, &forecast);
    for (enum loading each = LOADS_NATIVELY; each < LOADING_COUNT; each++)
        if (forecast.units[each].count)
            forecast.loading = each;
    return forecast;
}
