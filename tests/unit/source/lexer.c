#include "source/source.h"

#include "tests/unit/unit.h"

typedef struct {
    const char *path, *text, *expected;
} Case;

/* The tokens of one kind, between bars. */
static char *tokens_of_kind(const Case *row, TokenKind kind)
{
    g_autoptr(Source) source = source_new(row->path, slice_of(row->text));
    Tokens tokens = source_tokens(source, 1, UINT32_MAX);
    GString *out = g_string_new("");
    for (size_t i = 0; i < tokens.count; i++) {
        if (tokens.items[i].kind != kind)
            continue;
        g_string_append(out, out->len ? "|" : "");
        slice_append(out, tokens.items[i].text);
    }
    return g_string_free(out, false);
}

TEST(comments_are_found)
{
    static const Case cases[] = {
        { "a.c", "a /* b\r\n\r\n c */ \"//\" // d\\\ne\nf", "/* b| c */|// d\\|e" },
        { "a.rs", "/* a /* b */ c */ d", "/* a /* b */ c */" },
        { "a.php", "# a\n<?php #[B]\n# c", "# c" },
        { "a.py", "r'''a\nb'''\nx = '''c'''\nf(\n'd'\n)\n'e'.f() # g", "r'''a|b'''|# g" },
        { "a.rb", "=begin\na\n=end\nb = \"#{c}\" # d\n__END__\ne", "=begin|a|=end|# d|__END__|e" },
        { "a.sh", "echo $# ${#x} a#b \\# # c", "# c" },
        { "a.txt", "/* a */ # b", "" },
    };
    for (EACH(row, cases))
        assert_new_str_eq(tokens_of_kind(row, TOKEN_COMMENT), row->expected);
}
END_TEST

TEST(strings_are_found)
{
    static const Case cases[] = {
        { "a.c", "'\"' L\"a\\\"\" 1'000 \"open\nb", "'\"'|L\"a\\\"\"|\"open" },
        { "a.cc", "u8R\"x(a)\"\n)x\" b", "u8R\"x(a)\"|)x\"" },
        { "a.cs", "@\"a\"\"\\\" b", "@\"a\"\"\\\"" },
        { "a.java", "\"\"\"\n\"a\"\n\"\"\" b", "\"\"\"|\"a\"|\"\"\"" },
        { "a.js", "`a${ {b: `c`} }d` e", "`a${|`c`|}d`" },
        { "a.js", "a = /[/']/g; b / c / d; <i></i><i/>", "/[/']/g" },
        { "a.php", "<?php f(<<<'A'\n  AB\n  A); ?>'", "<?php|<<<'A'|  AB|  A|?>'" },
        { "a.rb", "f(<<~A, <<B)\n'\n A\nB\nx << y", "<<~A|<<B|'| A|B" },
        { "a.rb", "a = %w(b (c)) % d; split /'/, ?', $'", "%w(b (c))|/'/|?'" },
        { "a.go", "`a\\` b", "`a\\`" },
        { "a.rs", "&'a b, 'c', '\\'', br#\"d\"e\"# r#fn", "'c'|'\\''|br#\"d\"e\"#" },
        { "a.sh", "cat <<- 'A' <<< b\n'\n\tA\nc", "<<- 'A'|'|\tA" },
        { "a.sh", "\"$(f \"a\")\" 'b\\' c", "\"$(|\"a\"|)\"|'b\\'" },
        { "a.txt", "\"a\"", "" },
    };
    for (EACH(row, cases))
        assert_new_str_eq(tokens_of_kind(row, TOKEN_STRING), row->expected);
}
END_TEST

TEST(a_keyword_used_as_a_name_is_a_name)
{
    static const Case cases[] = {
        { "a.js", "a.catch(...this)", "this" },
        { "a.rb", "f(:if, end: a.class) if b", "if" },
        { "a.sh", "done=1; if-up $fi; while", "while" },
    };
    for (EACH(row, cases))
        assert_new_str_eq(tokens_of_kind(row, TOKEN_KEYWORD), row->expected);
}
END_TEST
