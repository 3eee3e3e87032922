#!/bin/sh
# The commands that describe a file: head, schema and check.
# shellcheck source=tests/cli/harness.sh
. "${srcdir:?}/tests/cli/harness.sh"

test_head_aligns_under_names_and_types() {
    csvjet 0 head -n 3 --columns order_id,ship_by,unit_price,note "$sample"
    sed -n '/^order_id  /,/^    1003/p' "$srcdir/docs/command-line.md" | diff - out
    has out '    1002  2026-03-05        4.95  Keep upright, away from frost'
}

test_head_row_count() {
    rows 30 >in.csv
    echo 'limit = 12' >job
    for case in 10: '2:-n 2' 25:-n25 '4:--limit 4' '12:--job job' '30:-n 99' '0:-n 0'; do
        # shellcheck disable=SC2086 # the options are several words
        csvjet 0 head ${case#*:} in.csv
        [ "$(wc -l <out)" -eq $((${case%:*} + 3)) ] || fail "wrong number of rows for $case"
    done
}

test_head_spans_batches() {
    rows 2000 >in.csv
    csvjet 0 head -n 2000 --chunk-size 1K in.csv
    has out '    1  row1'
    has out ' 2000  row2000'
}

test_head_tells_null_from_text() {
    printf 'a,b\n,x\n"",x\nnull,x\n y,x\n' >in.csv
    csvjet 0 head in.csv
    holds out 'a       b' 'string  string' '------  ------' \
        'null    x' '""      x' '"null"  x' '" y"    x'
}

test_head_counts_columns_not_bytes() {
    printf 'a,b\n日本語,x\ne\314\201,x\n' >in.csv
    csvjet 0 head in.csv
    has out '日本語  x'
    has out "$(printf 'e\314\201       x')"
}

test_head_shortens_long_text() {
    ten=abcdefghij
    printf 'a,b\n%s,x\n%s!,x\n' $ten$ten$ten$ten $ten$ten$ten$ten >in.csv
    csvjet 0 head in.csv
    has out "$ten$ten$ten$ten  x"
    has out "$ten$ten${ten}abcdefghi…  x"
}

test_head_escapes_what_could_drive_a_terminal() {
    printf 'a\033,b\n"\033[2J\302\233\342\200\256\n\\n",\377\001\n' >in.csv
    csvjet 0 head --encoding utf-8 --types b=binary in.csv
    has out 'a\x1b'
    has out '\x1b[2J\u009b\u202e\n\\n  \xff\x01'
    lacks out "$(printf '\033')"
}

test_head_shows_type_modifiers() {
    printf 'at,cost\n2026-01-02 03:04:05.123456789,1.5\n' >in.csv
    csvjet 0 head --types 'cost=decimal(6,2)' in.csv
    matches out '^timestamp\(ns\) +decimal\(6,2\)$'
    matches out '^2026-01-02T03:04:05.123456789 +1.50$'
}

test_head_of_empty_tables() {
    csvjet 0 head -
    holds out '(no columns)'
    echo a,b >in.csv
    csvjet 0 head in.csv
    holds out 'a       b' 'string  string' '------  ------'
}

test_schema_round_trip() {
    printf 'Report\nday;cost\n13/04/2026;3,5\n01/02/2026;0,25\n' >in.csv
    csvjet 0 schema in.csv
    has err notice
    mv out job
    csvjet 0 convert --job job in.csv
    holds out day,cost 2026-04-13,3.5 2026-02-01,0.25
    is_empty err
}

test_schema_keeps_a_query() {
    printf '%s\n' 'unit price,path' '1,a\t' '2,b' '3,a\t' >in.csv
    condition=$(printf '%s\n' "path = 'a\\t' -- not a tab" 'and "unit price" > 1')
    csvjet 0 schema --select '"unit price"' --where "$condition" in.csv
    mv out job
    csvjet 0 convert --job job in.csv
    holds out '"unit price"' 3
    csvjet 2 schema --where "$(printf "path = 'a\\nb'")" in.csv
    has err 'line end'
}

test_schema_honours_infer_rows() {
    { rows 50 && echo 0.5,late; } >in.csv
    csvjet 0 schema in.csv
    has out float64
    csvjet 0 schema --infer-rows 10 in.csv
    has out int64
}

test_check_counts() {
    csvjet 0 check "$sample"
    matches out '^rows read +20$'
    matches out '^rows kept +20$'
    matches out '^rows rejected +0$'
    matches out '^columns +9$'
    matches out "^bytes +$(($(wc -c <"$sample")))\$"
    matches out '^speed +[0-9.]+ MB/s$'
    lacks out repaired
}

test_check_accounts_for_bad_rows() {
    printf 'a,b\n1,x\n2\n3,x,extra\n4,x\n' >in.csv
    csvjet 1 check in.csv
    has err in.csv:3:
    is_empty out
    csvjet 0 check --on-error null in.csv
    matches out '^rows read +4$'
    matches out '^rows kept +3$'
    matches out '^rows rejected +1$'
    matches out '^rows repaired +1$'
}

test_notices_precede_an_error() {
    printf 'Report\na,b\n1,x\n2,x\n3,x,extra\n' >in.csv
    csvjet 1 check - <in.csv
    head -n 1 err >first
    has first 'csvjet: notice: '
    tail -n 1 err >last
    has last stdin:5:
}

run_tests
