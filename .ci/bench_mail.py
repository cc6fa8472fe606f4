"""Compare the README's mail filter with bogofilter on the SpamAssassin public corpus.

    python .ci/bench_mail.py DIR [--seed N]

DIR holds the raw messages, one to a file, in folders whose names say ham or spam. Both filters
learn the same 4,000 messages and score the rest. bogofilter must be on the PATH.

The headline is the share of spam that scores above every ham. Its threshold is set with hindsight
by a single message, so it swings from seed to seed. The share above all but 5 ham is steadier.
"""

import argparse
import email
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
import naive_bayes as nb

LEARNT = 4000
TIMED = 5
LABELS = ("spam", "ham")
# What a mail store or an earlier filter wrote can give the label away. In this corpus, nearly
# every message with X-Keywords is spam.
GIVEAWAYS = re.compile(
    rb"^(?:From |(?:(?:X-)?Status|X-Keywords|X-Mozilla-Status2?|X-[\w-]*Spam[\w-]*):)"
    rb".*\n(?:[ \t].*\n)*",
    re.IGNORECASE | re.MULTILINE,
)


def without_giveaways(raw):
    """Return a message without its mbox "From " line, store flags and spam verdicts."""
    end = re.search(rb"\n\r?\n|\Z", raw).start() + 1
    return GIVEAWAYS.sub(b"", raw[:end]) + raw[end:]


def read_corpus(directory):
    """Return (message, label) in the order of the paths. Only the label comes from the path."""
    corpus = []
    for path in sorted(directory.glob("*/*")):
        labels = [label for label in LABELS if label in path.parent.name.lower()]
        # Some copies of the corpus keep a script, or JSON, beside the messages.
        if len(labels) == 1 and path.is_file() and path.name != "cmds" and path.suffix != ".json":
            corpus.append((without_giveaways(path.read_bytes()), labels[0]))
    return corpus


def load_filter():
    """Return the names that the README's filter defines."""
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    blocks = re.findall(r"(?s)```python\n(.*?)```", readme)
    (source,) = [block for block in blocks if "import mailbox" in block]
    names = {}
    exec(source, names)
    return names


def write_mbox(path, messages):
    """Write an mbox in which every message has the same "From " line."""
    with open(path, "wb") as file:
        for raw in messages:
            file.write(b"From nobody Thu Jan  1 00:00:00 1970\n")
            file.write(re.sub(rb"(?m)^From ", b">From ", raw).rstrip(b"\n") + b"\n\n")


def run_ours(mail_filter, messages):
    """Return each message's log-odds of spam, and its verdict."""
    mail_filter["train"]("spam.mbox", "ham.mbox")
    model = nb.MixedNB.load("mail.json")
    rows = [mail_filter["columns"](email.message_from_bytes(raw)) for raw in messages]
    log_odds = [spam - ham for ham, spam in model.predict_log_proba(rows)]
    with mock.patch.object(nb.MixedNB, "load", return_value=model):  # Read the file only once.
        return log_odds, [mail_filter["verdict"](raw) for raw in messages]


def run_bogofilter(messages):
    """Return each message's spamicity, to 16 digits, under bogofilter's default settings."""

    def bogofilter(option, mbox):
        command = ["bogofilter", "-C", "-d", ".", "-M", option, "-I", mbox]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode not in (0, 1, 2):  # These three are verdicts.
            sys.exit(f"bogofilter failed: {result.stderr}")
        return result.stdout

    bogofilter("-s", "spam.mbox")
    bogofilter("-n", "ham.mbox")
    write_mbox("test.mbox", messages)
    scores = [float(line) for line in bogofilter("-TT", "test.mbox").splitlines()]
    if len(scores) != len(messages):
        sys.exit(f"bogofilter gave {len(scores)} scores for {len(messages)} messages")
    return scores


def report_caught(name, scores, labels):
    spam = [score for score, label in zip(scores, labels) if label == "spam"]
    ham = sorted((score for score, label in zip(scores, labels) if label == "ham"), reverse=True)
    strict, lenient = (sum(score > ham[lost] for score in spam) / len(spam) for lost in (0, 5))
    print(
        f"{name:10} catches {strict:.1%} with no ham lost, {lenient:.1%} with 5 lost"
        f" (top ham {ham[0]:.16g}, tied with {spam.count(ham[0])} spam)"
    )


def median_seconds(function, calls):
    times = []
    for arguments in calls:
        start = time.perf_counter()
        function(*arguments)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def compare(mail_filter, learnt, tested):
    """Print the results. This writes its files in the current directory."""
    for wanted in LABELS:
        write_mbox(f"{wanted}.mbox", [raw for raw, label in learnt if label == wanted])
    messages, labels = zip(*tested)
    print(f"learnt {len(learnt)}; testing {labels.count('spam')} spam, {labels.count('ham')} ham")
    log_odds, verdicts = run_ours(mail_filter, messages)
    report_caught("ours", log_odds, labels)
    report_caught("bogofilter", run_bogofilter(messages), labels)
    counts = Counter(zip(labels, verdicts))
    for label in LABELS:
        tallies = [f"{counts[label, each]} {each}" for each in ("spam", "unsure", "ham")]
        print(f"our verdicts on {label}: {', '.join(tallies)}")
    megabytes = os.path.getsize("mail.json") / 1e6
    verdict = median_seconds(mail_filter["verdict"], [[raw] for raw in messages[:TIMED]])
    correction = median_seconds(mail_filter["correct"], tested[:TIMED])  # Last, since it learns.
    print(f"model {megabytes:.1f} MB; a verdict {verdict:.2f} s; a correction {correction:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", type=Path, help="the corpus")
    parser.add_argument("--seed", type=int, default=0, help="for the shuffle (default: 0)")
    arguments = parser.parse_args()
    if not shutil.which("bogofilter"):
        parser.error("bogofilter is not on the PATH")
    mail_filter = load_filter()
    corpus = read_corpus(arguments.directory)
    if len(corpus) <= LEARNT:
        parser.error(f"found {len(corpus)} messages in ham and spam folders: need over {LEARNT}")
    random.Random(arguments.seed).shuffle(corpus)
    start = Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        try:
            compare(mail_filter, corpus[:LEARNT], corpus[LEARNT:])
        finally:
            os.chdir(start)


if __name__ == "__main__":
    main()
