"""What scripts and settings files may rely on is listed in interface.txt, and nothing else exists.

With UPDATE_INTERFACE=1, what is new is added to the list. Nothing is ever taken from it.
"""
import json
import os
import re
import signal
import subprocess
from collections import defaultdict

from support.case import CULPRIT, PATIENCE, SOURCE
from support.model import HAS_CURL
from support.tour import Tour

LIST = SOURCE / "tests/cli/interface.txt"

TYPES = {dict: "object", list: "list", str: "string", bool: "boolean", type(None): "null"}
TYPES |= {int: "integer", float: "real"}


def read_list():
    """The comment at its head, and the lines under each [heading]."""
    head, *parts = re.split(r"^\[(.*)\]\n", LIST.read_text(), flags=re.M)
    sections = zip(parts[::2], parts[1::2])
    return head, {name: set(body.splitlines()) - {""} for name, body in sections}


def add_to_list(found):
    head, listed = read_list()
    parts = [
        f"[{name}]\n"
        + "".join(f"{line}\n" for line in sorted({*listed.get(name, ()), *found[name]}))
        for name in sorted({*listed, *found})
    ]
    LIST.write_text(head + "\n".join(parts))


def paths_of(value, path=""):
    """Each path in a JSON value, with the type there. Objects and lists show by what they hold."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from paths_of(member, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from paths_of(item, f"{path or '.'}[]")
    if path and not (value and isinstance(value, (dict, list))):
        yield f"{path}: {TYPES[type(value)]}"


def without_empty_lists(lines):
    """Where a list was also seen with items, they say that it is one."""
    filled = {line[: found.start()] for line in lines for found in re.finditer(r"\[\]", line)}
    return {line for line in lines if line.removesuffix(": list") not in filled}


def in_source(pattern, *globs):
    paths = [path for glob in globs for path in SOURCE.glob(glob)]
    return {found for path in paths for found in re.findall(pattern, path.read_text())}


class Compatibility(Tour):
    def assert_listed(self, kinds, found, is_asked=lambda line: True):
        """The sections whose headings start with one of the kinds hold what was found."""
        found = defaultdict(set, found)
        if os.environ.get("UPDATE_INTERFACE"):
            add_to_list(found)

        def flat(sections):
            chosen = [name for name in sections if name.split()[0] in kinds]
            return {f"[{name}] {line}" for name in chosen for line in sections[name]}

        now, listed = flat(found), flat(read_list()[1])
        self.assertEqual(sorted(filter(is_asked, listed - now)), [], "these no longer work")
        self.assertEqual(sorted(filter(is_asked, now - listed)), [], f"add these to {LIST.name}")

    def choices_for(self, *args):
        refusal = self.run_culprit(*args, status=None).stderr
        return re.findall(r"[\w-]+", refusal.partition("choose from")[2])

    def options_of(self, *command):
        """Each option as it is typed, and then with each of its choices."""
        pattern = r"^ +(?:(-\w), )?(--[a-z-]+)( [A-Z])?"
        for letter, name, value in re.findall(pattern, self.text(*command, "--help"), re.M):
            yield from (f"{each}{value and ' VALUE'}" for each in (letter, name) if each)
            if value == " N":
                choices = self.choices_for(name, "?", "--version")
                yield from (f"{name} {choice}" for choice in choices)

    def test_commands_options_and_their_choices(self):
        common = set(self.options_of())
        found = {"commands": set(self.commands()), "options of any command": common}
        for name in set(self.commands()) - {"(none)"}:
            if own := set(self.options_of(name)) - common:
                found[f"options of {name}"] = own

        for args in (["session", "?"], ["eval", "?", "?"]):
            found["commands"] |= {f"{args[0]} {action}" for action in self.choices_for(*args)}
        self.assert_listed(["commands", "options"], found)

    def test_environment_variables(self):
        """Their effects are tested with what they are for."""
        faces = ("src/app/**/*.c", "src/cli/console.c", "ui/**/*.c")
        names = in_source(r'(?:getenv\(|environment_get\(|_VARIABLE )"(\w+)"', *faces)
        names |= in_source(r'"((?:CULPRIT|GH|GITHUB|LC|XDG)_[A-Z_]+|LANG)"', *faces)
        if in_source("g_dir_make_tmp|g_get_tmp_dir", "src/**/*.c"):
            names.add("TMPDIR")
        self.assert_listed(["environment"], {"environment": names})

    def test_settings_actions_with_their_keys_and_roles(self):
        settings = in_source(r'\[SETTING_\w+\] = \{ "([^"]+)"', "src/app/settings.c")
        actions = in_source(r'\[ACTION_\w+\] = \{ "([^"]+)",\s+"([^"]*)"', "ui/core/action.c")
        roles = in_source(r'\[ROLE_\w+\] = "([^"]+)"', "ui/terminal/theme.c")
        keys = {f"{name} = {key}" for name, keys in actions for key in keys.split() or ["none"]}
        themes = {path.stem for path in SOURCE.glob("themes/*.theme")}
        found = {"settings": settings, "actions": keys, "roles": roles, "themes": themes}
        found["prompt"] = in_source(r'\{ "([a-z!]+)", "[^"]*", ARGUMENT_', "ui/commands/commands.c")
        self.assert_listed(found.keys(), found)

        lines = [f"{name} = mine" for name in settings] + ["[keys]"]
        lines += [f"{name} = {keys}" for name, keys in actions]
        self.write("../.config/culprit/settings", lines + ["unknown = none"])
        self.write("../.config/culprit/themes/mine.theme", [f"{role} = red" for role in roles])
        screen = self.start(size=(200, 24))
        self.assertIn(b"'unknown' is not an action", screen)
        self.assertNotIn(b"more: see", screen)

    def test_json_keys_with_their_types_and_csv_headers(self):
        printed = self.tour("json", "csv", "sarif")
        found, commands = defaultdict(set), self.commands()
        for name, output, _ in printed["json"]:
            answer = json.loads(output)
            if name in ("(none)", "demo"):
                # Under a command's name is that command's own answer.
                for command in commands & answer.keys():
                    found[f"json of {command}"].update(paths_of(answer[command]))
                    answer[command] = type(answer[command])()
            found[f"json of {'report' if name == 'why' else name}"].update(paths_of(answer))
        for name, output, _ in printed["csv"]:
            found["csv"].add(f"{name}: {output.decode().splitlines()[0] if output else 'nothing'}")
        for _, output, _ in printed["sarif"]:
            paths = paths_of(json.loads(output))
            found["sarif"].update(path for path in paths if ".properties." not in path)
        found = {name: without_empty_lists(lines) for name, lines in found.items()}
        self.assert_listed(
            ["json", "csv", "sarif"], found, lambda line: HAS_CURL or ".assist." not in line
        )

    def status_after(self, number):
        """It is waiting for the rest of a log when the signal comes."""
        with subprocess.Popen(
            [CULPRIT, "log", "-"],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as child:
            child.stdin.write(b"more than a pipe holds\n" * 50_000)
            child.stdin.flush()
            child.send_signal(number)
            return child.wait(PATIENCE)

    def test_exit_statuses(self):
        commit = self.repo().commit({"a": ["a"]})
        cases = {
            "done": ["blame", "a"],
            "an empty answer": ["fixes"],
            "a report on a red run": ["report"],
            "a missing file": ["log", "missing"],
            "one fix of a batch fails": ["trace", "--fixes", self.write("fixes", [commit, "none"])],
            "an unknown command": ["unknown"],
            "an unknown option": ["log", "--unknown"],
            "an unknown choice": ["--format", "unknown"],
            "too few arguments": ["blame"],
            "run, whose command is missing": ["run", "--", "./missing"],
        }
        cases = {"run, whose command ends with 7": ["run", "--", "sh", "-c", "exit 7"], **cases}
        statuses = {
            name: self.run_culprit(*args, status=None).returncode for name, args in cases.items()
        }
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            statuses[number.name] = self.status_after(number)
        found = {f"{status}: {name}" for name, status in statuses.items()}
        self.assert_listed(["statuses"], {"statuses": found})
