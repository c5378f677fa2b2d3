#include "wrapper/call/announce.h"

#include "rules/sources.h"
#include "wrapper/base/file.h"
#include "wrapper/base/say.h"
#include "wrapper/survey/build.h"

#include <string.h>

/* What is left of a line of about 200 characters after the prefix. */
enum { MESSAGE_WIDTH = 185 };

/* These changes accompany most repairs of old code, so their notes share one line. */
#define ROUTINE_RULES                                                                              \
    "cover-gpu ensure-ptx thrust-names old-linkage guard movable-headers install-paths"

const char *change_describe(const struct change *change)
{
    if (str_ends(change->detail, change->reason))
        return str_format("%s [%s]", change->detail, change->rule);
    return str_format("%s: %s [%s]", change->detail, change->reason, change->rule);
}

static bool is_first_in_build(struct context *context, const char *build, const char *what)
{
    return !build ||
           cache_claim(context_open_cache(context, CACHE_FOR_BUILD),
                       str_format("said %s %s", build, hash_name(hash_string(HASH_START, what))));
}

/* As in "k.cu:3: did this; k.cu:9: did this". */
static bool repeats_at_other_places(const char *detail)
{
    const size_t end = strcspn(detail, ";");
    const char *words = strstr(str_slice(detail, end), ": ");
    return words && strstr(detail + end, words);
}

/* A rule's changes to one call are a list with semicolons. The log keeps the whole list. */
static const char *note_of(const struct change *change)
{
    const char *detail = change->detail;
    /* The name of a header does not say what was repaired. */
    if (str_starts(detail, "included ") && strlen(change_describe(change)) <= MESSAGE_WIDTH)
        return change_describe(change);
    const char *note = str_format("%s [%s]", detail, change->rule);
    if (repeats_at_other_places(detail))
        return str_format("%s; and more [%s]", str_slice(detail, strcspn(detail, ";")),
                          change->rule);
    for (size_t end = strlen(detail); strlen(note) > MESSAGE_WIDTH && end-- > 0;)
        if (str_starts(detail + end, "; "))
            note = str_format("%s; and more [%s]", str_slice(detail, end), change->rule);
    return note;
}

static void print_routine_notes(const struct changes *routine)
{
    struct text rules = {0};
    LIST_EACH (const struct change, change, routine)
        text_format(&rules, " [%s]", change->rule);
    if (routine->count == 1)
        say("%s", note_of(&routine->at[0]));
    else if (routine->count)
        say("made routine changes, which `nvcc-safe show` explains%s", text_string(&rules));
}

void announce_changes(struct context *context, const char *build, const struct changes *changes)
{
    struct changes routine = {0};
    LIST_EACH (const struct change, change, changes) {
        if (context->settings.quiet ||
            !is_first_in_build(context, build, str_format("note %s", change->rule)))
            continue;
        if (str_among(change->rule, ROUTINE_RULES))
            LIST_PUSH(&routine, *change);
        else
            say("%s", note_of(change));
    }
    print_routine_notes(&routine);
}

/* Units in different folders reach one header by different paths, so the path is resolved. */
static bool repeats_a_line(struct context *context, const char *build, const char *kind,
                           const char *message)
{
    const struct source_place place = source_place_of(message);
    const char *path = build && place.path ? file_resolve(place.path) : NULL;
    /* A warning that nobody sees must not count as the one for its line. */
    return path && !build_hides_errors() &&
           !is_first_in_build(context, build,
                              str_format("warning %s %s:%zu", kind, path, place.line));
}

void announce_warning(struct context *context, const char *build, const struct change *warning)
{
    /* One warning may list more lines after its first, and another unit's may list others. */
    const char *rest = strstr(warning->detail, ": ");
    const char *kind = str_format("%s%s", warning->rule, rest ? rest : "");
    if (repeats_a_line(context, build, kind, warning->detail))
        return;
    if (strlen(change_describe(warning)) <= MESSAGE_WIDTH) {
        say_warning("%s", change_describe(warning));
        return;
    }
    say_warning("%s [%s]", warning->detail, warning->rule);
    say("reason: %s [%s]", warning->reason, warning->rule);
}

static bool is_repeated_warning(struct context *context, const char *build, const char *line)
{
    const char *message = str_after(str_trim(line), "nvcc-safe: warning: ");
    const char *bracket = message ? strrchr(message, '[') : NULL;
    if (!bracket || !str_ends(message, "]"))
        return false;
    const char *rule = str_slice(bracket + 1, strlen(bracket) - strlen("[]"));
    return repeats_a_line(context, build, rule, message);
}

void announce_drop_repeats(struct context *context, const char *build, struct output *output)
{
    const char *held = output_head(output, STREAM_ERR);
    if (!build || !strstr(held, "nvcc-safe: warning: "))
        return;
    struct text kept = {0};
    for (const char *line = held; *line;) {
        const char *newline = strchr(line, '\n');
        const size_t size = newline ? (size_t)(newline + 1 - line) : strlen(line);
        if (!newline || !is_repeated_warning(context, build, str_slice(line, size)))
            text_add_bytes(&kept, line, size);
        line += size;
    }
    output_replace(output, held, text_string(&kept));
}

void announce_no_gpu(struct context *context, const char *build)
{
    const struct rule *rule =
        build && !context->settings.quiet ? rules_enabled(&context->rules, "no-gpu") : NULL;
    if (rule && !build_hides_errors() && is_first_in_build(context, build, rule->name))
        say("%s; %s [%s]", rule->reason, rule->fix, rule->name);
}

void announce_error(const char *rule, const char *cause, const char *fix)
{
    say_error("%s [%s]", cause, rule);
    if (fix)
        say("fix: %s [%s]", fix, rule);
}

void announce_troubles(struct context *context, const char *build)
{
    struct words troubles = rules_troubles(&context->rules);
    words_extend(&troubles, &context->settings.warnings);
    if (context->broken_install)
        words_add(&troubles, str_format("%s, so nothing is repaired; install nvcc-safe again",
                                        context->broken_install));
    WORDS_EACH (trouble, &troubles)
        if (is_first_in_build(context, build, *trouble))
            say_warning("%s", *trouble);
}
