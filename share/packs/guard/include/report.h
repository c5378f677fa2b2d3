/*
 * The part of the guard that prints. It is pasted at the top of preprocessed C or C++, so it has no
 * directives or macros, is valid C89, and reaches the C library through labels. Weak definitions
 * let all the units of a program or library share one copy.
 */
struct _IO_FILE;
extern struct _IO_FILE *nvcc_safe_stderr __asm__("stderr");
extern int nvcc_safe_fputs(const char *, struct _IO_FILE *) __asm__("fputs");
extern char *nvcc_safe_getenv(const char *) __asm__("getenv");

extern const char *nvcc_safe_last_kernel __asm__("nvcc_safe_last_kernel");
__attribute__((weak, visibility("hidden"))) const char *nvcc_safe_last_kernel = 0;

/* `what` failed for `cause`, which may be null. `name` is the status in words. */
void nvcc_safe_report(const char *what, const char *sizes, unsigned status, const char *name,
                      const char *cause) __asm__("nvcc_safe_report");
/* Takes the result of a call that the program ignores, and returns it. */
unsigned nvcc_safe_driver_call(const char *what, unsigned status) __asm__("nvcc_safe_driver_call");

/* After one of these, every call fails until the process ends. */
static int nvcc_safe_is_kernel_fault(unsigned status)
{
    return status == 700 || status == 702 || status == 710 || (status >= 714 && status <= 719);
}

static int nvcc_safe_lacks_gpu(unsigned status)
{
    return status == 34 || status == 35 || status == 100 || status == 803 || status == 804;
}

/* An unfinished query, a call during exit and a repeated request for peer access do no harm. */
static int nvcc_safe_is_harmless(unsigned status)
{
    return status == 600 || status == 4 || status == 704;
}

static const char *nvcc_safe_usual_cause(unsigned status)
{
    if (nvcc_safe_lacks_gpu(status))
        return "No GPU can be used: run nvidia-smi to check the driver";
    switch (status) {
    case 1:
        return "A pointer or size is wrong, perhaps after an earlier failure";
    case 2:
        return "The GPU's memory is full, or a size has overflowed an int";
    case 13:
        return "Pass the variable itself, not its name or address";
    case 98:
    case 209:
    case 222:
        return "The program has no code for this GPU: rebuild it with the GPU in NVCC_SAFE_TARGETS";
    default:
        return 0;
    }
}

static unsigned nvcc_safe_hash(unsigned hash, const char *text)
{
    for (; text && *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash;
}

/* Any thread may call it. Once the table is full, nothing more is new. */
static int nvcc_safe_is_new(unsigned key)
{
    static unsigned seen[256];
    unsigned i;
    key |= 1;
    for (i = 0; i < sizeof seen / sizeof *seen; i++) {
        const unsigned before = __sync_val_compare_and_swap(&seen[i], 0U, key);
        if (!before || before == key)
            return !before;
    }
    return 0;
}

static int nvcc_safe_is_silenced(void)
{
    static const char *const words[] = {"off", "0", "no", "false"};
    const char *setting = nvcc_safe_getenv("NVCC_SAFE_GUARD");
    unsigned i;
    for (i = 0; setting && i < sizeof words / sizeof *words; i++)
        if (!__builtin_strcasecmp(setting, words[i]))
            return 1;
    return 0;
}

__attribute__((weak, visibility("hidden"))) void nvcc_safe_report(const char *what,
                                                                  const char *sizes,
                                                                  unsigned status, const char *name,
                                                                  const char *cause)
{
    const char *last = __atomic_load_n(&nvcc_safe_last_kernel, 0 /* relaxed */);
    unsigned key = (status + 1) * 2654435761U * 2;
    char fault[400];
    char line[1024];
    if (!nvcc_safe_is_kernel_fault(status) && !nvcc_safe_lacks_gpu(status))
        key = nvcc_safe_hash(nvcc_safe_hash(nvcc_safe_hash(key, what), cause), ".");
    if (nvcc_safe_is_harmless(status) || !nvcc_safe_is_new(key) || nvcc_safe_is_silenced())
        return;
    if (nvcc_safe_is_kernel_fault(status)) {
        __builtin_snprintf(fault, sizeof fault,
                           "An earlier kernel crashed%s%.200s: `nvcc-safe check` finds the line",
                           last ? ", perhaps " : "", last ? last : "");
        cause = fault;
    } else if (!cause || nvcc_safe_lacks_gpu(status)) {
        cause = nvcc_safe_usual_cause(status);
    }
    __builtin_snprintf(line, sizeof line,
                       "nvcc-safe: %.300s%.100s failed with error %u (%.100s)%s%s [guard]\n", what,
                       sizes, status, name, cause ? ". " : "", cause ? cause : "");
    nvcc_safe_fputs(line, nvcc_safe_stderr);
}

/* The driver numbers its errors as the runtime does. */
__attribute__((weak, visibility("hidden"))) unsigned nvcc_safe_driver_call(const char *what,
                                                                           unsigned status)
{
    if (status)
        nvcc_safe_report(what, "", status, "a CUresult", 0);
    return status;
}
