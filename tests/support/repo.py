"""Builds small git repositories with the git program, which is also the tests' reference."""
import os
import re
import subprocess

FIRST_DATE = 1_600_000_000
DAY = 86_400


class Repo:
    def __init__(self, folder, env):
        self.folder = folder
        self.time = FIRST_DATE
        self.env = {
            **env,
            "GIT_AUTHOR_NAME": "Tests",
            "GIT_AUTHOR_EMAIL": "tests@example.invalid",
            "GIT_COMMITTER_NAME": "Tests",
            "GIT_COMMITTER_EMAIL": "tests@example.invalid",
            # Or else each commit starts one more git, to see whether there is any to do.
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": "maintenance.auto",
            "GIT_CONFIG_VALUE_0": "false",
        }
        folder.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *args, check=True, stdin=None):
        date = f"{self.time} +0000"
        done = subprocess.run(
            ["git", *args],
            cwd=self.folder,
            capture_output=True,
            input=stdin,
            env={**self.env, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date},
        )
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout.decode(errors="surrogateescape").rstrip("\n")

    def commit(self, files, message="Change"):
        """Commits a day after the last time. A file is bytes, text, lines, or None to delete it."""
        for name, content in files.items():
            path = self.folder / name
            if content is None:
                path.unlink()
                continue
            if isinstance(content, list):
                content = "".join(f"{line}\n" for line in content)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

        self.time += DAY
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.committed()

    def committed(self):
        """The commit just made. git has written it to a file, so no process need be asked."""
        head = (self.folder / ".git/HEAD").read_bytes().strip()
        if head.startswith(b"ref: "):
            head = (self.folder / ".git" / os.fsdecode(head[5:])).read_bytes().strip()
        return head.decode()

    def merge(self, branch, files=None):
        """Merges a branch, with any further changes in the merge commit itself."""
        self.git("merge", "-q", "--no-ff", "--no-commit", "-X", "ours", branch, check=False)
        return self.commit(files or {}, f"Merge {branch}")

    def blame(self, path, revision="HEAD"):
        """git's own answer: (commit, path, line there) for each line."""
        output = self.git(
            "-c", "core.quotepath=off", "blame", "--line-porcelain", revision, "--", path
        )
        found = re.findall(r"^([0-9a-f]{40}) (\d+) \d+.*?^filename ([^\n]*)", output, re.M | re.S)
        return [(commit, name, int(line)) for commit, line, name in found]
