/*
 * Blocks between braces. The walk keeps the terms of the statement that is under way in each open
 * bracket, and shows them to signature_read() wherever the body of a function could start.
 */
#include "source/lexed.h"
#include "source/outline.h"

/*
 * Chooses the lines of a file with #if whose brackets count. Every branch does, until one leaves
 * the depth changed: its alternatives would open or close the same bracket again.
 */

typedef struct {
    GArray *open;      /* the conditionals around the line */
    bool in_directive; /* the line before was part of one */
} Branches;

typedef struct {
    size_t depth; /* at its #if */
    bool is_within_skipped;
    bool is_skipped; /* the present branch */
} Conditional;

static void branches_init(Branches *branches)
{
    *branches = (Branches){ g_array_new(false, false, sizeof(Conditional)), false };
}

static void branches_clear(Branches *branches)
{
    g_array_unref(branches->open);
}

static Conditional *innermost(const Branches *branches)
{
    GArray *open = branches->open;
    return open->len ? &g_array_index(open, Conditional, open->len - 1) : NULL;
}

static bool is_skipping(const Branches *branches)
{
    const Conditional *inner = innermost(branches);
    return inner && (inner->is_skipped || inner->is_within_skipped);
}

static void read_directive(Branches *branches, Tokens tokens, size_t depth)
{
    Slice name = tokens.items[1].text;
    Conditional *inner = innermost(branches);
    if (slice_starts(name, "if")) {
        /* What "#if 0" hides need not be code at all. */
        bool is_never = tokens.count > 2 && slice_is(tokens.items[2].text, "0");
        Conditional conditional = { depth, is_skipping(branches), is_never };
        g_array_append_val(branches->open, conditional);
    } else if (inner && slice_starts(name, "el")) {
        inner->is_skipped = depth != inner->depth;
    } else if (inner && slice_is(name, "endif")) {
        g_array_set_size(branches->open, branches->open->len - 1);
    }
}

/* Whether @line is code that counts. Give it each line in turn, and the @depth before that line. */
static bool branches_admit(Branches *branches, const Lexed *lexed, uint32_t line, size_t depth)
{
    if (branches->in_directive && lexed->lines[line].is_continued)
        return false;
    Tokens tokens = lexed_lines(lexed, line, line);
    while (tokens.count && tokens.items->kind == TOKEN_COMMENT)
        tokens = (Tokens){ tokens.items + 1, tokens.count - 1 };

    branches->in_directive = tokens.count && token_mark(tokens.items) == '#';
    if (branches->in_directive && tokens.count > 1)
        read_directive(branches, tokens, depth);
    return !branches->in_directive && !is_skipping(branches);
}

/*
 * A function gets its name in one of three ways: after a keyword ("fn f"), by being assigned
 * ("f = () =>"), or by a declarator ("int f()"). Terms are known by their index in the head.
 */

/* A token; or a pair of brackets with all between them, which its opener stands for. */
typedef struct {
    const Token *token;
    uint32_t last_line;
} Term;

/* What a statement has had so far, without comments. */
typedef struct {
    const Lexed *lexed;
    const Term *terms;
    int count;
    bool in_function;
    bool at_arrow; /* "=>" follows, and not a brace */
} Head;

typedef enum {
    HEAD_OTHER,
    HEAD_FUNCTION,
    HEAD_UNFINISHED, /* the braces that follow are part of it, as in "f() : a{ 1 } {" */
} HeadKind;

typedef struct {
    Slice name; /* in the text */
    uint32_t first_line, name_line;
} Signature;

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

static Reading read_terms(const Head *head)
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

/* Sets *@signature for HEAD_FUNCTION. The time is linear in the length of @head. */
static HeadKind signature_read(const Head *head, Signature *signature)
{
    Reading reading = read_terms(head);
    choose_name(head, &reading);
    if (reading.name == NO_TERM)
        return HEAD_OTHER;
    if (!head->at_arrow && is_unfinished(head, &reading))
        return HEAD_UNFINISHED;
    *signature = (Signature){ name_text(head, &reading), first_line_of(head, &reading),
                              token_at(head, reading.name)->line };
    return HEAD_FUNCTION;
}

/* The walk over the braces. */

/* Only so many terms of a head are read, which keeps the time linear. */
#define MAX_HEAD_TERMS 128

/* An open bracket, or the file itself. */
typedef struct {
    size_t first_term; /* of the statement within; the opener is the term before */
    uint32_t block, function;
    uint32_t arrow; /* the function that ends with the statement within */
    bool in_function;
    bool ends_statement; /* the one around it */
} Scope;

typedef struct {
    Outline *outline;
    const Lexed *lexed;
    GArray *scopes;
    Scope *scope; /* the innermost */
    size_t open_braces;
    Term *terms; /* with room for every token */
    size_t term_count;
    uint32_t last_line; /* of the token before */
} Walk;

static void add_term(Walk *walk, const Token *token)
{
    walk->terms[walk->term_count++] = (Term){ token, token->line };
}

static void end_statement(Walk *walk)
{
    outline_close_function(walk->outline, walk->scope->arrow, walk->last_line);
    walk->scope->arrow = OUTLINE_NONE;
    walk->term_count = walk->scope->first_term;
}

