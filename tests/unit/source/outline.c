#include "source/source.h"

#include "tests/unit/unit.h"

/* Each function as "name first-last". */
static char *outline_of(const char *path, const char *text)
{
    g_autoptr(Source) source = source_new(path, slice_of(text));
    const GArray *functions = source_functions(source);
    GString *out = g_string_new("");
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        g_string_append_printf(out, "%s%s %u-%u", i ? ", " : "", function->name,
                               function->first_line, function->last_line);
    }
    return g_string_free(out, false);
}

/* The block around the gap before each line, or a dot. */
static char *blocks_of(const char *path, const char *text)
{
    g_autoptr(Source) source = source_new(path, slice_of(text));
    GString *out = g_string_new("");
    for (uint32_t line = 1, first, last; source_tokens(source, line, UINT32_MAX).count; line++) {
        if (source_block_around(source, line, &first, &last))
            g_string_append_printf(out, "%u-%u ", first, last);
        else
            g_string_append(out, ". ");
    }
    return g_strchomp(g_string_free(out, false));
}

#define assert_outline(path, text, expected) assert_new_str_eq(outline_of(path, text), expected)
#define assert_blocks(path, text, expected) assert_new_str_eq(blocks_of(path, text), expected)

TEST(c_functions_are_told_from_macros)
{
    assert_outline("a.c",
                   "DEFINE_LIST(jobs)\n"
                   "\n"
                   "static struct job *PRINTF(1, 2)\n"
                   "take(const char *format, ...) REQUIRES(lock)\n"
                   "{\n"
                   "    for_each(job, jobs) { }\n"
                   "}\n"
                   "struct ALIGNED(8) job { int id; };\n"
                   "int table[] = { 1 };\n"
                   "#define OPEN(x) \\\n"
                   "    f(x) {\n"
                   "void __drop(void) { }\n",
                   "take 3-7, __drop 12-12");
}
END_TEST

TEST(a_brace_opened_in_two_branches_counts_once)
{
    assert_outline("a.c",
                   "void f(void) {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\n}\n"
                   "#if 0\n{\n#elif B\nint g() { }\n#else\nint h() { }\n#endif\n",
                   "f 1-8, g 12-12, h 14-14");
}
END_TEST

TEST(cpp_has_methods_templates_and_initialisers)
{
    assert_outline("a.cc",
                   "namespace n VISIBLE(1) { class A : public B<int(int)> {\n"
                   "public:\n"
                   "    A(int x) noexcept : a{ x }, b(x), c{ x }\n"
                   "    { }\n"
                   "    bool operator()(int) const { }\n"
                   "}; }\n"
                   "template <class T = int>\n"
                   "auto A<T>::get() -> std::vector<T> { auto f = [](int) { }; }\n"
                   "A::~A() { }\n"
                   "Is<bool> operator<(A a, A b) { }\n",
                   "A 3-4, operator() 5-5, get 7-8, ~A 9-9, operator< 10-10");
}
END_TEST

TEST(csharp_has_constraints_and_expression_bodies)
{
    assert_outline("a.cs",
                   "class A {\n"
                   "    [Test(1)] T Make<T>() where T : class, new() {\n"
                   "        return new T() { };\n"
                   "    }\n"
                   "    int Twice(int x) =>\n"
                   "        x * 2;\n"
                   "    int Size { get { return 1; } }\n"
                   "}\n",
                   "Make 2-4, Twice 5-6");
}
END_TEST

TEST(java_has_annotations_and_anonymous_classes)
{
    assert_outline("A.java",
                   "@Tag(1) class A {\n"
                   "    @Tag(2)\n"
                   "    <T> Map<T, T> start() throws B, C {\n"
                   "        new a.Task<T>() {\n"
                   "            public void run() { synchronized (this) { } }\n"
                   "        };\n"
                   "    }\n"
                   "    record P(int x) { }\n"
                   "}\n",
                   "start 2-7, run 5-5");
}
END_TEST

TEST(javascript_names_what_is_assigned)
{
    assert_outline("a.js",
                   "setUp(1)\n"
                   "const load = async (url) => {\n"
                   "    urls.map(x => { })\n"
                   "}\n"
                   "const twice = x =>\n"
                   "    x * 2\n"
                   "a.b.c = function () { }\n"
                   "o = { k: f(1), d() { }, e: () => 1, g: function* h() { } }\n"
                   "class A extends mix(B) { static async run({ a }) { if (a) { } } }\n",
                   "load 2-4, twice 5-6, c 7-7, d 8-8, e 8-8, h 8-8, run 9-9");
}
END_TEST

