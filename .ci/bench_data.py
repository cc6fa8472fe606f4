"""The benchmark's data: corpora and tables, read from files or generated."""

import csv
import gzip
import json
import random
from collections import namedtuple
from pathlib import Path
from string import ascii_lowercase

# kind is "text", "chinese", "numbers", "categories" or "mixed".
Data = namedtuple("Data", "name kind X y test_X test_y")


def respelling(letters):
    return str.maketrans(ascii_lowercase + ascii_lowercase.upper(), letters + letters.upper())


RESPELLINGS = {
    "": {},
    "cyrillic": respelling("абцдефгхийклмнопярстувшжыз"),
    "accented": respelling("abçdéfghijklmnöpqrstuvwxyz"),
}


def load(argument):
    """Read FILE or FILE:spelling, or generate KIND:classes:length."""
    path, _, option = argument.partition(":")
    if path in ("text", "russian", "numbers", "categories"):
        classes, length = map(int, option.split(":"))
        return generated(path, samples=5000, length=length, classes=classes)._replace(name=argument)
    name = f"{Path(path).name.split('.')[0]} {option}".strip()
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        if ".csv" in path:
            return table(name, list(csv.reader(file))[1:])
        lines = list(map(json.loads, file))
    splits = {"train": [], "test": []}
    for line in lines:
        splits[line["split"]].append((line["text"].translate(RESPELLINGS[option]), line["label"]))
    chinese = sum(any("一" <= c <= "鿿" for c in text) for text, _ in splits["train"][:100]) > 50
    return split_data(name, "chinese" if chinese else "text", splits["train"], splits["test"])


def table(name, rows):
    random.Random(0).shuffle(rows)
    *columns, y = zip(*rows)
    numeric = list(map(is_numeric, columns))
    kind = "numbers" if all(numeric) else "mixed" if any(numeric) else "categories"
    if kind == "numbers":
        columns = [map(float, column) for column in columns]
    pairs = list(zip(map(list, zip(*columns)), y))
    cut = len(rows) * 4 // 5
    return split_data(name, kind, pairs[:cut], pairs[cut:])


def is_numeric(column):
    try:
        return bool([float(cell) for cell in column if cell])
    except ValueError:
        return False


def split_data(name, kind, train, test):
    return Data(name, kind, *map(list, zip(*train)), *map(list, zip(*test)))


def generated(kind, samples=500, length=30, vocabulary=2000, classes=2):
    rng = random.Random(0)
    words = ["".join(rng.choices(ascii_lowercase, k=rng.randint(2, 9))) for _ in range(vocabulary)]
    pairs = []
    for i in range(2 * samples):
        label = i % classes
        cells = [(int(vocabulary ** rng.random()) + 7 * label) % vocabulary for _ in range(length)]
        if kind == "numbers":
            x = [rng.gauss(label / 5, 1) for _ in cells]
        elif kind == "categories":
            x = ["abcde"[cell % 5] for cell in cells]
        else:
            x = " ".join(words[cell] for cell in cells).capitalize() + "."
            x = x.translate(RESPELLINGS["cyrillic" if kind == "russian" else ""])
        pairs.append((x, label))
    kind = "text" if kind == "russian" else kind
    return split_data("generated", kind, pairs[:samples], pairs[samples:])
