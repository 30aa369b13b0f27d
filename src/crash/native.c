/* Which frames of a C or C++ stack say nothing of the program. */
#include "crash/shape.h"

bool native_is_runtime(Frame frame)
{
    return starts_with_any(frame.function,
                           WORDS("__interceptor_", "___interceptor_", "__asan", "__ubsan", "__tsan",
                                 "__msan", "__lsan", "__sanitizer", "__GI_", "__libc_",
                                 "__pthread_", "__assert", "__cxa_",
                                 "__cxxabiv1::", "__gnu_cxx::", "std::")) ||
           is_any(frame.function, WORDS("abort", "raise", "_start", "start_thread", "clone",
                                        "clone3", "malloc_printerr")) ||
           contains_any(frame.path, WORDS("/libsanitizer/", "/compiler-rt/", "sysdeps/",
                                          "/libstdc++-v3/", "/include/c++/")) ||
           starts_with_any(frame.path, WORDS("./nptl/", "./malloc/", "./stdlib/", "./assert/",
                                             "./libio/", "./stdio-common/", "../csu/"));
}
