#include "wrapper/config/install.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <string.h>

static const char *under_prefix(const char *folder, const char *name)
{
    const char *self = system_self();
    const char *beside = self ? path_parent(self) : "/usr/bin";
    /* On Windows the program is at the top of its folder. */
    return path_join(path_join(platform.windows ? beside : path_parent(beside), folder), name);
}

const char *install_data(const char *name)
{
    return under_prefix("share/nvcc-safe", name);
}

const char *install_helper(const char *name)
{
    const char *usual = under_prefix("lib/nvcc-safe", name);
    /* A wheel has them here, as `pip install --target` leaves out a folder named lib. */
    const char *in_wheel = under_prefix("libexec/nvcc-safe", name);
    return !file_exists(usual) && file_exists(in_wheel) ? in_wheel : usual;
}

const char *install_preload(const char *name)
{
    const char *library = install_helper(name);
    if (!file_exists(library))
        return NULL;
    /* LD_PRELOAD has no way to quote, and a server that keeps the variable may outlive us. */
    const char *plain = strpbrk(library, " :$") ? file_lasting_alias(library) : library;
    return plain ? plain : file_plain_alias(library);
}

/* The makefile defines it for this file alone, so that a new commit recompiles nothing else. */
#ifndef NVCC_SAFE_COMMIT
#define NVCC_SAFE_COMMIT "unknown"
#endif

const char *install_commit(void)
{
    return NVCC_SAFE_COMMIT;
}
