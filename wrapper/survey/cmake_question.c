#include "wrapper/survey/cmake_question.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

static const char *key_of_asker(void)
{
    const struct ancestors ancestors = system_ancestors();
    return ancestors.count ? str_format("cmake-folder %s", ancestors.at[0].identity) : NULL;
}

void cmake_question_expect(struct cache *cache)
{
    const char *key = str_equal(path_name(system_cwd()), "CompilerIdCUDA") ? key_of_asker() : NULL;
    if (key)
        cache_remember(cache, key, path_parent(system_cwd()));
}

bool cmake_question_needs_shadow(struct cache *cache)
{
    if (system_env("CUDA_NVCC_EXECUTABLE"))
        return false;
    const char *key = key_of_asker();
    const char *folder = key ? cache_recall(cache, key) : NULL;
    /* CMake writes this file when it has finished with the language. */
    return !folder || file_exists(path_join(folder, "CMakeCUDACompiler.cmake"));
}
