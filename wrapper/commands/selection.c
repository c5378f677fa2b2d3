#include "wrapper/commands/selection.h"

#include "wrapper/base/say.h"
#include "wrapper/base/system.h"

#include <string.h>

static bool read_since(const char *age, int64_t *since_us)
{
    static const char units[] = "smhd";
    static const int64_t seconds[] = {1, 60, 3600, 86400};
    const size_t digits = strspn(age, "0123456789");
    const char *unit = age[digits] && !age[digits + 1] ? strchr(units, age[digits]) : NULL;
    int64_t count = 0;
    if (!unit || digits > 6 || !str_to_number(str_slice(age, digits), &count)) {
        say_error("--since takes an age such as 90s, 30m, 12h or 7d, not `%s`", age);
        return false;
    }
    *since_us = system_time_us() - count * seconds[unit - units] * 1000000;
    return true;
}

bool selection_read(const struct request *request, struct log_filter *filter)
{
    const char *outcome = request_value(request, "--outcome");
    const char *since = request_value(request, "--since");
    *filter = (struct log_filter){
        .by_outcome = outcome != NULL,
        .folder = request_value(request, "--here") ? system_cwd() : NULL,
        .unit = request_value(request, "--file"),
        .rule = request_value(request, "--rule"),
        .build = request_value(request, "--build"),
    };
    if (outcome && !outcome_from_name(str_lower(outcome), &filter->outcome)) {
        say_error("--outcome takes ok, recovered, failed or crashed, not `%s`", outcome);
        return false;
    }
    return request_count(request, "-n", &filter->limit) &&
           request_count(request, "--limit", &filter->limit) &&
           (!since || read_since(since, &filter->since_us));
}
