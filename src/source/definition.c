/*
 * Of the functions with the right name, the best is the one whose classes and namespaces agree
 * most with the recorded ones, and then the one whose parameters do.
 */
#include "source/definition.h"

#include "base/slice.h"

/* Takes apart a function's name as a compiler or a runtime gives it. */

typedef struct {
    GPtrArray *parts; /* of strings, outermost first, without template arguments or spaces */
    char *parameters; /* with their parentheses; NULL if the name lists none */
} QualifiedName;

#define OPERATOR "operator"

static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '~' || (byte & 0x80);
}

/* The length of the brackets that open at @text, with all that is between them. */
static size_t bracketed_length(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length] && (depth > 0 || !length); length++)
        depth += (strchr("(<[{", text[length]) != NULL) - (strchr(")>]}", text[length]) != NULL);
    return length;
}

static size_t word_length(const char *text, bool is_script)
{
    size_t length = 0;
    while (is_name_byte(text[length]) || (is_script && text[length] == '$'))
        length++;
    if (!slice_is((Slice){ text, length }, OPERATOR) || strchr(".:$", text[length]))
        return length;

    /* Its symbol may be a bracket, so it runs up to the parameters. */
    length += g_str_has_prefix(text + length, "()") ? 2 : 0;
    return length + strcspn(text + length, "(");
}

static void add_part(QualifiedName *name, Slice word)
{
    GString *part = g_string_new_len(word.data, (gssize)word.len);
    g_string_replace(part, " ", "", 0);
    g_ptr_array_add(name->parts, g_string_free(part, false));
    g_clear_pointer(&name->parameters, g_free);
}

static void read_brackets(QualifiedName *name, Slice brackets)
{
    if (slice_is(brackets, "<init>") && name->parts->len)
        add_part(name, slice_of(name->parts->pdata[name->parts->len - 1]));
    else if (brackets.data[0] == '(' && !name->parameters)
        name->parameters = slice_dup(brackets);
}

/* A constructor gets its class's name, and a lambda that of the function around it. */
static QualifiedName qualified_name_parse(const char *text, bool is_script)
{
    QualifiedName name = { g_ptr_array_new_with_free_func(g_free), NULL };
    for (size_t length; *text && !g_str_has_prefix(text, "{lambda"); text += length) {
        length = word_length(text, is_script);
        Slice word = { text, length };
        if (strchr("(<[{", *text)) {
            length = bracketed_length(text);
            read_brackets(&name, (Slice){ text, length });
        } else if (!length) {
            length = 1;
            /* What came before a space was the type that a template returns. */
            if (*text == ' ' && !name.parameters && text[1] != '[' &&
                !slice_is(slice_of(text), " const"))
                g_ptr_array_set_size(name.parts, 0);
        } else if (!g_ascii_isdigit(*text) && !g_str_has_prefix(text, "lambda$") &&
                   !slice_is(word, "const") && !slice_is(word, "volatile")) {
            add_part(&name, word);
        }
    }
    return name;
}

static void qualified_name_clear(QualifiedName *name)
{
    g_ptr_array_unref(name->parts);
    g_free(name->parameters);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QualifiedName, qualified_name_clear)

/* Finding the definition. */

/* How far above its brace a class's head may start. */
#define MOST_HEAD_LINES 8

static const char *const scope_words[] = { "class", "struct",    "union", "namespace", "record",
                                           "enum",  "interface", "def",   "mod",       "trait" };

static bool is_mark(const Token *token, const char *marks)
{
    return token->kind == TOKEN_PUNCTUATION && strchr(marks, token->text.data[0]);
}

/* Whether the token at @at is the name in "class Name" or the like. */
static bool names_scope(Tokens tokens, size_t at)
{
    for (size_t i = 0; at > 0 && i < G_N_ELEMENTS(scope_words); i++)
        if (slice_is(tokens.items[at - 1].text, scope_words[i]))
            return tokens.items[at].kind == TOKEN_NAME;
    return false;
}

static bool is_template_parameter(Tokens tokens, size_t at)
{
    return at >= 2 && is_mark(&tokens.items[at - 2], "<,");
}

/* The name at @at, but all of "namespace a::b", and the last word of "class EXPORTED Name". */
static Slice scope_name(Tokens tokens, size_t at)
{
    const Token *first = &tokens.items[at], *end = tokens.items + tokens.count;
    while (first + 1 < end && first[1].kind == TOKEN_NAME && first[1].line == first->line &&
           g_ascii_isupper(first[1].text.data[0]))
        first++;
    const Token *last = first;
    while (last + 3 < end && is_mark(last + 1, ":") && is_mark(last + 2, ":"))
        last += 3;
    return (Slice){ first->text.data,
                    (size_t)(last->text.data - first->text.data) + last->text.len };
}

static bool is_in(const Source *source, const char *language)
{
    return g_strcmp0(source_language(source), language) == 0;
}

/* What follows Rust's "impl", if that opens the block on @line; else nothing. */
static Tokens impl_head(const Source *source, uint32_t line)
{
    Tokens head = source_tokens(source, line - MIN(line - 1, MOST_HEAD_LINES), line);
    Tokens found = { head.items, 0 };
    for (size_t at = head.count; is_in(source, "Rust") && at-- > 0;) {
        const Token *token = &head.items[at];
        if (slice_is(token->text, "fn"))
            found.count = 0; /* it was "fn f() -> impl Trait", or is within the block */
        else if (token->line < line && is_mark(token, ";{}"))
            break;
        else if (slice_is(token->text, "impl"))
            found = (Tokens){ token + 1, head.count - at - 1 };
    }
    return found;
}

/* The last name outside brackets before @end: "Type" of "<T> Trait for a::Type<T>". */
static Slice impl_name(Tokens head, const char *end)
{
    Slice name = slice_of("");
    int depth = 0;
    for (size_t at = 0; at < head.count; at++) {
        const Token *token = &head.items[at];
        if (slice_is(token->text, end) || is_mark(token, "{"))
            break;
        depth += is_mark(token, "<") - (is_mark(token, ">") && !is_mark(token - 1, "-"));
        if (!depth && token->kind == TOKEN_NAME)
            name = token->text;
    }
    return name;
}

/* The name of the block that opens on @line; empty if it has none. */
static Slice block_name(const Source *source, uint32_t line)
{
    Tokens impl = impl_head(source, line);
    if (impl.count)
        return impl_name(impl, "where");

    Tokens head = source_tokens(source, line - MIN(line - 1, MOST_HEAD_LINES), line);
    bool is_braced = false;
    for (size_t at = head.count; at-- > 0;) {
        const Token *token = &head.items[at];
        if (token->line < line && (!is_braced || is_mark(token, ";{}")))
            break;
        is_braced |= is_mark(token, "{");
        if (names_scope(head, at) && !is_template_parameter(head, at))
            return scope_name(head, at);
    }
    return slice_of("");
}

/* Where on its line the function's name starts. */
static size_t name_token(Tokens tokens, const Function *function)
{
    for (size_t at = 0; at < tokens.count; at++) {
        const Token *token = &tokens.items[at];
        bool is_special = is_mark(token, "~") || slice_is(token->text, "operator");
        if (is_special || (slice_is(token->text, function->name) &&
                           (at + 1 == tokens.count || is_mark(token + 1, "("))))
            return at;
    }
    return 0;
}

/* Adds the B and the A of "A::B<T>::name". */
static void add_qualifiers(Tokens tokens, size_t name, GArray *scopes)
{
    for (size_t at = name; at > 2 && is_mark(&tokens.items[at - 1], ":");) {
        at -= 3;
        for (int depth = 0; at > 0 && (depth > 0 || is_mark(&tokens.items[at], ">")); at--)
            depth += is_mark(&tokens.items[at], ">") - is_mark(&tokens.items[at], "<");
        g_array_append_val(scopes, tokens.items[at].text);
    }
}

/* Adds the T of Go's "func (r *T[K]) name". */
static void add_receiver(Tokens tokens, GArray *scopes)
{
    if (tokens.count < 3 || !is_mark(&tokens.items[1], "("))
        return;
    size_t end = 2;
    while (end < tokens.count && !is_mark(&tokens.items[end], "[)"))
        end++;
    g_array_append_val(scopes, tokens.items[end - 1].text);
}

/* The names of what holds @function, as Slices, innermost first. */
static GArray *scopes_of(const Source *source, const Function *function)
{
    GArray *scopes = g_array_new(false, false, sizeof(Slice));
    Tokens tokens = source_tokens(source, function->name_line, function->name_line);
    add_qualifiers(tokens, name_token(tokens, function), scopes);
    if (is_in(source, "Go"))
        add_receiver(tokens, scopes);

    for (uint32_t line = function->name_line, last;
         source_block_around(source, line, &line, &last);) {
        unsigned place = scopes->len;
        for (Slice rest = block_name(source, line); rest.len;) {
            Slice name = slice_trim(slice_cut(&rest, ':'));
            if (name.len)
                g_array_insert_val(scopes, place, name);
        }
    }
    return scopes;
}

