#include "probes/python/calls.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "probes/python/pending.h"
#include "probes/python/table.h"

typedef struct Node {
    const struct Node *parent;
    const char *name;
    size_t name_length;
    size_t end; /* the length of the stack's text */
    bool is_written;
} Node;

typedef struct {
    const void *frame;
    const char *name;
    Node *node; /* a frame that is left out has its caller's */
} Call;

typedef struct {
    Call *calls;
    size_t depth, capacity;
    unsigned generation; /* of the tree that the calls point into */
    bool is_deepest;     /* the last event in the project was a call */
} Thread;

static struct {
    Node root;
    Table children; /* from a node and a name to a node */
    unsigned generation;
    const Thread *test_thread;
    bool is_counting;
    pthread_key_t thread_key;
} tree;

static void thread_free(void *data)
{
    Thread *thread = data;
    free(thread->calls);
    free(thread);
}

/* Without memory for a node, the frame is left out. */
static Node *child_of(Node *parent, const char *name)
{
    Node *node = table_get(&tree.children, parent, name);
    if (node)
        return node;

    node = malloc(sizeof *node);
    if (!node || !table_add(&tree.children, (Slot){ parent, name, node })) {
        free(node);
        return parent;
    }
    size_t length = strlen(name);
    *node = (Node){ parent, name, length, parent->end + (parent->end > 0) + length };
    return node;
}

static Node *caller_of(const Thread *thread, size_t depth)
{
    return depth ? thread->calls[depth - 1].node : &tree.root;
}

static void place_call(Thread *thread, size_t depth)
{
    Call *call = &thread->calls[depth];
    Node *caller = caller_of(thread, depth);
    call->node = call->name[0] ? child_of(caller, call->name) : caller;
    if (call->node != caller && thread == tree.test_thread)
        pending_push(caller->end, call->name, call->node->name_length);
}

/* A thread may be in the middle of calls that began in an earlier test. */
static Thread *this_thread(void)
{
    Thread *thread = pthread_getspecific(tree.thread_key);
    if (!thread) {
        thread = calloc(1, sizeof *thread);
        if (!thread || pthread_setspecific(tree.thread_key, thread) != 0) {
            free(thread);
            return NULL;
        }
    }
    if (thread->generation != tree.generation) {
        thread->generation = tree.generation;
        for (size_t depth = 0; depth < thread->depth; depth++)
            place_call(thread, depth);
    }
    return thread;
}

static void write_stack(Node *deepest)
{
    char *line = malloc(deepest->end + 1);
    if (!line)
        return;
    for (const Node *node = deepest; node->parent; node = node->parent) {
        memcpy(line + node->end - node->name_length, node->name, node->name_length);
        line[node->end] = node == deepest ? '\n' : ';';
    }
    pending_append(line, deepest->end + 1);
    deepest->is_written = true;
    free(line);
}

static void pop_call(Thread *thread)
{
    Node *node = thread->calls[--thread->depth].node;
    const Node *caller = caller_of(thread, thread->depth);
    if (node == caller)
        return;

    if (thread->is_deepest && tree.is_counting && !node->is_written)
        write_stack(node);
    thread->is_deepest = false;
    if (thread == tree.test_thread)
        pending_pop(node->end, caller->end);
}

bool calls_init(void)
{
    return pthread_key_create(&tree.thread_key, thread_free) == 0;
}

void calls_restart(void)
{
    tree.test_thread = this_thread();
    for (size_t i = 0; i < tree.children.size; i++)
        free(tree.children.slots[i].value);
    free(tree.children.slots);
    tree.children = (Table){ 0 };
    tree.generation++;
}

void calls_set_counting(bool is_counting)
{
    tree.is_counting = is_counting;
}

void calls_forget_thread(void)
{
    Thread *thread = this_thread();
    if (!thread)
        return;
    thread->is_deepest = false;
    while (thread->depth)
        pop_call(thread);
}

void calls_enter(const void *frame, const char *name)
{
    Thread *thread = this_thread();
    if (!thread)
        return;
    if (thread->depth == thread->capacity) {
        size_t capacity = 2 * thread->capacity + 64;
        Call *calls = realloc(thread->calls, capacity * sizeof *calls);
        if (!calls)
            return;
        thread->calls = calls;
        thread->capacity = capacity;
    }

    thread->calls[thread->depth] = (Call){ frame, name };
    place_call(thread, thread->depth++);
    if (name[0])
        thread->is_deepest = true;
}

/* The frame is not the last if it began before tracing did, or if greenlets took turns. */
void calls_leave(const void *frame)
{
    Thread *thread = this_thread();
    if (!thread)
        return;
    size_t depth = thread->depth;
    while (depth && thread->calls[depth - 1].frame != frame)
        depth--;
    while (depth && thread->depth >= depth)
        pop_call(thread);
}
