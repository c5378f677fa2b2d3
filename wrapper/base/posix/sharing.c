#include "wrapper/base/sharing.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Such a group has its user's name. A container may know neither, and then the numbers must do. */
static bool is_private_group(gid_t gid, uid_t uid)
{
    const struct passwd *user = getpwuid(uid);
    const struct group *group = getgrgid(gid);
    if (!user || !group)
        return !user && !group && gid == uid;
    for (char *const *member = group->gr_mem; *member; member++)
        if (!str_equal(*member, user->pw_name))
            return false;
    return user->pw_gid == gid && str_equal(group->gr_name, user->pw_name);
}

static bool only_owner_writes(const char *path, const struct stat *status)
{
    if (!(status->st_mode & (S_IWGRP | S_IWOTH)))
        return true;
    /* With an access list, the group's bits stand for all the users that it names. */
    return !(status->st_mode & S_IWOTH) && getxattr(path, "system.posix_acl_access", NULL, 0) < 0 &&
           is_private_group(status->st_gid, status->st_uid);
}

bool sharing_trusts(const char *path)
{
    struct stat file;
    struct stat folder;
    if (stat(path, &file) != 0 || !only_owner_writes(path, &file))
        return false;
    if (file.st_uid == geteuid() || file.st_uid == 0)
        return true;
    /* Whoever owns that folder can already change all that root builds below it. */
    return geteuid() == 0 && stat(path_parent(path), &folder) == 0 &&
           folder.st_uid == file.st_uid && !(folder.st_mode & S_IWOTH);
}

bool sharing_has_locks(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return true;
    struct flock range = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_len = 1};
    const bool refused = fcntl(fd, F_GETLK, &range) != 0 &&
                         (errno == ENOLCK || errno == ENOSYS || errno == EOPNOTSUPP);
    (void)close(fd);
    return !refused;
}
