"""Accuracy and the time to tune: on a text's test split, or a table's cross-validation folds."""

from statistics import fmean

import pandas
from bench_data import is_numeric
from bench_tools import accuracy, from_sklearn, nb, sklearn, timed, vectorizer
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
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


def as_frame(X):
    """Return rows as scikit-learn needs them, with NaN for a missing number."""
    frame = pandas.DataFrame(X)
    for j, column in enumerate(zip(*X)):
        if is_numeric(column):
            frame[j] = pandas.to_numeric(frame[j])
    return frame


def log_loss(model, X, y):
    """A probability counts as at least e⁻³⁵, so that one 0 does not make the mean infinite."""
    labels = list(model.classes_)
    rows = zip(model.predict_log_proba(X), y)
    return -fmean(max(row[labels.index(label)], -35) for row, label in rows)


def report(data, what, learn):
    seconds, model = timed(learn, data.X, data.y)
    line = f"{data.name:16}{what:34}{accuracy(model.predict(data.test_X), data.test_y):7.3f}"
    if hasattr(model, "predict_log_proba"):
        line += f"  log loss {log_loss(model, data.test_X, data.test_y):.3f}"
    print(f"{line}  in {seconds:.2f} s", flush=True)


def report_text(data):
    name, features = CALLS.get(data.name, ("MultinomialNB", "rich"))
    report(data, "fit", nb.MultinomialNB().fit)
    report(data, "tune", getattr(nb, name)(features=features).tune)
    report(data, "scikit-learn", from_sklearn(data, "MultinomialNB").fit)
    report(data, "scikit-learn, tuned", grid_search(data, name, features).fit)
    svm = make_pipeline(vectorizer(data, TfidfVectorizer), LinearSVC())
    report(data, "TF-IDF and LinearSVC", svm.fit)


def cross_validate(learn, X, y):
    """Return the mean error, log loss and seconds to learn, over three stratified folds."""

    def pick(rows, positions):
        return rows.iloc[positions] if hasattr(rows, "iloc") else [rows[i] for i in positions]

    folds = []
    for train, test in StratifiedKFold(3).split(X, y):
        seconds, model = timed(learn, pick(X, train), pick(y, train))
        test_X, test_y = pick(X, test), pick(y, test)
        error = 1 - accuracy(model.predict(test_X), test_y)
        folds.append((error, log_loss(model, test_X, test_y), seconds))
    return list(map(fmean, zip(*folds)))


def table_results(data):
    X, y = data.X + data.test_X, data.y + data.test_y  # They are already shuffled.
    frame = as_frame(X)
    grid = {
        "model__var_smoothing": [1e-9, 1e-6, 1e-3, 0.01, 0.1, 0.3, 1],
        "columns__numbers__scale": ["passthrough", StandardScaler()],
    }
    bayes = table_pipeline(data, sklearn.GaussianNB())
    logistic = table_pipeline(data, LogisticRegression(max_iter=1000), StandardScaler())
    return {
        "fit": cross_validate(nb.MixedNB().fit, X, y),
        "tune": cross_validate(nb.MixedNB().tune, X, y),
        "scikit-learn's GaussianNB, tuned": cross_validate(GridSearchCV(bayes, grid).fit, frame, y),
        "logistic regression": cross_validate(logistic.fit, frame, y),
    }


def print_results(name, results):
    for what, (error, loss, seconds) in results.items():
        figures = f"error {error:.3f}  log loss {loss:.3f}  in {seconds:.2f} s"
        print(f"{name:16}{what:34}{figures}", flush=True)


def report_accuracy(datasets):
    tables = []
    for data in datasets:
        if data.kind in ("text", "chinese"):
            report_text(data)
        else:
            tables.append(table_results(data))
            print_results(data.name, tables[-1])
    if tables:
        means = {what: map(fmean, zip(*[each[what] for each in tables])) for what in tables[0]}
        print_results(f"mean of {len(tables)}", means)
