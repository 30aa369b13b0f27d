/*
 * One x86-64 program or shared library, as the tracer needs it: where the project's functions
 * begin, which functions an address is in, and how to get from a frame to its caller's.
 *
 * Addresses are those of the file's own symbols; in a process they are higher by its load bias.
 * Everything is read when it is first asked for, and lent for the life of the image, which belongs
 * to one thread.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Image Image;

/* All the copies of a function in an image, inlined or cloned, share one. */
typedef struct {
    const char *symbol; /* as the linker knows it, less a clone's ".isra.0"; or the plain name */
    const char *name;   /* with its scopes, where the file tells more than the symbol; or NULL */
    const char *path;   /* of its source, from the project's root; NULL outside it, or if unknown */
    const char *source; /* failing that, what the file says of it, such as "parse.c"; or NULL */
    int line;
    bool is_wanted;  /* it is the project's or, for lack of debugging information, may be */
    uint32_t number; /* the caller's to use; 0 at first */

    /* Without DWARF: the files that its image was compiled from, as in "/a.c/b.c/"; or NULL. */
    const char *units;
} Function;

/* One copy of a function. */
typedef struct Scope {
    Function *function;
    const struct Scope *outer; /* that into which it is inlined, or NULL */
} Scope;

/* The function that has the code of @scope, and is itself inlined nowhere. */
static inline const Scope *scope_outermost(const Scope *scope)
{
    while (scope->outer)
        scope = scope->outer;
    return scope;
}

/* The first instruction of a copy. Of several that begin there, it names the innermost. */
typedef struct {
    uint64_t address;
    const Scope *scope;
} Site;

/*
 * Takes @fd, so the file may be removed or replaced afterwards. @path is its name for the traced
 * process, and @root the project's real path. NULL unless it is ELF for x86-64.
 */
Image *image_open(int fd, const char *path, const char *root);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

typedef enum {
    IMAGE_FOREIGN,  /* it has none of the project's code. This is quick to find */
    IMAGE_STRIPPED, /* it lies in the project, and does not say where its functions are */
    IMAGE_SYMBOLS,  /* it has the project's code, and some or all of that lacks -g */
    IMAGE_DESCRIBED,
} ImageKind;

ImageKind image_kind(Image *image);

/* Whether Go's linker made it. Its functions are then read from Go's own table. */
bool image_is_go(Image *image);

/* The load bias of a process that has mapped its code, from @offset in the file, at @start. */
uint64_t image_bias(const Image *image, uint64_t start, uint64_t offset);

/*
 * Of Site, by address, each address once: those of the wanted functions. A breakpoint within an
 * instruction would change the program, so each is an address that the compiler wrote down.
 */
const GArray *image_sites(Image *image);

/* The innermost scope that holds @address, be it the project's or not; or NULL. */
const Scope *image_scope_at(Image *image, uint64_t address);

/*
 * The address of the function or object @symbol, if the image defines it; else 0. That of a Go
 * function, here and below, is its site: past the check of the stack, which a call may run twice,
 * with the arguments and the stack pointer still those of the entry.
 */
uint64_t image_symbol(Image *image, const char *symbol);
bool image_imports(Image *image, const char *symbol);

/* The very first instruction of a Go function, which a call goes to; or 0. */
uint64_t image_go_entry(Image *image, const char *name);

/* The instruction after the first call of the Go function @callee in @caller; or 0. */
uint64_t image_go_return(Image *image, const char *caller, const char *callee);

/* Calls @visit for each function and object that it defines, and each function of Go's table. */
typedef void (*SymbolFunc)(const char *symbol, uint64_t address, bool is_function, void *data);
void image_each_symbol(Image *image, SymbolFunc visit, void *data);

/* By DWARF's numbers. */
enum {
    REGISTER_RBP = 6,
    REGISTER_RSP = 7,
    REGISTER_RIP = 16,
    REGISTER_COUNT
};

typedef struct {
    uint64_t registers[REGISTER_COUNT];
    bool is_exact; /* it stopped at that instruction; otherwise that is a return address */
} Frame;

typedef bool (*ReadWordFunc)(uint64_t address, uint64_t *word, void *data);

/*
 * Makes @frame, whose instruction is in this image as loaded with @bias, into its caller's. False
 * at the outermost frame, or if it cannot tell.
 */
bool image_unwind(Image *image, uint64_t bias, Frame *frame, ReadWordFunc read, void *data);
