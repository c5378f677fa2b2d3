#include "wrapper/shim/journal.h"

#include "wrapper/base/file.h"
#include "wrapper/base/map.h"

#include <inttypes.h>

/* Fields are split by tabs. A string starts with a quote mark, so that none is empty. */
static const char *field(const char *string)
{
    return string ? str_format("'%s", str_escape(string)) : "-";
}

static const char *string_at(const struct words *fields, size_t index)
{
    if (index >= fields->count || fields->at[index][0] != '\'')
        return NULL;
    return str_unescape(fields->at[index] + 1);
}

static int64_t number_at(const struct words *fields, size_t index)
{
    int64_t number = 0;
    return index < fields->count && str_to_number(fields->at[index], &number) ? number : 0;
}

/* 0 for a value that the enum does not have. */
static unsigned enum_at(const struct words *fields, size_t index, unsigned count)
{
    const int64_t number = number_at(fields, index);
    return number >= 0 && number < count ? (unsigned)number : 0;
}

static void add(const char *path, const char *line)
{
    if (path)
        (void)file_append(path, line);
}

void journal_drafts(const char *path, const struct drafts *drafts, int64_t publisher)
{
    LIST_EACH (const struct draft, draft, drafts)
        add(path, str_format("draft\t%s\t%s\t%" PRId64 "\n", field(draft->output),
                             field(draft->path), publisher));
}

void journal_span(const char *path, const struct span *span)
{
    add(path, str_format("span\t%u\t%d\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%d\n",
                         span->stage.kind, span->stage.arch, span->start_us, span->duration_us,
                         span->peak_kb, span->status));
}

void journal_crash(const char *path, const struct crash *crash)
{
    add(path,
        str_format("crash\t%u\t%d\t%u\t%s\t%" PRId64 "\t%d\t%d\t%s\t%s\n", crash->stage.kind,
                   crash->stage.arch, crash->nature, field(crash->message), crash->time_us,
                   crash->reruns, crash->overcome, field(crash->workaround), field(crash->bundle)));
}

void journal_failure(const char *path, const struct stage_failure *failure)
{
    add(path, str_format("failure\t%u\t%d\t%u\t%s\n", failure->stage.kind, failure->stage.arch,
                         failure->verdict.kind, field(failure->verdict.message)));
}

void journal_finding(const char *path, const struct finding *finding)
{
    add(path, str_format("finding\t%u\t%s\t%s\t%s\t%u\n", finding->kind, field(finding->rule),
                         field(finding->words), field(slice_string(finding->place.file)),
                         finding->place.line));
}

void journal_overdue(const char *path, struct stage stage)
{
    add(path, str_format("overdue\t%u\t%d\n", stage.kind, stage.arch));
}

void journal_headers(const char *path, const struct words *headers)
{
    struct text line = {0};
    WORDS_EACH (header, headers)
        text_format(&line, "\t%s", field(*header));
    add(path, str_format("headers%s\n", text_string(&line)));
}

void journal_users_program(const char *path)
{
    add(path, "program\n");
}

static void read_headers(struct words *headers, struct map *seen, const struct words *fields)
{
    for (size_t i = 1; i < fields->count; i++) {
        const char *header = string_at(fields, i);
        if (header && map_number(seen, 0, header) == headers->count)
            words_add(headers, header);
    }
}

static void read_driver(struct journal *journal, const struct words *fields)
{
    /* A script or a cache in front of nvcc may ignore a failure and start it again. */
    journal->failures.count = 0;
    journal->driver_pid = number_at(fields, 1);
    journal->driver_parent = number_at(fields, 2);
}

static void read_draft(struct journal *journal, const struct words *fields)
{
    LIST_PUSH(&journal->drafts, (struct draft){string_at(fields, 1), string_at(fields, 2)});
    journal->publisher = number_at(fields, 3);
}

static void read_event(struct journal *journal, const struct words *f)
{
    const char *event = f->count ? f->at[0] : "";
    const struct stage stage = {enum_at(f, 1, STAGE_KIND_COUNT), (int)number_at(f, 2)};
    if (str_equal(event, "driver"))
        read_driver(journal, f);
    else if (str_equal(event, "draft") && string_at(f, 1) && string_at(f, 2))
        read_draft(journal, f);
    else if (str_equal(event, "program"))
        journal->users_program_started = true;
    else if (str_equal(event, "overdue"))
        LIST_PUSH(&journal->overdue, stage);
    else if (str_equal(event, "span"))
        LIST_PUSH(&journal->spans, (struct span){stage, number_at(f, 3), number_at(f, 4),
                                                 number_at(f, 5), (int)number_at(f, 6)});
    else if (str_equal(event, "crash") && string_at(f, 4))
        LIST_PUSH(&journal->crashes,
                  (struct crash){stage, enum_at(f, 3, CRASH_NATURE_COUNT), string_at(f, 4),
                                 number_at(f, 5), (int)number_at(f, 6), number_at(f, 7) != 0,
                                 string_at(f, 8), string_at(f, 9)});
    else if (str_equal(event, "failure") && string_at(f, 4))
        LIST_PUSH(
            &journal->failures,
            (struct stage_failure){stage, {enum_at(f, 3, VERDICT_KIND_COUNT), string_at(f, 4)}});
    else if (str_equal(event, "finding") && string_at(f, 2) && string_at(f, 3) && string_at(f, 4))
        LIST_PUSH(&journal->findings,
                  (struct finding){enum_at(f, 1, FINDING_KIND_COUNT),
                                   string_at(f, 2),
                                   {slice_of(string_at(f, 4)), (unsigned)number_at(f, 5)},
                                   string_at(f, 3)});
}

bool journal_has(const struct journal *journal, enum finding_kind kind, const char *rule)
{
    LIST_EACH (const struct finding, finding, &journal->findings)
        if (finding->kind == kind && str_equal(finding->rule, rule))
            return true;
    return false;
}

struct journal journal_parse(const char *content)
{
    struct journal journal = {0};
    struct map headers = {0};
    const struct words lines = words_split(content, "\n");
    WORDS_EACH (line, &lines) {
        const struct words fields = words_split(*line, "\t");
        if (str_starts(*line, "headers\t"))
            read_headers(&journal.headers, &headers, &fields);
        else
            read_event(&journal, &fields);
    }
    return journal;
}

struct journal journal_read(const char *path)
{
    struct text content = {0};
    if (path)
        (void)file_read(path, 64 << 20, &content);
    return journal_parse(text_string(&content));
}
