"""Tables in a notebook."""

from xml.etree import ElementTree

from common import numbers, typed_sample

import csvjet


def cells_of(shown):
    """By a strict parser, for which any markup that slipped through would change the tree."""
    page = ElementTree.fromstring(shown._repr_html_())
    assert {node.tag for node in page.iter()} <= {
        "div",
        "small",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    return [[cell.text for cell in row] for row in page.iter("tr")]


def test_names_and_values_stay_text():
    text = b'<b>&amp;,"a""b"\n<script>f()</script>,</td>\n\x1b[2J,\xe2\x80\xaeab\n'
    table = csvjet.read_csv(text, header=True, delimiter=",", types={'a"b': "category"})
    assert cells_of(table) == [
        ["<b>&amp;", 'a"b'],
        ["string", "category"],
        ["<script>f()</script>", "</td>"],
        [r"\x1b[2J", r"\u202eab"],
    ]


def test_a_large_table_shows_its_ends():
    rows = cells_of(csvjet.read_csv(numbers(1000), chunk_size=100))
    assert [row[0] for row in rows[2:]] == [*"01234", "...", *map(str, range(995, 1000))]
    (names, _) = cells_of(csvjet.read_csv(b",".join(b"c%d" % n for n in range(99)), header=True))
    assert (len(names), names[14:17]) == (31, ["c14", "...", "c84"])


def test_a_stream_shows_its_columns_and_a_batch_its_rows():
    text, types, _ = typed_sample()
    stream = csvjet.open_csv(text, types=types)
    assert cells_of(stream) == [list(types)] * 2
    (batch,) = stream
    assert cells_of(batch)[-1] == ["null"] * len(types)
