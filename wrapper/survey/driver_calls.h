/*
 * What we call of NVIDIA's driver. Its own headers come only with a toolkit, which building
 * nvcc-safe must not need, so tests/cli/driver_calls.sh compiles these beside them. Each function
 * returns an enumeration, in which 0 is success.
 */
#ifndef NVCC_SAFE_DRIVER_CALLS_H
#define NVCC_SAFE_DRIVER_CALLS_H

struct nvmlDevice_st;

unsigned nvmlInit_v2(void);
unsigned nvmlDeviceGetCount_v2(unsigned *count);
unsigned nvmlDeviceGetHandleByIndex_v2(unsigned index, struct nvmlDevice_st **device);
unsigned nvmlDeviceGetCudaComputeCapability(struct nvmlDevice_st *device, int *major, int *minor);
unsigned nvmlDeviceGetName(struct nvmlDevice_st *device, char *name, unsigned size);
unsigned nvmlSystemGetDriverVersion(char *version, unsigned size);
unsigned nvmlSystemGetCudaDriverVersion(int *version);

unsigned cuInit(unsigned flags);
unsigned cuDriverGetVersion(int *version);
unsigned cuDeviceGetCount(int *count);
unsigned cuDeviceGet(int *device, int ordinal);
unsigned cuDeviceGetAttribute(int *value, unsigned attribute, int device);
unsigned cuDeviceGetName(char *name, int size, int device);

/* These errors say that there is no GPU. Any other may pass. */
enum { NVML_NO_DRIVER = 9, CUDA_STUB_LIBRARY = 34, CUDA_NO_DEVICE = 100 };
enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

#endif
