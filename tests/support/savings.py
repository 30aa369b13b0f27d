"""The ways in which one log gets saved: a header on each line, then bytes, then a container."""
import bz2
import gzip
import io
import json
import lzma
import subprocess
import tarfile
import zipfile


def clock(number):
    return f"09:{number // 60 % 60:02}:{number % 60:02}"


def stamp(number):
    return f"2026-03-01T{clock(number)}"


# Each takes a line's number and its text.
HEADERS = {
    "none": lambda n, text: text,
    "actions": lambda n, text: f"{stamp(n)}.1234567Z {text}",
    "gh run view": lambda n, text: f"build (linux)\tRun make\t{stamp(n)}.1234567Z {text}",
    "gitlab": lambda n, text: f"section_start:{1772355600 + n}:step\r\x1b[0K{text}",
    "gitlab stamps": lambda n, text: f"{stamp(n)}.123456Z 01O {text}",
    "jenkins": lambda n, text: f"{clock(n)} {text}",
    "jenkins, two spaces": lambda n, text: f"{clock(n)}  {text}",
    "kubernetes": lambda n, text: f"{stamp(n)}.123456789Z stdout F {text}",
    "kubectl prefix": lambda n, text: f"[pod/build-7d9/make] {stamp(n)}.123456789Z {text}",
    "journald monotonic": lambda n, text: f"[{n:5}.123456] forge make[412]: {text}",
    "jenkins pipeline": lambda n, text: f"[{stamp(n)}.123Z] {text}",
    "jenkins notes": lambda n, text: f"\x1b[8mha:////4P{n}AAAB+LCAAAAAAAAP9b\x1b[0m{text}",
    "syslog": lambda n, text: f"Mar  1 {clock(n)} forge make[412]: {text}",
    "rfc 5424": lambda n, text: f"<14>1 {stamp(n)}Z forge make 412 - - {text}",
    "journald": lambda n, text: f"{stamp(n)}+0100 forge make[412]: {text}",
    "journald json": lambda n, text: json.dumps(
        {"__REALTIME_TIMESTAMP": f"{1772355600 + n}000000", "PRIORITY": "6", "MESSAGE": text}
    ),
    "json lines": lambda n, text: json.dumps({"ts": f"{stamp(n)}Z", "level": "info", "msg": text}),
    "docker": lambda n, text: json.dumps({"log": f"{text}\n", "time": f"{stamp(n)}Z"}),
    "compose": lambda n, text: f"build-1  | {text}",
    "logfmt": lambda n, text: f"time={stamp(n)}Z level=info msg={json.dumps(text)}",
    "logcat": lambda n, text: f"03-01 {clock(n)}.123  412  413 I Build   : {text}",
    "logcat brief": lambda n, text: f"I/Build   (  412): {text}",
    "glog": lambda n, text: f"I0301 {clock(n)}.123456     412 build.cc:88] {text}",
    "log4j": lambda n, text: f"2026-03-01 {clock(n)},123 [main] INFO  org.shop.Build - {text}",
    "buildkit": lambda n, text: f"#7 {n}.123 {text}",
}

# Each takes a line, with its header, and leaves it looking the same on a terminal.
DRESSINGS = {
    "plain": lambda line: line,
    "colour": lambda line: f"\x1b[1;31m{line}\x1b[0m",
    "progress bar": lambda line: f"10%\r55%\r\x1b[K{line}" if line else line,
    "crlf": lambda line: f"{line}\r",
}

ENCODINGS = {
    "utf-8": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "latin-1": lambda text: text.encode("latin-1"),
    "no final newline": lambda text: text.encode().rstrip(b"\r\n"),
}


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def tarred(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


CONTAINERS = {
    "none": lambda data: data,
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "bzip2": bz2.compress,
    "zstd": lambda data: subprocess.check_output(["zstd", "-c"], input=data),
    "zip": lambda data: zipped({"build.log": data}),
    "tar.gz": lambda data: tarred({"logs/build.log": data}),
    "gzip in a zip": lambda data: zipped({"build.log.gz": gzip.compress(data)}),
}

WAYS = {"header": HEADERS, "dressing": DRESSINGS, "encoding": ENCODINGS, "container": CONTAINERS}


def save(lines, header="none", dressing="plain", encoding="utf-8", container="none"):
    text = "".join(
        DRESSINGS[dressing](HEADERS[header](number, line)) + "\n"
        for number, line in enumerate(lines)
    )
    return CONTAINERS[container](ENCODINGS[encoding](text))
