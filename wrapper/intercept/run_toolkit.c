#include "wrapper/intercept/run_toolkit.h"

#include "wrapper/base/display.h"
#include "wrapper/base/file.h"
#include "wrapper/base/map.h"
#include "wrapper/base/path.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/intercept/run_rules.h"

#define CHOICE_RULE "chosen-toolkit"
#define TORCH_RULE "torch-toolkit"

static struct installed_toolkit toolkit_at(struct compiler compiler, struct cache *cache)
{
    return (struct installed_toolkit){compiler, .toolkit = compiler_toolkit(&compiler, cache)};
}

static void switch_to(struct run_toolkit *choice, const struct installed_toolkit *toolkit,
                      const struct settings *settings, const char *why)
{
    choice->used = *toolkit;
    choice->is_chosen = choice->is_held = true;
    if (!settings->quiet)
        say("using CUDA %s (%s), because %s [" CHOICE_RULE "]",
            version_name(toolkit->toolkit.version), toolkit->compiler.path, why);
}

static bool keep_earlier_choice(struct run_toolkit *choice, struct context *context)
{
    const char *nvcc = choice->earlier.chosen_nvcc;
    if (!nvcc || !file_is_program(nvcc))
        return false;
    const struct installed_toolkit held =
        toolkit_at((struct compiler){.path = nvcc}, context->cache);
    if (toolkit_obstacle(&held.toolkit, &choice->needs) ||
        str_equal(toolkit_home(&held.toolkit), toolkit_home(&choice->used.toolkit)))
        return false;
    switch_to(choice, &held, &context->settings,
              "this folder was built with it; NVCC_SAFE_CUDA=VERSION chooses another");
    return true;
}

static void avoid_obstacle(struct run_toolkit *choice, struct context *context, bool may_switch)
{
    const char *obstacle = toolkit_obstacle(&choice->used.toolkit, &choice->needs);
    if (!obstacle)
        return;
    const struct installed_toolkits toolkits = toolkits_find(context->cache);
    const struct installed_toolkit *better = toolkits_choose(&toolkits, &choice->needs);
    if (better && may_switch) {
        switch_to(choice, better, &context->settings, obstacle);
        return;
    }
    say_warning("%s [" CHOICE_RULE "]", obstacle);
    say("fix: %s [" CHOICE_RULE "]", toolkit_remedy(&toolkits, &choice->needs, &context->settings));
}

static void warn_of_earlier_objects(const struct run_toolkit *choice)
{
    const struct folder_history *earlier = &choice->earlier;
    const struct words *objects = &earlier->results.objects;
    const struct version version = choice->used.toolkit.version;
    if (objects->count && earlier->version.major && version.major &&
        version_compare(earlier->version, version) != 0)
        say_warning(
            "%s here, such as %s, came from CUDA %s, and this build uses CUDA %s. Clean the "
            "build first, or the two are mixed [" CHOICE_RULE "]",
            counted((int64_t)objects->count, "object"), path_name(objects->at[0]),
            version_name(earlier->version), version_name(version));
}

/* Build systems find headers and libraries by these. */
static void hand_down(struct run_toolkit *choice)
{
    const struct installed_toolkit *used = &choice->used;
    const char *nvcc = path_join(system_cwd(), used->compiler.path);
    words_add(&choice->environment, str_format("NVCC_SAFE_NVCC=%s", nvcc));
    words_add(&choice->environment,
              str_format("NVCC_SAFE_CUDA=%s", version_name(used->toolkit.version)));
    const char *given = system_env("CUDACXX");
    if (!platform.windows && (!given || str_equal(path_name(given), "nvcc")))
        words_add(&choice->environment, str_format("CUDACXX=%s", nvcc));
    const char *home = toolkit_home(&used->toolkit);
    const struct words variables = WORDS("CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT");
    WORDS_EACH (variable, &variables)
        if (home)
            words_add(&choice->environment, str_format("%s=%s", *variable, home));
}

bool run_toolkit_choose(struct run_toolkit *choice, struct context *context,
                        const struct words *command)
{
    const struct settings *settings = &context->settings;
    struct cache *cache = context_open_cache(context, CACHE_FOR_BUILD);
    *choice = (struct run_toolkit){.needs = build_needs(context),
                                   .earlier = history_recall(cache, build_folder_of(command)),
                                   .results = file_shared_scratch()};
    if (choice->results)
        words_add(&choice->environment, str_format(RESULTS_VARIABLE "=%s", choice->results));
    const bool is_pinned = settings->cuda.version.major && !settings->nvcc;
    struct compiler compiler;
    const char *error = NULL;
    if (!toolchain_find(&compiler, context, (struct compiler_search){0}, &error)) {
        if (is_pinned)
            say_error("%s", error);
        return !is_pinned;
    }
    choice->used = toolkit_at(compiler, cache);
    struct compiler usual;
    choice->is_chosen =
        is_pinned ||
        !compiler_find(&usual, &(struct compiler_search){settings->nvcc, NULL}, &error);
    choice->is_held = is_pinned && system_env("NVCC_SAFE_CUDA");
    if (rules_enabled(&context->rules, CHOICE_RULE)) {
        if (run_rule_holds(context, command, TORCH_RULE))
            choice->needs.torch = torch_cuda_version(command);
        const bool may_switch = !is_pinned && !settings->nvcc;
        if (!may_switch || !keep_earlier_choice(choice, context))
            avoid_obstacle(choice, context, may_switch);
        warn_of_earlier_objects(choice);
    }
    if (choice->is_chosen)
        hand_down(choice);
    return true;
}

static void add_others(struct words *paths, const struct words *earlier)
{
    struct map seen = {0};
    WORDS_EACH (path, paths)
        (void)map_number(&seen, 0, *path);
    WORDS_EACH (path, earlier)
        if (map_number(&seen, 0, *path) == paths->count)
            words_add(paths, *path);
}

struct build_results run_toolkit_finish(const struct run_toolkit *choice, struct context *context,
                                        const struct words *command)
{
    const struct build_results built = results_read(choice->results);
    const char *folder = build_folder_of(command);
    struct folder_history history = {
        .chosen_nvcc = choice->is_held ? choice->used.compiler.path : NULL,
        .version = choice->used.toolkit.version,
        .results = {words_from(&built.objects, 0), words_from(&built.products, 0)}};
    /* A configure step builds nothing, but its choice must hold for the build. */
    const struct words configured = WORDS("CMakeCache.txt", "build.ninja", "config.status");
    WORDS_EACH (name, &configured)
        if (choice->is_held && file_exists(path_join(folder, *name)))
            words_add(&history.results.products, path_join(folder, *name));
    if (!history.results.objects.count && !history.results.products.count)
        return built;
    add_others(&history.results.objects, &choice->earlier.results.objects);
    add_others(&history.results.products, &choice->earlier.results.products);
    /* The warning about a mix must come again for as long as such an object is there. */
    if (history.results.objects.count > built.objects.count && choice->earlier.version.major)
        history.version = choice->earlier.version;
    history_keep(context->cache, folder, &history);
    return built;
}
