/* Where the corpora are. */
#pragma once

#include "app/app.h"
#include "similar/corpus.h"

/* The one that --corpus names, or else the user's. Unless it @creates, there being none is
 * ERROR_NOT_FOUND. */
Corpus *app_open_corpus(const Request *request, bool creates, GError **error);
