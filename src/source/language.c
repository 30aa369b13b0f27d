/* The table of languages. Nothing else in the module knows one by name. */
#include "source/language.h"

#include "source/forms.h"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long lists of words run over several lines.
// clang-format off
#define FORMS(...) (const Form[]){ __VA_ARGS__, { .open = NULL } }
#define COMMENT(from, to, how) { TOKEN_COMMENT, from, to, how, NULL, NULL }
#define STRING(from, to, how) { TOKEN_STRING, from, to, how, NULL, NULL }
#define TEMPLATE(quote, hole) { TOKEN_STRING, quote, quote, FORM_LINES | FORM_ESCAPES, hole, NULL }
#define MEASURED(kind, from, how, measure) { kind, from, NULL, how, NULL, measure }

#define SLASH_COMMENTS COMMENT("//", NULL, 0), COMMENT("/*", "*/", FORM_LINES)
#define QUOTES(how) STRING("\"", "\"", FORM_ESCAPES | (how)), STRING("'", "'", FORM_ESCAPES | (how))

/* A ".h" file may hold either, so C and C++ differ only in their keywords. */
#define C_FAMILY(keywords)                                                                         \
    .blocks = BLOCKS_BRACES,                                                                       \
    .features = HAS_PREPROCESSOR | HAS_DECLARATORS | HAS_INITIALISERS | HAS_DIGIT_QUOTES,          \
    .forms = FORMS(COMMENT("//", NULL, FORM_ESCAPES), COMMENT("/*", "*/", FORM_LINES),             \
                   MEASURED(TOKEN_STRING, "\"", 0, measure_tagged_string), QUOTES(0)),             \
    .words[ROLE_KEYWORD] = keywords " auto bool break case char const continue default do double " \
        "else enum extern false float for goto if inline int long register return short signed "   \
        "sizeof static struct switch true typedef union unsigned void volatile while "             \
        "__attribute__ __declspec alignas decltype noexcept",                                      \
    .words[ROLE_PREFIX] = "L u U u8 R LR uR UR u8R",                                               \
    .words[ROLE_STATEMENT] = "case catch class do else enum for if namespace return struct "       \
        "switch union while",                                                                      \
    .words[ROLE_CLAUSE] = "requires throw",                                                        \
    .words[ROLE_LABEL] = "private protected public signals slots",                                 \
    .words[ROLE_OPERATOR] = "operator",                                                            \
    .imports = "# include,# include_next,# import,using namespace,using _ :"

/* "delete" is left out of the keywords because so many methods are called that. */
#define JAVASCRIPT_FAMILY(keywords)                                                                \
    .blocks = BLOCKS_BRACES,                                                                       \
    .features = HAS_DECLARATORS | HAS_ARROWS | HAS_LINE_ENDS,                                      \
    .forms = FORMS(SLASH_COMMENTS, COMMENT("#!", NULL, FORM_LINE_START), QUOTES(0),                \
                   TEMPLATE("`", "${"), MEASURED(TOKEN_STRING, "/", 0, measure_regex)),            \
    .name_bytes = "$",                                                                             \
    .not_after = ".",                                                                              \
    .words[ROLE_KEYWORD] = keywords " async await break case catch class const continue debugger " \
        "default do else export extends false finally for function if import in instanceof let "   \
        "new null return static super switch this throw true try typeof var void while with "      \
        "yield",                                                                                   \
    .words[ROLE_LEADS] = "await case else in of return typeof yield",                              \
    .words[ROLE_DEFINES] = "function",                                                             \
    .words[ROLE_STATEMENT] = "case catch class do else extends for if new return switch try while",\
    .imports = "!import (,!import .,!import :,import,export *,require (,const _ = require (,"      \
        "let _ = require (,var _ = require ("

