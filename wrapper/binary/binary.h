/*
 * Finds the device code in objects, programs, libraries (ELF, PE and COFF), archives, cubins and
 * fat binaries. Unless a search is asked for, only headers are read, so time and memory do not
 * depend on the size of the code or its compression.
 */
#ifndef NVCC_SAFE_BINARY_H
#define NVCC_SAFE_BINARY_H

#include "wrapper/cuda/arch.h"

#include <stdio.h>

enum packing { PACKING_NONE, PACKING_LZ4, PACKING_ZSTD };

/* Where an image of a fat binary lies in the stream that was scanned. */
struct stored {
    uint64_t start;
    uint64_t size;
    uint64_t unpacked_size;
    enum packing packing;
};

struct image {
    struct code code;
    struct version version; /* for PTX, its ISA version */
    struct stored stored;
};

/* The code of one compiled unit, for each of its targets. The driver loads one image of it. */
struct fat_binary {
    const char *member; /* the archive member that holds it, or NULL */
    const char *source; /* its source's name without the extension, if asked for and kept */
    bool relocatable;   /* input for a device link, which cannot be loaded as it is */
    bool device_link;   /* the result of one; nvcc makes one for every program that it links */
    bool hollow;        /* known to hold no kernel and no variable, so nothing ever loads it */
    int cuda_major;     /* it was made by this CUDA or a later one; 0 if unknown */
    struct LIST(struct image) images;
};

struct binary_visitor {
    void (*visit)(const struct fat_binary *found, void *context);
    void *context;
    bool wants_sources;    /* costs a pass over the symbol table */
    bool searches_foreign; /* for device code, at the cost of reading the whole file */
    const char *name;      /* of the file, if it is to be read as PTX where that ends in .ptx */
};

enum binary_result {
    BINARY_READ,    /* it may still hold no device code */
    BINARY_FOREIGN, /* not a kind of file that we know */
    BINARY_DAMAGED, /* or it holds device code that we cannot read; *error says which */
};

/* By the first bytes and the name. If not, a scan would find it foreign. */
bool binary_may_hold_code(const char *head, size_t size, const char *name);

enum { BINARY_MARK_SIZE = 8 };

/* Where the first fat binary starts in these bytes, or NULL. */
const char *binary_find_mark(const char *bytes, size_t size);

#define BINARY_UNREAD_CODE                                                                         \
    "it holds device code, but is not a supported kind of file: "                                  \
    "64-bit ELF with a section table, PE or COFF"

/* The path is for finding the members of a thin archive, and may be NULL. */
enum binary_result binary_scan_stream(FILE *stream, uint64_t size, const char *path,
                                      const struct binary_visitor *visitor, const char **error);
enum binary_result binary_scan(const char *path, const struct binary_visitor *visitor,
                               const char **error);

#endif
