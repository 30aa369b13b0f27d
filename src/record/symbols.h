/* What the recorded addresses mean. Each is looked up once, and the table belongs to one thread. */
#pragma once

#include "binary/function_name.h"
#include "binary/image.h"
#include "record/journal.h"

typedef struct {
    char *symbol; /* as the linker knows it; "" if the module is stripped or gone */
    FunctionName name;
    const char *path; /* from the project's root; NULL outside it, or if unknown */
    int line;
    bool is_test;    /* whatever its file is */
    bool needs_line; /* its name is not enough to find it in its file */
} Symbol;

/* Why functions were left out, for the advice. */
typedef struct {
    char *gone;           /* a module that was removed or rebuilt before it was read */
    char *stripped;       /* one that does not say where its functions come from */
    char *outside;        /* a source outside the project, and no system header */
    bool has_undescribed; /* a function had to be found in the sources, for lack of -g */
    GHashTable *unhooked; /* the project's sources that ran without hooks, as a set */
} Omissions;

typedef struct Symbols Symbols;

/* Borrows @journal and @root, the project's real path. */
Symbols *symbols_new(const Journal *journal, const char *root);
void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

/* Lent for the life of the table; never NULL. */
const Symbol *symbols_function(Symbols *symbols, uint32_t module, uint32_t offset);

/*
 * The same for a function that the tracer reports, which is only lent during the call. Equal
 * functions of different programs give the same Symbol.
 */
const Symbol *symbols_described(Symbols *symbols, const Function *function);

/* The path of its @program tells which of many main() is meant where there is no -g. */
const Symbol *symbols_described_in(Symbols *symbols, const Function *function, const char *program);

/*
 * Takes the file that holds @function for a test, whatever it is called; but only the function
 * where tests may share a file with the product, as in Rust and with doctest.
 */
void symbols_mark_as_test(Symbols *symbols, const Symbol *function);
void symbols_mark_function_as_test(const Symbol *function);
bool symbols_is_test(const Symbols *symbols, const Symbol *function);

/* A file that is taken for a test by its name alone, or NULL. */
char *symbols_doubtful_test(const Symbols *symbols);

/*
 * "path:function", with the parameters if the file has overloads of it, or "(line 4)" if a macro
 * names it; NULL for what is not the product's. It is final only once every function has been
 * looked up.
 */
char *symbols_frame(const Symbols *symbols, const Symbol *function);

const Omissions *symbols_omissions(const Symbols *symbols);
