/*
 * The programs and libraries that the command's processes load, each read once, and the places in
 * them at which a process is stopped.
 */
#pragma once

#include "binary/image.h"
#include "tracer/tracer.h"

#include <sys/stat.h>

/* What is so of a process, by what it has loaded. A trap is set where its own trait holds. */
typedef enum {
    TRAIT_WATCHED = 1,  /* it may load the project's code, or use ptrace */
    TRAIT_RECORDED = 2, /* it has the project's code */
    TRAIT_CHECKS_LEAKS = 4,
    TRAIT_BREAKS_INTO_DEBUGGER = 8, /* its framework takes a tracer for one, and traps on failure */
    TRAIT_SHARES_CMOCKA = 16,
    TRAIT_HAS_NAMED_CASES = 32,
    TRAIT_COPIES_UNITY = 64, /* the compiler has specialised the function that runs a case */
} Trait;

typedef struct Trap Trap;
typedef struct Binary Binary;

/* A thread at a trap. Its registers have been read, and are those before the instruction. */
typedef struct {
    Thread *thread;
    const Binary *binary;
    const Trap *trap;
} Hit;

typedef enum {
    TRAP_LIFT, /* until the next episode */
    TRAP_KEEP,
    TRAP_KEEP_FOR_ALL, /* and no other thread slips past while this one steps over it */
} TrapFate;

typedef struct {
    Trait trait;
    TrapFate (*on_hit)(Hit *hit);
} Hook;

struct Trap {
    uint64_t address;
    const Scope *scope; /* the project's function that begins here, or NULL */
    const Hook *hook;   /* may be NULL */
    bool is_known;      /* it has been set once, and so the next is known */
    uint8_t original;
};

struct Binary {
    Image *image;
    char *path;
    bool is_program;
    unsigned traits; /* those that it gives a process */
    GArray *traps;   /* of Trap, by address */
    unsigned users;
    uint64_t last_use;
};

/* Gives a new binary its traits, and its traps through the two functions below. */
typedef void (*BinaryPrepareFunc)(Tracer *tracer, Binary *binary);

void binary_add_sites(Binary *binary);

/* Does nothing for address 0. The first hook at an address is the one that counts. */
void binary_add_hook(Binary *binary, uint64_t address, const Hook *hook);

Binaries *binaries_new(Tracer *tracer, BinaryPrepareFunc prepare);
void binaries_free(Binaries *binaries);

/*
 * The file that we reach at @reached and the process knows as @path; NULL if it is no x86-64 ELF.
 * It is kept until binary_release().
 */
Binary *binaries_open(Binaries *binaries, const char *reached, const char *path, bool is_program);
void binary_release(Binary *binary);

Trap *binary_trap_at(const Binary *binary, uint64_t address);

/* Whether the name of its file starts with @prefix. */
bool binary_is_called(const Binary *binary, const char *prefix);
