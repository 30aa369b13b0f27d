/*
 * An answer laid out for people: headings, sentences and tables.
 *
 * A document is made from an answer's public JSON and from nothing else, so the formats cannot
 * disagree, and a result saved in a session prints as it did when it was fresh.
 */
#pragma once

#include "base/json.h"

typedef enum {
    CELL_TEXT,   /* our own words */
    CELL_CODE,   /* other people's: a name, a log line, a subject */
    CELL_FILE,   /* as code; but where every row has the same, only CSV shows it */
    CELL_NUMBER, /* as it is */
    CELL_SCORE,  /* rounded, except in CSV */
    CELL_COMMIT, /* shortened, except in CSV */
    CELL_DAY,    /* a time of which only CSV shows more than the day */
} CellKind;

/* A list of columns ends with an empty one. */
typedef struct {
    const char *key;   /* of each row's JSON object, and the column's name in CSV */
    const char *title; /* NULL for a column that only CSV has */
    CellKind kind;
    bool skips_csv; /* whose header must not change with the answer */
} Column;

typedef enum {
    ELEMENT_HEADING,
    ELEMENT_SENTENCE,
    ELEMENT_TABLE,
    ELEMENT_ASIDE,   /* a table that CSV, which holds one kind of row, leaves out */
    ELEMENT_ENTRY,   /* a label, other people's words, and a sentence about them */
    ELEMENT_COMMAND, /* an entry whose words are for a shell, and so are never cut */
    ELEMENT_DIFF,    /* lines of other people's code, each after - or + */
} ElementKind;

/* Where a format is read. */
typedef enum {
    MEDIUM_ANY,
    MEDIUM_TERMINAL, /* beside the session */
    MEDIUM_PAGE,     /* by others, on the web */
    MEDIUM_SHEET,
} Medium;

typedef struct {
    ElementKind kind;
    char *text;
    char *label, *title; /* of an entry */
    const Column *columns;
    json_t *rows;
    const char *name; /* of the part that it is in, or NULL */
    char *link;       /* the web address of an entry's title; may be NULL or empty */
    Medium medium;    /* the only one that shows it */
} Element;

/* A GArray of Element. */
typedef GArray Document;

typedef void (*DescribeFunc)(const json_t *answer, Document *document);

Document *document_new(void);
void document_heading(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
void document_sentence(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* @kind is ELEMENT_ENTRY or ELEMENT_COMMAND. Any of the three strings may be empty. */
void document_entry(Document *document, ElementKind kind, const char *label, const char *title,
                    const char *sentence);

static inline Element *document_last(Document *document)
{
    return &g_array_index(document, Element, document->len - 1);
}

/* Adds the first few of @lines from each side of a hunk, if there are any. */
void document_diff(Document *document, const char *lines);

/* These borrow @columns for good, and add a reference to @rows. */
void document_table(Document *document, const Column *columns, json_t *rows);
void document_aside(Document *document, const Column *columns, json_t *rows);

/* Adds what @describe makes of @answer, as a part of a longer document. It borrows @name for good.
 */
void document_part(Document *document, const char *name, DescribeFunc describe,
                   const json_t *answer);

/* Cuts the list under @key in @answer, or in each answer of a batch, to @top rows. */
void answer_cut_list(json_t *answer, const char *key, size_t top);

/* A cell's text, not yet safe for any format. A list's items are joined by "; ". */
char *cell_text(const Column *column, const json_t *row, bool in_full);

/* Whether people are shown @column of @table: it has a title, and tells them something. */
bool column_is_shown(const Element *table, const Column *column);

static inline bool cell_is_number(const Column *column)
{
    return column->kind == CELL_NUMBER || column->kind == CELL_SCORE;
}
