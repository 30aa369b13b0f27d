#include "similar/manifests.h"

#include "base/limits.h"
#include "similar/analysis.h"
#include "tests/unit/unit.h"

static const struct {
    const char *path, *text, *expected;
} samples[] = {
    { "core/pom.xml",
      "\xef\xbb\xbf<?xml version='1.0'?><project><artifactId>self</artifactId><name>Andr\xe9</name>"
      "<dependencies><dependency><groupId>org.quill</groupId><artifactId>quill-stemmer</artifactId>"
      "<exclusions><exclusion><artifactId>left-out</artifactId></exclusion></exclusions>"
      "</dependency><!-- <dependency><artifactId>old</artifactId></dependency> -->"
      "<dependency><artifactId>core</artifactId><groupId>org.ink</groupId></dependency>"
      "<dependency><artifactId>cut-sh",
      "ink quill-stemmer" },
    { "build.gradle",
      "classpath 'org.tools:plugin:1.0'\nurl 'https://example.invalid'\n"
      "implementation \"org.quill:quill-core:$version\"\napi project(':other')\n"
      "// api 'org.old:old:1'\ntestImplementation group: 'org.ink', name: 'ink', version: '2'\n",
      "ink quill" },
    { "gradle/libs.versions.toml",
      "[libraries]\na = { module = \"org.quill:quill\", version.ref = \"q\" }\n"
      "b = { group = \"org.ink\", name = \"ink\" }\n",
      "ink quill" },
    { "configure.ac",
      "PKG_CHECK_MODULES([DEPS], [quill-2.0 >= 2.74\n  libink $more], [found=yes])\n"
      "dnl AC_CHECK_LIB(old, f)\nAC_CHECK_LIB(nib, nib_open)\nAC_SEARCH_LIBS([dry], [blot sand])\n",
      "blot ink nib quill sand" },
    { "pen.pc.in", "Name: pen\nRequires: quill >= 1, @MORE@\nRequires.private: ink\n",
      "ink quill" },
    { "CMakeLists.txt",
      "FIND_PACKAGE(Quill 2 REQUIRED)\nfind_package(PkgConfig)\n# find_package(Old)\n"
      "pkg_check_modules(PEN REQUIRED IMPORTED_TARGET libink>=1.2 nib ${MORE})\n",
      "ink nib quill" },
    { "meson.build",
      "dependency('quill-2.0', version: '>=2')\ncc.find_library(\n'ink')\n"
      "declare_dependency('self')\n",
      "ink quill" },
    { "Cargo.toml",
      "[package]\nname = \"pen\"\n[dependencies]\r\nquill = { version = \"1\",\n features = [] }\n"
      "ink.workspace = true\n\n[target.'cfg(unix)'.dev-dependencies]\nblot_paper = \"1\"\n"
      "[dependencies.nib]\nversion = \"1\"\n[[bin]]\npath = \"main.rs\"\n",
      "blot-paper ink nib quill" },
    { "package.json",
      "{\"name\": \"pen\", \"dependencies\": {\"@desk/quill\": \"1\"}, \"peerDependencies\": 3,"
      "\"devDependencies\": {\"@types/ink\": \"2\"}}",
      "desk-quill ink" },
    { "go.mod",
      "module example.invalid/pen\nrequire example.invalid/nib v1.0.0\nrequire (\n"
      "\texample.invalid/quill/v2 v2.1.0\n\texample.invalid/far v1.0.0 // indirect\n"
      "\texample.invalid/go-ink v0.1.0\n)\nexclude (\n\texample.invalid/old v1.0.0\n)\n",
      "ink nib quill" },
    { "requirements-dev.txt",
      "# old\n-r base.txt\nQuill[fast]>=2 ; os_name == 'posix'\nhttps://example.invalid/a.zip\n"
      "blot_paper\n",
      "blot-paper quill" },
    { "pyproject.toml",
      "[project]\nname = \"pen\"\ndependencies = [\n \"quill[fast]; os_name == 'posix'\", # it's\n"
      " 'ink',\n]\n[project.optional-dependencies]\ntest = [\"nib\"]\n"
      "[tool.poetry.dependencies]\npython = \"^3\"\nsand = \"1\"\n",
      "ink nib quill sand" },
    { "Pipfile", "[[source]]\nname = \"a\"\n[packages]\nquill = \"*\"\n", "quill" },
    { "setup.py",
      "setup(name='pen', python_requires='>=3', install_requires=['quill>=2', \"ink\"],\n"
      "      extras_require={'test': ['nib']})\n",
      "ink nib quill" },
    { "setup.cfg", "[options]\ninstall_requires =\n    quill>=2\n    ink\nzip_safe = no\n",
      "ink quill" },
    { "README", "dependency('quill')", "" },
};

