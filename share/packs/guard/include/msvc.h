/*
 * What gnu.h gives, for MSVC, which gets the guard only in C++. Inline definitions let all the
 * units share one copy. The unit may declare the system's functions later, so the types are exactly
 * those of windows.h. The C library's differ from one version and one way of linking to the next.
 */
#pragma comment(lib, "kernel32")

typedef decltype(sizeof 0) nvcc_safe_size;

struct _OVERLAPPED;
namespace nvcc_safe_system
{
extern "C" {
__declspec(dllimport) void *__stdcall GetStdHandle(unsigned long);
__declspec(dllimport) int __stdcall WriteFile(void *, const void *, unsigned long, unsigned long *,
                                              ::_OVERLAPPED *);
__declspec(dllimport) unsigned long __stdcall GetEnvironmentVariableA(const char *, char *,
                                                                      unsigned long);
}
} // namespace nvcc_safe_system
extern "C" long __cdecl _InterlockedCompareExchange(long volatile *, long, long);
#pragma intrinsic(_InterlockedCompareExchange)

__declspec(selectany) const char *volatile nvcc_safe_last_kernel = 0;

__declspec(noinline) inline void nvcc_safe_report(const char *what, const char *sizes,
                                                  unsigned status, const char *name,
                                                  const char *cause);
inline unsigned nvcc_safe_driver_call(const char *what, unsigned status);
inline unsigned nvcc_safe_runtime_call(const char *what, unsigned status);
/* msvc_end.h defines it, once the toolkit's types are known. */
inline const char *nvcc_safe_error_string(unsigned status);

static void nvcc_safe_print(const char *line)
{
    const unsigned long standard_error = 0xfffffff4;
    unsigned long size = 0;
    while (line[size])
        size++;
    nvcc_safe_system::WriteFile(nvcc_safe_system::GetStdHandle(standard_error), line, size, &size,
                                0);
}

static const char *nvcc_safe_variable(const char *name, char *room, unsigned size)
{
    const unsigned long found = nvcc_safe_system::GetEnvironmentVariableA(name, room, size);
    return found && found < size ? room : 0;
}

static unsigned nvcc_safe_claim(unsigned *slot, unsigned key)
{
    return (unsigned)_InterlockedCompareExchange((long volatile *)slot, (long)key, 0);
}

static const char *nvcc_safe_last_launched(void)
{
    return nvcc_safe_last_kernel;
}
