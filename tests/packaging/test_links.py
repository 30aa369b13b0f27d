"""The manual's links lead somewhere, and the README leads to every page."""
import re
import unittest

from support.case import SOURCE

PAGES = sorted((SOURCE / "doc").glob("*.md"))
README = SOURCE / "README.md"


def links(page):
    """Each file that the page links to, and the heading within it or ""."""
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for target in re.findall(r"\]\(([^):]+)\)", prose):
        name, _, heading = target.partition("#")
        yield (page.parent / name).resolve() if name else page, heading


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


class Links(unittest.TestCase):
    def test_each_link_has_its_file_and_its_heading(self):
        for page in *SOURCE.glob("*.md"), *PAGES:
            for target, heading in links(page):
                self.assertTrue(target.exists(), f"{page.name} links to {target}")
                if heading:
                    self.assertIn(heading, headings(target), page.name)

    def test_the_readme_names_every_page(self):
        self.assertEqual(set(PAGES) - {target for target, _ in links(README)}, set())
