/*
 * Tests without a runner: programs that a Makefile, a script or the user starts.
 *
 * What decides may be above the recorded process, as in "./parse input | diff - expected". So the
 * test is the nearest script that holds the process or, failing that, the whole recipe. One that
 * holds several programs is split afterwards.
 */
#include "record/survey.h"

/* libtool's stands where the program will be, under its name. */
static bool is_wrapper_of(const char *script, const Process *recorded)
{
    const char *program = process_program(recorded);
    return g_str_equal(path_name(script), program + (g_str_has_prefix(program, "lt-") ? 3 : 0));
}

static const Process *holder_of(const Process *recorded, Authority *authority)
{
    const Process *holder = recorded;
    *authority = BY_STATUS;
    while (holder->parent->parent && !process_is_make(holder->parent)) {
        holder = holder->parent;
        const char *script = process_script(holder);
        if (script && !is_wrapper_of(script, recorded)) {
            *authority = BY_SCRIPT;
            break;
        }
    }

    /* What is named is the program, and not the fork that became it. */
    while (!holder->words && holder->is_replaced && holder->children->len)
        holder = process_child(holder, holder->children->len - 1);
    return holder;
}

static void find_holders(const Process *process, GHashTable *holders)
{
    Authority authority;
    const Process *holder = process->has_calls ? holder_of(process, &authority) : NULL;
    if (holder)
        g_hash_table_insert(holders, (void *)holder, GINT_TO_POINTER(authority));
    for (unsigned i = 0; !holder && i < process->children->len; i++)
        find_holders(process_child(process, i), holders);
}

/* A driver that holds other scripts is no test; those of its own programs are then each one. */
static bool holds_another(const Process *process, GHashTable *holders)
{
    for (unsigned i = 0; i < process->children->len; i++)
        if (g_hash_table_contains(holders, process_child(process, i)) ||
            holds_another(process_child(process, i), holders))
            return true;
    return false;
}

static void add_programs(const Survey *survey, const Process *process, GHashTable *holders,
                         GPtrArray *programs)
{
    bool is_holder = g_hash_table_contains(holders, process) && !holds_another(process, holders);
    if (is_holder || process->has_calls) {
        Authority authority = (Authority)GPOINTER_TO_INT(g_hash_table_lookup(holders, process));
        Program *program = program_new(process, program_name_of(process, survey->root), authority);
        program->results = g_ref_string_acquire(survey->results);
        g_ptr_array_add(programs, program);
        return;
    }
    for (unsigned i = 0; i < process->children->len; i++)
        add_programs(survey, process_child(process, i), holders, programs);
}

void survey_plain(const Survey *survey, GPtrArray *programs)
{
    g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
    find_holders(survey->journal->top, holders);
    add_programs(survey, survey->journal->top, holders, programs);
}
