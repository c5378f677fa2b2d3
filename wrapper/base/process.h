/* Child processes. One implementation per platform. No shell is ever involved. */
#ifndef NVCC_SAFE_PROCESS_H
#define NVCC_SAFE_PROCESS_H

#include "wrapper/base/output.h"
#include "wrapper/base/words.h"

enum process_streams {
    /* The child has our own streams. */
    STREAMS_INHERITED,
    /*
     * stdout and stderr are held, and imitate ours: a terminal where we have a terminal, and one
     * stream (held as stderr) where ours are one, so that their order is kept.
     */
    STREAMS_HELD,
    /* stdout and stderr are held apart, for us to read, and stdin is empty. */
    STREAMS_CAPTURED,
};

struct process {
    struct words argv;
    const char *program;      /* the file to run; NULL looks argv[0] up on PATH */
    struct words environment; /* NAME=value sets a variable, NAME alone unsets it */
    const char *folder;       /* NULL for our own */
    const struct text *input; /* stdin, if not NULL */
    enum process_streams streams;
    int timeout_ms; /* 0 for none */
    /* Asked whenever held output arrives: true releases it. May be NULL. */
    bool (*should_release)(const void *context);
    /* Called about once a second when it has run for that long. 0 for never. */
    int patience_ms;
    void (*when_overdue)(const void *context);
    /*
     * Called after `watch_ms` unless that is 0, and then after as many milliseconds as it returns.
     * If it returns 0, the child is stopped. Not on Windows.
     */
    int watch_ms;
    int (*watch)(const void *context);
    const void *context;
};

/* How a process ended, in terms that mean the same on every platform. */
enum ending {
    ENDED_EXIT,        /* by itself */
    ENDED_FAULT,       /* a bad access, an abort, an illegal instruction */
    ENDED_KILLED,      /* from outside with no warning, as when memory runs out */
    ENDED_FILE_LIMIT,  /* it wrote a file larger than is allowed */
    ENDED_STOPPED,     /* somebody asked it to stop, or its time was up */
    ENDED_NOT_STARTED, /* `description` says why */
};

struct process_end {
    enum ending ending;
    int status;              /* as a shell reports it: 128 + N for signal N */
    int signal;              /* 0 if none */
    const char *description; /* NULL for ENDED_EXIT */
    int64_t peak_kb;         /* the largest resident size of it or a descendant */
    int64_t pid;
};

/* Runs a child to its end. `output` may be NULL for STREAMS_INHERITED. */
struct process_end process_run(const struct process *process, struct output *output);

/* Becomes the child. Returns, with ENDED_NOT_STARTED, only if that fails. */
struct process_end process_replace(const struct process *process);

/* Ends this process the way that another one ended. */
_Noreturn void process_exit_like(const struct process_end *end);

/*
 * From now on Ctrl-C, SIGTERM and their like do not end us. They end every descendant of the
 * process_run() in progress, and no further child starts. The caller cleans up, then calls
 * process_exit_if_interrupted().
 */
void process_catch_interrupts(void);
bool process_interrupted(void);
void process_exit_if_interrupted(void);

static inline bool process_succeeded(const struct process_end *end)
{
    return end->ending == ENDED_EXIT && end->status == 0;
}

#endif
