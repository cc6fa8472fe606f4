"""Accuracy on the test split, with nothing chosen on it, and the time that tuning takes."""

from statistics import fmean

import pandas
from bench_data import is_numeric
from bench_tools import accuracy, from_sklearn, nb, sklearn, timed, vectorizer
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

# The calls that suit these corpora. All others get MultinomialNB(features="rich").
CALLS = {"newsgroups": ("ComplementNB", "rich"), "korean": ("MultinomialNB", "letters")}


def grid_search(data, name, features):
    options = {"analyzer": "char_wb", "ngram_range": (1, 4)}
    counts = vectorizer(data, **(options if features == "letters" else {"ngram_range": (1, 2)}))
    pipeline = Pipeline([("counts", counts), ("nb", getattr(sklearn, name)())])
    return GridSearchCV(pipeline, {"nb__alpha": [1, 0.3, 0.1, 0.03, 0.01]})


def table_pipeline(data, model, scaler="passthrough"):
    """Fill in missing numbers with the mean, and one-hot the categories."""
    numeric = list(map(is_numeric, zip(*data.X)))
    numbers = Pipeline([("fill", SimpleImputer()), ("scale", scaler)])
    categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    others = [not each for each in numeric]
    columns = ColumnTransformer([("numbers", numbers, numeric), ("others", categories, others)])
    return Pipeline([("columns", columns), ("model", model)])


def as_frames(data):
    """Return the data as scikit-learn needs it, with NaN for a missing number."""
    frame = pandas.DataFrame(data.X + data.test_X)
    for j, column in enumerate(zip(*data.X)):
        if is_numeric(column):
            frame[j] = pandas.to_numeric(frame[j])
    return data._replace(X=frame[: len(data.X)], test_X=frame[len(data.X) :])


def report(data, what, learn):
    seconds, model = timed(learn, data.X, data.y)
    line = f"{data.name:16}{what:34}{accuracy(model.predict(data.test_X), data.test_y):7.3f}"
    if hasattr(model, "predict_log_proba"):
        rows = zip(model.predict_log_proba(data.test_X), data.test_y)
        labels = list(model.classes_)
        line += f"  log loss {-fmean(row[labels.index(label)] for row, label in rows):.3f}"
    print(f"{line}  in {seconds:.2f} s", flush=True)


def report_text(data):
    name, features = CALLS.get(data.name, ("MultinomialNB", "rich"))
    report(data, "fit", nb.MultinomialNB().fit)
    report(data, "tune", getattr(nb, name)(features=features).tune)
    report(data, "scikit-learn", from_sklearn(data, "MultinomialNB").fit)
    report(data, "scikit-learn, tuned", grid_search(data, name, features).fit)
    svm = make_pipeline(vectorizer(data, TfidfVectorizer), LinearSVC())
    report(data, "TF-IDF and LinearSVC", svm.fit)


def report_table(data):
    report(data, "fit", nb.MixedNB().fit)
    report(data, "tune", nb.MixedNB().tune)
    frames = as_frames(data)
    bayes = table_pipeline(data, sklearn.GaussianNB())
    report(frames, "scikit-learn's GaussianNB", bayes.fit)
    grid = {
        "model__var_smoothing": [1e-6, 1e-3, 0.01, 0.1, 0.3, 1],
        "columns__numbers__scale": ["passthrough", StandardScaler()],
    }
    report(frames, "scikit-learn's GaussianNB, tuned", GridSearchCV(bayes, grid).fit)
    logistic = table_pipeline(data, LogisticRegression(max_iter=1000), StandardScaler())
    report(frames, "logistic regression", logistic.fit)


def report_accuracy(data):
    if data.kind in ("text", "chinese"):
        report_text(data)
    else:
        report_table(data)
