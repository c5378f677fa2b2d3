#include "wrapper/survey/project_age.h"

#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/survey/build.h"

static struct project_signs parse(const char *printed)
{
    const struct words words = words_split(printed, " ");
    struct project_signs signs = {.has_recent_options = words_contain(&words, "recent"),
                                  .names_cxx20 = words_contain(&words, "c++20")};
    int *const numbers[] = {&signs.oldest_target, &signs.newest_target, &signs.newest_toolkit};
    for (size_t i = 0; i < COUNT_OF(numbers) && i < words.count; i++) {
        int64_t number = 0;
        if (str_to_number(words.at[i], &number))
            *numbers[i] = (int)number;
    }
    return signs;
}

struct project_signs project_signs_for_host(const char *source, struct cache *cache)
{
    const char *build = build_identity();
    const char *key =
        build ? str_format("project %s %s", build, path_parent(path_join(system_cwd(), source)))
              : NULL;
    const char *remembered = key ? cache_recall(cache, key) : NULL;
    if (remembered)
        return parse(remembered);
    const struct project_signs signs =
        cuda_project_is_declared(source) ? cuda_project_signs(source) : (struct project_signs){0};
    if (key)
        cache_remember(cache, key,
                       str_format("%d %d %d%s%s", signs.oldest_target, signs.newest_target,
                                  signs.newest_toolkit, signs.has_recent_options ? " recent" : "",
                                  signs.names_cxx20 ? " c++20" : ""));
    return signs;
}