TEST(typescript_has_braces_in_types)
{
    assert_outline("a.ts",
                   "function f<T>(a: T): { b: T } {\n}\n"
                   "const g: Handler<A, B> = (a): void => {\n}\n"
                   "class C { private h(): Promise<{ a: 1 }> {\n} }\n",
                   "f 1-2, g 3-4, h 5-6");
}
END_TEST

TEST(php_functions_lie_between_tags)
{
    assert_outline("a.php",
                   "{ it's <?php\n"
                   "interface I { function no(); }\n"
                   "function &list($a): ?int { ?> } <?php\n"
                   "    $f = function () use ($a) { };\n"
                   "}\n",
                   "list 3-5, $f 4-4");
}
END_TEST

TEST(python_functions_end_with_their_indent)
{
    assert_outline("a.py",
                   "class A:\n"
                   "    @cached\n"
                   "    async def f(a,\n"
                   "b):\n"
                   "        def g(): pass\n"
                   "# out of line\n"
                   "        return '''\n"
                   "text'''\n"
                   "\n"
                   "def h():\n"
                   "    '''Nothing.'''\n",
                   "f 2-8, g 5-5, h 10-11");
}
END_TEST

TEST(ruby_modifiers_open_nothing)
{
    assert_outline("a.rb",
                   "def self.ok?(a)\n"
                   "  return if a.empty?\n"
                   "  b = if a then 1 end\n"
                   "  while b do a.each do |c| c.end end end\n"
                   "end\n"
                   "def twice(a) = a * 2\n"
                   "def size=(a)\n"
                   "end\n",
                   "ok? 1-5, twice 6-6, size= 7-8");
}
END_TEST

TEST(go_has_receivers_and_literals)
{
    assert_outline("a.go",
                   "type F func(int) error\n"
                   "type S struct { }\n"
                   "func (s *S) Get(a int) (int, error) {\n"
                   "    done := func() error { }\n"
                   "    go func() { }()\n"
                   "}\n"
                   "func Any[T any]() interface{} {\n"
                   "}\n",
                   "Get 3-6, done 4-4, Any 7-8");
}
END_TEST

TEST(rust_has_lifetimes_and_where_clauses)
{
    assert_outline("a.rs",
                   "trait T { fn no(&self); }\n"
                   "#[inline]\n"
                   "pub fn get<'a, F>(f: &'a F) -> [u8; 2]\n"
                   "where F: Fn() -> char,\n"
                   "{ '}' }\n",
                   "get 2-5");
}
END_TEST

TEST(shell_has_two_ways_to_define)
{
    assert_outline("a.sh",
                   "start-all ()\n"
                   "{\n"
                   "    echo if ${#x} done\n"
                   "    case $1 in a) for x; do :; done;; esac\n"
                   "}\n"
                   "function stop { :; }\n",
                   "start-all 1-5, stop 6-6");
}
END_TEST

TEST(a_block_holds_the_gaps_after_its_first_line)
{
    assert_blocks("a.c", "f() {\nif (a) {\n} else {\n}\n}\nb", ". 1-5 2-3 3-4 1-5 .");
    assert_blocks("a.py", "if a:\n b\n for c in d:\n  e\n f\ng", ". 1-5 1-5 3-4 1-5 .");
    assert_blocks("a.rb", "class A\nb do\nend\nend\nc", ". 1-4 2-3 1-4 .");
    assert_blocks("a.sh", "if a; then\nwhile b\ndo c\ndone\nfi\nd", ". 1-5 2-4 2-4 1-5 .");
    assert_blocks("a.txt", "{\na\n}", ". . .");
}
END_TEST

TEST(the_innermost_function_holds_a_line)
{
    g_autoptr(Source) source = source_new("a.py", BYTES("@a\ndef f():\n def g():\n  b\n c\nd\n"));
    ck_assert_uint_eq(source_function_at(source, 1)->name_line, 2);
    ck_assert_str_eq(source_function_at(source, 4)->name, "g");
    ck_assert_str_eq(source_function_at(source, 5)->name, "f");
    ck_assert_ptr_null(source_function_at(source, 6));
}
END_TEST
