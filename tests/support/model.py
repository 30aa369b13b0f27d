"""Stands in for a language model behind the Chat Completions API, and gives it a bug to find."""
from pathlib import Path

from support.case import CULPRIT
from support.server import Reply

HAS_CURL = b"built without libcurl" not in Path(CULPRIT).read_bytes()


def completion(content):
    message = {"role": "assistant", "content": content}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    return Reply({"id": "chatcmpl-1", "object": "chat.completion", "choices": [choice]})


def refusal(status, words):
    return Reply({"error": {"message": words, "type": "invalid_request_error"}}, status)


def prompt_of(body):
    (message,) = body["messages"]
    return message["content"]


def model(file="lib/size.c", function="size", lines="8"):
    """Answers each of the three questions, by the form that the prompt asks for."""
    replies = {"path": file, "name": function, "number": lines}
    return lambda request: completion(replies[prompt_of(request.json()).split()[-1]])


def size_c(size):
    return ["int zero(void)", "{", "    return 0;", "}", ""] + [
        "int size(void)",
        "{",
        f"    return {size};",
        "}",
    ]


def main_c(count):
    return ["int main(void)", "{", f"    fill({count});", "}"]


def distant_bug(git):
    """Four commits. The last fixes main.c, though the third brought the bug, in lib/size.c:8."""
    files = {"lib/size.c": size_c(8), "main.c": main_c(1), "limits": ["8"], "logo": b"\0\1\n"}
    return [
        git.commit(files),
        git.commit({"main.c": main_c("size()")}, "Fill it all"),
        git.commit({"lib/size.c": size_c(9)}, "Grow the buffer"),
        git.commit({"main.c": main_c("size() - 1")}, "Stop an overflow"),
    ]
