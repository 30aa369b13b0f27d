"""The rules of doc/code.md on what may include and call what."""
import re
import unittest

from support.case import SOURCE

# A module includes only from itself and from the layers below its own.
LAYERS = [
    ["cli", "tools"],
    ["ui"],
    ["app"],
    ["report"],
    ["eval"],
    ["proof"],
    ["investigation"],
    ["session"],
    ["tracer"],
    ["record"],
    ["binary"],
    ["runners"],
    ["workspace"],
    ["github"],
    ["dumps"],
    ["similar"],
    ["szz", "spectrum", "logs"],
    ["git", "source", "crash"],
    ["base", "probes"],
]
DEPTH = {module: depth for depth, layer in enumerate(LAYERS) for module in layer}
UI_LAYERS = ["ui", "ui/commands", "ui/panes", "ui/core", "ui/terminal"]

# Where each library's headers may be included.
CONFINED = {
    r"n?curses\.h|term\.h": ("ui/terminal/screen.c", "ui/terminal/keyboard.c"),
    r"git2\b": "src/git/",
    r"sqlite3\.h": "src/base/db_internal.h",
    r"pcre2\.h": "src/base/pattern.c",
    r"archive\b": "src/base/",
    r"(zlib|lzma|zstd|bzlib)\.h": "src/base/decompress.c",
    r"expat\.h": "src/base/xml.c",
    r"unicode/": "src/base/decode.c",
    r"csv\.h": "src/base/table.c",
    r"libstemmer\.h": "src/szz/stems.c",
    r"curl/": "src/base/http.c",
    r"elfutils/|gelf\.h": "src/binary/",
}

RUNS_PROGRAMS = (
    "src/record/launch.c",
    "src/record/escort.c",
    "src/record/relay.c",
    "src/tracer/main.c",
    "src/workspace/namespace.c",
    "src/probes/",
    "ui/terminal/editor.c",
)

# Saved results, their options, and the choices that a pane remembers.
READS_THE_SESSIONS_JSON = (
    "src/investigation/saved.c",
    "src/app/request.c",
    "ui/panes/suspects.c",
)

FACE_CALLS = (
    r"\b(?:v?f?printf|f?puts|putchar|perror|g_print|g_printerr|g_warning|g_message"
    r"|_?exit|g?_?getenv|g_get_user_\w+|g_get_home_dir)\s*\(|\bstd(?:out|err)\b"
)
LITERALS = r"""'(?:\\.|[^'\\])+'|"(?:\\.|[^"\\])*\""""
PROCESS_CALLS = r"\b(?:system|popen|exec[lv]p?e?|g_spawn_\w+|posix_spawnp?)\s*\("


def sources():
    """Each C file's path, module and text without comments."""
    for folder in ("src", "ui"):
        for path in sorted((SOURCE / folder).rglob("*.[ch]")):
            name = str(path.relative_to(SOURCE))
            yield name, module_of(name), re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)


def module_of(name):
    return name.removeprefix("src/").partition("/")[0]


def own_includes(text):
    return re.findall(r'^#include "(.+)"', text, re.M)


class Layers(unittest.TestCase):
    def test_every_module_has_a_layer(self):
        self.assertEqual({module for _, module, _ in sources()}, set(DEPTH))

    def test_includes_point_down(self):
        wrong = [
            (name, header)
            for name, module, text in sources()
            for header in own_includes(text)
            if "/" in header
            and module_of(header) != module
            and DEPTH[module_of(header)] <= DEPTH[module]
        ]
        self.assertEqual(wrong, [])

    def test_headers_form_no_circle(self):
        waiting = {
            name.removeprefix("src/"): set(own_includes(text))
            for name, _, text in sources()
            if name.endswith(".h")
        }
        while free := [name for name, needs in waiting.items() if not needs & set(waiting)]:
            for name in free:
                del waiting[name]
        self.assertEqual(waiting, {})

    def test_each_library_is_confined(self):
        wrong = [
            (name, header)
            for name, _, text in sources()
            for header, home in CONFINED.items()
            if re.search(rf"#include <(?:{header})", text) and not name.startswith(home)
        ]
        self.assertEqual(wrong, [])

    def test_includes_point_down_within_the_workbench(self):
        def depth(name):
            return UI_LAYERS.index(name.rpartition("/")[0])

        wrong = [
            (name, header)
            for name, module, text in sources()
            for header in own_includes(text)
            if module == module_of(header) == "ui" and depth(header) < depth(name)
        ]
        self.assertEqual(wrong, [])

    def test_libgit2_does_not_leak_out_of_its_module(self):
        wrong = [
            name
            for name, module, text in sources()
            if "git/internal.h" in text and (module != "git" or name.endswith(".h"))
        ]
        self.assertEqual(wrong, [])

    def test_engines_never_print_exit_or_read_the_environment(self):
        wrong = [
            (name, call)
            for name, module, text in sources()
            if DEPTH[module] > DEPTH["app"] and not name.startswith(RUNS_PROGRAMS)
            for call in re.findall(FACE_CALLS, re.sub(LITERALS, "", text))
        ]
        self.assertEqual(wrong, [])

    def test_only_the_investigation_runs_the_engines_on_a_run(self):
        engines = r"^ .*\b(?:spectrum_load|log_reader_new|commits_rank)\("
        users = {module for _, module, text in sources() if re.search(engines, text, re.M)}
        self.assertEqual(users, {"investigation", "eval"})

    def test_results_are_not_json_outside_the_reports(self):
        wrong = [
            (name, call)
            for name, module, text in sources()
            if module in ("app", "investigation", "proof") or name.startswith("ui/panes/")
            if name not in READS_THE_SESSIONS_JSON
            for call in re.findall(r"\bjson_(?!t\b|decref|incref)\w+", text)
        ]
        self.assertEqual(wrong, [])

    def test_only_the_users_command_and_editor_are_run(self):
        wrong = [
            (name, call)
            for name, _, text in sources()
            if not name.startswith(RUNS_PROGRAMS)
            for call in re.findall(PROCESS_CALLS, text)
        ]
        self.assertEqual(wrong, [])
