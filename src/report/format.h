/* The formats in which an answer is printed. In each, other people's text stays text. */
#pragma once

#include "base/text.h"
#include "report/document.h"

typedef struct {
    const char *name;
    /* Appends to @out; NULL for JSON, which needs no document. */
    void (*render)(const Document *document, Charset charset, GString *out);
} Format;

/* The table's row, or NULL past its end. The first is the default. */
const Format *format_at(size_t index);
const Format *format_find(const char *name);

/* Only plain text is ever limited to @charset: the other formats are UTF-8. */
GString *format_answer(const Format *format, const json_t *answer, DescribeFunc describe,
                       Charset charset);

GString *render_json(const json_t *answer);
void render_text(const Document *document, Charset charset, GString *out);
void render_csv(const Document *document, Charset charset, GString *out);
void render_markdown(const Document *document, Charset charset, GString *out);
