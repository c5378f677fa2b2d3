#include "wrapper/toolchain/toolkits.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/toolchain/choice.h"

#include <string.h>

struct candidate {
    const char *nvcc;
    const char *source;
};

struct candidates LIST(struct candidate);

const char *toolkits_own_folder(void)
{
    const char *data = system_folder(FOLDER_DATA);
    return data ? path_join(data, "nvcc-safe/cuda") : NULL;
}

/* The toolkits at `pattern` below the folder. A part that ends with * stands for all such names. */
static void add_below(struct candidates *candidates, const char *source, const char *folder,
                      const char *pattern)
{
    if (!folder)
        return;
    if (!*pattern) {
        const struct words found = file_find_programs(path_join(folder, "bin/nvcc"));
        WORDS_EACH (nvcc, &found)
            LIST_PUSH(candidates, (struct candidate){*nvcc, source});
        return;
    }
    const char *part = str_slice(pattern, strcspn(pattern, "/"));
    const char *rest = pattern + strlen(part) + (pattern[strlen(part)] == '/');
    const char *start = str_slice(part, strcspn(part, "*"));
    const struct words names = str_ends(part, "*") ? file_list(folder) : WORDS(part);
    WORDS_EACH (name, &names)
        if (str_starts(*name, start))
            add_below(candidates, source, path_join(folder, *name), rest);
}

static void add_system_folders(struct candidates *candidates)
{
    const struct words patterns =
        WORDS("usr/local/cuda*", "opt/cuda*", "usr/lib/cuda", "usr/lib/nvidia-cuda-toolkit",
              "opt/nvidia/hpc_sdk/*/*/cuda/1*");
    if (platform.windows)
        add_below(candidates, "system", system_env("ProgramW6432"),
                  "NVIDIA GPU Computing Toolkit/CUDA/v*");
    else
        WORDS_EACH (pattern, &patterns)
            add_below(candidates, "system", "/", *pattern);
}

/* conda, mamba and micromamba all list their environments in one file. */
static void add_conda_environments(struct candidates *candidates, const char *home)
{
    struct text list = {0};
    if (home)
        (void)file_read(path_join(home, ".conda/environments.txt"), 1 << 20, &list);
    struct words folders = WORDS(system_env("CONDA_PREFIX"));
    const struct words listed = words_split(text_string(&list), "\r\n");
    words_extend(&folders, &listed);
    WORDS_EACH (folder, &folders)
        add_below(candidates, "conda", *folder, platform.windows ? "Library" : "");
}

static void add_wheels(struct candidates *candidates, const char *home)
{
    struct words prefixes = WORDS(system_env("VIRTUAL_ENV"));
    const struct words pythons = file_find_programs("python3");
    WORDS_EACH (python, &pythons)
        words_add(&prefixes, path_parent(path_parent(*python)));
    if (home)
        words_add(&prefixes, path_join(home, ".local"));
    words_add(&prefixes, "/usr/local");
    WORDS_EACH (prefix, &prefixes) {
        add_below(candidates, "pip", *prefix, "lib/python3*/site-packages/nvidia/cu*");
        add_below(candidates, "pip", *prefix, "lib/python3*/dist-packages/nvidia/cu*");
    }
}

static struct candidates all_candidates(void)
{
    struct candidates candidates = {0};
    const struct words on_path = file_find_programs("nvcc");
    WORDS_EACH (nvcc, &on_path)
        LIST_PUSH(&candidates, (struct candidate){*nvcc, "PATH"});
    const struct words variables = WORDS("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT");
    WORDS_EACH (variable, &variables)
        add_below(&candidates, *variable, system_env(*variable), "");
    add_system_folders(&candidates);
    add_below(&candidates, "nvcc-safe", toolkits_own_folder(), "*");
    const char *home = system_env(platform.windows ? "USERPROFILE" : "HOME");
    add_conda_environments(&candidates, home);
    add_wheels(&candidates, home);
    return candidates;
}

