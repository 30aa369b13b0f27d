"""Spectra and tables of ranks that are far too large, or made to be slow, under a cap."""
import gzip
import resource

from support.caps import CappedCase

MEGABYTE = 1 << 20


class Limits(CappedCase):
    def refuse(self, command, content, *words):
        name = self.write("fail/big", gzip.compress(content.encode(), 1))
        self.assert_refused([*command.split(), name, "--no-session"], *words)

    def first(self, *files):
        answer = self.json("suspects", *files, "--no-session", "--top", 1)
        return answer["suspects"][0]

    def test_a_long_line(self):
        frames = "a.c:f;" * (3 * MEGABYTE)
        self.refuse("suspects", f"test\tfail\tt\n{frames}a.c:f\n", "big:2: ", "16 MB")
        self.refuse("suspects", f"TN:t\nSF:{frames}\n", "big:2: ", "16 MB")

    def test_too_many_tests(self):
        self.refuse("suspects", "test\tpass\tt\n" * 1_100_000, "big:1000001: ", "1,000,000 tests")

    def test_too_many_stacks(self):
        if resource.RLIMIT_DATA in self.caps:
            self.caps[resource.RLIMIT_DATA] = 1000 * MEGABYTE
        stacks = "".join(f"{n}:f{';:f' * 2_500_001}\n" for n in range(4))
        self.refuse("suspects", f"test\tfail\tt\n{stacks}", "big:5: ", "10,000,000 different")

    def test_a_deep_stack_is_ranked(self):
        stack = ";".join(["a.c:f"] * 300_000)
        self.write("s", ["test\tfail\tt", stack, f"crash\t{stack}"])
        self.assertEqual(self.first("s")["cef"], 300_000)

    def test_a_source_file_with_very_many_functions(self):
        lines = range(1, 60_000)
        spans = "".join(f"FN:{n},f{n}\n" for n in lines)
        calls = "".join(f"FNDA:1,f{n}\n" for n in lines)
        self.write("fail/t", f"SF:a.c\n{spans}{calls}end_of_record\n")
        self.assertEqual(self.first("fail")["name"], "a.c:f1")

    def test_names_and_paths_of_very_many_parts(self):
        name = "ab." * 200_000
        self.write("r.xml", f'<testsuite><testcase name="{name}"><failure/></testcase></testsuite>')
        self.write("t", f"TN:{name}\nSF:{'d/' * 200_000}a.c\nFN:1,f\nDA:1,1\nend_of_record\n")
        self.assertEqual(self.first("t", "r.xml")["ef"], 1)

    def test_a_table_of_ranks(self):
        titles = ",".join(f"tool{n}" for n in range(100))
        self.refuse("eval suspects", f"bug,{titles}\na{',1' * 100}\n", "100 columns")
        self.refuse("eval suspects", "bug,ochiai\n" + "," * MEGABYTE, "big:2: ", "64 KB")
        rows = "".join(f"{n},1\n" for n in range(100_001))
        self.refuse("eval suspects", "bug,ochiai\n" + rows, "big:100002: ", "100,000 bugs")
