#include "base/sort.h"

#include <string.h>

static int by_bytes(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void sort_strings(GPtrArray *strings)
{
    g_ptr_array_sort(strings, by_bytes);
}
