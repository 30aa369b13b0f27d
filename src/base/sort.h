/* Sorts strings, for which GLib has nothing before 2.76. */
#pragma once

#include <glib.h>

/* Puts @strings in the order of their bytes, whatever the locale. */
void sort_strings(GPtrArray *strings);