/* Opens the function that the statement so far is the head of, if it is one. */
static HeadKind read_head(Walk *walk, bool at_arrow, uint32_t *function)
{
    size_t count = MIN(walk->term_count - walk->scope->first_term, MAX_HEAD_TERMS);
    Head head = { walk->lexed, walk->terms + walk->term_count - count, (int)count,
                  walk->scope->in_function, at_arrow };
    Signature found;
    HeadKind kind = walk->scope->arrow == OUTLINE_NONE ? signature_read(&head, &found) : HEAD_OTHER;
    if (kind == HEAD_FUNCTION)
        *function =
            outline_open_function(walk->outline, found.name, found.first_line, found.name_line);
    return kind;
}

static void resize_scopes(Walk *walk, unsigned count)
{
    g_array_set_size(walk->scopes, count);
    walk->scope = &g_array_index(walk->scopes, Scope, count - 1);
}

static Scope plain_scope(size_t first_term)
{
    return (Scope){ first_term, OUTLINE_NONE, OUTLINE_NONE, OUTLINE_NONE, false, false };
}

static void open_scope(Walk *walk, const Token *token)
{
    Scope scope = plain_scope(walk->term_count + 1);
    if (token_mark(token) == '{') {
        scope.block = outline_open_block(walk->outline, token->line);
        scope.ends_statement = read_head(walk, false, &scope.function) != HEAD_UNFINISHED;
        walk->open_braces++;
    }
    scope.in_function = walk->scope->in_function || scope.function != OUTLINE_NONE ||
                        walk->scope->arrow != OUTLINE_NONE;
    add_term(walk, token);
    resize_scopes(walk, walk->scopes->len + 1);
    *walk->scope = scope;
}

static bool in_braces(const Walk *walk)
{
    return walk->scope->block != OUTLINE_NONE;
}

static void close_scope(Walk *walk, uint32_t line)
{
    end_statement(walk);
    Scope closed = *walk->scope;
    walk->open_braces -= in_braces(walk);
    resize_scopes(walk, walk->scopes->len - 1);

    outline_close_block(walk->outline, closed.block, line);
    outline_close_function(walk->outline, closed.function, line);
    walk->terms[walk->term_count - 1].last_line = walk->last_line = line;
    if (closed.ends_statement)
        end_statement(walk);
}

/* Braces are trusted over other brackets, so a stray one of those does harm only in its block. */
static void read_closer(Walk *walk, const Token *token)
{
    if (token_mark(token) != '}') {
        if (walk->scopes->len > 1 && !in_braces(walk))
            close_scope(walk, token->line);
    } else if (walk->open_braces) {
        while (!in_braces(walk))
            close_scope(walk, token->line);
        close_scope(walk, token->line);
    }
}

static bool is_arrow(const Walk *walk, const Token *token)
{
    return language_has(walk->lexed->language, HAS_ARROWS) &&
           slice_starts(
               slice_skip(walk->lexed->text, (size_t)(token->text.data - walk->lexed->text.data)),
               "=>");
}

static void read_token(Walk *walk, const Token *token)
{
    char mark = token_mark(token);
    if (bracket_step(mark) > 0) {
        open_scope(walk, token);
    } else if (bracket_step(mark) < 0) {
        read_closer(walk, token);
    } else if (mark == ';' || (mark == ',' && walk->scope->arrow != OUTLINE_NONE)) {
        walk->last_line = token->line;
        end_statement(walk);
    } else {
        if (mark == '=' && is_arrow(walk, token))
            read_head(walk, true, &walk->scope->arrow);
        add_term(walk, token);
    }
    walk->last_line = token->line;
}

/* Whether a semicolon is implied before @first, the first token of its line. */
static bool starts_statement(const Walk *walk, const Token *first)
{
    if (walk->term_count == walk->scope->first_term || !token_is_word(first))
        return false;
    char mark = token_mark(walk->terms[walk->term_count - 1].token);
    return mark == 0 || bracket_step(mark) > 0;
}

static void read_line(Walk *walk, Tokens tokens)
{
    if (language_has(walk->lexed->language, HAS_LINE_ENDS) && starts_statement(walk, tokens.items))
        end_statement(walk);
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].kind != TOKEN_COMMENT)
            read_token(walk, &tokens.items[i]);
}

void outline_by_braces(Outline *outline, const Lexed *lexed)
{
    g_autoptr(GArray) scopes = g_array_new(false, false, sizeof(Scope));
    g_autofree Term *terms = g_new(Term, lexed->token_count + 1);
    Walk walk = { .outline = outline, .lexed = lexed, .scopes = scopes, .terms = terms };
    resize_scopes(&walk, 1);
    *walk.scope = plain_scope(0);

    Branches branches;
    branches_init(&branches);
    bool has_branches = language_has(lexed->language, HAS_PREPROCESSOR);
    for (uint32_t line = 1; line <= lexed->line_count; line++) {
        bool counts = !has_branches || branches_admit(&branches, lexed, line, scopes->len);
        if (counts && lexed->lines[line].has_code)
            read_line(&walk, lexed_lines(lexed, line, line));
    }
    end_statement(&walk);
    branches_clear(&branches);
}
