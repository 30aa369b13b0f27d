#include "base/bundle.h"

#include "base/decode.h"
#include "base/folder.h"
#include "base/limits.h"
#include "base/unpack.h"

#define NAMED_BINARIES 3u

typedef struct {
    GPtrArray *texts;
    unsigned seen, binary;
    bool is_folder;
    uint64_t room; /* what archives may still expand to */
    Job *job;
} Bundle;

static bool add_any(Bundle *bundle, Input *input, unsigned depth, GError **error);

static bool is_blank(const Input *input)
{
    char head[4096];
    gssize got = input_read(input, 0, head, sizeof head, NULL);
    Slice text = { head, (size_t)MAX(got, 0) };
    return text.len < sizeof head &&
           !slice_trim(slice_skip(text, slice_starts(text, "\xef\xbb\xbf") ? 3 : 0)).len;
}

static bool add_text(Bundle *bundle, Input *input, bool is_member, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Input) plain = decode_to_plain(input, bundle->job, &cause);
    if (is_member && error_is(cause, ERROR_BINARY)) {
        if (bundle->binary++ < NAMED_BINARIES)
            job_notice(bundle->job, "%s is a binary file, and is left out", input->name);
        return true;
    }
    if (!plain)
        return error_pass(error, &cause);

    if (!is_blank(plain)) {
        job_offer(bundle->job, input_ref(plain), (GDestroyNotify)input_unref);
        g_ptr_array_add(bundle->texts, g_steal_pointer(&plain));
    }
    return true;
}

static bool count_file(Bundle *bundle, const char *name, GError **error)
{
    return job_step(bundle->job, "Opening files:", ++bundle->seen, 0, error) &&
           (bundle->seen <= LIMIT_BUNDLE_FILES ||
            error_set(error, ERROR_FAILED, "%s has more than %u files; name the logs that matter",
                      name, LIMIT_BUNDLE_FILES));
}

static bool copy_member(Bundle *bundle, Unpacker *archive, Input *member, GError **error)
{
    for (Slice block; unpacker_next(archive, &block, error);) {
        if (!block.len)
            return true;
        if (block.len > bundle->room)
            return unpack_refuse_expansion(member->name, error);
        bundle->room -= block.len;
        if (!job_check(bundle->job, error) || !input_append(member, block, error))
            break;
    }
    return false;
}

static bool add_members(Bundle *bundle, const Input *input, Unpacker *archive, unsigned depth,
                        GError **error)
{
    if (depth >= LIMIT_ARCHIVE_DEPTH)
        return error_set(error, ERROR_FAILED,
                         "%s is an archive inside %u others; unpack them first", input->name,
                         depth);

    g_autoptr(GError) cause = NULL;
    for (const char *path; (path = unpacker_next_member(archive, &cause));) {
        g_autofree char *name = g_strconcat(input->name, "/", path, NULL);
        g_autoptr(Input) member =
            count_file(bundle, input->name, error) ? input_new_scratch(name, error) : NULL;
        if (!member)
            return false;

        bool is_whole = copy_member(bundle, archive, member, &cause);
        if ((is_whole || error_is(cause, ERROR_DAMAGED)) &&
            !add_any(bundle, member, depth + 1, error))
            return false;
        if (!is_whole)
            break;
    }
    if (unpacker_has_skipped(archive))
        job_notice(bundle->job, "%s is damaged: some parts are not valid files, and were not read",
                   input->name);
    if (error_is(cause, ERROR_DAMAGED) && bundle->texts->len) {
        job_notice(bundle->job, "%s. Only the part before the damage was read", cause->message);
        return true;
    }
    return !cause || error_pass(error, &cause);
}

static bool add_any(Bundle *bundle, Input *input, unsigned depth, GError **error)
{
    g_autoptr(Unpacker) archive = unpacker_new_archive(input);
    if (!archive)
        return add_text(bundle, input, bundle->seen > 0, error);
    if (depth == 0)
        bundle->room = unpack_allowance(input);
    return add_members(bundle, input, archive, depth, error);
}

/* Hidden files are left out, and so are links, which could lead anywhere. */
static bool add_folder(Bundle *bundle, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = folder_list(folder, "", error);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        if (strrchr(path, '/')[1] == '.' || g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
            !(is_folder || g_file_test(path, G_FILE_TEST_IS_REGULAR)))
            continue;
        if (!count_file(bundle, folder, error))
            return false;

        g_autoptr(Input) input = is_folder ? NULL : input_open(path, bundle->job, error);
        if (is_folder ? !add_folder(bundle, path, error)
                      : !input || !add_any(bundle, input, 0, error))
            return false;
    }
    return paths != NULL;
}

/* Numbers in names count as numbers, so that step 10 comes after step 9. */
static int by_name(const void *a, const void *b)
{
    return strverscmp((*(Input *const *)a)->name, (*(Input *const *)b)->name);
}

/* GitHub Actions has each job's whole log as "0_build.txt", and again by steps under "build/". */
static bool is_also_in_steps(const GPtrArray *texts, const char *name)
{
    const char *base = strrchr(name, '/') + 1, *job = base + strspn(base, "-0123456789");
    if (job == base || *job != '_' || !g_str_has_suffix(job, ".txt"))
        return false;

    g_autofree char *steps = g_strdup_printf("%.*s%.*s/", (int)(base - name), name,
                                             (int)(strlen(job) - strlen("_.txt")), job + 1);
    for (unsigned i = 0; i < texts->len; i++) {
        const char *other = ((const Input *)texts->pdata[i])->name;
        if (g_str_has_prefix(other, steps) && g_ascii_isdigit(other[strlen(steps)]))
            return true;
    }
    return false;
}

static bool finish(Bundle *bundle, const char *name, GPtrArray *texts, GError **error)
{
    if (!bundle->texts->len && !bundle->seen && !bundle->is_folder)
        return error_set(
            error, ERROR_FAILED,
            "%s is empty; if the command writes to standard error, capture it with 2>&1", name);
    if (!bundle->texts->len)
        return error_set(error, ERROR_FAILED, "%s holds no text file; name one that has logs",
                         name);
    if (bundle->binary > NAMED_BINARIES)
        job_notice(bundle->job, "%s: %u binary files in all are left out", name, bundle->binary);

    g_ptr_array_sort(bundle->texts, by_name);
    for (unsigned i = 0; i < bundle->texts->len; i++) {
        Input *text = bundle->texts->pdata[i];
        if (!bundle->seen || !is_also_in_steps(bundle->texts, text->name))
            g_ptr_array_add(texts, input_ref(text));
    }
    return true;
}

bool bundle_open(Input *input, GPtrArray *texts, Job *job, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)input_unref);
    Bundle bundle = { .texts = found, .job = job };
    return add_any(&bundle, input, 0, error) && finish(&bundle, input->name, texts, error);
}

bool bundle_open_folder(const char *path, GPtrArray *texts, Job *job, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)input_unref);
    Bundle bundle = { .texts = found, .is_folder = true, .job = job };
    return add_folder(&bundle, path, error) && finish(&bundle, path, texts, error);
}
