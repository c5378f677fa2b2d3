#include "wrapper/cuda/toolkit.h"

#include "wrapper/base/path.h"
#include "wrapper/cuda/quoting.h"

#include <string.h>

/* The text between `start` and the next of the `ends`, or NULL. */
static const char *field_after(const char *text, const char *start, const char *ends)
{
    const char *found = strstr(text, start);
    if (!found)
        return NULL;
    found += strlen(start);
    return str_slice(found, strcspn(found, ends));
}

static struct gpus machine_codes_in(const struct words *words)
{
    struct gpus archs = {0};
    WORDS_EACH (word, words) {
        struct code code;
        if (code_parse(*word, &code) && code.kind == CODE_MACHINE)
            gpus_add(&archs, code.arch.number);
    }
    return archs;
}

/* On Linux the stubs come before it. */
static const char *library_folder_of(const char *dry_run)
{
    const char *flags = field_after(dry_run, "#$ LIBRARIES=", "\r\n");
    const struct words words = split_native_response_file(flags ? flags : "");
    const char *folder = NULL;
    WORDS_EACH (word, &words) {
        /* On Windows the first is lib/x64, where NVIDIA's installer puts the libraries. */
        if (!folder && str_starts(*word, "/LIBPATH:"))
            folder = str_after(*word, "/LIBPATH:");
        else if (str_starts(*word, "-L"))
            folder = str_after(*word, "-L");
    }
    return folder;
}

const char *toolkit_release(const char *version_answer)
{
    return field_after(version_answer, "release ", "\r\n");
}

struct toolkit toolkit_from_answers(const struct toolkit_answers *answers)
{
    struct toolkit toolkit = {.options = options_from_help(answers->help)};
    const struct words codes = words_split(answers->codes, " \r\n");
    toolkit.archs = machine_codes_in(&codes);
    if (!toolkit.archs.count) {
        const char *allowed = strstr(answers->help, "Allowed values for this option:  'all'");
        if (!allowed)
            allowed = strstr(answers->help, "Allowed values for this option:  'compute_");
        const struct words values = words_split(allowed ? allowed : "", "'");
        toolkit.archs = machine_codes_in(&values);
    }

    const char *release = field_after(answers->version, "release ", ",\r\n");
    if (!toolkit.archs.count || !release || !version_parse(release, &toolkit.version))
        return (struct toolkit){0};

    toolkit.release = toolkit_release(answers->version);
    const char *arch = field_after(answers->dry_run, "-D__CUDA_ARCH__=", " \r\n");
    int64_t number = 0;
    if (arch && str_to_number(arch, &number) && number < 100000 &&
        toolkit_builds(&toolkit, (int)(number / 10)))
        toolkit.default_arch = (int)(number / 10);
    const char *here = field_after(answers->dry_run, "#$ _HERE_=", "\r\n");
    toolkit.root = here ? path_parent(here) : NULL;
    toolkit.library_folder = library_folder_of(answers->dry_run);
    toolkit.include_folder = field_after(answers->dry_run, "INCLUDES=\"-I", "\"\r\n");
    return toolkit;
}

static void print_field(struct text *text, const char *name, const char *value)
{
    if (value)
        text_format(text, "%s %s\n", name, str_escape(value));
}

static const char *parse_field(const char *printed, const char *name)
{
    const char *value = field_after(printed, str_format("\n%s ", name), "\n");
    return value ? str_unescape(value) : NULL;
}

const char *toolkit_print(const struct toolkit *toolkit)
{
    struct text text = {0};
    const struct words archs = gpus_names(&toolkit->archs);
    text_format(&text, "\nversion %s\narchs %s\ndefault %d\nsupervised %d\n",
                version_name(toolkit->version), words_join(&archs, " "), toolkit->default_arch,
                toolkit->supervised);
    print_field(&text, "release", toolkit->release);
    print_field(&text, "root", toolkit->root);
    print_field(&text, "libraries", toolkit->library_folder);
    print_field(&text, "include", toolkit->include_folder);
    print_field(&text, "thrust", toolkit->thrust_version);
    /* In the shape of --help, so that one reader serves. */
    LIST_EACH (const struct option_spec, option, &toolkit->options)
        text_format(&text, "%s%s %s\n", option->long_name,
                    option->traits & OPTION_VALUE ? " v" : "", option->name);
    text_add(&text, "end\n");
    return text_string(&text);
}

bool toolkit_parse(struct toolkit *toolkit, const char *printed)
{
    const char *version = field_after(printed, "\nversion ", "\n");
    const char *archs = field_after(printed, "\narchs ", "\n");
    const char *default_arch = field_after(printed, "\ndefault ", "\n");
    *toolkit = (struct toolkit){
        .options = options_from_help(printed),
        .release = parse_field(printed, "release"),
        .root = parse_field(printed, "root"),
        .library_folder = parse_field(printed, "libraries"),
        .include_folder = parse_field(printed, "include"),
        .thrust_version = parse_field(printed, "thrust"),
        .supervised = strstr(printed, "\nsupervised 1\n") != NULL,
    };
    if (!version || !archs || !default_arch || !str_ends(printed, "\nend\n"))
        return false;
    const struct words names = words_split(archs, " ");
    toolkit->archs = machine_codes_in(&names);
    return version_parse(version, &toolkit->version) && toolkit->archs.count &&
           gpu_parse(default_arch, &toolkit->default_arch);
}

bool toolkit_is_known(const struct toolkit *toolkit)
{
    return toolkit->version.major != 0;
}

bool toolkit_builds(const struct toolkit *toolkit, int number)
{
    return gpus_contain(&toolkit->archs, number);
}

struct gpus toolkit_majors(const struct toolkit *toolkit)
{
    struct gpus majors = {0};
    LIST_EACH (const int, arch, &toolkit->archs)
        if (!majors.count || majors.at[majors.count - 1] / 10 != *arch / 10)
            gpus_add(&majors, *arch);
    return majors;
}
