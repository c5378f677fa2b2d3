/* A stand-in for NVML, with one GPU. The compiler's options say which, and under which driver. */
#include <stdio.h>

#ifndef GPU
#define GPU 90
#define CUDA 13000
#define BRANCH "580.10"
#endif

// NOLINTBEGIN(readability-identifier-naming)
int nvmlInit_v2(void)
{
    return 0;
}

int nvmlShutdown(void)
{
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = 1;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device)
{
    *device = NULL;
    return index != 0;
}

int nvmlDeviceGetCudaComputeCapability(const void *device, int *major, int *minor)
{
    *major = GPU / 10;
    *minor = GPU % 10;
    return device != NULL;
}

int nvmlDeviceGetName(const void *device, char *name, unsigned room)
{
    return device || snprintf(name, room, "Stand-in") < 0;
}

int nvmlSystemGetCudaDriverVersion(int *version)
{
    *version = CUDA;
    return 0;
}

int nvmlSystemGetDriverVersion(char *version, unsigned room)
{
    return snprintf(version, room, BRANCH) < 0;
}
// NOLINTEND(readability-identifier-naming)
