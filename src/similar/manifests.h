/*
 * The table of files that list a project's dependencies. Nothing is evaluated, so a name that a
 * build script computes is missed, and a damaged file gives the names that can still be made out.
 */
#pragma once

#include "similar/bug.h"
#include "similar/declared.h"

bool manifest_has_dependencies(const char *path);

/* Adds nothing for a file of another kind. */
void manifest_declare_dependencies(const Manifest *manifest, Declared *declared);
