/* Stands in for the CUDA runtime, whose library the tests cannot have. Every request fails. */
#include <stddef.h>

struct sizes {
    unsigned x, y, z;
};

struct configuration {
    struct sizes grid, block;
    size_t shared;
    void *stream;
};

static struct configuration pushed;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the runtime's own names */
unsigned __cudaPushCallConfiguration(struct sizes grid, struct sizes block, size_t shared,
                                     void *stream)
{
    pushed = (struct configuration){grid, block, shared, stream};
    return 0;
}

int __cudaPopCallConfiguration(struct sizes *grid, struct sizes *block, size_t *shared,
                               void **stream)
{
    *grid = pushed.grid;
    *block = pushed.block;
    *shared = pushed.shared;
    *stream = pushed.stream;
    return 0;
}

#define ANSWERS(name, value)                                                                       \
    long long name(void)                                                                           \
    {                                                                                              \
        return value;                                                                              \
    }

ANSWERS(__cudaRegisterFatBinary, 0)
ANSWERS(__cudaRegisterFatBinaryEnd, 0)
ANSWERS(__cudaUnregisterFatBinary, 0)
ANSWERS(__cudaRegisterFunction, 0)
ANSWERS(__cudaInitModule, 0)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
ANSWERS(cudaMalloc, 2)
ANSWERS(cudaLaunchKernel, 9)
ANSWERS(cudaGetDevice, 1)
ANSWERS(cudaGetLastError, 1)
ANSWERS(cudaFuncGetAttributes, 1)
ANSWERS(cudaFuncSetAttribute, 1)

const char *cudaGetErrorString(void)
{
    return "no luck";
}

void work(void);

int main(void)
{
    work();
    return 0;
}
