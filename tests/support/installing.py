"""Runs the build's own make targets."""
import functools
import os
import subprocess
import tempfile
from pathlib import Path

from support.case import CULPRIT, PATIENCE, Case

BUILD = Path(CULPRIT).parent


def make(*words):
    subprocess.run(
        ["make", "-s", "-C", BUILD, *words],
        env={"PATH": os.environ["PATH"]},
        stdout=subprocess.DEVNULL,
        check=True,
    )


@functools.cache
def staging_folder():
    folder = tempfile.TemporaryDirectory(prefix="culprit test ")
    make("install", "prefix=/usr", f"DESTDIR={folder.name}")
    return folder


def installed():
    """A prefix that the tests share. It has spaces, and is not the configured one."""
    return Path(staging_folder().name) / "usr"


class ToolCase(Case):
    def output_of(self, *words, status=0):
        done = subprocess.run(
            words,
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr
