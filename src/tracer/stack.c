#include "tracer/stack.h"

#include <string.h>

#define PAGE_BYTES 4096

/* A walk goes up the stack, so one page at a time is enough. */
typedef struct {
    Space *space;
    uint64_t start;
    bool is_read;
    uint8_t bytes[PAGE_BYTES];
} Page;

static bool read_word(uint64_t address, uint64_t *word, void *data)
{
    Page *page = data;
    uint64_t within = address % PAGE_BYTES;
    if (within > PAGE_BYTES - sizeof *word)
        return space_read(page->space, address, word, sizeof *word);

    if (!page->is_read || page->start != address - within) {
        page->start = address - within;
        page->is_read = space_read(page->space, page->start, page->bytes, PAGE_BYTES);
    }
    if (page->is_read)
        memcpy(word, page->bytes + within, sizeof *word);
    return page->is_read;
}

/*
 * Where no file has the code, either a call through a bad pointer has just left its return address,
 * or it is the kernel's or a JIT compiler's, which keep frame pointers.
 */
static bool leave_unknown_code(Frame *frame, Page *page)
{
    uint64_t *registers = frame->registers, *next = &registers[REGISTER_RIP];
    bool was_exact = frame->is_exact;
    frame->is_exact = false;
    if (was_exact && read_word(registers[REGISTER_RSP], next, page) &&
        space_module_at(page->space, *next)) {
        registers[REGISTER_RSP] += sizeof *next;
        return true;
    }

    uint64_t base = registers[REGISTER_RBP];
    if (base < registers[REGISTER_RSP])
        return false;
    registers[REGISTER_RSP] = base + 2 * sizeof base;
    return read_word(base + sizeof base, next, page) &&
           read_word(base, &registers[REGISTER_RBP], page);
}

void stack_read(const Thread *thread, Stack *stack)
{
    const struct user_regs_struct *now = &thread->registers;
    Frame frame = { { now->rax, now->rdx, now->rcx, now->rbx, now->rsi, now->rdi, now->rbp,
                      now->rsp, now->r8, now->r9, now->r10, now->r11, now->r12, now->r13, now->r14,
                      now->r15, now->rip },
                    true };
    Page page;
    page.space = thread->tracee->space;
    page.is_read = false;

    stack->depth = 0;
    for (bool has_frame = true; has_frame && stack->depth < TREE_MOST_DEPTH;) {
        uint64_t address = frame.registers[REGISTER_RIP] - !frame.is_exact;
        if (frame.is_exact) {
            stack->interrupted = stack->depth;
            stack->interrupted_pointer = frame.registers[REGISTER_RSP];
        }
        stack->addresses[stack->depth++] = address;

        const Module *module = space_module_at(page.space, address);
        if (module && module->binary)
            has_frame = image_unwind(module->binary->image, module->bias, &frame, read_word, &page);
        else
            has_frame = leave_unknown_code(&frame, &page);
    }
}

const Scope *stack_scope(const Thread *thread, const Stack *stack, unsigned index)
{
    const Module *module = space_module_at(thread->tracee->space, stack->addresses[index]);
    if (!module || !module->binary || !(module->binary->traits & TRAIT_RECORDED))
        return NULL;
    return image_scope_at(module->binary->image, stack->addresses[index] - module->bias);
}
