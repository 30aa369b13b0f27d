#!/bin/sh
# Fuzzes each target in turn. What it learns and finds stays in fuzzing/TARGET of this folder.
# Usage: run.sh ENGINE SECONDS [TARGET...]
set -eu

here=$(dirname "$0")
engine=$1
seconds=$2
shift 2
# shellcheck disable=SC2046 # targets' names have no spaces
[ $# -gt 0 ] || set -- $(ls "$here/seeds")

# A library may ask for the memory that a damaged header calls for, and must bear being refused.
# Our own requests abort when they are, so those are still found.
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=512

status=0
for target; do
    work=fuzzing/$target
    mkdir -p "$work/corpus"
    words=
    [ ! -f "$here/targets/$target.dict" ] || words=-dict=$here/targets/$target.dict
    [ ! -d "tests/fuzz/built/$target" ] || cp "tests/fuzz/built/$target"/* "$work/corpus"
    if FUZZ_TARGET=$target G_SLICE=always-malloc "$engine" -max_total_time="$seconds" \
        -max_len=8192 -timeout=20 -rss_limit_mb=3000 -entropic_scale_per_exec_time=1 \
        -artifact_prefix="$work/" \
        ${words:+"$words"} "$work/corpus" "$here/seeds/$target" >"$work/log" 2>&1; then
        echo "$target: $(grep '^Done' "$work/log")"
    else
        echo "$target: FAILED; see $PWD/$work/log"
        status=1
    fi
done
exit $status
