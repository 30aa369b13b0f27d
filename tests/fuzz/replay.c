/*
 * Gives each target its seeds, whole and cut short, and reports in TAP. It needs no libFuzzer, and
 * a target that finds fault ends the process. $srcdir is the top of the sources, as under make.
 */
#include "base/folder.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

#define CUTS 16

static void replay_seed(FuzzFunc target, const char *path)
{
    g_autofree char *contents = NULL;
    size_t size;
    if (!g_file_get_contents(path, &contents, &size, NULL))
        g_error("cannot read %s", path);

    /* A copy of the exact size lets a sanitizer see a read past the end. */
    for (size_t cut = 1; cut <= CUTS; cut++) {
        size_t len = size * cut / CUTS;
        g_autofree char *copy = memcpy(g_malloc(MAX(len, 1)), contents, len);
        target((Slice){ copy, len });
    }
}

static gboolean replay_target(void *name, void *target, void *top)
{
    g_autofree char *folder = g_build_filename(top, "tests", "fuzz", "seeds", name, NULL);
    g_autoptr(GPtrArray) seeds = folder_list(folder, "", NULL);
    for (unsigned i = 0; seeds && i < seeds->len; i++) {
        printf("# %s\n", (char *)seeds->pdata[i]);
        replay_seed((FuzzFunc)target, seeds->pdata[i]);
    }
    printf("%s - the seeds of %s\n", seeds && seeds->len ? "ok" : "not ok", (char *)name);
    return false;
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    const char *srcdir = g_getenv("srcdir");
    g_autofree char *top = g_canonicalize_filename(srcdir ? srcdir : ".", NULL);
    GTree *targets = fuzz_start();
    printf("1..%d\n", g_tree_nnodes(targets));
    g_tree_foreach(targets, replay_target, top);
    return 0;
}