static bool is_unfinished(const char *nvcc)
{
    const char *root = path_parent(path_parent(nvcc));
    return toolkits_own_folder() && file_same(path_parent(root), toolkits_own_folder()) &&
           !file_exists(path_join(root, INSTALL_MARK));
}

struct installed_toolkits toolkits_find(struct cache *cache)
{
    const struct candidates candidates = all_candidates();
    struct installed_toolkits toolkits = {0};
    struct words programs = {0};
    struct words roots = {0};
    LIST_EACH (const struct candidate, candidate, &candidates) {
        struct installed_toolkit found = {.source = candidate->source,
                                          .is_incidental =
                                              str_among(candidate->source, "conda pip")};
        const char *error = NULL;
        if (is_unfinished(candidate->nvcc) ||
            !compiler_find(&found.compiler, &(struct compiler_search){.named = candidate->nvcc},
                           &error))
            continue;
        const char *program = file_resolve(found.compiler.path);
        if (!program || !words_add_once(&programs, program))
            continue;
        found.toolkit = compiler_toolkit(&found.compiler, cache);
        const struct toolkit *toolkit = &found.toolkit;
        const bool has_headers = toolkit->include_folder &&
                                 file_exists(path_join(toolkit->include_folder, "cuda_runtime.h"));
        if (has_headers && toolkit_home(toolkit) && words_add_once(&roots, toolkit_home(toolkit)))
            LIST_PUSH(&toolkits, found);
    }
    return toolkits;
}

const struct installed_toolkit *toolkits_match(const struct installed_toolkits *toolkits,
                                               struct cuda_pin pin)
{
    const struct installed_toolkit *best = NULL;
    LIST_EACH (const struct installed_toolkit, each, toolkits)
        if (cuda_pin_allows(pin, each->toolkit.version) &&
            (!best || version_compare(each->toolkit.version, best->toolkit.version) > 0))
            best = each;
    return best;
}

static const char *how_to_install(struct cuda_pin pin)
{
    if (version_compare(pin.version, OLDEST_TO_INSTALL) < 0)
        return "take it from NVIDIA's archive or your distribution";
    return str_format("`nvcc-safe toolchain install %s` installs it", cuda_pin_name(pin));
}

bool toolchain_find(struct compiler *compiler, struct context *context,
                    struct compiler_search search, const char **error)
{
    const struct settings *settings = &context->settings;
    const bool is_pinned = settings->cuda.version.major && !settings->disable;
    if (is_pinned && settings->nvcc)
        search = (struct compiler_search){0};
    if (!search.named)
        search.named = settings->nvcc;
    const bool found = compiler_find(compiler, &search, error);
    if (found && (!is_pinned || settings->nvcc))
        return true;
    struct cache *cache = context_open_cache(context, CACHE_FOR_BUILD);
    if (found && cuda_pin_allows(settings->cuda, compiler_toolkit(compiler, cache).version))
        return true;

    const struct installed_toolkits toolkits = toolkits_find(cache);
    const struct installed_toolkit *match = toolkits_match(&toolkits, settings->cuda);
    if (match)
        *compiler = match->compiler;
    else if (is_pinned)
        *error = str_format("%s asks for CUDA %s, which is not installed; %s",
                            settings->sources[SETTING_CUDA].origin, cuda_pin_name(settings->cuda),
                            how_to_install(settings->cuda));
    return match;
}

const char *toolkit_home(const struct toolkit *toolkit)
{
    /* conda keeps that layout in a folder below the environment's. */
    const char *headers = toolkit->include_folder ? file_resolve(toolkit->include_folder) : NULL;
    const char *root = toolkit->root ? file_resolve(toolkit->root) : NULL;
    const bool is_below = root && headers &&
                          !file_exists(path_join(root, "include/cuda_runtime.h")) &&
                          file_exists(path_join(path_parent(headers), "bin/nvcc"));
    return is_below ? path_parent(headers) : root;
}
