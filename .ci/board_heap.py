"""Find the least heap in which a board's MicroPython does each job in the README's table.

    python .ci/board_heap.py BOARD_DIR CORPUS

BOARD_DIR is what build-board made. CORPUS is as for benchmark.py, with two classes.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bench_data import load

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
import naive_bayes as nb  # noqa: E402

README = (ROOT / "README.md").read_text(encoding="utf-8")
BUCKETS = re.search(r"(?s)from binascii import crc32\n.*?\n    return .*?\n", README)[0]

SENSORS = """
from nb_method import _Classifier, _Gaussian
model = _Classifier([_Gaussian(), _Gaussian(), _Gaussian()])
for i in range(3000):
    model.learn([20 + i % 2 * 5 + i % 97 / 50, 50 + i % 89 / 9, 1000 + i % 83 / 7], i % 2)
print(model.predict([26, 55, 1005]))
"""
CLASSIFY = """
right = total = 0
for line in open("test.txt"):
    label, text = line.split("\\t", 1)
    right += model.predict_one(prepare(text)) == label
    total += 1
print(right / total)
"""
LOAD = "from naive_bayes import NaiveBayes\nmodel = NaiveBayes.load('model.json')\nprepare = str\n"
SAVE = "model.learn_one('Call now to claim your free prize', label).save('new.json')\n"
LEARN = """
from naive_bayes import MultinomialNB, tokenize
model = MultinomialNB()
prepare = buckets
for line in open("train.txt"):
    label, text = line.split("\\t", 1)
    model.learn_one(buckets(text), label)
"""
JOBS = {
    "the method alone": SENSORS,
    "import": "import naive_bayes",
    "load 300 words and classify": LOAD + CLASSIFY,
    "then learn and save": LOAD + CLASSIFY + SAVE,
    "learn all, in buckets": BUCKETS + LEARN + CLASSIFY,
}


def prepare(folder, board, data):
    """Make the data, and the README's cuts of the module."""
    shutil.copy(nb.__file__, folder)
    for command in re.findall("^sed .*", README, re.MULTILINE):
        subprocess.run(command, shell=True, cwd=folder, check=True)
    subprocess.run([board / "mpy-cross", "nb_method.py"], cwd=folder, check=True)
    (folder / "nb_method.py").unlink()
    (folder / "naive_bayes.py").rename(folder / "whole.py")
    nb.MultinomialNB().fit(data.X, data.y).prune(300).save(folder / "model.json")
    for name, X, y in ("train.txt", data.X, data.y), ("test.txt", data.test_X, data.test_y):
        lines = [f"{label}\t{' '.join(text.split())}\n" for text, label in zip(X, y)]
        (folder / name).write_text("".join(lines), encoding="utf-8")


def least_heap(folder, board, code):
    """Return the size in KB below which the job first fails, and what it printed at that size."""
    result = None
    for kb in range(130, 0, -2):
        command = [board / "micropython", "-X", f"heapsize={kb}K", "-c", code]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            return result or sys.exit(done.stdout + done.stderr)
        result = kb, done.stdout.strip()


def main():
    board = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as name:
        prepare(Path(name), board, load(sys.argv[2]))
        for source in "whole.py", "lean.py":
            compiler = [board / "mpy-cross", source, "-o", "naive_bayes.mpy"]
            subprocess.run(compiler, cwd=name, check=True)
            for job, code in JOBS.items():
                kb, printed = least_heap(Path(name), board, code)
                print(f"{source:10}{job:30}{kb:4} KB  {printed}", flush=True)


if __name__ == "__main__":
    main()
