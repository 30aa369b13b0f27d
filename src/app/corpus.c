#include "app/corpus.h"

#include "app/home.h"

#include <glib/gstdio.h>

/* An empty file is none, or a mere search would make a corpus of it. */
static bool is_absent(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) < 0 || (S_ISREG(status.st_mode) && !status.st_size);
}

Corpus *app_open_corpus(const Request *request, bool creates, GError **error)
{
    const char *named = request_text(request, OPTION_CORPUS);
    g_autofree char *folder = home_folder(HOME_DATA);
    if (!named && !folder) {
        error_set(error, ERROR_NOT_FOUND,
                  "there is no home folder for the corpus; set HOME or XDG_DATA_HOME");
        return NULL;
    }

    g_autofree char *path = named ? g_strdup(named) : g_build_filename(folder, "corpus.db", NULL);
    if (!creates && is_absent(path)) {
        error_set(error, ERROR_NOT_FOUND, "there is no corpus at %s; culprit index makes one",
                  path);
        return NULL;
    }
    if (creates && !named && g_mkdir_with_parents(folder, 0700) < 0) {
        error_from_errno(error, "cannot make %s (XDG_DATA_HOME chooses it)", folder);
        return NULL;
    }
    return corpus_open(path, CORPUS_KEPT, error);
}
