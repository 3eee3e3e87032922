"""Text with category columns, and the check that their codes are right."""

import random

import pyarrow as pa

# Around the 16 bytes that a dictionary's slot holds, and alike but for one byte or their length.
AWKWARD = ["", "a", "a\0", "a\0\0", "é,\n", *("x" * size for size in (8, 15, 16, 17, 32, 33, 300))]
AWKWARD += [f"{'y' * at}z{'y' * (39 - at)}" for at in (0, 8, 16, 23, 39)]
NAMES = ["few", "many", "runs", "unique", "awkward"]


def sample(rows):
    """`n` counts the rows, and the last makes `late` a float, so that earlier ones are read again."""
    chance = random.Random(rows)
    lines = [f"n,late,{','.join(NAMES)}"]
    for row in range(rows):
        texts = [
            chance.choice(["red", "green", "blue", None]),
            f"value {chance.randrange(rows // 4 + 1)}",
            f"run {row // 90}" if row // 90 % 4 else None,
            f"{row * 7919 % rows}" + "-" * (row % 23),
            chance.choice(AWKWARD),
        ]
        fields = ["" if text is None else f'"{text}"' for text in texts]
        lines.append(",".join([str(row), "0.5" if row == rows - 1 else "1", *fields]))
    return "\n".join([*lines, ""]).encode()


def typed_as(type_name, names=NAMES):
    return dict.fromkeys(names, type_name)


def assert_coded(found, plain, names=NAMES):
    """`found` is `plain`, but with these columns as codes in order of first appearance."""
    found.validate(full=True)
    assert found.column_names == plain.column_names
    for name in found.column_names:
        if name not in names:
            assert found[name].equals(plain[name]), name
            continue
        expected = plain[name].combine_chunks().dictionary_encode()
        assert found[name].type == pa.dictionary(pa.int32(), pa.string())
        codes = pa.chunked_array([chunk.indices for chunk in found[name].chunks], pa.int32())
        assert codes.combine_chunks().equals(expected.indices), name
        for chunk in found[name].chunks:
            assert chunk.dictionary.equals(expected.dictionary[: len(chunk.dictionary)]), name
        assert not len(found) or found[name].chunks[-1].dictionary.equals(expected.dictionary), name
