#include "wrapper/base/demangle.h"

#include "wrapper/base/helper.h"

/* c++filt comes with the assembler that the host compiler needs. */
struct words names_demangle(const struct words *names)
{
    struct text input = {0};
    text_format(&input, "%s\n", words_join(names, "\n"));
    struct output output = {0};
    struct text answer = {0};
    (void)helper_run(&(struct process){.argv = WORDS("c++filt"), .input = &input}, &output);
    (void)output_read(&output, STREAM_OUT, &answer);
    output_discard(&output);
    const struct words lines = words_split(text_string(&answer), "\r\n");
    return lines.count == names->count ? lines : *names;
}
