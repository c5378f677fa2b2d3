#include "wrapper/diagnosis/inspection.h"

#include "wrapper/base/display.h"
#include "wrapper/base/file.h"
#include "wrapper/base/json.h"
#include "wrapper/base/map.h"
#include "wrapper/base/say.h"
#include "wrapper/config/install.h"

#include <stdlib.h>

struct driver_table installed_drivers(void)
{
    struct text content = {0};
    (void)file_read(install_data("cuda.table"), 1 << 20, &content);
    return driver_table_parse(text_string(&content));
}

struct inspection {
    const struct inspector *inspector;
    const char *path;
    const struct inventory *inventory;
};

static void keep(const struct fat_binary *found, void *inventory)
{
    LIST_PUSH((struct inventory *)inventory, *found);
}

struct inventory inventory_of(const char *path)
{
    struct inventory inventory = {0};
    const char *error = NULL;
    const struct binary_visitor visitor = {keep, &inventory, .name = path};
    return binary_scan(path, &visitor, &error) == BINARY_READ ? inventory : (struct inventory){0};
}

struct forecast inspection_forecast(const struct inspector *inspector,
                                    const struct inventory *inventory, int gpu)
{
    const struct machine machine = {gpu, inspector->driver, gpus_contain(&inspector->present, gpu)};
    return loading_forecast(inventory, inspector->table, machine);
}

static const char *unit_label(const struct inventory *inventory, size_t index)
{
    const struct fat_binary *unit = &inventory->at[index];
    if (unit->member)
        return unit->member;
    if (unit->source)
        return unit->source;
    return unit->device_link ? "the device link" : str_format("unit %zu", index + 1);
}

static struct words unit_codes(const struct fat_binary *unit)
{
    struct words names = {0};
    LIST_EACH (const struct image, image, &unit->images)
        words_add(&names, code_name(image->code));
    return names;
}

static int by_kind_then_arch(const void *a, const void *b)
{
    const struct code *first = a;
    const struct code *second = b;
    if (first->kind != second->kind)
        return (int)first->kind - (int)second->kind;
    return first->arch.number != second->arch.number
               ? first->arch.number - second->arch.number
               : (int)first->arch.scope - (int)second->arch.scope;
}

/* Of the units that hold anything, each once. */
static struct words all_codes(const struct inventory *inventory)
{
    struct codes codes = {0};
    struct map seen = {0};
    LIST_EACH (const struct fat_binary, unit, inventory) {
        LIST_EACH (const struct image, image, &unit->images) {
            const struct code code = image->code;
            const size_t key = (size_t)code.arch.number << 4 | code.kind << 2 | code.arch.scope;
            if (!unit->hollow && map_number(&seen, key, "") == codes.count)
                LIST_PUSH(&codes, code);
        }
    }
    if (codes.count)
        qsort(codes.at, codes.count, sizeof *codes.at, by_kind_then_arch);
    struct words names = {0};
    LIST_EACH (const struct code, code, &codes)
        words_add(&names, code_name(*code));
    return names;
}

static const char *rebuild_advice(const struct inspector *inspector, int gpu, const char *what)
{
    const struct arch_row *row = arch_table_find(inspector->table, gpu);
    const char *toolkit = "";
    if (row && row->last.major)
        toolkit = str_format("; that needs CUDA %s to %s", version_name(row->first),
                             version_name(row->last));
    else if (row)
        toolkit = str_format("; that needs CUDA %s or later", version_name(row->first));
    return str_format("%s through nvcc-safe with NVCC_SAFE_TARGETS=%d, or with -gencode "
                      "arch=compute_%d,code=sm_%d%s",
                      what, gpu, gpu, gpu, toolkit);
}

const char *inspection_advice(const struct inspector *inspector, int gpu, enum loading loading,
                              struct version needed)
{
    const char *driver = driver_describe_least(&inspector->drivers, needed);
    switch (loading) {
    case FAILS_DRIVER_TOO_OLD:
        return str_format("install %s, or rebuild with CUDA %d", driver, inspector->driver.major);
    case FAILS_GPU_TOO_NEW:
        return str_format("install %s", driver);
    case FAILS_GPU_RETIRED:
        return str_format("install a driver for CUDA %s, the last that supports this GPU",
                          version_name(arch_table_find(inspector->table, gpu)->last_driver));
    case FAILS_PTX_TOO_NEW:
        return str_format("install %s, or %s", driver, rebuild_advice(inspector, gpu, "rebuild"));
    case FAILS_LEFT_OUT_OF_LINK:
        return rebuild_advice(inspector, gpu, "compile and device-link again");
    case FAILS_NO_IMAGE:
    case FAILS_NO_IMAGE_OLD_RUNTIME:
        return rebuild_advice(inspector, gpu, "rebuild");
    case LOADS_BY_JIT:
        return rebuild_advice(inspector, gpu, "to avoid the delay at its first start, rebuild");
    default:
        return NULL;
    }
}

