/*
 * What the shims of one run of nvcc report to the call: a shared file, one line per event. Writing
 * to it never fails a stage. Every function takes a NULL path and then does nothing.
 */
#ifndef NVCC_SAFE_JOURNAL_H
#define NVCC_SAFE_JOURNAL_H

#include "cache/record.h"
#include "rules/verdict.h"
#include "wrapper/edit/result.h"
#include "wrapper/shim/draft.h"

/* A stage that still failed after its retries. */
struct stage_failure {
    struct stage stage;
    struct verdict verdict;
};

struct journal {
    int64_t driver_pid; /* 0 if no nvcc was supervised */
    int64_t driver_parent;
    struct drafts drafts;
    int64_t publisher; /* the call that will publish them, or 0 */
    bool users_program_started;
    struct spans spans;
    struct crashes crashes;
    struct LIST(struct stage_failure) failures;
    struct findings findings;
    struct LIST(struct stage) overdue; /* those that have run for long */
    struct words headers;              /* each once, if the shim options ask for them */
};

/* The one entry that goes the other way: the call writes it before nvcc starts. */
void journal_drafts(const char *path, const struct drafts *drafts, int64_t publisher);
void journal_span(const char *path, const struct span *span);
void journal_crash(const char *path, const struct crash *crash);
void journal_failure(const char *path, const struct stage_failure *failure);
void journal_finding(const char *path, const struct finding *finding);
void journal_overdue(const char *path, struct stage stage);
void journal_headers(const char *path, const struct words *headers);
void journal_users_program(const char *path);

/* Whether a stage has reported that under the rule. */
bool journal_has(const struct journal *journal, enum finding_kind kind, const char *rule);

struct journal journal_parse(const char *content);
struct journal journal_read(const char *path);

#endif
