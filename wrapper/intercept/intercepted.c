#include "wrapper/intercept/intercepted.h"

#include "wrapper/base/become.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/process.h"
#include "wrapper/base/system.h"
#include "wrapper/intercept/cmake_call.h"
#include "wrapper/intercept/host_call.h"
#include "wrapper/intercept/namesakes.h"
#include "wrapper/plan/repairs.h"

/* The compiler that the cache would run: ccache has variables that choose another. */
static const char *compiler_behind(const char *cache, const char *named)
{
    if (!str_equal(path_program(cache), "ccache"))
        return named;
    const char *chosen = system_env("CCACHE_COMPILER");
    const char *path = system_env("CCACHE_PATH");
    named = chosen ? chosen : named;
    const struct words folders = words_split(path && !path_has_folder(named) ? path : "", ":");
    WORDS_EACH (folder, &folders)
        if (file_is_program(path_join(*folder, named)))
            return path_join(*folder, named);
    return named;
}

/* Returns unless the settings say so. A mistake in them is left for compile() to report. */
static void leave_cache_in_front(const char *cache, const struct words *argv)
{
    struct settings settings;
    const char *error = NULL;
    if (!settings_load(&settings, &error))
        return;
    if (settings.disable)
        become(cache, argv);
    if (!words_contain(&settings.skip, "cache-moved") || !system_self())
        return;
    /* Nothing below us is caught, so the cache is given us as its compiler. */
    const char *nvcc = compiler_behind(cache, argv->at[1]);
    if (!settings.nvcc && file_find_programs(nvcc).count)
        system_set_env("NVCC_SAFE_NVCC", nvcc);
    system_set_env("CCACHE_COMPILER", NULL);
    struct words through_us = words_from(argv, 0);
    through_us.at[1] = system_self();
    become(cache, &through_us);
}

_Noreturn void intercepted(const struct words *words)
{
    const char *named = words->at[0];
    struct words argv = words_from(words, 1);
    if (str_among(path_program(named), "cmake cmake3"))
        cmake_call(named, &argv);
    const char *cache =
        argv.count > 1 && str_among(path_program(named), "ccache sccache") ? named : NULL;
    if (cache) {
        leave_cache_in_front(cache, &argv);
        argv = words_from(&argv, 1);
        named = argv.at[0] = compiler_behind(cache, argv.at[0]);
    }
    const struct words found = file_find_programs(named);
    struct invocation invocation = {
        .name = "nvcc-safe", .moved_cache = cache, .arguments = words_from(&argv, 1)};
    struct settings settings;
    const char *error = NULL;
    if (!cache && !str_equal(path_program(named), "nvcc")) {
        invocation.name = argv.at[0];
        invocation.host_compiler = found.count ? found.at[0] : named;
        if (only_has_compiler_name(invocation.host_compiler, &invocation.arguments))
            become(invocation.host_compiler, &argv);
    } else if (!settings_load(&settings, &error)) {
        /* compile() says what is wrong with them. */
    } else if (found.count) {
        invocation.compiler = settings.nvcc ? NULL : named;
    } else if (path_has_folder(argv.at[0])) {
        if (words_contain(&settings.skip, MISSING_TOOLKIT_RULE))
            become(named, &argv);
        invocation.missing = named;
    }
    compile(invocation.host_compiler ? &host_kind : &nvcc_kind, &invocation);
}
