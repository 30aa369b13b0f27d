#!/bin/sh
# Builds the small programs beside this script into FOLDER, as seeds of the target "binary". They
# are never run. Only x86-64 is read, and a form that the tools at hand cannot make is left out.
# Usage: build.sh FOLDER
set -eu

mkdir -p "$1"
folder=$(cd "$1" && pwd)
cd "$(dirname "$0")"

# build NAME COMPILER ARGUMENT...
build() {
    name=$1
    shift
    "$@" -nostdlib -static -fno-pie -fdebug-prefix-map="$PWD"=. -o "$folder/$name" \
        -Wl,-e,main,--build-id=none,-z,noseparate-code,-z,norelro 2>/dev/null ||
        echo "the seed $name cannot be built here, and is left out"
}

build inlined cc -O2 -g shapes.c
build dwarf-4 cc -O2 -gdwarf-4 -fno-asynchronous-unwind-tables shapes.c
build zstd cc -O1 -g -Wl,--compress-debug-sections=zstd shapes.c
build symbols cc -O2 -fno-asynchronous-unwind-tables shapes.c
build scopes c++ -O2 -g -fno-exceptions shapes.cc
build clang clang -O2 -g -fno-exceptions shapes.cc
build go cc -O0 -fno-asynchronous-unwind-tables go_table.c

# One whose last file's name has no end.
cd "$folder"
if objcopy --dump-section .debug_line_str=names inlined unended 2>/dev/null && [ -s names ]; then
    truncate -s -1 names
    objcopy --update-section .debug_line_str=names unended
fi
rm -f names
