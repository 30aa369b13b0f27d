#include "workspace/redirect.h"

#include "base/beneath.h"

#include <elf.h>

/* As for git, a file is text if its start has no zero byte. */
#define SNIFFED_BYTES 8000

typedef struct {
    char *from, *to;
} Redirect;

struct Redirects {
    GArray *all;
};

static void redirect_clear(void *redirect)
{
    g_free(((Redirect *)redirect)->from);
    g_free(((Redirect *)redirect)->to);
}

Redirects *redirects_new(void)
{
    Redirects *redirects = g_new(Redirects, 1);
    redirects->all = g_array_new(false, false, sizeof(Redirect));
    g_array_set_clear_func(redirects->all, redirect_clear);
    return redirects;
}

void redirects_free(Redirects *redirects)
{
    g_array_unref(redirects->all);
    g_free(redirects);
}

void redirects_add(Redirects *redirects, const char *from, const char *to)
{
    Redirect redirect = { g_strdup(from), g_strdup(to) };
    g_array_append_val(redirects->all, redirect);
}

static bool is_in_name(char c)
{
    return g_ascii_isalnum(c) || (c && strchr("._-+~", c)) || (unsigned char)c >= 0x80;
}

/* "/src" is no path of its own in "/src2", "/usr/src" or "lib/src". It is in "-I/src". */
static bool is_whole_path(Slice text, const char *at, size_t length)
{
    if (at + length < text.data + text.len && is_in_name(at[length]))
        return false;
    const char *start = at;
    while (start > text.data && is_in_name(start[-1]))
        start--;
    if (start == at)
        return at == text.data || !strchr(")}", at[-1]);
    return *start == '-' && (start == text.data || start[-1] != '/');
}

/* NULL if nothing changes. */
static GString *replace(const Redirect *redirect, Slice text)
{
    GString *changed = NULL;
    size_t length = strlen(redirect->from);
    const char *end = text.data + text.len, *copied = text.data;
    for (const char *at = text.data; (at = memmem(at, (size_t)(end - at), redirect->from, length));
         at += length) {
        if (!is_whole_path(text, at, length))
            continue;
        changed = changed ? changed : g_string_sized_new(text.len);
        g_string_append(g_string_append_len(changed, copied, at - copied), redirect->to);
        copied = at + length;
    }
    return changed ? g_string_append_len(changed, copied, end - copied) : NULL;
}

static GString *replace_all(const Redirects *redirects, Slice text)
{
    GString *changed = NULL;
    for (unsigned i = 0; text.len && i < redirects->all->len; i++) {
        GString *next = replace(&g_array_index(redirects->all, Redirect, i), text);
        if (!next)
            continue;
        if (changed)
            g_string_free(changed, true);
        changed = next;
        text = slice_of_string(changed);
    }
    return changed;
}

char *redirects_apply(const Redirects *redirects, const char *text)
{
    GString *changed = replace_all(redirects, slice_of(text));
    return changed ? g_string_free(changed, false) : g_strdup(text);
}

static bool is_mentioned(const Redirects *redirects, Slice bytes)
{
    for (unsigned i = 0; i < redirects->all->len; i++) {
        const char *from = g_array_index(redirects->all, Redirect, i).from;
        if (memmem(bytes.data, bytes.len, from, strlen(from)))
            return true;
    }
    return false;
}

/*
 * A path in a binary file cannot be changed. A program or an object that has one, as to its
 * libraries or its data, is made to look old, so that it is built again. Python remakes a .pyc.
 */
static bool outdate(const Redirects *redirects, Beneath *copy, const char *path, Slice content)
{
    if (g_str_has_suffix(path, ".pyc") && strstr(path, "__pycache__/"))
        return !is_mentioned(redirects, content) || beneath_remove(copy, path);
    bool is_elf = content.len > SELFMAG && memcmp(content.data, ELFMAG, SELFMAG) == 0;
    return !is_elf || !is_mentioned(redirects, content) ||
           beneath_set_time(copy, path, &(struct timespec){ .tv_sec = 2 });
}

static bool redirect_item(const Redirects *redirects, Beneath *copy, const char *folder,
                          const InventoryItem *item)
{
    g_autofree char *full = g_build_filename(folder, item->path, NULL);
    g_autofree char *target = S_ISLNK(item->mode) ? g_file_read_link(full, NULL) : NULL;
    g_autoptr(GMappedFile) file =
        S_ISREG(item->mode) && item->size ? g_mapped_file_new(full, false, NULL) : NULL;
    Slice content = slice_of(target ? target : "");
    if (file)
        content = (Slice){ g_mapped_file_get_contents(file), g_mapped_file_get_length(file) };
    if (content.len && memchr(content.data, '\0', MIN(content.len, SNIFFED_BYTES)))
        return outdate(redirects, copy, item->path, content);

    g_autoptr(GString) changed = replace_all(redirects, content);
    return !changed ||
           beneath_write(copy, item->path, slice_of_string(changed), item->mode, &item->modified);
}

bool redirects_apply_to_copy(const Redirects *redirects, const Inventory *inventory,
                             const char *folder, const Scratch *tracked, Job *job, GError **error)
{
    g_autoptr(Beneath) copy = beneath_open(folder);
    if (!copy)
        return error_from_errno(error, "cannot open %s", folder);
    for (unsigned i = 0; i < inventory->items->len; i++) {
        const InventoryItem *item = &g_array_index(inventory->items, InventoryItem, i);
        if (!job_step(job, "Redirecting paths", i, inventory->items->len, error))
            return false;
        /* A submodule's .git is made anew, and must name the original's objects. */
        if (tracked && !S_ISLNK(item->mode) &&
            (scratch_tracks(tracked, item->path) || strstr(item->path, "/.git/objects/")))
            continue;
        if (!redirect_item(redirects, copy, folder, item))
            return error_from_errno(error, "cannot write %s/%s", folder, item->path);
    }
    return true;
}
