/* What a command is for: what it reads, what it makes, and who is asking. */
#ifndef NVCC_SAFE_UNIT_H
#define NVCC_SAFE_UNIT_H

#include "wrapper/cuda/command.h"

enum input_kind {
    INPUT_CUDA,
    INPUT_HOST_SOURCE,
    INPUT_PTX,
    INPUT_BINARY, /* an object, archive, cubin or fat binary */
    INPUT_OTHER,
};

/* By its extension. */
enum input_kind input_kind_of(const char *path);

enum mode {
    MODE_INFORM,      /* --version, --help, or no input at all */
    MODE_PREPROCESS,  /* -E, -M */
    MODE_VIRTUAL,     /* -ptx, -ltoir, -optix-ir, -tilebc: for one virtual architecture */
    MODE_CUBIN,       /* for one real architecture */
    MODE_COMPILE,     /* -c, -dc, -fatbin, -lib */
    MODE_DEVICE_LINK, /* -dlink */
    MODE_LINK,        /* a program or shared library, with a device link on the way */
};

enum host_family { HOST_GCC, HOST_CLANG, HOST_MSVC };

/* A build system reads a probe's output, and draws conclusions from its success. */
enum probe {
    PROBE_NONE,
    PROBE_IDENTITY, /* which compiler is this, and does it work? */
    PROBE_FEATURE,  /* does it accept this flag or this code? */
};

struct unit {
    enum mode mode;
    enum probe probe;
    enum host_family host;
    const char *host_compiler; /* as named: a program or a folder */
    struct words sources;      /* CUDA, host and PTX */
    struct words binaries;
    bool has_cuda_source;
    bool has_device_source; /* CUDA or PTX */
    bool reads_stdin;
    bool relocatable;
    bool forwards_unknown;
    bool forwards_slashes; /* on Windows, /x is an unknown option and not a file */
    bool runs_program;
};

struct unit_surroundings {
    const char *cwd;
    const char *host_compiler; /* what nvcc uses when -ccbin is not given */
};

struct unit unit_describe(const struct command *command, const struct unit_surroundings *around);
/* For people: its first source, or else what it links. */
const char *unit_name(const struct unit *unit, const struct command *command);
/* The files that nvcc will write, as far as they are known. */
struct words unit_outputs(const struct unit *unit, const struct command *command);

#endif
