#include "proof/luck.h"

#include "tests/unit/unit.h"

#include <math.h>

TEST(runs_of_one_kind_alone_are_no_evidence)
{
    ck_assert_double_eq_tol(luck_chance((Tally){ 50, 0 }), 1, 1e-9);
    ck_assert_double_eq_tol(luck_chance((Tally){ 0, 50 }), 1, 1e-9);
    ck_assert_double_eq_tol(luck_chance((Tally){ 3, 3 }), 1.0 / 64, 1e-9);
}

TEST(the_repeats_leave_no_rate_a_greater_chance_and_none_is_needless)
{
    const double most = 0.001;
    for (unsigned i = 0; i < 12 * 12; i++) {
        Tally known = { i / 12, i % 12 }, more = luck_repeats(known, most);
        Tally all = { known.failures + more.failures, known.passes + more.passes };
        ck_assert(more.failures && more.passes);
        for (int percent = 1; percent < 100; percent++)
            ck_assert(pow(percent / 100.0, all.failures) * pow(1 - percent / 100.0, all.passes) <=
                      most);

        unsigned fewer = more.failures + more.passes - 1;
        for (unsigned failures = 1; failures < fewer; failures++)
            ck_assert(luck_chance((Tally){ known.failures + failures,
                                           known.passes + fewer - failures }) > most);
    }
}
