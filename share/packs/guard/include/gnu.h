/*
 * What the guard needs of gcc or clang, and of the system. It is pasted before report.h, at the top
 * of preprocessed C or C++, so it has no directives or macros, is valid C89, and reaches the C
 * library through labels. Weak definitions let all the units of a program or library share one
 * copy.
 */
typedef __typeof__(sizeof 0) nvcc_safe_size;

struct _IO_FILE;
extern struct _IO_FILE *nvcc_safe_stderr __asm__("stderr");
extern int nvcc_safe_fputs(const char *, struct _IO_FILE *) __asm__("fputs");
extern char *nvcc_safe_getenv(const char *) __asm__("getenv");
extern const char *nvcc_safe_error_string(unsigned) __asm__("cudaGetErrorString");

extern const char *nvcc_safe_last_kernel __asm__("nvcc_safe_last_kernel");
__attribute__((weak, visibility("hidden"))) const char *nvcc_safe_last_kernel = 0;

__attribute__((weak, visibility("hidden"))) void
nvcc_safe_report(const char *what, const char *sizes, unsigned status, const char *name,
                 const char *cause) __asm__("nvcc_safe_report");
__attribute__((weak, visibility("hidden"))) unsigned
nvcc_safe_driver_call(const char *what, unsigned status) __asm__("nvcc_safe_driver_call");
__attribute__((weak, visibility("hidden"))) unsigned
nvcc_safe_runtime_call(const char *what, unsigned status) __asm__("nvcc_safe_runtime_call");

static void nvcc_safe_print(const char *line)
{
    nvcc_safe_fputs(line, nvcc_safe_stderr);
}

static const char *nvcc_safe_variable(const char *name, char *room, unsigned size)
{
    (void)room;
    (void)size;
    return nvcc_safe_getenv(name);
}

/* Stores the key if the slot is empty, and returns what it held. */
static unsigned nvcc_safe_claim(unsigned *slot, unsigned key)
{
    return __sync_val_compare_and_swap(slot, 0U, key);
}

static const char *nvcc_safe_last_launched(void)
{
    return __atomic_load_n(&nvcc_safe_last_kernel, 0 /* relaxed */);
}
