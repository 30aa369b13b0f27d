#include "spectrum/terms.h"

static const Term terms[TERM_COUNT] = {
    { "jaccard-c", 1, "Failing tests run it in many contexts, and passing tests do not" },
};

Term term_at(size_t index)
{
    return terms[index];
}
