/*
 * A child's output, held until it has been judged. Memory use is bounded: what does not fit goes to
 * a scratch file. If that fails too, the output is released, so none of it is ever lost.
 */
#ifndef NVCC_SAFE_OUTPUT_H
#define NVCC_SAFE_OUTPUT_H

#include "wrapper/base/text.h"

#include <stdio.h>

enum stream { STREAM_OUT, STREAM_ERR, STREAM_COUNT };

struct spool {
    struct text head;
    FILE *rest;
    uint64_t rest_size;
};

/* All zeros is an empty output. */
struct output {
    struct spool streams[STREAM_COUNT];
    bool released; /* already shown, so the run that made it cannot be discarded */
    bool captured; /* for us to read: never shown, but cut short where it cannot be held */
    bool echoed;   /* shown as it comes, and held as well for us to read */
    bool truncated;
    const char *undelivered; /* why our own stdout did not take all of it, or NULL */
};

void output_add(struct output *output, enum stream stream, const char *bytes, size_t size);
/* Writes what is held to our own streams. Whatever is added later goes straight through. */
void output_release(struct output *output);
/* Replaces a word in the first megabyte of each stream. */
void output_replace(struct output *output, const char *old, const char *with);
/* Forgets what is held. */
void output_discard(struct output *output);
/* Writes one stream to a file, whole. */
bool output_copy(const struct output *output, enum stream stream, FILE *to);
/* Appends one stream to a text, whole. */
bool output_read(const struct output *output, enum stream stream, struct text *text);
/* The first megabyte of one stream. */
const char *output_head(const struct output *output, enum stream stream);

enum { OUTPUT_LINE_LIMIT = 4096 };

/* Reads the lines of both streams, stderr first, without colours or links, and cut to the limit. */
struct output_reader {
    const struct output *output;
    size_t streams_done;
    uint64_t offset;
    char chunk[1 << 14];
    size_t chunk_size;
    size_t chunk_used;
    char line[OUTPUT_LINE_LIMIT + 1];
};

/* Start with `struct output_reader reader = {.output = output}`. NULL after the last line. */
const char *output_next_line(struct output_reader *reader);

#endif
