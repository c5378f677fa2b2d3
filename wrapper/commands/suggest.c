/* Suggests a subcommand for a word that is none. */
#include "wrapper/base/file.h"
#include "wrapper/commands/commands.h"

#include <string.h>

/* The edits are to insert, delete or change a letter, and to swap two neighbours. */
static bool is_within_edits(const char *a, const char *b, int edits)
{
    while (*a && *a == *b) {
        a++;
        b++;
    }
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)edits;
    if (!edits)
        return false;
    const bool swapped = a[0] == b[1] && a[1] == b[0];
    return is_within_edits(a + 1, b, edits - 1) || is_within_edits(a, b + 1, edits - 1) ||
           is_within_edits(a + 1, b + 1, edits - 1) ||
           (swapped && is_within_edits(a + 2, b + 2, edits - 1));
}

static const char *closest_name(const char *word)
{
    enum { SHORT_WORD = 5 };
    const int most_edits = strlen(word) > SHORT_WORD ? 2 : 1;
    for (int edits = 0; edits <= most_edits; edits++)
        for (const struct subcommand *const *each = subcommands; *each; each++)
            if (is_within_edits(str_lower(word), (*each)->name, edits))
                return (*each)->name;
    return NULL;
}

const char *subcommand_unknown(const char *word)
{
    const char *closest = closest_name(word);
    const char *guess = "";
    if (closest)
        guess = str_format(" did you mean `nvcc-safe %s`?", closest);
    else if (file_find_programs(word).count)
        guess = str_format(" to run a build, use `nvcc-safe run -- %s`;", word);
    return str_format("there is no subcommand `%s`;%s `nvcc-safe help` lists them", word, guess);
}

/* With one of these options, nvcc may accept an input of any name, or not look at it. */
static bool may_accept_any_input(const struct words *arguments)
{
    WORDS_EACH (word, arguments)
        if (str_among(str_slice(*word, strcspn(*word, "=")),
                      "-x --x -optf --options-file -V --version -h --help"))
            return true;
    return false;
}

const char *subcommand_mistake(const struct words *arguments)
{
    const char *first = arguments->count ? arguments->at[0] : "";
    const bool is_plain_word = char_is_word(*first) && !strpbrk(first, "./\\");
    if (!is_plain_word || str_starts(first, "nvcc") || file_info(first).kind == FILE_REGULAR ||
        may_accept_any_input(arguments))
        return NULL;
    return subcommand_unknown(first);
}
