/* Hands libFuzzer the target that FUZZ_TARGET names. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FuzzFunc target;
    if (!target) {
        const char *name = g_getenv("FUZZ_TARGET");
        target = (FuzzFunc)g_tree_lookup(fuzz_start(), name ? name : "");
        if (!target)
            g_error("FUZZ_TARGET must name a file in tests/fuzz/targets, without its .c");
    }
    target((Slice){ (const char *)data, size });
    return 0;
}
