#include "source/lexer.h"

#include "source/forms.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A guess that spares most files any growing of their array. */
#define BYTES_PER_TOKEN 4

/* Code within a string, which goes on when the brackets are back at @depth. */
typedef struct {
    const Form *form;
    long depth;
} Hole;

static inline void add_token(Lexer *lexer, TokenKind kind, const char *end)
{
    Lexed *out = lexer->out;
    if (out->token_count == lexer->token_room) {
        lexer->token_room += lexer->token_room / 2 + 1;
        out->tokens = g_realloc_n(out->tokens, lexer->token_room, sizeof(Token));
    }
    Slice text = { lexer->at, (size_t)(end - lexer->at) };
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): lex() allocates it.
    out->tokens[out->token_count++] = (Token){ text, lexer->line, kind };
    if (kind != TOKEN_COMMENT)
        out->lines[lexer->line].has_code = true;
    lexer->at = end;
}

static void start_line(Lexer *lexer, const char *start, bool is_continued)
{
    lexer->at = start;
    lexer->out->lines[++lexer->line] =
        (Line){ .first_token = lexer->out->token_count, .is_continued = is_continued };
}

/* Adds a token for each line from the lexer's place to @end. */
static void add_lines(Lexer *lexer, TokenKind kind, const char *end)
{
    while (lexer->at < end) {
        const char *feed = memchr(lexer->at, '\n', (size_t)(end - lexer->at));
        Slice piece = { lexer->at, (size_t)((feed ? feed : end) - lexer->at) };
        if (slice_trim_start(piece).len)
            add_token(lexer, kind, piece.data + piece.len - (piece.data[piece.len - 1] == '\r'));
        if (!feed)
            break;
        start_line(lexer, feed + 1, true);
    }
    lexer->at = end;
}

/* Whether what lies between the lexer's place and @end is a statement by itself. */
static bool stands_alone(const Lexer *lexer, const char *end)
{
    const Line *line = &lexer->out->lines[lexer->line];
    if (lexer->depth > 0 || line->is_continued || line->first_token != lexer->out->token_count)
        return false;
    while (byte_in(lexer_peek(lexer, end, 0), " \t\r"))
        end++;
    return byte_in(lexer_peek(lexer, end, 0), "\n#");
}

/* Takes a prefix back, so that it becomes part of the string that follows. */
static void take_back_prefix(Lexer *lexer)
{
    const Token *prefix = lexer_prefix(lexer);
    if (prefix) {
        Line *line = &lexer->out->lines[lexer->line];
        lexer->at = prefix->text.data;
        if (--lexer->out->token_count == line->first_token)
            line->has_code = false;
    }
}

static void add_form(Lexer *lexer, const Form *form, const char *end)
{
    if (form->kind == TOKEN_STRING)
        take_back_prefix(lexer);
    bool documents = (form->flags & FORM_DOCUMENTS) && stands_alone(lexer, end);
    add_lines(lexer, documents ? TOKEN_COMMENT : form->kind, end);
}

/* Reads a form whose content starts, or goes on, at @content. */
static void read_delimited(Lexer *lexer, const Form *form, const char *content)
{
    bool at_hole = false;
    add_form(lexer, form, form_find_end(lexer, form, content, &at_hole));
    if (at_hole) {
        Hole hole = { form, lexer->depth++ };
        g_array_append_val(lexer->holes, hole);
    }
}

static bool form_opens_here(const Lexer *lexer, const Form *form)
{
    if (*form->open != *lexer->at || !slice_starts(lexer_rest(lexer, lexer->at), form->open))
        return false;
    char before = lexer_peek(lexer, lexer->at, -1);
    if (form->flags & FORM_LINE_START)
        return before == '\n';
    return !(form->flags & FORM_WORD_START) || byte_in(before, " \t\n;&|");
}

static bool read_form(Lexer *lexer)
{
    for (const Form *form = lexer->out->language->forms; form->open; form++) {
        if (!form_opens_here(lexer, form))
            continue;
        if (!form->measure) {
            read_delimited(lexer, form, lexer->at + strlen(form->open));
            return true;
        }
        const char *end = form->measure(lexer, form);
        if (end) {
            add_form(lexer, form, end);
            return true;
        }
    }
    return false;
}

/* Whether what touches a keyword makes a name of it, as in "range.end", but not "...this". */
static bool is_used_as_name(const Lexer *lexer, const char *end)
{
    const Language *language = lexer->out->language;
    char before = lexer_peek(lexer, lexer->at, -1);
    return (byte_in(before, language->not_after) && lexer_peek(lexer, lexer->at, -2) != '.') ||
           byte_in(lexer_peek(lexer, end, 0), language->not_before);
}

