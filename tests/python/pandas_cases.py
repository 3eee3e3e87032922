"""Seeded random files, each with keywords for read_csv that suit it."""

import csv
import io
import random
from collections import defaultdict

WORDS = ["ash", "Oslo", "é", "x y", "a,b", 'say "go"', "two\nlines", "3;4", "#5", "NAN", " NA", " "]
MISSING = ["", "NA", "null", "nan", "N/A", "-", "-999"]


def _date(rng):
    return rng.randint(1990, 2040), rng.randint(1, 12), rng.randint(1, 28)


KINDS = {
    "integer": lambda rng: str(rng.randint(-2000, 2000)),
    "large": lambda rng: str(rng.randint(-(2**52), 2**52)),
    "padded": lambda rng: f"{rng.randint(0, 99):3}",
    "float": lambda rng: rng.choice([f"{rng.uniform(-9, 9):.9f}", "2.50", "1e-07", "7", "-inf"]),
    "grouped": lambda rng: f"{rng.randint(1, 10**7):,}" + rng.choice(["", ".25"]),
    "bool": lambda rng: rng.choice(["True", "false", "TRUE"]),
    "yes": lambda rng: rng.choice(["yes", "no"]),
    "word": lambda rng: rng.choice(WORDS),
    "late word": lambda rng: rng.choice([*"123456789" * 4, "x", " ", " NA", "NAN", "2020-01-02"]),
    "date": lambda rng: "{}-{:02}-{:02}".format(*_date(rng)),
    "day first": lambda rng: "{2:02}/{1:02}/{0}".format(*_date(rng)),
    "timestamp": lambda rng: "{}-{:02}-{:02} 08:{:02}:00.25".format(*_date(rng), rng.randrange(60)),
    "zoned": lambda rng: "{}-{:02}-{:02}T23:59:01+02:00".format(*_date(rng)),
    "empty": lambda rng: "",
}
DATES = ("date", "day first", "timestamp", "zoned")
DTYPES = defaultdict(
    lambda: [str, object, "category", "string"],
    integer=["int16", "Int64", "float32", "Float64", str, "category", "int64[pyarrow]"],
    large=["int64", "Int64", float, object],
    float=[float, "float32", "Float64", str],
    bool=[bool, "boolean", str, "category"],
)


def _column(rng, kind, rows):
    gaps = rng.sample(MISSING, 2) if rng.random() < 0.4 else []
    return [
        rng.choice(gaps) if gaps and rng.random() < 0.2 else KINDS[kind](rng) for _ in range(rows)
    ]


class Case:
    def __init__(self, seed):
        self._rng = rng = random.Random(seed)
        self._kinds = rng.choices(list(KINDS), k=rng.randint(1, 6))
        self._labels = [f"c{position}" for position in range(len(self._kinds))]
        count = rng.choice([0, 1, 3, 8, 8, 40, 40])
        self._rows = [
            list(row) for row in zip(*(_column(rng, kind, count) for kind in self._kinds))
        ]
        self.keywords = {}
        self._choose_values()
        self._choose_rows()
        self._choose_columns()
        self.data = self._written()

    def _sometimes(self, chance, **choices):
        """Gives each keyword one of its choices."""
        is_chosen = self._rng.random() < chance
        if is_chosen:
            self.keywords |= {name: self._rng.choice(values) for name, values in choices.items()}
        return is_chosen

    def _some(self, items):
        return self._rng.sample(items, self._rng.randint(1, len(items)))

    def _choose_values(self):
        by_column = {label: self._some(MISSING) for label in self._some(self._labels)}
        self._sometimes(0.3, na_values=["-", ["-", -999], [7, "ash"], by_column])
        self._sometimes(0.12, keep_default_na=[False])
        self._sometimes(0.06, na_filter=[False])
        self._sometimes(0.2, true_values=[["yes"]], false_values=[["no"]])
        self._sometimes(0.2, dtype_backend=["numpy_nullable", "pyarrow"])
        if self._sometimes(0.08, thousands=["."], decimal=[","]):
            swap = str.maketrans(".,", ",.")
            self._rows = [[field.translate(swap) for field in row] for row in self._rows]
        else:
            self._sometimes(0.2, thousands=[","])

    def _choose_rows(self):
        self._sometimes(0.12, skiprows=[[1], range(2, 5), lambda line: line % 3 == 2])
        self._sometimes(0.12, nrows=[0, 1, 5, 100])
        self._sometimes(0.12, chunksize=[1, 7])
        self._sometimes(0.3, on_bad_lines=["skip", "warn"])
        self._sometimes(0.08, skip_blank_lines=[False])
        if len(self._rows) > 4 and self._rng.random() < 0.25:
            row = self._rng.choice(self._rows[3:])
            row[:] = self._rng.choice([[*row, "1"], row[:-1], []])

    def _choose_columns(self):
        rng, kinds = self._rng, dict(zip(self._labels, self._kinds))
        used = self._labels
        if rng.random() < 0.25:
            used = self._some(used)
            positions = [self._labels.index(label) for label in used]
            self._sometimes(1, usecols=[used, positions, used.__contains__])
        # pandas infers the type of an index twice over, with rules of its own for missing values.
        if not {"na_values", "keep_default_na", "na_filter", "dtype_backend"} & set(self.keywords):
            self._sometimes(0.3, index_col=[0, used[-1], used[:2], False])
        dates = [label for label in used if kinds[label] in DATES]
        if dates and self._sometimes(0.7, parse_dates=[dates], dayfirst=[False, True]):
            used = [label for label in used if label not in dates]
        if (
            used
            and "index_col" not in self.keywords
            and not self._sometimes(0.1, converters=[{used[0]: len}, {used[0]: str.upper}])
        ):
            dtypes = {label: rng.choice(DTYPES[kinds[label]]) for label in self._some(used)}
            if "dtype_backend" in self.keywords:  # under which pandas drops these dtypes
                dtypes = {
                    label: kind
                    for label, kind in dtypes.items()
                    if kind not in ("int16", "int64", bool)
                }
            self._sometimes(0.35, dtype=[dtypes, dtypes, str])

    def _written(self):
        rng, text = self._rng, io.StringIO()
        self._sometimes(0.4, sep=[";", "\t", "|", " ", ":"])
        self._sometimes(0.1, quotechar=["'"])
        self._sometimes(0.08, escapechar=["\\"], doublequote=[True, False])
        self._sometimes(0.08, comment=["#"])
        self._sometimes(0.1, encoding=["latin-1", "utf-16", "utf-8-sig"])
        if self.keywords.get("sep") != " ":
            self._sometimes(0.1, skipinitialspace=[True])
        above = [self._labels]
        if self._sometimes(0.2, names=[self._labels], header=[None, 0]):
            above = [] if self.keywords["header"] is None else [["old"] * len(self._labels)]
        elif "skiprows" not in self.keywords and self._sometimes(0.1, skiprows=[2]):
            above = [["a title"], ["and\na note", "1"], self._labels]
        csv.writer(
            text,
            delimiter=self.keywords.get("sep", ","),
            quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
            lineterminator=rng.choice(["\n", "\r\n"]),
            **{
                name: self.keywords[name]
                for name in ("quotechar", "escapechar", "doublequote")
                if name in self.keywords
            },
        ).writerows(above + self._rows)
        return text.getvalue().encode(self.keywords.get("encoding", "utf-8"))
