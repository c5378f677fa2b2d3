/* Stages cannot be watched here, so there is nothing to share about them. */
#include "wrapper/base/board.h"

bool board_take(struct text *content)
{
    (void)content;
    return false;
}

void board_put_back(const void *data, size_t size)
{
    (void)data;
    (void)size;
}
