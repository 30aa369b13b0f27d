#include "tracer/hooks.h"

#include "tracer/frameworks.h"
#include "tracer/go_tests.h"
#include "tracer/journal_writer.h"
#include "tracer/release.h"
#include "tracer/rust_tests.h"
#include "tracer/space.h"
#include "tracer/trap_signal.h"

#include <string.h>

static bool is_called_any(const Binary *binary, const char *const *prefixes)
{
    while (*prefixes && !binary_is_called(binary, *prefixes))
        prefixes++;
    return *prefixes;
}

/* The loader calls this function for debuggers, under its lock, whenever the libraries change. */
static TrapFate on_libraries_changed(Hit *hit)
{
    Space *space = hit->thread->tracee->space;
    space_scan(space, hit->thread->id);
    space_arm(space);
    return TRAP_KEEP;
}

/* Most of what a build starts is the system's, and loads nothing: that runs with no trap at all. */
static bool is_worth_watching(Binary *program)
{
    static const char *const hosts[] = { "python", "pypy", "perl", "ruby",  "lua", "tclsh",
                                         "node",   "java", "php",  "guile", NULL };
    bool is_of_system =
        g_str_has_prefix(program->path, "/usr/") || g_str_has_prefix(program->path, "/bin/");
    return !is_of_system || program->traits || is_called_any(program, hosts) ||
           image_imports(program->image, "dlopen") || image_imports(program->image, "ptrace") ||
           image_imports(program->image, "__asan_init");
}

/* configure, CMake and meson build and run small programs, to learn about the machine. */
static bool is_build_check(const Binary *binary)
{
    return binary_is_called(binary, "conftest") || binary_is_called(binary, "cmTC_") ||
           strstr(binary->path, "/meson-private/");
}

static void add_project_traps(Tracer *tracer, Binary *binary)
{
    ImageKind kind = image_kind(binary->image);
    if (kind == IMAGE_STRIPPED)
        journal_write(tracer, EVENT_GAP, 0, GAP_STRIPPED, binary->path);
    if (kind == IMAGE_STRIPPED || kind == IMAGE_FOREIGN) {
        frameworks_add_foreign_hooks(binary);
        return;
    }
    binary->traits |= TRAIT_RECORDED;
    binary_add_sites(binary);
    frameworks_add_hooks(tracer, binary);
    if (image_is_go(binary->image))
        go_tests_add_hooks(binary);
    else
        rust_tests_add_hooks(binary);
}

void hooks_prepare(Tracer *tracer, Binary *binary)
{
    static const char *const c_libraries[] = { "libc.so", "libc-", "ld-musl", NULL };
    static const char *const sanitizers[] = { "libasan", "liblsan", "libhwasan", "libclang_rt.",
                                              NULL };
    static const Hook loading = { TRAIT_WATCHED, on_libraries_changed };

    if (tracer->journal && !is_build_check(binary))
        add_project_traps(tracer, binary);
    if (binary->is_program || is_called_any(binary, sanitizers))
        release_add_sanitizer_hooks(binary);
    if (binary->is_program && is_worth_watching(binary))
        binary->traits |= TRAIT_WATCHED;

    /* A static program has the C library in it; a sanitizer has only functions of the same names.
     */
    bool is_c_library = binary->is_program ? image_symbol(binary->image, "__libc_start_main") != 0
                                           : is_called_any(binary, c_libraries);
    if (is_c_library) {
        release_add_hooks(binary);
        trap_signal_add_hooks(binary);
        frameworks_add_library_hooks(binary);
    }
    if (is_c_library || binary_is_called(binary, "ld-"))
        binary_add_hook(binary, image_symbol(binary->image, "_dl_debug_state"), &loading);
}
