#include "record/crash_watch.h"

#include "base/pattern.h"
#include "base/temp_folder.h"
#include "record/crash_note.h"
#include "record/crash_notes.h"

#include <signal.h>

struct CrashWatch {
    TempFolder *folder;
    bool has_seen_failure, is_needless;
};

CrashWatch *crash_watch_new(GError **error)
{
    TempFolder *folder = temp_folder_new(NULL, "crashes", error);
    return folder ? g_memdup2(&(CrashWatch){ folder }, sizeof(CrashWatch)) : NULL;
}

void crash_watch_free(CrashWatch *watch)
{
    temp_folder_free(watch->folder);
    g_free(watch);
}

const char *crash_watch_folder(const CrashWatch *watch)
{
    return watch && !watch->is_needless ? temp_folder_path(watch->folder) : NULL;
}

/*
 * Whose crash it is. Each crash gets an owner: automake's log that it wrote to, the command of a
 * failing test that it or an ancestor ran as, or else the stem of the test that one of them is
 * named for. A crash that a passing test owns was expected.
 */

/* "parse" for "tests/.libs/lt-parse", "suite:parse", "--case=parse" and "parse.sh". */
static char *stem_of(const char *name)
{
    for (const char *at = name; *at; at++)
        if (strchr("/:= ", *at) && at[1])
            name = at + 1;
    if (g_str_has_prefix(name, "lt-"))
        name += strlen("lt-");

    static const char *const endings[] = { ".sh", ".test", ".py", ".pl", ".t", ".exe" };
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(name, endings[i]))
            return g_strndup(name, strlen(name) - strlen(endings[i]));
    return g_strdup(name);
}

/* For a case within a harness's test, that test's. */
static char *stem_of_failure(const Failure *failure)
{
    return stem_of(failure->id ? failure->id : failure->name);
}

static GHashTable *stems_of_tests(const Failures *failures)
{
    GHashTable *stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GList) names = failures_test_names(failures);
    for (const GList *name = names; name; name = name->next) {
        const Failure *failure = failures_find(failures, name->data);
        g_hash_table_add(stems, failure ? stem_of_failure(failure) : stem_of(name->data));
    }
    return stems;
}

