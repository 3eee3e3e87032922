#!/bin/bash
# Usage: sql.sh [all], in a build folder after `make check`. Runs what is too slow for that: TPC-H
# on OpenCL, and failures at the calls of a query. Every query costs pocl several builds, so the
# odd ones run with inferred types and the even ones with decimals. `all` asks for both ways, for
# random statements, and for a failure at every call.
set -euo pipefail
tests=$(cd "$(dirname "$0")/../tests" && pwd)
python=${PYTHON:-python3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PYTHONDONTWRITEBYTECODE=1 CSVJET_CACHE_DIR=$work/csvjet POCL_CACHE_DIR=$work/pocl
# The tables are small, so pocl's optimisers would take longer than they save.
export POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable POCL_WORK_GROUP_METHOD=loops
export POCL_WORK_GROUP_SPECIALIZATION=0
answers=$tests/sql/test_answers.py

# on_opencl TYPES FIRST STEP
on_opencl() {
    local names=()
    for number in $(seq "$2" "$3" 22); do
        names+=("$answers::test_tpch[$1-$number]")
    done
    "$python" "$tests/sql/run.py" "${names[@]}" --backend opencl
}

# Both halves need the parser's kernels, which are built once here.
printf 'n\n1\n' | ./csvjet check - --backend opencl >/dev/null
step=2 stride=3
[ "${1:-}" != all ] || step=1 stride=1
on_opencl inferred 1 "$step" &
on_opencl decimals "$step" "$step"
wait $!
[ "${1:-}" != all ] || "$python" "$tests/sql/run.py" "$answers::test_random_statements" --backend opencl
CSVJET=$PWD/csvjet CSVJET_FAULT_STRIDE=$stride CSVJET_WITH_FAULTS=$PWD/tests/faults/csvjet \
    "$python" "$tests/faults/each_call.py" --sql
