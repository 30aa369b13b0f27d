#include "binary/symbol_name.h"

#include <glib.h>
#include <string.h>

static bool starts_with_any(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (**prefixes == *text && g_str_has_prefix(text, *prefixes))
            return true;
    return false;
}

char *symbol_without_clone(const char *symbol)
{
    /* Rust's older mangling writes "::" as "..", and ends in a hash and an E. */
    const char *hash = g_str_has_prefix(symbol, "_ZN") ? g_strrstr(symbol, "17h") : NULL;
    const char *dot = strchr(hash ? hash : symbol, '.');
    return dot && dot != symbol ? g_strndup(symbol, (size_t)(dot - symbol)) : g_strdup(symbol);
}

bool symbol_is_cold_part(const char *symbol)
{
    const char *cold = g_strrstr(symbol, ".cold");
    return cold && cold != symbol && cold[-1] != '.' && (!cold[5] || cold[5] == '.');
}

bool symbol_is_part(const char *symbol)
{
    return symbol_is_cold_part(symbol) || strstr(symbol, ".part.");
}

static bool is_runtime_source(const char *source)
{
    static const char *const prefixes[] = { "crtstuff.", "crtbegin",      "crtend",  "asan_",
                                            "lsan_",     "msan_",         "tsan_",   "ubsan_",
                                            "hwasan_",   "interception_", "sancov_", "sanitizer_",
                                            NULL };
    return starts_with_any(source, prefixes);
}

static bool is_rust_library(const char *name)
{
    static const char *const crates[] = {
        "core",           "alloc",     "std",    "test",      "compiler_builtins",
        "panic_unwind",   "getopts",   "gimli",  "addr2line", "miniz_oxide",
        "rustc_demangle", "hashbrown", "object", "adler2",    "__rustc"
    };
    for (size_t i = 0; i < G_N_ELEMENTS(crates); i++)
        if (g_str_has_prefix(name, crates[i]) && !g_ascii_islower(name[strlen(crates[i])]) &&
            name[strlen(crates[i])] != '_')
            return true;
    return false;
}

/* The first name in a symbol of Rust's newer mangling is its crate's: C, a hash, and a length. */
static bool is_rust_v0_runtime(const char *symbol)
{
    const char *crate = strstr(symbol, "Cs");
    crate = crate ? strchr(crate, '_') : NULL;
    if (!crate)
        return false;
    crate += 1 + strspn(crate + 1, "0123456789");
    return is_rust_library(crate) || *crate == '_';
}

/* @name follows the _Z. */
static bool is_mangled_runtime(const char *name)
{
    /* Thunks, guards, operators new and delete, and the abbreviations of std. */
    static const char *const prefixes[] = { "T",  "GV", "GR", "nw", "na", "dl", "da", "St",
                                            "Sa", "Sb", "Ss", "Si", "So", "Sd", NULL };
    name += strspn(name, "ZNLKVRO");
    if (starts_with_any(name, prefixes))
        return true;

    const char *first = name + strspn(name, "0123456789");
    if (g_str_has_prefix(first, "__"))
        return true;
    if (!strstr(first, "17h"))
        return false;
    if (!g_str_has_prefix(first, "_$LT$"))
        return is_rust_library(first);

    /* <Type as Trait>: the library's if the type is, or is built in and the trait is. */
    const char *type = first + strlen("_$LT$"), *trait = strstr(type, "$u20$as$u20$");
    const char *path = strstr(type, "..");
    if (trait && path > trait)
        return is_rust_library(trait + strlen("$u20$as$u20$"));
    return is_rust_library(type);
}

bool symbol_is_runtime(const char *symbol, const char *source)
{
    static const char *const names[] = { "_start",
                                         "_init",
                                         "_fini",
                                         "frame_dummy",
                                         "register_tm_clones",
                                         "deregister_tm_clones",
                                         "call_weak_fn",
                                         "atexit",
                                         "at_quick_exit",
                                         "pthread_atfork",
                                         "rust_eh_personality",
                                         "rust_begin_unwind",
                                         "rust_panic",
                                         NULL };
    static const char *const prefixes[] = { "__",    "_dl_",  "_sub_I_", "_sub_D_",
                                            "asan.", "tsan.", "msan.",   "sancov.",
                                            "_cgo",  "x_cgo", NULL };
    if (source && is_runtime_source(source))
        return true;
    if (g_str_has_prefix(symbol, "_Z"))
        return is_mangled_runtime(symbol + 2);
    if (g_str_has_prefix(symbol, "_R"))
        return is_rust_v0_runtime(symbol);
    /* Linkers name their stubs "puts$plt" or "puts@plt". */
    return g_strv_contains(names, symbol) || starts_with_any(symbol, prefixes) ||
           (symbol[0] == '_' && g_ascii_isupper(symbol[1])) || strpbrk(symbol, "$@") ||
           g_str_has_suffix(symbol, ".resolver");
}

bool symbol_names_source(const char *name)
{
    static const char *const endings[] = { ".c", ".cc", ".cpp", ".cxx", ".c++", ".C", NULL };
    const char *ending = strrchr(name, '.');
    return ending && g_strv_contains(endings, ending) && !is_runtime_source(name);
}
