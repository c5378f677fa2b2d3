#include "wrapper/toolchain/real_nvcc.h"

#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/config/hook.h"
#include "wrapper/config/install.h"
#include "wrapper/toolchain/msvc.h"
#include "wrapper/toolchain/shadow.h"

#include <string.h>

#define TRIED_VARIABLE "NVCC_SAFE_TRIED"

static bool has_profile(const char *path)
{
    return file_exists(path_join(path_parent(path), "nvcc.profile"));
}

bool compiler_is_copy_of_us(const char *path)
{
    return platform.windows && !has_profile(path) &&
           file_exists(path_join(path_parent(path), "nvcc-safe.exe"));
}

/* Us, or a link that would lead back to us. */
static bool is_wrapper(const char *path)
{
    const char *resolved = file_resolve(path);
    const char *self = system_self();
    const struct words tried =
        words_split(system_env(TRIED_VARIABLE) ? system_env(TRIED_VARIABLE) : "", "\n");
    return resolved && (str_among(path_program(resolved), "nvcc-safe ccache sccache") ||
                        (self && file_same(resolved, self)) || compiler_is_copy_of_us(resolved) ||
                        words_contain(&tried, resolved));
}

/* nvcc looks for its toolkit beside the name it was called by, and follows no link. */
static const char *beside_its_profile(const char *path)
{
    const char *resolved = has_profile(path) ? NULL : file_resolve(path);
    return resolved && has_profile(resolved) ? resolved : path;
}

/* A script behind a shadow may lead back to it, as one does that runs $CUDA_HOME/bin/nvcc. */
static const char *behind_shadow(const char *path)
{
    const char *real = shadow_real_nvcc(path);
    return real && is_wrapper(real) ? shadow_toolkits_nvcc(path) : real;
}

/* Takes the first that is a compiler or a shadow toolkit's link to us. */
static bool choose(struct compiler *compiler, const struct words *candidates)
{
    WORDS_EACH (path, candidates) {
        const char *behind = behind_shadow(*path);
        if (behind || !is_wrapper(*path)) {
            compiler->path = behind ? behind : beside_its_profile(*path);
            return true;
        }
    }
    return false;
}

static struct words usual_places(void)
{
    const char *const roots[] = {system_env("CUDA_HOME"), system_env("CUDA_PATH"),
                                 platform.windows ? NULL : "/usr/local/cuda",
                                 platform.windows ? NULL : "/opt/cuda"};
    struct words places = file_find_programs("nvcc");
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        const struct words found =
            roots[i] ? file_find_programs(path_join(roots[i], "bin/nvcc")) : (struct words){0};
        words_extend(&places, &found);
    }
    return places;
}

bool compiler_find(struct compiler *compiler, const struct compiler_search *search,
                   const char **error)
{
    *compiler = (struct compiler){0};
    if (search->invoked_as && str_equal(path_program(search->invoked_as), "nvcc")) {
        const struct words links = file_find_programs(search->invoked_as);
        if (links.count && (compiler->path = behind_shadow(links.at[0]))) {
            compiler->shadow = links.at[0];
            return true;
        }
    }
    if (search->named) {
        const struct words found = file_find_programs(search->named);
        if (choose(compiler, &found))
            return true;
        /* Trying to start it gives the best account of what is wrong. */
        if (!found.count) {
            compiler->path = search->named;
            return true;
        }
    }
    const struct words places = usual_places();
    if (choose(compiler, &places))
        return true;
    *error =
        str_format("cannot find the real nvcc on PATH or in CUDA_HOME%s; %s, or set NVCC_SAFE_NVCC "
                   "to a toolkit's nvcc",
                   platform.windows ? " or CUDA_PATH" : ", CUDA_PATH, /usr/local/cuda or /opt/cuda",
                   platform.windows ? "install CUDA" : "run `nvcc-safe toolchain install`");
    return false;
}

