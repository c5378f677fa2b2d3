#include "wrapper/shim/shim_options.h"

#include "wrapper/base/system.h"

#include <stdlib.h>

#define MAIN_VARIABLE "NVCC_SAFE_STAGE_MAIN"
#define NVCC_VARIABLE "NVCC_SAFE_STAGE_NVCC"
#define JOBS_VARIABLE "NVCC_SAFE_STAGE_JOBS"
#define SLOTS_VARIABLE "NVCC_SAFE_STAGE_SLOTS"
#define EDITS_VARIABLE "NVCC_SAFE_STAGE_EDITS"
#define IDLE_VARIABLE "NVCC_SAFE_STAGE_IDLE"
#define FACTS_VARIABLE "NVCC_SAFE_STAGE_FACTS"
#define HEADERS_VARIABLE "NVCC_SAFE_STAGE_HEADERS"
#define TIMEOUT_VARIABLE "NVCC_SAFE_STAGE_TIMEOUT"
#define WAIT_VARIABLE "NVCC_SAFE_STAGE_WAIT"

/* nvcc.exe may damage a variable that is not ASCII, so other bytes go as %XX. */
static const char *assign(const char *variable, const char *value)
{
    if (!value)
        return variable;
    struct text setting = {0};
    text_format(&setting, "%s=", variable);
    for (const unsigned char *c = (const unsigned char *)value; *c; c++) {
        if (*c < ' ' || *c > '~' || *c == '%')
            text_format(&setting, "%%%02X", *c);
        else
            text_add_char(&setting, (char)*c);
    }
    return text_string(&setting);
}

static const char *value_of(const char *variable)
{
    const char *c = system_env(variable);
    if (!c)
        return NULL;
    struct text value = {0};
    for (; *c; c++) {
        const bool is_escape = *c == '%' && c[1] && c[2];
        text_add_char(&value, (char)(is_escape ? strtol(str_slice(c + 1, 2), NULL, 16) : *c));
        c += is_escape ? 2 : 0;
    }
    return text_string(&value);
}

struct words shim_options_environment(const struct shim_options *options)
{
    return WORDS(assign(MAIN_VARIABLE, options->main_program), assign(NVCC_VARIABLE, options->nvcc),
                 assign(PROGRAM_VARIABLE, options->users_program),
                 assign(JOBS_VARIABLE, options->slots.server),
                 assign(SLOTS_VARIABLE, str_format("%d", options->slots.count)),
                 assign(EDITS_VARIABLE, words_join(&options->edits, " ")),
                 assign(IDLE_VARIABLE, words_join(&options->idle_verdicts, " ")),
                 assign(FACTS_VARIABLE, facts_print(&options->facts)),
                 assign(HEADERS_VARIABLE, options->lists_headers ? "1" : NULL),
                 assign(TIMEOUT_VARIABLE, str_format("%d", options->timeout_seconds)),
                 assign(WAIT_VARIABLE, str_format("%d", options->wait_seconds)));
}

static int number_in(const char *variable)
{
    const char *value = system_env(variable);
    int64_t number = 0;
    return value && str_to_number(value, &number) ? (int)number : 0;
}

struct shim_options shim_options_receive(void)
{
    const char *edits = value_of(EDITS_VARIABLE);
    const char *idle = value_of(IDLE_VARIABLE);
    const char *facts = value_of(FACTS_VARIABLE);
    return (struct shim_options){
        .journal = system_env(JOURNAL_VARIABLE),
        .main_program = value_of(MAIN_VARIABLE),
        .nvcc = value_of(NVCC_VARIABLE),
        .users_program = value_of(PROGRAM_VARIABLE),
        .slots = {number_in(SLOTS_VARIABLE), value_of(JOBS_VARIABLE)},
        .edits = words_split(edits ? edits : "", " "),
        .idle_verdicts = words_split(idle ? idle : "", " "),
        .facts = facts_parse(facts ? facts : ""),
        .lists_headers = number_in(HEADERS_VARIABLE) != 0,
        .timeout_seconds = number_in(TIMEOUT_VARIABLE),
        .wait_seconds = number_in(WAIT_VARIABLE),
    };
}

struct words shim_options_unset(void)
{
    return WORDS(SHIM_VARIABLE, PRELOAD_VARIABLE, JOURNAL_VARIABLE, MAIN_VARIABLE, NVCC_VARIABLE,
                 PROGRAM_VARIABLE, TIMEOUT_VARIABLE, JOBS_VARIABLE, SLOTS_VARIABLE, EDITS_VARIABLE,
                 IDLE_VARIABLE, HEADERS_VARIABLE, WAIT_VARIABLE, SHELL_VARIABLE, TOOL_VARIABLE);
}

int shim_options_patience_ms(int timeout_seconds)
{
    enum { TEN_MINUTES_MS = 600000 };
    return timeout_seconds && timeout_seconds * 500 < TEN_MINUTES_MS ? timeout_seconds * 500
                                                                     : TEN_MINUTES_MS;
}
