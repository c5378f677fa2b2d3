#include "wrapper/diagnosis/clang_command.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/cuda/host_flags.h"
#include "wrapper/cuda/quoting.h"

#include <string.h>

#define FLAGS_WITH_VALUE                                                                           \
    "-D -U -I -isystem -iquote -idirafter -include -imacros -isysroot --sysroot"

/* clang refuses these by default, where gcc and nvcc at most warn. */
#define LENIENT_CXX                                                                                \
    "-Wno-register -Wno-c++11-narrowing -Wno-reserved-user-defined-literal "                       \
    "-Wno-address-of-temporary -Wno-missing-template-arg-list-after-template-kw"
#define LENIENT_C                                                                                  \
    "-Wno-error=implicit-function-declaration -Wno-error=implicit-int -Wno-error=int-conversion "  \
    "-Wno-error=incompatible-pointer-types -Wno-error=return-mismatch"

/* It takes -DN=4, -std=c++11 and -mavx2, and leaves -Werror, -MD and -fno-gnu-unique. */
static bool changes_meaning(const char *flag)
{
    const struct words starts = words_split(
        FLAGS_WITH_VALUE " -std= -O -Wno- -march= -mavx -msse -mfma -mbmi --target=", " ");
    WORDS_EACH (start, &starts)
        if (str_starts(flag, *start))
            return true;
    return str_among(flag, "-ansi -pthread -fopenmp -fPIC -fpic -fms-extensions -fno-exceptions "
                           "-fno-rtti -fsigned-char -funsigned-char -fgnu89-inline -mf16c -m32");
}

static void add_host_flags(struct words *words, const struct words *flags)
{
    for (size_t i = 0; i < flags->count; i++) {
        if (!changes_meaning(flags->at[i]))
            continue;
        words_add(words, flags->at[i]);
        if (str_among(flags->at[i], FLAGS_WITH_VALUE) && i + 1 < flags->count)
            words_add(words, flags->at[++i]);
    }
}

/* The command's words as the host compiler would get them. */
static struct words as_host_flags(const struct clang_setting *setting)
{
    struct words flags = {0};
    LIST_EACH (const struct argument, argument, &setting->command->arguments) {
        if (argument->kind == ARGUMENT_GROUP)
            continue;
        const bool by_nvcc =
            setting->toolkit && argument->kind == ARGUMENT_OPTION && argument->value;
        if (by_nvcc && argument_is(argument, "-Xcompiler")) {
            const struct host_flags passed = host_flags_parse(argument->value);
            LIST_EACH (const struct host_flag, flag, &passed)
                words_add(&flags, flag->plain);
        } else if (by_nvcc && str_among(argument->name, FLAGS_WITH_VALUE)) {
            const struct words items = split_comma_list(argument->value);
            WORDS_EACH (item, &items) {
                words_add(&flags, argument->name);
                words_add(&flags, *item);
            }
        } else {
            const struct words words =
                by_nvcc ? WORDS(argument_spelling(argument)) : argument_words(argument);
            words_extend(&flags, &words);
        }
    }
    return flags;
}

static const char *language_of(const struct clang_setting *setting, const char *source)
{
    const char *named = command_value(setting->command, "-x");
    if (named ? str_equal(named, "cu") : input_kind_of(source) == INPUT_CUDA)
        return "cuda";
    const bool by_cxx_driver =
        !setting->toolkit && strstr(path_name(setting->call->argv.at[0]), "++");
    const bool is_c = named ? str_equal(named, "c") : str_ends(source, ".c") && !by_cxx_driver;
    return is_c ? "c" : "c++";
}

/* clangd finds the standard library from this path. */
static const char *host_compiler_of(const struct clang_setting *setting)
{
    const char *named = setting->toolkit ? setting->unit->host_compiler : setting->call->argv.at[0];
    if (path_has_folder(named))
        named = path_join(setting->call->cwd, named);
    if (file_info(named).kind == FILE_FOLDER)
        named = path_join(named, platform.host_compiler);
    const struct words found = file_find_programs(named);
    return found.count ? found.at[0] : named;
}

/* Libraries test these macros, and stop with an #error if nvcc's option seems to be missing. */
static void add_macros_of_options(struct words *flags, const struct clang_setting *setting)
{
    const struct command *command = setting->command;
    const char *stream = command_value(command, "-default-stream");
    if (command_has(command, "-extended-lambda") || command_has(command, "-expt-extended-lambda"))
        words_add(flags, "-D__CUDACC_EXTENDED_LAMBDA__");
    if (command_has(command, "-expt-relaxed-constexpr"))
        words_add(flags, "-D__CUDACC_RELAXED_CONSTEXPR__");
    if (stream && str_equal(stream, "per-thread"))
        words_add(flags, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    if (setting->unit->relocatable)
        words_add(flags, "-D__CUDACC_RDC__");
}

/* The host's pass reads device functions too. clang's own target does not matter to it. */
static struct words cuda_flags(const struct clang_setting *setting)
{
    const struct toolkit *toolkit = setting->toolkit;
    struct words flags = WORDS("--cuda-host-only", "-nocudalib", "--no-cuda-version-check",
                               "-Wno-unknown-cuda-version", "-D__CUDACC_VER_BUILD__=0",
                               str_format("-D__CUDACC_VER_MAJOR__=%d", toolkit->version.major),
                               str_format("-D__CUDACC_VER_MINOR__=%d", toolkit->version.minor),
                               "-idirafter", path_join(setting->editor_folder, "fallback"));
    if (toolkit->root)
        words_add(&flags, str_format("--cuda-path=%s", toolkit->root));
    if (setting->unit->relocatable)
        words_add(&flags, "-fgpu-rdc");
    add_macros_of_options(&flags, setting);
    return flags;
}

/* nvcc searches these by itself. */
static void add_toolkit_folders(struct words *words, const struct toolkit *toolkit)
{
    const char *folder = toolkit ? toolkit->include_folder : NULL;
    if (!folder || str_equal(folder, "/usr/include"))
        return;
    const struct words flags = WORDS("-isystem", folder, "-isystem", path_join(folder, "cccl"));
    words_extend(words, &flags);
}

/* The headers in the editor's folder stand in for the repairs that no flag can express. */
static void add_editor_headers(struct words *words, const struct clang_setting *setting)
{
    LIST_EACH (const struct change, change, &setting->call->changes)
        words_add(words, str_format("-DNVCC_SAFE_DID_%s", str_replace(change->rule, "-", "_")));
    const struct words flags = WORDS("-imacros", path_join(setting->editor_folder, "before.h"),
                                     "-include", path_join(setting->editor_folder, "after.h"));
    if (setting->call->changes.count)
        words_extend(words, &flags);
}

struct words clang_command(const struct clang_setting *setting, const char *source)
{
    const char *language = language_of(setting, source);
    struct words words =
        WORDS(host_compiler_of(setting), "-x", language, "-Wno-unknown-warning-option");
    const struct words lenient =
        words_split(str_equal(language, "c") ? LENIENT_C : LENIENT_CXX, " ");
    if (!setting->call->status)
        words_extend(&words, &lenient);
    if (setting->toolkit && str_equal(language, "cuda")) {
        const struct words flags = cuda_flags(setting);
        words_extend(&words, &flags);
    }
    add_editor_headers(&words, setting);
    const struct words flags = as_host_flags(setting);
    add_host_flags(&words, &flags);
    add_toolkit_folders(&words, setting->toolkit);
    words_add(&words, "-c");
    words_add(&words, source);
    return words;
}
