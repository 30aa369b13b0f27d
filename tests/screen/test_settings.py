"""The settings file, themes, the hint row and help."""
import codecs
import gzip
import os

from support.terminal import TerminalCase

LOG = ["make all", "cc -c a.c", "a.c:3: error: no disk", "make: *** [a.o] Error 1"]
SELECTED = r"^>.*no disk"
SETTINGS = "theme = mine\n[keys]\nwhy = #\nhelp = = F1\n"


def unwrapped(words):
    """A pattern for a message, wherever its lines break."""
    return words.replace(" ", r"\s+")


class SettingsCase(TerminalCase):
    def configure(self, name, content):
        path = self.home / ".config/culprit" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def open(self, variables="", size=(80, 24)):
        log = self.write("bad", LOG)
        self.start("log", log, before=f"TERM=xterm-256color {variables} ", size=size)
        self.settle()

    def see_colours(self, *numbers):
        """Checks which of the colours 201 to 209 are on the screen."""
        screen = self.tmux("capture-pane", "-pe")
        self.assertEqual([n for n in range(201, 210) if f"8;5;{n}m" in screen], list(numbers))

    def hints(self):
        return self.see("help").splitlines()[-1]


class Settings(SettingsCase):
    def test_keys_and_theme_apply_however_the_files_were_saved(self):
        for save in (
            str.encode,
            lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
            lambda text: codecs.BOM_UTF8 + text.replace("\n", " \r\n").encode(),
            lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        ):
            self.configure("settings", save(SETTINGS))
            self.configure("themes/mine.theme", save("key = 201\n"))
            self.open()
            self.assertNotIn(".config", self.see(SELECTED, "# why .*= help"))
            self.see_colours(201)
            self.press("h")
            self.see("h does nothing here")
            self.press("=")
            self.see(r"^  # +why +Explain")
            self.quit()

    def test_mistakes_are_placed_and_the_rest_applies(self):
        self.configure("settings", "colour = red\ntheme = gone\n[keys]\nwhy = j\n")
        self.open()
        self.see(unwrapped("settings:1: unknown setting 'colour'"), unwrapped("2 more"), "j why")
        self.type(":messages")
        self.see("settings:2:", unwrapped("settings:4: 'why' takes j from 'down'"))
        self.quit()

    def test_a_mistake_does_not_hide_that_the_terminal_is_unknown(self):
        self.configure("settings", "colour = red\n")
        self.open("TERM=xterm-unheard-of")
        self.type(":messages")
        self.see("settings:1:", "TERM=xterm-unheard-of")
        self.quit()

    def test_a_missing_theme_is_placed(self):
        self.configure("settings", "\ntheme = gone\n")
        self.open()
        self.see(unwrapped("settings:2: there is no theme 'gone'; choose among dark, default, "))
        self.open("CULPRIT_THEME=lost")
        self.see("CULPRIT_THEME: there is no theme 'lost'", SELECTED)
        self.quit()

    def test_a_file_that_cannot_be_read_does_not_stop_the_start(self):
        path = self.configure("settings", b"\x7fELF" + bytes(range(256)) + bytes(200))
        self.open()
        self.see("culprit/settings", SELECTED)
        for make in (os.mkfifo, lambda link: link.symlink_to("nowhere")):
            path.unlink()
            make(path)
            self.open()
            self.see("culprit/settings", SELECTED)
        self.quit()

    def test_a_file_past_the_limit_is_ignored_however_small_it_is_packed(self):
        comments = b"#" * 1023 + b"\n"
        self.configure("settings", b"[keys]\nwhy = =\n" + comments * 63)
        self.open()
        self.see("= why")
        for content in (comments * 65, gzip.compress(comments * 1024) * 1024):
            self.configure("settings", content)
            self.open()
            self.see(unwrapped("larger than 64 KB"), SELECTED, "w why")
        self.quit()

    def test_nothing_is_read_from_the_folder_under_study(self):
        (self.folder / "culprit").mkdir()
        self.write("culprit/settings", "[keys]\nhelp = H\n")
        self.open("XDG_CONFIG_HOME=.")
        self.assertIn("h help", self.hints())
        self.quit()


class Themes(SettingsCase):
    def test_a_theme_starts_from_another_and_the_variable_chooses_it(self):
        self.configure("settings", "theme = light\n")
        self.configure("themes/dark.theme", "base = dark\nkey = 202\ntitle = 203\n")
        self.configure("themes/mine.theme", "title = 204\nrule = pink\nbase = dark\n")
        self.open("CULPRIT_THEME=mine")
        self.see(unwrapped("mine.theme:2: 'pink' is not a colour"))
        self.see_colours(202, 204)
        self.assertIn("48;5;234m", self.tmux("capture-pane", "-pe"))
        self.quit()

    def test_a_circle_of_bases_is_a_mistake(self):
        self.configure("themes/a.theme", "base = b\nkey = 205\n")
        self.configure("themes/b.theme", "base = a\n")
        self.open("CULPRIT_THEME=a")
        self.see(unwrapped("b.theme:1: the theme 'a' is based on itself"))
        self.see_colours(205)
        self.quit()


class Hints(SettingsCase):
    def test_the_evidence_help_and_the_way_out_show_at_every_width(self):
        self.open()
        for width in (40, 41, 47, 55, 60, 79, 132):
            self.resize(width, 24)
            everywhere = "Tab pane  : cmd  " if width >= 55 else ""
            self.see(rf"^Enter open  w why .*{everywhere}h help  q quit\n?\Z")
        self.quit()

    def test_the_way_out_is_one_that_is_bound(self):
        self.configure("settings", "[keys]\nback = none\nwhy = none\n")
        self.open()
        self.assertRegex(self.hints(), "^(?!.*why).*Q quit$")
        self.press("h")
        self.see(r"\(none\) +why", "Esc back$")
        self.type(":quit")
        self.see_end()

    def test_help_is_searched_and_runs_an_action(self):
        self.open()
        self.press("h")
        self.see("This row and pane", "Marks and notes", "^Enter do it")
        self.type("/tie in rank")
        self.see("Markers", "^> = +A tie")
        self.type("/Explain this")
        self.press("Enter")
        self.see("Why this rank")
        self.press("q")
        self.see(SELECTED)
        self.quit()
