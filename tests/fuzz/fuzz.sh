#!/bin/sh
# Usage: fuzz.sh BUILD TARGET [LIBFUZZER_FLAG...], after .ci/sanitize.sh BUILD.
# Inputs that reach new code gather in BUILD/tests/fuzz/corpus/TARGET, for the next run. One that
# fails is saved beside the fuzzer, BUILD/tests/fuzz/TARGET, which repeats it if given its name.
set -e
here=$(dirname "$0") built=${1:?names a build folder}/tests/fuzz target=${2:?names a fuzzer}
shift 2
mkdir -p "$built/corpus/$target"
exec "$built/$target" -dict="$here/dictionaries/$target" -artifact_prefix="$built/$target-" \
    -max_len=4200 -timeout=30 -entropic=0 "$@" "$built/corpus/$target" "$here/seeds/$target"
