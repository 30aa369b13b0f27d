#include "binary/bare_frames.h"

#include "binary/span.h"

#define WORD sizeof(uint64_t)

/* A frame pointer further than this from the stack pointer is some other value. */
#define LARGEST_FRAME (8 << 20)

/* In which a return address is looked for. */
#define MOST_WORDS 128

/* A function without a symbol is taken to begin at most this far before an instruction of it. */
#define LARGEST_UNNAMED 4096

/* Nothing is mapped below it. */
#define LOWEST_CODE 0x10000

/* The registers that a function must keep for its caller. */
#define MOST_PUSHES 6

/* Instructions, as little-endian numbers. */
#define CALL_NEAR 0xe8                   /* call, and a distance */
#define CALL_THROUGH 0x15ff              /* call *distance(%rip) */
#define JUMP_THROUGH 0x25ff              /* jmp *distance(%rip) */
#define MAKE_FRAME 0xe5894855            /* push %rbp; mov %rsp,%rbp */
#define SIGNAL_RETURN 0x0f0000000fc0c748 /* mov $SYS_rt_sigreturn,%rax; and half of syscall */

/* The words of a ucontext_t before its registers. */
#define CONTEXT_HEAD 5

typedef struct {
    ReadWordFunc read;
    void *data;
} Memory;

/* 0 if it cannot be read. */
static uint64_t word_at(Memory memory, uint64_t address)
{
    uint64_t word;
    return memory.read(address, &word, memory.data) ? word : 0;
}

static void leave_handler(Memory memory, Frame *frame)
{
    /* DWARF's numbers, in the order in which the kernel saves the registers. */
    static const int order[] = { 8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16 };
    uint64_t saved = frame->registers[REGISTER_RSP] + CONTEXT_HEAD * WORD;
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        frame->registers[order[i]] = word_at(memory, saved + i * WORD);
    frame->is_exact = true;
}

/* What the call before @address went to, past any linker's stub; 0 if a register told that. */
static uint64_t called_before(Memory memory, uint64_t address)
{
    uint64_t code = word_at(memory, address - WORD);
    uint64_t target = address + (uint64_t)(int32_t)(code >> 32);
    if ((uint16_t)(code >> 16) == CALL_THROUGH)
        return word_at(memory, target);
    if ((uint8_t)(code >> 24) != CALL_NEAR)
        return 0;

    uint64_t stub = word_at(memory, target), stub_end = target + 6;
    if ((uint16_t)stub == JUMP_THROUGH)
        return word_at(memory, stub_end + (uint64_t)(int32_t)(stub >> 16));
    return target;
}

/* Where on the stack a call of one of @entries left its return address, or 0. */
static uint64_t find_return(Memory memory, Span entries, uint64_t stack)
{
    for (uint64_t slot = stack; slot - stack < MOST_WORDS * WORD; slot += WORD) {
        uint64_t word = word_at(memory, slot);
        if (word >= LOWEST_CODE && word - stack > LARGEST_FRAME &&
            span_holds(entries, called_before(memory, word)))
            return slot;
    }
    return 0;
}

/* A function that uses the register for its own ends has pushed it below its return address. */
static uint64_t find_base(Memory memory, const Frame *frame, uint64_t slot)
{
    uint64_t base = frame->registers[REGISTER_RBP];
    uint64_t lowest = MAX(frame->registers[REGISTER_RSP], slot - MOST_PUSHES * WORD);
    for (uint64_t at = slot - WORD; at >= lowest && base - slot > LARGEST_FRAME; at -= WORD)
        if (word_at(memory, at) - slot <= LARGEST_FRAME)
            base = word_at(memory, at);
    return base;
}

static bool return_through(Memory memory, Frame *frame, uint64_t slot, uint64_t base)
{
    uint64_t caller = word_at(memory, slot);
    if (!caller)
        return false;
    frame->registers[REGISTER_RIP] = caller;
    frame->registers[REGISTER_RSP] = slot + WORD;
    frame->registers[REGISTER_RBP] = base;
    frame->is_exact = false;
    return true;
}

bool bare_frames_step(uint64_t entry, Frame *frame, ReadWordFunc read, void *data)
{
    Memory memory = { read, data };
    uint64_t address = frame->registers[REGISTER_RIP];
    uint64_t stack = frame->registers[REGISTER_RSP], base = frame->registers[REGISTER_RBP];
    if (stack < LOWEST_CODE)
        return false;
    if (word_at(memory, address) == SIGNAL_RETURN) {
        leave_handler(memory, frame);
        return true;
    }
    if (frame->is_exact && address == entry)
        return return_through(memory, frame, stack, base);

    Span entries = { entry ? entry : address - LARGEST_UNNAMED, (entry ? entry : address) + 1 };
    bool has_pointer = entry && (uint32_t)word_at(memory, entry) == MAKE_FRAME;
    uint64_t slot = has_pointer ? 0 : find_return(memory, entries, stack);
    if (slot)
        return return_through(memory, frame, slot, find_base(memory, frame, slot));
    return base - stack <= LARGEST_FRAME &&
           return_through(memory, frame, base + WORD, word_at(memory, base));
}
