#include "wrapper/base/posix/explain.h"

#include "wrapper/base/system.h"

#include <libexplain/execv.h>
#include <libexplain/execvp.h>
#include <string.h>

typedef const char *(*explainer)(int error, const char *program, char *const *argv);
_Static_assert(_Generic(explain_errno_execv, explainer : 1) &&
                   _Generic(explain_errno_execvp, explainer : 1),
               "libexplain's functions are as we call them");

const char *explain_failed_exec(int error, const char *program, char *const *argv)
{
    /* Loaded only now: with the libraries that it needs, it would cost every call 0.5 ms. */
    struct library *library = library_open("libexplain.so.51");
    const char *name = strchr(program, '/') ? "explain_errno_execv" : "explain_errno_execvp";
    const explainer explain = library ? (explainer)library_find(library, name) : NULL;
    /* The arguments are never the cause, and would make the message hard to read. */
    char *const name_only[] = {argv[0], NULL};
    return explain ? str_copy(explain(error, program, name_only))
                   : str_format("%s: %s", program, strerror(error));
}
