"""Find the least heap for each job in the README's table, and what the job leaves on its board.

    python .ci/board_heap.py BOARD_DIR CORPUS

BOARD_DIR is what build-board made. CORPUS is as for benchmark.py, with two classes.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bench_data import load
from readme_code import block, defined_by

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
import naive_bayes as nb  # noqa: E402

ESP8266, ESP32 = 35, 110  # KB


def classify(file, guess):
    return f"""
right = total = 0
for line in open("{file}"):
    label, text = line.split("\\t", 1)
    right += {guess} == label
    total += 1
print(right / total)
"""


def table_job(file):
    return f"""
import json
from nb_method import Classifier
classifier = Classifier.from_dict(json.load(open("{file}")))
""" + classify("table.txt", "classifier.predict(json.loads(text))")


FILTER = block("from nb_method") + classify("test.txt", "classifier.predict([words(text)])")
LOAD = "from naive_bayes import NaiveBayes\nmodel = NaiveBayes.load('300.json')\n"
SAVE = "model.learn_one('Call now to claim your free prize', label).save('new.json')\n"
LEARN = """
from naive_bayes import MultinomialNB
model = MultinomialNB()
for line in open("train.txt"):
    label, text = line.split("\\t", 1)
    model.learn_one(buckets(text), label)
"""
JOBS = {
    "200 words": (ESP8266, FILTER),
    "table, Gaussians": (ESP8266, table_job("gaussians.json")),
    "table, bins": (ESP8266, table_job("bins.json")),
    "300 words": (ESP32, LOAD + classify("test.txt", "model.predict_one(text)") + SAVE),
    "buckets": (
        ESP32,
        block("crc32") + LEARN + classify("test.txt", "model.predict_one(buckets(text))"),
    ),
}


def compile_both_sizes(folder, board):
    shutil.copy(nb.__file__, folder)
    subprocess.run(block("mpremote").splitlines()[0], shell=True, cwd=folder, check=True)
    for source in "nb_method.py", "naive_bayes.py":
        subprocess.run([board / "mpy-cross", source], cwd=folder, check=True)
        (folder / source).unlink()


def write_lines(path, texts, y):
    lines = [f"{label}\t{' '.join(text.split())}\n" for text, label in zip(texts, y)]
    path.write_text("".join(lines), encoding="utf-8")


def write_filters(folder, data):
    (folder / "words.py").write_text(block("def words"), encoding="utf-8")
    bags = map(defined_by("def words")["words"], data.X)
    nb.MultinomialNB().fit(bags, data.y).prune(200).save(folder / "model.json")
    nb.MultinomialNB().fit(data.X, data.y).prune(300).save(folder / "300.json")
    write_lines(folder / "train.txt", data.X, data.y)
    write_lines(folder / "test.txt", data.test_X, data.test_y)


def write_tables(folder):
    """Three numbers in seven classes, with enough rows for the most bins."""
    rng = random.Random(0)
    classes = [i % 7 for i in range(2100)]
    X = [[rng.gauss(c, 1), rng.gauss(-3 * c, 4), rng.gauss(1000, 1 + c)] for c in classes]
    y = list(map(str, classes))
    nb.GaussianNB().fit(X, y).save(folder / "gaussians.json")
    nb.MixedNB().fit(X, y).save(folder / "bins.json")
    write_lines(folder / "table.txt", map(json.dumps, X[:300]), y)


def run(folder, board, code, kb):
    """Return the last line that a job prints, or None if it fails."""
    command = [board / "micropython", "-X", f"heapsize={kb}K", "-c", code]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return None if done.returncode else done.stdout.splitlines()[-1]


def main():
    board = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compile_both_sizes(folder, board)
        write_filters(folder, load(sys.argv[2]))
        write_tables(folder)
        for job, (heap, code) in JOBS.items():
            right = run(folder, board, code, heap) or sys.exit(f"{job}: it fails in {heap} KB")
            least = heap  # Each search stops at its first failure, so a lucky size does not count.
            while run(folder, board, code, least - 1):
                least -= 1
            left = 0
            while run(folder, board, f"held = bytearray({left + 1} * 1024)\n{code}", heap):
                left += 1
            print(f"{job:18}{least:4} KB, leaving {left} of {heap}; {right} right", flush=True)


if __name__ == "__main__":
    main()
