#include "wrapper/survey/cross_build.h"

#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <string.h>

/* The first part of a target's name, in its usual spellings. */
#if defined(__aarch64__)
#define OWN_PROCESSOR "aarch64 arm64"
#elif defined(__powerpc64__)
#define OWN_PROCESSOR "powerpc64le ppc64le"
#else
#define OWN_PROCESSOR "x86_64 amd64"
#endif

/* Such as aarch64-linux-gnu, or "" if it does not say. */
static const char *target_of(const char *compiler, struct cache *cache)
{
    const char *key =
        str_format("target %s %s", path_join(system_cwd(), compiler), file_stamp(compiler));
    const char *remembered = cache_recall(cache, key);
    if (remembered)
        return remembered;
    const struct process process = {.argv = WORDS(compiler, "-dumpmachine"), .timeout_ms = 10000};
    struct output output = {0};
    const struct process_end end = helper_run(&process, &output);
    const char *target = process_succeeded(&end) ? str_trim(output_head(&output, STREAM_OUT)) : "";
    if (!helper_met_trouble(&end, &output))
        cache_remember(cache, key, target);
    return target;
}

/* One clang builds for every machine, and is told which. */
static const char *named_target(const struct command *command)
{
    const char *target = NULL;
    LIST_EACH (const struct argument, argument, &command->arguments) {
        const char *found = strstr(argument_spelling(argument), "--target=");
        target = found ? found + strlen("--target=") : target;
    }
    return target;
}

bool is_cross_build(const struct command *command, const struct unit *unit, struct cache *cache)
{
    const char *named = unit->host_compiler;
    if (unit->host == HOST_MSVC || str_equal(named, platform.host_compiler))
        return false;
    const struct words found = file_find_programs(
        file_info(named).kind == FILE_FOLDER ? path_join(named, platform.host_compiler) : named);
    const char *target = named_target(command);
    if (!target)
        target = found.count ? target_of(found.at[0], cache) : "";
    const char *processor = str_slice(target, strcspn(target, "-"));
    return strchr(target, '-') && !strchr(processor, ' ') && !str_among(processor, OWN_PROCESSOR);
}
