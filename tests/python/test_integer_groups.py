"""Groups of an integer key that comes in order or lies in a narrow range, or nearly does."""

import random

import pytest

import csvjet

WAYS = [
    {"threads": 1},
    {"threads": 3, "chunk_size": "9K"},
    {"threads": 2, "memory_limit": "300K"},
]


def make_keys(ending):
    chance = random.Random(1)
    keys = [key * 3 for key in range(-9000, 31_000) for _ in range(chance.choice([1, 1, 4]))]
    keys[70_000:70_000] = [keys[70_000]] * 5000  # one group over several chunks
    if ending in ("shuffled", "widens"):
        chance.shuffle(keys)
        keys[::997] = [None] * len(keys[::997])
        wider = [chance.randrange(-200_000, 200_000) for _ in range(40_000)]
        return keys + ([*wider, 2**62, -(2**63), 0] if ending == "widens" else [])
    return keys + {"rises": [], "falls": keys[::7], "null": [None, keys[-1]]}[ending]


@pytest.mark.parametrize("ending", ["rises", "falls", "null", "shuffled", "widens"])
def test_groups_of_one_integer_key(ending):
    pytest.importorskip("pyarrow")
    lines, groups = ["k,row,text"], {}
    for row, key in enumerate(make_keys(ending)):
        text = f"t{row * 7919 % 1000}"
        lines.append(f"{'' if key is None else key},{row},{text}")
        count, total, greatest = groups.get(key, (0, 0, ""))
        groups[key] = count + 1, total + row, max(greatest, text)
    data = "\n".join(lines).encode()
    for way in WAYS:
        select = "k, count(*), sum(row), max(text)"
        keys, *rest = csvjet.read_csv(data, group_by="k", select=select, **way).to_arrow().columns
        assert keys.to_pylist() == list(groups)
        assert list(zip(*(column.to_pylist() for column in rest))) == list(groups.values())
