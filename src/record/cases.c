/*
 * A runner's test may be a script that starts several programs, and a program may hold many cases.
 * Finer is better, but only while the parts account for the whole: a program that fails though all
 * its cases pass, as with a leak found at its exit, stays one failing test.
 */
#include "record/cases.h"

#include "base/pattern.h"
#include "record/cases_advice.h"

/* A program that speaks TAP may print "not ok", and still exit with 0. */

/* A bool for each stream in @results: whether it has a failure. A stream starts at test 1. */
static GArray *read_streams(const char *results)
{
    g_autoptr(Pattern) point = pattern_builtin("^(not )?ok\\b *(\\d*)(?i:.*?(# *(?:todo|skip)))?");
    GArray *streams = g_array_new(false, true, sizeof(bool));
    for (Slice rest = slice_of(results); rest.len;) {
        if (!pattern_find(point, slice_cut(&rest, '\n'), 0))
            continue;
        if (!streams->len || slice_is(pattern_group(point, 2), "1"))
            g_array_set_size(streams, streams->len + 1);
        if (pattern_group(point, 1).data && !pattern_group(point, 3).data)
            g_array_index(streams, bool, streams->len - 1) = true;
    }
    return streams;
}

static void match_streams(const char *results, const GPtrArray *speakers)
{
    g_autoptr(GArray) streams = read_streams(results);
    if (streams->len != speakers->len && speakers->len != 1)
        return;
    for (unsigned i = 0; i < streams->len; i++)
        if (g_array_index(streams, bool, i))
            ((Case *)speakers->pdata[MIN(i, speakers->len - 1)])->outcome = TEST_FAILED;
}

/*
 * Fails each of @cases whose speaker printed a failure: to a file, or among the results of the
 * whole command. There, streams are matched with programs by order, and only if they are as many.
 */
static void tap_judge(const Survey *survey, GPtrArray *cases)
{
    const Workspace *workspace = survey->journal->workspace;
    /* The cases that wrote to each file; "" stands for the command's own output. */
    g_autoptr(GHashTable) by_file =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        if (!test->speaker)
            continue;
        char *file = test->speaker->output;
        g_autofree char *reached =
            file && g_path_is_absolute(file) ? workspace_reach(workspace, file) : NULL;
        if (!reached || !g_file_test(reached, G_FILE_TEST_IS_REGULAR))
            file = "";
        if (!g_hash_table_contains(by_file, file))
            g_hash_table_insert(by_file, file, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_file, file), test);
    }

    GHashTableIter files;
    g_hash_table_iter_init(&files, by_file);
    for (void *file, *speakers; g_hash_table_iter_next(&files, &file, &speakers);) {
        g_autoptr(GRefString) written =
            *(char *)file ? results_of_file(workspace, "/", file) : NULL;
        match_streams(written ? written : survey->results, speakers);
    }
}

/* Cutting tests into cases. */

typedef struct {
    const Survey *survey;
    const Episodes *episodes;
} Cutter;

static void find_recorded(const Process *process, GPtrArray *found)
{
    if (process->has_calls)
        g_ptr_array_add(found, (void *)process);
    for (unsigned i = 0; !process->has_calls && i < process->children->len; i++)
        find_recorded(process_child(process, i), found);
}

/* Whether it is a test, and not the product or a tool of the build. */
static bool is_test_program(const Episodes *episodes, const Process *process)
{
    g_autoptr(GPtrArray) own = episodes_under(episodes, process);
    for (unsigned i = 0; i < own->len; i++) {
        const Episode *episode = own->pdata[i];
        const Symbol *start = episode_find(episodes, episode, "main");
        if (episode->mark != FRAMEWORK_NONE || (start && symbols_is_test(episodes->symbols, start)))
            return true;
    }
    return false;
}

static bool holds_test_program(const Episodes *episodes, const GPtrArray *recorded)
{
    for (unsigned i = 0; i < recorded->len; i++)
        if (is_test_program(episodes, recorded->pdata[i]))
            return true;
    return false;
}

static bool runs_product(const Episodes *episodes, const Process *process)
{
    g_autoptr(GPtrArray) own = episodes_under(episodes, process);
    for (unsigned i = 0; i < own->len; i++) {
        const Episode *episode = own->pdata[i];
        for (unsigned at = 0; at < episode->visits->len; at++) {
            const Call *call = episodes_call(episodes, episode_visit(episode, at)->call);
            if (call->function->path && !symbols_is_test(episodes->symbols, call->function))
                return true;
        }
    }
    return false;
}

static bool explain_failure(const GPtrArray *cases)
{
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *test = cases->pdata[i];
        if (test->outcome == TEST_FAILED || test->explains_status)
            return true;
    }
    return false;
}

