"""Small slips in one line of C, Go, Rust, JavaScript or Python, found by the line's text alone."""
import re
from collections.abc import Iterator
from dataclasses import dataclass

LANGUAGES = {".c": "c", ".h": "c", ".go": "go", ".rs": "rust", ".js": "javascript", ".py": "python"}
STRING = r'"(?:\\.|[^"\\\n])*"'
CHARACTER = r"'(?:\\.[^'\n]*|[^'\\\n])'"
QUOTED = r"'(?:\\.|[^'\\\n])*'"
SLASHED = r"(?P<comment>//[^\n]*|/\*.*?\*/)"
LITERALS = {
    "c": rf"{SLASHED}|{STRING}|{CHARACTER}",
    "go": rf"{SLASHED}|{STRING}|{CHARACTER}|`[^`]*`",
    "rust": rf"{SLASHED}|{STRING}|{CHARACTER}",
    "javascript": rf"{SLASHED}|{STRING}|{QUOTED}|`[^`]*`|(?<=[=(] )/(?:\\.|[^/\\\n])+/",
    "python": rf"(?P<comment>#[^\n]*|\"\"\".*?\"\"\"|'''.*?''')|{STRING}|{QUOTED}",
}
DEFINITIONS = {
    "c": r"^(?=\w)(?!typedef)[^=;]*?(\w+)\s*\((?:[^()]|\([^()]*\))*\)?[\s{]*$",
    "go": r"^func (?:\([^)]*\) )?(\w+)",
    "rust": r"\bfn (\w+)",
    "javascript": r"\bfunction (\w+)|(\w+) = function\b"
    r"|^\s+(?!if|for|while|switch|catch)(\w+) ?\([^()]*\) \{$",
    "python": r"\bdef (\w+)",
}
FLIPS = {
    "==": "!=",
    "!=": "==",
    "===": "!==",
    "!==": "===",
    "<": ">",
    ">": "<",
    "<=": ">=",
    ">=": "<=",
    "is": "is not",
    "is not": "is",
}
BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
OPERATORS = {
    "&&": "||",
    "||": "&&",
    "and": "or",
    "or": "and",
    "+": "-",
    "-": "+",
    "+=": "-=",
    "-=": "+=",
}
TRUTHS = {"true": "false", "false": "true", "True": "False", "False": "True"}
ARGUMENT = r"[a-z_][\w.]*(?:->\w+)*"
OPERAND = r"(?:(?<=[(\[])|(?<=[-+=<>,] )|(?<=return ))[a-z_]\w*(?=[,;)\]]| [-+=<>!]|$)"
RESERVED = {
    *TRUTHS,
    "nil",
    "null",
    "undefined",
    "self",
    "this",
    "int",
    "char",
    "void",
    "double",
    "size_t",
    "usize",
}
BROKEN_BUILD = "broken build"


