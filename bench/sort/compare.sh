#!/bin/sh
# Times the OpenCL sort beside CUB's on an NVIDIA GPU. Run it in the build folder:
#
#     compare.sh [LOG2-COUNT]
set -eu
source_root=$(cd "$(dirname "$0")/../.." && pwd)
cub=bench/sort/cub
[ -x $cub ] || nvcc -O3 -arch="${CUDA_ARCH:-native}" -I"$source_root" "$source_root/$cub.cu" -o $cub
ours=$(bench/sort/pairs device "$@")
theirs=$($cub "$@")

echo '| Key bits | Keys | csvjet, G pairs/s | CUB | Ratio |'
echo '| ---: | --- | ---: | ---: | ---: |'
printf '%s\n%s\n' "$ours" "$theirs" | awk '
    !(($1, $2) in ours) { ours[$1, $2] = $3; next }
    {
        keys = $2 == 0 ? "all equal" : $2 == 1 ? "uniform" : "AND of " $2
        printf "| %s | %s | %.1f | %.1f | %.2f |\n", $1, keys, ours[$1, $2], $3, ours[$1, $2] / $3
    }'
