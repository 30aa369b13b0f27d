#include "source/forms.h"

/* The languages' own limits. */
#define MAX_RAW_TAG 16
#define MAX_RAW_HASHES 255

/* After this many searches to the end of the text, "<<" is taken for a shift. */
#define MAX_UNCLOSED_HEREDOCS 16

static inline bool is_at(const Lexer *lexer, const char *at, const char *text)
{
    return text && *at == *text && slice_starts(lexer_rest(lexer, at), text);
}

static const char *line_end(const Lexer *lexer, const char *from)
{
    const char *feed = memchr(from, '\n', (size_t)(lexer->end - from));
    return feed ? feed : lexer->end;
}

const char *text_find_end(const Lexer *lexer, const char *from, Slice wanted)
{
    for (; (from = memchr(from, wanted.data[0], (size_t)(lexer->end - from))); from++)
        if (slice_equal(slice_head(lexer_rest(lexer, from), wanted.len), wanted))
            return from + wanted.len;
    return NULL;
}

static const char *raw_end(const Lexer *lexer, const char *content, Slice closer)
{
    const char *end = text_find_end(lexer, content, closer);
    return end ? end : lexer->end;
}

const char *form_find_end(const Lexer *lexer, const Form *form, const char *content, bool *at_hole)
{
    /* Most of the bytes in comments take one of these two ways. */
    if (!form->close && !form->flags)
        return line_end(lexer, content);
    if (form->close && form->flags == FORM_LINES)
        return raw_end(lexer, content, slice_of(form->close));

    size_t depth = 1;
    for (const char *at = content; at < lexer->end;) {
        size_t step = 1;
        if (*at == '\\' && (form->flags & FORM_ESCAPES)) {
            step = is_at(lexer, at, "\\\r\n") ? 3 : 2;
        } else if (*at == '\n' && !(form->flags & FORM_LINES)) {
            return at;
        } else if (is_at(lexer, at, form->close)) {
            step = strlen(form->close);
            if ((form->flags & FORM_DOUBLES) && lexer_peek(lexer, at, 1) == *at)
                step = 2;
            else if (--depth == 0)
                return at + step;
        } else if (is_at(lexer, at, form->hole)) {
            *at_hole = true;
            return at + strlen(form->hole);
        } else if ((form->flags & FORM_NESTS) && is_at(lexer, at, form->open)) {
            step = strlen(form->open);
            depth++;
        }
        at = slice_skip(lexer_rest(lexer, at), step).data;
    }
    return lexer->end;
}

/* Whether an operand is due, so that '/', '%' or '?' starts a literal and is no operator. */
static bool expects_operand(const Lexer *lexer)
{
    const Token *last = lexer_last_token(lexer);
    bool is_bare = language_has(lexer->out->language, HAS_BARE_ARGUMENTS);
    if (!last || last->kind == TOKEN_COMMENT || (is_bare && last->line < lexer->line))
        return true;
    if (last->kind == TOKEN_PUNCTUATION) {
        /* Leave out the closing tag "</a>", and the symbol ":/". */
        bool touches = token_end(last) == lexer->at;
        return !byte_in(token_mark(last), ")]}") &&
               !(touches && byte_in(token_mark(last), is_bare ? ":." : "<"));
    }
    if (lexed_has_role(lexer->out, last, ROLE_LEADS))
        return true;
    return is_bare && token_is_word(last) && !lexed_has_role(lexer->out, last, ROLE_DEFINES) &&
           token_end(last) < lexer->at && !byte_in(lexer_peek(lexer, lexer->at, 1), " =\r\n");
}

const char *measure_byte(Lexer *lexer, G_GNUC_UNUSED const Form *form)
{
    return lexer->at + 1;
}

const char *measure_pair(Lexer *lexer, G_GNUC_UNUSED const Form *form)
{
    char mark = lexer_peek(lexer, lexer->at, 1);
    return g_ascii_ispunct(mark) && mark != '_' ? lexer->at + 2 : NULL;
}

const char *measure_character(Lexer *lexer, const Form *form)
{
    if (!expects_operand(lexer))
        return NULL;
    bool is_escape = lexer_peek(lexer, lexer->at, 1) == '\\';
    if (is_escape && lexer_peek(lexer, lexer->at, 2) != '\n')
        return lexer->at + 3;
    return measure_pair(lexer, form);
}

const char *measure_lifetime(Lexer *lexer, G_GNUC_UNUSED const Form *form)
{
    const char *end = lexer_name_end(lexer, lexer->at + 1);
    return end > lexer->at + 1 && lexer_peek(lexer, end, 0) != '\'' ? end : NULL;
}

