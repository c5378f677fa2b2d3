#include "wrapper/syntax/mangled_names.h"

#include <string.h>

bool name_is_mangled(const char *symbol)
{
    return str_starts(symbol, "_Z");
}

const char *mangled_without_unit(const char *symbol)
{
    const char *found = str_starts(symbol, "__nv_static_") ? strstr(symbol, "__Z") : NULL;
    return found ? found + 1 : symbol;
}

/* An identifier has its length in front. */
static struct slice take_identifier(struct slice *rest)
{
    const char *end = slice_end(*rest).at;
    const char *at = rest->at;
    size_t size = 0;
    for (; at < end && char_is_digit(*at) && size <= rest->size; at++)
        size = size * 10 + (size_t)(*at - '0');
    if (size > (size_t)(end - at))
        return slice_start(*rest);
    *rest = slice_between(at + size, end);
    return (struct slice){at, size};
}

/*
 * Takes:  `outer` and `scale` in _ZN5outer5scaleEPf
 * Leaves: the parameter's type `Grid` in _Z5scale4Grid
 */
struct slice mangled_identifier(struct slice symbol, size_t number)
{
    const bool is_nested = slice_starts(symbol, "_ZN");
    if (!slice_starts(symbol, "_Z") || (number > 0 && !is_nested))
        return slice_start(symbol);
    const size_t prefix = is_nested || slice_starts(symbol, "_ZL") ? strlen("_ZN") : strlen("_Z");
    struct slice rest = {symbol.at + prefix, symbol.size - prefix};
    struct slice identifier = take_identifier(&rest);
    for (; number > 0 && identifier.size; number--)
        identifier = take_identifier(&rest);
    return identifier;
}

/*
 * Takes:  _ZL29__device_stub__Z5twiceIfEvPT_Pf, the stub of an instance of a template
 * Leaves: _Z24__device_stub__Z5twicePfPf, which other units can call
 */
const char *mangled_kernel_of_stub(const char *symbol)
{
    if (!str_starts(symbol, "_ZL"))
        return NULL;
    return str_after(slice_string(mangled_identifier(slice_of(symbol), 0)), "__device_stub_");
}
