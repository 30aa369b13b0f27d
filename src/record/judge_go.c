/*
 * The tracer has read the names and verdicts of Go's tests. A test comes as one case for each turn
 * that it had, and for each run under -count, and these are joined here.
 */
#include "record/framework.h"

static bool is_run_by_go(const Process *process)
{
    while (process && !process_runs(process, "go"))
        process = process->parent;
    return process != NULL;
}

/* From the symbol of a test's function, such as "gopkg.in/yaml%2ev3_test.TestAlias". */
static char *package_of(const Symbol *function, const Process *process)
{
    const char *slash = strrchr(function->symbol, '/'), *last = slash ? slash : function->symbol;
    g_autofree char *escaped =
        g_strndup(function->symbol, (size_t)(last - function->symbol) + strcspn(last, "."));
    char *package = g_uri_unescape_string(escaped, NULL);
    if (package && g_str_has_suffix(package, "_test") &&
        !(process->folder && g_str_has_suffix(process->folder, "_test")))
        package[strlen(package) - strlen("_test")] = '\0';
    return package;
}

/* What a parent has run before a subtest has prepared it. */
static void inherit(Case *test, const char *name, GHashTable *prepared)
{
    g_autofree char *above = g_strdup(name);
    for (char *slash; (slash = strrchr(above, '/'));) {
        *slash = '\0';
        const GPtrArray *episodes = g_hash_table_lookup(prepared, above);
        for (unsigned i = 0; episodes && i < episodes->len; i++)
            g_ptr_array_insert(test->episodes, (int)i, episodes->pdata[i]);
    }
}

/* Most turns of a parent, between its subtests, have nothing but the mark. */
static void note_prepared(const Case *turn, GHashTable *prepared)
{
    char *name = turn->opening->name;
    if (!g_hash_table_contains(prepared, name))
        g_hash_table_insert(prepared, name, g_ptr_array_new());
    for (unsigned i = 0; i < turn->episodes->len; i++)
        if (((const Episode *)turn->episodes->pdata[i])->visits->len > 1)
            g_ptr_array_add(g_hash_table_lookup(prepared, name), turn->episodes->pdata[i]);
}

static void free_list(void *list)
{
    g_ptr_array_unref(list);
}

void judge_go(const Episodes *episodes, const Program *program G_GNUC_UNUSED, GPtrArray *cases)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) prepared =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_list);
    const Process *process = ((const Case *)cases->pdata[0])->opening->process;
    g_autofree char *package = NULL;
    for (unsigned i = 0; i < cases->len; i++) {
        Case *turn = cases->pdata[i];
        char *name = turn->opening->name;
        if (!name)
            continue;
        if (!g_hash_table_size(by_name) && is_run_by_go(process))
            package = package_of(case_marked(episodes, turn), process);
        note_prepared(turn, prepared);

        Case *test = g_hash_table_lookup(by_name, name);
        if (test) {
            g_ptr_array_extend(test->episodes, turn->episodes, NULL, NULL);
        } else {
            test = turn;
            test->name = package ? g_strconcat(package, ".", name, NULL) : g_strdup(name);
            test->has_full_name = true;
            inherit(test, name, prepared);
            g_hash_table_insert(by_name, name, test);
        }

        /* A test may run its own program again, which then says nothing of the test's outcome. */
        if (turn->opening->process == process)
            test->outcome = MAX(test->outcome, turn->opening->outcome);
        bool is_cut_short = i + 1 == cases->len && turn->opening->outcome == TEST_UNKNOWN;
        if (is_cut_short && process->status)
            test->outcome = TEST_FAILED;
    }

    /* A package that has passed without running a test is no test itself. */
    if (!g_hash_table_size(by_name))
        ((Case *)cases->pdata[0])->name = g_strdup("no tests");
}