char *definition_name(const Source *source, const Function *function)
{
    g_autoptr(GArray) scopes = scopes_of(source, function);
    GString *name = g_string_new(NULL);
    for (unsigned i = scopes->len; i-- > 0;) {
        slice_append(name, g_array_index(scopes, Slice, i));
        g_string_append(name, "::");
    }
    g_string_replace(g_string_append(name, function->name), " ", "", 0);
    return g_string_free(name, false);
}

/* Two points for each scope that agrees, and one if the source has no others. */
static unsigned scope_agreement(const Source *source, const Function *function,
                                const GPtrArray *parts)
{
    g_autoptr(GArray) scopes = scopes_of(source, function);
    unsigned same = 0;
    while (same < scopes->len && same + 2 <= parts->len &&
           slice_is(g_array_index(scopes, Slice, same), parts->pdata[parts->len - 2 - same]))
        same++;
    return 2 * same + (same == scopes->len);
}

/* The tokens between the first pair of parentheses from @start on. */
static Tokens between_parentheses(Tokens tokens, size_t start)
{
    while (start < tokens.count && !is_mark(&tokens.items[start++], "("))
        continue;
    size_t end = start;
    for (int depth = 1; end < tokens.count; end++)
        if (!(depth += is_mark(&tokens.items[end], "(") - is_mark(&tokens.items[end], ")")))
            break;
    return (Tokens){ tokens.items + start, end - start };
}

/* Takes the first parameter off *@list. */
static Tokens take_parameter(Tokens *list)
{
    Tokens first = { list->items, 0 };
    for (int depth = 0; first.count < list->count; first.count++) {
        const Token *token = &list->items[first.count];
        depth += is_mark(token, "(<[{") - is_mark(token, ")>]}");
        if (depth <= 0 && is_mark(token, ","))
            break;
    }
    size_t taken = MIN(first.count + 1, list->count);
    *list = (Tokens){ list->items + taken, list->count - taken };
    return first;
}

/* A point for each token of @tokens that @others has too, and one off for each mark of
 * an array, pointer or template that it lacks. */
static int shared_tokens(Tokens tokens, Tokens others)
{
    int points = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        size_t at = 0;
        while (at < others.count && !slice_equal(tokens.items[i].text, others.items[at].text))
            at++;
        points += at < others.count ? 1 : -is_mark(&tokens.items[i], "[*&<");
    }
    return points;
}

/* The bytes of C++'s integer type in @parameter, negative if it is signed; 0 if it has none. */
static int integer_kind(Tokens parameter)
{
    static const struct {
        const char *name;
        int kind;
    } words[] = {
        { "char", -1 },   { "short", -2 },    { "long", -8 },    { "size_t", 8 },
        { "int8_t", -1 }, { "int16_t", -2 },  { "int32_t", -4 }, { "int64_t", -8 },
        { "uint8_t", 1 }, { "uint16_t", 2 },  { "uint32_t", 4 }, { "uint64_t", 8 },
        { "int", -4 },    { "unsigned", -4 },
    };
    bool is_unsigned = false;
    size_t first = G_N_ELEMENTS(words);
    for (size_t at = 0; at < parameter.count; at++) {
        is_unsigned |= slice_is(parameter.items[at].text, "unsigned");
        for (size_t i = 0; i < first; i++)
            if (slice_is(parameter.items[at].text, words[i].name))
                first = i;
    }
    int kind = first < G_N_ELEMENTS(words) ? words[first].kind : 0;
    return is_unsigned ? ABS(kind) : kind;
}

/* A symbol has "unsigned long" where the source has "uint64_t", and "unsigned int" for "unsigned".
 */
static int integer_agreement(Tokens ours, Tokens theirs)
{
    int left = integer_kind(ours), right = integer_kind(theirs);
    if (!left || !right)
        return 0;
    return left == right ? 2 : -2;
}

typedef struct {
    unsigned scopes;
    bool has_arity;
    int types;
} Agreement;

