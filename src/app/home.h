/* The folders in which culprit keeps the user's files. */
#pragma once

typedef enum {
    HOME_STATE,
    HOME_DATA,
    HOME_CACHE,
    HOME_CONFIG,
} HomeKind;

/*
 * The absolute path of culprit's folder of @kind, which need not exist; NULL if the user has no
 * home. A relative variable is ignored, since it would lead into the repository under study.
 */
char *home_folder(HomeKind kind);
