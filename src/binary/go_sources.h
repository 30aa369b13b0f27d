/* Which of a Go program's sources are the project's. It belongs to one thread. */
#pragma once

typedef struct GoSources GoSources;

/* Borrows @root. @runtime_file, which may be NULL, is any source of the package runtime. */
GoSources *go_sources_new(const char *root, const char *runtime_file);
void go_sources_free(GoSources *sources);

/* Lends the path of @file from the root, or NULL. The answer is kept under the pointer @file. */
const char *go_sources_path(GoSources *sources, const char *file);
