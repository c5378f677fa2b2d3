/* Reads a target from NVRTC's options as NVRTC does: `-arch=VALUE`, `--gpu-architecture=VALUE`, or
 * either name with the value as the next option. Blanks around an option do not count. */
#ifndef NVCC_SAFE_NVRTC_OPTIONS_H
#define NVCC_SAFE_NVRTC_OPTIONS_H

#include "span.h"

struct target_option {
    int count;      /* of the options that it takes up: 1 or 2 */
    bool is_target; /* if not, it is some other option */
    bool is_real;   /* sm_XX, for which NVRTC makes machine code too */
    int old_number; /* 0 unless it names a GPU that an earlier NVRTC built for */
};

static struct span option_text(const char *option)
{
    return span_trim(span_of(option ? option : ""));
}

static bool takes_next_option(struct span name)
{
    return span_among(name, "-arch --gpu-architecture -D --define-macro -U --undefine-macro -I "
                            "--include-path -include --pre-include -Xptxas --ptxas-options");
}

/* Reads the first of the `left` options. */
static struct target_option read_option(const char *const *options, int left)
{
    struct span value = option_text(options[0]);
    const bool stands_alone = !span_contains(value, "=");
    const struct span name = span_take(&value, "=");
    struct target_option option = {.count = 1};
    if (stands_alone && left > 1 && takes_next_option(name)) {
        value = option_text(options[1]);
        option.count = 2;
    }
    option.is_target = span_among(name, "-arch --gpu-architecture");
    const struct span kind = span_take(&value, "_");
    option.is_real = span_is(kind, "sm");
    if (option.is_target && span_among(kind, "sm compute") &&
        span_among(value, "20 21 30 32 35 37 50 52 53 60 61 62 70 72 75"))
        option.old_number = span_number(value);
    return option;
}

#endif