static void read_word(Lexer *lexer)
{
    const char *end = lexer_name_end(lexer, lexer->at);
    if (language_has(lexer->out->language, HAS_NAME_SUFFIXES) &&
        byte_in(lexer_peek(lexer, end, 0), "?!") && lexer_peek(lexer, end, 1) != '=')
        end++;
    Slice word = { lexer->at, (size_t)(end - lexer->at) };
    bool is_keyword =
        vocabulary_has(&lexer->out->vocabulary, word, ROLE_KEYWORD) && !is_used_as_name(lexer, end);
    add_token(lexer, is_keyword ? TOKEN_KEYWORD : TOKEN_NAME, end);
}

static void read_number(Lexer *lexer)
{
    bool has_quotes = language_has(lexer->out->language, HAS_DIGIT_QUOTES);
    const char *end = lexer->at;
    for (bool goes_on = true; goes_on;) {
        end = lexer_name_end(lexer, end + 1);
        char mark = lexer_peek(lexer, end, 0);
        char next = lexer_peek(lexer, end, 1);
        goes_on = (mark == '.' && g_ascii_isdigit(next)) ||
                  (mark == '\'' && has_quotes && g_ascii_isxdigit(next));
    }
    add_token(lexer, TOKEN_NUMBER, end);
}

static void read_punctuation(Lexer *lexer)
{
    GArray *holes = lexer->holes;
    lexer->depth += bracket_step(*lexer->at);
    if (holes->len && g_array_index(holes, Hole, holes->len - 1).depth == lexer->depth) {
        const Form *form = g_array_index(holes, Hole, holes->len - 1).form;
        g_array_set_size(holes, holes->len - 1);
        read_delimited(lexer, form, lexer->at + 1);
    } else {
        add_token(lexer, TOKEN_PUNCTUATION, lexer->at + 1);
    }
}

static void read_line_feed(Lexer *lexer)
{
    const Token *last = lexer_last_token(lexer);
    bool is_escaped = last && last->line == lexer->line && token_mark(last) == '\\';
    for (unsigned i = 0; i < lexer->heredoc_count; i++)
        add_lines(lexer, TOKEN_STRING, heredoc_find_end(lexer, &lexer->heredocs[i]));
    lexer->heredoc_count = 0;
    if (lexer->at < lexer->end && *lexer->at == '\n')
        start_line(lexer, lexer->at + 1, is_escaped);
}

static void read_next(Lexer *lexer)
{
    unsigned char byte = (unsigned char)*lexer->at;
    if (byte == '\n')
        read_line_feed(lexer);
    else if (byte == ' ' || byte == '\t' || byte == '\r' || byte == '\f')
        lexer->at++;
    else if (lexer->opens_form[byte] && read_form(lexer))
        return;
    else if (!lexer->in_name[byte])
        read_punctuation(lexer);
    else if (byte >= '0' && byte <= '9')
        read_number(lexer);
    else
        read_word(lexer);
}

/* Reads what precedes the code: a byte order mark, or the text around a template's code. */
static void read_preamble(Lexer *lexer)
{
    if (slice_starts(lexer->out->text, BYTE_ORDER_MARK))
        add_token(lexer, TOKEN_COMMENT, lexer->at + strlen(BYTE_ORDER_MARK));

    const char *code_start = lexer->out->language->code_start;
    const char *end = code_start ? text_find_end(lexer, lexer->at, slice_of(code_start)) : NULL;
    if (end)
        add_lines(lexer, TOKEN_STRING, end);
}

static void classify_bytes(Lexer *lexer, const Language *language)
{
    for (unsigned byte = 0; byte < G_N_ELEMENTS(lexer->in_name); byte++)
        lexer->in_name[byte] = byte >= 0x80 || byte == '_' || g_ascii_isalnum(byte) ||
                               byte_in((char)byte, language->name_bytes);
    for (const Form *form = language->forms; form && form->open; form++)
        lexer->opens_form[(unsigned char)*form->open] = true;
}

static uint32_t count_lines(Slice text)
{
    uint32_t count = 0;
    for (; text.len; count++)
        slice_cut(&text, '\n');
    return count;
}

void lex(Lexed *lexed, const Language *language, Slice text)
{
    g_autoptr(GArray) holes = g_array_new(false, false, sizeof(Hole));
    Lexer lexer = {
        .out = lexed,
        .at = text.data,
        .end = text.data + text.len,
        .line = 1,
        .token_room = text.len / BYTES_PER_TOKEN + 1,
        .holes = holes,
        .no_regex_before = text.data,
    };
    lexed->language = language;
    lexed->text = text;
    lexed->tokens = g_malloc_n(lexer.token_room, sizeof(Token));
    lexed->line_count = count_lines(text);
    lexed->lines = g_new0(Line, (size_t)lexed->line_count + 2);
    vocabulary_fill(&lexed->vocabulary, language);
    classify_bytes(&lexer, language);

    read_preamble(&lexer);
    while (lexer.at < lexer.end)
        read_next(&lexer);
    lexed->lines[lexed->line_count + 1].first_token = lexed->token_count;
}
