"""A tmux server with one window, which takes its commands through one pipe in control mode."""
import os
import subprocess


def quote(word):
    """In octal, no byte means anything to tmux's parser."""
    return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(word)) + '"'


class Tmux:
    def __init__(self, socket, session, env, cwd):
        """`session` is the arguments of new-session."""
        program = ["tmux", "-u", "-f", "/dev/null", "-S", socket]
        self.client = subprocess.Popen(
            [*program, "-C", "new-session", "-f", "no-output,ignore-size", *session],
            env=env,
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.reply()

    def reply(self):
        """The lines between %begin and the %end that repeats its numbers; none if tmux is gone."""
        lines = iter(self.client.stdout.readline, b"")
        begin = next((line for line in lines if line.startswith(b"%begin ")), b"")
        numbers, text = begin.removeprefix(b"%begin "), b""
        for line in lines:
            assert line != b"%error " + numbers, text
            if line == b"%end " + numbers:
                break
            text += line
        return text.decode()

    def ask(self, *words):
        try:
            os.write(self.client.stdin.fileno(), " ".join(map(quote, words)).encode() + b"\n")
        except BrokenPipeError:
            return ""
        return self.reply()

    def kill(self):
        self.ask("kill-server")
        self.client.communicate()
