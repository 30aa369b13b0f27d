/*
 * A function gets its name in one of three ways: after a keyword ("fn f"), by being assigned
 * ("f = () =>"), or by a declarator ("int f()"). Terms are known by their index in the head.
 */
#include "source/signature.h"

#define NO_TERM (-1)

/* What one pass over a head has found, since the last sign that all before was something else. */
typedef struct {
    int start;
    int keyword;  /* the first that introduces a function */
    int assigned; /* the name before ":" or "=" */
    int name, name_last, name_rank;
    bool has_initialisers;
} Reading;

static const Token *token_at(const Head *head, int at)
{
    static const Token nothing = { { "", 0 }, 0, TOKEN_COMMENT };
    return at >= 0 && at < head->count ? head->terms[at].token : &nothing;
}

static char mark_at(const Head *head, int at)
{
    return token_mark(token_at(head, at));
}

static bool is_name(const Head *head, int at)
{
    return token_at(head, at)->kind == TOKEN_NAME;
}

static bool has_role(const Head *head, int at, Role role)
{
    return lexed_has_role(head->lexed, token_at(head, at), role);
}

static bool has_feature(const Head *head, Feature feature)
{
    return language_has(head->lexed->language, feature);
}

static Reading reading_from(int start)
{
    return (Reading){ start, NO_TERM, NO_TERM, NO_TERM, NO_TERM, 0, false };
}

/* The ">" that matches the "<" at @at; the end of the head if there is none. */
static int angles_end(const Head *head, int at)
{
    for (int depth = 0; at < head->count; at++) {
        if (mark_at(head, at) == '<')
            depth++;
        else if (mark_at(head, at) == '>' && !byte_in(mark_at(head, at - 1), "-=") && --depth == 0)
            break;
    }
    return at;
}

/* The term before the name at @at and its qualifiers, as in "a.b.name" or "A::~name". */
static int before_qualifiers(const Head *head, int at)
{
    at -= mark_at(head, at - 1) == '~';
    for (;;) {
        if (mark_at(head, at - 1) == '.' && is_name(head, at - 2))
            at -= 2;
        else if (mark_at(head, at - 1) == ':' && mark_at(head, at - 2) == ':')
            at -= is_name(head, at - 3) ? 3 : 2;
        else
            return at - 1;
    }
}

static bool is_upper_case(Slice name)
{
    for (size_t i = 0; i < name.len; i++)
        if (g_ascii_islower(name.data[i]))
            return false;
    return true;
}

/*
 * How much the name at @at, which has parameters, looks like the function's own; 0 for not at all.
 * Its rivals are macros: "void PRINTF(1, 2) say(...) __releases(lock)".
 */
static int rank_declarator(const Head *head, int at)
{
    int before = before_qualifiers(head, at);
    if (has_role(head, before, ROLE_STATEMENT) || byte_in(mark_at(head, before), "@=."))
        return 0;
    if (has_role(head, at, ROLE_CLAUSE))
        return 0;
    if (!has_feature(head, HAS_PREPROCESSOR))
        return 1;

    Slice name = token_at(head, at)->text;
    bool has_type = token_is_word(token_at(head, before)) || byte_in(mark_at(head, before), "*&>");
    /* Neither "namespace n VISIBLE(x) {" nor, within a function, "for_each(x) {" is one. */
    if (is_upper_case(name))
        return head->in_function || has_role(head, before - 1, ROLE_STATEMENT) ? 0 : 1 + has_type;
    if (head->in_function && !has_type)
        return 0;
    return (slice_starts(name, "__") ? 3 : 5) + has_type;
}

static void offer_name(Reading *reading, int first, int last, int rank)
{
    if (rank > 0 && rank >= reading->name_rank) {
        reading->name = first;
        reading->name_last = last;
        reading->name_rank = rank;
    }
}

/* Reads "operator==" or "operator()", and returns its last term. */
static int read_operator(const Head *head, int at, Reading *reading)
{
    int last = at + 1;
    while (last + 1 < head->count && mark_at(head, last + 1) != '(')
        last++;
    if (last + 1 < head->count)
        offer_name(reading, at, last, INT_MAX);
    return last;
}

/* Returns the last term that it has read. */
static int read_word(const Head *head, int at, Reading *reading)
{
    if (has_role(head, at, ROLE_OPERATOR))
        return read_operator(head, at, reading);

    int last = mark_at(head, at + 1) == '<' ? angles_end(head, at + 1) : at;
    if (has_feature(head, HAS_DECLARATORS) && is_name(head, at) && mark_at(head, last + 1) == '(') {
        offer_name(reading, at, at, rank_declarator(head, at));
    } else if (has_role(head, at, ROLE_STATEMENT)) {
        /* What had parameters before it was a macro or an annotation. */
        reading->name = NO_TERM;
        reading->name_rank = 0;
    }
    return last;
}