/* A command that makes a PTX file gets no added target. */
static const char *advice_for_file(const struct inspection *inspection, int gpu,
                                   enum loading loading, struct version needed)
{
    const struct inspector *inspector = inspection->inspector;
    if (!str_ends(inspection->path, ".ptx") || loading > FAILS_NO_IMAGE_OLD_RUNTIME)
        return inspection_advice(inspector, gpu, loading, needed);
    if (loading == FAILS_PTX_TOO_NEW)
        return str_format("install %s, or rebuild with CUDA %s or older, which the setting `cuda` "
                          "chooses",
                          driver_describe_least(&inspector->drivers, needed),
                          version_name(inspector->driver));
    return str_format("%srebuild with -arch=sm_%d",
                      loading_fails(loading)
                          ? ""
                          : "to avoid the delay at its first start, use -cubin for -ptx, and ",
                      gpu);
}

static const char *verdict_name(enum loading loading)
{
    return loading_fails(loading) ? "fails" : loading == LOADS_BY_JIT ? "jit" : "native";
}

/* Each once. */
static struct words labels_of(const struct inspection *inspection, const struct unit_indexes *units,
                              bool with_codes)
{
    struct words labels = {0};
    struct map seen = {0};
    LIST_EACH (const size_t, index, units) {
        const char *label = unit_label(inspection->inventory, *index);
        const struct words codes = unit_codes(&inspection->inventory->at[*index]);
        if (map_number(&seen, 0, label) == labels.count)
            words_add(&labels,
                      with_codes ? str_format("%s (%s)", label, words_join(&codes, " ")) : label);
    }
    return labels;
}

static void print_detail(const char *title, const char *text)
{
    print("    %-7s", title);
    print_wrapped(11, text);
}

static void print_failure(const struct inspection *inspection, int gpu,
                          const struct forecast *forecast, enum loading loading)
{
    static const char *const causes[LOADING_COUNT] = {
        [FAILS_LEFT_OUT_OF_LINK] = "nothing that the device link can use for this GPU",
        [FAILS_PTX_TOO_NEW] = "only PTX that is newer than the driver",
        [FAILS_NO_IMAGE] = "no code for this GPU",
        [FAILS_NO_IMAGE_OLD_RUNTIME] = "no code for this GPU",
        [FAILS_GPU_TOO_NEW] = "the driver is older than this GPU",
        [FAILS_GPU_RETIRED] = "the driver no longer supports this GPU",
        [FAILS_DRIVER_TOO_OLD] = "code from a later major CUDA version than the driver's",
    };
    const struct runtime_error error = loading_error(loading);
    const struct words labels = labels_of(inspection, &forecast->units[loading], true);
    const size_t count = forecast->units[loading].count;
    print("  sm_%d: ", gpu);
    print_tinted(TINT_BAD, "fails");
    print(" with error %d, \"%s\"\n", error.number, error.message);
    if (loading == FAILS_GPU_TOO_NEW || loading == FAILS_GPU_RETIRED)
        print_detail("Why:", causes[loading]);
    else
        print_detail("Why:",
                     str_format("%zu of %s %s %s: %s", count,
                                counted((int64_t)forecast->judged, "unit"),
                                count == 1 ? "has" : "have", causes[loading], some_of(&labels, 8)));
    print_detail("Fix:", advice_for_file(inspection, gpu, loading, forecast->needed));
}

static void print_forecast(const struct inspection *inspection, int gpu,
                           const struct forecast *forecast)
{
    const struct inspector *inspector = inspection->inspector;
    for (enum loading each = LOADING_COUNT; each-- > FAILS_LEFT_OUT_OF_LINK;)
        if (forecast->units[each].count)
            print_failure(inspection, gpu, forecast, each);
    if (loading_fails(forecast->loading))
        return;
    const bool native = forecast->loading == LOADS_NATIVELY;
    print("  sm_%d: ", gpu);
    print_tinted(native ? TINT_GOOD : TINT_DOUBTFUL,
                 native ? "runs natively" : "runs after a JIT compile");
    if (!inspector->driver.major && forecast->needed.major)
        print(", given %s", driver_describe_least(&inspector->drivers, forecast->needed));
    print("\n");
    const struct words others = labels_of(inspection, &forecast->set_aside, true);
    if (others.count)
        print_detail("Note:",
                     str_format("it seems to choose its kernels by GPU, so these are assumed to be "
                                "for other GPUs; if one is launched, expect error 209: %s",
                                some_of(&others, 3)));
    if (!native)
        print_detail("Tip:", advice_for_file(inspection, gpu, forecast->loading, forecast->needed));
}

