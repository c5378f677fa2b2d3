#include "wrapper/base/machine.h"

#include "wrapper/base/windows/win32.h"

int64_t machine_memory_kb(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    uint64_t bytes = GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
    /* A container's limit is that of its job. */
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job = {0};
    if (QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job,
                                  NULL) &&
        (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY) &&
        job.JobMemoryLimit < bytes)
        bytes = job.JobMemoryLimit;
    return (int64_t)(bytes / 1024);
}

struct free_memory machine_free_memory(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    if (!GlobalMemoryStatusEx(&status))
        return (struct free_memory){0};
    const int64_t total_kb = machine_memory_kb();
    const int64_t free_kb = (int64_t)(status.ullAvailPhys / 1024);
    return (struct free_memory){free_kb < total_kb ? free_kb : total_kb, total_kb};
}

uint64_t machine_memory_group(void)
{
    return 0;
}

int64_t machine_descendants_kb(void)
{
    return 0;
}

bool machine_volume(const char *folder, struct volume *volume)
{
    ULARGE_INTEGER available;
    /* A share's name must end with a backslash. */
    const wchar_t *path = to_wide_path(str_format("%s/", folder));
    if (!win32_check(GetDiskFreeSpaceExW(path, &available, NULL, NULL)))
        return false;
    *volume = (struct volume){.free_bytes = available.QuadPart, .runs_programs = true};
    return true;
}
