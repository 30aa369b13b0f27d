/* The formats in which an answer is printed. In each, other people's text stays text. */
#pragma once

#include "base/text.h"
#include "report/document.h"

typedef struct {
    const char *name;
    /* Appends to @out; NULL for JSON, which needs no document. */
    void (*render)(const Document *document, Charset charset, GString *out);
    /* For a kind of JSON that only one command has: its name, and what makes it of an answer. */
    const char *command;
    json_t *(*convert)(const json_t *answer);
    Medium medium;
    bool is_shared; /* it is made for others to read, so secrets are masked */
} Format;

/* The table's row, or NULL past its end. The first is the default. */
const Format *format_at(size_t index);
const Format *format_find(const char *name);

/* Only plain text is ever limited to @charset: the other formats are UTF-8. */
GString *format_answer(const Format *format, const json_t *answer, DescribeFunc describe,
                       Charset charset);

/* As text_append_safe(), but line feeds stay, as a quoted script needs them. */
void format_append_lines(GString *out, Slice text, Charset charset);

json_t *sarif_from_verdict(const json_t *verdict);
GString *render_json(const json_t *answer);
void render_text(const Document *document, Charset charset, GString *out);
void render_csv(const Document *document, Charset charset, GString *out);
void render_markdown(const Document *document, Charset charset, GString *out);
