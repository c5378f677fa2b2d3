#include "wrapper/edit/repairs/guard.h"

#include "wrapper/base/path.h"

const char *guard_header(const struct edit_subject *subject, const char *name)
{
    const char *folder = subject->facts->guard_folder;
    const struct text text =
        folder ? subject->tools->read_file(path_join(folder, name)) : (struct text){0};
    return text.size ? text_string(&text) : NULL;
}

const char *guard_report(const struct edit_subject *subject, enum edit_input input)
{
    const char *system = guard_header(subject, subject->for_msvc ? "msvc.h" : "gnu.h");
    const char *report = guard_header(subject, "report.h");
    if (!system || !report)
        return NULL;
    /* A unit and its stub may each need it, and are compiled as one. */
    return input == READS_HOST_UNIT
               ? str_format("%s%s", system, report)
               : str_format("#ifndef NVCC_SAFE_REPORT\n#define NVCC_SAFE_REPORT\n%s%s#endif\n",
                            system, report);
}

const char *guard_line_marker(const struct edit_subject *subject, size_t line, const char *file)
{
    /* The flag makes it a system header. */
    return subject->for_msvc ? str_format("#line %zu %s\n", line, guard_literal(file))
                             : str_format("# %zu %s 3\n", line, guard_literal(file));
}

const char *guard_quietly(const struct edit_subject *subject, const char *text)
{
    const char *marker = guard_line_marker(subject, 1, GUARD_FILE_NAME);
    return subject->for_msvc
               ? str_format("\n%s#pragma warning(push, 0)\n%s#pragma warning(pop)\n", marker, text)
               : str_format("\n%s%s", marker, text);
}

const char *guard_literal(const char *text)
{
    struct text literal = {0};
    text_add_char(&literal, '"');
    /* An escape keeps a byte from trigraphs, and from any conversion of the character set. */
    for (const char *c = text; *c; c++) {
        const unsigned char byte = (unsigned char)*c;
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\' || byte == '?')
            text_format(&literal, "\\%03o", byte);
        else
            text_add_char(&literal, *c);
    }
    text_add_char(&literal, '"');
    return text_string(&literal);
}
