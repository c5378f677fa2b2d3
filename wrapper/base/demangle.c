#include "wrapper/base/demangle.h"

#include "wrapper/base/helper.h"

#include <string.h>

/* c++filt comes with the assembler that the host compiler needs. */
static struct words filter_names(struct words command, const struct words *names)
{
    struct text input = {0};
    text_format(&input, "%s\n", words_join(names, "\n"));
    struct output output = {0};
    struct text answer = {0};
    (void)helper_run(&(struct process){.argv = command, .input = &input}, &output);
    (void)output_read(&output, STREAM_OUT, &answer);
    output_discard(&output);
    const struct words lines = words_split(text_string(&answer), "\r\n");
    return lines.count == names->count ? lines : *names;
}

struct words names_demangle(const struct words *names)
{
    return filter_names(WORDS("c++filt"), names);
}

/* The arguments of a template can fill many lines, and a message gives the place anyway. */
static const char *shortened(const char *name)
{
    enum { LONGEST_NAME = 60 };
    const char *arguments = strchr(name, '<');
    if (!arguments || strlen(name) <= LONGEST_NAME)
        return name;
    return str_format("%s<...>", str_slice(name, (size_t)(arguments - name)));
}

struct words names_for_messages(const struct words *names)
{
    const struct words plain = filter_names(WORDS("c++filt", "--no-params"), names);
    struct words result = {0};
    WORDS_EACH (name, &plain)
        words_add(&result, shortened(*name));
    return result;
}
