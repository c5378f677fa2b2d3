/* What the log keeps about one call, and its form as one line of JSON. */
#ifndef NVCC_SAFE_RECORD_H
#define NVCC_SAFE_RECORD_H

#include "wrapper/cuda/stage.h"

enum outcome {
    OUTCOME_OK,
    OUTCOME_RECOVERED, /* crashed, then succeeded */
    OUTCOME_FAILED,
    OUTCOME_CRASHED,
    OUTCOME_COUNT,
};

/* A change that was made, or a warning that was given. */
struct change {
    const char *rule;
    const char *detail; /* what was done to this command */
    const char *reason;
    const char *fix;  /* may be NULL */
    const char *file; /* of a warning that is about one place, or NULL */
    unsigned line;
};

struct changes LIST(struct change);

/* A place in the source that a rule is about. */
struct site {
    const char *rule;
    const char *file; /* as the compiler names it; "" for the unit as a whole */
    unsigned line;    /* 0 if it is not known */
    const char *words;
};

struct sites LIST(struct site);

/* What a rule did to the words of a command. */
struct flag_change {
    const char *rule;
    const char *old; /* NULL if the words were added */
    struct words with;
};

struct flag_changes LIST(struct flag_change);

enum crash_nature {
    CRASH_FLAKY,      /* it went away, or its message changed */
    CRASH_REPEATABLE, /* the same every time */
    CRASH_MEMORY,
    CRASH_UNTRIED, /* it was not run again */
    CRASH_NATURE_COUNT,
};

struct crash {
    struct stage stage;
    enum crash_nature nature;
    const char *message;
    int64_t time_us;
    int reruns;
    bool overcome;          /* a rerun got past it */
    const char *workaround; /* the option that did it, or NULL */
    const char *bundle;     /* NULL if none could be written */
};

struct crashes LIST(struct crash);

/* One run of one stage. */
struct span {
    struct stage stage;
    int64_t start_us;
    int64_t duration_us;
    int64_t peak_kb;
    int status;
};

struct spans LIST(struct span);

struct written_file {
    const char *path;
    int64_t modified_us;
};

struct written_files LIST(struct written_file);

/* One thing outside the project that can change a result, such as the toolkit or a variable. */
struct surrounding {
    const char *name;
    const char *value; /* a short hash, where the value itself may be private */
};

struct surroundings LIST(struct surrounding);

#define SURROUNDING_TOOLKIT "toolkit"
#define SURROUNDING_HOST_COMPILER "host compiler"

enum { MOST_DIGESTS = 200 };

/* A short hash of a file's contents. */
const char *file_digest(const struct text *content);

/* What shows whether two calls had the same input, and why their results may still differ. */
struct call_inputs {
    const char *command;  /* a hash that is the same in every checkout; NULL if nothing is known */
    const char *files;    /* a hash of the sources, the project's headers and what is linked */
    struct words digests; /* of the sources and the first headers, one by one */
    struct written_files newest; /* the last few of those files to be written */
    const char *missing;         /* the file or folder/ that a failed call lacked, or NULL */
    struct words outputs;
    struct surroundings surroundings;
    int64_t build_start_us; /* 0 unless the build is a `run` */
    bool could_not_write;
};

/* Starts the error of a call that compiled, and that the setting `werror` made fail. */
#define ERROR_OF_WERROR "`werror` is on, and there is a warning: "

/* Starts the error of a call that compiled, and whose program then failed under --run. */
#define ERROR_OF_PROGRAM "the program that it built ended with "

struct record {
    int64_t id;                   /* in this log; 0 until it is stored */
    const char *uid;              /* the same in every log that it is imported into */
    const char *version, *commit; /* of nvcc-safe; NULL in a record from before 0.2.0 */
    int64_t start_us;
    int64_t duration_us;
    int64_t peak_kb;
    int64_t memory_kb; /* the machine's; asked for only after a crash, otherwise 0 */
    const char *host;
    const char *cwd;
    const char *project;
    const char *build; /* NULL for a call that is part of no build */
    const char *unit;
    bool probe;
    struct words argv;       /* as we were given it, the real compiler first */
    struct words final_argv; /* as it last ran; empty if unchanged */
    const char *toolkit;     /* its version, or NULL */
    struct words gpus;       /* the wanted ones */
    enum outcome outcome;
    int status;
    int attempts;
    const char *error; /* the line that decided a failure, or NULL */
    struct changes changes;
    struct changes warnings;
    bool legacy_on;  /* the setting `legacy` was on */
    bool has_places; /* the first release kept none of the next three */
    bool supervised; /* so edits could act inside the stages */
    struct sites places;
    struct flag_changes flags;
    struct crashes crashes;
    struct spans stages;
    struct call_inputs inputs;
};

const char *outcome_name(enum outcome outcome);
bool outcome_from_name(const char *name, enum outcome *outcome);
const char *crash_nature_name(enum crash_nature nature);
bool crash_nature_from_name(const char *name, enum crash_nature *nature);

/* The bundle of its last crash that has one, or NULL. */
const char *record_bundle(const struct record *record);

/* Without `id`, which the log adds. */
const char *record_to_json(const struct record *record);
void changes_to_json(struct text *json, const char *key, const struct changes *changes);

#endif
