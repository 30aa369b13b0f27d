#include "base/chat.h"

#include "tests/unit/unit.h"

TEST(a_base_address_is_completed)
{
    static const TextCase cases[] = {
        { "http://127.0.0.1:1", "http://127.0.0.1:1/v1/chat/completions" },
        { "http://v1.invalid/", "http://v1.invalid/v1/chat/completions" },
        { "http://a.invalid/v1//", "http://a.invalid/v1/chat/completions" },
        { "http://a.invalid/llm", "http://a.invalid/llm/v1/chat/completions" },
        { "http://a.invalid/v2beta/openai", "http://a.invalid/v2beta/openai/chat/completions" },
        { "http://a.invalid/chat/completions/", "http://a.invalid/chat/completions" },
    };
    for (EACH(row, cases)) {
        g_autoptr(Chat) chat = chat_new(row->given, NULL, NULL, 1, NULL);
        ck_assert_str_eq(chat_url(chat), row->expected);
    }
}
