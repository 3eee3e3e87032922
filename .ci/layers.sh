#!/bin/bash
# Each file may include only from its own layer and those below it. The layers are the rows of the
# table under "Layers" in docs/architecture.md, and a file belongs to the longest prefix there.
set -euo pipefail

git grep -E '^#include "[^"]+/' -- src simd cl | awk -F '"' '
    function layer_of(path, prefix, longest) {
        sub(/^src\//, "", path)
        for (prefix in layers)
            if (index(path, prefix) == 1 && length(prefix) > length(longest))
                longest = prefix
        return longest ? layers[longest] : 0
    }
    FILENAME != "-" {
        if (/^#/)
            is_within = $0 == "## Layers"
        if (is_within && split($0, cells, "|") > 2 && cells[2] ~ /[0-9]/)
            for (i = split(cells[3], words, "`") - 1; i > 1; i -= 2)
                layers[words[i]] = cells[2] + 0
        next
    }
    {
        own = layer_of($1)
        used = layer_of($2)
        is_outside = $1 ~ /^src\/(cli|python)\// && $2 !~ /^(cli|python|source\/fabric)\// &&
            $2 !~ /^(base\/(atomic_file|printable)|write\/column|write\/text\/scalar)\.h/
        is_outside = is_outside && $1 !~ /^src\/python\/native\//
        if (!own || !used || used > own || is_outside) {
            print $0 ": against the layers in docs/architecture.md"
            status = 1
        }
    }
    END { exit status }' docs/architecture.md -
