/*
 * Runs the edits on files: gives them their tools, reports their findings, and saves the results.
 */
#ifndef NVCC_SAFE_EDITING_H
#define NVCC_SAFE_EDITING_H

#include "wrapper/base/process.h"
#include "wrapper/edit/edit.h"
#include "wrapper/shim/shim_options.h"

enum { EDITED_FILE_LIMIT = 1 << 30 };

struct original {
    const char *path;
    struct text content;
};

/* It points into itself once begun, so it is never copied. */
struct editing {
    const struct shim_options *options;
    struct process reader; /* what reads the source: a front end */
    const char *source_path;
    struct text source;
    struct edit_tools tools;
    struct edit_subject subject;
    struct LIST(struct original) originals; /* of the files that the guard has changed */
    bool replaced;                          /* some edit has changed the text */
};

/* False unless it is a regular file within the limit. */
bool editing_read(const char *path, struct text *content);

struct process process_with_word_replaced(struct process process, const char *old,
                                          const char *with);
/* Runs it, and drops what it prints. */
bool helper_succeeds(struct process process);

/* False if the preprocessed source cannot be read. The subject is then an empty one. */
bool editing_begin(struct editing *editing, const char *name, int arch);

/* Writes them to the journal, and prints the warnings that are new to it. */
void findings_report(const struct shim_options *options, const struct findings *findings);

/*
 * Runs the edits that read that input, and writes the result to the path. Returns false if the
 * stage has to fail; the reason has then been printed or written to the journal.
 */
bool editing_run(struct editing *editing, enum edit_input input, const char *path);

/*
 * Runs the edits that go from the subject's PTX back to its source. If they change that, cicc runs
 * again, and its PTX takes the place of the first, in `ptx` and in the file. False as above.
 */
bool editing_compile_again(struct editing *cicc, const char *ptx_path, struct text *ptx);
/* The same for a cicc that makes no PTX, but only code for link-time optimisation. */
bool editing_repair_lto_code(struct editing *cicc);

#endif
