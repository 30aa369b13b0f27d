#include "binary/function_name.h"

#include "tests/unit/unit.h"

TEST(a_symbol_loses_all_but_its_qualified_name)
{
    static const char *const cases[][3] = {
        { "parse.isra.0", "parse", "" },
        { "_Zbroken", "_Zbroken", "" },
        { "_ZNK3geo3Box4sizeEv", "geo::Box::size", "() const" },
        { "_ZN3geo3BoxIiED2Ev", "geo::Box::~Box", "()" },
        { "_Z4lastIiET_S0_", "last", "(int)" },
        { "_Z4makeIiEPKcv", "make", "()" },
        { "_ZN12_GLOBAL__N_14trimEPc", "trim", "(char*)" },
        { "_Z4nameB5cxx11v", "name", "()" },
        { "_ZN3BoxclEi", "Box::operator()", "(int)" },
        { "_ZN3BoxixEi", "Box::operator[]", "(int)" },
        { "_ZN3BoxptEv", "Box::operator->", "()" },
        { "_ZltIiEbT_S0_", "operator<", "(int, int)" },
        { "_ZNK3BoxcvbEv", "Box::operator bool", "() const" },
        { "_ZW3mod3subii", "sub", "(int, int)" },
        { "_ZN2nsW1aW1b1S1fEv", "ns::S::f", "()" },
        { "_ZNHW3mod1S3getERKS0_", "S::get", "" },
        { "_ZN2ns5twiceITkSt8integraliEET_S1_", "ns::twice", "" },
        { "_ZN4shop5total17h0123456789abcdefE", "shop::total", "" },
        { "_ZN4shop5total28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE.llvm.12",
          "shop::total::{closure}", "" },
        { "_ZN49_$LT$shop..Cart$u20$as$u20$core..fmt..Display$GT$3fmt17h0123456789abcdefE",
          "shop::Cart::fmt", "(as Display)" },
        { "_ZN4shop13Cart$LT$T$GT$3add17h0123456789abcdefE", "shop::Cart::add", "" },
        { "_RNvMCs1a_4shopNtCs1a_4shop4Cart3add", "shop::Cart::add", "" },
        { "_RNCINvCs1a_4shop5totallE0", "shop::total::{closure}", "" },
        { "_ZN2ns1BIiE1fITk3NumiEEiT_", "ns::B::f", "" },
        { "_ZN2ns6thriceIiQ3NumIT_EEES2_S2_", "ns::thrice", "" },
        { "_Z9operatorsv", "operators", "()" },
        { "_ZZ4sortiENKUliE_clEi", "sort::{lambda}::operator()", "(int) const" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        FunctionName name = function_name_of(cases[i][0]);
        ck_assert_str_eq(name.bare, cases[i][1]);
        ck_assert_str_eq(name.parameters, cases[i][2]);
        function_name_clear(&name);
    }
}

TEST(a_go_name_loses_its_package_and_type_arguments)
{
    static const TextCase cases[] = {
        { "main.run", "run" },
        { "example.org/m/pkg.(*T).Method", "T.Method" },
        { "example.org/m/yaml%2ev3.T.Method-fm", "T.Method" },
        { "example.org/m.(*Stack[...]).Push.func1", "Stack.Push.func1" },
        { "example.org/m.Map[go.shape.[]example.org/x.T]", "Map" },
    };
    for (EACH(row, cases)) {
        FunctionName name = function_name_of_go(row->given);
        ck_assert_str_eq(name.bare, row->expected);
        function_name_clear(&name);
    }
}
