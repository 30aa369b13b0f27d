/*
 * What the project's C, C++, Go and Rust sources tell about a function that its program does not.
 * Files are read when they are first needed. It belongs to one thread.
 */
#pragma once

#include "binary/function_name.h"

#include <glib.h>
#include <stdbool.h>

typedef struct ProjectSources ProjectSources;

ProjectSources *project_sources_new(const char *root);
void project_sources_free(ProjectSources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProjectSources, project_sources_free)

typedef struct {
    const char *symbol;
    const FunctionName *name;
    const char *unit;    /* the file that was compiled, which only a local symbol tells; or NULL */
    const char *program; /* the path of what holds it, or NULL */
    const char *units;   /* all that that was compiled from, as in "/a.c/b.c/"; or NULL */
} SoughtFunction;

/* Lends the path of the file that defines it, and sets *@line. NULL if none does, or several. */
const char *project_sources_find(ProjectSources *sources, const SoughtFunction *sought, int *line);

/* Whether the outline of @path lacks the function @name at @line, as when a macro names it. */
bool project_sources_hides_name(ProjectSources *sources, const char *path, const char *name,
                                int line);

/* The name, with its type if it is a method, of the function around @line of @path; or NULL. */
char *project_sources_name_at(ProjectSources *sources, const char *path, int line);

/* Whether only a test build has the function @name, at @line of the Rust file @path. */
bool project_sources_is_rust_test(ProjectSources *sources, const char *path, const char *name,
                                  int line);