static char *log_of(const NotedCrash *crash, const RunOutput *output)
{
    for (unsigned i = 0; i < crash->processes->len; i++) {
        const CrashProcess *process = crash->processes->pdata[i];
        if (!g_str_has_suffix(process->errors, ".log"))
            continue;
        g_autofree char *log = run_output_our_path(output, process->errors);
        g_autofree char *results =
            g_strdup_printf("%.*s.trs", (int)(strlen(log) - strlen(".log")), log);
        if (g_file_test(results, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&log);
    }
    return NULL;
}

static bool ends_in_words(const char *whole, const char *end)
{
    size_t before = strlen(whole) - strlen(end);
    return g_str_has_suffix(whole, end) && (!before || whole[before - 1] == '\n');
}

static bool is_a_harness(const CrashProcess *process)
{
    g_autoptr(Pattern) harness = pattern_builtin("(?:^|/)(?:ctest3?|meson(?:\\.py)?)$");
    for (unsigned i = 0; i < 2 && process->words[i]; i++)
        if (pattern_find(harness, slice_of(process->words[i]), 0))
            return true;
    return false;
}

/*
 * Only a harness's own child counts, as one test may run another's command. The kernel puts a
 * script's interpreter before the command, and a wrapper such as env drops out.
 */
static char *command_of(const NotedCrash *crash, const Failures *failures)
{
    for (unsigned i = crash->processes->len; i-- > 1;) {
        if (!is_a_harness(crash->processes->pdata[i]))
            continue;
        const CrashProcess *process = crash->processes->pdata[i - 1];
        g_autofree char *words = g_strjoinv("\n", process->words);
        const char *best = NULL;
        for (unsigned k = 0; k < failures->all->len; k++) {
            const char *command = failures_at(failures, k)->command;
            if (command && g_str_equal(words, command))
                return g_strdup(command);
            if (command && (ends_in_words(words, command) || ends_in_words(command, words)))
                best = command;
        }
        if (best)
            return g_strdup(best);
    }
    return NULL;
}

/* The arguments of any other ancestor, such as make or ctest, may name a test that is not this. */
static bool runs_a_script(GStrv words)
{
    g_autoptr(Pattern) interpreter = pattern_builtin("(?:^|/)(?:\\w*sh|python[\\d.]*|perl)$");
    return words[0] && words[1] && pattern_find(interpreter, slice_of(words[0]), 0) &&
           !g_str_has_suffix(words[1], "meson") && !g_str_equal(words[1], "-c");
}

/* The test is the outermost process that has a test's name: it may run a tool that has one too. */
static char *test_of(const NotedCrash *crash, GHashTable *stems)
{
    for (unsigned i = crash->processes->len; i-- > 0;) {
        GStrv words = ((const CrashProcess *)crash->processes->pdata[i])->words;
        unsigned count = g_strv_length(words);
        if (i > 0 && !runs_a_script(words))
            count = MIN(count, 1);
        while (count-- > 0) {
            g_autofree char *stem = stem_of(words[count]);
            if (g_hash_table_contains(stems, stem))
                return g_steal_pointer(&stem);
        }
    }
    return NULL;
}

/* configure and CMake run small programs to see whether they crash. */
static bool is_a_build_check(const NotedCrash *crash)
{
    g_autofree char *stem = stem_of(crash->program);
    return g_str_has_prefix(stem, "conftest") || g_str_has_prefix(stem, "cmTC_");
}

#define NO_OWNER ""

static void add_under(GHashTable *lists, const char *owner, void *item)
{
    if (!g_hash_table_contains(lists, owner))
        g_hash_table_insert(lists, g_strdup(owner), g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(lists, owner), item);
}

static GHashTable *lists_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static GHashTable *crashes_by_owner(const GPtrArray *crashes, const Failures *failures,
                                    const RunOutput *output)
{
    GHashTable *lists = lists_new();
    g_autoptr(GHashTable) stems = stems_of_tests(failures);
    for (unsigned i = 0; i < crashes->len; i++) {
        NotedCrash *crash = crashes->pdata[i];
        if (is_a_build_check(crash))
            continue;
        g_autofree char *owner = failures_has_tests(failures) ? log_of(crash, output) : NULL;
        if (!owner)
            owner = command_of(crash, failures);
        if (!owner)
            owner = test_of(crash, stems);
        add_under(lists, owner ? owner : NO_OWNER, crash);
    }
    return lists;
}

static bool names_a_signal(const Failure *failure)
{
    return failure->kind && g_str_has_prefix(failure->kind, "SIG");
}

/* Only its signal shows that a failure whose known command did not crash has a crash at all. */
static GHashTable *failures_by_owner(const Failures *failures, GHashTable *crashes,
                                     const RunOutput *output)
{
    GHashTable *lists = lists_new();
    for (unsigned i = 0; i < failures->all->len; i++) {
        Failure *failure = failures_at(failures, i);
        g_autofree char *stem = stem_of_failure(failure);
        g_autofree char *log =
            failure->hidden_log ? run_output_our_path(output, failure->hidden_log) : NULL;
        if (log && g_hash_table_contains(crashes, log))
            add_under(lists, log, failure);
        else if (failure->command && g_hash_table_contains(crashes, failure->command))
            add_under(lists, failure->command, failure);
        else if (!failure->command || names_a_signal(failure))
            add_under(lists, g_hash_table_contains(crashes, stem) ? stem : NO_OWNER, failure);
    }
    return lists;
}

/* Which of an owner's crashes is which of its failures. */

static const struct {
    int number;
    const char *name;
} signals[] = { { SIGSEGV, "SIGSEGV" },
                { SIGBUS, "SIGBUS" },
                { SIGFPE, "SIGFPE" },
                { SIGILL, "SIGILL" },
                { SIGABRT, "SIGABRT" } };

static const char *signal_name(int number)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (signals[i].number == number)
            return signals[i].name;
    return "signal";
}

static bool names_signal(const Failure *failure, int number)
{
    return g_strcmp0(failure->kind, signal_name(number)) == 0;
}

/*
 * A failure that names no signal may still have died of one, unless it has a place of its own or
 * the crash is a forked child's, as in a death test. A last word may come before an abort().
 */
static bool may_explain(const NotedCrash *crash, const Failure *failure)
{
    if (failure->scope == FAILURE_BUILD || (failure->has_crashed && failure->line))
        return false;
    if (names_a_signal(failure))
        return names_signal(failure, crash->signal);
    return !failure->site && !failure->path && !crash->is_forked &&
           (!failure->kind || crash->signal == SIGABRT);
}

/* Check calls a case's function NAME or NAME_fn. */
static bool is_in_case(NotedCrash *crash, const Failure *failure, const RunOutput *output)
{
    noted_crash_locate(crash, output);
    g_autofree char *name = stem_of(failure->name);
    g_autofree char *with_ending = g_strconcat(name, "_fn", NULL);
    return g_hash_table_contains(crash->functions, name) ||
           g_hash_table_contains(crash->functions, with_ending);
}

/* Catch2 and doctest number a case's function, and a new case before it would change a signature.
 */
static bool is_numbered_case(const char *function)
{
    g_autoptr(Pattern) numbered =
        pattern_builtin("C_A_T_C_H_+T_E_S_T_|CATCH2_INTERNAL_TEST_|DOCTEST_ANON_");
    return pattern_find(numbered, slice_of(function), 0);
}