struct words compiler_environment(const struct compiler *compiler)
{
    const char *resolved = file_resolve(compiler->path);
    if (!resolved || has_profile(resolved))
        return (struct words){0};
    const char *tried = system_env(TRIED_VARIABLE);
    return WORDS(str_format(TRIED_VARIABLE "=%s\n%s", tried ? tried : "", resolved));
}

struct process compiler_query(const struct compiler *compiler, const struct words *arguments)
{
    struct process process = {.argv = WORDS(compiler->path),
                              .environment = compiler_environment(compiler),
                              .streams = STREAMS_CAPTURED};
    words_extend(&process.argv, arguments);
    words_add(&process.environment, "NVCC_PREPEND_FLAGS");
    words_add(&process.environment, "NVCC_APPEND_FLAGS");
    return process;
}

/* What it prints on both streams, or "" if it fails. */
static const char *ask(const struct compiler *compiler, struct words question,
                       const struct words *environment)
{
    struct process process = compiler_query(compiler, &question);
    process.timeout_ms = 120000;
    /* nvcc adds to these variables, which makefiles use too, and its dry run would show theirs. */
    const struct words inherited = WORDS("INCLUDES", "SYSTEM_INCLUDES", "LIBRARIES");
    words_extend(&process.environment, &inherited);
    if (environment)
        words_extend(&process.environment, environment);
    struct output output = {0};
    const struct process_end end = helper_run(&process, &output);
    return process_succeeded(&end) ? str_format("%s\n%s", output_head(&output, STREAM_OUT),
                                                output_head(&output, STREAM_ERR))
                                   : "";
}

static const char *read_thrust_version(const char *include_folder)
{
    static const char *const headers[] = {"cccl/thrust/version.h", "thrust/version.h"};
    static const char definition[] = "#define THRUST_VERSION ";
    for (size_t i = 0; include_folder && i < COUNT_OF(headers); i++) {
        struct text content = {0};
        (void)file_read(path_join(include_folder, headers[i]), 1 << 20, &content);
        const char *found = strstr(text_string(&content), definition);
        if (found) {
            found += strlen(definition);
            return str_slice(found, strspn(found, "0123456789"));
        }
    }
    return NULL;
}

/* The nvcc of Debian's and Ubuntu's packages names no headers, since they are among the system's.
 */
static void find_packaged_headers(struct toolkit *toolkit)
{
    if (toolkit->root && !toolkit->include_folder && file_exists("/usr/include/cuda_runtime.h")) {
        toolkit->root = "/usr";
        toolkit->include_folder = "/usr/include";
    }
}

/* nvcc, or a script that stands for it, can stay while parts of the toolkit are replaced. */
static const char *toolkit_stamp(const struct toolkit *toolkit)
{
    const char *folder = toolkit->include_folder;
    const struct words headers =
        folder ? WORDS("cuda_runtime.h", "cccl/thrust/version.h", "thrust/version.h")
               : (struct words){0};
    struct words stamps = WORDS("stamp");
    WORDS_EACH (header, &headers)
        words_add(&stamps, file_stamp(path_join(folder, *header)));
    if (toolkit->root)
        words_add(&stamps, file_stamp(path_join(toolkit->root, "bin/nvcc.profile")));
    return str_format("%s\n", words_join(&stamps, " "));
}

bool compiler_only_forwards(const char *path)
{
    struct text script = {0};
    const struct words lines = file_read(path, 4096, &script)
                                   ? words_split(text_string(&script), "\n")
                                   : (struct words){0};
    struct words words = {0};
    WORDS_EACH (line, &lines) {
        const struct words more = **line == '#' ? (struct words){0} : words_split(*line, " \t");
        words_extend(&words, &more);
    }
    return words.count == 3 && str_equal(words.at[0], "exec") && str_equal(words.at[2], "\"$@\"") &&
           words.at[1][0] == '/' && str_equal(shell_quote(words.at[1]), words.at[1]) &&
           has_profile(words.at[1]);
}

/* Any other script may choose its toolkit anew each time, as by a variable, and so is asked. */
static bool still_leads_to(const struct compiler *compiler, const struct toolkit *toolkit)
{
    return has_profile(compiler->path) || compiler_only_forwards(compiler->path) ||
           (toolkit->release &&
            str_equal(toolkit_release(ask(compiler, WORDS("--version"), NULL)), toolkit->release));
}

