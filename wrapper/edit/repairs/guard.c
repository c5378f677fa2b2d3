#include "wrapper/edit/repairs/guard.h"

#include "wrapper/base/path.h"

const char *guard_header(const struct edit_subject *subject, const char *name)
{
    const char *folder = subject->facts->guard_folder;
    const struct text text =
        folder ? subject->tools->read_file(path_join(folder, name)) : (struct text){0};
    return text.size ? text_string(&text) : NULL;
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
