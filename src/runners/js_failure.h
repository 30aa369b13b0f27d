/* Reads an error as the runners of JavaScript print it. A reader belongs to one thread. */
#pragma once

#include "runners/failures.h"
#include "runners/output.h"

typedef struct JsReader JsReader;

/* It borrows @output. Without @trusts_names, a site is a file and not the function in a frame. */
JsReader *js_reader_new(const RunOutput *output, bool trusts_names);
void js_reader_free(JsReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsReader, js_reader_free)

/* Sets the message, the signature and the place from @error: a message, and then its stack. */
void js_reader_describe(JsReader *reader, Failure *failure, Slice error);
