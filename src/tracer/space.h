/*
 * The memory of a traced process: what is loaded where, and the breakpoints in it. A breakpoint
 * changes only the process's private copy of a page. A space is reference counted, since the child
 * of a vfork() shares its parent's.
 */
#pragma once

#include "tracer/binary.h"

/* One run of a binary's code. */
typedef struct {
    uint64_t start, end, bias, inode;
    Binary *binary; /* NULL if it cannot be read */
    unsigned armed; /* the traits whose traps have been set */
} Module;

/* That of a program which @pid has just started. */
Space *space_new(Tracer *tracer, pid_t pid);

/* That of the child @pid, which has a copy of @parent. */
Space *space_copy(const Space *parent, pid_t pid);
Space *space_ref(Space *space);
void space_unref(Space *space);

bool space_read(Space *space, uint64_t address, void *bytes, size_t size);
bool space_write(Space *space, uint64_t address, const void *bytes, size_t size);

/* A new string: the text at @address, up to its NUL or @most bytes. */
char *space_read_text(Space *space, uint64_t address, size_t most);

/* The address of the program's first instruction, or 0. */
uint64_t space_entry(const Space *space);

/* Learns from the living thread @id what is loaded now. */
void space_scan(Space *space, pid_t id);

/* Lent until the next scan; or NULL. */
const Module *space_module_at(const Space *space, uint64_t address);

/* Those that its modules give it. */
unsigned space_traits(const Space *space);

/* Sets the traps that its traits call for, in the modules that lack them. */
void space_arm(Space *space);

/* Takes the trap at @address out. space_rearm() costs in proportion to those that were. */
void space_lift(Space *space, uint64_t address, const Trap *trap);
void space_rearm(Space *space);

/* Takes it out or puts it back, for the length of one step. */
void space_set_trap(Space *space, uint64_t address, const Trap *trap, bool is_set);

/* Takes all out, for good. */
void space_disarm(Space *space);

/* Counts a hit of @hook, and tells how many there have been. */
unsigned space_count_hit(Space *space, const Hook *hook);
