/* Turns the manual's Markdown into a manual page. It knows only what the manual uses. */
#pragma once

#include "base/slice.h"

typedef struct {
    const char *name;
    const char *section;
    const char *summary;
    const char *docdir; /* where the pages that links name are installed */
} ManPage;

void roff_write(GString *out, const ManPage *page, const char *markdown);
