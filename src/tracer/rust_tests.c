/*
 * The harness gives each test a thread, which is held until the test's turn comes. With
 * --test-threads 1 it may run them all in its first thread.
 */
#include "tracer/rust_tests.h"

#include "tracer/hits.h"
#include "tracer/proc_files.h"
#include "tracer/thread.h"
#include "tracer/turns.h"

#include <string.h>

static bool is_busy(Tracee *tracee G_GNUC_UNUSED, uint64_t id)
{
    g_autofree char *stat = proc_read_file((pid_t)id, "stat", NULL);
    const char *name_end = stat ? strrchr(stat, ')') : NULL;
    return name_end && !g_str_has_prefix(name_end, ") S");
}

/* A thread that the test has started, as for a pool, serves whichever test comes next. */
static void end_test(Thread *runner)
{
    Tracee *tracee = runner->tracee;
    const OpenEpisode *ended = runner->episode;
    turns_give_up(tracee, ended);
    for (unsigned i = 0; i < tracee->threads->len; i++) {
        Thread *thread = tracee->threads->pdata[i];
        if (thread != runner && thread->episode == ended)
            g_clear_pointer(&thread->episode, open_episode_unref);
    }
    g_clear_pointer(&runner->episode, open_episode_unref);
    runner->runs_test = false;
}

static bool begin_if_admitted(Thread *thread)
{
    if (!turns_admit(thread->tracee, is_busy))
        return false;
    turns_take(thread->tracee, thread->episode, NULL, (uint64_t)thread->id);
    return true;
}

static void admit_next(Tracee *tracee)
{
    for (unsigned i = 0; i < tracee->threads->len; i++) {
        Thread *thread = tracee->threads->pdata[i];
        if (thread->runs_test && thread->is_held) {
            if (begin_if_admitted(thread))
                thread_let_go(thread);
            return;
        }
    }
}

static TrapFate on_test(Hit *hit)
{
    Thread *thread = hit->thread;
    const Scope *scope = image_scope_at(hit->binary->image, hit->trap->address);
    if (!scope)
        return TRAP_LIFT;
    if (thread->runs_test)
        end_test(thread);

    g_clear_pointer(&thread->episode, open_episode_unref);
    thread->episode = open_episode_new(0, FRAMEWORK_RUST);
    thread->episode->marked = scope->function;
    thread->runs_test = true;
    thread->is_held = !begin_if_admitted(thread);
    return TRAP_KEEP_FOR_ALL;
}

void rust_tests_note_exit(Thread *thread)
{
    /* When the whole process ends, the tests that were waiting never begin. */
    if (!thread->runs_test || thread->is_held || thread->id == thread->tracee->pid)
        return;
    end_test(thread);
    admit_next(thread->tracee);
}

void rust_tests_tick(Tracer *tracer)
{
    GHashTableIter threads;
    g_hash_table_iter_init(&threads, tracer->threads);
    for (void *value; g_hash_table_iter_next(&threads, NULL, &value);) {
        const Thread *thread = value;
        if (thread->id == thread->tracee->pid && thread->tracee->turns)
            admit_next(thread->tracee);
    }
}

/* The harness, or the test itself, may yet catch it. */
static TrapFate on_panic(Hit *hit)
{
    hits_note_stack(hit->thread, STACK_AT_JUMP);
    return TRAP_KEEP;
}

static TrapFate on_documentation_test(Hit *hit)
{
    hits_begin_case(hit, FRAMEWORK_RUSTDOC, NULL);
    return TRAP_LIFT;
}

/* In either of Rust's manglings. The standard library has a function of the same name. */
static bool begins_test(const char *symbol)
{
    return strstr(symbol, "4test28__rust_begin_short_backtrace") ||
           strstr(symbol, "4test28___rust_begin_short_backtrace");
}

static void hook_symbol(const char *symbol, uint64_t address, bool is_function, void *data)
{
    static const Hook test = { TRAIT_RECORDED, on_test }, panic = { TRAIT_RECORDED, on_panic };
    static const Hook documentation = { TRAIT_RECORDED, on_documentation_test };
    Binary *binary = data;
    if (!is_function)
        return;
    if (begins_test(symbol))
        binary_add_hook(binary, address, &test);
    else if (g_str_equal(symbol, "rust_panic") || g_str_has_suffix(symbol, "__rustc10rust_panic"))
        binary_add_hook(binary, address, &panic);
    else if (binary_is_called(binary, "rust_out") &&
             (g_str_equal(symbol, "main") || strstr(symbol, "_doctest_main_")))
        binary_add_hook(binary, address, &documentation);
}

void rust_tests_add_hooks(Binary *binary)
{
    image_each_symbol(binary->image, hook_symbol, binary);
}