static bool follows_prefix(const Lexer *lexer, char last_letter)
{
    return lexer_peek(lexer, lexer->at, -1) == last_letter && lexer_prefix(lexer);
}

const char *measure_tagged_string(Lexer *lexer, G_GNUC_UNUSED const Form *form)
{
    if (!follows_prefix(lexer, 'R'))
        return NULL;
    char closer[MAX_RAW_TAG + 2] = ")";
    for (int len = 1; len <= MAX_RAW_TAG + 1; len++) {
        closer[len] = lexer_peek(lexer, lexer->at, len);
        if (g_ascii_isspace(closer[len]))
            break;
        if (closer[len] == '(') {
            closer[len] = '"';
            return raw_end(lexer, lexer->at + len + 1, (Slice){ closer, (size_t)len + 1 });
        }
    }
    return NULL;
}

const char *measure_hashed_string(Lexer *lexer, G_GNUC_UNUSED const Form *form)
{
    if (!follows_prefix(lexer, 'r'))
        return NULL;
    char closer[MAX_RAW_HASHES + 1] = "\"";
    int hashes = 0;
    while (hashes < MAX_RAW_HASHES && lexer_peek(lexer, lexer->at, hashes) == '#')
        closer[++hashes] = '#';
    if (lexer_peek(lexer, lexer->at, hashes) != '"')
        return NULL;
    return raw_end(lexer, lexer->at + hashes + 1, (Slice){ closer, (size_t)hashes + 1 });
}

const char *measure_percent_string(Lexer *lexer, G_GNUC_UNUSED const Form *form)
{
    static const char openers[] = "([{<", closers[] = ")]}>";
    int offset = byte_in(lexer_peek(lexer, lexer->at, 1), "iIqQrswWx") ? 2 : 1;
    char open[2] = { lexer_peek(lexer, lexer->at, offset) };
    if (!g_ascii_ispunct(*open) || *open == '=' || !expects_operand(lexer))
        return NULL;

    char close[2] = { *open };
    if (byte_in(*open, openers))
        *close = closers[strchr(openers, *open) - openers];
    Form quoted = { .open = open, .close = close, .flags = FORM_LINES | FORM_ESCAPES | FORM_NESTS };
    bool at_hole = false;
    return form_find_end(lexer, &quoted, lexer->at + offset + 1, &at_hole);
}

const char *measure_regex(Lexer *lexer, G_GNUC_UNUSED const Form *form)
{
    if (lexer->at < lexer->no_regex_before || !expects_operand(lexer))
        return NULL;
    bool in_class = false;
    const char *at = lexer->at + 1;
    for (; at < lexer->end && *at != '\n'; at++) {
        if (*at == '\\' && lexer_peek(lexer, at, 1) != '\n')
            at++;
        else if (*at == '[' || *at == ']')
            in_class = *at == '[';
        else if (*at == '/' && !in_class)
            return lexer_name_end(lexer, at + 1);
    }
    lexer->no_regex_before = at;
    return NULL;
}

const char *measure_heredoc(Lexer *lexer, const Form *form)
{
    if (lexer_peek(lexer, lexer->at, -1) == '<' || lexer->heredoc_count == MAX_HEREDOCS)
        return NULL;
    const char *tag = lexer->at + strlen(form->open);
    tag += byte_in(lexer_peek(lexer, tag, 0), "-~");
    while ((form->flags & FORM_SPACED) && byte_in(lexer_peek(lexer, tag, 0), " \t"))
        tag++;

    char quote = lexer_peek(lexer, tag, 0);
    bool is_quoted = byte_in(quote, "'\"");
    tag += is_quoted || quote == '\\';
    const char *end = lexer_name_end(lexer, tag);
    while (is_quoted && !byte_in(lexer_peek(lexer, end, 0), "'\"\n"))
        end++;
    if (end == tag || (is_quoted ? lexer_peek(lexer, end, 0) != quote : g_ascii_isdigit(*tag)))
        return NULL;

    lexer->heredocs[lexer->heredoc_count++] = (Heredoc){ { tag, (size_t)(end - tag) }, form };
    return end + is_quoted;
}

const char *heredoc_find_end(Lexer *lexer, const Heredoc *heredoc)
{
    if (lexer->unclosed_heredocs == MAX_UNCLOSED_HEREDOCS)
        return lexer->at;
    for (Slice rest = lexer_rest(lexer, lexer->at); rest.len;) {
        Slice line = slice_trim(slice_cut(&rest, '\n'));
        if (heredoc->form->flags & FORM_TRAILED)
            line.len = (size_t)(lexer_name_end(lexer, line.data) - line.data);
        if (slice_equal(line, heredoc->tag))
            return line.data + line.len;
    }
    lexer->unclosed_heredocs++;
    return lexer->at;
}
