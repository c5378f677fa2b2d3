#include "wrapper/diagnosis/watch_log.h"

#include "wrapper/base/map.h"

#include <string.h>

static struct fault refusal_of(const struct words *fields)
{
    enum { INVALID_OPTION = 5 };
    int64_t result = 0;
    (void)str_to_number(fields->at[2], &result);
    const char *target = fields->at[3] + 1;
    const char *error = fields->at[4] + 1;
    const bool dead = result == INVALID_OPTION && strstr(error, "-arch");
    return (struct fault){
        .kind = dead ? FAULT_NVRTC_TARGET : FAULT_NVRTC,
        .what = dead ? str_format("NVRTC cannot build for the target %s", target)
                     : str_format("NVRTC refuses a program%s%s", *error ? ": " : "", error),
        .error = (int)result,
        .count = 1};
}

static void add_once(struct faults *faults, struct map *seen, const struct fault *fault)
{
    const size_t index = map_number(seen, 0, fault->what);
    if (index >= faults->count)
        LIST_PUSH(faults, *fault);
    else
        faults->at[index].count++;
}

struct watch_log watch_log_parse(const char *content)
{
    struct watch_log log = {0};
    struct map files = {0};
    struct map programs = {0};
    struct map refusals = {0};
    /* The result of the last compile of each NVRTC program. No `what` means success. */
    struct faults standing = {0};
    const struct words lines = words_split(content, "\n");
    WORDS_EACH (line, &lines) {
        const struct words fields = words_split(*line, "\t");
        const char *path = str_after(*line, "loaded\t");
        if (path && map_number(&files, 0, path) == log.files.count)
            words_add(&log.files, path);
        if (path || fields.count < 2)
            continue;
        const size_t program = map_number(&programs, 0, fields.at[1]);
        while (program >= standing.count)
            LIST_PUSH(&standing, (struct fault){0});
        if (str_equal(fields.at[0], "destroyed") && standing.at[program].what)
            add_once(&log.faults, &refusals, &standing.at[program]);
        standing.at[program] = str_equal(fields.at[0], "refused") && fields.count >= 5
                                   ? refusal_of(&fields)
                                   : (struct fault){0};
    }
    LIST_EACH (const struct fault, fault, &standing)
        if (fault->what)
            add_once(&log.faults, &refusals, fault);
    return log;
}
