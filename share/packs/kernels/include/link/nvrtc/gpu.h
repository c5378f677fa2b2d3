/* Asks the driver which GPU a program's code is for. The program need not be linked with it. */
#ifndef NVCC_SAFE_NVRTC_GPU_H
#define NVCC_SAFE_NVRTC_GPU_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

static bool find_in_driver(void *driver, const char *name, void *function)
{
    void *address = dlsym(driver, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address;
}

/* 90 for sm_90: the GPU of this thread's context, or else the first. 0 if there is none. */
static int current_gpu(void)
{
    enum { MAJOR = 75, MINOR = 76 };
    int (*start)(unsigned) = NULL;
    int (*get_current)(int *) = NULL;
    int (*get_device)(int *, int) = NULL;
    int (*get_attribute)(int *, int, int) = NULL;
    /* It stays loaded, since the driver cannot be shut down once it has started. */
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!driver || !find_in_driver(driver, "cuInit", (void *)&start) ||
        !find_in_driver(driver, "cuDeviceGet", (void *)&get_device) ||
        !find_in_driver(driver, "cuDeviceGetAttribute", (void *)&get_attribute) || start(0))
        return 0;
    int device = 0;
    const bool has_context =
        find_in_driver(driver, "cuCtxGetDevice", (void *)&get_current) && !get_current(&device);
    int major = 0;
    int minor = 0;
    if ((!has_context && get_device(&device, 0)) || get_attribute(&major, MAJOR, device) ||
        get_attribute(&minor, MINOR, device))
        return 0;
    return major * 10 + minor;
}

#endif
