#include "record/stored_command.h"

#include "base/secret_names.h"
#include "base/secret_shapes.h"
#include "base/text.h"

#define NAME_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* As the word after "sh -c" or "bash -ec". */
static bool is_script(const char *before)
{
    return before[0] == '-' && before[1] != '-' && g_str_has_suffix(before, "c");
}

/* Where the value starts in "--name=value", "NAME=value" or the word after "--name"; or NULL. */
static const char *secret_argument(const char *before, const char *word)
{
    if (is_script(before))
        return NULL;
    if (before[0] == '-' && !before[strspn(before, NAME_BYTES "-.")] && word[0] != '-' &&
        secret_shapes_is_argument(slice_of(before), slice_of(word)))
        return word;

    Slice name = { word, strspn(word, NAME_BYTES "-.") };
    if (word[name.len] == '=' && secret_shapes_is_argument(name, slice_of(word + name.len + 1)))
        return word + name.len + 1;
    return NULL;
}

/*
 * For each word, the places of what the command line itself shows to be secret. The words are also
 * read as one line, since only its program tells that "-p" or "-u" is given a password.
 */
static GPtrArray *find_in_words(const GPtrArray *words)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (unsigned i = 0; i < words->len; i++)
        g_string_append_printf(line, "%s\n", (const char *)words->pdata[i]);
    g_autoptr(SecretShapes) shapes = secret_shapes_new();
    g_autoptr(GArray) in_line = secret_spans_new();
    g_strdelimit(line->str, "\n", ' ');
    secret_shapes_find(shapes, slice_of_string(line), in_line);

    GPtrArray *found = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0, start = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        size_t length = strlen(word);
        GArray *spans = secret_spans_new();
        const char *argument = secret_argument(i ? words->pdata[i - 1] : "", word);
        if (argument)
            secret_spans_add(spans, (size_t)(argument - word), length);
        for (unsigned j = 0; j < in_line->len; j++) {
            SecretSpan span = g_array_index(in_line, SecretSpan, j);
            if (span.start >= start && span.start < start + length)
                secret_spans_add(spans, span.start - start, MIN(span.end - start, length));
        }
        g_ptr_array_add(found, spans);
        start += length + 1;
    }
    return found;
}

static Slice text_of(const char *word, SecretSpan span)
{
    return (Slice){ word + span.start, span.end - span.start };
}

static SecretValues *gather(const GPtrArray *words, const GPtrArray *found, GStrv environment)
{
    SecretValues *values = secret_values_new();
    secret_values_add_environment(values, environment);
    for (unsigned i = 0; i < words->len; i++) {
        const GArray *spans = found->pdata[i];
        for (unsigned j = 0; j < spans->len; j++)
            secret_values_add(values,
                              text_of(words->pdata[i], g_array_index(spans, SecretSpan, j)));
    }
    return values;
}

SecretValues *stored_command_secrets(const GPtrArray *words, GStrv environment)
{
    g_autoptr(GPtrArray) found = find_in_words(words);
    return gather(words, found, environment);
}

/* Of several, the first in the alphabet, so that the order of the environment changes nothing. */
static char *variable_holding(Slice secret, GStrv environment)
{
    const char *best = NULL;
    for (char **entry = environment; *entry; entry++) {
        Slice value = slice_of(*entry), name = slice_cut(&value, '=');
        if (slice_equal(value, secret) && strspn(*entry, NAME_BYTES) == name.len &&
            secret_name_rank(name) != SECRET_NAME_NONE && (!best || strcmp(*entry, best) < 0))
            best = *entry;
    }
    return best ? g_strndup(best, strcspn(best, "=")) : NULL;
}

static void flush_literal(GString *line, GString *literal)
{
    g_autofree char *quoted = text_shell_word(literal->str);
    g_string_append(line, quoted);
    g_string_truncate(literal, 0);
}

