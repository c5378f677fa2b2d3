/* Here a new file takes its rights from its folder, and every file system has locks. */
#include "wrapper/base/sharing.h"

#include "wrapper/base/file.h"

bool sharing_trusts(const char *path)
{
    return file_info(path).trusted;
}

bool sharing_make_folders(const char *path)
{
    return file_make_folders(path);
}

bool sharing_has_locks(const char *path)
{
    (void)path;
    return true;
}
