/*
 * What a failure says in its own words: the names and values in its messages, its output and its
 * tests' source, and the places that it names. Once it is made, any thread may read it.
 */
#pragma once

#include "investigation/file_kind.h"
#include "investigation/highlights.h"
#include "investigation/project.h"
#include "runners/failures.h"
#include "spectrum/suspects.h"

/* Where a word occurs, as bits. */
typedef enum {
    SAID_AS_NAME = 1 << 0, /* in a message, as an identifier or in quotes */
    SAID_IN_MESSAGE = 1 << 1,
    SAID_IN_OUTPUT = 1 << 2,
    SAID_IN_TEST = 1 << 3,
} Said;

/* A line of the bad end. Its strings are interned. */
typedef struct {
    const char *path;
    uint32_t line;
    const char *function; /* as parsed_file_name_of() gives it; NULL outside any */
    uint64_t print;       /* of its code */
    double weight;        /* 1 for the innermost frame, and less for each further place */
} NamedPlace;

typedef struct {
    GArray *places;        /* of NamedPlace */
    const char *stray;     /* interned: a file that it names and the project lacks; or NULL */
    GString *tests;        /* the failing tests' names, a line each */
    GPtrArray *test_files; /* interned: those in which the failing tests were found */
    GPtrArray *harnesses;  /* interned: files of tests whose paths do not show it, as t.c */
    bool is_of_build;      /* there is a log, and no test is known to have failed */

    /* Private. */
    IdMap *words, *stems;
    GString *messages, *sources;
} Symptoms;

/* Any of the last three may be NULL. */
Symptoms *symptoms_read(const Project *project, const Oid *bad, const Failures *failures,
                        const Highlights *log, const Suspects *suspects);
void symptoms_free(Symptoms *symptoms);

/* Takes the first name or number that is long enough to tell anything off *@rest. */
bool symptom_word_next(Slice *rest, Slice *word);

/* The same for @word in any case. */
uint64_t symptom_word_key(Slice word);

/* The bits of Said for a @word, and for any @text, such as a part of a string. */
unsigned symptoms_say_word(const Symptoms *symptoms, Slice word);
unsigned symptoms_say_text(const Symptoms *symptoms, Slice text);

/* The share of the words in the identifier @name that the failing tests' names have. */
double symptoms_likeness(const Symptoms *symptoms, Slice name);

/* Whether @path is among the tests, by its name or as one of the harnesses. */
bool symptoms_is_test(const Symptoms *symptoms, const char *path);

/* As file_kind_of(), but a harness is a test. */
FileKind symptoms_file_kind(const Symptoms *symptoms, const char *path);

/* Whether a failing test is in @path, or is named after it. */
bool symptoms_is_test_file(const Symptoms *symptoms, const char *path);
