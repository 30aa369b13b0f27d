#include "binary/cxx_name.h"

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
