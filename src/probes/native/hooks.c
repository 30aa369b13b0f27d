/*
 * The hooks that -finstrument-functions calls, which walk the calling-context tree.
 *
 * Each thread keeps a shadow of its stack. A call looks for its node under the caller's, and only a
 * context that is new costs memory or a system call. Threads share the tree without a lock: two
 * may add the same context, and the reader merges them.
 *
 * A new episode only bumps a number. Each thread notices at its next call, and grows the path of
 * its present stack again under the new root.
 */
#include "probe.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

/* Calls deeper than this are all taken to be made from this depth. */
#define MOST_DEPTH 200

/* Past so many contexts in one episode, a new one is recorded without its callers. */
#define MOST_CONTEXTS 200000

#define FIRST_FRAMES 128
#define RECENT_NODES 4096
#define CALLS_PER_SIGN_OF_LIFE 1024

typedef struct {
    uintptr_t function, call_site;
    uintptr_t stack_pointer;
    uintptr_t entry; /* the code that called the hook, which differs for each inlined copy */
    uint32_t node;
    bool has_called;
    bool is_mark;
} Frame;

typedef struct {
    Frame *frames; /* the first stands for the root */
    size_t depth, room;
    uint32_t episode; /* the one whose nodes its frames have */
    uint32_t calls;
    ThreadSlot *slot;
    volatile bool is_busy; /* in a hook: a signal handler that interrupts it goes unrecorded */
} Thread;

static _Thread_local Thread self __attribute__((tls_model("initial-exec")));

static _Atomic uint32_t episode = 1;
static _Atomic uint32_t root;
static _Atomic uint32_t recent[RECENT_NODES];
static ThreadSlot spare_slot; /* for threads past the last slot */

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t ending_key;

/* The tree */

static inline _Atomic uint32_t *recent_for(uint32_t caller, uintptr_t function)
{
    return &recent[((function >> 4) + caller * (uintptr_t)2654435761U) % RECENT_NODES];
}

static inline uint32_t find_callee(uint32_t caller, uintptr_t function)
{
    const Node *nodes = tree_file->nodes;
    _Atomic uint32_t *hint = recent_for(caller, function);
    uint32_t at = atomic_load_explicit(hint, memory_order_acquire);
    if (nodes[at].caller == caller && nodes[at].call.address == function)
        return at;

    for (at = nodes[caller].first_callee; at && nodes[at].call.address != function;)
        at = nodes[at].next_sibling;
    atomic_store_explicit(hint, at, memory_order_release);
    return at;
}

/* A mark is not linked under its caller, so that the next case misses it and begins an episode. */
static uint32_t add_callee(uint32_t caller, const Frame *frame, Origin origin)
{
    Node *nodes = tree_file->nodes;
    uint32_t added = tree_add(&(Node){ .call = { frame->function, origin.module, origin.offset },
                                       .caller = caller,
                                       .flags = frame->is_mark ? NODE_IS_MARK : 0 });
    if (!added)
        return caller;

    uint32_t *next = &nodes[added].next_sibling;
    while (!frame->is_mark &&
           !atomic_compare_exchange_weak(&nodes[caller].first_callee, next, added))
        continue;
    return added;
}

static void begin_episode(Mark mark)
{
    uint32_t added = tree_add(&(Node){ .root = { system_now(), mark }, .flags = NODE_IS_ROOT });
    if (added) {
        root = added;
        episode++;
    }
}

/* Threads */

static void end_thread(void *data)
{
    (void)data;
    if (self.slot)
        *self.slot = (ThreadSlot){ 0 };
    munmap(self.frames, self.room * sizeof *self.frames);
    self = (Thread){ 0 };
}

static void make_ending_key(void)
{
    pthread_key_create(&ending_key, end_thread);
}

