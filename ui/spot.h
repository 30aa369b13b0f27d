/*
 * Where a row's line is, for use outside the workbench: in a file on disk if it is still there, or
 * else in a text that only we have, such as an old commit's or a pipe's.
 *
 * Places come from logs and from other people's sessions. So a file on disk is only ever one
 * inside the folder under study, or a log that the command line named.
 */
#pragma once

#include "app/source_file.h"
#include "ui/context.h"

typedef struct {
    char *name; /* "src/frame.c" or, if it is not on disk, "41d07be:src/frame.c" */
    char *path; /* absolute; NULL if it is not on disk, until spot_copy() */
    uint32_t line;

    /* Private. */
    SourceFile *source;
    Input *log;
    char *copy_folder;
} Spot;

/* These fill in @spot, which starts as all zeros. */
bool spot_in_source(Spot *spot, App *app, const Place *place, GError **error);
void spot_in_log(Spot *spot, const UiContext *ui, Input *log, uint32_t line);

/* Gives it the path of a private, read-only copy, which lasts until it is cleared. */
bool spot_copy(Spot *spot, GError **error);

void spot_clear(Spot *spot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spot, spot_clear)
