/* What a row of the table of languages says. The table is constant, so any thread may read it. */
#pragma once

#include "source/source.h"

typedef struct Form Form;
typedef struct Lexer Lexer;

/* Where the token that starts at the lexer's place ends; NULL if it is not of @form after all. */
typedef const char *FormMeasure(Lexer *lexer, const Form *form);

typedef enum {
    FORM_LINES = 1 << 0,      /* may run over line ends */
    FORM_ESCAPES = 1 << 1,    /* a backslash hides the next byte */
    FORM_DOUBLES = 1 << 2,    /* a doubled closer stands for itself */
    FORM_NESTS = 1 << 3,      /* each opener within needs its own closer */
    FORM_LINE_START = 1 << 4, /* only in the first column */
    FORM_WORD_START = 1 << 5, /* only where a shell would start a word */
    FORM_DOCUMENTS = 1 << 6,  /* a comment, when it is a whole statement */
    FORM_SPACED = 1 << 7,     /* a here-document's tag may follow a space */
    FORM_TRAILED = 1 << 8,    /* code may follow a here-document's closing tag */
} FormFlags;

/* A way to write a comment, a string, or another token that hides punctuation. */
struct Form {
    TokenKind kind;
    const char *open;
    const char *close; /* NULL if only the end of the line or text closes it */
    unsigned flags;
    const char *hole;     /* opens code within a string, up to the matching bracket */
    FormMeasure *measure; /* for what two delimiters cannot describe */
};

/* What a word may mean. It can have several roles, and need not be a keyword to have one. */
typedef enum {
    ROLE_KEYWORD,
    ROLE_PREFIX,    /* part of the string that it touches */
    ROLE_LEADS,     /* an operand or a command comes next */
    ROLE_DEFINES,   /* introduces a function */
    ROLE_STATEMENT, /* starts something with braces that is no function */
    ROLE_CLAUSE,    /* starts a clause between a function's parameters and its body */
    ROLE_LABEL,     /* with a colon, starts a section of a class */
    ROLE_TYPE,      /* its braces can be part of a result type */
    ROLE_OPERATOR,  /* makes a function's name of the punctuation after it */
    ROLE_OPENS,     /* opens a block */
    ROLE_MODIFIES,  /* opens a block, except after an operand */
    ROLE_LOOPS,     /* takes the next opener on its line as part of itself */
    ROLE_CLOSES,    /* closes a block */
    ROLE_COUNT,
} Role;

typedef enum {
    BLOCKS_NONE,
    BLOCKS_BRACES,
    BLOCKS_INDENTED,
    BLOCKS_WORDS, /* and braces */
} BlockStyle;

typedef enum {
    HAS_PREPROCESSOR = 1 << 0,
    HAS_DECLARATORS = 1 << 1,    /* no keyword introduces a function: f(x) { */
    HAS_INITIALISERS = 1 << 2,   /* f(x) : a{ x } { */
    HAS_RECEIVERS = 1 << 3,      /* func (r T) f(x) { */
    HAS_ARROWS = 1 << 4,         /* => starts the body of a function */
    HAS_LINE_ENDS = 1 << 5,      /* the end of a line can stand for a semicolon */
    HAS_COMMANDS = 1 << 6,       /* keywords count only where a command starts */
    HAS_DIGIT_QUOTES = 1 << 7,   /* 1'000 */
    HAS_NAME_SUFFIXES = 1 << 8,  /* empty? and sort! */
    HAS_BARE_ARGUMENTS = 1 << 9, /* split /,/ */
} Feature;

/* Lists are of words between spaces. Any field but the first may be left out. */
typedef struct {
    const char *name;
    const char *files;        /* whole names, and extensions with their dot */
    const char *interpreters; /* as on a #! line, without a version */
    BlockStyle blocks;
    unsigned features;
    const Form *forms;                  /* the first that fits wins; an empty one ends them */
    const char *code_start;             /* what precedes this in a file is text */
    const char *name_bytes;             /* besides letters, digits, '_' and all that is not ASCII */
    const char *not_after, *not_before; /* bytes that make a name of a keyword they touch */
    const char *words[ROLE_COUNT];

    /*
     * How imports start: phrases between commas, in which "_" is any token. The first that fits
     * wins, and one that starts with "!" is an exception.
     */
    const char *imports;
} Language;

/* Never NULL: other files get a row without a name. */
const Language *language_find(const char *path, Slice text);

static inline bool language_has(const Language *language, Feature feature)
{
    return (language->features & feature) != 0;
}