/* With no GPU to ask about, it is judged for all that the table knows. */
static void print_reach(const struct inspection *inspection)
{
    const struct inspector *inspector = inspection->inspector;
    struct gpus reached[LOADING_COUNT] = {0};
    LIST_EACH (const struct arch_row, row, inspector->table)
        gpus_add(
            &reached[inspection_forecast(inspector, inspection->inventory, row->number).loading],
            row->number);
    for (enum loading each = LOADS_NATIVELY; each <= LOADS_BY_JIT; each++) {
        const struct words names = gpus_names(&reached[each]);
        print("  %-15s", each == LOADS_NATIVELY ? "Native on:" : "After JIT on:");
        print_wrapped(17, names.count ? words_join(&names, " ") : "none");
    }
}

static void forecast_to_json(struct text *json, const struct inspection *inspection, int gpu,
                             const struct forecast *forecast)
{
    const bool fails = loading_fails(forecast->loading);
    json_begin_object(json, NULL);
    json_string(json, "gpu", str_format("sm_%d", gpu));
    json_string(json, "verdict", verdict_name(forecast->loading));
    if (fails) {
        const struct runtime_error error = loading_error(forecast->loading);
        json_begin_object(json, "error");
        json_number(json, "number", error.number);
        json_string(json, "name", error.name);
        json_string(json, "message", error.message);
        json_end_object(json);
    } else {
        json_string(json, "error", NULL);
    }
    struct words failing = {0};
    for (enum loading each = FAILS_LEFT_OUT_OF_LINK; each < LOADING_COUNT; each++) {
        const struct words labels = labels_of(inspection, &forecast->units[each], false);
        words_extend(&failing, &labels);
    }
    json_words(json, "failing_units", &failing);
    const struct words others = labels_of(inspection, &forecast->set_aside, false);
    json_words(json, "units_for_other_gpus", &others);
    json_string(json, "driver_needed",
                forecast->needed.major ? version_name(forecast->needed) : NULL);
    json_string(json, "fix", advice_for_file(inspection, gpu, forecast->loading, forecast->needed));
    json_end_object(json);
}

static void print_library_problem(const struct library_problem *problem)
{
    print("  %s: ", one_line(problem->library));
    print_tinted(problem->is_certain ? TINT_BAD : TINT_DOUBTFUL,
                 problem->is_certain ? "fails" : "may fail");
    print("\n");
    print_detail("Why:", problem->cause);
    print_detail("Fix:", problem->fix);
}

static void library_problems_to_json(struct text *json, const struct library_problems *problems)
{
    json_begin_array(json, "library_problems");
    LIST_EACH (const struct library_problem, problem, problems) {
        json_begin_object(json, NULL);
        json_string(json, "library", problem->library);
        json_string(json, "cause", problem->cause);
        json_string(json, "fix", problem->fix);
        json_bool(json, "certain", problem->is_certain);
        json_end_object(json);
    }
    json_end_array(json);
}

static void begin_json(struct text *json, const struct inspection *inspection,
                       const struct words *codes)
{
    const struct version driver = inspection->inspector->driver;
    json_begin_object(json, NULL);
    json_string(json, "file", inspection->path);
    json_string(json, "error", NULL);
    json_string(json, "driver", driver.major ? version_name(driver) : NULL);
    json_words(json, "codes", codes);
    json_begin_array(json, "units");
    for (size_t i = 0; i < inspection->inventory->count; i++) {
        const struct fat_binary *unit = &inspection->inventory->at[i];
        const struct words names = unit_codes(unit);
        json_begin_object(json, NULL);
        json_string(json, "name", unit_label(inspection->inventory, i));
        json_words(json, "codes", &names);
        json_bool(json, "relocatable", unit->relocatable);
        json_bool(json, "empty", unit->hollow);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "gpus");
}

bool inspection_print(const struct inspector *inspector, const char *path,
                      const struct inventory *inventory, const struct library_problems *problems,
                      bool json)
{
    const struct inspection inspection = {inspector, path, inventory};
    const struct words codes = all_codes(inventory);
    struct text line = {0};
    if (json) {
        begin_json(&line, &inspection, &codes);
    } else {
        print_tinted(TINT_BOLD, one_line(path));
        print(": %s\n", codes.count ? words_join(&codes, " ") : "no device code");
        if (codes.count && !inspector->gpus.count)
            print_reach(&inspection);
    }
    bool runs = true;
    for (size_t i = 0; codes.count && i < inspector->gpus.count; i++) {
        const int gpu = inspector->gpus.at[i];
        const struct forecast forecast = inspection_forecast(inspector, inventory, gpu);
        runs = runs && !loading_fails(forecast.loading);
        if (json)
            forecast_to_json(&line, &inspection, gpu, &forecast);
        else
            print_forecast(&inspection, gpu, &forecast);
    }
    LIST_EACH (const struct library_problem, problem, problems) {
        runs = runs && !problem->is_certain;
        if (!json)
            print_library_problem(problem);
    }
    if (json) {
        json_end_array(&line);
        library_problems_to_json(&line, problems);
        json_end_object(&line);
        (void)puts(line.data);
    }
    return runs;
}
