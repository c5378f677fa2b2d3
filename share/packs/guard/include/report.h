/*
 * The part of the guard that prints. It follows gnu.h or msvc.h, and keeps to the same rules as the
 * first: no directives, no macros and nothing newer than C89.
 */

/* Appends at most so many characters. */
static void nvcc_safe_add(char *line, const char *text, unsigned most)
{
    while (*line)
        line++;
    for (; *text && most; most--)
        *line++ = *text++;
    *line = 0;
}

static void nvcc_safe_add_number(char *line, const char *before, nvcc_safe_size number)
{
    char digits[24];
    char *first = digits + sizeof digits - 1;
    *first = 0;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    nvcc_safe_add(line, before, 20);
    nvcc_safe_add(line, first, 20);
}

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
        const unsigned before = nvcc_safe_claim(&seen[i], key);
        if (!before || before == key)
            return !before;
    }
    return 0;
}

static int nvcc_safe_is_word(const char *text, const char *lower_case)
{
    for (; *lower_case; text++, lower_case++)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *lower_case)
            return 0;
    return !*text;
}

static int nvcc_safe_is_silenced(void)
{
    static const char *const words[] = {"off", "0", "no", "false"};
    char room[8];
    const char *setting = nvcc_safe_variable("NVCC_SAFE_GUARD", room, sizeof room);
    unsigned i;
    for (i = 0; setting && i < sizeof words / sizeof *words; i++)
        if (nvcc_safe_is_word(setting, words[i]))
            return 1;
    return 0;
}

static void nvcc_safe_add_cause(char *line, unsigned status, const char *cause)
{
    const char *last = nvcc_safe_last_launched();
    if (nvcc_safe_is_kernel_fault(status)) {
        nvcc_safe_add(line, ". An earlier kernel crashed", 40);
        nvcc_safe_add(line, last ? ", perhaps " : "", 20);
        nvcc_safe_add(line, last ? last : "", 200);
        nvcc_safe_add(line, ": `nvcc-safe check` finds the line", 40);
        return;
    }
    if (!cause || nvcc_safe_lacks_gpu(status))
        cause = nvcc_safe_usual_cause(status);
    nvcc_safe_add(line, cause ? ". " : "", 20);
    nvcc_safe_add(line, cause ? cause : "", 280);
}

/* `what` failed for `cause`, which may be null. `name` is the status in words. */
void nvcc_safe_report(const char *what, const char *sizes, unsigned status, const char *name,
                      const char *cause)
{
    unsigned key = (status + 1) * 2654435761U * 2;
    char line[1024];
    if (!nvcc_safe_is_kernel_fault(status) && !nvcc_safe_lacks_gpu(status))
        key = nvcc_safe_hash(nvcc_safe_hash(nvcc_safe_hash(key, what), cause), ".");
    if (nvcc_safe_is_harmless(status) || !nvcc_safe_is_new(key) || nvcc_safe_is_silenced())
        return;
    line[0] = 0;
    nvcc_safe_add(line, "nvcc-safe: ", 20);
    nvcc_safe_add(line, what, 300);
    nvcc_safe_add(line, sizes, 100);
    nvcc_safe_add_number(line, " failed with error ", status);
    nvcc_safe_add(line, " (", 20);
    nvcc_safe_add(line, name, 100);
    nvcc_safe_add(line, ")", 20);
    nvcc_safe_add_cause(line, status, cause);
    nvcc_safe_add(line, " [guard]\n", 20);
    nvcc_safe_print(line);
}

/*
 * Takes the result of a call that the program ignores, and returns it. The driver numbers its
 * errors as the runtime does.
 */
unsigned nvcc_safe_driver_call(const char *what, unsigned status)
{
    if (status)
        nvcc_safe_report(what, "", status, "a CUresult", 0);
    return status;
}
