#include "binary/call_frames.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#define MOST_VALUES 16

/* How to compute the canonical frame address, or one of the caller's registers. */
typedef struct {
    int target;
    int64_t offset; /* without operations, the register is saved this far from that address */
    Dwarf_Op *operations;
    size_t count;
} Recipe;

/* All that a step from one instruction needs. libdw takes microseconds to work it out. */
typedef struct {
    uint64_t address; /* first, as the key */
    bool is_known, has_caller, is_signal;
    Recipe frame_address;
    int count;
    Recipe saved[];
} Rule;

struct CallFrames {
    Dwarf_CFI *table;
    GHashTable *rules;
};

static void rule_free(void *data)
{
    Rule *rule = data;
    g_free(rule->frame_address.operations);
    for (int i = 0; i < rule->count; i++)
        g_free(rule->saved[i].operations);
    g_free(rule);
}

CallFrames *call_frames_new(Dwarf_CFI *table)
{
    CallFrames *frames = g_new0(CallFrames, 1);
    frames->table = table;
    frames->rules = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, rule_free);
    return frames;
}

void call_frames_free(CallFrames *frames)
{
    g_hash_table_unref(frames->rules);
    g_free(frames);
}

static Recipe recipe_of(int target, const Dwarf_Op *operations, size_t count)
{
    if (count == 2 && operations[0].atom == DW_OP_call_frame_cfa &&
        operations[1].atom == DW_OP_plus_uconst)
        return (Recipe){ target, (int64_t)operations[1].number };
    return (Recipe){ target, 0, g_memdup2(operations, count * sizeof *operations), count };
}

static Rule *compile(Dwarf_CFI *table, uint64_t address)
{
    Rule rule = { address };
    Recipe saved[REGISTER_COUNT];
    Dwarf_Frame *state = NULL;
    Dwarf_Op *operations, room[3];
    size_t count;
    if (dwarf_cfi_addrframe(table, address, &state) == 0 &&
        dwarf_frame_cfa(state, &operations, &count) == 0 && count) {
        rule.is_known = true;
        rule.frame_address = recipe_of(-1, operations, count);
        dwarf_frame_info(state, NULL, NULL, &rule.is_signal);
        for (int i = 0; i < REGISTER_COUNT; i++) {
            if (dwarf_frame_register(state, i, room, &operations, &count) != 0 || !count)
                continue;
            saved[rule.count++] = recipe_of(i, operations, count);
            rule.has_caller |= i == REGISTER_RIP;
        }
    }
    free(state);

    Rule *whole = g_malloc(sizeof rule + (size_t)rule.count * sizeof(Recipe));
    *whole = rule;
    memcpy(whole->saved, saved, (size_t)rule.count * sizeof(Recipe));
    return whole;
}

static const Rule *rule_at(CallFrames *frames, uint64_t address)
{
    Rule *rule = g_hash_table_lookup(frames->rules, &address);
    if (!rule) {
        rule = compile(frames->table, address);
        g_hash_table_insert(frames->rules, &rule->address, rule);
    }
    return rule;
}

typedef struct {
    const Frame *frame;
    uint64_t frame_address;
    ReadWordFunc read;
    void *data;
} Machine;

static bool register_plus(const Machine *machine, uint64_t number, uint64_t offset, uint64_t *value)
{
    if (number >= REGISTER_COUNT)
        return false;
    *value = machine->frame->registers[number] + offset;
    return true;
}

/* The value of an operation that takes none from the stack. */
static bool operand(const Machine *machine, const Dwarf_Op *operation, uint64_t *value)
{
    unsigned atom = operation->atom;
    if (atom == DW_OP_bregx || atom == DW_OP_regx)
        return register_plus(machine, operation->number,
                             atom == DW_OP_bregx ? operation->number2 : 0, value);
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        return register_plus(machine, atom - DW_OP_breg0, operation->number, value);

    if (atom == DW_OP_call_frame_cfa)
        *value = machine->frame_address;
    else if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        *value = atom - DW_OP_lit0;
    else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        *value = operation->number;
    else
        return false;
    return true;
}

static bool combine(unsigned atom, uint64_t *left, uint64_t right)
{
    switch (atom) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left <<= right % 64;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    case DW_OP_drop:
        return true;
    default:
        return false;
    }
}

/* Knows what compilers write for realigned stacks, and linkers for stubs, and libc for signals. */
static bool evaluate(const Machine *machine, const Recipe *recipe, uint64_t *result)
{
    uint64_t stack[MOST_VALUES];
    int depth = 0;
    for (size_t i = 0; i < recipe->count; i++) {
        const Dwarf_Op *operation = &recipe->operations[i];
        if (depth < MOST_VALUES && operand(machine, operation, &stack[depth])) {
            depth++;
        } else if (depth && operation->atom == DW_OP_plus_uconst) {
            stack[depth - 1] += operation->number;
        } else if (depth && operation->atom == DW_OP_deref) {
            if (!machine->read(stack[depth - 1], &stack[depth - 1], machine->data))
                return false;
        } else if (depth >= 2 && combine(operation->atom, &stack[depth - 2], stack[depth - 1])) {
            depth--;
        } else if (operation->atom != DW_OP_stack_value) {
            return false;
        }
    }
    if (depth)
        *result = stack[depth - 1];
    return depth > 0;
}

static bool restore(const Machine *machine, const Recipe *recipe, uint64_t *value)
{
    if (!recipe->count)
        return machine->read(machine->frame_address + (uint64_t)recipe->offset, value,
                             machine->data);

    if (!evaluate(machine, recipe, value))
        return false;
    unsigned last = recipe->operations[recipe->count - 1].atom;
    return last == DW_OP_stack_value || last == DW_OP_regx ||
           machine->read(*value, value, machine->data);
}

Step call_frames_step(CallFrames *frames, uint64_t address, Frame *frame, ReadWordFunc read,
                      void *data)
{
    /* A call that never returns may be the last instruction of its function. */
    const Rule *rule = rule_at(frames, frame->is_exact ? address : address - 1);
    if (!rule->is_known) {
        /* Nothing called it: a coroutine's first function "returns" to the start of another. */
        bool is_planted = !frame->is_exact && rule_at(frames, address)->is_known;
        return is_planted ? STEP_ENDED : STEP_UNKNOWN;
    }

    Machine machine = { frame, 0, read, data };
    if (!rule->has_caller || !evaluate(&machine, &rule->frame_address, &machine.frame_address))
        return STEP_ENDED;

    Frame caller = *frame;
    caller.registers[REGISTER_RSP] = machine.frame_address;
    caller.is_exact = rule->is_signal;
    for (int i = 0; i < rule->count; i++) {
        /* An epilogue's table may still list what was popped, and so lies below the stack. */
        const Recipe *recipe = &rule->saved[i];
        uint64_t value;
        if (restore(&machine, recipe, &value))
            caller.registers[recipe->target] = value;
        else if (recipe->target == REGISTER_RIP)
            return STEP_ENDED;
    }

    /* A signal's handler may have a stack of its own, and vfork() keeps nothing on the stack. */
    uint64_t before = frame->registers[REGISTER_RSP], after = caller.registers[REGISTER_RSP];
    bool is_outward = rule->is_signal || after > before || (after == before && frame->is_exact);
    if (!is_outward || !caller.registers[REGISTER_RIP])
        return STEP_ENDED;
    *frame = caller;
    return STEP_TAKEN;
}
