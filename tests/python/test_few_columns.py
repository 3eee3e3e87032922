"""A few columns of a wide table come from an index without the other fields. They must be what the
whole table has, whatever is wrong with the fields that are left out."""

import random

import pytest

import csvjet

pytestmark = pytest.mark.filterwarnings("ignore::csvjet.Notice")
WIDTH = 90


def wide_text(pick, delimiter, line_end):
    def record(width):
        cells = ["", "7", "word", f'"a{delimiter}b"', '"x\ny"', "z" * 70]
        return delimiter.join(pick.choices(cells, [9, 9, 3, 1, 1, 1], k=width))

    odd_widths = [1, 2, 40, 41, WIDTH - 2, WIDTH - 1, WIDTH + 1, WIDTH + 2, 2 * WIDTH, 9000]
    lines = [record(WIDTH) for _ in range(400)] + [*map(record, odd_widths)]
    lines += ["", "  ", delimiter, delimiter * 3, "#note"]
    pick.shuffle(lines)
    header = delimiter.join(f"c{number}" for number in range(WIDTH))
    return line_end.join([header, *lines]).encode()


@pytest.mark.parametrize("on_error", ["skip", "null"])
@pytest.mark.parametrize(("delimiter", "line_end"), [(",", "\n"), ("\t", "\r\n"), (" ", "\n")])
def test_they_are_those_of_the_whole_table(delimiter, line_end, on_error):
    text = wide_text(random.Random(1), delimiter, line_end)
    options = {"delimiter": delimiter, "quote": '"', "comment": "#", "header": True}
    options |= {"all_text": True, "skip_rows": 0, "on_error": on_error, "backend": "cpu"}
    whole = csvjet.read_csv(text, **options)
    assert whole.num_rows >= 400 and whole.rejects.num_rows >= 9
    for numbers in [0], [1], [40], [41, 39], [WIDTH - 2], [WIDTH - 1], [0, 1, 2, 60, WIDTH - 1]:
        names = [f"c{number}" for number in numbers]
        few = csvjet.read_csv(text, columns=names, chunk_size=30_000, **options)
        assert few.to_arrow().equals(whole.to_arrow().select(names))
        assert few.rejects.to_pydict() == whole.rejects.to_pydict()
