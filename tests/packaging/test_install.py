"""What "make install" leaves works away from the checkout, and "make uninstall" takes it away."""
import re
import shutil
import unittest

from support.case import SOURCE
from support.installing import ToolCase, installed, make

PYTHON_TEST = """\
import unittest, shop
class Shop(unittest.TestCase):
    def test_price(self): self.assertEqual(shop.price(), 2)
"""


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


class Installed(ToolCase):
    def setUp(self):
        super().setUp()
        self.prefix = installed()
        self.env["PATH"] = f"{self.prefix}/bin:{self.env['PATH']}"

    def test_the_demo_and_the_probes_work_also_through_git(self):
        story = self.output_of("git", "culprit", "demo")
        self.assertIn("option_next", story)
        self.assertNotIn("cannot run the sample's tests", story)

        self.write("shop.py", "def price(): return 1\n")
        self.write("test_shop.py", PYTHON_TEST)
        ranking = self.output_of("culprit", "run", "--top=5", "python3", "-m", "unittest", status=1)
        self.assertRegex(ranking, r"\b1 .*\bprice\b")

    @unittest.skipUnless(shutil.which("man"), "there is no man")
    def test_the_manual_pages_are_found_and_draw_no_warning(self):
        self.env["MANPATH"] = str(self.prefix / "share/man")
        self.env["MANWIDTH"] = "200"
        for name, words in [
            ("culprit", "--formula NAME"),
            ("culprit", "open NAME|FILE"),
            ("git-culprit", "Explain this row's rank"),
            ("culprit-formats", "# culprit stacks 1"),
            ("culprit-settings", "^\\ stay with the terminal"),
        ]:
            page = self.output_of("man", "--warnings", name)
            self.assertIn(words, page)
            self.assertNotRegex(page, r"troff:|```|<!--|\]\(")

    def test_the_installed_manual_has_no_broken_link(self):
        folder = self.prefix / "share/doc/culprit"
        links = {
            link
            for page in folder.glob("*.md")
            for link in re.findall(r"\]\((?!http)([\w./-]+)[)#]", page.read_text())
        }
        self.assertIn("commands.md", links)
        self.assertEqual(links - files_under(folder), set())

    def test_uninstall_leaves_nothing_of_ours(self):
        prefix = shutil.copytree(self.prefix, self.home / "a prefix", symlinks=True)
        make("uninstall", f"prefix={prefix}")
        self.assertEqual(files_under(prefix), set())
        self.assertEqual(list(prefix.rglob("*culprit*")), [])


class Distributed(ToolCase):
    @unittest.skipUnless((SOURCE / ".git").exists(), "this is no checkout")
    def test_the_tarball_has_every_file_but_those_of_linters_and_git(self):
        make("distdir", f"distdir={self.home}/dist")
        tracked = self.output_of("git", "-c", "safe.directory=*", "-C", SOURCE, "ls-files", "-z")
        wanted = {name for name in tracked.split("\0") if name and not name.startswith(".")}
        self.assertEqual(wanted - files_under(self.home / "dist"), set())

    def test_the_debian_package_has_the_programs_version(self):
        version = self.text("--version").split()[1]
        self.assertIn(f"culprit ({version})", (SOURCE / "debian/changelog").read_text())

    def test_the_debian_package_asks_for_the_libraries_that_bootstrap_does(self):
        needs = (SOURCE / "bootstrap").read_text().partition("    check)")[0]
        self.assertEqual(
            set(re.findall(r"^ (\S+-dev)\b", (SOURCE / "debian/control").read_text(), re.M)),
            set(re.findall(r"^(\S+) (?:library|header):", needs, re.M)),
        )
