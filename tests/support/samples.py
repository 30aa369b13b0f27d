"""Small inputs that several tests use."""

# With 2 failing and 2 passing tests, parse has ef=2, ep=1 and C(ef)=3.
STACKS = """# culprit stacks 1
test\tfail\tlong
a.c:main;p.c:parse;p.c:next
a.c:main;p.c:parse
test\tfail\tshort
a.c:main;p.c:parse
test\tpass\tempty
a.c:main
test\tpass\tplain
a.c:main;p.c:parse;p.c:next
"""

STEPS = [
    "checking out the sources",
    "configuring with defaults",
    "compiling all the objects now",
    "linking",
    "running unit tests for every module",
    "packaging into an archive",
    "uploading results somewhere",
    "finished",
]
PASSING_LOG = STEPS * 5
CAUSE = "fatal: the disk went away"
FAILING_LOG = PASSING_LOG[:19] + [CAUSE] + PASSING_LOG[19:]
CAUSE_LINE = 20


def function(name, limit="size"):
    return [
        f"int {name}(const struct frame *frame, size_t size)",
        "{",
        f"\tsize_t left = frame_length(frame) - {name}_header_bytes;",
        f"\twhile (left > {limit})",
        f"\t\tleft -= consume_{name}_option(frame);",
        "\treturn left == 0;",
        "}",
    ]


def hidden_bug(repo):
    """A bug hidden by a reformat and a move, then its fix. Returns the commits by name."""

    def spaced(lines):
        return [line.replace("\t", "    ") for line in lines]

    others = function("open") + function("close") + function("reset")
    buggy = function("parse", "size + 1")
    return {
        "birth": repo.commit({"frame.c": others + function("parse")}, "Add the parser"),
        "bug": repo.commit({"frame.c": others + buggy}, "Allow a trailer"),
        "reformat": repo.commit({"frame.c": spaced(others + buggy)}, "Indent with spaces"),
        "move": repo.commit({"frame.c": spaced(others), "parse.c": spaced(buggy)}, "Split frame.c"),
        "fix": repo.commit({"parse.c": spaced(function("parse", "size + 2"))}, "Fix the bound"),
    }
