#include "similar/similar.h"

void similar_free(Similar *similar)
{
    g_free(similar->title);
    g_free(similar->body);
    g_free(similar->origin);
    g_free(similar->cause);
    g_clear_pointer(&similar->words, g_ptr_array_unref);
    g_clear_pointer(&similar->matches, g_ptr_array_unref);
    g_free(similar);
}
