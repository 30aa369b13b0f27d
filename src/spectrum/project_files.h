/*
 * The source files that other tools' spectra name: where each is in the project, whether it is
 * code under test, and which function holds a line. It belongs to one thread.
 */
#pragma once

#include "source/source.h"
#include "spectrum/load.h"

typedef struct ProjectFiles ProjectFiles;

typedef struct {
    char *path;       /* from the project's root, if it can be found there */
    bool is_left_out; /* a test, or a library of the system: no suspect */

    /* Private. */
    bool was_sought;
    GString *text;
    Source *source;
} ProjectFile;

/* Borrows @project, which may be NULL. */
ProjectFiles *project_files_new(const SpectrumProject *project);
void project_files_free(ProjectFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProjectFiles, project_files_free)

/* Lends the file that a tool calls @path, perhaps on another machine. */
ProjectFile *project_files_get(ProjectFiles *files, Slice path);

/* For a file that is known to be a test's by more than its path. */
void project_files_leave_out(ProjectFiles *files, ProjectFile *file);

bool project_files_has_source(ProjectFiles *files, ProjectFile *file);

/* Lends its source, or gives NULL. */
const Source *project_files_source(ProjectFiles *files, ProjectFile *file);

/* The name of the function that runs @line, such as "Reader.next"; or NULL. */
char *project_files_function_at(ProjectFiles *files, ProjectFile *file, uint32_t line);

/* These lend a path, or give NULL: the first file left out, and the first whose source was missed.
 */
const char *project_files_left_out(const ProjectFiles *files);
const char *project_files_missing(const ProjectFiles *files);
