/* Gathers what one stage read, so that it can run again anywhere. */
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/crash/contents.h"

#include <string.h>

enum { INPUT_LIMIT = 256 << 20 };

/* Options whose value is a file to write, and those whose value only labels the source. */
static const char *const output_options =
    "-o -MF -olto --gen_c_file_name --stub_file_name --gen_device_file_name --embedded-fatbin "
    "--create --register-link-binaries --gen-host-linker-script";
static const char *const label_options = "--orig_src_file_name --orig_src_path_name --host-ccbin";

static const char *output_name(const char *path)
{
    const struct text name =
        stage_without_temporary_names(path_name(path), strlen(path_name(path)));
    return str_format("out-%s", text_string(&name));
}

/* The name to replay with. A path that is no file stays as it is. */
static const char *take_file(struct reproducer *reproducer, const char *path)
{
    struct text content = {0};
    if (file_info(path).kind != FILE_REGULAR)
        return path;
    if (!file_read(path, INPUT_LIMIT, &content)) {
        words_add(&reproducer->remarks,
                  "An input was too large to attach, and is named by its path.");
        return path_join(system_cwd(), path);
    }
    const char *name = reproducer_add_input(reproducer, path, content);
    if (str_among(path_extension(name), ".ii .i .ptx .cu .c .cc .cpp .cxx"))
        reproducer->main_input = name;
    return name;
}

/* The size of MSVC's option for an output, if the word starts with one. */
static size_t msvc_output_option(const char *word)
{
    if (!platform.windows)
        return 0;
    if (str_starts(word, "-Fo") || str_starts(word, "-Fe"))
        return strlen("-Fo");
    return str_starts(word, "/out:") ? strlen("/out:") : 0;
}

/* A path is a word of its own, or ends one after `=`. */
static void take_arguments(struct reproducer *reproducer, const struct words *argv)
{
    const bool writes_module_id = words_contain(argv, "--gen_module_id_file");
    const bool archives =
        reproducer->context->crash->stage.kind == STAGE_ARCHIVE && !platform.windows;
    for (size_t i = 1; i < argv->count; i++) {
        const char *word = argv->at[i];
        const size_t glued = msvc_output_option(word);
        if (glued) {
            words_add(&reproducer->arguments,
                      str_format("%.*s%s", (int)glued, word, output_name(word + glued)));
            continue;
        }
        const char *file = strstr(word, ",file=");
        const size_t start = *word != '-' ? 0
                             : file       ? (size_t)(file - word) + strlen(",file=")
                                          : strcspn(word, "=") + (strchr(word, '=') != NULL);
        const char *option = start ? str_slice(word, start - 1) : argv->at[i - 1];
        const char *value = word + start;
        if (str_among(option, output_options) || (archives && i == 2) ||
            (writes_module_id && str_equal(option, "--module_id_file_name")))
            value = output_name(value);
        else if (*value && !str_among(option, label_options))
            value = take_file(reproducer, value);
        if (str_starts(word, "-L") && word[2])
            words_add(&reproducer->arguments,
                      str_format("-L%s", path_join(system_cwd(), word + 2)));
        else
            words_add(&reproducer->arguments, str_format("%.*s%s", (int)start, word, value));
    }
}

/* The source is the last word that is neither an option nor the output. */
static size_t source_index(const struct words *argv)
{
    for (size_t i = argv->count; i-- > 1;)
        if (argv->at[i][0] != '-' && !str_among(argv->at[i - 1], "-o -MF -MT"))
            return i;
    return 0;
}

