// usage: compile KERNEL OPTION... [-- KERNEL OPTION...]
// Compiles kernels.cuh once for each KERNEL, all at the same time, with that macro defined. Then it writes N.ptx and
// N.cubin for compile number N. With RUN it also runs each result, and fails unless the kernel stores 1.
#include <cuda.h>
#include <fstream>
#include <iostream>
#include <nvrtc.h>
#include <string>
#include <thread>
#include <vector>

struct job {
    std::vector<const char *> options;
    nvrtcProgram program;
    nvrtcResult result;
};

template <class Size, class Get> static std::string fetch(nvrtcProgram program, Size get_size, Get get)
{
    size_t size = 0;
    std::string bytes(get_size(program, &size) ? 0 : size, 0);
    if (!bytes.empty())
        get(program, &bytes[0]);
    return bytes;
}

static bool runs(const std::string &image)
{
#ifdef RUN
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr out;
    void *arguments[] = {&out};
    int result = 0;
    return image.empty() ||
           !(cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
             cuModuleLoadData(&module, image.data()) || cuModuleGetFunction(&kernel, module, "k") ||
             cuMemAlloc(&out, 1024) || cuMemsetD8(out, 0, 1024) ||
             cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, NULL, arguments, NULL) || cuMemcpyDtoH(&result, out, 4) ||
             result != 1);
#else
    return true;
#endif
}

int main(int count, char **words)
{
    std::vector<job> jobs;
    for (int i = 1; i < count; i++) {
        jobs.push_back({{"-I" FOLDER, "-D"}});
        // This is the dead target for which the link adds the wrapper.
        for (; i < count && std::string(words[i]) != "--"; i++)
            jobs.back().options.push_back(std::string(words[i]) == "old" ? "-arch=compute_35" : words[i]);
        nvrtcCreateProgram(&jobs.back().program, "#include <kernels.cuh>", "k", 0, NULL, NULL);
    }
    std::vector<std::thread> threads;
    for (job &job : jobs)
        threads.emplace_back([&job] { job.result = nvrtcCompileProgram(job.program, job.options.size(), job.options.data()); });
    for (std::thread &thread : threads)
        thread.join();
    int number = 0;
    for (job &job : jobs) {
        const std::string name = std::to_string(++number);
        if (job.result)
            return std::cerr << fetch(job.program, nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str(), 1;
        const std::string ptx = fetch(job.program, nvrtcGetPTXSize, nvrtcGetPTX);
        const std::string cubin = fetch(job.program, nvrtcGetCUBINSize, nvrtcGetCUBIN);
        std::ofstream(name + ".ptx") << ptx.c_str();
        std::ofstream(name + ".cubin") << cubin;
        nvrtcDestroyProgram(&job.program);
        if (!runs(ptx) || !runs(cubin))
            return std::cerr << "kernel " << name << " is wrong\n", 1;
    }
}
