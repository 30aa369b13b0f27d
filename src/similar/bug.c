#include "similar/bug.h"

#include "base/decode.h"
#include "base/limits.h"

void bug_free(Bug *bug)
{
    char *texts[] = { bug->key,        bug->url,        bug->project,    bug->number,
                      bug->title,      bug->body,       bug->discussion, bug->labels,
                      bug->fix_commit, bug->fix_folder, bug->fix_url };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_free(bug);
}

const char *bug_state_name(BugState state)
{
    static const char *const names[] = {
        [BUG_OPEN] = "open", [BUG_CLOSED] = "closed", [BUG_FIXED] = "fixed"
    };
    return names[state];
}

static void manifest_free(void *data)
{
    Manifest *manifest = data;
    g_free(manifest->path);
    g_string_free(manifest->text, true);
    g_free(manifest);
}

BugDetails *bug_details_new(void)
{
    BugDetails *details = g_new0(BugDetails, 1);
    details->manifests = g_ptr_array_new_with_free_func(manifest_free);
    return details;
}

void bug_details_add_manifest(BugDetails *details, const char *path, Slice bytes)
{
    g_autofree char *text = bytes.len <= LIMIT_MANIFEST_BYTES ? decode_contents(bytes) : NULL;
    Manifest *manifest = g_new(Manifest, 1);
    *manifest = (Manifest){ g_strdup(path), g_string_new(text) };
    g_ptr_array_add(details->manifests, manifest);
}

void bug_details_free(BugDetails *details)
{
    if (details->patch)
        g_string_free(details->patch, true);
    g_ptr_array_unref(details->manifests);
    g_free(details);
}