static char *dependencies_of(const char *path, Slice text)
{
    g_autoptr(BugDetails) details = bug_details_new();
    bug_details_add_manifest(details, path, text);
    g_autoptr(Declared) declared = declared_new();
    manifest_declare_dependencies(details->manifests->pdata[0], declared);
    g_autoptr(GPtrArray) names = declared_shared(declared, declared);
    g_ptr_array_add(names, NULL);
    return g_strjoinv(" ", (char **)names->pdata);
}

TEST(each_kind_of_manifest_gives_its_dependencies_and_nothing_else)
{
    for (EACH(sample, samples))
        assert_new_str_eq(dependencies_of(sample->path, slice_of(sample->text)), sample->expected);
}

TEST(a_manifest_is_the_same_as_windows_saves_it)
{
    for (EACH(sample, samples)) {
        if (!g_utf8_validate(sample->text, -1, NULL))
            continue;
        g_autoptr(GString) text = g_string_new(sample->text);
        g_string_replace(text, "\r", "", 0);
        g_string_replace(g_string_prepend(text, "\xef\xbb\xbf"), "\n", "\r\n", 0);
        assert_new_str_eq(dependencies_of(sample->path, slice_of_string(text)), sample->expected);

        size_t size;
        g_autofree char *wide = g_convert(text->str, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);
        assert_new_str_eq(dependencies_of(sample->path, (Slice){ wide, size }), sample->expected);
    }
}

TEST(a_manifest_past_the_limit_declares_nothing)
{
    g_autofree char *text = g_strnfill(LIMIT_MANIFEST_BYTES + 1, ' ');
    text[0] = 'q';
    assert_new_str_eq(dependencies_of("requirements.txt", slice_of(text)), "");
    assert_new_str_eq(dependencies_of("requirements.txt", (Slice){ text, LIMIT_MANIFEST_BYTES }),
                      "q");
}

TEST(a_damaged_manifest_gives_only_plain_names)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (EACH(sample, samples)) {
        for (int trial = 0; trial < 20; trial++) {
            g_autofree char *text = g_strdup(sample->text);
            int length = g_rand_int_range(random, 1, (int)strlen(text));
            text[g_rand_int_range(random, 0, length)] = (char)g_rand_int(random);
            g_autofree char *names = dependencies_of(sample->path, (Slice){ text, (size_t)length });
            ck_assert_uint_eq(strspn(names, G_CSET_a_2_z G_CSET_DIGITS "- "), strlen(names));
        }
    }
}

TEST(only_a_projects_own_manifests_are_wanted)
{
    ck_assert(manifest_is_wanted("pom.xml"));
    ck_assert(manifest_is_wanted("app/src/main/AndroidManifest.xml"));
    ck_assert(manifest_is_wanted("app/src/main/res/layout-land/main.xml"));
    ck_assert(!manifest_is_wanted("app/src/main/res/values/strings.xml"));
    ck_assert(!manifest_is_wanted("web/node_modules/quill/package.json"));
    ck_assert(!manifest_is_wanted("src/main.c"));
}
