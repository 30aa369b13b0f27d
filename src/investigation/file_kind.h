/* What a file is for, as far as its path tells. */
#pragma once

typedef enum {
    FILE_SOURCE,
    FILE_TEST,
    FILE_BUILD,
    FILE_PROSE, /* and whatever else no build reads, such as a forge's settings */
    FILE_OTHER,
} FileKind;

FileKind file_kind_of(const char *path);
