"""The manual's reference sections say what the program does."""
import re

from support.case import SOURCE
from support.installing import BUILD, ToolCase

GENERATOR = BUILD / "generated/reference"

# Only the tests set them.
PRIVATE_VARIABLES = {"CULPRIT_COUNTS_FILE", "CULPRIT_IDLE_FILE"}


class Reference(ToolCase):
    def test_no_section_is_stale(self):
        pages = [page for page in SOURCE.glob("doc/*.md") if "<!-- Generated" in page.read_text()]
        self.assertIn(SOURCE / "doc/keys.md", pages)
        for page in pages:
            fresh = self.output_of(GENERATOR, "fill", page)
            self.assertEqual(page.read_text(), fresh, "run: make reference")

    def test_a_stale_section_is_written_afresh_and_the_rest_is_kept(self):
        self.write(
            "page", "above\n<!-- Generated: actions -->\nstale\n<!-- End generated -->\nbelow\n"
        )
        fresh = self.output_of(GENERATOR, "fill", "page")
        self.assertRegex(fresh, r"(?s)\Aabove\n.*\| `j` `Down` \| `down` \|.*\nbelow\n\Z")
        self.assertNotIn("stale", fresh)

    def test_a_wrong_marker_is_refused_so_that_no_prose_is_lost(self):
        for text, words in [
            ("<!-- Generated: actions -->\nprose\n", "has no end"),
            ("<!-- End generated -->\n", "out of place"),
            ("<!-- Generated: frob -->\n", "no section called 'frob'"),
        ]:
            self.assertIn(
                words, self.output_of(GENERATOR, "fill", self.write("page", text), status=1)
            )

    def test_every_variable_that_is_read_is_listed(self):
        read = {
            name
            for folder in ("src/app", "src/cli", "ui")
            for path in (SOURCE / folder).rglob("*.c")
            for name in re.findall(
                r'(?:getenv\(|variable\(|_VARIABLE |"(?=CULPRIT_))"?([A-Z_]+)"', path.read_text()
            )
        }
        self.assertIn("CULPRIT_THEME", read)
        section = (SOURCE / "doc/commands.md").read_text().partition("## Environment")[2]
        self.assertEqual(read - PRIVATE_VARIABLES - set(re.findall(r"`(\w+)`", section)), set())
