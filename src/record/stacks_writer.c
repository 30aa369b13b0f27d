#include "record/stacks_writer.h"

#include "spectrum/stacks_file.h"

#define BLOCK_BYTES 65536

/*
 * A reader drops spaces at the ends, takes a line that starts with "#" or "test " for no stack, and
 * takes a file with many control characters for binary.
 */
static void append_escaped(GString *out, Slice text, bool is_frame)
{
    bool is_mistakable = slice_starts(text, "#") ||
                         (is_frame && slice_is_nocase(slice_head(text, strlen("test ")), "test "));
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.data[i];
        if (byte == ';' || byte == '%' || g_ascii_iscntrl(byte) || (i == 0 && is_mistakable) ||
            (byte == ' ' && (i == 0 || i + 1 == text.len)))
            g_string_append_printf(out, "%%%02X", (unsigned)byte);
        else
            g_string_append_c(out, byte);
    }
}

typedef struct {
    const Spectrum *spectrum;
    GPtrArray *frames; /* each function's, escaped */
    GArray *path;      /* of uint32_t: one stack's functions, innermost first */
    GString *out;
    Input *file;
    StacksKind kind; /* that of the last test written */
} Writer;

static bool write_stack(Writer *writer, uint32_t stack, GError **error)
{
    g_array_set_size(writer->path, 0);
    for (; stack != STACK_ROOT; stack = spectrum_node(writer->spectrum, stack)->caller)
        g_array_append_val(writer->path, spectrum_node(writer->spectrum, stack)->function);
    for (unsigned i = writer->path->len; i-- > 0;) {
        g_string_append(writer->out,
                        writer->frames->pdata[g_array_index(writer->path, uint32_t, i)]);
        g_string_append_c(writer->out, i ? ';' : '\n');
    }

    if (writer->out->len < BLOCK_BYTES)
        return true;
    bool ok = input_append(writer->file, slice_of_string(writer->out), error);
    g_string_truncate(writer->out, 0);
    return ok;
}

static bool write_ending(Writer *writer, const char *keyword, uint32_t stack, GError **error)
{
    if (stack == STACK_ROOT)
        return true;
    g_string_append(writer->out, keyword);
    return write_stack(writer, stack, error);
}

static bool write_test(Writer *writer, const Test *test, GError **error)
{
    if (test->kind != writer->kind)
        g_string_append_printf(writer->out, STACKS_FILE_KIND "%s\n", stacks_kind_name(test->kind));
    writer->kind = test->kind;

    g_string_append(writer->out, test->failed ? "test\tfail\t" : "test\tpass\t");
    append_escaped(writer->out, slice_of(test->name), false);
    g_string_append_c(writer->out, '\n');
    for (unsigned i = 0; i < test->udcs->len; i++)
        if (!write_stack(writer, g_array_index(test->udcs, uint32_t, i), error))
            return false;

    return write_ending(writer, "crash\t", test->crash, error) &&
           write_ending(writer, STACKS_FILE_EXIT, test->exit, error);
}

Input *stacks_write(const Spectrum *spectrum, GError **error)
{
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < names_count(spectrum->functions); i++) {
        GString *frame = g_string_new(NULL);
        append_escaped(frame, names_get(spectrum->functions, i), true);
        g_ptr_array_add(frames, g_string_free(frame, false));
    }

    g_autoptr(Input) file = input_new_scratch("the run's stacks", error);
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GString) out = g_string_new("# culprit stacks 1\n");
    Writer writer = { spectrum, frames, path, out, file, STACKS_ALL };
    bool ok = file != NULL;
    for (unsigned i = 0; ok && i < spectrum->tests->len; i++)
        ok = write_test(&writer, spectrum_test(spectrum, i), error);
    return ok && input_append(file, slice_of_string(out), error) ? g_steal_pointer(&file) : NULL;
}
