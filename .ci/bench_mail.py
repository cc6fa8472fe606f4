"""Compare the README's mail filter, as printed, with bogofilter on the SpamAssassin public corpus.

    python .ci/bench_mail.py DIR

DIR holds the raw messages, one to a file, in folders whose names say ham or spam. In each of five
shuffles, both filters learn the same 4,000 messages and judge the rest at their own thresholds.
Both get each message whole. bogofilter must be on the PATH.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean, median
from unittest import mock

from readme_code import defined_by

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
import naive_bayes as nb

RECIPE = defined_by("import mailbox")
LEARNT = 4000
SHUFFLES = 5
TIMED = 5
LABELS = ("spam", "ham")
FIGURES = {
    "spam caught": ("spam", "spam"),
    "spam unsure": ("spam", "unsure"),
    "ham unsure": ("ham", "unsure"),
    "ham lost": ("ham", "spam"),
}


def read_corpus(directory):
    """Return (message, label) in the order of the paths, without any mbox "From " line."""
    corpus = []
    for path in sorted(directory.glob("*/*")):
        labels = [label for label in LABELS if label in path.parent.name.lower()]
        # Some copies of the corpus keep a script, or JSON, beside the messages.
        if len(labels) == 1 and path.is_file() and path.name != "cmds" and path.suffix != ".json":
            corpus.append((re.sub(rb"\AFrom .*\n", b"", path.read_bytes()), labels[0]))
    return corpus


def write_mbox(path, messages):
    """Write an mbox in which every message has the same "From " line."""
    with open(path, "wb") as file:
        for raw in messages:
            file.write(b"From nobody Thu Jan  1 00:00:00 1970\n")
            file.write(re.sub(rb"(?m)^From ", b">From ", raw).rstrip(b"\n") + b"\n\n")


def write_training_set(learnt):
    for wanted in LABELS:
        write_mbox(f"{wanted}.mbox", [raw for raw, label in learnt if label == wanted])


def run_recipe(corpus):
    """Return a verdict for each message that is not learnt."""
    write_training_set(corpus[:LEARNT])
    RECIPE["train"]("spam.mbox", "ham.mbox")
    model = nb.NaiveBayes.load("mail.json")
    with mock.patch.object(nb.NaiveBayes, "load", return_value=model):  # Read the file only once.
        return [RECIPE["verdict"](raw) for raw, _ in corpus[LEARNT:]]


def run_bogofilter(corpus):
    def bogofilter(option, mbox):
        command = ["bogofilter", "-C", "-d", words, "-M", option, "-I", mbox]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode not in (0, 1, 2):  # These three are verdicts.
            sys.exit(f"bogofilter failed: {result.stderr}")
        return result.stdout

    words = tempfile.mkdtemp(dir=".")
    write_training_set(corpus[:LEARNT])
    write_mbox("test.mbox", [raw for raw, _ in corpus[LEARNT:]])
    bogofilter("-s", "spam.mbox")
    bogofilter("-n", "ham.mbox")
    names = {"S": "spam", "U": "unsure", "H": "ham"}
    return [names[line[0]] for line in bogofilter("-T", "test.mbox").splitlines()]


def shares(labels, verdicts):
    if len(verdicts) != len(labels):
        sys.exit(f"got {len(verdicts)} verdicts for {len(labels)} messages")
    counts = Counter(zip(labels, verdicts))
    return [counts[label, verdict] / labels.count(label) for label, verdict in FIGURES.values()]


def median_seconds(function, calls):
    times = []
    for arguments in calls:
        start = time.perf_counter()
        function(*arguments)
        times.append(time.perf_counter() - start)
    return median(times)


def compare(corpus):
    """Print the results. This writes its files in the current directory."""
    results = defaultdict(list)
    for seed in range(SHUFFLES):
        shuffled = random.Random(seed).sample(corpus, len(corpus))
        labels = [label for _, label in shuffled[LEARNT:]]
        for run in run_recipe, run_bogofilter:
            results[run.__name__[4:]].append(shares(labels, run(shuffled)))
    for name, rows in results.items():
        means = [f"{what} {fmean(each):.2%}" for what, each in zip(FIGURES, zip(*rows))]
        print(f"{name:10}", ", ".join(means))
    megabytes = os.path.getsize("mail.json") / 1e6
    verdict = median_seconds(RECIPE["verdict"], [[raw] for raw, _ in shuffled[-TIMED:]])
    correction = median_seconds(RECIPE["correct"], shuffled[-TIMED:])
    print(f"model {megabytes:.1f} MB; a verdict {verdict:.2f} s; a correction {correction:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", type=Path, help="the corpus")
    corpus = read_corpus(parser.parse_args().directory)
    if not shutil.which("bogofilter"):
        parser.error("bogofilter is not on the PATH")
    if len(corpus) <= LEARNT:
        parser.error(f"found {len(corpus)} messages in ham and spam folders: need over {LEARNT}")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        compare(corpus)
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
