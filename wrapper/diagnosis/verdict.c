#include "wrapper/diagnosis/verdict.h"

#include "cache/log.h"
#include "wrapper/base/display.h"
#include "wrapper/base/path.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/diagnosis/library_problems.h"

#define VERDICT_RULE "verdict"

enum { MOST_WARNINGS = 3, MOST_NAMED = 3 };

struct judgement {
    struct context *context;
    const struct run_toolkit *choice;
    const char *build;
    struct inspector inspector;
    struct library_index libraries;
    struct words running; /* the names of the files with device code that will run */
    struct gpus by_jit;
    size_t failing;
    struct words fixes;
};

static const char *short_name(const char *path)
{
    const char *relative = str_after(path, path_join(system_cwd(), ""));
    return one_line(relative ? relative : path);
}

static void warn(struct judgement *judgement, const char *problem, const char *fix)
{
    if (judgement->failing++ >= MOST_WARNINGS)
        return;
    say_warning("%s [" VERDICT_RULE "]", problem);
    if (words_add_once(&judgement->fixes, fix))
        say("fix: %s [" VERDICT_RULE "]", fix);
}

static void note_call(const struct brief *brief, void *any)
{
    (void)brief;
    *(bool *)any = true;
}

static bool build_has_warned_of_gpu(const struct judgement *judgement)
{
    bool any = false;
    (void)log_each_brief(judgement->context->cache,
                         &(struct log_filter){.build = judgement->build, .rule = "uncovered-gpu"},
                         note_call, &any);
    return any;
}

static const char *fix_for(const struct judgement *judgement, const char *path, int gpu,
                           const struct forecast *forecast)
{
    struct context *context = judgement->context;
    if (forecast->loading == FAILS_GPU_TOO_NEW || forecast->loading == FAILS_GPU_RETIRED)
        return inspection_advice(&judgement->inspector, gpu, forecast->loading, forecast->needed);
    struct toolkit_needs needs = judgement->choice->needs;
    needs.by_ptx = forecast->loading == FAILS_PTX_TOO_NEW;
    if (toolkit_obstacle(&judgement->choice->used.toolkit, &needs)) {
        const struct installed_toolkits toolkits = toolkits_find(context->cache);
        return toolkit_remedy(&toolkits, &needs, &context->settings);
    }
    if (str_among(path_extension(path), ".ptx .cubin"))
        return str_format("give the command that makes it -arch=sm_%d", gpu);
    if (build_has_warned_of_gpu(judgement))
        return "see the warning [uncovered-gpu] above, which says why the code was not built";
    return "clean the build, and run it again: some objects were made earlier, for other GPUs or "
           "by "
           "another toolkit";
}

/* For the GPUs from sm_100 on, the headers of the code do not always show its toolkit. */
static const char *mix_in(const struct inventory *inventory)
{
    enum { FIRST_UNCLEAR_GPU = 100 };
    int first = 0;
    LIST_EACH (const struct fat_binary, unit, inventory) {
        if (!unit->cuda_major || unit->hollow || !unit->images.count ||
            unit->images.at[0].code.arch.number >= FIRST_UNCLEAR_GPU)
            continue;
        if (first && first != unit->cuda_major)
            return str_format("CUDA %d and CUDA %d", first, unit->cuda_major);
        first = unit->cuda_major;
    }
    return NULL;
}

static bool judge_code(struct judgement *judgement, const char *path,
                       const struct inventory *inventory)
{
    LIST_EACH (const int, gpu, &judgement->inspector.gpus) {
        const struct forecast forecast =
            inspection_forecast(&judgement->inspector, inventory, *gpu);
        if (forecast.loading == LOADS_BY_JIT && !str_ends(path, ".ptx"))
            gpus_add(&judgement->by_jit, *gpu);
        if (!loading_fails(forecast.loading))
            continue;
        const struct runtime_error error = loading_error(forecast.loading);
        warn(judgement,
             str_format("%s will fail on sm_%d with error %d, \"%s\"", short_name(path), *gpu,
                        error.number, error.message),
             fix_for(judgement, path, *gpu, &forecast));
        return false;
    }
    return true;
}