static bool grow_frames(void)
{
    size_t room = self.room ? 2 * self.room : FIRST_FRAMES, size = sizeof(Frame);
    Frame *frames = self.room ? mremap(self.frames, self.room * size, room * size, MREMAP_MAYMOVE)
                              : mmap(NULL, room * size, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (frames == MAP_FAILED)
        return false;

    if (!self.room) {
        frames[0].stack_pointer = UINTPTR_MAX;
        pthread_once(&once, make_ending_key);
        pthread_setspecific(ending_key, frames);
    }
    self.frames = frames;
    self.room = room;
    return true;
}

static ThreadSlot *take_slot(void)
{
    for (size_t i = 0; i < TREE_THREADS; i++)
        if (!atomic_exchange(&tree_file->header.threads[i].is_taken, 1))
            return &tree_file->header.threads[i];
    return &spare_slot;
}

/* No signal handler is there to see which thread crashes, so the last one heard from is blamed. */
static void show_life(void)
{
    if (self.slot != &spare_slot)
        tree_file->header.active_thread = (uint32_t)(self.slot - tree_file->header.threads);
}

static inline uint32_t caller_at(size_t depth)
{
    return self.frames[depth < MOST_DEPTH ? depth : MOST_DEPTH - 1].node;
}

static void follow_episode(void)
{
    self.episode = episode;
    self.frames[0].node = root;
    for (size_t depth = 1; depth <= self.depth; depth++) {
        Frame *frame = &self.frames[depth];
        uint32_t caller = caller_at(depth - 1);
        frame->node = find_callee(caller, frame->function);
        if (!frame->node)
            frame->node = add_callee(caller, frame, modules_locate(frame->function));
    }
}

/* Readies the tree, the shadow stack and their link for one more call. */
__attribute__((noinline)) static bool prepare(void)
{
    int saved = errno;
    bool is_ready = tree_open() && (self.depth + 1 < self.room || grow_frames());
    if (is_ready && !root)
        begin_episode(MARK_NONE);
    is_ready = is_ready && root;

    if (is_ready && !self.slot)
        self.slot = take_slot();
    if (is_ready && self.episode != episode)
        follow_episode();
    errno = saved;
    return is_ready;
}

/* Calls */

static bool is_inside_case(void)
{
    for (size_t depth = 1; depth <= self.depth; depth++)
        if (self.frames[depth].is_mark)
            return true;
    return false;
}

__attribute__((noinline)) static uint32_t enter_new_context(Frame *frame)
{
    int saved = errno;
    Origin origin = modules_locate(frame->function);
    if (origin.mark == MARK_NONE && modules_is_cmocka(frame->call_site))
        origin.mark = MARK_CMOCKA;

    frame->is_mark = origin.mark != MARK_NONE && !is_inside_case();
    if (frame->is_mark) {
        begin_episode(origin.mark);
        tree_note_progress();
        follow_episode();
    }

    uint32_t caller = caller_at(self.depth), node = 0;
    if (tree_file->header.count - self.frames[0].node > MOST_CONTEXTS) {
        tree_file->header.losses |= TREE_WAS_FLATTENED;
        caller = self.frames[0].node;
        node = find_callee(caller, frame->function);
    }
    show_life();
    node = node ? node : add_callee(caller, frame, origin);
    errno = saved;
    return node;
}

/*
 * Drops the frames that an exception or an unseen jump has left behind: those that lie no higher on
 * the stack than @call. But one that holds @call inlined lies as high, and has its call site.
 */
static inline void unwind(const Frame *call)
{
    for (size_t at = self.depth; self.frames[at].stack_pointer <= call->stack_pointer; at--)
        if (self.frames[at].call_site != call->call_site || self.frames[at].entry == call->entry)
            self.depth = at - 1;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the compilers chose these names */
EXPORTED void __cyg_profile_func_enter(void *function, void *call_site);
EXPORTED void __cyg_profile_func_exit(void *function, void *call_site);

void __cyg_profile_func_enter(void *function, void *call_site)
{
    if (self.is_busy)
        return;
    self.is_busy = true;
    atomic_signal_fence(memory_order_seq_cst);

    if ((self.episode == episode && self.depth + 1 < self.room) || prepare()) {
        Frame call = { (uintptr_t)function, (uintptr_t)call_site, (uintptr_t)__builtin_dwarf_cfa(),
                       (uintptr_t)__builtin_return_address(0) };
        unwind(&call);

        Frame *frame = &self.frames[self.depth + 1];
        *frame = call;
        frame->node = find_callee(caller_at(self.depth), call.function);
        if (!frame->node)
            frame->node = enter_new_context(frame);
        if (++self.calls % CALLS_PER_SIGN_OF_LIFE == 0)
            show_life();

        self.frames[self.depth++].has_called = true;
        self.slot->innermost = frame->node;
    }
    atomic_signal_fence(memory_order_seq_cst);
    self.is_busy = false;
}

void __cyg_profile_func_exit(void *function, void *call_site)
{
    (void)call_site;
    if (self.is_busy)
        return;
    self.is_busy = true;
    atomic_signal_fence(memory_order_seq_cst);

    size_t depth = self.depth;
    while (depth && self.frames[depth].function != (uintptr_t)function)
        depth--;
    if (depth) {
        self.depth = depth - 1;
        const Frame *frame = &self.frames[depth];
        Node *node = self.slot ? &tree_file->nodes[frame->node] : NULL;
        if (node && !frame->has_called && !(node->flags & NODE_IS_DEEPEST))
            node->flags |= NODE_IS_DEEPEST;
        if (node)
            self.slot->innermost = frame[-1].node;
    }
    atomic_signal_fence(memory_order_seq_cst);
    self.is_busy = false;
}
/* NOLINTEND(bugprone-reserved-identifier) */

void hooks_jump(uintptr_t target)
{
    self.is_busy = false;
    if (!self.slot)
        return;

    Node *nodes = tree_file->nodes;
    const Frame *top = &self.frames[self.depth];
    nodes[self.frames[0].node].root.jumped_from = top->node;
    if (!top->has_called)
        nodes[top->node].flags |= NODE_IS_DEEPEST;

    while (self.frames[self.depth].stack_pointer < target)
        self.depth--;
    self.slot->innermost = self.frames[self.depth].node;
}

void hooks_start_over(void)
{
    if (tree_file && !self.is_busy)
        begin_episode(MARK_NONE);
}

void hooks_after_fork(void)
{
    if (!tree_file)
        return;
    tree_leave();
    root = 0;
    episode++;
    self.slot = NULL;
    for (size_t i = 0; i < RECENT_NODES; i++)
        atomic_store_explicit(&recent[i], 0, memory_order_relaxed);

    /* The child may crash before its first call, and its stack is then the parent's. */
    self.is_busy = true;
    if (self.depth && prepare())
        self.slot->innermost = self.frames[self.depth].node;
    self.is_busy = false;
}
