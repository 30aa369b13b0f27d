#include "ui/terminal/idle.h"

#include <stdio.h>

void idle_report(bool is_idle, size_t keys, Size size)
{
    const char *path = g_getenv("CULPRIT_IDLE_FILE");
    FILE *file = path ? fopen(path, "ae") : NULL;
    if (!file)
        return;
    fprintf(file, "%s %zu %d %d\n", is_idle ? "idle" : "busy", keys, size.width, size.height);
    fclose(file);
}
