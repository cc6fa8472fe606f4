"""Time naive_bayes.py beside scikit-learn and river, in one run, from the same raw Python input.

    python .ci/benchmark.py [--rounds N] [--alone] [--scaling] [--memory] [FILE ...]

A FILE is a corpus (.jsonl, with "text", "label" and "split" on each line) or a table (.csv, with
the label last), gzipped or not. FILE:cyrillic and FILE:accented respell a corpus. With no FILE, a
small generated corpus and table are used. Each time is the best of N rounds, ours and the peer's
in turn, with tokenizing and validation included.
"""

import argparse
import csv
import gc
import gzip
import json
import random
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from collections import namedtuple
from functools import partial
from pathlib import Path
from string import ascii_lowercase

from river import feature_extraction
from river import naive_bayes as river
from sklearn import naive_bayes as sklearn
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
import naive_bayes as nb  # noqa: E402

Data = namedtuple("Data", "name kind X y test_X test_y")


# ---- Data

def respelling(letters):
    return str.maketrans(ascii_lowercase + ascii_lowercase.upper(), letters + letters.upper())


RESPELLINGS = {"": {}, "cyrillic": respelling("абцдефгхийклмнопярстувшжыз"),
               "accented": respelling("abçdéfghijklmnöpqrstuvwxyz")}


def load(argument):
    path, _, spelling = argument.partition(":")
    name = f"{Path(path).name.split('.')[0]} {spelling}".strip()
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        if ".csv" in path:
            return table(name, list(csv.reader(file))[1:])
        lines = list(map(json.loads, file))
    train, test = [[(line["text"].translate(RESPELLINGS[spelling]), line["label"])
                    for line in lines if line["split"] == split] for split in ("train", "test")]
    chinese = sum(any("一" <= c <= "鿿" for c in text) for text, _ in train[:100]) > 50
    return split_data(name, "chinese" if chinese else "text", train, test)


def table(name, rows):
    random.Random(0).shuffle(rows)
    *columns, y = zip(*rows)
    numeric = list(map(is_numeric, columns))
    kind = "numbers" if all(numeric) else "mixed" if any(numeric) else "categories"
    if kind == "numbers":
        columns = [map(float, column) for column in columns]
    pairs, cut = list(zip(map(list, zip(*columns)), y)), len(rows) * 4 // 5
    return split_data(name, kind, pairs[:cut], pairs[cut:])


def is_numeric(column):
    try:
        return bool([float(cell) for cell in column if cell])
    except ValueError:
        return False


def split_data(name, kind, train, test):
    return Data(name, kind, *map(list, zip(*train)), *map(list, zip(*test)))


