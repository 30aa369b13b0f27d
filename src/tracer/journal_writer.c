#include "tracer/journal_writer.h"

#include "tracer/proc_files.h"

#include <string.h>

#define MOST_ARGUMENT_BYTES 8192

static void write_event(Tracer *tracer, EventKind kind, pid_t pid, int value, const void *body,
                        size_t size)
{
    if (!tracer->journal)
        return;
    Event event = { (uint32_t)(sizeof event + size), kind, pid, value, ++tracer->events };
    fwrite(&event, sizeof event, 1, tracer->journal);
    if (size)
        fwrite(body, size, 1, tracer->journal);
}

static void add_text(GString *body, const char *text)
{
    g_string_append(body, text ? text : "");
    g_string_append_c(body, '\0');
}

void journal_write(Tracer *tracer, EventKind kind, pid_t pid, int value, const char *text)
{
    write_event(tracer, kind, pid, value, text, text ? strlen(text) + 1 : 0);
}

void journal_write_exec(const Tracee *tracee)
{
    if (!tracee->tracer->journal)
        return;
    size_t size = 0;
    g_autofree char *folder = proc_read_link(tracee->pid, "cwd");
    g_autofree char *output = proc_read_link(tracee->pid, "fd/1");
    g_autofree char *words = proc_read_file(tracee->pid, "cmdline", &size);

    g_autoptr(GString) body = g_string_new(NULL);
    add_text(body, folder);
    add_text(body, output);
    if (words)
        g_string_append_len(body, words, (gssize)MIN(size, MOST_ARGUMENT_BYTES));
    write_event(tracee->tracer, EVENT_EXEC, tracee->pid, tracee->parent, body->str, body->len);
}

uint32_t journal_write_episode(const Tracee *tracee, Framework framework, const char *name)
{
    journal_write(tracee->tracer, EVENT_EPISODE, tracee->pid, (int)framework, name);
    return ++tracee->tracer->episodes;
}

/* Each list is written once, for all the functions and binaries that have it. */
static int key_of_units(Tracer *tracer, const char *units)
{
    if (units && !g_quark_try_string(units))
        journal_write(tracer, EVENT_UNITS, 0, (int)g_quark_from_string(units), units);
    return (int)g_quark_try_string(units);
}

static uint32_t number_of(Tracer *tracer, Function *function)
{
    if (!function->number) {
        g_autoptr(GString) body = g_string_new(NULL);
        add_text(body, function->symbol);
        add_text(body, function->name);
        add_text(body, function->path);
        add_text(body, function->source);
        write_event(tracer, function->is_wanted ? EVENT_FUNCTION : EVENT_OTHER_FUNCTION,
                    key_of_units(tracer, function->units), function->line, body->str, body->len);
        function->number = ++tracer->functions;
    }
    return function->number;
}

void journal_write_stack(const Tracee *tracee, uint32_t episode, StackRole role,
                         Function *const *functions, unsigned depth)
{
    g_assert(depth <= TREE_MOST_DEPTH);
    uint32_t body[1 + TREE_MOST_DEPTH];
    body[0] = role;
    for (unsigned i = 0; i < depth; i++)
        body[depth - i] = number_of(tracee->tracer, functions[i]);
    write_event(tracee->tracer, EVENT_STACK, tracee->pid, (int)episode, body,
                (1 + depth) * sizeof *body);
}
