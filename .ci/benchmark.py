"""Time naive_bayes.py beside scikit-learn and river, in one run, from the same raw Python input.

    python .ci/benchmark.py [OPTION ...] [DATA ...]

DATA is a corpus (.jsonl, with "text", "label" and "split" on each line) or a table (.csv, with the
label last), gzipped or not. FILE:cyrillic and FILE:accented respell a corpus. KIND:classes:length
generates data of the kind text, russian, numbers or categories. Each time is the best of N rounds,
ours and the peer's in turn, with tokenizing and validation included.
"""

import argparse
import gc
import importlib.util
import subprocess
import sys
import warnings
from functools import partial

from bench_accuracy import report_accuracy
from bench_alone import corners, fit_and_predict, peak_memory, scaling, time_alone
from bench_data import generated, load
from bench_tools import ROOT, accuracy, from_river, from_sklearn, model_names, nb, ours, timed


def batch_run(model, data):
    fit, _ = timed(model.fit, data.X, data.y)
    first, guesses = timed(model.predict, data.test_X)
    times = {"fit": fit, "fit + first predict": fit + first}
    times["predict"], _ = timed(model.predict, data.test_X)
    times["first predict_proba"], _ = timed(model.predict_proba, data.test_X)
    times["predict_proba"], _ = timed(model.predict_proba, data.test_X)
    return times, accuracy(guesses, data.test_y)


def online_run(model, data, samples):
    X, y = data.X[:samples], data.y[:samples]
    questions = (data.test_X * samples)[: len(X)]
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
    return times, accuracy(guesses, (data.test_y * samples)[: len(X)])


def race(data, name, run, peer, modules, rounds):
    """Print the peer's time, then each module's time and how many times as fast it is."""
    makers = [peer] + [partial(ours, module=module) for module in modules]
    runs = [[run(make(data, name), data) for make in makers] for _ in range(rounds)]
    for work in runs[0][0][0]:
        theirs, *best = [min(times[work] for times, _ in side) for side in zip(*runs)]
        line = f"{data.name:22}{name:14}{work:20}{peer.__name__[5:]:8}{theirs * 1e3:8.2f} ms"
        for seconds in best:
            line += f" |{seconds * 1e3:8.2f} ms{theirs / seconds:7.2f}x"
        print(line, flush=True)
    print(f"{data.name:22}{name:14}accuracy, the peer's first:", *(f"{r:.3f}" for _, r in runs[0]))


def race_all(data, modules, rounds):
    for name in model_names(data):
        race(data, name, batch_run, from_sklearn, modules, rounds)
        slow = name in ("ComplementNB", "BernoulliNB")  # river would take minutes over 300 samples
        online = partial(online_run, samples=40 if slow else 300)
        race(data, name, online, from_river, modules, rounds)


def race_imports(rounds):
    def start(module):
        subprocess.run([sys.executable, "-c", f"import {module}"], cwd=ROOT, check=True)

    modules = "naive_bayes", "sklearn.naive_bayes", "river.naive_bayes"
    runs = [[timed(start, module)[0] for module in modules] for _ in range(rounds)]
    a, *peers = map(min, zip(*runs))
    b = min(peers)
    print(f"start and import: {a * 1e3:.0f} ms, against {b * 1e3:.0f} ms: {b / a:.1f}x")


def race_memory(data):
    name = model_names(data)[0]
    a, b = [peak_memory(fit_and_predict, make(data, name), data) for make in (ours, from_sklearn)]
    print(f"{data.name:22}{name:15}peak {a / 1e6:.1f} MB, scikit-learn {b / 1e6:.1f} MB")


def import_file(path):
    spec = importlib.util.spec_from_file_location("other_version", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def arguments():
    raw = argparse.RawTextHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=raw)
    parser.add_argument("data", nargs="*", metavar="DATA")
    parser.add_argument("--rounds", type=int, default=3, metavar="N")
    parser.add_argument("--beside", metavar="FILE", help="also time this version of the module")
    for option, what in {
        "--accuracy": "accuracy, by default and tuned, and the time to tune",
        "--alone": "time the work that has no peer",
        "--corners": "very many classes, words, categories and shards",
        "--memory": "peak memory of fit and predict",
        "--scaling": "grow each size tenfold in turn",
    }.items():
        parser.add_argument(option, action="store_true", help=what)
    return parser.parse_args()


def main():
    args = arguments()
    warnings.simplefilter("ignore")
    if args.scaling:
        return scaling(args.rounds)
    if args.corners:
        return corners(args.rounds)
    datasets = map(load, args.data) if args.data else map(generated, ["text", "numbers"])
    if args.accuracy:
        return report_accuracy(datasets)
    modules = [nb, import_file(args.beside)] if args.beside else [nb]
    for data in datasets:
        gc.freeze()  # Or whoever sets off a full collection pays for scanning the data.
        if args.alone or data.kind == "mixed":
            time_alone(data, modules, args.rounds)
        elif args.memory:
            race_memory(data)
        else:
            race_all(data, modules, args.rounds)
    if not (args.alone or args.memory):
        race_imports(args.rounds)


if __name__ == "__main__":
    main()
