#include "source/imports.h"

static bool starts_with_phrase(Tokens tokens, Slice phrase)
{
    for (size_t i = 0; phrase.len; i++) {
        Slice word = slice_cut(&phrase, ' ');
        if (i == tokens.count || !(slice_is(word, "_") || slice_equal(word, tokens.items[i].text)))
            return false;
    }
    return true;
}

static bool starts_import(Tokens tokens, Slice phrases)
{
    /* The shell's "./run" is not its ". ./settings". */
    if (tokens.count > 1 && token_mark(tokens.items) == '.' &&
        tokens_touch(&tokens.items[0], &tokens.items[1]))
        return false;

    while (phrases.len) {
        Slice phrase = slice_cut(&phrases, ',');
        bool is_exception = slice_starts(phrase, "!");
        if (starts_with_phrase(tokens, slice_skip(phrase, is_exception)))
            return !is_exception;
    }
    return false;
}

/* Marks the statement that starts on @line, and returns its last line. */
static uint32_t mark_statement(Lexed *lexed, uint32_t line)
{
    for (long depth = 0;; line++) {
        Tokens tokens = lexed_lines(lexed, line, line);
        for (size_t i = 0; i < tokens.count; i++)
            depth += bracket_step(token_mark(&tokens.items[i]));
        lexed->lines[line].is_import = lexed->lines[line].has_code;
        if (line == lexed->line_count || (depth <= 0 && !lexed->lines[line + 1].is_continued))
            return line;
    }
}

void imports_mark(Lexed *lexed)
{
    Slice phrases = slice_of(lexed->language->imports ? lexed->language->imports : "");

    /* The first byte rules out most lines. */
    bool may_start[256] = { false };
    for (Slice rest = phrases; rest.len;)
        may_start[(unsigned char)slice_cut(&rest, ',').data[0]] = true;

    for (uint32_t line = 1; line <= lexed->line_count; line++) {
        if (!lexed->lines[line].has_code || lexed->lines[line].is_continued)
            continue;
        Tokens tokens = lexed_lines(lexed, line, line);
        while (tokens.items->kind == TOKEN_COMMENT)
            tokens = (Tokens){ tokens.items + 1, tokens.count - 1 };
        if (may_start[(unsigned char)tokens.items->text.data[0]] && starts_import(tokens, phrases))
            line = mark_statement(lexed, line);
    }
}
