#include "wrapper/survey/project_age.h"

#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/cuda/arch.h"
#include "wrapper/survey/build.h"

static struct project_signs parse(const char *printed)
{
    const struct words words = words_split(printed, " ");
    struct project_signs signs = {.has_recent_options = words_contain(&words, "recent"),
                                  .names_cxx20 = words_contain(&words, "c++20")};
    if (words.count >= 2 && gpu_parse(words.at[0], &signs.oldest_target))
        (void)gpu_parse(words.at[1], &signs.newest_target);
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
                       str_format("%d %d%s%s", signs.oldest_target, signs.newest_target,
                                  signs.has_recent_options ? " recent" : "",
                                  signs.names_cxx20 ? " c++20" : ""));
    return signs;
}
