/* Tells the folders that are removed after the run, where code with hooks may lie, from the rest.
 */
#include "probe.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool lies_in(const char *path, const char *folder, size_t length)
{
    return length && strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

static Place place_of_real(const char *path)
{
    const char *root = getenv("CULPRIT_ROOT");
    const char *folders = getenv(PRIVATE_FOLDERS_VARIABLE);
    Place place = root && lies_in(path, root, strlen(root)) ? PLACE_COPY : PLACE_OUTSIDE;
    for (const char *at = folders; at && *at && place == PLACE_OUTSIDE;) {
        size_t length = strcspn(at, "\n");
        if (lies_in(path, at, length))
            place = at == folders ? PLACE_TEMPORARY : PLACE_COPY;
        at += length + (at[length] != '\0');
    }
    return place;
}

Place place_of(const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? place_of_real(real) : PLACE_OUTSIDE;
}

Place place_of_output(const char *path)
{
    char real[PATH_MAX], folder[PATH_MAX];
    if (realpath(path, real))
        return place_of_real(real);

    const char *slash = strrchr(path, '/');
    if (!slash)
        return place_of(".");
    size_t length = (size_t)(slash - path) + 1;
    if (length >= sizeof folder)
        return PLACE_OUTSIDE;
    *(char *)mempcpy(folder, path, length) = '\0';
    return place_of(folder);
}
