#include "app/corpus.h"

#include <glib/gstdio.h>

Corpus *app_open_corpus(const Request *request, bool creates, GError **error)
{
    const char *named = request_text(request, OPTION_CORPUS);
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "culprit", NULL);
    g_autofree char *path = named ? g_strdup(named) : g_build_filename(folder, "corpus.db", NULL);
    if (!creates && !g_file_test(path, G_FILE_TEST_EXISTS)) {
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