static const Language languages[] = {
    {
        .name = "C",
        .files = ".c .h",
        C_FAMILY("restrict typeof _Alignas _Atomic _Bool _Generic _Noreturn _Static_assert"),
    },
    {
        .name = "C++",
        .files = ".cc .cpp .cxx .c++ .C .cppm .ixx .hh .hpp .hxx .h++ .inl .ipp .tcc .tpp .cu",
        C_FAMILY("catch class co_await co_return co_yield concept const_cast consteval constexpr "
            "delete dynamic_cast explicit friend mutable namespace new nullptr operator private "
            "protected public reinterpret_cast requires static_assert static_cast template this "
            "throw try typeid typename using virtual"),
    },
    {
        .name = "C#",
        .files = ".cs .csx",
        .blocks = BLOCKS_BRACES,
        .features = HAS_PREPROCESSOR | HAS_DECLARATORS | HAS_ARROWS,
        .forms = FORMS(SLASH_COMMENTS, STRING("\"\"\"", "\"\"\"", FORM_LINES),
                       STRING("@\"", "\"", FORM_LINES | FORM_DOUBLES),
                       STRING("@$\"", "\"", FORM_LINES | FORM_DOUBLES), QUOTES(0)),
        .words[ROLE_KEYWORD] = "abstract as async await base bool break byte case catch char "
            "checked class const continue decimal default delegate do double else enum event "
            "explicit extern false finally fixed float for foreach goto if implicit in int "
            "interface internal is lock long namespace new null object operator out override "
            "params private protected public readonly ref return sbyte sealed short sizeof static "
            "string struct switch this throw true try typeof uint ulong unchecked unsafe ushort "
            "using var virtual void volatile while",
        .words[ROLE_STATEMENT] = "case catch class do else enum for foreach if interface is "
            "namespace new record return struct switch using when while",
        .words[ROLE_CLAUSE] = "where",
        .words[ROLE_OPERATOR] = "operator",
        .imports = "!using (,!using var,using static,!using _ _ =,using,global using",
    },
    {
        .name = "Java",
        .files = ".java",
        .blocks = BLOCKS_BRACES,
        .features = HAS_DECLARATORS,
        .forms = FORMS(SLASH_COMMENTS, STRING("\"\"\"", "\"\"\"", FORM_LINES | FORM_ESCAPES),
                       QUOTES(0)),
        .name_bytes = "$",
        .words[ROLE_KEYWORD] = "abstract assert boolean break byte case catch char class continue "
            "default do double else enum extends false final finally float for if implements "
            "import instanceof int interface long native new null package private protected public "
            "return short static super switch synchronized this throw throws transient true try "
            "void volatile while",
        .words[ROLE_STATEMENT] = "case catch class do else enum for if interface new record return "
            "switch try while",
        .words[ROLE_CLAUSE] = "throws",
        .imports = "import,package",
    },
    {
        .name = "JavaScript",
        .files = ".js .jsx .mjs .cjs",
        .interpreters = "node nodejs",
        JAVASCRIPT_FAMILY(""),
    },
    {
        .name = "TypeScript",
        .files = ".ts .tsx .mts .cts",
        .interpreters = "deno ts-node",
        JAVASCRIPT_FAMILY("abstract as declare enum implements interface keyof namespace private "
            "protected public readonly"),
    },
    {
        .name = "PHP",
        .files = ".php .phtml",
        .interpreters = "php",
        .blocks = BLOCKS_BRACES,
        .forms = FORMS(SLASH_COMMENTS, MEASURED(TOKEN_PUNCTUATION, "#[", 0, measure_byte),
                       COMMENT("#", NULL, 0), QUOTES(FORM_LINES),
                       STRING("?>", "<?php", FORM_LINES),
                       MEASURED(TOKEN_STRING, "<<<", FORM_SPACED | FORM_TRAILED, measure_heredoc)),
        .code_start = "<?php",
        .name_bytes = "$",
        .not_after = ">",
        .words[ROLE_KEYWORD] = "abstract and array as break case catch class clone const continue "
            "declare default do echo else elseif enum extends false final finally fn for foreach "
            "function global if implements include include_once instanceof interface match "
            "namespace new null or private protected public readonly require require_once return "
            "static switch throw trait true try use while yield",
        .words[ROLE_DEFINES] = "function",
        .imports = "!use (,use,require,require_once,include,include_once,!namespace {,"
            "!namespace _ {,namespace",
    },
    {
        .name = "Python",
        .files = ".py .pyi .pyw SConstruct SConscript",
        .interpreters = "python pypy",
        .blocks = BLOCKS_INDENTED,
        .forms = FORMS(COMMENT("#", NULL, 0),
                       STRING("\"\"\"", "\"\"\"", FORM_LINES | FORM_ESCAPES | FORM_DOCUMENTS),
                       STRING("'''", "'''", FORM_LINES | FORM_ESCAPES | FORM_DOCUMENTS),
                       QUOTES(FORM_DOCUMENTS)),
        .words[ROLE_KEYWORD] = "False None True and as assert async await break class continue def "
            "del elif else except finally for from global if import in is lambda nonlocal not or "
            "pass raise return try while with yield",
        .words[ROLE_PREFIX] = "b f r u B F R U br fr rb rf",
        .words[ROLE_DEFINES] = "def",
        .imports = "import,from",
    },
    {
        .name = "Ruby",
        .files = ".rb .rake .gemspec .ru Rakefile Gemfile Vagrantfile",
        .interpreters = "ruby jruby",
        .blocks = BLOCKS_WORDS,
        .features = HAS_NAME_SUFFIXES | HAS_BARE_ARGUMENTS,
        .forms = FORMS(COMMENT("#", NULL, 0),
                       COMMENT("=begin", "\n=end", FORM_LINES | FORM_LINE_START),
                       COMMENT("__END__", NULL, FORM_LINES | FORM_LINE_START),
                       TEMPLATE("\"", "#{"), STRING("'", "'", FORM_LINES | FORM_ESCAPES),
                       STRING("`", "`", FORM_ESCAPES),
                       MEASURED(TOKEN_STRING, "<<", 0, measure_heredoc),
                       MEASURED(TOKEN_STRING, "/", 0, measure_regex),
                       MEASURED(TOKEN_STRING, "%", 0, measure_percent_string),
                       MEASURED(TOKEN_STRING, "?", 0, measure_character),
                       MEASURED(TOKEN_NAME, "$", 0, measure_pair)),
        .name_bytes = "@$",
        .not_after = ".:",
        .not_before = ":",
        .words[ROLE_KEYWORD] = "alias and begin break case class def defined? do else elsif end "
            "ensure false for if in module next nil not or redo rescue retry return self super "
            "then true undef unless until when while yield",
        .words[ROLE_LEADS] = "and begin do else elsif if not or then unless until when while",
        .words[ROLE_DEFINES] = "def",
        .words[ROLE_OPENS] = "begin case class def do for module",
        .words[ROLE_MODIFIES] = "if unless until while",
        .words[ROLE_LOOPS] = "for until while",
        .words[ROLE_CLOSES] = "end",
        .imports = "require,require_relative",
    },
    {
        .name = "Go",
        .files = ".go",
        .blocks = BLOCKS_BRACES,
        .features = HAS_RECEIVERS | HAS_LINE_ENDS,
        .forms = FORMS(SLASH_COMMENTS, QUOTES(0), STRING("`", "`", FORM_LINES)),
        .words[ROLE_KEYWORD] = "break case chan const continue default defer else fallthrough "
            "false for func go goto if import interface map nil package range return select struct "
            "switch true type var",
        .words[ROLE_DEFINES] = "func",
        .words[ROLE_TYPE] = "interface struct",
        .imports = "import,package",
    },
    {
        .name = "Rust",
        .files = ".rs",
        .blocks = BLOCKS_BRACES,
        .forms = FORMS(COMMENT("//", NULL, 0), COMMENT("/*", "*/", FORM_LINES | FORM_NESTS),
                       MEASURED(TOKEN_STRING, "#", 0, measure_hashed_string),
                       MEASURED(TOKEN_STRING, "\"", 0, measure_hashed_string),
                       MEASURED(TOKEN_NAME, "'", 0, measure_lifetime),
                       STRING("\"", "\"", FORM_LINES | FORM_ESCAPES),
                       STRING("'", "'", FORM_ESCAPES)),
        .words[ROLE_KEYWORD] = "Self as async await break const continue crate dyn else enum "
            "extern false fn for if impl in let loop match mod move mut pub ref return self static "
            "struct super trait true type unsafe use where while",
        .words[ROLE_PREFIX] = "b c r br cr",
        .words[ROLE_DEFINES] = "fn",
        .imports = "use,pub use,pub ( _ ) use,extern crate,mod _ ;,pub mod _ ;",
    },
    {
        .name = "shell",
        .files = ".sh .bash .ksh .zsh .bats .bashrc .profile",
        .interpreters = "sh ash bash dash ksh zsh",
        .blocks = BLOCKS_WORDS,
        .features = HAS_COMMANDS,
        .forms = FORMS(COMMENT("#", NULL, FORM_WORD_START), TEMPLATE("\"", "$("),
                       STRING("'", "'", FORM_LINES), STRING("$'", "'", FORM_LINES | FORM_ESCAPES),
                       MEASURED(TOKEN_STRING, "<<", FORM_SPACED, measure_heredoc),
                       MEASURED(TOKEN_STRING, "\\", 0, measure_pair)),
        .not_after = "$-./",
        .not_before = "=-./",
        .words[ROLE_KEYWORD] = "case do done elif else esac fi for function if in select then "
            "until while",
        .words[ROLE_LEADS] = "do elif else if then time until while",
        .words[ROLE_DEFINES] = "function",
        .words[ROLE_OPENS] = "case for if select until while",
        .words[ROLE_CLOSES] = "done esac fi",
        .imports = "!source =,source,.",
    },
};
// clang-format on
// NOLINTEND(bugprone-suspicious-missing-comma)

