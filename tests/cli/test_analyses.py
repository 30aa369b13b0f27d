"""The analyses that rank similar bugs, on small projects that retell CrossFix's motivating case."""
import shutil

from support.case import Case

# A program saves a long string with writeUTF(), which takes at most 65,535 bytes.
REPORT = """UTFDataFormatException when saving a big setting

java.io.UTFDataFormatException: encoded string too long: 70211 bytes
    at java.io.DataOutputStream.writeUTF(DataOutputStream.java:364)
    at settings.Store.save(Store.java:9)
    at org.packrat.Archive.flush(Archive.java:40)
"""

WRITER = """class {name} {{
    void {verb}(Object {item}, DataOutput {out}) throws IOException {{
        if ({item} instanceof Integer) {{
            {out}.writeInt((Integer) {item});
        }} else if ({item} instanceof Boolean) {{
            {out}.writeBoolean((Boolean) {item});
        }} else {{
            {write}
        }}
        {out}.writeByte(END);
    }}
}}
"""

LIMITS = """class Limits {{
    static final int[] SIZES = {{ 1, 2, 4, 8 }};
    static final String NAME = "limits";
    static final long LONGEST = {longest};
    static int count = 0, spare = 0;
}}
"""


def writer(name, verb, item, out, is_fixed=False):
    write = f"{out}.writeUTF((String) {item});"
    if is_fixed:
        write = f"for (String part : split((String) {item})) {out}.writeUTF(part);"
    return WRITER.format(name=name, verb=verb, item=item, out=out, write=write)


def pom(*artifacts):
    listed = "".join(f"<dependency><artifactId>{a}</artifactId></dependency>" for a in artifacts)
    return f"<project><dependencies>{listed}</dependencies></project>"


def factors(match):
    return {factor["name"]: factor for factor in match["factors"]}


class Analyses(Case):
    def project(self, name, files, fixed_files, message):
        """Indexes another project that has one fix, and returns the fix."""
        (self.home / name).mkdir()
        git = self.repo(self.home / name)
        git.commit(files, "Begin")
        fix = git.commit(fixed_files, message)
        self.run_culprit("index", self.home / name)
        return fix

    def matches(self, *args):
        return self.json("similar", "report.txt", *args)["matches"]

    def match_of(self, fix, *args):
        return next(match for match in self.matches(*args) if match["fix_commit"] == fix)


class LongStrings(Analyses):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        store = writer("Store", "save", "value", "out")
        self.git.commit({"Store.java": store, "pom.xml": pom("packrat", "junit")}, "Begin")
        self.write("report.txt", REPORT)

        crash = "java.io.UTFDataFormatException: encoded string too long"
        for name in ("chat", "mail"):
            self.project(
                name,
                {"Limits.java": LIMITS.format(longest=90000), "pom.xml": pom(f"{name}-wire")},
                {"Limits.java": LIMITS.format(longest=500)},
                f"Refuse big {name} instead of UTFDataFormatException when saving\n\n"
                f"{crash} in DataOutputStream.writeUTF",
            )
        names = ("Shapes", "put", "attribute", "file")
        self.right = self.project(
            "atlas",
            {"Shapes.java": writer(*names), "build.gradle": "api 'org.packrat:packrat-core:2'"},
            {"Shapes.java": writer(*names, is_fixed=True)},
            "Split big attributes to avoid UTFDataFormatException\n\n"
            f"{crash} in DataOutputStream.writeUTF, through Packrat",
        )

    def test_code_and_dependencies_lift_the_right_fix_past_closer_texts(self):
        matches = self.matches()
        by_text = sorted(matches, key=lambda match: -factors(match)["text"]["value"])
        self.assertEqual([match["project"] for match in by_text[2:]], ["atlas"])
        self.assertEqual(matches[0]["fix_commit"], self.right)

        found = factors(matches[0])
        self.assertRegex(found["code"]["detail"], r"^(\d+) of \1 tokens, most at Store.java:")
        self.assertEqual(factors(matches[1])["code"]["value"], 0)
        self.assertEqual(found["dependencies"]["value"], 1)
        self.assertEqual(found["dependencies"]["detail"], "packrat")
        for match in matches:
            total = sum(factor["value"] * factor["weight"] for factor in match["factors"])
            self.assertAlmostEqual(match["score"], total, places=3)

    def test_crossfix_has_the_papers_weights(self):
        first = self.matches("--ranking", "crossfix")[0]
        self.assertEqual(first["fix_commit"], self.right)
        self.assertEqual(
            {name: round(factor["weight"] * 14, 2) for name, factor in factors(first).items()},
            {"text": 0, "length": 1, "comments": 2, "code": 2, "dependencies": 3},
        )

    def test_a_commit_gains_nothing_by_being_the_projects_own(self):
        own = self.git.commit(
            {"Store.java": writer("Store", "save", "setting", "out")},
            "Rename what writeUTF hands to Packrat",
        )
        self.assertFalse({"code", "dependencies", "libraries"} & set(factors(self.match_of(own))))

    def test_another_clone_of_the_project_is_its_own_too(self):
        self.git.git("clone", "-q", ".", str(self.home / "clone"))
        clone = self.repo(self.home / "clone")
        for git in (self.git, clone):
            git.git("config", "remote.origin.url", "https://github.example.invalid/desk/settings")
        unpulled = clone.commit(
            {"Store.java": writer("Store", "save", "setting", "out")},
            "Rename what writeUTF hands to Packrat",
        )
        self.run_culprit("index", self.home / "clone")
        self.assertFalse({"code", "dependencies"} & set(factors(self.match_of(unpulled))))

    def test_a_fix_whose_repository_is_gone_is_ranked_by_its_text(self):
        shutil.rmtree(self.home / "atlas")
        self.assertEqual(self.matches()[-1]["fix_commit"], self.right)
        self.assertIn("atlas cannot be opened", self.run_culprit("similar", "report.txt").stderr)


class Android(Analyses):
    def app(self, permissions, widgets):
        uses = "".join(
            f'<uses-permission android:name="android.permission.{name}"/>' for name in permissions
        )
        views = "".join(f"<{widget}/>" for widget in widgets)
        return {
            "app/AndroidManifest.xml": f"<manifest>{uses}</manifest>",
            "app/res/layout/main.xml": f"<LinearLayout>{views}</LinearLayout>",
        }

    def test_only_what_is_both_declared_and_mentioned_overlaps(self):
        ours = self.app(["CAMERA", "ACCESS_FINE_LOCATION", "INTERNET"], ["SearchView", "SeekBar"])
        self.repo().commit(ours, "Begin")
        self.write("report.txt", "Crash when the camera tags a location from the search view\n")
        fix = self.project(
            "hike",
            self.app(
                ["ACCESS_COARSE_LOCATION", "READ_CONTACTS", "INTERNET"],
                ["androidx.appcompat.widget.SearchView", "SeekBar"],
            ),
            {"NEWS": "Fixed"},
            "Stop a crash when SearchView offers contacts by location, as the camera did",
        )

        # Ours are camera and location; theirs, which has no camera, are contacts and location.
        found = factors(self.match_of(fix))
        self.assertEqual(found["permissions"]["value"], 0.5)
        self.assertEqual(found["permissions"]["detail"], "location")
        self.assertEqual((found["ui"]["value"], found["ui"]["detail"]), (1, "search-view"))
