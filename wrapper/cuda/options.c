#include "wrapper/cuda/options.h"

#include <stdlib.h>
#include <string.h>

/*
 * The options that we act on, and those that --help leaves out, sorted by name. One with no long
 * name is not known to every toolkit, so only a toolkit's --help makes it an option.
 */
static const struct option_spec constant_options[] = {
    {"-D", "--define-macro", OPTION_VALUE | OPTION_GLUED},
    {"-E", "--preprocess", OPTION_PREPROCESSES},
    {"-I", "--include-path", OPTION_VALUE | OPTION_GLUED},
    {"-L", "--library-path", OPTION_VALUE | OPTION_GLUED},
    {"-M", "--generate-dependencies", OPTION_PREPROCESSES},
    {"-MD", "--generate-dependencies-with-compile", OPTION_DEPENDENCIES},
    {"-MF", "--dependency-output", OPTION_VALUE | OPTION_DEPENDENCIES},
    {"-MM", "--generate-nonsystem-dependencies", OPTION_PREPROCESSES},
    {"-MMD", NULL, OPTION_DEPENDENCIES},
    {"-MP", NULL, OPTION_DEPENDENCIES},
    {"-MQ", NULL, OPTION_DEPENDENCIES},
    {"-MT", "--dependency-target-name", OPTION_VALUE | OPTION_DEPENDENCIES},
    {"-O", "--optimize", OPTION_VALUE | OPTION_GLUED},
    {"-S", NULL, OPTION_OTHER_PHASE},
    {"-U", "--undefine-macro", OPTION_VALUE | OPTION_GLUED},
    {"-V", "--version", OPTION_INFORMS},
    {"-Werror", "--Werror", OPTION_VALUE},
    {"-Xcicc", "--cicc-options", OPTION_VALUE},
    {"-Xcompiler", "--compiler-options", OPTION_VALUE},
    {"-Xcudafe", "--cudafe-options", OPTION_VALUE},
    {"-Xfatbin", "--fatbin-options", OPTION_VALUE},
    {"-Xlinker", "--linker-options", OPTION_VALUE},
    {"-Xnvasm", "--nvasm-options", OPTION_VALUE},
    {"-Xnvdisasm", "--nvdisasm-options", OPTION_VALUE},
    {"-Xnvlink", "--nvlink-options", OPTION_VALUE},
    {"-Xptxas", "--ptxas-options", OPTION_VALUE},
    {"-all-prefix", "--all-prefix", OPTION_VALUE},
    {"-arch", "--gpu-architecture", OPTION_VALUE | OPTION_NAMES_TARGET},
    {"-arch-ls", NULL, OPTION_INFORMS},
    {"-c", "--compile", OPTION_COMPILES},
    {"-ccbin", "--compiler-bindir", OPTION_VALUE},
    {"-cicc-prefix", "--cicc-prefix", OPTION_VALUE},
    {"-code", "--gpu-code", OPTION_VALUE | OPTION_NAMES_TARGET},
    {"-code-ls", NULL, OPTION_INFORMS},
    {"-cpp-prefix", "--cpp-prefix", OPTION_VALUE},
    {"-cubin", "--cubin", OPTION_MAKES_CUBIN},
    {"-cuda", NULL, OPTION_COMPILES},
    {"-cudafe-prefix", "--cudafe-prefix", OPTION_VALUE},
    {"-dc", "--device-c", OPTION_COMPILES},
    {"-dlink", "--device-link", OPTION_DEVICE_LINKS},
    {"-dlto", "--dlink-time-opt", OPTION_LTO},
    {"-dryrun", "--dryrun", OPTION_SHOWS_STAGES},
    {"-dw", NULL, OPTION_COMPILES},
    {"-fassociative-math", "--fassociative-math", 0},
    {"-fatbin", NULL, OPTION_COMPILES},
    {"-forward-slash-prefix-opts", "--forward-slash-prefix-opts", 0},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", 0},
    {"-gencode", "--generate-code", OPTION_VALUE | OPTION_NAMES_TARGET},
    {"-h", "--help", OPTION_INFORMS},
    {"-include", "--pre-include", OPTION_VALUE},
    {"-isystem", "--system-include", OPTION_VALUE},
    {"-keep", NULL, OPTION_LEAVES_FILES},
    {"-keep-dir", NULL, OPTION_LEAVES_FILES},
    {"-l", "--library", OPTION_VALUE | OPTION_GLUED},
    {"-lib", NULL, OPTION_COMPILES},
    {"-link", NULL, OPTION_OTHER_PHASE},
    {"-lto", NULL, OPTION_LTO},
    {"-ltoir", NULL, OPTION_MAKES_VIRTUAL},
    {"-nodlink", NULL, OPTION_COMPILES},
    {"-nvlink-prefix", "--nvlink-prefix", OPTION_VALUE},
    {"-o", "--output-file", OPTION_VALUE | OPTION_NAMES_OUTPUT},
    {"-odir", NULL, OPTION_NAMES_OUTPUT},
    {"-optf", "--options-file", OPTION_VALUE},
    {"-optix-ir", NULL, OPTION_MAKES_VIRTUAL},
    {"-ptx", "--ptx", OPTION_MAKES_VIRTUAL},
    {"-ptxas-prefix", "--ptxas-prefix", OPTION_VALUE},
    {"-rdc", "--relocatable-device-code", OPTION_VALUE},
    {"-run", "--run", OPTION_RUNS},
    {"-run-args", NULL, OPTION_RUNS},
    {"-save-temps", NULL, OPTION_LEAVES_FILES},
    {"-std", "--std", OPTION_VALUE},
    {"-t", "--threads", OPTION_VALUE | OPTION_GLUED},
    {"-tilebc", NULL, OPTION_MAKES_VIRTUAL},
    {"-tilecubin", NULL, OPTION_MAKES_CUBIN},
    {"-tilefatbin", NULL, OPTION_COMPILES},
    {"-time", NULL, OPTION_LEAVES_FILES},
    {"-v", "--verbose", OPTION_SHOWS_STAGES},
    {"-x", "--x", OPTION_VALUE},
};

