#include "record/redact.h"

#include "base/secrets.h"
#include "record/stored_command.h"

#include <unistd.h>

#define BLOCK_BYTES ((size_t)1 << 20)

static bool copy_start(const Input *from, uint64_t size, Input *to, GError **error)
{
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    for (uint64_t offset = 0; offset < size; offset += BLOCK_BYTES) {
        gssize got = input_read(from, offset, block, MIN(BLOCK_BYTES, size - offset), error);
        if (got < 0 || !input_append(to, (Slice){ block, (size_t)got }, error))
            return false;
    }
    return true;
}

/* Keeps the spans that start before @limit, and returns @limit or the end of one that crosses it.
 */
static size_t cut_spans(GArray *spans, size_t limit)
{
    unsigned count = 0;
    while (count < spans->len && g_array_index(spans, SecretSpan, count).start < limit)
        count++;
    g_array_set_size(spans, count);
    return count ? MAX(limit, g_array_index(spans, SecretSpan, count - 1).end) : limit;
}

/* Most logs hold no secret, so the copy is begun only at the first; without one it is @log. */
static Input *masked_log(Input *log, const SecretValues *values, GError **error)
{
    size_t size = BLOCK_BYTES + secret_values_reach(values);
    g_autofree char *block = g_malloc(size);
    g_autoptr(GArray) spans = secret_spans_new();
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(Input) copy = NULL;
    for (uint64_t offset = 0; secret_values_reach(values);) {
        gssize got = input_read(log, offset, block, size, error);
        if (got < 0)
            return NULL;
        if (got == 0)
            break;

        Slice text = { block, (size_t)got };
        secret_values_find(values, text, g_array_set_size(spans, 0));
        secret_spans_merge(spans);
        text.len = cut_spans(spans, text.len == size ? BLOCK_BYTES : text.len);
        if (spans->len && !copy) {
            copy = input_new_scratch(log->name, error);
            if (!copy || !copy_start(log, offset, copy, error))
                return NULL;
        }
        if (copy) {
            secret_spans_hide(spans, text, g_string_truncate(out, 0));
            if (!input_append(copy, slice_of_string(out), error))
                return NULL;
        }
        offset += text.len;
    }
    return input_ref(copy ? copy : log);
}

/* By shape too, as the --output file is made to be handed on. */
static void mask_test_names(Spectrum *spectrum, const SecretValues *values)
{
    g_autoptr(SecretMasker) masker = secret_masker_new();
    for (unsigned i = 0; i < spectrum->tests->len; i++) {
        Test *test = &g_array_index(spectrum->tests, Test, i);
        g_autofree char *name = secret_values_hide(values, slice_of(test->name));
        g_free(test->name);
        test->name = secret_masker_text(masker, name);
    }
}

bool redact_recording(Recording *recording, const GPtrArray *words, GStrv environment, Job *job,
                      GError **error)
{
    g_autoptr(SecretValues) values = stored_command_secrets(words, environment);
    mask_test_names(recording->spectrum, values);

    g_autoptr(GError) cause = NULL;
    Input *log = masked_log(recording->log, values, &cause);
    if (!log) {
        g_assert(cause);
        job_notice(job, "the log is not kept, as its secrets cannot be masked: %s", cause->message);
        return ftruncate(recording->log->fd, 0) == 0 ||
               error_from_errno(error, "cannot empty %s", recording->log->name);
    }
    input_unref(recording->log);
    recording->log = log;
    return true;
}

static char *hide_values(const char *text, void *values)
{
    return secret_values_hide(values, slice_of(text));
}

Failures *redact_failures(const Failures *failures, const GPtrArray *words, GStrv environment)
{
    g_autoptr(SecretValues) values = stored_command_secrets(words, environment);
    return failures_rewrite(failures, hide_values, values);
}
