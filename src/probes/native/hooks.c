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
#include <string.h>
#include <sys/mman.h>

/* Past so many contexts in one episode, a new one is recorded without its callers. */
#define MOST_CONTEXTS 200000

#define FIRST_FRAMES 128
#define MOST_SEARCHED_WORDS 8192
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
    Frame *top;
    Frame *last_quick; /* a call from here on needs more room, or is too deep */
    size_t room;
    uint32_t episode; /* the one whose nodes its frames have */
    uint32_t calls;
    ThreadSlot *slot;
    bool is_busy;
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

static inline uint32_t find_recent(uint32_t caller, uintptr_t function)
{
    uint32_t at = atomic_load_explicit(recent_for(caller, function), memory_order_acquire);
    const Node *node = &tree_file->nodes[at];
    return node->caller == caller && node->call.address == function ? at : 0;
}

static uint32_t find_callee(uint32_t caller, uintptr_t function)
{
    const Node *nodes = tree_file->nodes;
    uint32_t at = find_recent(caller, function);
    if (at)
        return at;

    for (at = nodes[caller].first_callee; at && nodes[at].call.address != function;)
        at = nodes[at].next_sibling;
    if (at)
        atomic_store_explicit(recent_for(caller, function), at, memory_order_release);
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

static void begin_episode(Framework mark)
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
    size_t depth = self.room ? (size_t)(self.top - self.frames) : 0;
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
    self.top = frames + depth;
    self.last_quick = frames + (room < TREE_MOST_DEPTH ? room : TREE_MOST_DEPTH) - 1;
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
static inline void show_life(void)
{
    if (self.slot != &spare_slot)
        tree_file->header.active_thread = (uint32_t)(self.slot - tree_file->header.threads);
}

static uint32_t caller_of(const Frame *frame)
{
    return (frame - self.frames > TREE_MOST_DEPTH ? &self.frames[TREE_MOST_DEPTH - 1] : frame - 1)
        ->node;
}

static void follow_episode(void)
{
    self.episode = episode;
    self.frames[0].node = root;
    for (Frame *frame = self.frames + 1; frame <= self.top; frame++) {
        uint32_t caller = caller_of(frame);
        frame->node = find_callee(caller, frame->function);
        if (!frame->node)
            frame->node = add_callee(caller, frame, modules_locate(frame->function));
    }
}

/* Readies the tree, the shadow stack and their link for one more call. */
static bool prepare(void)
{
    bool has_room = self.room && self.top + 1 < self.frames + self.room;
    if (has_room && self.episode == episode)
        return true;

    if (!journal_can_start())
        return false;

    int saved = errno;
    bool is_ready = tree_open() && (has_room || grow_frames());
    if (is_ready && !root)
        begin_episode(FRAMEWORK_NONE);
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
    for (const Frame *frame = self.top; frame > self.frames; frame--)
        if (frame->is_mark)
            return true;
    return false;
}

static uint32_t enter_new_context(Frame *frame)
{
    int saved = errno;
    Origin origin = modules_locate(frame->function);
    if (origin.mark == FRAMEWORK_NONE && modules_is_cmocka(frame->call_site))
        origin.mark = FRAMEWORK_CMOCKA;

    frame->is_mark = origin.mark != FRAMEWORK_NONE && !is_inside_case();
    if (frame->is_mark) {
        begin_episode(origin.mark);
        tree_note_progress();
        follow_episode();
    }

    uint32_t caller = caller_of(frame), node = 0;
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
 * Whether an exception or an unseen jump has ended @frame: it lies no higher on the stack than the
 * new call. But a function that holds the call inlined lies as high, and has the same call site.
 */
static inline bool is_left_behind(const Frame *frame, uintptr_t stack_pointer, uintptr_t call_site,
                                  uintptr_t entry)
{
    return frame->stack_pointer <= stack_pointer &&
           (frame->call_site != call_site || frame->entry == entry);
}

static void unwind(const Frame *call)
{
    for (Frame *frame = self.top; frame->stack_pointer <= call->stack_pointer; frame--)
        if (is_left_behind(frame, call->stack_pointer, call->call_site, call->entry))
            self.top = frame - 1;
}

/*
 * clang calls no exit hook for an exception, and a new call with a large frame lies lower than the
 * frames that the exception has ended. Its return address shows where the caller's frame ends.
 */
static void unwind_to_return_address(const Frame *call)
{
#ifdef __x86_64__
    const uintptr_t *slot = (const uintptr_t *)call->stack_pointer;
    const uintptr_t *end = slot + MOST_SEARCHED_WORDS;
    while (slot < end && (uintptr_t)slot < self.frames[self.top > self.frames].stack_pointer &&
           *slot != call->call_site)
        slot++;

    for (Frame *frame = self.top; frame->stack_pointer < (uintptr_t)slot; frame--) {
        bool is_inlined = frame->call_site == frame[-1].call_site;
        if (!is_inlined && frame->call_site != call->call_site)
            self.top = frame - 1;
    }
#else
    (void)call;
#endif
}

static inline void note_return(const Frame *frame)
{
    uint32_t *flags = &tree_file->nodes[frame->node].flags;
    if (!frame->has_called && !(*flags & NODE_IS_DEEPEST))
        *flags |= NODE_IS_DEEPEST;
}

/* A signal handler that interrupts a hook goes unrecorded. */
static inline void set_busy(bool is_busy)
{
    atomic_signal_fence(memory_order_seq_cst);
    self.is_busy = is_busy;
    atomic_signal_fence(memory_order_seq_cst);
}

static inline void push(Frame *frame, uint32_t node)
{
    frame[-1].has_called = true;
    frame->node = node;
    self.top = frame;
    self.slot->innermost = node;
    if (++self.calls % CALLS_PER_SIGN_OF_LIFE == 0)
        show_life();
}

__attribute__((noinline)) static void enter_slowly(uintptr_t function, uintptr_t call_site,
                                                   uintptr_t stack_pointer, uintptr_t entry)
{
    if (prepare()) {
        Frame call = { function, call_site, stack_pointer, entry };
        unwind(&call);
        if (!find_callee(caller_of(self.top + 1), function))
            unwind_to_return_address(&call);
        Frame *frame = self.top + 1;
        *frame = call;
        uint32_t node = find_callee(caller_of(frame), function);
        push(frame, node ? node : enter_new_context(frame));
    }
    set_busy(false);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the compilers chose these names */
EXPORTED void __cyg_profile_func_enter(void *called, void *from);
EXPORTED void __cyg_profile_func_exit(void *called, void *from);

/* Nearly every call repeats a recent one, and takes the few instructions here. */
void __cyg_profile_func_enter(void *called, void *from)
{
    if (self.is_busy)
        return;
    set_busy(true);

    uintptr_t function = (uintptr_t)called, call_site = (uintptr_t)from;
    uintptr_t stack_pointer = (uintptr_t)__builtin_dwarf_cfa();
    uintptr_t entry = (uintptr_t)__builtin_return_address(0);
    Frame *top = self.top;
    uint32_t node = 0;
    if (self.episode == episode && top < self.last_quick &&
        !is_left_behind(top, stack_pointer, call_site, entry))
        node = find_recent(top->node, function);
    if (!node) {
        enter_slowly(function, call_site, stack_pointer, entry);
        return;
    }

    top[1] = (Frame){ function, call_site, stack_pointer, entry };
    push(top + 1, node);
    set_busy(false);
}

void __cyg_profile_func_exit(void *called, void *from)
{
    (void)from;
    if (self.is_busy || !self.slot)
        return;
    set_busy(true);

    Frame *frame = self.top;
    while (frame->function != (uintptr_t)called && frame > self.frames)
        frame--;
    if (frame > self.frames) {
        note_return(frame);
        self.top = frame - 1;
        self.slot->innermost = frame[-1].node;
    }
    set_busy(false);
}
/* NOLINTEND(bugprone-reserved-identifier) */

void hooks_jump(uintptr_t target)
{
    set_busy(false);
    if (!self.slot)
        return;

    tree_file->nodes[self.frames->node].root.jumped_from = self.top->node;
    note_return(self.top);
    while (self.top->stack_pointer < target)
        self.top--;
    self.slot->innermost = self.top->node;
}

size_t hooks_stack_bytes(void)
{
    size_t depth = self.slot ? (size_t)(self.top - self.frames) : 0;
    return (depth < TREE_MOST_DEPTH ? depth : TREE_MOST_DEPTH) * sizeof(Frame);
}

void hooks_save_stack(void *saved, size_t size)
{
    if (size)
        memcpy(saved, self.frames + 1, size);
}

void hooks_restore_stack(const void *saved, size_t size)
{
    if (self.is_busy || (!size && !self.slot))
        return;
    set_busy(true);
    int saved_errno = errno;
    size_t depth = size / sizeof(Frame);
    bool is_ready = prepare();
    while (is_ready && self.room <= depth + 1)
        is_ready = grow_frames();
    if (is_ready) {
        memcpy(self.frames + 1, saved, size);
        self.top = self.frames + depth;
        follow_episode();
        self.slot->innermost = self.top->node;
    }
    errno = saved_errno;
    set_busy(false);
}

void hooks_start_over(void)
{
    if (tree_file && !self.is_busy)
        begin_episode(FRAMEWORK_NONE);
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
    set_busy(true);
    if (self.top != self.frames && prepare())
        self.slot->innermost = self.top->node;
    set_busy(false);
}
