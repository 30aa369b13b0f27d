#include "git/import.h"

#include "base/pattern.h"
#include "git/internal.h"

#include <time.h>

enum {
    MAIL_NAME = 1,
    MAIL_ADDRESS,
    MAIL_DATE,
    MAIL_SUBJECT,
    MAIL_BODY,
    MAIL_DIFF
};

static const char mail_source[] = "(?s)\\nFrom: (\\N+) <(\\N+)>\\nDate: \\w+, (\\N+) \\+0000\\n"
                                  "Subject: (\\N+)\\n(.*?)\\n*(diff --git .*)";

struct Importer {
    git_repository *handle;
    git_commit *tip;
    Pattern *mail;
};

Importer *importer_new(const char *directory, GError **error)
{
    git_libgit2_init();
    g_autoptr(Importer) importer = g_new0(Importer, 1);
    importer->mail = pattern_builtin(mail_source);
    if (git_repository_init(&importer->handle, directory, false) < 0) {
        error_from_git(error, "cannot make a repository in %s", directory);
        return NULL;
    }
    return g_steal_pointer(&importer);
}

void importer_free(Importer *importer)
{
    git_commit_free(importer->tip);
    git_repository_free(importer->handle);
    pattern_free(importer->mail);
    g_free(importer);
}

static char *mail_field(const Importer *importer, unsigned field)
{
    return slice_dup(pattern_group(importer->mail, field));
}

static bool read_author(const Importer *importer, git_signature **author)
{
    g_autofree char *name = mail_field(importer, MAIL_NAME);
    g_autofree char *address = mail_field(importer, MAIL_ADDRESS);
    g_autofree char *date = mail_field(importer, MAIL_DATE);
    struct tm parts = { 0 };
    return strptime(date, "%d %b %Y %T", &parts) &&
           git_signature_new(author, name, address, timegm(&parts), 0) == 0;
}

/* The tip's tree, with the mail's diff applied. */
static bool apply(const Importer *importer, git_tree **after)
{
    git_repository *handle = importer->handle;
    Slice text = pattern_group(importer->mail, MAIL_DIFF);
    g_autoptr(git_tree) before = NULL;
    g_autoptr(git_diff) diff = NULL;
    g_autoptr(git_index) index = NULL;
    g_autoptr(git_index) empty = NULL;
    git_oid oid;

    if (importer->tip)
        oid = *git_commit_tree_id(importer->tip);
    else if (git_index_new(&empty) < 0 || git_index_write_tree_to(&oid, empty, handle) < 0)
        return false;
    return git_tree_lookup(&before, handle, &oid) == 0 &&
           git_diff_from_buffer(&diff, text.data, text.len) == 0 &&
           git_apply_to_tree(&index, handle, before, diff, NULL) == 0 &&
           git_index_write_tree_to(&oid, index, handle) == 0 &&
           git_tree_lookup(after, handle, &oid) == 0;
}

bool importer_commit(Importer *importer, const char *branch, const char *mail, GError **error)
{
    g_autoptr(git_signature) author = NULL;
    if (!pattern_find(importer->mail, slice_of(mail), 0) || !read_author(importer, &author))
        return error_set(error, ERROR_FAILED, "it is not as git format-patch writes it");

    g_autofree char *subject = mail_field(importer, MAIL_SUBJECT);
    g_autofree char *body = mail_field(importer, MAIL_BODY);
    g_autofree char *message = g_strconcat(subject, "\n", body, *body ? "\n" : "", NULL);
    g_autofree char *ref = g_strconcat("refs/heads/", branch, NULL);
    g_autoptr(git_tree) tree = NULL;
    g_autoptr(git_commit) parent = importer->tip;
    bool is_applied = apply(importer, &tree);
    importer->tip = NULL;

    git_oid oid;
    return (is_applied &&
            git_commit_create_v(&oid, importer->handle, ref, author, author, NULL, message, tree,
                                parent != NULL, parent) == 0 &&
            git_commit_lookup(&importer->tip, importer->handle, &oid) == 0) ||
           error_from_git(error, "cannot commit it");
}

bool importer_check_out(Importer *importer, const char *branch, GError **error)
{
    g_autofree char *ref = g_strconcat("refs/heads/", branch, NULL);
    git_checkout_options options = GIT_CHECKOUT_OPTIONS_INIT;
    options.checkout_strategy = GIT_CHECKOUT_FORCE;
    return (git_repository_set_head(importer->handle, ref) == 0 &&
            git_checkout_head(importer->handle, &options) == 0) ||
           error_from_git(error, "cannot check out %s", branch);
}
