#!/bin/sh
# shellcheck source=tests/cli/harness.sh
. "${srcdir:?}/tests/cli/harness.sh"

join='select name, sum(n) as total from o, c where o.id = c.id group by 1 order by 1'

shop() {
    printf 'id,n\n7,1\n8,2\n7,3\n' >o.csv
    printf 'id;name\n7;Ada\n8;Bo\n' >c.csv
}

test_tables_come_from_files_pipes_and_jobs() {
    shop
    csvjet 0 query "$join" --table o=o.csv --table=c=c.csv
    holds out name,total Ada,4 Bo,2
    printf 'input = c.csv\ndelimiter = ;\n' >c.job
    printf 'n,id\n10,8\n' | csvjet 0 query "$join" --table o=- --table c=c.job --table o=o.csv
    holds out name,total Ada,4 Bo,12
}

test_the_statement_comes_from_a_file_a_pipe_or_a_job() {
    shop
    printf -- "-- The largest\nselect max(n) as n\nfrom 'o.csv';\n" >q.sql
    printf "sql = select max(n) as n from 'o.csv'\noutput = out.csv\n" >q.job
    csvjet 0 query -f q.sql
    holds out n 3
    csvjet 0 query - <q.sql
    holds out n 3
    csvjet 0 query "$(cat q.sql)" --to jsonl
    holds out '{"n":3}'
    csvjet 0 query --job q.job
    holds out.csv n 3
    csvjet 0 head --sql "select n from 'o.csv' union all select id from 'c.csv'" -n 4
    [ "$(wc -l <out)" -eq 7 ] || fail "head did not show four rows"
}

test_explain_prints_plain_lines() {
    shop
    csvjet 0 query "$join" --table o=o.csv --table c=c.csv --explain
    matches out '[Jj]oin'
    lacks out Ada
    ! grep -q -x plan out || fail "the plan has a header"
}

test_explain_leaves_the_last_result_alone() {
    echo earlier >result.csv
    csvjet 2 query 'select 1' -o result.csv --explain
    has err 'leave the output out'
    holds result.csv earlier
}

test_explain_passes_no_unread_file_as_good() {
    printf 'a,b\n1,2\n3,4,5\n' >bad.csv
    csvjet 2 check bad.csv bad.csv --where 'a > 0' --explain
    has err 'nothing to check'
    csvjet 2 check bad.csv --where 'a > 0' --explain
    csvjet 2 profile bad.csv --where 'a > 0' --explain
}

test_bad_usage() {
    shop
    csvjet 2 query
    has err 'one statement'
    csvjet 2 query select 1
    has err 'in quotes'
    csvjet 2 query "$join" --table o.csv
    has err 'NAME=INPUT'
    csvjet 2 query - --table o=-
    has err 'only once'
    csvjet 2 query "$join" --table o=o.csv --table c=c.csv --where 'n > 1'
    has err 'write it in the statement'
    csvjet 2 query "select * from 'o.csv'" -o o.csv
    has err 'also an input'
    csvjet 2 query "select * from 'o.csv'" --no-sql-inputs
    has err 'sql-inputs is off'
    csvjet 1 query -f absent.sql
    csvjet 1 query "select * from 'absent.csv'"
    has err absent.csv
}

run_tests
