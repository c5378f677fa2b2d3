#include "wrapper/call/advice.h"

#include "wrapper/base/file.h"
#include "wrapper/call/announce.h"
#include "wrapper/survey/foreign_headers.h"

#define FOREIGN_HEADERS_RULE "foreign-headers"

/* Later errors tend to follow from the first ones. */
enum { MOST_ADVICE = 2 };

static const char *folder_name(const char *folder)
{
    const char *resolved = folder ? file_resolve(folder) : NULL;
    return resolved ? resolved : "FOLDER";
}

static const char *filled(const struct toolkit *toolkit, const struct firing *firing,
                          const char *text)
{
    const char *const variables[][2] = {{"${include}", folder_name(toolkit->include_folder)},
                                        {"${lib}", folder_name(toolkit->library_folder)},
                                        {"${root}", folder_name(toolkit->root)},
                                        {"${cuda}", version_name(toolkit->version)}};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        text = str_replace(text, variables[i][0], str_replace(variables[i][1], "$", "$$"));
    return captures_fill(&firing->captures, text);
}

const char *advice_at(const struct firing *firing, const char *text)
{
    if (!firing || !firing->place.path || !file_exists(firing->place.path))
        return text;
    return str_format("%s:%zu: %s", firing->place.path, firing->place.line, text);
}

static struct change advice_of(const struct toolkit *toolkit, const struct firing *firing)
{
    const char *cause = filled(toolkit, firing, firing->rule->reason);
    return (struct change){firing->rule->name, advice_at(firing, cause), cause,
                           .fix = filled(toolkit, firing, firing->rule->fix)};
}

static struct changes gather(struct call *call, const struct circumstances *circumstances,
                             const struct command *command, const struct output *output)
{
    struct rules rules = *context_advice(&call->context);
    rules.circumstances = circumstances;
    const struct firings fired =
        rules_fired_by(&rules, circumstances, output, ATTEMPT_FAILED, &(struct firings){0});
    struct changes advice = {0};
    LIST_EACH (struct firing, firing, &fired) {
        const char *name = firing->rule->name;
        if (!rules_enabled(&rules, name) || rules_find(&call->context.rules, name))
            continue;
        if (!str_equal(name, FOREIGN_HEADERS_RULE)) {
            if (advice.count < MOST_ADVICE)
                LIST_PUSH(&advice, advice_of(&call->toolkit, firing));
            continue;
        }
        const struct foreign_headers found = foreign_headers_find(command, &call->toolkit);
        if (found.folder) {
            /* Any other error is a consequence. */
            firing->captures = WORDS("", found.folder, version_name(found.version));
            advice.count = 0;
            LIST_PUSH(&advice, advice_of(&call->toolkit, firing));
            break;
        }
    }
    return advice;
}

struct changes advice_for(struct call *call, const struct plan *plan, const struct output *output)
{
    const struct circumstances circumstances = plan_circumstances(plan, &call->input);
    return gather(call, &circumstances, &plan->command, output);
}

struct changes advice_for_cmake(struct call *call, const struct output *errors)
{
    /* Neither a compile nor a link, which the compilers' rules ask for. */
    const struct circumstances circumstances = {.toolkit = call->toolkit.version};
    return gather(call, &circumstances, &call->command, errors);
}

void advice_print(const struct changes *advice)
{
    LIST_EACH (const struct change, each, advice)
        announce_error(each->rule, each->detail, each->fix);
}
