#include "binary/project_path.h"

#include "tests/unit/unit.h"

TEST(a_path_is_the_projects_only_below_its_root)
{
    g_autofree char *inside = project_path("/absent/p", "/absent/p/out", "../src/./a.c");
    ck_assert_str_eq(inside, "src/a.c");
    ck_assert_ptr_null(project_path("/absent/p", NULL, "/absent/p2/a.c"));
    ck_assert_ptr_null(project_path("/absent/p", "/absent/p", "../a.c"));
}

TEST(vendored_and_cached_go_is_a_dependency)
{
    ck_assert(project_is_dependency("/absent/p", "vendor/ex.org/dep/a.go"));
    ck_assert(project_is_dependency("/absent/p", ".go/pkg/mod/ex.org/dep@v1.2.0/a.go"));
    ck_assert(!project_is_dependency("/absent/p", "shop/vendor.go"));
    ck_assert(!project_is_dependency("/absent/p", "vendor/zlib/inflate.c"));
}
