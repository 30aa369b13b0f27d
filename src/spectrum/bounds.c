#include "spectrum/bounds.h"

#include "base/count.h"
#include "base/limits.h"

bool bounds_check(const Spectrum *spectrum, size_t waiting, GError **error)
{
    if (spectrum->tests->len + waiting > LIMIT_TESTS)
        return error_set(error, ERROR_FAILED,
                         "there are more than %s tests; give a part of the suite",
                         count_text(LIMIT_TESTS).text);
    return spectrum->nodes->len - 1 <= LIMIT_STACKS ||
           error_set(error, ERROR_FAILED,
                     "there are more than %s different stacks; give a part of the suite",
                     count_text(LIMIT_STACKS).text);
}
