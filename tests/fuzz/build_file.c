/* The reader of build files on any text, taken for each kind of file. */
#include "tests/fuzz/fuzz.h"
#include "wrapper/project/cuda_project.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mem_mark mark = mem_mark();
    const char *text = str_slice((const char *)data, size);
    (void)build_kind_of(text);
    for (enum build_kind kind = BUILD_MAKE; kind <= BUILD_OTHER; kind++) {
        const struct build_file file = {kind, text};
        project_signs_add(&(struct project_signs){0}, file, true);
        (void)build_includes(file);
        for (const char *line = text; *line; line = line_after(line)) {
            struct assignment assignment;
            if (build_assignment(line, &assignment))
                (void)slice_string(assignment.value);
            (void)slice_string(build_statement(file, line));
        }
    }
    mem_release(mark);
    return 0;
}
