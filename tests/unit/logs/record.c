#include "logs/record.h"

#include "tests/unit/unit.h"

typedef struct {
    const char *line, *message;
    Level level;
} RecordCase;

/* The cases have ' for ", to spare the backslashes. */
static void check(const char *prefix, const RecordCase *expected)
{
    g_autofree char *line = g_strdelimit(g_strconcat(prefix, expected->line, NULL), "'", '"');
    g_autofree char *message = g_strdelimit(g_strdup(expected->message), "'", '"');
    g_autoptr(GString) buffer = g_string_new(NULL);
    Record record = record_parse(slice_of(line), buffer);
    assert_slice_eq(record.message, message);
    ck_assert_msg(record.level == expected->level, "level %d in %s", record.level, line);
}

static const RecordCase records[] = {
    { "{'event':'app','message':'hi','log':'main'}", "hi" },
    { "{'msg':'','event':'hi'}", "hi" },
    { "{'err':{'message':'no','stack':'at f'},'msg':'hi'}", "hi: no: at f" },
    { "{'error':{'code':'EIO'},'msg':'hi'}", "hi: {'code':'EIO'}" },
    { "{'error':false,'msg':'hi','res':{'statusCode':502}}", "hi res.statuscode=502" },
    { "{'level':'ERROR','fields':{'message':'hi'}}", "hi", LEVEL_ERROR },
    { "{'log':{'level':'warn'},'message':'hi'}", "hi", LEVEL_WARNING },
    { "{'level':'error','what':'hi'}", "{'level':'error','what':'hi'}", LEVEL_ERROR },
    { "{'level':50,'name':'wizard'}", "{'level':50,'name':'wizard'}" },
    { "{'log':'{\\'level\\':50,\\'msg\\':\\'hi\\'}\\n','stream':'stdout'}", "hi", LEVEL_ERROR },
    { "logger=a t=2024-03-05T10:00:01Z err=no level=error msg='h i'", "h i: no", LEVEL_ERROR },
    { "{'errors':[{'message':'a'},{'message':'b'}],'msg':'hi','s':3}", "hi: a: b" },
    { "{'level':'error','msg':null,'id':'a'}", "{'level':'error','msg':null,'id':'a'}",
      LEVEL_ERROR },
    { "{'level':'warn','msg':'hi'},", "hi", LEVEL_WARNING },
    { "at=error msg=hi err=<nil>", "hi", LEVEL_ERROR },
    { "10:00:01 pm install", "pm install" },
    { "2024-03-05 10:00:01 +12 more", "+12 more" },
    { "level=info msg=disk is full", "disk is full", LEVEL_INFO },
    { "CC=gcc make msg=hi", "CC=gcc make msg=hi" },
};

TEST(a_record_gives_its_message_behind_any_prefix)
{
    static const char *const prefixes[] = {
        "",
        "2024-03-05T10:00:01.1Z stderr P ",
        "[pod/web-1/web] 2024-03-05T10:00:01.123456789Z ",
        "web-12  | 2024-03-05T10:00:01.123456789Z ",
        "db  | 2024-03-05T10:00:01Z ",
        "shop_web.1.x7k2@node    | ",
        "Tue 2024-03-05 10:00:01 CET host compose[7]: web-1 | ",
        "1709632801.000123 host app[7]: ",
        "3/5/2024, 1:00:03 PM ",
    };
    for (EACH(prefix, prefixes))
        for (EACH(record, records))
            check(*prefix, record);
}

TEST(a_table_or_quoted_source_has_no_prefix)
{
    static const char *const lines[] = { "name | 3", "12345 | {'a'}", "[pod/x y] z" };
    for (EACH(line, lines))
        check("", &(RecordCase){ *line, *line });
}

TEST(each_numbering_of_levels_is_read_by_its_own_scale)
{
    static const struct {
        const char *key;
        int numbers[4]; /* from debug to error */
    } scales[] = {
        { "'level'", { 20, 30, 40, 50 } },
        { "'level'", { 100, 250, 300, 400 } },
        { "'level'", { 7, 6, 4, 3 } },
        { "'facility':'app','level'", { 7, 5, 4, 0 } },
        { "'lineno':3,'level'", { 10, 20, 30, 40 } },
        { "'levelno'", { 10, 20, 30, 40 } },
        { "'PRIORITY'", { 7, 6, 4, 0 } },
        { "'severityNumber'", { 5, 9, 13, 17 } },
        { "'severity'", { 100, 300, 400, 500 } },
    };
    for (EACH(scale, scales)) {
        for (Level level = LEVEL_DEBUG; level <= LEVEL_ERROR; level++) {
            g_autofree char *line = g_strdup_printf("{%s:%d,'msg':'hi'}", scale->key,
                                                    scale->numbers[level - LEVEL_DEBUG]);
            check("", &(RecordCase){ line, "hi", level });
        }
    }
    check("", &(RecordCase){ "{'level':50,'level_name':'INFO','msg':'hi'}", "hi", LEVEL_INFO });
}
