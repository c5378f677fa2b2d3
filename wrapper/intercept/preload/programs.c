#include "wrapper/intercept/preload/programs.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The linker defines it in every library. */
extern const Elf64_Ehdr own_header __asm__("__ehdr_start") __attribute__((visibility("hidden")));

/* Not access() or stat(), which this library may be answering. */
bool program_is_runnable(const char *path)
{
    const int saved = errno;
    struct stat status;
    const bool runnable = syscall(SYS_faccessat, AT_FDCWD, path, X_OK) == 0 &&
                          fstatat(AT_FDCWD, path, &status, 0) == 0 && S_ISREG(status.st_mode);
    errno = saved;
    return runnable;
}

bool program_is_this_process(const char *path)
{
    struct stat named;
    struct stat running;
    return fstatat(AT_FDCWD, path, &named, 0) == 0 &&
           fstatat(AT_FDCWD, "/proc/self/exe", &running, 0) == 0 &&
           named.st_dev == running.st_dev && named.st_ino == running.st_ino;
}

const char *program_on_path(const char *name, char found[PATH_MAX])
{
    const char *folder = getenv("PATH");
    /* glibc's confstr(_CS_PATH). */
    for (folder = folder ? folder : "/bin:/usr/bin"; folder;) {
        const size_t size = strcspn(folder, ":");
        if (size + strlen(name) + sizeof "./" <= PATH_MAX) {
            char *end = size ? mempcpy(found, folder, size) : stpcpy(found, ".");
            (void)stpcpy(stpcpy(end, "/"), name);
            if (program_is_runnable(found))
                return found;
        }
        folder = folder[size] ? folder + size + 1 : NULL;
    }
    return NULL;
}

/* Where the name of its dynamic loader is. 0 in a static program. */
static off_t loader_place(int fd, const unsigned char *header)
{
    Elf64_Ehdr wide;
    Elf32_Ehdr narrow;
    memcpy(&wide, header, sizeof wide);
    memcpy(&narrow, header, sizeof narrow);
    const bool is_wide = header[EI_CLASS] == ELFCLASS64;
    /* It must come before the segments that are loaded, so it is among the first. */
    union {
        Elf64_Phdr wide[8];
        Elf32_Phdr narrow[8];
    } segments = {0};
    const size_t count = is_wide ? wide.e_phnum : narrow.e_phnum;
    if (pread(fd, &segments, sizeof segments, (off_t)(is_wide ? wide.e_phoff : narrow.e_phoff)) < 0)
        return 0;
    for (size_t i = 0; i < count && i < sizeof segments.wide / sizeof *segments.wide; i++)
        if ((is_wide ? segments.wide[i].p_type : segments.narrow[i].p_type) == PT_INTERP)
            return (off_t)(is_wide ? segments.wide[i].p_offset : segments.narrow[i].p_offset);
    return 0;
}

/* A static program loads nothing, and passes the variable on to its children. */
static bool elf_can_preload(int fd, const unsigned char *header)
{
    const off_t place = loader_place(fd, header);
    if (!place)
        return true;
    char loader[256] = "";
    return header[EI_CLASS] == own_header.e_ident[EI_CLASS] &&
           memcmp(header + offsetof(Elf64_Ehdr, e_machine), &own_header.e_machine,
                  sizeof own_header.e_machine) == 0 &&
           !(pread(fd, loader, sizeof loader - 1, place) > 0 && strstr(loader, "ld-musl"));
}

static bool can_preload(const char *path, int scripts_left)
{
    const int fd = program_is_runnable(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return true;
    /* As much as Linux reads of a #! line. */
    char start[256 + 1] = "";
    const bool is_elf =
        read(fd, start, sizeof start - 1) > 0 && memcmp(start, ELFMAG, SELFMAG) == 0;
    const bool can = !is_elf || elf_can_preload(fd, (const unsigned char *)start);
    (void)close(fd);
    if (strncmp(start, "#!", 2) != 0 || !scripts_left)
        return can;
    char *interpreter = start + 2 + strspn(start + 2, " \t");
    interpreter[strcspn(interpreter, " \t\n")] = '\0';
    return can_preload(interpreter, scripts_left - 1);
}

bool program_can_preload(const char *path)
{
    enum { MOST_SCRIPTS = 4 };
    const int saved = errno;
    const bool can = can_preload(path, MOST_SCRIPTS);
    errno = saved;
    return can;
}
