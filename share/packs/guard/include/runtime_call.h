/* Follows report.h where a unit calls the runtime. A program that does not may not link to it. */
extern const char *nvcc_safe_error_string(unsigned) __asm__("cudaGetErrorString");

unsigned nvcc_safe_runtime_call(const char *what,
                                unsigned status) __asm__("nvcc_safe_runtime_call");

__attribute__((weak, visibility("hidden"))) unsigned nvcc_safe_runtime_call(const char *what,
                                                                            unsigned status)
{
    if (status)
        nvcc_safe_report(what, "", status, nvcc_safe_error_string(status), 0);
    return status;
}
