"""What the benchmark's parts share: the module under test, its peers, and a stopwatch."""

import sys
import time
from pathlib import Path

from bench_data import is_numeric
from river import feature_extraction
from river import naive_bayes as river
from sklearn import naive_bayes as sklearn
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
import naive_bayes as nb  # noqa: E402


def model_names(data):
    by_kind = {"numbers": ["GaussianNB"], "categories": ["CategoricalNB"], "mixed": ["MixedNB"]}
    return by_kind.get(data.kind, ["MultinomialNB", "ComplementNB", "BernoulliNB"])


def ours(data, name, module=nb):
    if name != "MixedNB":
        return getattr(module, name)()
    numeric = map(is_numeric, zip(*data.X[:99]))
    models = [module.GaussianNB() if each else module.CategoricalNB() for each in numeric]
    return module.MixedNB(dict(enumerate(models)))


def vectorizer(data, make=CountVectorizer, **options):
    """scikit-learn cannot split Chinese, so there it gets characters and pairs, as we take."""
    if data.kind == "chinese":
        return make(**{"analyzer": "char", "ngram_range": (1, 2), **options})
    return make(**options)


def from_sklearn(data, name):
    model = getattr(sklearn, name)()
    if data.kind == "numbers":
        return model
    return make_pipeline(OrdinalEncoder() if data.kind == "categories" else vectorizer(data), model)


def from_river(data, name):
    model = getattr(river, name)()
    if data.kind == "chinese":
        return feature_extraction.BagOfWords(tokenizer=list, ngram_range=(1, 2)) | model
    return feature_extraction.BagOfWords() | model if data.kind == "text" else model


def timed(function, *args):
    start = time.perf_counter()
    result = function(*args)
    return time.perf_counter() - start, result


def accuracy(guesses, y):
    return sum(guess == label for guess, label in zip(guesses, y)) / len(y)
