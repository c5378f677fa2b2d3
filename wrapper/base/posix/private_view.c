#include "wrapper/base/private_view.h"

#include "wrapper/base/text.h"

#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_setting(const char *path, const char *value)
{
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    const bool written = file >= 0 && write(file, value, strlen(value)) == (ssize_t)strlen(value);
    if (file >= 0)
        (void)close(file);
    return written;
}

/* In a user namespace the user keeps their own number, and may mount. */
static bool enter_own_namespace(void)
{
    const char *user = str_format("%u %u 1", geteuid(), geteuid());
    const char *group = str_format("%u %u 1", getegid(), getegid());
    return unshare(CLONE_NEWNS) == 0 || (unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
                                         write_setting("/proc/self/setgroups", "deny") &&
                                         write_setting("/proc/self/uid_map", user) &&
                                         write_setting("/proc/self/gid_map", group));
}

static bool replace(const char *folder, const char *with)
{
    return enter_own_namespace() && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
           mount(with, folder, NULL, MS_BIND, NULL) == 0;
}

/* A namespace cannot be left, so a child finds out first whether all steps are allowed. */
bool private_view_replace(const char *folder, const char *with)
{
    const pid_t child = fork();
    if (child == 0)
        _exit(replace(folder, with) ? 0 : 1);
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0 && replace(folder, with);
}
