/* What the readers of the single formats share. Private to this folder. */
#ifndef NVCC_SAFE_PARTS_H
#define NVCC_SAFE_PARTS_H

#include "wrapper/binary/binary.h"

/* A stretch of a file, or of memory. Every read is checked against it. */
struct region {
    FILE *stream;
    uint64_t start;
    uint64_t size;
    const char *memory; /* in place of the stream */
};

struct region region_of_text(const struct text *text);
bool region_part(struct region whole, uint64_t offset, uint64_t size, struct region *part);
bool region_read(struct region region, uint64_t offset, void *buffer, size_t size);
/* The string at the offset, cut to fit the buffer. Empty if it cannot be read. */
void region_read_name(struct region region, uint64_t offset, char *name, size_t room);
uint64_t little_endian(const uint8_t *bytes, size_t size);

struct scan {
    const struct binary_visitor *visitor;
    const char *member;
    const char *error;
    int depth;                           /* of archives in archives */
    struct LIST(struct region) sections; /* of fat binaries, that were read in the current file */
};

enum binary_result scan_damaged(struct scan *scan, const char *cause);
/* Of any kind. The path is for finding the members of a thin archive, and may be NULL. */
enum binary_result scan_file(struct scan *scan, struct region file, const char *path);
/* For a binary that we have no reader for: foreign, unless a search shows device code in it. */
enum binary_result scan_unknown(struct scan *scan, struct region file);
enum binary_result archive_scan(struct scan *scan, struct region file, const char *path);

/* What a host file says about the fat binary at an address. */
struct landmark {
    uint64_t address;
    const char *source; /* may be NULL */
    bool device_link;
};

/* A host file's section of fat binaries. */
struct code_section {
    struct region contents;
    uint64_t address;
    bool relocatable;
    bool file_has_relocatable;
    bool only_device_link; /* the file has one fat binary, and that is a device link */
    struct LIST(struct landmark) landmarks;
};

/* Notes the device links in the table through which the runtime finds the fat binaries. */
void fat_read_wrappers(struct region wrappers, struct code_section *section);
/* Visits the fat binaries that lie anywhere else in the file, as an array in its data does. */
enum binary_result fat_search(struct scan *scan, struct region file);
enum binary_result fat_scan(struct scan *scan, struct code_section *section);

struct cubin {
    struct arch arch;
    bool relocatable;
    bool hollow;
    int cuda_major;
};

/* False if it is no whole cubin. */
bool elf_read_cubin(struct region file, struct cubin *cubin);
enum binary_result elf_scan(struct scan *scan, struct region file);

/* A Windows program, library or object, or else BINARY_FOREIGN. */
enum binary_result coff_scan(struct scan *scan, struct region file);

#endif