static void compare_parameters(const Source *source, const Function *function, Tokens recorded,
                               Agreement *agreement)
{
    Tokens tokens = source_tokens(source, function->name_line, function->last_line);
    size_t name =
        name_token(source_tokens(source, function->name_line, function->name_line), function);
    Tokens written =
        between_parentheses(tokens, name + (g_str_has_suffix(function->name, "()") ? 2 : 0));
    if (written.count == 1 && slice_is(written.items->text, "void"))
        written.count = 0;

    while (recorded.count && written.count) {
        Tokens ours = take_parameter(&recorded), theirs = take_parameter(&written);
        agreement->types += shared_tokens(ours, theirs) + shared_tokens(theirs, ours) +
                            integer_agreement(ours, theirs);
    }
    agreement->has_arity = recorded.count == written.count;
}

/* Rust has no overloads, but two traits may each have a method: @recorded is "as Trait". */
static bool is_of_other_trait(const Source *source, const Function *function, Tokens recorded)
{
    uint32_t first, last;
    if (recorded.count != 2 || !source_block_around(source, function->name_line, &first, &last))
        return false;
    Tokens impl = impl_head(source, first);
    return impl.count && !slice_equal(impl_name(impl, "for"), recorded.items[1].text);
}

static bool is_better(const Agreement *a, const Agreement *b)
{
    if (a->scopes != b->scopes)
        return a->scopes > b->scopes;
    return a->has_arity != b->has_arity ? a->has_arity : a->types > b->types;
}

static bool is_called(const Function *function, const char *name)
{
    g_autoptr(GString) written = g_string_new(function->name);
    g_string_replace(written, " ", "", 0);
    return g_str_equal(written->str, name);
}

static uint32_t find_function(const Source *source, const QualifiedName *name)
{
    g_autoptr(Source) parameters =
        name->parameters ? source_new("", slice_of(name->parameters)) : NULL;
    const GArray *functions = source_functions(source);
    Agreement best = { 0 };
    uint32_t line = 0;
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        if (!is_called(function, name->parts->pdata[name->parts->len - 1]))
            continue;

        Agreement agreement = { .scopes = scope_agreement(source, function, name->parts) };
        if (parameters) {
            Tokens recorded = between_parentheses(source_tokens(parameters, 1, 1), 0);
            if (!is_in(source, "Rust"))
                compare_parameters(source, function, recorded, &agreement);
            else if (is_of_other_trait(source, function, recorded))
                continue;
        }
        if (!line || is_better(&agreement, &best)) {
            best = agreement;
            line = function->name_line;
        }
    }
    return line;
}

static uint32_t find_class(const Source *source, const char *name)
{
    Tokens tokens = source_tokens(source, 1, UINT32_MAX);
    for (size_t at = 0; at < tokens.count; at++)
        if (slice_is(tokens.items[at].text, name) && names_scope(tokens, at))
            return tokens.items[at].line;
    return 0;
}

/* JavaScript's runtimes call a constructor by the name of its class. */
static uint32_t find_constructor(const Source *source, const char *class_name)
{
    const GArray *functions = source_functions(source);
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        if (!g_str_equal(function->name, "constructor"))
            continue;
        g_autoptr(GArray) scopes = scopes_of(source, function);
        if (scopes->len && slice_is(g_array_index(scopes, Slice, 0), class_name))
            return function->name_line;
    }
    return 0;
}

/* The 4 of "(line 4)", if that line has code; else 0. */
static uint32_t stated_line(const Source *source, const char *parameters)
{
    if (!parameters || !g_str_has_prefix(parameters, "(line "))
        return 0;
    uint64_t line = g_ascii_strtoull(parameters + strlen("(line "), NULL, 10);
    return line <= UINT32_MAX && source_line_has_code(source, (uint32_t)line) ? (uint32_t)line : 0;
}

uint32_t definition_find(const Source *source, const char *name)
{
    bool is_script = is_in(source, "JavaScript") || is_in(source, "TypeScript");
    g_auto(QualifiedName) parsed = qualified_name_parse(name, is_script);
    uint32_t line = stated_line(source, parsed.parameters);
    while (!line && parsed.parts->len) {
        line = find_function(source, &parsed);
        const char *last = parsed.parts->pdata[parsed.parts->len - 1];
        if (!line && is_script)
            line = find_constructor(source, last);
        line = line ? line : find_class(source, last);
        g_ptr_array_remove_index(parsed.parts, parsed.parts->len - 1);
    }
    return line;
}
