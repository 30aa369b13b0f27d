/*
 * A Rust test is named by the first function that it calls, which #[test] has written. Only the
 * harness knows whether a panic or a return was a failure, so that is read from its output.
 */
#include "record/framework.h"

#include "base/pattern.h"

#define CLOSURE "::{closure}"

/* Gives "crate::module::test", or NULL. What #[test] has written is no part of the product. */
static char *find_test_path(const Episodes *episodes, const Case *test)
{
    for (unsigned i = 0; i < test->opening->visits->len; i++) {
        const Symbol *function =
            episodes_call(episodes, episode_visit(test->opening, i)->call)->function;
        const char *name = function->name.bare, *past_crate = strstr(name, "::");
        if (!function->path || !past_crate)
            continue;
        bool is_closure = g_str_has_suffix(name, CLOSURE);
        if (!is_closure && !g_str_equal(past_crate, "::main"))
            return NULL;
        symbols_mark_as_test(episodes->symbols, function);
        if (is_closure)
            return g_strndup(name, strlen(name) - strlen(CLOSURE));
    }
    return NULL;
}

/* Under cargo test. */

/* What one program has printed. */
typedef struct {
    bool is_own;   /* cargo has named our program before it */
    bool is_whole; /* it has its list of failures */
    GHashTable *failed;
} Section;

static void section_clear(void *data)
{
    g_hash_table_unref(((Section *)data)->failed);
}

static GArray *read_sections(const char *results, const char *program)
{
    g_autoptr(Pattern) failure =
        pattern_builtin("^(?|test (\\S+)(?: - should panic)? \\.\\.\\. FAILED|(\\S+) --- FAILED$)");
    GArray *sections = g_array_new(false, false, sizeof(Section));
    g_array_set_clear_func(sections, section_clear);
    Section *section = NULL;
    bool is_own = false;
    for (Slice rest = slice_of(results ? results : ""); rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        if (slice_starts(line, "running ")) {
            Section next = { is_own, false,
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
            g_array_append_val(sections, next);
            section = &g_array_index(sections, Section, sections->len - 1);
        } else if (slice_starts(line, "test result: ")) {
            section = NULL;
        } else if (section && slice_is(line, "failures:")) {
            /* The first heads the tests' output, and the last their names. */
            g_hash_table_remove_all(section->failed);
            section->is_whole = true;
        } else if (section && section->is_whole && slice_starts(line, "    ")) {
            g_hash_table_add(section->failed, slice_dup(slice_trim(line)));
        } else if (section && pattern_find(failure, line, 0)) {
            g_hash_table_add(section->failed, slice_dup(pattern_capture(failure)));
        }
        is_own = g_strstr_len(line.data, (gssize)line.len, program) != NULL;
    }
    return sections;
}

/* Higher for a likelier one, and 0 if it is another program's. */
static unsigned rate_section(const Section *section, const GPtrArray *cases)
{
    unsigned known = 0, panicked = 0;
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *test = cases->pdata[i];
        bool is_listed = test->name && g_hash_table_contains(section->failed, test->name);
        known += is_listed;
        panicked += is_listed && test->opening->jumped_from != NO_CALL;
    }
    if (section->is_own)
        return UINT_MAX;
    return known && known == g_hash_table_size(section->failed) ? 1 + panicked : 0;
}

static bool has_ended_program(const Case *test)
{
    return case_has_died(test) || test->opening->exit != NO_CALL;
}

static void judge_failed_program(const Program *program, const Process *process, GPtrArray *cases)
{
    g_autoptr(GArray) sections = read_sections(program->results, process_program(process));
    const Section *best = NULL;
    for (unsigned i = 0, most = 0; i < sections->len; i++) {
        unsigned rate = rate_section(&g_array_index(sections, Section, i), cases);
        if (rate > most)
            best = &g_array_index(sections, Section, i);
        most = MAX(most, rate);
    }

    bool is_whole = best && best->is_whole;
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        bool is_listed = test->name && best && g_hash_table_contains(best->failed, test->name);
        if (is_listed || (!is_whole && (cases->len == 1 || has_ended_program(test))))
            test->outcome = TEST_FAILED;
        else if (!is_whole && test->opening->jumped_from != NO_CALL)
            test->outcome = TEST_UNKNOWN;
    }
}

