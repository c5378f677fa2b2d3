#include "wrapper/cuda/stage.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/cuda/quoting.h"

#include <string.h>

static const char *const names[STAGE_KIND_COUNT] = {
    [STAGE_NVCC] = "nvcc",       [STAGE_PREPROCESS] = "preprocessor",
    [STAGE_CUDAFE] = "cudafe++", [STAGE_CICC] = "cicc",
    [STAGE_PTXAS] = "ptxas",     [STAGE_FATBINARY] = "fatbinary",
    [STAGE_NVLINK] = "nvlink",   [STAGE_HOST] = "host-compiler",
    [STAGE_LINK] = "linker",     [STAGE_ARCHIVE] = "archiver",
};

const char *stage_name(enum stage_kind kind)
{
    return names[kind];
}

bool stage_from_name(const char *name, enum stage_kind *kind)
{
    for (enum stage_kind each = STAGE_NVCC; each < STAGE_KIND_COUNT; each++) {
        if (str_equal(names[each], name)) {
            *kind = each;
            return true;
        }
    }
    return false;
}

const char *stage_option(const struct words *argv, const char *option)
{
    for (size_t i = argv->count; i-- > 1;) {
        const char *rest = str_after(argv->at[i], option);
        if (rest && *rest == '=')
            return rest + 1;
        if (rest && !*rest && i + 1 < argv->count)
            return argv->at[i + 1];
    }
    return NULL;
}

struct words stage_words(const struct words *argv)
{
    if (!platform.windows)
        return *argv;
    struct words all = WORDS(argv->at[0]);
    for (size_t i = 1; i < argv->count; i++) {
        const bool names_file = str_equal(argv->at[i], "-optf") && i + 1 < argv->count;
        const char *path = names_file ? argv->at[i + 1] : str_after(argv->at[i], "@");
        struct text content = {0};
        if (!path || !file_read(path, 16 << 20, &content)) {
            words_add(&all, argv->at[i]);
            continue;
        }
        const struct words more = split_native_response_file(text_string(&content));
        words_extend(&all, &more);
        i += names_file;
    }
    return all;
}

static enum stage_kind kind_of(const char *program, const struct words *argv)
{
    enum stage_kind kind = STAGE_LINK;
    if (stage_from_name(program, &kind) && kind >= STAGE_CUDAFE && kind <= STAGE_NVLINK)
        return kind;
    if (str_equal(program, "lib") || (argv->count > 1 && str_equal(argv->at[1], "cr")))
        return STAGE_ARCHIVE;
    if (words_contain(argv, "-E"))
        return STAGE_PREPROCESS;
    return words_contain(argv, "-c") ? STAGE_HOST : STAGE_LINK;
}

struct stage stage_identify(const struct words *command)
{
    const struct words words = stage_words(command);
    const struct words *argv = &words;
    struct stage stage = {.kind = kind_of(path_program(command->at[0]), argv)};
    const char *arch = stage_option(argv, stage.kind == STAGE_NVLINK ? "--arch" : "-arch");
    const char *macro = stage_option(argv, "-D__CUDA_ARCH__");
    struct code code;
    int number = 0;
    if (stage.kind == STAGE_PREPROCESS && macro && gpu_parse(macro, &number))
        stage.arch = number / 10;
    else if (stage.kind >= STAGE_CICC && stage.kind <= STAGE_NVLINK && arch &&
             code_parse(arch, &code))
        stage.arch = code.arch.number;
    return stage;
}

const char *stage_describe(struct stage stage)
{
    const bool article = stage.kind == STAGE_PREPROCESS || stage.kind >= STAGE_HOST;
    const char *name =
        str_format("%s%s", article ? "the " : "", str_replace(names[stage.kind], "-", " "));
    if (!stage.arch)
        return name;
    return str_format("%s for %s_%d", name, stage.kind <= STAGE_CICC ? "compute" : "sm",
                      stage.arch);
}

struct words stage_gentler_options(struct stage stage, const struct words *argv)
{
    /* The CUDA tools optimise fully unless told otherwise; the host compiler only when told to. */
    int level = stage.kind == STAGE_HOST ? 0 : 3;
    WORDS_EACH (word, argv)
        if (str_starts(*word, "-O") && !str_starts(*word, "-Ofc"))
            level = char_is_digit((*word)[2]) ? (*word)[2] - '0' : 2;

    struct words options = {0};
    if (stage.kind == STAGE_CICC && level)
        return WORDS("-O0");
    if (stage.kind == STAGE_PTXAS || stage.kind == STAGE_HOST)
        for (level = level > 3 ? 3 : level; level-- > 0;)
            words_add(&options, str_format("-O%d", level));
    return options;
}

/* The size of the changing part at the start of the bytes, or 0. */
static size_t temporary_part(const char *bytes, size_t left)
{
    static const char nvcc[] = "tmpxft_########_########-";
    static const char gcc[] = "/cc######.";
    const char *shape = *bytes == 't' ? nvcc : gcc;
    size_t size = 0;
    for (; shape[size]; size++)
        if (size == left ||
            (shape[size] == '#' ? !char_is_word(bytes[size]) : shape[size] != bytes[size]))
            return 0;
    if (shape == gcc)
        return size;
    while (size < left && char_is_digit(bytes[size]))
        size++;
    return size + (size < left && bytes[size] == '_');
}

struct text stage_without_temporary_names(const char *bytes, size_t size)
{
    struct text text = {0};
    size_t kept_from = 0;
    for (size_t i = 0; i < size;) {
        const size_t part = temporary_part(bytes + i, size - i);
        if (part) {
            text_add_bytes(&text, bytes + kept_from, i - kept_from);
            text_add(&text, bytes[i] == '/' ? "/cc." : "");
            kept_from = i + part;
        }
        i += part ? part : 1;
    }
    text_add_bytes(&text, bytes + kept_from, size - kept_from);
    return text;
}
