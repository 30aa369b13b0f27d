#include "crash/place.h"

#define MAX_EXTENSION 10

bool place_parse(Slice text, Frame *frame)
{
    uint32_t line;
    if (!take_last_number(&text, &line))
        return false;
    take_last_number(&text, &line); /* then the first was the column */
    if (!text.len || !line || is_made_of(text, DIGITS))
        return false;
    frame->path = text;
    frame->line = line;
    return true;
}

bool place_parse_python(Slice text, Frame *frame)
{
    if (!take(&text, "File \""))
        return false;
    frame->path = slice_cut(&text, '"');
    if (!frame->path.len || !take(&text, ", line ") || !take_number(&text, &frame->line))
        return false;
    frame->function = take(&text, ", in ") ? text : slice_head(text, 0);
    return true;
}

static bool is_path_byte(char byte)
{
    return g_ascii_isalnum(byte) || (byte & 0x80) || (byte && strchr("/\\._-+~@$%", byte));
}

static Slice take_path(Slice *rest)
{
    Slice start = *rest;
    if (start.len > 2 && g_ascii_isalpha(start.data[0]) && start.data[1] == ':' &&
        (start.data[2] == '\\' || start.data[2] == '/'))
        *rest = slice_skip(*rest, strlen("C:"));
    while (rest->len && is_path_byte(rest->data[0]))
        *rest = slice_skip(*rest, 1);
    return slice_head(start, start.len - rest->len);
}

/* A host is told from a file by its last part, where no language uses that as an extension. */
static bool is_host(Slice name, Slice extension)
{
    return contains(name, "@") ||
           is_any(extension, WORDS("com", "org", "net", "io", "dev", "edu", "gov", "info", "co",
                                   "local", "localdomain", "localhost", "internal", "lan", "svc",
                                   "cloud", "app", "example", "test", "invalid", "de", "uk", "cn",
                                   "eu", "fr", "jp", "ru", "us", "ai"));
}

static bool is_file(Slice path)
{
    Slice name = after_last(after_last(path, "/"), "\\");
    Slice extension = after_last(name, ".");
    if (extension.len == name.len)
        return is_any(name, WORDS("Makefile", "makefile", "GNUmakefile", "Dockerfile", "BUILD",
                                  "Rakefile", "Gemfile", "Jenkinsfile"));
    if (!extension.len || extension.len > MAX_EXTENSION || !g_ascii_isalpha(extension.data[0]))
        return false;

    /* Loggers write Class:12 too, and their names have a capital and then small letters. */
    bool is_class =
        g_ascii_isupper(extension.data[0]) && g_ascii_islower(extension.data[extension.len - 1]);
    return !is_class && !is_host(name, extension);
}

/* The line number that @rest opens with, where @rest follows a path. */
static bool read_line_number(Slice rest, uint32_t *number)
{
    if (take(&rest, "("))
        return take_number(&rest, number) &&
               (take(&rest, ")") ||
                (take(&rest, ",") && take_run(&rest, DIGITS ",") && take(&rest, ")")));
    if (!take(&rest, ":[") && !take(&rest, ":line ") && !take(&rest, ":"))
        return false;

    /* A version, as in group:name.x:1.2, goes on after its first number. */
    return take_number(&rest, number) &&
           !(rest.len && (g_ascii_isalpha(rest.data[0]) || rest.data[0] == '/')) &&
           !(take(&rest, ".") && take_run(&rest, DIGITS));
}

/* Tells list.get(3) from a.cpp(3): few compilers put the line in brackets. */
static bool is_call(Slice path, Slice rest)
{
    return slice_starts(rest, "(") &&
           !is_any(after_last(path, "."),
                   WORDS("c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "inl", "cu", "cs", "fs",
                         "vb", "ts", "tsx", "mts", "cts", "js", "jsx", "vue", "d", "pas", "rc"));
}

/* Takes a word, a URL or one other byte, and says whether a place starts there. */
static bool take_candidate(Slice *rest, Frame *frame)
{
    take(rest, "file://");
    frame->path = take_path(rest);
    if (take(rest, "://")) {
        slice_cut(rest, ' ');
        return false;
    }
    if (!frame->path.len) {
        *rest = slice_skip(*rest, 1);
        return false;
    }
    return read_line_number(*rest, &frame->line) && is_file(frame->path) &&
           !is_call(frame->path, *rest);
}

bool crash_find_place(Slice line, Slice *path, uint32_t *number)
{
    for (Slice rest = line; rest.len;) {
        Frame frame;
        bool is_quoted = place_parse_python(rest, &frame) && frame.line;
        if (is_quoted || (take_candidate(&rest, &frame) && frame.line)) {
            *path = frame.path;
            *number = frame.line;
            return true;
        }
    }
    return false;
}