static void explain(Failure *failure, NotedCrash *crash, const RunOutput *output)
{
    noted_crash_locate(crash, output);
    if (!failure->kind)
        failure->kind = g_strdup(signal_name(crash->signal));
    if (!crash->function)
        return;

    bool is_named = !is_numbered_case(crash->function);
    if (is_named)
        failure_set(&failure->site, slice_of(crash->function));
    failure->has_crashed |= crash->path || !failure->path;
    if (crash->path) {
        failure_set(&failure->path, slice_of(crash->path));
        failure->line = crash->line;
    }
    if (is_named && (names_signal(failure, crash->signal) || !failure->message)) {
        g_autofree char *message =
            g_strdup_printf("%s in %s", g_strsignal(crash->signal), crash->function);
        failure_set(&failure->message, slice_of(message));
    }
}

/* Takes each pair that it finds out of both lists. */
static void match_by_case(GPtrArray *failures, GPtrArray *crashes, const RunOutput *output)
{
    for (unsigned i = failures->len; i-- > 0;) {
        for (unsigned k = crashes->len; k-- > 0;) {
            if (may_explain(crashes->pdata[k], failures->pdata[i]) &&
                is_in_case(crashes->pdata[k], failures->pdata[i], output)) {
                explain(g_ptr_array_remove_index(failures, i), g_ptr_array_remove_index(crashes, k),
                        output);
                break;
            }
        }
    }
}

static bool are_in_one_function(const GPtrArray *crashes, const RunOutput *output)
{
    const NotedCrash *first = crashes->pdata[0];
    for (unsigned i = 0; i < crashes->len; i++) {
        NotedCrash *crash = crashes->pdata[i];
        noted_crash_locate(crash, output);
        if (g_strcmp0(crash->function, first->function) != 0)
            return false;
    }
    return true;
}

/*
 * Of the failures that name the signal @number. One test's cases run in order, and a test ends with
 * the crash that fails it. Different tests may run side by side, so their order says nothing.
 */
static void match_by_signal(const GPtrArray *all_failures, const GPtrArray *all_crashes, int number,
                            bool is_one_test, const RunOutput *output)
{
    g_autoptr(GPtrArray) crashes = g_ptr_array_new(), failures = g_ptr_array_new();
    for (unsigned i = 0; i < all_crashes->len; i++)
        if (((const NotedCrash *)all_crashes->pdata[i])->signal == number)
            g_ptr_array_add(crashes, all_crashes->pdata[i]);
    for (unsigned i = 0; crashes->len && i < all_failures->len; i++)
        if (names_signal(all_failures->pdata[i], number) &&
            may_explain(crashes->pdata[0], all_failures->pdata[i]))
            g_ptr_array_add(failures, all_failures->pdata[i]);
    if (!failures->len || failures->len > crashes->len)
        return;

    bool is_in_order = is_one_test && (failures->len == 1 || failures->len == crashes->len);
    if (is_in_order || are_in_one_function(crashes, output))
        for (unsigned i = 0; i < failures->len; i++)
            explain(failures->pdata[i], crashes->pdata[crashes->len - failures->len + i], output);
}

static void match(GPtrArray *failures, GPtrArray *crashes, bool is_one_test,
                  const RunOutput *output)
{
    NotedCrash *last = crashes->pdata[crashes->len - 1];
    bool is_plain = failures->len == 1 && (is_one_test || crashes->len == 1) &&
                    may_explain(last, failures->pdata[0]);
    match_by_case(failures, crashes, output);
    if (is_plain && failures->len) {
        explain(failures->pdata[0], last, output);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        match_by_signal(failures, crashes, signals[i].number, is_one_test, output);
}

void crash_watch_take(CrashWatch *watch, Failures *failures, const RunOutput *output)
{
    const char *folder = temp_folder_path(watch->folder);
    g_autoptr(GPtrArray) noted = failures->all->len ? crash_notes_read(folder) : NULL;
    if (noted && noted->len) {
        g_autoptr(GHashTable) crashes = crashes_by_owner(noted, failures, output);
        g_autoptr(GHashTable) failed = failures_by_owner(failures, crashes, output);
        GHashTableIter each;
        g_hash_table_iter_init(&each, failed);
        for (void *owner, *list; g_hash_table_iter_next(&each, &owner, &list);)
            if (g_hash_table_contains(crashes, owner))
                match(list, g_hash_table_lookup(crashes, owner),
                      !g_str_equal(owner, NO_OWNER) || !failures_has_tests(failures), output);
    }
    if (noted && !watch->has_seen_failure) {
        g_autofree char *sign = g_build_filename(folder, CRASH_OWN_PROGRAM_NAME, NULL);
        watch->has_seen_failure = true;
        watch->is_needless =
            !noted->len && failures_has_tests(failures) && !g_file_test(sign, G_FILE_TEST_EXISTS);
    }
    crash_notes_remove(folder);
}
