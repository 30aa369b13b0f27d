#include "proof/carry.h"

#include "base/pattern.h"
#include "git/blob.h"
#include "git/hunks.h"
#include "git/tree.h"
#include "proof/edits.h"
#include "proof/target.h"
#include "source/test_path.h"

#define OF_NO_TEST G_MAXUINT

/*
 * A file at the bad end. An older version holds the test if it has the same words of its name, and
 * the failing check, even if that was since rewritten.
 */
typedef struct {
    FileVersion file;
    GPtrArray *words;
    unsigned test;
    bool can_be_carried;
    uint32_t line; /* of the failing check; 0 if it is not known to be here */
} Home;

struct Carry {
    Repo *repo;
    GArray *homes;
};

static void home_clear(void *home)
{
    g_ptr_array_unref(((Home *)home)->words);
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static bool has_word(Slice text, Slice word)
{
    for (const char *at = text.data, *end = text.data + text.len;
         at < end && (at = memmem(at, (size_t)(end - at), word.data, word.len)); at++)
        if ((at == text.data || !is_word_byte(at[-1])) &&
            (at + word.len == end || !is_word_byte(at[word.len])))
            return true;
    return false;
}

static bool find_file(Repo *repo, const Oid *bad, const char *below, Slice name, FileVersion *file)
{
    g_autofree char *given = slice_dup(name);
    g_autofree char *path = g_canonicalize_filename(given, *below ? below : "/");
    return name.len && tree_file_at(repo, bad, path + 1, file, NULL);
}

static void add_home(Carry *carry, const FileVersion *file, unsigned test, Slice name,
                     bool can_be_carried, uint32_t line)
{
    Home home = { *file, g_ptr_array_new_with_free_func(g_free), test, can_be_carried, line };
    g_autoptr(Blob) blob = name.len ? blob_load(carry->repo, &file->blob, NULL) : NULL;
    g_autoptr(Pattern) word = blob ? pattern_builtin("[A-Za-z_]\\w+") : NULL;
    while (blob && pattern_find(word, name, 0)) {
        Slice found = pattern_group(word, 0);
        name = slice_skip(name, (size_t)(found.data - name.data) + found.len);
        if (has_word(blob->text, found))
            g_ptr_array_add(home.words, slice_dup(found));
    }
    g_array_append_val(carry->homes, home);
}

/* The first test file that a stack in @output passes through. Its path may start outside the tree.
 */
static bool find_calling_test(Repo *repo, const Oid *bad, const char *output, FileVersion *file,
                              uint32_t *line)
{
    g_autoptr(Pattern) place = pattern_builtin("(?<![^\\s(])([^\\s(:]+\\.\\w+):(\\d+)");
    for (Slice rest = slice_of(output ? output : ""); pattern_find(place, rest, 0);) {
        Slice number = pattern_group(place, 2);
        *line = (uint32_t)g_ascii_strtoull(number.data, NULL, 10);
        for (Slice path = pattern_group(place, 1); path.len; slice_cut(&path, '/'))
            if (find_file(repo, bad, "", path, file) && path_is_test(file->path))
                return true;
        rest = slice_skip(rest, (size_t)(number.data - rest.data) + number.len);
    }
    return false;
}

/*
 * Its name may start with its file, as in "tests/a.py::b" or "a.test.js > b"; or it failed there,
 * or in what it called from there.
 */
static void add_test(Carry *carry, const Oid *bad, const char *below, const Failure *failure,
                     unsigned test)
{
    Slice name = slice_of(failure->name), start = slice_head(name, strcspn(failure->name, ": "));
    Slice end = slice_of(strrchr(failure->name, ':') ? strrchr(failure->name, ':') : failure->name);
    FileVersion file, failed;
    uint32_t line;
    bool has_place =
        failure->path && find_file(carry->repo, bad, "", slice_of(failure->path), &failed);
    if (find_file(carry->repo, bad, below, start, &file))
        add_home(carry, &file, test, slice_skip(name, start.len), true,
                 has_place && g_str_equal(failed.path, file.path) ? failure->line : 0);
    else if (has_place && path_is_test(failed.path))
        add_home(carry, &failed, test, end, true, failure->line);
    else if (find_calling_test(carry->repo, bad, failure->output, &file, &line))
        add_home(carry, &file, test, end, true, line);
    else if (has_place)
        add_home(carry, &failed, test, end, false, 0);
}

Carry *carry_new(Repo *repo, const Oid *bad, char *const *words, const char *below,
                 const Failures *failures)
{
    Carry *carry = g_new(Carry, 1);
    *carry = (Carry){ repo, g_array_new(false, false, sizeof(Home)) };
    g_array_set_clear_func(carry->homes, home_clear);

    /* A word may be a script of its own. The product's files are also named, as to a compiler. */
    g_autofree char *line = g_strjoinv(" ", (GStrv)words);
    g_auto(GStrv) parts = g_strsplit_set(line, " \t\n;&|()'\"", -1);
    for (char **part = parts; *part; part++) {
        FileVersion file;
        if (find_file(repo, bad, below, slice_of(*part), &file) &&
            (part == parts || g_str_has_prefix(*part, "./") || g_str_has_suffix(*part, ".sh") ||
             path_is_test(file.path)))
            add_home(carry, &file, OF_NO_TEST, (Slice){ 0 }, true, 0);
    }
    for (unsigned i = 0; failures && failures_has_tests(failures) && i < failures->all->len; i++)
        add_test(carry, bad, below, failures_at(failures, i), i);
    return carry;
}

void carry_free(Carry *carry)
{
    g_array_unref(carry->homes);
    g_free(carry);
}

static bool holds(const Home *home, Slice text)
{
    for (unsigned i = 0; i < home->words->len; i++)
        if (!has_word(text, slice_of(home->words->pdata[i])))
            return false;
    return true;
}

static bool lacks_check(const Carry *carry, const Home *home, const FileVersion *old)
{
    const Hunks *hunks = home->line ? hunks_between(carry->repo, &old->blob, &home->file.blob,
                                                    DIFF_IGNORE_WHITE_SPACE, NULL)
                                    : NULL;
    const Hunk *hunk = hunks ? hunks_adding(hunks, home->line) : NULL;
    return hunk && !hunk->old_count;
}

static bool is_lacking(const Carry *carry, const Home *home, const Oid *commit)
{
    FileVersion old;
    if (!tree_file_at(carry->repo, commit, home->file.path, &old, NULL))
        return home->can_be_carried || home->words->len;
    if (oid_equal(&old.blob, &home->file.blob) || (!home->words->len && !home->line))
        return false;
    g_autoptr(Blob) blob = blob_load(carry->repo, &old.blob, NULL);
    return blob && (!holds(home, blob->text) || lacks_check(carry, home, &old));
}

static bool is_carried(const Home *home, CarryLoad load)
{
    return home->can_be_carried && (load == CARRY_ALL || home->test == OF_NO_TEST);
}

void carry_back(const Carry *carry, const Oid *commit, CarryLoad load, GArray *edits)
{
    for (unsigned i = 0; i < carry->homes->len; i++) {
        const Home *home = &g_array_index(carry->homes, Home, i);
        if (!is_carried(home, load) || !is_lacking(carry, home, commit))
            continue;
        g_autoptr(Blob) blob = blob_load(carry->repo, &home->file.blob, NULL);
        if (blob)
            edits_set(edits, home->file.path, &blob->text, &home->file.commit);
    }
}

bool carry_leaves_out(const Carry *carry, const Oid *commit, CarryLoad load, unsigned test)
{
    for (unsigned i = 0; i < carry->homes->len; i++) {
        const Home *home = &g_array_index(carry->homes, Home, i);
        if (home->test == test && !is_carried(home, load) && is_lacking(carry, home, commit))
            return true;
    }
    return false;
}

bool carry_is_needed(const Carry *carry, const Oid *commit, const char *focus)
{
    for (unsigned i = 0; i < carry->homes->len; i++) {
        const Home *home = &g_array_index(carry->homes, Home, i);
        if (home->test == OF_NO_TEST && is_lacking(carry, home, commit))
            return true;
    }
    for (unsigned test = 0; focus[test]; test++)
        if (focus[test] == FOCUS_ON && !carry_leaves_out(carry, commit, CARRY_SCRIPTS, test))
            return false;
    return true;
}

bool carry_would_lose(const Carry *carry, const char *path, const Slice *text)
{
    for (unsigned i = 0; i < carry->homes->len; i++) {
        const Home *home = &g_array_index(carry->homes, Home, i);
        if (g_str_equal(home->file.path, path) &&
            (text ? !holds(home, *text) : home->can_be_carried || home->words->len))
            return true;
    }
    return false;
}
