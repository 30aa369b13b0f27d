/* How often a piece of code uses each name, and whether it seems to declare it. */
#pragma once

#include "szz/code.h"

typedef struct Usages Usages;

typedef struct {
    uint32_t count;
    bool is_declared;
} Usage;

/* @code is part of @source. */
Usages *usages_new(const Source *source, Code code);
void usages_free(Usages *usages);

Usage usages_of(const Usages *usages, Slice name);
