"""Accuracy on the test split, with nothing chosen on it, and the time that tuning takes."""

from statistics import fmean

from bench_tools import accuracy, from_sklearn, model_names, nb, ours, sklearn, timed, vectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

# The calls that suit these corpora. All others get MultinomialNB(features="rich").
CALLS = {"newsgroups": ("ComplementNB", "rich"), "korean": ("MultinomialNB", "letters")}


def grid_search(data, name, features):
    options = {"analyzer": "char_wb", "ngram_range": (1, 4)}
    counts = vectorizer(data, **(options if features == "letters" else {"ngram_range": (1, 2)}))
    pipeline = Pipeline([("counts", counts), ("nb", getattr(sklearn, name)())])
    return GridSearchCV(pipeline, {"nb__alpha": [1, 0.3, 0.1, 0.03, 0.01]})


def log_loss(model, data):
    rows = zip(model.predict_log_proba(data.test_X), data.test_y)
    return -fmean(row[model.classes_.index(label)] for row, label in rows)


def report_accuracy(data):
    def right(model):
        return accuracy(model.predict(data.test_X), data.test_y)

    name = model_names(data)[0]
    results = {"ours, default": right(ours(data, name).fit(data.X, data.y))}
    if data.kind != "mixed":
        results["scikit-learn, default"] = right(from_sklearn(data, name).fit(data.X, data.y))
    is_text = data.kind in ("text", "chinese")
    name, features = CALLS.get(data.name, ("MultinomialNB", "rich"))
    tuned = getattr(nb, name)(features=features) if is_text else nb.MixedNB()
    seconds, _ = timed(tuned.tune, data.X, data.y)
    results["ours, tuned"] = right(tuned)
    results["ours, tuned: log loss"] = log_loss(tuned, data)
    results["ours, tuned: seconds"] = seconds
    if is_text:
        seconds, search = timed(grid_search(data, name, features).fit, data.X, data.y)
        results["scikit-learn, tuned"] = right(search)
        results["scikit-learn, tuned: seconds"] = seconds
        svm = make_pipeline(vectorizer(data, TfidfVectorizer), LinearSVC())
        results["TF-IDF and LinearSVC"] = right(svm.fit(data.X, data.y))
    for what, figure in results.items():
        print(f"{data.name:22}{what:30}{figure:9.3f}", flush=True)
