/*
 * One error of a compiler, with the lines that lead up to it, its excerpt and its notes. rustc has
 * its place on the second line, and only that tells it from any program's "error: ".
 */
#include "crash/shape.h"

/* What is peculiar to javac, and to the form that Maven gives its errors. */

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

static bool javac_is_detail(const Line *line)
{
    return is_any(slice_trim(line->label),
                  WORDS("symbol", "location", "required", "found", "reason"));
}

enum {
    PLAIN,
    WITH_INDENTED_DETAIL, /* go and tsc go on in indented lines */
};

/* "a.c:12:5", "a.cpp(12)" or "a.ts(12,5)" */
static bool parse_site(Slice label, Frame *site)
{
    label = slice_trim(label);
    if (!take_last(&label, ")"))
        return place_parse(label, site) && !is_made_of(after_last(site->path, " "), DIGITS);
    return take_through_last(&label, "(", &site->path) && take_number(&label, &site->line);
}

static bool is_error(Slice message)
{
    take(&message, "fatal ");
    take(&message, "internal compiler ");
    if (!take(&message, "error"))
        return false;

    /* MSVC, csc and tsc have a code, as in "error C2065:". */
    return take(&message, ":") || (take(&message, " ") && take_run(&message, "CDSTBFM") &&
                                   take_run(&message, DIGITS) && take(&message, ":"));
}

/* The driver's own errors have no place. */
static bool is_driver(Slice label)
{
    return is_any(after_last(label, "/"), WORDS("cc", "c++", "gcc", "g++", "cc1", "cc1plus",
                                                "clang", "clang++", "<command-line>"));
}

/* Go says no "error". The column tells its compiler from a test's log line. */
static bool is_go_error(const Line *line)
{
    Slice label = line->label;
    uint32_t column, number;
    return take_last_number(&label, &column) && take_last_number(&label, &number) &&
           ends_with(label, ".go") && !contains(label, " ") &&
           !starts_with_any(line->message, WORDS("can inline ", "inlining call ", "warning: "));
}

/* a.ts:12:5 - error TS2322: ... */
static bool is_pretty_tsc_error(const Line *line)
{
    Slice label = line->label;
    while (label.len && g_ascii_isdigit(label.data[label.len - 1]))
        label.len--;
    return ends_with(label, " - error TS");
}

bool compiler_opens(const Line *line)
{
    Frame site;
    if (!line->message.len)
        return false;
    if (is_error(line->message))
        return parse_site(line->label, &site) ||
               (is_driver(line->label) && !contains(line->message, "linker command failed"));
    return is_go_error(line) || is_pretty_tsc_error(line);
}

static bool is_context(const Line *line)
{
    return slice_starts(line->body, "In file included from ") ||
           (line->indent && slice_starts(line->body, "from ")) ||
           starts_with_any(slice_trim(line->message),
                           WORDS("In function ", "In member function ", "In instantiation of ",
                                 "In constructor ", "In destructor ", "In lambda function",
                                 "At top level", "At global scope", "required from ",
                                 "required by "));
}

/* GCC's "In function ‘main’:", whose quotes depend on the locale. */
static Slice function_named(const Line *line)
{
    Slice name = line->message;
    if (!take_through(&name, "function ", NULL) || !(take(&name, "‘") || take(&name, "'")) ||
        !(take_last(&name, "’:") || take_last(&name, "':")))
        name.len = 0;
    return name;
}

void compiler_begin(CrashDraft *draft, const Line *line, const Recent *recent)
{
    Frame site = { 0 };
    for (unsigned back = 1; back <= recent->count; back++) {
        Line context = recent_line(recent, back);
        if (!is_context(&context))
            break;
        draft_start_at(draft, &context);
        if (!site.function.len)
            site.function = function_named(&context);
    }
    if (parse_site(line->label, &site) || crash_find_place(line->body, &site.path, &site.line))
        draft_set_site(draft, site);
    draft_set_cause(draft, line->number, line->body);
    draft->indent = line->indent;
    if (ends_with_any(site.path, WORDS(".go", ".ts", ".tsx", ".java")))
        draft->stage = WITH_INDENTED_DETAIL;
}

/* "12 | source", "| ^~~", or GCC's "+++ | fix" */
static bool has_gutter(const Line *line)
{
    Slice rest = line->body;
    take_run(&rest, DIGITS "+. ");
    return slice_starts(rest, "|");
}

static bool is_note(const Line *line)
{
    return slice_starts(line->message, "note: ") || slice_is(line->body, "compilation terminated.");
}

LineFit compiler_read(CrashDraft *draft, const Line *line, const Recent *recent)
{
    if (slice_starts(line->message, "warning") || compiler_opens(line) || maven_opens(line))
        return LINE_OUTSIDE;

    /* Source without a gutter is known only by the caret under it. */
    if (is_note(line) || (is_made_of(line->body, "^~ ") && recent->count <= 2))
        return LINE_INSIDE;
    bool is_detail =
        has_gutter(line) || javac_is_detail(line) ||
        (draft->stage == WITH_INDENTED_DETAIL && line->indent > draft->indent && line->body.len);
    return is_detail && !recent->count ? LINE_INSIDE : LINE_UNSURE;
}

bool rustc_opens(const Line *line)
{
    return slice_starts(line->body, "--> ");
}

/* The draft of a warning gets no cause, and so is dropped. */
void rustc_begin(CrashDraft *draft, const Line *line, const Recent *recent)
{
    Line heading = recent_line(recent, 1);
    Frame site = { 0 };
    if ((slice_is(heading.label, "error") || slice_starts(heading.label, "error[")) &&
        place_parse(slice_skip(line->body, strlen("--> ")), &site)) {
        draft_start_at(draft, &heading);
        draft_set_cause(draft, heading.number, heading.body);
        draft_set_site(draft, site);
    }
}

LineFit rustc_read(CrashDraft *draft, const Line *line, G_GNUC_UNUSED const Recent *recent)
{
    Slice rest = line->body;
    bool is_suggestion = take_run(&rest, DIGITS) && starts_with_any(rest, WORDS(" +", " -", " ~"));
    bool is_inside = is_suggestion || has_gutter(line) || (line->indent && line->body.len) ||
                     starts_with_any(line->body, WORDS("note: ", "help: ", "...", "--> "));
    return is_inside && draft->cause ? LINE_INSIDE : LINE_OUTSIDE;
}
