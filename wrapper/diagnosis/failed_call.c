#include "wrapper/diagnosis/failed_call.h"

#include "wrapper/edit/edit.h"

bool call_has_failed(const struct record *record)
{
    return record->status != 0 && !(record->error && str_starts(record->error, ERROR_OF_PROGRAM));
}

bool call_failed_by_werror(const struct record *record)
{
    return record->error && str_starts(record->error, ERROR_OF_WERROR);
}

bool warning_is_about_kernels(const struct change *warning)
{
    for (size_t i = 0; i < edit_table.count; i++)
        if (str_equal(edit_table.at[i].rule, warning->rule))
            return edit_table.at[i].occasion != EDIT_ONCE_FIRED;
    return false;
}