/* Under nextest, which starts a program for each test. */

static bool is_run_by_nextest(const Process *process)
{
    while (process && !process_runs(process, "cargo-nextest"))
        process = process->parent;
    return process != NULL;
}

/* "package::binary module::test". The binary's name is the crate's, but may have hyphens. */
static char *name_in_nextest(const char *results, const char *crate, const char *name)
{
    g_autofree char *ending = g_strconcat(" ", name, "\n", NULL);
    g_autoptr(Pattern) binary = pattern_builtin("\\] +(?:\\([^)]*\\) +)?((?:\\S*[:/])?(\\S+)) *$");
    for (const char *at = results; at && (at = strstr(at, ending)); at++) {
        const char *start = memrchr(results, '\n', (size_t)(at - results));
        start = start ? start : results;
        if (!pattern_find(binary, (Slice){ start, (size_t)(at - start) }, 0))
            continue;
        g_autofree char *id = slice_dup(pattern_group(binary, 1));
        g_autofree char *last = g_strdelimit(slice_dup(pattern_group(binary, 2)), "-", '_');
        if (g_str_equal(last, crate))
            return g_strconcat(id, " ", name, NULL);
    }
    return g_strconcat(crate, " ", name, NULL);
}

void judge_rust(const Episodes *episodes, const Program *program, GPtrArray *cases)
{
    const Process *process = ((const Case *)cases->pdata[0])->opening->process;
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        g_autofree char *crate = find_test_path(episodes, test);
        char *past_crate = crate ? strstr(crate, "::") : NULL;
        if (!past_crate)
            continue;
        *past_crate = '\0';
        const char *name = past_crate + strlen("::");
        test->name = is_run_by_nextest(process) ? name_in_nextest(program->results, crate, name)
                                                : g_strdup(name);
        test->has_full_name = true;
        test->outcome = TEST_PASSED;
        test->crash = test->opening->jumped_from;
    }
    if (process->status)
        judge_failed_program(program, process, cases);
}

/*
 * rustdoc builds a program for each test, and wraps its code in a function such as
 * _doctest_main_src_lib_rs_12_0(). A test with a main() of its own cannot be told, and is left out.
 */
void judge_rustdoc(const Episodes *episodes, const Program *program, GPtrArray *cases)
{
    g_autoptr(Pattern) result =
        pattern_builtin("^test ((\\S+).*?)(?: -)? \\(line (\\d+)\\).* \\.\\.\\. (ok|FAILED)");
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        test->name = g_strdup("a documentation test");
        test->has_full_name = test->explains_status = true;
        test->crash = test->opening->jumped_from;
        const char *symbol = case_marked(episodes, test)->symbol;
        if (!strstr(symbol, "_doctest_main_"))
            continue;

        for (Slice rest = slice_of(program->results ? program->results : ""); rest.len;) {
            if (!pattern_find(result, slice_cut(&rest, '\n'), 0))
                continue;
            g_autofree char *file = slice_dup(pattern_group(result, 2));
            g_autofree char *line = slice_dup(pattern_group(result, 3));
            g_strcanon(file, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
            g_autofree char *wrapper = g_strdup_printf("_doctest_main_%s_%s_", file, line);
            if (strstr(symbol, wrapper)) {
                g_free(test->name);
                test->name = slice_dup(pattern_group(result, 1));
                test->outcome =
                    slice_is(pattern_group(result, 4), "ok") ? TEST_PASSED : TEST_FAILED;
                break;
            }
        }
    }
}
