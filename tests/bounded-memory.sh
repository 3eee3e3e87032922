#!/bin/sh
# However much text comes through a pipe, two threads stay under 256 MiB of resident memory.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:?names the source root}/tests/cli/harness.sh"

generate=${CSVJET_GENERATE:?names the benchmark generator}
most_kib=$((256 * 1024))

needs_gnu_time

# stays_small SHAPE SIZE ARGUMENT...: pipes that much generated text into the command.
stays_small() {
    shape=$1 size=$2
    shift 2
    { "$generate" "$shape" "$size" && : >all-sent; } |
        env time -o peak -f %M "$CSVJET" "$@" --backend cpu --threads 2 -
    [ -e all-sent ] || fail "the input was not read to its end" >&2
    echo "$size of $shape: $(cat peak) KiB" >&2
    [ "$(cat peak)" -lt "$most_kib" ] || fail "that is over $most_kib KiB" >&2
}

test_clean_rows() {
    stays_small reviews 1G convert --to arrows >/dev/null
}

# More text than the bound, so that keeping the rejects in memory would break it.
test_only_bad_rows() {
    stays_small taxi 300M check --names one,two --on-error skip >out
    matches out '^rows kept +0$'
}

# Each of these records is two bytes of text, and 4,000 of nulls.
test_short_records_of_a_wide_table() {
    { seq -s, -f c%g 500 && seq -s, 500 && yes 1 | head -n 400000; } >short.csv
    env time -o peak -f %M "$CSVJET" check short.csv --on-error null --delimiter , --skip-rows 0 \
        --backend cpu --threads 2 >out
    matches out '^rows kept +400001$'
    [ "$(cat peak)" -lt "$most_kib" ] || fail "$(cat peak) KiB is over $most_kib KiB"
}

run_tests
