/*
 * Gives each target its seeds, whole and cut short, and reports in TAP. It needs no libFuzzer, and
 * a target that finds fault ends the process. $srcdir is the top of the sources, as under make,
 * and the seeds that make builds are sought from the present folder.
 */
#include "base/folder.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

#define MOST_CUTS 16
#define LEAST_STEP 16

static void replay_seed(FuzzFunc target, const char *path)
{
    g_autofree char *contents = NULL;
    size_t size;
    if (!g_file_get_contents(path, &contents, &size, NULL))
        g_error("cannot read %s", path);

    /* A copy of the exact size lets a sanitizer see a read past the end. */
    size_t cuts = MIN(1 + size / LEAST_STEP, MOST_CUTS);
    for (size_t cut = 1; cut <= cuts; cut++) {
        size_t len = size * cut / cuts;
        g_autofree char *copy = memcpy(g_malloc(MAX(len, 1)), contents, len);
        target((Slice){ copy, len });
    }
}

static unsigned replay_folder(FuzzFunc target, const char *folder)
{
    g_autoptr(GPtrArray) seeds = folder_list(folder, "", NULL);
    for (unsigned i = 0; seeds && i < seeds->len; i++) {
        printf("# %s\n", (char *)seeds->pdata[i]);
        replay_seed(target, seeds->pdata[i]);
    }
    return seeds ? seeds->len : 0;
}

static gboolean replay_target(void *name, void *target, void *top)
{
    g_autofree char *written = g_build_filename(top, "tests", "fuzz", "seeds", name, NULL);
    g_autofree char *built = g_build_filename("tests", "fuzz", "built", name, NULL);
    unsigned count = replay_folder((FuzzFunc)target, written);
    replay_folder((FuzzFunc)target, built);
    printf("%s - the seeds of %s\n", count ? "ok" : "not ok", (char *)name);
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