@dataclass(frozen=True)
class Mutation:
    kind: str
    index: int
    count: int
    lines: tuple[str, ...]

    def apply(self, lines: list[str], index: int) -> list[str]:
        """The lines, with this mutation made at the place to which its own have moved."""
        return [*lines[:index], *self.lines, *lines[index + self.count :]]


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class Source:
    def __init__(self, text: str, language: str) -> None:
        def blank(found: re.Match[str]) -> str:
            return re.sub(r"[^\n]", " " if found["comment"] else '"', found[0])

        self.language = language
        self.lines = text.split("\n")
        # The same columns, with comments as spaces and literals as quotation marks.
        self.code = [
            line.rstrip()
            for line in re.sub(LITERALS[language], blank, text, flags=re.S).split("\n")
        ]

    def headers(self, index: int) -> Iterator[str]:
        """The lines that open the blocks around a line, the innermost first."""
        depth = indent(self.code[index])
        for line in reversed(self.code[:index]):
            if not depth:
                return
            if line and indent(line) < depth and not re.match(r"\s*([{)]|where\b)|#|\w+:$", line):
                depth = indent(line)
                yield line

    def functions(self, index: int) -> list[str]:
        """The names of the functions around a line, the innermost first."""
        found = (re.search(DEFINITIONS[self.language], header) for header in self.headers(index))
        return [match[match.lastindex or 0] for match in found if match]

    def mutations(self, index: int) -> Iterator[Mutation]:
        code, line = self.code[index], self.lines[index]
        if not code or re.match(r"\s*(#(?!define)|(import|from|use|package)\b)", code):
            return
        if not self.functions(index):
            edits = self.data_edits(index)
        else:
            edits = self.code_edits(index)
            yield from (
                omission for omission in self.omissions(index) if not self.empties_block(omission)
            )
        for kind, (start, end), text in edits:
            if text != line[start:end]:
                yield Mutation(kind, index, 1, (line[:start] + text + line[end:],))

    def data_edits(self, index: int) -> Iterator[tuple[str, tuple[int, int], str]]:
        code, line = self.code[index], self.lines[index]
        for found in re.finditer(r"(?<![\w.])(?:0|[1-9]\d*)(?![\w.])", code):
            yield "table entry" if code.endswith(",") else "changed constant", found.span(), str(
                int(found[0]) + 1
            )
        for found in re.finditer(r'"{3,}', code):
            start, end = found.start() + 1, found.end() - 1
            slips = list(re.finditer(r"(?<=[\])dsw])[+*?]|(?<=\[)\^|(?<=-)[9zZ]", line[start:end]))
            for slip in slips:
                text = {"9": "8", "z": "f", "Z": "F"}.get(slip[0], "")
                yield "regex", (start + slip.start(), start + slip.end()), text
            if not slips and line[end - 1].isalpha() and line[end - 2] != "\\":
                yield "table entry" if code.endswith(",") else "string", (end - 1, end), line[
                    end - 1
                ].swapcase()

    def code_edits(self, index: int) -> Iterator[tuple[str, tuple[int, int], str]]:
        code = self.code[index]
        for kind, swaps in (
            ("flipped comparison", FLIPS),
            ("off by one", BOUNDS),
            ("wrong operator", OPERATORS),
        ):
            for found in re.finditer(r"(?<= )(?:is not|\S+)(?= )", code):
                if found[0] in swaps:
                    yield kind, found.span(), swaps[found[0]]
        for found in re.finditer(r" [-+] 1(?![\w.])", code):
            yield "off by one", found.span(), ""
        for found in re.finditer(r"(?<![\w.])(?:0|[1-9]\d*|[Tt]rue|[Ff]alse)(?![\w.])", code):
            yield "changed constant", found.span(), TRUTHS.get(found[0]) or str(int(found[0]) + 1)
        for found in re.finditer(rf"(?:(?<=\w\()|(?<=, ))({ARGUMENT}), ({ARGUMENT})(?=[,)])", code):
            yield "swapped arguments", found.span(), f"{found[2]}, {found[1]}"
        nearby = {
            name
            for line in self.code[max(index - 3, 0) : index + 1]
            for name in re.findall(OPERAND, line)
        }
        for found in re.finditer(OPERAND, code):
            if found[0] not in RESERVED:
                for name in sorted(nearby - RESERVED):
                    yield "wrong variable", found.span(), name
                if self.language in ("c", "go", "rust"):
                    yield BROKEN_BUILD, found.span(), found[0] + "s"

    def empties_block(self, omission: Mutation) -> bool:
        """Whether it leaves a block with no statement, which Python refuses."""
        before = next(filter(None, reversed(self.code[: omission.index])), "")
        after = next(filter(None, self.code[omission.index + omission.count :]), "")
        return (
            self.language == "python" and before.endswith(":") and indent(after) <= indent(before)
        )

    def omissions(self, index: int) -> Iterator[Mutation]:
        code, depth = self.code[index], indent(self.code[index])
        end = next(
            (
                n
                for n in range(index + 1, len(self.code))
                if self.code[n] and self.code[n].strip() != "{" and indent(self.code[n]) <= depth
            ),
            index + 1,
        )
        after = self.code[end].strip() if end < len(self.code) else ""
        if re.match(r"\s*if\b", code):
            end += after == "}" and self.code[end - 1] != "" and indent(self.code[end]) == depth
            leaves = re.search(
                r"\b(return|raise|throw|continue|break|goto)\b", "\n".join(self.code[index:end])
            )
            if leaves and end - index <= 5 and not re.match(r"}? ?el(se|if)", after):
                null = re.search(r"== (NULL|nil)|=== (null|undefined)|is None|\(![\w>-]+\)", code)
                yield Mutation(
                    "dropped null check" if null else "dropped guard", index, end - index, ()
                )
        elif (
            re.fullmatch(r"\s*[\w.*>\[\]-]+(\(.*\)|\+\+|--| [-+|*]?= .*[^,{(\[:]);?", code)
            and end == index + 1
            and code.count("(") == code.count(")")
            and not self.code[index - 1].endswith((",", "("))
        ):
            yield Mutation("dropped statement", index, 1, ())
