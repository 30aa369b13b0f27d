#include "ui/terminal/clipboard.h"

/* GNU screen prints what does not fit its buffer for a sequence, which is 256 bytes in old ones. */
#define SCREEN_MOST_BYTES 250

Multiplexer clipboard_multiplexer(void)
{
    const char *type = g_getenv("TERM");
    if (g_str_has_prefix(type, "tmux"))
        return MULTIPLEXER_TMUX;
    if (g_getenv("STY"))
        return MULTIPLEXER_SCREEN;
    if (g_getenv("TMUX"))
        return MULTIPLEXER_TMUX;
    return g_str_has_prefix(type, "screen") ? MULTIPLEXER_EITHER : MULTIPLEXER_NONE;
}

/* Screen passes on what is inside a device control string. tmux ignores one that is not its own. */
static void append_for_screen(GString *out, Slice request)
{
    while (request.len) {
        Slice piece = slice_head(request, MIN(request.len, SCREEN_MOST_BYTES));
        g_string_append_printf(out, "\033P%.*s\033\\", (int)piece.len, piece.data);
        request = slice_skip(request, piece.len);
    }
}

char *clipboard_request(Slice text, Multiplexer multiplexer)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)text.data, text.len);
    g_autofree char *request = g_strconcat("\033]52;c;", encoded, "\a", NULL);
    bool may_be_screen = multiplexer == MULTIPLEXER_SCREEN || multiplexer == MULTIPLEXER_EITHER;

    GString *out = g_string_new(NULL);
    if (!may_be_screen ||
        (multiplexer == MULTIPLEXER_EITHER && strlen(request) <= SCREEN_MOST_BYTES))
        g_string_append(out, request);
    if (may_be_screen)
        append_for_screen(out, slice_of(request));

    /* tmux takes the bare request with set-clipboard on, and this with allow-passthrough on. */
    if (multiplexer == MULTIPLEXER_TMUX)
        g_string_append_printf(out, "\033Ptmux;\033%s\033\\", request);
    return g_string_free(out, false);
}