def generated(kind, samples=500, length=30, vocabulary=2000, classes=2):
    rng, pairs = random.Random(0), []
    for i in range(2 * samples):
        label = i % classes
        cells = [rng.randrange(vocabulary) // (label % 3 + 1) for _ in range(length)]
        x = {"text": " ".join(f"w{cell}" for cell in cells), "numbers": list(map(float, cells)),
             "categories": [str(cell % 7) for cell in cells]}[kind]
        pairs.append((x, label))
    return split_data("generated", kind, pairs[:samples], pairs[samples:])


# ---- Contestants

def model_names(data):
    by_kind = {"numbers": ["GaussianNB"], "categories": ["CategoricalNB"], "mixed": ["MixedNB"]}
    return by_kind.get(data.kind, ["MultinomialNB", "ComplementNB", "BernoulliNB"])


def ours(data, name):
    if name != "MixedNB":
        return getattr(nb, name)()
    columns = zip(*data.X[:99])
    kinds = [nb.GaussianNB if is_numeric(cells) else nb.CategoricalNB for cells in columns]
    return nb.MixedNB({j: kind() for j, kind in enumerate(kinds)})


def from_sklearn(data, name):
    model = getattr(sklearn, name)()
    if data.kind == "numbers":
        return model
    steps = {"text": CountVectorizer(), "categories": OrdinalEncoder(),
             "chinese": CountVectorizer(analyzer="char", ngram_range=(1, 2))}
    return make_pipeline(steps[data.kind], model)


def from_river(data, name):
    model = getattr(river, name)()
    if data.kind == "chinese":
        return feature_extraction.BagOfWords(tokenizer=list, ngram_range=(1, 2)) | model
    return feature_extraction.BagOfWords() | model if data.kind == "text" else model


# ---- Measuring

def timed(function, *args):
    start = time.perf_counter()
    result = function(*args)
    return time.perf_counter() - start, result


def accuracy(guesses, y):
    return sum(guess == label for guess, label in zip(guesses, y)) / len(y)


def batch_run(model, data):
    fit, _ = timed(model.fit, data.X, data.y)
    first, guesses = timed(model.predict, data.test_X)
    later, _ = timed(model.predict, data.test_X)
    times = {"fit": fit, "fit + first predict": fit + first, "predict": later}
    return times, accuracy(guesses, data.test_y)


def online_run(model, data, samples):
    X, y = data.X[:samples], data.y[:samples]
    questions = (data.test_X * samples)[:len(X)]
    if data.kind in ("numbers", "categories"):  # river takes only dicts
        X, questions = [[dict(enumerate(row)) for row in rows] for rows in (X, questions)]

    def learn_and_predict():
        for x, label, question in zip(X, y, questions):
            model.learn_one(x, label)
            model.predict_one(question)

    loop, _ = timed(learn_and_predict)
    first, guesses = timed(list, map(model.predict_one, questions))
    later, _ = timed(list, map(model.predict_one, questions))
    times = {"learn + predict one": loop, "first predict_one": first, "predict_one": later}
    return times, accuracy(guesses, (data.test_y * samples)[:len(X)])


def race(data, name, run, peer, rounds):
    runs = [[run(make(data, name), data) for make in (ours, peer)] for _ in range(rounds)]
    (_, our_accuracy), (_, peer_accuracy) = runs[0]
    for work in runs[0][0][0]:
        a, b = [min(times[work] for times, _ in side) for side in zip(*runs)]
        print(f"{data.name:22}{name:15}{work:21}{a * 1e3:9.2f} ms ({our_accuracy:.3f})  "
              f"{peer.__name__[5:]:8}{b * 1e3:9.2f} ms ({peer_accuracy:.3f}) {b / a:7.2f}x")


def race_all(data, rounds):
    for name in model_names(data):
        race(data, name, batch_run, from_sklearn, rounds)
        slow = name in ("ComplementNB", "BernoulliNB")  # river would take minutes over 300 samples
        race(data, name, partial(online_run, samples=40 if slow else 300), from_river, rounds)


def race_imports(rounds):
    modules = "naive_bayes", "sklearn.naive_bayes", "river.naive_bayes"

    def start(module):
        subprocess.run([sys.executable, "-c", f"import {module}"], cwd=ROOT, check=True)

    runs = [[timed(start, module)[0] for module in modules] for _ in range(rounds)]
    a, *peers = map(min, zip(*runs))
    b = min(peers)
    print(f"start and import: {a * 1e3:.0f} ms, against {b * 1e3:.0f} ms: {b / a:.1f}x")


# ---- Work with no peer

def filter_by_command(data, folder):
    files = [folder / f"{label}.txt" for label in set(data.y)]
    for path in files:
        lines = [" ".join(x.split()) for x, label in zip(data.X, data.y) if str(label) == path.stem]
        path.write_text("\n".join(lines), encoding="utf-8")
    new = "\n".join(" ".join(x.split()) for x in data.test_X).encode()
    command = [sys.executable, nb.__file__, *files]
    subprocess.run(command, input=new, capture_output=True, check=True)


def jobs_alone(data, name, folder):
    """{work: function}, to be run in order on one new model."""
    _, _, X, y, test_X, test_y = data
    model, fresh, path = ours(data, name), lambda: ours(data, name), folder / "model.json"
    jobs = {
        "fit": lambda: model.fit(X, y),
        "fit, weighted": lambda: fresh().fit(X, y, [0.5 + i % 3 for i in range(len(y))]),
        "first predict": lambda: model.predict(test_X),
        "predict": lambda: model.predict(test_X),
        "first predict_proba": lambda: model.predict_proba(test_X),
        "predict_proba": lambda: model.predict_proba(test_X),
        "explain 100": lambda: list(map(model.explain, test_X[:100])),
        "merge": lambda: model.merge(model),
        "calibrate": lambda: model.calibrate(test_X, test_y),
        "save": lambda: model.save(path),
        "load": lambda: model.load(path),
    }
    if data.kind in ("text", "chinese"):
        tokens, vectorizer = list(map(nb.tokenize, X)), CountVectorizer(analyzer=list)
        matrix = vectorizer.fit_transform(tokens)
        jobs.update({
            "fit + score, text": lambda: fresh().fit(X, y).score(X, y),
            "fit + score, tokens": lambda: fresh().fit(tokens, y).score(tokens, y),
            "fit + score, sparse": lambda: fresh().fit(matrix, y).score(matrix, y),
            "fit + score, fractions": lambda: fresh().fit(matrix / 3, y).score(matrix / 3, y),
            "forget 100 in turn": lambda: [model.forget([x], [c]) for x, c in zip(X[:100], y)],
            "top_features": lambda: model.top_features(model.classes_[0]),
            "prune": lambda: model.prune(300),
            "command line": lambda: filter_by_command(data, folder),
        })
    return jobs


def time_alone(data, name, rounds):
    with tempfile.TemporaryDirectory() as folder:
        runs = [{work: timed(job)[0] for work, job in jobs_alone(data, name, Path(folder)).items()}
                for _ in range(rounds)]
    right = ours(data, name).fit(data.X, data.y).score(data.test_X, data.test_y)
    for work in runs[0]:
        seconds = min(run[work] for run in runs)
        print(f"{data.name:22}{name:15}{work:24}{seconds * 1e3:9.2f} ms ({right:.3f})")


def peak_memory(model, data):
    tracemalloc.start()
    model.fit(data.X, data.y).predict(data.test_X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def scaling(rounds):
    usual = {"samples": 2000, "length": 30, "vocabulary": 2000, "classes": 20}

    def cost(kind, sizes):
        data = generated(kind, **sizes)
        name = model_names(data)[0]
        runs = [batch_run(ours(data, name), data)[0]["fit + first predict"] for _ in range(rounds)]
        return min(runs), peak_memory(ours(data, name), data)

    for kind in "text", "numbers", "categories":
        seconds, peak = cost(kind, usual)
        for size in usual:
            more_seconds, more_peak = cost(kind, {**usual, size: 10 * usual[size]})
            print(f"{kind:11}10x {size:11} time {more_seconds / seconds:4.1f}x, "
                  f"peak memory {more_peak / peak:4.1f}x", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--alone", action="store_true", help="time the work that has no peer")
    parser.add_argument("--scaling", action="store_true", help="grow each size tenfold in turn")
    parser.add_argument("--memory", action="store_true", help="peak memory of fit and predict")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    if args.scaling:
        return scaling(args.rounds)
    for data in map(load, args.files) if args.files else map(generated, ["text", "numbers"]):
        gc.freeze()  # Or whoever sets off a full collection pays for scanning the data.
        name = model_names(data)[0]
        if args.alone or data.kind == "mixed":
            time_alone(data, name, args.rounds)
        elif args.memory:
            a, b = [peak_memory(make(data, name), data) / 1e6 for make in (ours, from_sklearn)]
            print(f"{data.name:22}{name:15}peak {a:.1f} MB, scikit-learn {b:.1f} MB")
        else:
            race_all(data, args.rounds)
    if not args.alone and not args.memory:
        race_imports(args.rounds)


if __name__ == "__main__":
    main()
