#include "logs/dumps.h"

bool dump_holds(Dump *dump, Slice message)
{
    Slice text = slice_trim_start(message);
    size_t indentation = message.len - text.len;
    if (!text.len)
        return false;
    if (dump->is_open && indentation > dump->indentation)
        return true;

    bool closes = dump->is_open && strchr("}])", text.data[0]);
    *dump = (Dump){ strchr("{[(", text.data[text.len - 1]) != NULL, indentation };
    return closes;
}
