/* Follows report.h where a unit calls the runtime. A program that does not may not link to it. */
unsigned nvcc_safe_runtime_call(const char *what, unsigned status)
{
    if (status)
        nvcc_safe_report(what, "", status, nvcc_safe_error_string(status), 0);
    return status;
}
