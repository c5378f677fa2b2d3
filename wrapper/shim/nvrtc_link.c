#include "wrapper/shim/nvrtc_link.h"

#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/path.h"
#include "wrapper/cuda/unit.h"
#include "wrapper/edit/nvrtc_uses.h"
#include "wrapper/shim/editing.h"

static struct text view(const char *path)
{
    struct text content = {0};
    const bool read =
        file_info(path).kind == FILE_REGULAR && file_view(path, EDITED_FILE_LIMIT, &content);
    return read ? content : (struct text){0};
}

static struct finding first_old_use(const struct shim_options *options, const struct words *link)
{
    WORDS_EACH (word, link) {
        const bool is_source = input_kind_of(*word) == INPUT_HOST_SOURCE;
        if ((!is_source && !str_among(path_extension(*word), ".o .a")) ||
            str_starts(path_name(*word), "libnvrtc"))
            continue;
        const struct mem_mark mark = mem_mark();
        const struct text content = view(*word);
        const struct text object = is_source ? nvrtc_strings_of(&content) : content;
        const struct finding finding = nvrtc_old_use(&object, options->facts.lowest_live, view);
        if (finding.words)
            return finding;
        mem_release(mark);
    }
    return (struct finding){0};
}

struct words nvrtc_link_words(const struct shim_options *options, const struct process *link,
                              const char *scratch)
{
    struct finding finding = words_contain(&link->argv, "-r") ? (struct finding){0}
                                                              : first_old_use(options, &link->argv);
    if (!finding.words)
        return link->argv;

    const char *object = path_join(scratch, "old_nvrtc.o");
    struct process compile = *link;
    compile.argv = WORDS(link->argv.at[0], "-c", "-fPIC", "-O1", "-o", object, "-x", "c",
                         options->facts.nvrtc_wrapper);
    struct output output = {0};
    const struct process_end end = helper_run(&compile, &output);
    const bool wraps = process_succeeded(&end);
    finding.kind = wraps ? FINDING_CHANGE : FINDING_WARNING;
    finding.words =
        str_format(wraps ? "%s, so its NVRTC calls go through a wrapper that repairs this"
                         : "%s, and will fail at run time",
                   finding.words);
    findings_report(options, &(struct findings){&finding, 1, 1});
    if (!wraps)
        return link->argv;

    struct words words =
        WORDS(link->argv.at[0], "-Wl,--wrap=nvrtcCreateProgram,--wrap=nvrtcDestroyProgram",
              "-Wl,--wrap=nvrtcCompileProgram", "-Wl,--wrap=nvrtcGetPTXSize,--wrap=nvrtcGetPTX",
              "-Wl,--wrap=nvrtcGetCUBINSize,--wrap=nvrtcGetCUBIN", object);
    const struct words rest = words_from(&link->argv, 1);
    words_extend(&words, &rest);
    /* Before glibc 2.34, dlopen() has a library of its own. */
    words_add(&words, "-ldl");
    return words;
}
