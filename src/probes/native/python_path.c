/*
 * The Python probe is reached through PYTHONPATH, which commands often replace, as in
 * "PYTHONPATH=src pytest". So it is put back as an interpreter starts, before that reads it.
 */
#include "probe.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define VARIABLE "PYTHONPATH"
#define FOLDER "/python"

/* By this ending, sitecustomize.py knows to give the variable its own value again. */
#define LENT "/."

void python_path_restore(const char *program)
{
    static char setting[8 * PATH_BYTES];
    const char *slash = strrchr(program, '/'), *old = getenv(VARIABLE);
    Dl_info self;
    if (strncmp(slash ? slash + 1 : program, "python", strlen("python")) != 0 ||
        !dladdr(setting, &self))
        return;

    const char *file = strrchr(self.dli_fname, '/');
    old = old ? old : "";
    if (!file ||
        sizeof VARIABLE "=" FOLDER LENT ":" + strlen(self.dli_fname) + strlen(old) > sizeof setting)
        return;

    char *folder = stpcpy(setting, VARIABLE "=");
    char *end = stpcpy(mempcpy(folder, self.dli_fname, (size_t)(file - self.dli_fname)), FOLDER);
    if (strncmp(old, folder, (size_t)(end - folder)) == 0)
        return;
    stpcpy(stpcpy(end, *old ? LENT ":" : LENT), old);
    putenv(setting);
}
