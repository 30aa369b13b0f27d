#include "source/definition.h"

#include "tests/unit/unit.h"

typedef struct {
    const char *name;
    uint32_t line;
} Expected;

/* The list ends with an empty entry. */
static void check(const char *path, const char *text, const Expected *list)
{
    g_autoptr(Source) source = source_new(path, slice_of(text));
    for (; list->name; list++) {
        uint32_t line = definition_find(source, list->name);
        ck_assert_msg(line == list->line, "%s is on line %u, not %u", list->name, list->line, line);
    }
}

TEST(a_c_function_is_not_its_prototype)
{
    check("a.c", "int next(void);\nint\nnext(void)\n{\n}\n",
          (Expected[]){ { "next", 3 },
                        { "next.part.0", 3 },
                        { "absent", 0 },
                        { "made(line 3)", 3 },
                        { "made(line 99)", 0 },
                        { "", 0 },
                        { 0 } });
}

TEST(cpp_methods_are_told_by_class_and_parameters)
{
    check("a.cc",
          "namespace ns {\n"
          "struct A\n"
          "{\n"
          "    int get() const { return 1; }\n"
          "    bool operator()(int) { }\n"
          "    bool operator()(char *a, int b) { }\n"
          "};\n"
          "int B::get() { }\n"
          "int B::get(int n) { }\n"
          "int B::get(const std::string &s) { }\n"
          "B::B() { }\n"
          "B::~B() { }\n"
          "template <class T> T C<T>::get() { }\n"
          "bool operator < (A a, A b) { }\n"
          "}\n"
          "int get() { }\n",
          (Expected[]){ { "ns::A::get", 4 },
                        { "ns::A::get() const", 4 },
                        { "ns::A::operator()", 5 },
                        { "ns::A::operator()(char*, int)", 6 },
                        { "ns::A::A()", 2 },
                        { "ns::B::get", 8 },
                        { "ns::B::get(int)", 9 },
                        { "ns::B::get[abi:cxx11](std::basic_string<char, X> const&)", 10 },
                        { "ns::B::get(int)::{lambda(int)#1}::operator()(int) const", 9 },
                        { "ns::B::B()", 11 },
                        { "ns::B::~B()", 12 },
                        { "int ns::C<std::pair<int, int> >::get()", 13 },
                        { "ns::operator<(ns::A, ns::A)", 14 },
                        { "get", 16 },
                        { "(anonymous namespace)::get()", 16 },
                        { 0 } });
}

TEST(python_functions_are_told_by_what_holds_them)
{
    check("a.py",
          "class A:\n"
          "    def run(self): pass\n"
          "class B(A):\n"
          "    @cached\n"
          "    def run(self):\n"
          "        if self:\n"
          "            def inner(): pass\n"
          "def run():\n"
          "    def inner(): pass\n",
          (Expected[]){ { "A.run", 2 },
                        { "B", 3 },
                        { "B.run", 5 },
                        { "B.run.<locals>.<lambda>", 5 },
                        { "B.run.<locals>.inner", 7 },
                        { "run", 8 },
                        { "run.<locals>.inner", 9 },
                        { "<module>", 0 },
                        { 0 } });
}

TEST(java_has_inner_classes_constructors_and_overloads)
{
    check("Outer.java",
          "public class Outer\n"
          "    extends Base {\n"
          "    static class Inner {\n"
          "        void add(int n) { }\n"
          "    }\n"
          "    Outer() { }\n"
          "    Outer(final String name) { }\n"
          "    void add(String[] names) { }\n"
          "    void add(String name) { }\n"
          "    void add(Map<String, Long> all) {\n"
          "        new Thread() {\n"
          "            public void run() { }\n"
          "        };\n"
          "    }\n"
          "}\n",
          (Expected[]){ { "Outer$Inner.<init>", 3 },
                        { "Outer$Inner.add", 4 },
                        { "Outer.<init>", 6 },
                        { "Outer.<init>(String)", 7 },
                        { "Outer.add", 8 },
                        { "Outer.lambda$add$0", 8 },
                        { "Outer.add(String[])", 8 },
                        { "org.x.Outer.add(java.lang.String)", 9 },
                        { "Outer.add(Map)", 10 },
                        { "Outer$1.run", 12 },
                        { 0 } });
}

TEST(any_name_gives_a_line_of_the_file_or_none)
{
    static const char *const pieces[] = { "operator", "A", "f", "<init>", "(", ")", "<", ">",
                                          "::",       ".", "$", " ",      "{", ",", "~", "\xff" };
    g_autoptr(Source) source = source_new("a.cc", slice_of("struct A {\nint f(int) {}\n};\n"));
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) name = g_string_new(NULL);
        for (int i = g_rand_int_range(rand, 0, 8); i > 0; i--)
            g_string_append(name, pieces[g_rand_int_range(rand, 0, G_N_ELEMENTS(pieces))]);
        ck_assert_uint_le(definition_find(source, name->str), 2);
    }
}

TEST(go_methods_are_told_by_their_receivers)
{
    check("a.go",
          "func (a A) Len() int {\n}\n"
          "func (s *Stack[T]) Len() int {\n}\n"
          "func Len[T any](s []T) int {\n}\n",
          (Expected[]){
              { "A.Len", 1 }, { "Stack.Len", 3 }, { "Stack.Len.func1", 3 }, { "Len", 5 }, { 0 } });
}

TEST(rust_methods_are_told_by_type_and_trait)
{
    check("a.rs",
          "impl<T> fmt::Debug for Cart<T> {\n    fn fmt(&self) {}\n}\n"
          "impl<T> fmt::Display for Cart<T>\nwhere T: Copy,\n{\n    fn fmt(&self) {}\n}\n"
          "impl Item {\n    fn fmt(&self) -> impl Copy {}\n}\n"
          "mod inner {\n    fn fmt() {}\n}\n"
          "fn fmt() {}\n",
          (Expected[]){ { "shop::Cart::fmt(as Debug)", 2 },
                        { "shop::Cart::fmt(as Display)", 7 },
                        { "shop::Item::fmt::{closure}", 10 },
                        { "shop::inner::fmt", 13 },
                        { "shop::fmt", 15 },
                        { 0 } });
}

TEST(javascript_functions_are_found_by_the_names_of_v8)
{
    check("a.ts",
          "class Cart {\n  constructor(n: number) {\n  }\n  get size() {\n  }\n  #sum() {\n  }\n}\n"
          "const $pick = (a) => a;\n",
          (Expected[]){ { "Cart", 2 },
                        { "get size", 4 },
                        { "Cart.size", 4 },
                        { "#sum", 6 },
                        { "$pick", 9 },
                        { 0 } });
}
