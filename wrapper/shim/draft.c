#include "wrapper/shim/draft.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/cuda/quoting.h"
#include "wrapper/cuda/stage.h"
#include "wrapper/cuda/unit.h"
#include "wrapper/shim/host_steps.h"

#include <string.h>

enum { FILE_LIMIT = 1 << 30, MOST_RESPONSE_FILES = 100 };

/*
 * Only the extension differs, since a host compiler names its other files (.d, .dwo, .gcno) after
 * the rest. Before version 11, gcc sees no extension of more than six characters.
 */
const char *draft_name(const char *output)
{
    const struct file_info info = file_info(output);
    if (info.is_link || (info.kind != FILE_MISSING && info.kind != FILE_REGULAR) ||
        str_starts(output, "-") || str_ends(output, "/"))
        return NULL;
    const char *unique = str_format("%s %lld %lld %s", system_host_name(), (long long)system_pid(),
                                    (long long)system_time_us(), output);
    const char *stem = str_slice(output, strlen(output) - strlen(path_extension(output)));
    const char *path = str_format("%s.~%.5s", stem, hash_name(hash_string(HASH_START, unique)));
    FILE *trial = file_exists(path) ? NULL : file_open(path, "wb");
    if (!trial)
        return NULL;
    (void)fclose(trial);
    return file_remove(path) ? path : NULL;
}

/* Where a command names its output: in that word, after so many characters. */
struct mention {
    size_t word; /* 0 for nowhere */
    size_t offset;
};

static struct mention mention_of_output(const struct words *argv)
{
    const enum stage_kind kind = stage_identify(argv).kind;
    if (kind == STAGE_ARCHIVE && argv->count > 2)
        return (struct mention){2, 0};
    for (size_t i = argv->count; i-- > 1;) {
        const char *word = argv->at[i];
        if (str_equal(argv->at[i - 1], "-o"))
            return (struct mention){i, 0};
        if (kind == STAGE_FATBINARY && str_starts(word, "--create="))
            return (struct mention){i, strlen("--create=")};
        if ((kind == STAGE_HOST || kind == STAGE_LINK) && str_starts(word, "-o") && word[2])
            return (struct mention){i, strlen("-o")};
    }
    return (struct mention){0};
}

const char *draft_output_of(const struct words *argv)
{
    const struct mention mention = mention_of_output(argv);
    return mention.word ? argv->at[mention.word] + mention.offset : NULL;
}

/* The words, and those of the response files that the compiler or the linker will read. */
static struct words with_response_files(const struct words *argv)
{
    struct words all = words_from(argv, 0);
    int files = 0;
    for (size_t i = 0; i < all.count && files < MOST_RESPONSE_FILES; i++) {
        const char *word = str_starts(all.at[i], "-Wl,") ? all.at[i] + strlen("-Wl,") : all.at[i];
        struct text content = {0};
        if (*word != '@' || file_info(word + 1).kind != FILE_REGULAR ||
            !file_read(word + 1, FILE_LIMIT, &content))
            continue;
        const struct words more = split_response_file(text_string(&content));
        words_extend(&all, &more);
        files++;
    }
    return all;
}

/* Whether an option among the words holds any of the parts, which spaces separate. */
static bool has_option(const struct words *words, const char *parts)
{
    const struct words each = words_split(parts, " ");
    WORDS_EACH (word, words)
        WORDS_EACH (part, &each)
            if (**word == '-' && strstr(*word, *part))
                return true;
    return false;
}

static bool link_keeps_name(const char *program, const struct words *words)
{
    bool compiles = has_option(words, "-flto") || words_contain(words, "-x");
    WORDS_EACH (word, words)
        compiles = compiles || input_kind_of(*word) == INPUT_HOST_SOURCE;
    /* A link that also compiles puts the program's whole name in front of its other files. */
    const bool names_files =
        compiles && has_option(words, "coverage -fprofile -fauto-profile -fbranch-probabilities "
                                      "-gsplit-dwarf save-temps -fdump -fstack-usage -ftime-trace "
                                      "-fcallgraph-info -fsave-optimization-record");
    /* Without a soname, a library's base version has the output's name. gold always adds one. */
    const bool has_versions = has_option(words, "version-script -default-symver") ||
                              (has_option(words, "-shared") && has_option(words, "=gold"));
    const bool names_version = has_versions && !has_option(words, "-soname");
    const bool for_windows = strstr(program, "mingw") || has_option(words, "mingw -windows");
    return names_files || names_version || for_windows || has_option(words, "-Map dependency-file");
}

/* With these options, a cache that stands in for the compiler has the output's name in its key. */
static bool cache_keeps_name(const char *compiler, const struct words *words)
{
    if (!has_option(words, "coverage -fprofile -gsplit-dwarf"))
        return false;
    const struct words found = file_find_programs(compiler);
    const char *resolved = found.count ? file_resolve(found.at[0]) : NULL;
    return resolved && str_ends(resolved, "ccache");
}

/* Whether the host compiler would put the draft's name into a file, or name a file after it. */
static bool host_keeps_name(const struct words *argv)
{
    const char *program = path_name(argv->at[0]);
    const struct words words = with_response_files(argv);
    const struct words hidden = words_from(&words, argv->count);
    if (words_contain(&hidden, "-MD") || words_contain(&hidden, "-MMD") ||
        words_contain(&hidden, "-o") || has_option(&words, "--output --write- -Wp,-M -Wl,-o,"))
        return true;
    if (strstr(program, "clang") &&
        has_option(&words, "-MJ record-command-line record-gcc-switches split-dwarf=single"))
        return true;
    const bool links = !words_contain(&words, "-c") && !words_contain(&words, "-S");
    return links ? link_keeps_name(program, &words) : cache_keeps_name(argv->at[0], &words);
}

bool draft_redirect(struct words *argv, const struct draft *draft)
{
    const enum stage_kind kind = stage_identify(argv).kind;
    const bool by_host = kind == STAGE_HOST || kind == STAGE_LINK;
    if (by_host && host_keeps_name(argv))
        return false;
    struct words redirected = words_from(argv, 0);
    const struct mention mention = mention_of_output(argv);
    if (mention.word)
        redirected.at[mention.word] =
            str_format("%.*s%s", (int)mention.offset, argv->at[mention.word], draft->path);
    else
        words_add(&redirected, str_format("-o%s", draft->path));
    if (by_host)
        host_name_dependencies(&redirected, argv, draft->output);
    *argv = redirected;
    return true;
}

bool draft_publish(const struct draft *draft)
{
    if (!file_exists(draft->path) || file_rename(draft->path, draft->output))
        return true;
    /* A file that is mounted by itself, or another user's in /tmp, can only be written into. */
    struct text content = {0};
    return file_exists(draft->output) && file_read(draft->path, FILE_LIMIT, &content) &&
           file_overwrite(draft->output, text_string(&content), content.size) &&
           file_remove(draft->path);
}