static const Language plain_text = { .name = NULL };

static bool is_listed(const char *list, Slice word)
{
    for (Slice rest = slice_of(list ? list : ""); rest.len;)
        if (slice_equal(slice_cut(&rest, ' '), word))
            return true;
    return false;
}

static Slice base_name(Slice path)
{
    Slice name = path;
    while (path.len)
        name = slice_cut(&path, '/');
    return name;
}

/* "python", from "#!/usr/bin/env -S python3.12 -u". */
static Slice interpreter_of(Slice text)
{
    Slice line = slice_starts(text, "#!") ? slice_skip(slice_cut(&text, '\n'), 2) : slice_of("");
    Slice name;
    do
        name = base_name(slice_trim(slice_cut(&line, ' ')));
    while (line.len && (!name.len || slice_is(name, "env") || slice_starts(name, "-")));

    while (name.len && (g_ascii_isdigit(name.data[name.len - 1]) || name.data[name.len - 1] == '.'))
        name.len--;
    return name;
}

const Language *language_find(const char *path, Slice text)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        if (is_listed(languages[i].files, slice_of(extension ? extension : name)))
            return &languages[i];

    Slice interpreter = interpreter_of(text);
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        if (is_listed(languages[i].interpreters, interpreter))
            return &languages[i];
    return &plain_text;
}