static void cut_program(const Cutter *cutter, const Program *program, GPtrArray *cases);

static bool is_in_passing_script(const Process *process, const Process *top)
{
    for (process = process->parent; process && process != top; process = process->parent)
        if (process_script(process) && process->status == 0)
            return true;
    return false;
}

/* One that is run again and again with the same words is being fed, and its output compared. */
static bool is_repeated(const Process *process, const GPtrArray *recorded)
{
    for (unsigned i = 0; process->words && i < recorded->len; i++) {
        const Process *other = recorded->pdata[i];
        if (other != process && other->words &&
            g_strv_equal((const char *const *)other->words, (const char *const *)process->words))
            return true;
    }
    return false;
}

/* A script may well want a program to refuse, so a failing status is not always an outcome. */
static TestOutcome outcome_within(const Cutter *cutter, const Program *whole, const Program *part,
                                  const GPtrArray *recorded)
{
    const Process *process = part->process;
    /* A recipe that lists programs has the status of the last. Around one, its status is meant. */
    bool is_list =
        whole->authority == BY_STATUS && (recorded->len > 1 || whole->outcome != TEST_PASSED);
    if (part->outcome != TEST_FAILED || is_list)
        return part->outcome;
    if (whole->outcome == TEST_PASSED || is_in_passing_script(process, whole->process))
        return TEST_PASSED;
    bool is_test = is_test_program(cutter->episodes, process) && !is_repeated(process, recorded);
    return is_test || process_has_died(process) ? TEST_FAILED : TEST_SKIPPED;
}

/* With no other program between them, such as go or make. */
static bool is_run_by_script(const Process *process, const Process *top)
{
    while (process != top && process->parent) {
        process = process->parent;
        if (process->words && !process_script(process))
            return false;
    }
    return process_script(process) != NULL;
}

/*
 * Whether the script @whole runs @process for what it prints, as one does that tests a framework.
 * It takes the output, and the status is 0 or does not keep it from going on.
 */
static bool is_read_by(const Program *whole, const Process *process, bool is_last)
{
    if (!is_run_by_script(process, whole->process) || !process->output ||
        g_strcmp0(process->output, whole->process->output) == 0)
        return false;
    if (process->status == 0)
        return true;
    return g_str_has_prefix(process->output, "pipe:") && !is_last && !process_has_died(process) &&
           !(whole->results && *whole->results);
}

static GPtrArray *cut_script(const Cutter *cutter, const Program *whole, const GPtrArray *recorded)
{
    GPtrArray *parts = cases_new();
    for (unsigned i = 0; i < recorded->len; i++) {
        const Process *process = recorded->pdata[i];
        if (!process->status && !runs_product(cutter->episodes, process))
            continue; /* such as a run that lists the cases */

        g_autoptr(Program) part =
            program_new(process, program_name_of(process, cutter->survey->root), BY_STATUS);
        part->outcome = outcome_within(cutter, whole, part, recorded);
        bool is_read = is_read_by(whole, process, i + 1 == recorded->len);
        if (is_read && process->status)
            part->outcome = TEST_SKIPPED;
        part->may_fail =
            is_read || (process->status && is_in_passing_script(process, whole->process));
        part->results = whole->results ? g_ref_string_acquire(whole->results) : NULL;
        cut_program(cutter, part, parts);
    }
    return parts;
}

static GPtrArray *cut_cases(const Cutter *cutter, const Program *whole, const Process *recorded,
                            const GPtrArray *own)
{
    g_autoptr(GRefString) redirected =
        results_of_file(cutter->survey->journal->workspace, recorded->folder, recorded->output);
    Program heard = *whole;
    heard.results = redirected && *redirected ? redirected : whole->results;

    GPtrArray *parts = framework_find_cases(cutter->episodes, &heard, own);
    for (unsigned i = 0; i < parts->len; i++) {
        Case *part = parts->pdata[i];
        if (part->has_full_name)
            continue;
        g_autofree char *name = part->name;
        part->name = parts->len == 1 && strstr(whole->name, name)
                         ? g_strdup(whole->name)
                         : g_strconcat(whole->name, "/", name, NULL);
    }
    return parts;
}

static Case *case_of_program(const Cutter *cutter, const Program *program,
                             const GPtrArray *recorded, GPtrArray *own)
{
    /* A recipe is known by the one test program that it runs. */
    const Process *first = recorded->pdata[0];
    bool is_recipe = program->authority == BY_STATUS && recorded->len == 1 &&
                     is_test_program(cutter->episodes, first);
    char *name = is_recipe ? program_name_of(first, cutter->survey->root) : g_strdup(program->name);
    Case *whole = case_new(name, program->outcome, own);
    whole->speaker = program->authority == BY_RUNNER ? NULL : first;
    return whole;
}

