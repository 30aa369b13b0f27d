/* What is peculiar to javac, and to the form that Maven gives its errors. */
#include "crash/shape.h"

/* Maven tells a warning from an error only by the level, which is gone, so the words must. */
static bool is_warning(Slice message)
{
    if (slice_starts(message, "error: "))
        return false;
    return starts_with_any(message, WORDS("[", "(", "warning", "unchecked ", "unmappable character",
                                          "redundant cast", "found raw type", "non-varargs call",
                                          "auto-closeable ", "possible fall-through",
                                          "Possible heap pollution", "serializable class ",
                                          "Generating equals/hashCode")) ||
           contains_any(message,
                        WORDS("deprecated", "internal proprietary API", "unsafe operations",
                              "should be qualified", "serialVersionUID", "Recompile with ",
                              "may not be allowed in"));
}

/* /src/Cart.java:[12,5] cannot find symbol */
bool maven_opens(const Line *line)
{
    Slice rest = line->body;
    Slice path = slice_cut(&rest, '[');
    return ends_with(path, ".java:") && take_run(&rest, DIGITS ",") && take(&rest, "] ") &&
           !contains(path, ": ") && !is_warning(rest);
}

bool javac_is_detail(const Line *line)
{
    return is_any(slice_trim(line->label),
                  WORDS("symbol", "location", "required", "found", "reason"));
}