/* Returns false if the rest of the head is a result type or a list of initialisers. */
static bool read_colon(const Head *head, int at, Reading *reading)
{
    if (mark_at(head, at - 1) == ':' || mark_at(head, at + 1) == ':')
        return true;
    if (reading->name != NO_TERM && !has_role(head, at - 1, ROLE_LABEL)) {
        reading->has_initialisers = has_feature(head, HAS_INITIALISERS);
        return false;
    }
    if (has_feature(head, HAS_PREPROCESSOR))
        *reading = reading_from(at + 1); /* after a label */
    else if (reading->assigned == NO_TERM && is_name(head, at - 1))
        reading->assigned = at - 1;
    return true;
}

static void read_equals(const Head *head, int at, Reading *reading)
{
    Reading before = *reading;
    *reading = reading_from(before.start);
    /* In "name: Type =" the name came earlier. */
    if (before.assigned != NO_TERM && mark_at(head, before.assigned + 1) == ':')
        reading->assigned = before.assigned;
    else if (is_name(head, at - 1))
        reading->assigned = at - 1;
}

static Reading read_head(const Head *head)
{
    Reading reading = reading_from(0);
    for (int at = 0; at < head->count; at++) {
        if (token_at(head, at)->kind == TOKEN_KEYWORD && has_role(head, at, ROLE_DEFINES)) {
            reading.keyword = at;
            break;
        }
        if (reading.name != NO_TERM && has_role(head, at, ROLE_CLAUSE))
            break;
        if (mark_at(head, at) == ':' && !read_colon(head, at, &reading))
            break;
        if (token_is_word(token_at(head, at)))
            at = read_word(head, at, &reading);
        else if (mark_at(head, at) == '<' && has_feature(head, HAS_DECLARATORS))
            at = angles_end(head, at);
        else if (mark_at(head, at) == '=')
            read_equals(head, at, &reading);
        else if (mark_at(head, at) == ',')
            reading = reading_from(at + 1);
    }
    return reading;
}

/* The name that follows @keyword, or NO_TERM if the function has none. */
static int name_after_keyword(const Head *head, int keyword)
{
    int at = keyword + 1;
    if (has_feature(head, HAS_RECEIVERS) && mark_at(head, at) == '(')
        return is_name(head, at + 1) && mark_at(head, at + 2) == '(' ? at + 1 : NO_TERM;
    at += byte_in(mark_at(head, at), "*&");
    return token_is_word(token_at(head, at)) ? at : NO_TERM;
}

/* Whether the keyword at @at starts a value: "f = async function", but not "fs = []func". */
static bool starts_value(const Head *head, int at)
{
    at -= token_at(head, at - 1)->kind == TOKEN_KEYWORD;
    return byte_in(mark_at(head, at - 1), "=:");
}

/* Settles on one of the three ways to be named. */
static void choose_name(const Head *head, Reading *reading)
{
    int name = NO_TERM;
    if (reading->keyword != NO_TERM) {
        name = name_after_keyword(head, reading->keyword);
        if (name == NO_TERM && starts_value(head, reading->keyword))
            name = reading->assigned;
    } else if (reading->name != NO_TERM) {
        return;
    } else if (head->at_arrow) {
        name = reading->assigned;
    }
    reading->name = reading->name_last = name;
}

static bool is_unfinished(const Head *head, const Reading *reading)
{
    int last = head->count - 1;
    if (reading->has_initialisers)
        return is_name(head, last) || mark_at(head, last) == '>';
    /* In Rust, a "where" clause may end with a comma. */
    return byte_in(mark_at(head, last), reading->keyword == NO_TERM ? ":<|," : ":<|") ||
           has_role(head, last, ROLE_TYPE);
}

/* A blank line parts a function from a macro above it. A string above is a template's text. */
static uint32_t first_line_of(const Head *head, const Reading *reading)
{
    int at = reading->name;
    while (at > reading->start && head->terms[at - 1].last_line + 1 >= token_at(head, at)->line &&
           token_at(head, at - 1)->kind != TOKEN_STRING)
        at--;
    return token_at(head, at)->line;
}

static Slice name_text(const Head *head, const Reading *reading)
{
    const Token *first = token_at(head, reading->name), *last = token_at(head, reading->name_last);
    if (mark_at(head, reading->name - 1) == '~')
        first = token_at(head, reading->name - 1);
    /* The term for "()" or "[]" has only the opener, and a closer follows it somewhere. */
    if (bracket_step(token_mark(last)) > 0)
        last++;
    return tokens_text(first, last);
}

HeadKind signature_read(const Head *head, Signature *signature)
{
    Reading reading = read_head(head);
    choose_name(head, &reading);
    if (reading.name == NO_TERM)
        return HEAD_OTHER;
    if (!head->at_arrow && is_unfinished(head, &reading))
        return HEAD_UNFINISHED;
    *signature = (Signature){ name_text(head, &reading), first_line_of(head, &reading),
                              token_at(head, reading.name)->line };
    return HEAD_FUNCTION;
}