static bool has_code(const struct inventory *inventory)
{
    LIST_EACH (const struct fat_binary, unit, inventory)
        if (!unit->hollow)
            return true;
    return false;
}

static void judge_file(struct judgement *judgement, const char *path, enum result_kind kind)
{
    const struct inventory inventory = inventory_of(path);
    const size_t failing = judgement->failing;
    if (!judge_code(judgement, path, &inventory))
        return;
    const struct library_problems problems =
        kind == RESULT_PRODUCT
            ? library_problems_of(path, &judgement->inspector, &judgement->libraries,
                                  judgement->context->cache)
            : (struct library_problems){0};
    /* A program that has nothing to do with CUDA may be meant to run only once it is installed. */
    LIST_EACH (const struct library_problem, problem, &problems)
        if (problem->is_certain && (inventory.count || problem->concerns_cuda))
            warn(judgement, str_format("%s will not run: %s", short_name(path), problem->cause),
                 problem->fix);
    const char *mix = mix_in(&inventory);
    if (mix)
        warn(judgement, str_format("%s mixes code from %s", short_name(path), mix),
             "clean the build, and run it again with the setting `cuda`, which gives every call "
             "one toolkit");
    if (judgement->failing == failing && has_code(&inventory))
        words_add(&judgement->running, short_name(path));
}

static void judge_results(struct judgement *judgement, const struct build_results *results)
{
    WORDS_EACH (path, &results->products)
        judge_file(judgement, *path, RESULT_PRODUCT);
    if (!judgement->running.count && !judgement->failing)
        WORDS_EACH (path, &results->objects)
            judge_file(judgement, *path, RESULT_OBJECT);
}

static void suggest_machine_code(const struct judgement *judgement)
{
    const struct run_toolkit *choice = judgement->choice;
    const int gpu = judgement->by_jit.at[0];
    const struct arch_table *table = choice->needs.table;
    const struct installed_toolkits toolkits = toolkits_find(judgement->context->cache);
    const struct installed_toolkit *better = toolkits_choose(&toolkits, &choice->needs);
    if (better && toolkit_has_machine_code(&better->toolkit, table, gpu) &&
        !toolkit_has_machine_code(&choice->used.toolkit, table, gpu))
        say("  hint: CUDA %s (%s) makes machine code for sm_%d, and %s chooses it [" VERDICT_RULE
            "]",
            version_name(better->toolkit.version), better->compiler.path, gpu,
            toolkit_assignment(better, &judgement->context->settings));
}

static void print_success(const struct judgement *judgement)
{
    const struct words gpus = gpus_names(&judgement->inspector.gpus);
    const struct words by_jit = gpus_names(&judgement->by_jit);
    say("result: %s will run on %s%s [" VERDICT_RULE "]", some_of(&judgement->running, MOST_NAMED),
        words_join(&gpus, ", "),
        !by_jit.count ? ""
        : by_jit.count == gpus.count
            ? ", after a JIT compile"
            : str_format(", after a JIT compile for %s", words_join(&by_jit, ", ")));
    if (by_jit.count)
        suggest_machine_code(judgement);
}

void verdict_print(struct context *context, const struct run_toolkit *choice,
                   const struct build_results *built, const char *build)
{
    if (!rules_enabled(&context->rules, VERDICT_RULE))
        return;
    const struct toolkit_needs *needs = &choice->needs;
    struct judgement judgement = {context, choice, build,
                                  .inspector = {.table = needs->table,
                                                .drivers = installed_drivers(),
                                                .gpus = needs->gpus,
                                                .driver = needs->driver,
                                                .present = needs->present}};
    /* make does nothing when only the wanted GPUs have changed. */
    const bool has_built = built->objects.count || built->products.count;
    judge_results(&judgement, has_built ? built : &choice->earlier.results);
    if (judgement.failing > MOST_WARNINGS)
        say("%s not shown; `nvcc-safe inspect FOLDER` lists all",
            counted((int64_t)(judgement.failing - MOST_WARNINGS), "more problem"));
    if (has_built && !judgement.failing && judgement.running.count && needs->gpus.count &&
        !context->settings.quiet)
        print_success(&judgement);
}
