"""Work that has no peer: the other methods and kinds of input, and how costs grow."""

import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

from bench_data import generated
from bench_tools import CountVectorizer, model_names, nb, ours, timed


def filter_by_command(data, folder, module):
    files = [folder / f"{label}.txt" for label in set(data.y)]
    for path in files:
        lines = [" ".join(x.split()) for x, label in zip(data.X, data.y) if str(label) == path.stem]
        path.write_text("\n".join(lines), encoding="utf-8")
    new = "\n".join(" ".join(x.split()) for x in data.test_X).encode()
    command = [sys.executable, module.__file__, *files]
    subprocess.run(command, input=new, capture_output=True, check=True)


def jobs(data, name, folder, module):
    """Return {work: function}, to be run in order on one new model."""
    _, _, X, y, test_X, test_y = data
    model = ours(data, name, module)
    path = folder / "model.json"

    def fresh():
        return ours(data, name, module)

    jobs = {
        "fit": lambda: model.fit(X, y),
        "fit, weighted": lambda: fresh().fit(X, y, [0.5 + i % 3 for i in range(len(y))]),
        "first predict": lambda: model.predict(test_X),
        "predict": lambda: model.predict(test_X),
        "predict_proba": lambda: model.predict_proba(test_X),
        "explain 100": lambda: list(map(model.explain, test_X[:100])),
        "merge": lambda: model.merge(model),
        "calibrate": lambda: model.calibrate(test_X, test_y),
        "save": lambda: model.save(path),
        "load": lambda: model.load(path),
    }
    if data.kind in ("text", "chinese"):
        tokens = list(map(module.tokenize, X))
        matrix = CountVectorizer(analyzer=list).fit_transform(tokens)
        jobs["fit + score, text"] = lambda: fresh().fit(X, y).score(X, y)
        jobs["fit + score, tokens"] = lambda: fresh().fit(tokens, y).score(tokens, y)
        jobs["fit + score, sparse"] = lambda: fresh().fit(matrix, y).score(matrix, y)
        jobs["fit + score, fractions"] = lambda: fresh().fit(matrix / 3, y).score(matrix / 3, y)
        jobs["forget 100 in turn"] = lambda: [model.forget([x], [c]) for x, c in zip(X[:100], y)]
        jobs["top_features"] = lambda: model.top_features(model.classes_[0])
        jobs["prune"] = lambda: model.prune(300)
        jobs["command line"] = lambda: filter_by_command(data, folder, module)
    return jobs


def time_alone(data, modules, rounds):
    name = model_names(data)[0]
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(rounds):
            for module in modules:
                for work, job in jobs(data, name, Path(folder), module).items():
                    times.setdefault(work, {}).setdefault(module, []).append(timed(job)[0])
    for work, by_module in times.items():
        figures = "".join(f"{min(seconds) * 1e3:11.2f} ms" for seconds in by_module.values())
        print(f"{data.name:22}{name:15}{work:24}{figures}", flush=True)


def peak_memory(function, *args):
    tracemalloc.start()
    function(*args)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def fit_and_predict(model, data):
    model.fit(data.X, data.y).predict(data.test_X)


def scaling(rounds):
    usual = {"samples": 2000, "length": 30, "vocabulary": 2000, "classes": 20}

    def cost(kind, sizes):
        data = generated(kind, **sizes)
        model = ours(data, model_names(data)[0])
        seconds = min(timed(fit_and_predict, model, data)[0] for _ in range(rounds))
        return seconds, peak_memory(fit_and_predict, model, data)

    for kind in "text", "numbers", "categories":
        seconds, peak = cost(kind, usual)
        for size in usual:
            more_seconds, more_peak = cost(kind, {**usual, size: 10 * usual[size]})
            growth = f"time {more_seconds / seconds:4.1f}x, peak memory {more_peak / peak:4.1f}x"
            print(f"{kind:11}10x {size:11} {growth}", flush=True)


# Each corner builds a model of size n, and returns the work to time.


def many_classes(n):
    return nb.MultinomialNB().fit([f"a b w{i} v{i % 99}" for i in range(n)], range(n))


def many_words(make, n):
    words = [f"w{i}" for i in range(n)]
    return make().fit([" ".join(words[::2]), " ".join(words[1::2]), "a b"], [0, 1, 0])


def first_prediction(n):
    model = many_classes(n)
    return lambda: model.learn_one("a", 0).predict_proba_one("a b w1 w2")


def save(n):
    return many_classes(n).to_dict


def forget(n):
    model = many_words(nb.MultinomialNB, n)
    return lambda: model.forget(["a b"], [0]).learn_one("a b", 0)


def merge(n):
    first, *others = [nb.MultinomialNB().fit([f"a w{i} v{i}", "b"], [0, 1]) for i in range(n)]
    return lambda: first.merge(*others)


def bernoulli_loop(n):
    model = many_words(nb.BernoulliNB, n)
    return lambda: model.learn_one("a w1", 0).predict_one("a w2")


def unseen_category(n):
    model = nb.CategoricalNB().fit([[i] for i in range(n)] + [["a"]], [0] * n + [1])
    return lambda: model.predict([[-1], ["new"]])


def corners(rounds):
    sizes = {first_prediction: 5000, save: 5000, merge: 1000}
    sizes.update(dict.fromkeys([forget, bernoulli_loop, unseen_category], 10**6))
    for corner, n in sizes.items():
        for size in n // 10, n:
            work = corner(size)
            first, *later = [timed(work)[0] * 1e3 for _ in range(rounds + 1)]
            print(f"{corner.__name__:18}{size:9}: {first:9.3f} ms, then {min(later):9.3f} ms")
    for vocabulary in 20_000, 40_000:
        texts = [" ".join(f"w{j}" for j in range(i, vocabulary, 1000)) for i in range(1000)]
        peak = peak_memory(nb.MultinomialNB().fit(texts, range(1000)).predict, texts)
        print(f"cache for 1,000 classes and {vocabulary} words: {peak / 1e6:.0f} MB")