/* The host compiler's input includes headers and nvcc's temporary files, so it is preprocessed. */
static bool take_preprocessed(struct reproducer *reproducer, const struct words *argv)
{
    const size_t source = source_index(argv);
    struct words preprocess = WORDS(argv->at[0], "-E");
    struct words replay = {0};
    for (size_t i = 1; i < argv->count; i++) {
        const char *word = argv->at[i];
        const bool has_value = i + 1 < argv->count;
        if (has_value && str_among(word, "-o -MF -MT -MQ")) {
            i++;
        } else if (has_value && str_among(word, "-include -isystem -imacros -iquote -I -D -U")) {
            words_add(&preprocess, word);
            words_add(&preprocess, argv->at[++i]);
        } else if (!str_starts(word, "-M")) {
            if (!str_among(word, "-c -E"))
                words_add(&preprocess, word);
            if (i != source && !str_starts(word, "-D") && !str_starts(word, "-I") &&
                !str_starts(word, "-finput-charset"))
                words_add(&replay, word);
        }
    }
    struct text content = {0};
    if (!source || !reproducer_capture(&preprocess, NULL, &content))
        return false;

    reproducer->main_input =
        reproducer_add_input(reproducer, str_format("%s.ii", path_stem(argv->at[source])), content);
    const struct words rest = WORDS("-fpreprocessed", reproducer->main_input, "-o", "out");
    words_extend(&replay, &rest);
    /* clang has no such option, and needs none. */
    WORDS_EACH (word, &replay)
        if (!str_equal(*word, "-fpreprocessed") || !strstr(path_name(reproducer->tool), "clang"))
            words_add(&reproducer->arguments, *word);
    return true;
}

/* The same for MSVC. nvcc puts the source last, but for the output. */
static bool take_preprocessed_by_msvc(struct reproducer *reproducer, const struct words *argv)
{
    struct words preprocess = WORDS(argv->at[0], "-E");
    struct words replay = {0};
    for (size_t i = 1; i < argv->count; i++) {
        const char *word = argv->at[i];
        if (i + 1 < argv->count && str_among(word, "-FI -I -D -U")) {
            words_add(&preprocess, word);
            words_add(&preprocess, argv->at[++i]);
        } else if (!str_among(word, "-c -E") && !msvc_output_option(word)) {
            words_add(&preprocess, word);
            /* The file for debugging information is the build's, which a replay must not write. */
            const bool stays_out =
                strchr("-/", *word) && (strchr("DIU", word[1]) || str_starts(word + 1, "FI") ||
                                        str_starts(word + 1, "Fd"));
            if (!stays_out)
                words_add(&replay, word);
        }
    }
    struct text content = {0};
    if (!replay.count || !reproducer_capture(&preprocess, NULL, &content))
        return false;
    const char **source = &replay.at[replay.count - 1];
    *source = reproducer_add_input(reproducer, str_format("%s.ii", path_stem(*source)), content);
    reproducer->main_input = *source;
    reproducer->arguments = WORDS("-c", "-Foout.obj");
    words_extend(&reproducer->arguments, &replay);
    return true;
}

const char *reproducer_for_stage(const struct settings *settings,
                                 const struct crash_context *context)
{
    const struct words found = file_find_programs(context->argv.at[0]);
    struct reproducer reproducer = {.context = context,
                                    .tool = found.count ? path_join(system_cwd(), found.at[0])
                                                        : context->argv.at[0]};
    const enum stage_kind kind = context->crash->stage.kind;
    const bool reads_headers = kind == STAGE_PREPROCESS || kind == STAGE_HOST;

    const struct words words = stage_words(&context->argv);
    const bool is_preprocessed =
        reads_headers && (platform.windows ? take_preprocessed_by_msvc(&reproducer, &words)
                                           : take_preprocessed(&reproducer, &words));
    if (!is_preprocessed) {
        take_arguments(&reproducer, &words);
        if (reads_headers)
            words_add(&reproducer.remarks,
                      "The source could not be preprocessed, so the headers that it "
                      "includes are not attached.");
    } else if (kind == STAGE_PREPROCESS) {
        words_add(&reproducer.remarks,
                  "The input is from a later run of the preprocessor, and includes the headers. "
                  "command.txt has the command that crashed.");
    }
    const char *libdevice = system_env("NVVMIR_LIBRARY_DIR");
    if (libdevice && (kind == STAGE_CICC || kind == STAGE_NVLINK))
        words_add(&reproducer.environment, str_format("NVVMIR_LIBRARY_DIR=%s", libdevice));
    return reproducer_store(settings, &reproducer);
}
