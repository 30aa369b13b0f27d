#include "record/symbols.h"

#include "base/temp_folder.h"
#include "tests/unit/unit.h"

#define HASH "17h0123456789abcdefE"

static TempFolder *project_new(void)
{
    static const TextCase files[] = {
        { "src/a.c", "static int help(void) {}\nint parse(void) {}\nint twice(void) {}\n" },
        { "src/b.c", "static int help(void) {}\nstatic int parse(void) {}\nint twice(void) {}\n" },
        { "src/box.h", "namespace geo::flat {\ntemplate <class T>\nclass API Box {\n"
                       "  int size() const {}\n};\n}\ninline int size() {}\n" },
        { "src/box.cc", "using namespace geo;\nint Pen::draw() {}\nint Pen::draw(int n) {}\n" },
        { "tests/one.c", "START_TEST(adds)\n{\n}\nEND_TEST\nint main(void) {}\n" },
        { "tests/two.cc", "TEST(Box, Grows) {\n}\nint main() {}\n" },
        { "node_modules/x/a.c", "int parse(void) {}\n" },
        { "src/made.c", "#define FN(x) lib_##x\nint FN(add)(int a) {}\n" },
        { "Cargo.toml", "[package]\nname = \"my-shop\"\n" },
        { "src/lib.rs", "pub fn total() {}\n#[cfg(test)]\nmod checks {\n    fn help() {}\n}\n"
                        "#[test]\nfn adds() {\n}\n#[cfg(not(test))]\nfn last() {}\n" },
        { "src/cart.rs", "pub fn total() {\n    fn part() {}\n}\n#[derive(Debug)]\nstruct Cart;\n"
                         "impl Display for Cart {\n    fn fmt() {}\n}\n" },
    };
    TempFolder *folder = temp_folder_new(NULL, "test", NULL);
    for (EACH(file, files)) {
        g_autofree char *path = g_build_filename(temp_folder_path(folder), file->given, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        ck_assert_int_eq(g_mkdir_with_parents(parent, 0700), 0);
        ck_assert(g_file_set_contents_full(path, file->expected, -1, 0, 0600, NULL));
    }
    return folder;
}

TEST(without_debugging_information_a_function_is_placed_by_outline_or_not_at_all)
{
    static const struct {
        const char *symbol, *source, *program, *place;
    } cases[] = {
        { "parse", NULL, NULL, "src/a.c:2" },
        { "parse", "b.c", NULL, "src/b.c:2" },
        { "help", "a.c", NULL, "src/a.c:1" },
        { "help", "other.c", NULL, ":0" },
        { "twice", NULL, NULL, ":0" },
        { "main", NULL, NULL, ":0" },
        { "main", NULL, "/build/two", "tests/two.cc:3" },
        { "adds_fn", "one.c", NULL, "tests/one.c:1" },
        { "_ZN14Box_Grows_Test8TestBodyEv", NULL, NULL, "tests/two.cc:1" },
        { "_ZNK3geo4flat3BoxIiE4sizeEv", NULL, NULL, "src/box.h:4" },
        { "_ZNKSt6vectorIiE4sizeEv", NULL, NULL, ":0" },
        { "_ZN3geo3Pen4drawEi", NULL, NULL, "src/box.cc:3" },
        { "_ZN7my_shop5total" HASH, NULL, NULL, "src/lib.rs:1" },
        { "_ZN7my_shop4cart5total" HASH, NULL, NULL, "src/cart.rs:1" },
        { "_ZN7my_shop4cart5total4part" HASH, NULL, NULL, "src/cart.rs:2" },
        { "_RNvXC7my_shopNtNtC7my_shop4cart4CartNtC4core7Display3fmt", NULL, NULL,
          "src/cart.rs:7" },
        { "_RNvXC7my_shopNtNtC7my_shop4cart4CartNtC4core5Debug3fmt", NULL, NULL, "src/cart.rs:5" },
        { "_ZN5other5total" HASH, NULL, NULL, ":0" },
    };
    g_autoptr(TempFolder) folder = project_new();
    g_autoptr(Symbols) symbols = symbols_new(NULL, temp_folder_path(folder));
    for (EACH(row, cases)) {
        Function function = { .symbol = row->symbol, .source = row->source, .is_wanted = true };
        const Symbol *found = symbols_described_in(symbols, &function, row->program);
        g_autofree char *place =
            g_strdup_printf("%s:%d", found->path ? found->path : "", found->line);
        ck_assert_msg(g_str_equal(place, row->place), "%s is at %s", row->symbol, place);
        ck_assert_ptr_eq(symbols_described_in(symbols, &function, row->program), found);
    }
    ck_assert(symbols_omissions(symbols)->has_undescribed);
}

TEST(only_the_product_has_frames_even_in_a_file_with_tests)
{
    static const struct {
        const char *symbol, *path;
        int line;
        const char *frame;
    } cases[] = {
        { "_ZN7my_shop4adds" HASH, "src/lib.rs", 7, NULL },
        { "_ZN7my_shop6checks4help" HASH, "src/lib.rs", 4, NULL },
        { "_ZN7my_shop4main" HASH, "src/lib.rs", 1, NULL },
        { "_ZN7my_shop5total" HASH, "src/lib.rs", 1, "src/lib.rs:my_shop::total" },
        { "_ZN7my_shop4last" HASH, "src/lib.rs", 10, "src/lib.rs:my_shop::last" },
        { "_ZN7my_shop4made" HASH, "target/debug/build/my-shop-1f/out/made.rs", 1, NULL },
        { "lib_add", "src/made.c", 2, "src/made.c:lib_add(line 2)" },
        { "_ZL19DOCTEST_ANON_FUNC_2v", "src/box.cc", 9, NULL },
        { "_ZN3geo3Pen4drawEv", "src/box.cc", 2, "src/box.cc:geo::Pen::draw" },
        { "example.org/m/tests.Help", "tests/help.go", 1, NULL },
        { "example.org/m.TestAdd", "add_test.go", 1, NULL },
        { "example.org/m.(*Sum).Add", "add.go", 1, "add.go:Sum.Add" },
    };
    g_autoptr(TempFolder) folder = project_new();
    g_autoptr(Symbols) symbols = symbols_new(NULL, temp_folder_path(folder));
    for (EACH(row, cases)) {
        Function function = { .symbol = row->symbol, .path = row->path, .line = row->line };
        const Symbol *found = symbols_described(symbols, &function);
        g_autofree char *frame = symbols_frame(symbols, found);
        ck_assert_pstr_eq(frame, row->frame);
        if (!frame)
            symbols_mark_as_test(symbols, found);
    }
}
