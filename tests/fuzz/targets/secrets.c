/*
 * Secrets in a command, in its environment and in a text. The first line is the command, and the
 * second has the variables. The rest is masked as a log, as JSON and as a file of results.
 */
#include "base/secrets.h"
#include "base/secret_shapes.h"
#include "record/redact.h"
#include "record/stored_command.h"
#include "spectrum/masked_copy.h"
#include "tests/fuzz/parts.h"

#define PLANTED "q7Zx-9fK2mWv4Lp"

static size_t count_lines(Slice text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += text.data[i] == '\n';
    return count;
}

/* Every place lies within the text, and no line is lost or gained. */
static void check_spans(GArray *spans, Slice text)
{
    for (unsigned i = 0; i < spans->len; i++)
        g_assert(g_array_index(spans, SecretSpan, i).end <= text.len);
    secret_spans_merge(spans);
    g_autoptr(GString) hidden = g_string_new(NULL);
    secret_spans_hide(spans, text, hidden);
    g_assert_cmpuint(count_lines(slice_of_string(hidden)), ==, count_lines(text));
    g_array_set_size(spans, 0);
}

static void check_places(const SecretValues *values, Slice text)
{
    static SecretShapes *shapes;
    shapes = shapes ? shapes : secret_shapes_new();
    g_autoptr(GArray) spans = secret_spans_new();
    secret_values_find(values, text, spans);
    check_spans(spans, text);
    while (text.len) {
        /* In a copy of its exact size, a read past the line's end is caught. */
        Slice line = slice_cut(&text, '\n');
        g_autofree char *copy = g_memdup2(line.data, line.len);
        line.data = copy ? copy : "";
        secret_shapes_find(shapes, line, spans);
        check_spans(spans, line);
    }
}

/* Unless a secret was dropped, the kept command gives the same words again. */
static void check_command(const GPtrArray *words, GStrv environment)
{
    g_autofree char *kept = stored_command_from_words(words, environment);
    g_auto(GStrv) again = stored_command_to_words(kept, environment, NULL);
    g_assert(!strstr(kept, PLANTED));
    g_assert(again || strstr(kept, SECRET_MASK));
    g_assert(!again || g_strv_length(again) == words->len);
    for (unsigned i = 0; again && again[i]; i++)
        g_assert_cmpstr(again[i], ==, words->pdata[i]);
    g_free(stored_command_advice(kept));
}

/* No text around a known secret keeps it from being hidden. */
static void check_log(const GPtrArray *words, GStrv environment, Slice text)
{
    g_auto(Recording) recording = { 0, input_new_scratch("log", NULL), spectrum_new() };
    input_append(recording.log, slice_head(text, text.len / 2), NULL);
    input_append(recording.log, slice_of(PLANTED), NULL);
    input_append(recording.log, slice_skip(text, text.len / 2), NULL);
    g_assert_true(redact_recording(&recording, words, environment, NULL, NULL));

    size_t size = input_size(recording.log);
    g_autofree char *masked = g_malloc(size);
    input_read(recording.log, 0, masked, size, NULL);
    g_assert(!memmem(masked, size, PLANTED, strlen(PLANTED)));
}

static void check_shared(Slice text)
{
    static SecretMasker *masker;
    masker = masker ? masker : secret_masker_new();
    g_autofree char *given = slice_dup(text);
    g_autofree char *masked = secret_masker_quote(masker, given);
    g_assert(!g_utf8_validate(given, -1, NULL) || g_utf8_validate(masked, -1, NULL));

    g_autoptr(Input) input = fuzz_input("results", text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Input) copy = masked_copy_new(input, masker, NULL, &error);
    g_assert(!copy != !error);
}

FUZZ(bytes)
{
    g_auto(GStrv) command = fuzz_take_words(&bytes);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (char **word = command; *word; word++)
        g_ptr_array_add(words, *word);

    /* A process has each variable once. */
    g_auto(GStrv) settings = fuzz_take_words(&bytes);
    g_auto(GStrv) environment = NULL;
    for (char **setting = settings; *setting; setting++) {
        g_auto(GStrv) halves = g_strsplit(*setting, "=", 2);
        if (g_strv_length(halves) == 2)
            environment = g_environ_setenv(environment, halves[0], halves[1], true);
    }
    environment = g_environ_setenv(environment, "DEPLOY_TOKEN", PLANTED, true);

    g_autoptr(SecretValues) values = stored_command_secrets(words, environment);
    check_places(values, bytes);
    check_command(words, environment);
    check_log(words, environment, bytes);
    check_shared(bytes);
}
