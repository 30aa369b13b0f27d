#include "source/source.h"

#include "tests/unit/unit.h"

static const char *const paths[] = { "a.c",  "a.cc", "a.cs", "a.java", "a.js", "a.ts", "a.php",
                                     "a.py", "a.rb", "a.go", "a.rs",   "a.sh", "a.txt" };

TEST(the_name_or_the_first_line_gives_the_language)
{
    static const struct {
        const char *path, *text, *expected;
    } cases[] = {
        { "lib/a.b.hpp", "", "C++" },
        { "a.c/Rakefile", "", "Ruby" },
        { "run", "#! /bin/sh -e\n", "shell" },
        { "run.in", "#!/usr/bin/env -S python3.12 -u\r\n", "Python" },
        { "run", "#!/usr/bin/perl\n", NULL },
        { "", "#!", NULL },
    };
    for (EACH(row, cases)) {
        g_autoptr(Source) source = source_new(row->path, slice_of(row->text));
        ck_assert_pstr_eq(source_language(source), row->expected);
    }
}
END_TEST

TEST(lines_are_imports_code_or_neither)
{
    static const struct {
        const char *path, *text, *expected;
    } cases[] = {
        { "a.c", "# include <a>\n#define B\n/* c\n*/\n\n/* d */ e", "ic...c" },
        { "a.cs", "using A.B;\nusing (a) { }\nusing var b = c;", "icc" },
        { "a.js", "import {\na\n} from 'b'\nimport('c')\nconst d = require('d')", "iiici" },
        { "a.py", "'''\nimport a\n'''\nfrom . import \\\nb\nimported = 1", "...iic" },
        { "a.go", "package a\nimport (\n// b\n\"c\"\n)\nvar d", "ii.iic" },
        { "a.rs", "pub use a::b;\npub fn c() { }", "ic" },
        { "a.sh", ". ./settings\n./run", "ic" },
        { "a.txt", "import a\n\n# b", "c.c" },
    };
    for (EACH(row, cases)) {
        g_autoptr(Source) source = source_new(row->path, slice_of(row->text));
        g_autoptr(GString) kinds = g_string_new("");
        for (uint32_t line = 1; line <= strlen(row->expected); line++)
            g_string_append(kinds, source_line_is_import(source, line)  ? "i"
                                   : source_line_has_code(source, line) ? "c"
                                                                        : ".");
        ck_assert_str_eq(kinds->str, row->expected);
    }
}
END_TEST

TEST(lines_out_of_range_hold_nothing)
{
    g_autoptr(Source) source = source_new("a.c", BYTES("f() {\nb"));
    uint32_t first, last;
    ck_assert_uint_eq(source_tokens(source, 2, 1).count, 0);
    static const uint32_t lines[] = { 0, 3, UINT32_MAX };
    for (EACH(line, lines)) {
        ck_assert_uint_eq(source_tokens(source, *line, *line).count, 0);
        ck_assert(!source_line_has_code(source, *line) && !source_line_is_import(source, *line));
        ck_assert(!source_function_at(source, *line));
        ck_assert(!source_block_around(source, *line, &first, &last));
    }
}
END_TEST

/* Whether the tokens of each line lie in order within it, and leave only white space. */
static bool tokens_cover(const Source *source, Slice text)
{
    for (uint32_t line = 1; text.len; line++) {
        Slice rest = slice_cut(&text, '\n');
        Tokens tokens = source_tokens(source, line, line);
        for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
            size_t gap = (size_t)(token->text.data - rest.data);
            if (token->line != line || gap > rest.len || token->text.len > rest.len - gap ||
                !slice_trim(token->text).len || slice_trim(slice_head(rest, gap)).len)
                return false;
            rest = slice_skip(rest, gap + token->text.len);
        }
        if (slice_trim(rest).len)
            return false;
    }
    return true;
}

static bool functions_are_in_order(const Source *source)
{
    const GArray *functions = source_functions(source);
    for (uint32_t i = 0, line = 1; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        if (function->first_line < line || function->name_line < function->first_line ||
            function->last_line < function->name_line)
            return false;
        line = function->first_line;
    }
    return true;
}

/* Bytes alone would seldom open anything, so most pieces mean something to some language. */
static GString *random_text(GRand *random)
{
    g_auto(GStrv) pieces = g_strsplit(
        "\n|\n|\r\n| | |{|}|(|)|()|[|]|<|>|\"|'|`|\"\"\"|\\|/|/*|*/|#|#if |#else|${|#{|$(|$|<<A|"
        "<<<A|A|f|r|R\"|r#|@|%w|?|<?|?>|=|=>|:|;|,|.|~|1|=begin|def |end |if |do |fn |func |"
        "function |operator|import ",
        "|", 0);
    GString *text = g_string_new("");
    for (int left = g_rand_int_range(random, 0, 60); left > 0; left--) {
        if (g_rand_int_range(random, 0, 10))
            g_string_append(text, pieces[g_rand_int(random) % g_strv_length(pieces)]);
        else
            g_string_append_c(text, (char)g_rand_int(random));
    }
    return text;
}

TEST(tokens_cover_any_bytes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) made = random_text(random);
        /* With no NUL after it, a sanitizer sees a read past the end. */
        g_autofree char *bytes = g_memdup2(made->str, made->len);
        Slice text = { bytes, made->len };
        for (EACH(path, paths)) {
            g_autoptr(Source) source = source_new(*path, text);
            if (!tokens_cover(source, text) || !functions_are_in_order(source))
                ck_abort_msg("round %d, %s: %s", round, *path, g_strescape(made->str, NULL));
        }
    }
}
END_TEST

/* Recursion would overflow the stack here, and a repeated search would reach the time limit. */
TEST(deep_and_repeated_openers_are_survived)
{
    static const char *const pieces[] = { "{", "f(", "=/[", "<<A\n", "def f(", "a<", ",a:{}" };
    for (EACH(piece, pieces)) {
        g_autoptr(GString) text = g_string_new("");
        for (int i = 0; i < 100000; i++)
            g_string_append(text, *piece);
        for (EACH(path, paths)) {
            g_autoptr(Source) source = source_new(*path, slice_of_string(text));
            ck_assert(tokens_cover(source, slice_of_string(text)));
        }
    }
}
END_TEST
