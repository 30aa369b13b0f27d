#include "source/vocabulary.h"

static void add_words(Vocabulary *vocabulary, Slice list, Role role)
{
    while (list.len) {
        Slice text = slice_cut(&list, ' ');
        if (!text.len)
            continue;
        Word *word = &vocabulary->slots[vocabulary_slot(vocabulary, text)];
        *word = (Word){ text.data, (uint32_t)text.len, word->roles | 1U << role };
    }
}

void vocabulary_fill(Vocabulary *vocabulary, const Language *language)
{
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (language->words[role])
            add_words(vocabulary, slice_of(language->words[role]), role);
}
