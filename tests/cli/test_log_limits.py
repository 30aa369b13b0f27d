"""Logs and archives that are too large, too deep, or that point outside their folder."""
import gzip
import io
import json
import tarfile

from support.caps import CappedCase
from support.samples import CAUSE, FAILING_LOG
from support.savings import save, tarred, zipped


def words(number):
    """Two words without a digit that no other number has."""
    name = "".join("ghijklmnop"[int(digit)] for digit in str(number))
    return f"{name} {name}"


class Limits(CappedCase):
    def test_archives_may_lie_three_deep(self):
        nested = save(FAILING_LOG)
        for _ in range(3):
            nested = zipped({"inner.zip": nested})
        self.assertIn(CAUSE, self.text("log", self.write("deep.zip", nested)))
        self.write("deep.zip", zipped({"inner.zip": nested}))
        self.assert_refused(["log", "deep.zip"], "unpack them first")

    def test_too_many_files_are_refused(self):
        crowd = zipped({f"{number}.log": "x\n" for number in range(2001)})
        self.assert_refused(["log", self.write("crowd.zip", crowd)], "more than 2000 files")

    def test_what_expands_too_far_is_refused(self):
        bomb = gzip.compress(b"spam\n" * 2_000_000) * 60
        self.assert_refused(["log", self.write("bomb.gz", bomb)], "expands to over 512 MB")

    def test_what_an_archive_passes_over_counts_as_expanded(self):
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, "x" * 500_000
        bomb = gzip.compress(link.tobuf(tarfile.GNU_FORMAT)) * 1100
        self.assert_refused(["log", self.write("bomb.tgz", bomb)], "expands to over 512 MB")

    def test_a_line_past_the_limit_is_cut_with_a_notice(self):
        done = self.run_culprit("log", self.write("bad", ["x" * 70_000, CAUSE]), "--format", "text")
        self.assertIn("lines longer than 64 KB", done.stderr)

    def test_a_record_that_is_nested_too_deeply_is_a_plain_line(self):
        line = '{"msg": "hello", "a": ' + "[" * 30_000 + "]" * 30_000 + "}"
        self.assertEqual(self.json("log", self.write("bad", [line]))["lines"][0]["message"], line)

    def test_templates_past_the_limit_share_one(self):
        self.write("bad", [words(number) for number in range(201_000)])
        done = self.run_culprit("templates", "bad", "--top", 1, "--format", "json")
        self.assertIn("more than 200000 templates", done.stderr)
        answer = json.loads(done.stdout)
        self.assertEqual(answer["count"], 200_000)
        self.assertEqual(answer["templates"][0]["id"], answer["lines"][-1])


class Outside(CappedCase):
    def setUp(self):
        super().setUp()
        self.secret = self.home / "secret.log"
        self.secret.write_text("error: private words\n")

    def messages(self, log):
        before = sorted(self.home.rglob("*"))
        lines = self.json("log", log, "--no-session")["lines"]
        self.assertEqual(sorted(self.home.rglob("*")), before)
        self.assertEqual(self.secret.read_text(), "error: private words\n")
        return {line["message"] for line in lines}

    def test_a_member_s_name_is_only_a_name(self):
        names = ("../secret.log", str(self.secret), "../new", "a/../../../new", "\x1b]0;x\a")
        for pack in (zipped, tarred):
            self.write("bad", pack({name: b"error: %d\n" % n for n, name in enumerate(names)}))
            self.assertEqual(self.messages("bad"), {f"error: {n}" for n in range(len(names))})
            self.assertNotIn("\x1b", self.text("log", "bad", "--no-session"))

    def test_a_session_keeps_the_member_and_not_the_file_of_its_name(self):
        self.write("bad", tarred({"../../secret.log": b"error: packed\n"}))
        self.text("log", "bad")
        (self.folder / "bad").unlink()
        self.assertEqual(self.json("log", "--top", 3)["lines"][0]["message"], "error: packed")

    def test_links_in_an_archive_are_left_out(self):
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w") as archive:
            for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE):
                link = tarfile.TarInfo(f"link{kind.decode()}")
                link.type, link.linkname = kind, str(self.secret)
                archive.addfile(link)
            archive.add(self.folder / self.write("own", "error: packed\n"), "own")
        self.assertEqual(self.messages(self.write("bad", packed.getvalue())), {"error: packed"})

    def test_links_in_a_folder_are_left_out(self):
        self.write("bad/own", "error: own\n")
        (self.folder / "bad/file").symlink_to(self.secret)
        (self.folder / "bad/folder").symlink_to(self.home)
        self.assertEqual(self.messages("bad"), {"error: own"})


class Disguised(CappedCase):
    def test_binary_data_with_a_byte_order_mark_is_left_out_of_a_folder(self):
        self.write("run/a.log", ["error: no luck"])
        self.write("run/b.bin", "\ufeffcc\x01\x02\x03\x04\n".encode("utf-16-le"))
        done = self.run_culprit("log", "run")
        self.assertIn("no luck", done.stdout)
        self.assertIn("b.bin is a binary file, and is left out", done.stderr)
