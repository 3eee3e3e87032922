"""Checks that every vector of corpus/numbers is exact, as float32 and float64, on each backend."""

import struct

from harness import Harness, shared_path

SETTINGS = {"delimiter": ",", "names": "narrow,wide", "types": "narrow=float32,wide=float64"}


def bits_of(code, value):
    return "null" if value is None else struct.pack(code, value).hex().upper()


def fault_in(result, vectors):
    if result.code:
        return result.message
    if result.types != ["float32", "float64"] or result.row_count != len(vectors):
        return f"expected {len(vectors)} rows of floats, got {result.row_count} of {result.types}"
    misses = []
    for (_, *want, text), (narrow, wide) in zip(vectors, result.rows):
        got = [bits_of(">f", narrow), bits_of(">d", wide)]
        if got != want:
            misses.append(f"{text[:80]}: expected {want}, got {got}")
    return misses and f"{len(misses)} inexact, the first being {misses[0]}"


def main():
    paths = sorted(shared_path("corpus/numbers").glob("*.txt"))
    harness = Harness()
    for path in paths:
        # A line holds the bits of the float16, float32 and float64, then the text.
        vectors = [line.split(" ") for line in path.read_text("ascii").splitlines()]
        data = "".join(f"{text},{text}\n" for *_, text in vectors).encode()
        for name, target in harness.targets.items():
            result = harness.library.load(data, {**SETTINGS, **target})
            harness.check(f"{path.name} on {name}", fault_in(result, vectors))
        print(f"{path.name}: {len(vectors)} vectors on {', '.join(harness.targets)}")
    harness.finish()


if __name__ == "__main__":
    main()
