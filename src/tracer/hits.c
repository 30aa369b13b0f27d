#include "tracer/hits.h"

#include "tracer/journal_writer.h"

/* The project's functions on a stack, innermost first. */
typedef struct {
    Function *functions[TREE_MOST_DEPTH];
    unsigned depth;
} Calls;

static void add_scopes(Calls *calls, const Scope *scope)
{
    for (; scope && calls->depth < TREE_MOST_DEPTH; scope = scope->outer)
        if (scope->function->is_wanted)
            calls->functions[calls->depth++] = scope->function;
}

/* Adds those of frame @first and above. */
static void add_frames(Calls *calls, const Thread *thread, const Stack *stack, unsigned first)
{
    for (unsigned i = first; i < stack->depth; i++)
        add_scopes(calls, stack_scope(thread, stack, i));
}

static void begin_episode(Tracee *tracee, Framework framework, const char *name)
{
    g_clear_pointer(&tracee->episode, open_episode_unref);
    tracee->episode = open_episode_new(journal_write_episode(tracee, framework, name), framework);
}

OpenEpisode *hits_episode(Thread *thread)
{
    if (thread->episode)
        return thread->episode;
    if (!thread->tracee->episode)
        begin_episode(thread->tracee, FRAMEWORK_NONE, NULL);
    return thread->tracee->episode;
}

static void write_calls(Thread *thread, StackRole role, const Calls *calls)
{
    journal_write_stack(thread->tracee, hits_episode(thread)->number, role, calls->functions,
                        calls->depth);
}

/* A shared cmocka tells of a case only by calling it. */
static bool is_called_by_cmocka(const Hit *hit, const Stack *stack)
{
    const Module *caller =
        stack->depth > 1 ? space_module_at(hit->thread->tracee->space, stack->addresses[1]) : NULL;
    return caller && caller->binary && caller->binary->traits & TRAIT_SHARES_CMOCKA;
}

TrapFate hits_record(Hit *hit)
{
    Thread *thread = hit->thread;
    const Scope *scope = hit->trap->scope;
    OpenEpisode *episode = hits_episode(thread);
    if (!g_hash_table_add(episode->seen, scope->function) && !episode->is_over)
        return TRAP_LIFT;

    Stack stack;
    stack_read(thread, &stack);
    if (episode->is_over && is_called_by_cmocka(hit, &stack) &&
        hits_begin_case_at_entry(hit, FRAMEWORK_CMOCKA, NULL) && !scope->outer)
        return TRAP_KEEP;

    Calls calls;
    calls.depth = 0;
    add_scopes(&calls, scope);
    add_frames(&calls, thread, &stack, 1);
    write_calls(thread, STACK_AT_FIRST_HIT, &calls);
    return TRAP_LIFT;
}

static bool is_within(const Calls *calls, const Function *function)
{
    for (unsigned i = 1; i < calls->depth; i++)
        if (calls->functions[i] == function)
            return true;
    return false;
}

static const Scope *scope_of(const Hit *hit)
{
    const Trap *trap = hit->trap;
    return trap->scope ? trap->scope : image_scope_at(hit->binary->image, trap->address);
}

OpenEpisode *hits_begin_case(Hit *hit, Framework framework, const char *name)
{
    const Scope *scope = scope_of(hit);
    return scope ? hits_begin_case_in(hit, scope, framework, name) : NULL;
}

OpenEpisode *hits_begin_case_at_entry(Hit *hit, Framework framework, const char *name)
{
    const Scope *scope = scope_of(hit);
    return scope ? hits_begin_case_in(hit, scope_outermost(scope), framework, name) : NULL;
}

OpenEpisode *hits_begin_case_in(Hit *hit, const Scope *scope, Framework framework, const char *name)
{
    Thread *thread = hit->thread;
    Tracee *tracee = thread->tracee;
    Stack stack;
    stack_read(thread, &stack);
    Calls calls = { { scope->function }, 1 };
    add_scopes(&calls, scope->outer);
    add_frames(&calls, thread, &stack, 1);
    if (tracee->episode && is_within(&calls, tracee->episode->marked))
        return NULL;

    begin_episode(tracee, framework, name);
    tracee->episode->marked = scope->function;
    tracee->since = g_get_monotonic_time();
    g_hash_table_add(tracee->episode->seen, scope->function);
    journal_write_stack(tracee, tracee->episode->number, STACK_AT_MARK, calls.functions,
                        calls.depth);
    space_rearm(tracee->space);
    return tracee->episode;
}

void hits_note_stack(Thread *thread, StackRole role)
{
    Stack stack;
    stack_read(thread, &stack);

    /* Above the signal are handlers, which only report the crash. */
    Calls calls;
    calls.depth = 0;
    add_frames(&calls, thread, &stack, stack.interrupted);
    if (calls.depth)
        write_calls(thread, role, &calls);
}

void hits_name_case(Tracer *tracer, const OpenEpisode *episode, const char *name)
{
    journal_write(tracer, EVENT_NAME, (pid_t)episode->number, 0, name);
}

void hits_judge_case(Tracer *tracer, const OpenEpisode *episode, TestOutcome outcome)
{
    journal_write(tracer, EVENT_OUTCOME, (pid_t)episode->number, (int)outcome, NULL);
}
