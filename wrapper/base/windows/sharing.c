/* Here every file system has locks. */
#include "wrapper/base/sharing.h"

#include "wrapper/base/file.h"

bool sharing_trusts(const char *path)
{
    return file_info(path).trusted;
}

bool sharing_has_locks(const char *path)
{
    (void)path;
    return true;
}
