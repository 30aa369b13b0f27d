/* What the files that make up a Corpus share. */
#pragma once

#include "base/db.h"
#include "similar/corpus.h"
#include "similar/terms.h"

struct Corpus {
    Db *db;
    CorpusUse use;

    /* During an import. */
    int64_t source;
    ImportCounts counts;
    Names *terms;
    GArray *changes; /* of int64_t: by how many bugs each of those terms has become more common */
    int64_t bugs, length; /* and by how much the corpus has grown */
};

/* These run within a transaction, which store_flush() must end. The texts may be NULL. */
void store_index(Corpus *corpus, int64_t id, const char *title, const char *body);
void store_unindex(Corpus *corpus, int64_t id);
void store_flush(Corpus *corpus);

/* Indexes every bug again if the terms were made by another version. */
bool store_renew(Corpus *corpus, GError **error);