/* It needs a host compiler, which on Windows is on PATH only in a developer's prompt. */
static const char *ask_dry_run(const struct compiler *compiler)
{
    const struct words question = WORDS("--dryrun", "-c", "probe.cu");
    const char *answer = ask(compiler, question, NULL);
    const char *msvc = *answer ? NULL : msvc_for(&(struct toolkit){0});
    if (!msvc)
        return answer;
    const struct words environment = WORDS(str_format("PATH=%s", path_parent(msvc)));
    return ask(compiler, question, &environment);
}

/*
 * On Windows the hook shows itself only when nvcc starts a program, which the shim then records.
 * The first question needs no MSVC, and the second is for toolkits that do not know `native`.
 */
static bool takes_hook_for_shell(const struct compiler *compiler, const char *journal)
{
    const struct words hook = hook_environment(journal);
    const struct words options = hook.count ? WORDS("-arch=native", "-m64") : (struct words){0};
    WORDS_EACH (option, &options) {
        struct text events = {0};
        (void)ask(compiler, WORDS("--dryrun", *option, "-c", "probe.cu"), &hook);
        if (file_read(journal, 1 << 20, &events) && strstr(text_string(&events), "\nspan\t"))
            return true;
    }
    return false;
}

/* The first question also shows whether the hook loads into this nvcc. */
static const char *ask_version(const struct compiler *compiler, const char *journal, bool *hooked)
{
    const struct words hook = hook_environment(journal);
    const char *version = ask(compiler, WORDS("--version"), &hook);
    const char *plain = *version ? version : ask(compiler, WORDS("--version"), NULL);
    /* The hook is to blame only if the failure comes back with it. */
    if (!*version && *plain)
        version = ask(compiler, WORDS("--version"), &hook);
    *hooked = *version && journal && file_info(journal).size;
    return plain;
}

struct toolkit compiler_toolkit(const struct compiler *compiler, struct cache *cache)
{
    const char *journal = file_shared_scratch();
    const char *key = str_format("toolkit " NVCC_SAFE_VERSION " %s %s %s %s",
                                 path_join(system_cwd(), compiler->path),
                                 file_stamp(compiler->path), hook_stamp(), journal ? "" : "alone");
    const char *remembered = cache_recall(cache, key);
    struct toolkit toolkit = {0};
    if (remembered && toolkit_parse(&toolkit, remembered) &&
        str_starts(remembered, toolkit_stamp(&toolkit)) && still_leads_to(compiler, &toolkit))
        return toolkit;

    bool hooked = false;
    struct toolkit_answers answers = {.version = ask_version(compiler, journal, &hooked)};
    if (!strstr(answers.version, "release "))
        return (struct toolkit){0};
    answers.help = ask(compiler, WORDS("--help"), NULL);
    answers.codes = ask(compiler, WORDS("--list-gpu-code"), NULL);
    answers.dry_run = ask_dry_run(compiler);
    toolkit = toolkit_from_answers(&answers);
    toolkit.supervised = platform.windows ? takes_hook_for_shell(compiler, journal) : hooked;
    find_packaged_headers(&toolkit);
    toolkit.thrust_version = read_thrust_version(toolkit.include_folder);

    /* The dry run needs a host compiler and a temporary folder, which may be there next time. */
    const bool lists_codes = *answers.codes || !strstr(answers.help, "--list-gpu-code");
    const bool is_complete = toolkit.default_arch && toolkit.options.count && lists_codes;
    if (is_complete && !helpers_were_troubled())
        cache_remember(cache, key,
                       str_format("%s%s", toolkit_stamp(&toolkit), toolkit_print(&toolkit)));
    if (!toolkit.default_arch && toolkit.archs.count)
        toolkit.default_arch = toolkit_builds(&toolkit, 52) ? 52 : toolkit.archs.at[0];
    return toolkit;
}