static void append_word(GString *line, const char *word, const GArray *spans, GStrv environment)
{
    g_autoptr(GString) literal = g_string_new(NULL);
    size_t copied = 0;
    for (unsigned i = 0; i < spans->len; i++) {
        SecretSpan span = g_array_index(spans, SecretSpan, i);
        slice_append(literal, text_of(word, (SecretSpan){ copied, span.start }));
        copied = span.end;

        g_autofree char *name = variable_holding(text_of(word, span), environment);
        if (!name) {
            g_string_append(literal, SECRET_MASK);
            continue;
        }
        if (literal->len)
            flush_literal(line, literal);
        g_string_append_printf(line, "\"$%s\"", name);
    }
    g_string_append(literal, word + copied);
    if (literal->len || !*word)
        flush_literal(line, literal);
}

char *stored_command_from_words(const GPtrArray *words, GStrv environment)
{
    g_autoptr(GPtrArray) found = find_in_words(words);
    g_autoptr(SecretValues) values = gather(words, found, environment);
    GString *line = g_string_new(NULL);
    for (unsigned i = 0; i < words->len; i++) {
        secret_values_find(values, slice_of(words->pdata[i]), found->pdata[i]);
        secret_spans_merge(found->pdata[i]);
        g_string_append(line, i ? " " : "");
        append_word(line, words->pdata[i], found->pdata[i], environment);
    }
    return g_string_free(line, false);
}

/*
 * @command with each "$NAME" replaced by its quoted value. The names that have no value in
 * @environment are added to @unset.
 */
static char *fill_in(const char *command, GStrv environment, GPtrArray *unset)
{
    GString *line = g_string_new(NULL);
    bool is_quoted = false;
    for (const char *at = command; *at; at++) {
        size_t length = !is_quoted && g_str_has_prefix(at, "\"$") ? strspn(at + 2, NAME_BYTES) : 0;
        if (length && at[2 + length] == '"') {
            g_autofree char *name = g_strndup(at + 2, length);
            const char *value = g_environ_getenv(environment, name);
            g_autofree char *quoted = g_shell_quote(value ? value : "");
            g_string_append(line, quoted);
            if (!(value && *value) &&
                !g_ptr_array_find_with_equal_func(unset, name, g_str_equal, NULL))
                g_ptr_array_add(unset, g_steal_pointer(&name));
            at += 2 + length;
            continue;
        }

        if (*at == '\'')
            is_quoted = !is_quoted;
        else if (*at == '\\' && !is_quoted && at[1])
            g_string_append_c(line, *at++);
        g_string_append_c(line, *at);
    }
    return g_string_free(line, false);
}

static char *advice_for(const char *command, const GPtrArray *unset)
{
    bool has_mask = strstr(command, SECRET_MASK) != NULL;
    if (!unset->len && !has_mask)
        return NULL;

    GString *advice = g_string_new(NULL);
    for (unsigned i = 0; i < unset->len; i++)
        g_string_append_printf(advice, "%s%s", i ? ", " : "set ", (const char *)unset->pdata[i]);
    if (unset->len)
        g_string_append(advice, has_mask ? " in the environment, and " : " in the environment");
    if (has_mask)
        g_string_append(advice, "type the command with the secret in place of " SECRET_MASK);
    return g_string_free(advice, false);
}

GStrv stored_command_to_words(const char *command, GStrv environment, GError **error)
{
    g_autoptr(GPtrArray) unset = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *line = fill_in(command, environment, unset);
    g_autofree char *advice = advice_for(command, unset);
    GStrv words = NULL;
    if (advice)
        error_set(error, ERROR_FAILED, "secrets are not kept, so to run %s again, %s", command,
                  advice);
    else if (!g_shell_parse_argv(line, NULL, &words, NULL))
        error_set(error, ERROR_FAILED, "the saved command is damaged; type it again: %s", command);
    return words;
}

char *stored_command_advice(const char *command)
{
    if (!command)
        return NULL;

    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_free(fill_in(command, NULL, names));
    g_autofree char *advice = advice_for(command, names);
    return advice ? g_strdup_printf("Secrets are not kept: %s.", advice) : NULL;
}