/* A recipe that reads none of its programs' output fails for some reason of its own. */
static bool answers_for(const Program *program, const GPtrArray *recorded)
{
    bool does = program->authority != BY_STATUS;
    for (unsigned i = 0; i < recorded->len; i++) {
        const Process *process = recorded->pdata[i];
        does |= process == program->process ||
                g_strcmp0(process->output, program->process->output) != 0;
    }
    return does;
}

static bool is_list_of_tests(const Cutter *cutter, const Program *program,
                             const GPtrArray *recorded)
{
    if (program->authority == BY_STATUS)
        return recorded->pdata[0] != program->process;
    return recorded->len > 1 && holds_test_program(cutter->episodes, recorded);
}

/* What --case names may leave the printing to main(), and that may still return 0. */
static bool hides_tap_failure(const Program *program, const GPtrArray *parts)
{
    const Episode *opening = ((const Case *)parts->pdata[0])->opening;
    if (!opening || opening->mark != FRAMEWORK_NAMED || program->authority == BY_RUNNER ||
        !program->results)
        return false;
    g_autoptr(GArray) streams = read_streams(program->results);
    return memchr(streams->len ? streams->data : "", true, streams->len);
}

static bool accounts_for(const Program *program, const GPtrArray *recorded, const GPtrArray *parts)
{
    if (explain_failure(parts))
        return true;
    if (program->outcome == TEST_FAILED)
        return !answers_for(program, recorded);
    return !hides_tap_failure(program, parts);
}

static void cut_program(const Cutter *cutter, const Program *program, GPtrArray *cases)
{
    g_autoptr(GPtrArray) recorded = g_ptr_array_new();
    find_recorded(program->process, recorded);
    if (!recorded->len)
        return;

    g_autoptr(GPtrArray) own = episodes_under(cutter->episodes, program->process);
    bool is_list = is_list_of_tests(cutter, program, recorded);
    g_autoptr(GPtrArray) parts = is_list ? cut_script(cutter, program, recorded)
                                         : cut_cases(cutter, program, recorded->pdata[0], own);

    bool is_overruled = program->may_fail || program->outcome == TEST_SKIPPED ||
                        (program->outcome == TEST_PASSED && program->authority == BY_RUNNER) ||
                        (!is_list && is_read_by(program, recorded->pdata[0], true));
    for (unsigned i = 0; is_overruled && i < parts->len; i++)
        if (((Case *)parts->pdata[i])->outcome == TEST_FAILED)
            ((Case *)parts->pdata[i])->outcome = TEST_SKIPPED;

    if (parts->len && accounts_for(program, recorded, parts)) {
        g_ptr_array_extend_and_steal(cases, g_steal_pointer(&parts));
        return;
    }

    Case *whole = case_of_program(cutter, program, recorded, own);
    if (parts->len > 1 && program->outcome == TEST_FAILED)
        job_notice(cutter->survey->job,
                   "%s failed, but none of its %u cases was seen to fail, so it counts as one "
                   "test; make it print their results",
                   whole->name, parts->len);
    g_ptr_array_add(cases, whole);
}

static bool is_surely_test(const Episodes *episodes, const Program *program)
{
    g_autoptr(GPtrArray) recorded = g_ptr_array_new();
    find_recorded(program->process, recorded);
    return program->authority != BY_STATUS || holds_test_program(episodes, recorded);
}

/* Beside sure tests, any other program that ran with success was a tool of the build. */
static void drop_tools(const Episodes *episodes, GPtrArray *programs)
{
    bool has_tests = false;
    for (unsigned i = 0; !has_tests && i < programs->len; i++)
        has_tests = is_surely_test(episodes, programs->pdata[i]);

    for (unsigned i = programs->len; has_tests && i-- > 0;) {
        const Program *program = programs->pdata[i];
        if (program->outcome == TEST_PASSED && !is_surely_test(episodes, program))
            g_ptr_array_remove_index(programs, i);
    }
}

GPtrArray *cases_find(const Survey *survey, const Episodes *episodes)
{
    g_autoptr(GPtrArray) programs = survey_find_programs(survey);
    drop_tools(episodes, programs);

    Cutter cutter = { survey, episodes };
    GPtrArray *cases = cases_new();
    for (unsigned i = 0; i < programs->len; i++)
        cut_program(&cutter, programs->pdata[i], cases);
    tap_judge(survey, cases);
    cases_advice_suggest(episodes, cases, survey->job);
    return cases;
}
