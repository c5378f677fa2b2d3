/* Files and folders. One implementation per platform. After a failure, file_error() says why. */
#ifndef NVCC_SAFE_FILE_H
#define NVCC_SAFE_FILE_H

#include "wrapper/base/words.h"

#include <stdio.h>

enum file_kind { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_OTHER };

struct file_info {
    enum file_kind kind;
    bool is_link; /* the rest describes what the link leads to */
    bool trusted; /* this user or root owns it, and nobody else can write it */
    uint64_t size;
    int64_t modified_ns;
    uint64_t device;
    uint64_t inode;
};

const char *file_error(void);

struct file_info file_info(const char *path);
bool file_exists(const char *path);
bool file_same(const char *a, const char *b);
bool file_is_program(const char *path);
/* On NFS or another network file system. */
bool file_is_remote(const char *path);
/* Changes when the file is replaced or rewritten. */
const char *file_stamp(const char *path);
/* Absolute, with all links resolved, or NULL. */
const char *file_resolve(const char *path);
/* Where a link points, or NULL. */
const char *file_read_link(const char *path);
/* Every program of that name on PATH, in order. A name with a folder is looked for only there. */
struct words file_find_programs(const char *name);
/* The names in a folder, sorted. */
struct words file_list(const char *folder);

/* As fopen, for a UTF-8 name. Children do not inherit the stream. */
FILE *file_open(const char *path, const char *mode);
bool file_seek(FILE *stream, uint64_t offset);
/* A path in the temporary folder that no other call returns. Nothing is made there. */
const char *file_temporary_name(const char *suffix);
/* An empty, nameless, unbuffered file in the temporary folder, or NULL. */
FILE *file_scratch(void);

/*
 * If this descriptor of ours reads from a pipe, drains the pipe into a nameless file that takes its
 * place. Returns false if there was no room for one. Any other descriptor is left as it is.
 */
bool file_hold_pipe(int descriptor);

/* Appends the file to `content`. Fails if it has more than `limit` bytes. */
bool file_read(const char *path, size_t limit, struct text *content);

/*
 * The same for a large file that is only searched, with no copy where the system can map it. The
 * text must not be grown, nor read once the file has been written to.
 */
bool file_view(const char *path, size_t limit, struct text *content);

/* What we create is for the user alone: it may hold their source code. */
enum file_use { FILE_DATA, FILE_SCRIPT };
/* Writes beside the file and renames, so a reader sees all of it or none. */
bool file_write(const char *path, const void *data, size_t size, enum file_use use);
/* Writes into the file that is there, which keeps its mode and its links. */
bool file_overwrite(const char *path, const void *data, size_t size);
/* One append is never interleaved with another process's. */
bool file_append(const char *path, const char *string);
bool file_make_folders(const char *path);
/* The same, but the umask decides who else may use them. */
bool file_make_shared_folders(const char *path);
bool file_rename(const char *from, const char *to);
/* Makes `path` a symbolic link to `target`, in place of any link that is there. */
bool file_link(const char *target, const char *path);
/* Removes a file, or a folder with all it holds. Follows no link. */
bool file_remove(const char *path);

/* A nameless file that this user's processes can open by the returned path while we live. */
const char *file_shared_scratch(void);
/* Another name for an existing file, made of plain characters and valid while we live. */
const char *file_plain_alias(const char *path);
/*
 * The same, for good: a link in a folder of this user's under /tmp. NULL if none can be made. On
 * Windows it is a copy, or the path itself if that is plain.
 */
const char *file_lasting_alias(const char *path);

#endif
