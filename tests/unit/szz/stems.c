#include "szz/stems.h"

#include "tests/unit/unit.h"

static bool share_stem(const char *one, const char *other)
{
    Slice first = slice_of(one), second = slice_of(other), word;
    uint32_t stems[2];
    ck_assert(stem_next(&first, &word, &stems[0]) && stem_next(&second, &word, &stems[1]));
    return stems[0] == stems[1];
}

TEST(forms_of_one_word_share_a_stem)
{
    ck_assert(share_stem("Parses", "parsing"));
    ck_assert(share_stem("mapped", "map"));
    ck_assert(share_stem("tidyUp", "tidied"));
    ck_assert(share_stem("config", "configuration"));
    ck_assert(!share_stem("parse", "part"));
}