struct options options_from_help(const char *help)
{
    /* Each option starts a line: `--long-name [value syntax]   (-short)`. */
    struct options options = {0};
    const struct words lines = words_split(help, "\r\n");
    WORDS_EACH (line, &lines) {
        if (!str_starts(*line, "--"))
            continue;
        const struct words parts = words_split(*line, " \t()");
        const char *last = parts.at[parts.count - 1];
        const bool has_short = parts.count > 1 && *last == '-';
        const bool has_value = parts.count > (has_short ? 2U : 1U);
        LIST_PUSH(&options, (struct option_spec){has_short ? last : parts.at[0], parts.at[0],
                                                 has_value ? OPTION_VALUE : 0});
    }
    return options;
}

static const struct option_spec *find_in(const struct option_spec *specs, size_t count,
                                         const char *word, size_t size)
{
    for (size_t i = 0; i < count; i++) {
        const char *name = word[1] == '-' ? specs[i].long_name : specs[i].name;
        if (specs[i].long_name && strncmp(name, word, size) == 0 && !name[size])
            return &specs[i];
    }
    return NULL;
}

const struct option_spec *options_find(const struct options *options, const char *word, size_t size)
{
    if (size < 2)
        return NULL;
    const struct option_spec *listed = find_in(options->at, options->count, word, size);
    const struct option_spec *known =
        find_in(constant_options, COUNT_OF(constant_options), word, size);
    /* --help shows -MF without its value. */
    return !listed || (known && known->traits & OPTION_VALUE) ? known : listed;
}

static int by_name(const void *name, const void *spec)
{
    return strcmp(name, ((const struct option_spec *)spec)->name);
}

unsigned option_traits(const char *name)
{
    const struct option_spec *spec = bsearch(name, constant_options, COUNT_OF(constant_options),
                                             sizeof *constant_options, by_name);
    return spec ? spec->traits : 0;
}

bool option_is_host_pair(const char *word)
{
    return str_among(word, "--param --sysroot -MQ -T -Xassembler -Xclang -Xpreprocessor -idirafter "
                           "-imacros -iprefix -iquote -isysroot -mllvm -rpath -target -u -z "
                           "-Xopencc --opencc-options --host-compilation --gpu-name -po");
}
