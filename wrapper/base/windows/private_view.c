#include "wrapper/base/private_view.h"

/* Windows has no such thing for an ordinary user. */
bool private_view_replace(const char *folder, const char *with)
{
    (void)folder;
    (void)with;
    return false;
}
