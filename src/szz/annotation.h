/* A range of a file's lines, each with the commit that wrote it or with its whole chain. */
#pragma once

#include "git/blob.h"
#include "git/commit.h"
#include "szz/chain.h"

/* Any thread may read an annotation. */
typedef struct {
    FileVersion file;
    Blob *blob;
    Chains *chains;      /* one a line, in order; each has a step at least */
    CommitBook *commits; /* holds the commit of every step */
    const SkipRules *rules;
} Annotation;

/* Lines count from 1, and a range may run past the end of the file. */
typedef struct {
    uint32_t first, last;
} LineRange;

#define WHOLE_FILE ((LineRange){ 1, UINT32_MAX })

/* Follows each line of @range for @length steps: 1 is plain blame. It borrows @rules. */
Annotation *annotation_new(Repo *repo, const FileVersion *file, LineRange range,
                           const SkipRules *rules, unsigned length, Job *job, GError **error);
void annotation_free(Annotation *annotation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Annotation, annotation_free)
