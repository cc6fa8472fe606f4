# SPDX-License-Identifier: MIT-0
"""Naive Bayes classifiers for text and tables, in one file with no dependencies.

    >>> spam_filter = MultinomialNB().fit(
    ...     ["win cash now", "cash prize", "lunch at noon", "see you now"],
    ...     ["spam", "spam", "ham", "ham"])
    >>> spam_filter.predict(["Win a prize!", "Lunch now?"])
    ['spam', 'ham']

Which class y does a sample x belong to? Bayes' rule turns the question round:

    P(y | x) = P(y) P(x | y) / P(x)

P(x | y) cannot be counted, since most samples occur only once. The naive step is to suppose that
the features x_j are independent given the class, so that P(x | y) = Π_j P(x_j | y). A long product
underflows, so we add logs. P(x) is the same for every class, so we drop it and normalise later:

    score(y) = log P(y) + Σ_j log P(x_j | y)

Learning picks the probabilities under which the training set is most likely: it maximises
L = Σ_i log P(x_i, y_i). That sum falls apart into one small problem for each class and feature,
like this one. Ten draws from an urn give seven black balls. If θ is the chance of black, then
L = 7 log θ + 3 log(1 − θ), and dL/dθ = 7/θ − 3/(1 − θ) is zero at θ = 7/10. With more colours,
under Σθ = 1, the answer is still count / total. So learning is counting.

But then a count of 0 is a probability of 0, and one word would veto a class whatever the others
say. Smoothing adds α imagined observations of each outcome; with α = 1, black gets 8/12:

    >>> draws = [["black"]] * 7 + [["white"]] * 3
    >>> for alpha in (0, 1):
    ...     print(MultinomialNB(alpha).fit(draws, ["urn"] * 10).parameters("urn")["black"])
    0.7
    0.6666666666666666

The models differ only in P(x_j | y):

    MultinomialNB   text, by how often each word occurs: the first to try
    ComplementNB    text with many classes, or classes of unequal size
    BernoulliNB     short text or yes/no features, by which words occur and which do not
    CategoricalNB   rows of categories
    GaussianNB      rows of numbers
    MixedNB         rows with columns of any of these kinds

The method leaves some choices open:
* A number is scored by the normal density. The cumulative area, which some tutorials use, favours
  whichever class has the lowest mean.
* A variance has a floor, or a class that showed one value would rule out every other. The floor
  comes from its own column, so units do not matter, and is too low to touch ordinary data. A column
  that holds one value throughout cannot tell classes apart, and casts no vote. A class with no
  value in a column takes the column's overall mean and variance, for want of its own.
* Unseen words and categories cast no vote. unseen="smooth" gives them the estimate for a count of
  0 instead, which leans toward the class that has seen least and is usually less accurate.
* Missing cells are left out. Summed over all that it might hold, a cell's probability is 1.
* With α = 0, what a class never showed is impossible: a score of −inf, a probability of exactly 0.
  What is undefined (0/0, a zero variance, every class impossible) is a ValueError, never a NaN.
* Ties go to the first label in classes_, not to whichever happened to be learnt first.
"""
# The mathematics comes first, and all from "Keeping counts" on can be skipped. To port the method,
# add _Column.summarize, which counts, and _Voter.votes, which turns a sample into terms.

import json
import os
import sys
from math import exp, inf, log, nan, pi

__version__ = "1.1.0"
__all__ = ["BernoulliNB", "CategoricalNB", "ComplementNB", "Explanation", "GaussianNB", "MixedNB",
           "MultinomialNB", "NaiveBayes", "tokenize"]

# MicroPython never calls this: it reads const(True) as True, and drops the code it cannot use.
const: "Any" = lambda _: False
_MICROPYTHON = const(True)
if not _MICROPYTHON:  # These names serve annotations, which MicroPython never evaluates.
    from collections.abc import Iterable, Mapping
    from typing import Any, Literal, Optional, TypeVar, Union

    Label = Any  # a str, int, bool or float, given back as it came; so are words and column names
    Samples = Iterable[Any]
    Weights = Optional[Iterable[float]]
    Priors = Union[None, Literal["uniform"], Mapping[Label, float]]
    Unseen = Literal["ignore", "smooth"]
    Path = Union[str, os.PathLike[str]]
    Self = TypeVar("Self", bound="NaiveBayes")
    Floats = list[float]  # one for each class
    Pairs = list[tuple[float, float]]  # (count, total) for each class
    Counts = dict[Label, float]
    Items = list[Any]
    Data = dict[Any, Any]


# ==== Bayes' rule =================================================================================
def _score(log_prior: Floats, votes: Samples) -> Any:
    # score(y) = log P(y) + Σ_j log P(x_j | y). Each feature casts a vote, as in
    # ("cash", 2, [2 log φ_ham, 2 log φ_spam]). n, the number of terms, is only for calibration.
    scores, n = log_prior, 0
    for _, count, terms in votes:
        if terms:
            scores, n = [score + term for score, term in zip(scores, terms)], n + count
    return scores, n

def _log_posterior(scores: Floats) -> Floats:
    # P(y | x) = exp(score(y) − top) / Σ_k exp(score(k) − top), as logs. top, the highest score,
    # cancels out. It is there so that the sum cannot underflow to 0.
    top = max(scores)
    log_sum = log(sum([exp(score - top) for score in scores]))
    return [score - top - log_sum for score in scores]

def _prior(m: Counts, priors: Any) -> Floats:
    # P(y) = m_y / Σ m, where m_y counts the samples of class y, or is 1 for all, or is given.
    given = m if priors is None else dict.fromkeys(m, 1) if priors == "uniform" else dict(priors)
    weights: Items = list(map(given.get, sorted(m)))
    _require(None not in weights and any(weights), "priors must cover {}, not all 0", list(m))
    total = sum(weights)
    return [m_y / total for m_y in weights]


class NaiveBayes:
    """What all the models share: counts by class, and Bayes' rule over them.

    X is any iterable of samples, y their labels, and sample_weight how many samples each stands
    for. `priors` is None to learn P(y), "uniform", or {label: weight}. Settings are attributes, and
    a change needs no refit. A call that fails leaves the model as it was.
    """

    _TYPE = _KIND = _SETTINGS = ""  # the name it is saved under, what it counts, its arguments

    def __init__(self) -> None:
        self._tally = _Tally([])
        self._calibration: Any = None

    @property
    def classes_(self) -> list[Label]:
        """The labels, sorted: the order of every row of results."""
        return sorted(self._tally.samples)

    def fit(self: Self, X: Samples, y: Samples, sample_weight: Weights = None) -> Self:
        """Learn from scratch."""
        tally = _Tally([]).count(self, X, y, sample_weight)
        _require(tally.samples, "nothing to learn: X is empty, or every weight is 0")
        self._tally, self._calibration = tally, None
        return self

    def partial_fit(self: Self, X: Samples, y: Samples, *, sample_weight: Weights = None) -> Self:
        """Learn more, new labels, words and categories included. Any batching equals one fit."""
        self._tally.add(self._tally.count(self, X, y, sample_weight))
        return self

    def learn_one(self: Self, x: Any, y: Label) -> Self:
        """Learn one more sample."""
        return self.partial_fit([x], [y])

    def forget(self: Self, X: Samples, y: Samples, *, sample_weight: Weights = None) -> Self:
        """Unlearn samples. Impossible counts are refused, and so is any Gaussian column."""
        self._tally = self._tally.less(self._tally.count(self, X, y, sample_weight))
        return self

    def merge(self: Self, other: Self) -> Self:
        """Return a new model that knows what both do. Their type and settings must agree."""
        ours, theirs = _settings(self), _settings(other)
        _require(ours == theirs, "cannot merge {} with {}", ours, theirs)
        merged = _build(type(self), ours)
        merged._tally = self._tally.plus(other._tally)
        return merged

    def calibrate(self: Self, X: Samples, y: Samples) -> Self:
        """Soften the probabilities to suit held-out samples. Labels and scores stay the same."""
        scorer = _scorer(self)
        self._calibration = _softness(_zip(_each(scorer.score, X), _each(scorer.index, y)))
        return self

    def predict(self, X: Samples) -> list[Label]:
        """Return the most probable label for each sample."""
        return _each(_scorer(self).label, X)

    def predict_proba(self, X: Samples) -> list[Floats]:
        """Return P(y | x) for each sample and class."""
        return [list(map(exp, row)) for row in NaiveBayes.predict_log_proba(self, X)]

    def predict_log_proba(self, X: Samples) -> list[Floats]:
        """Return log P(y | x) for each sample and class."""
        s, each = self._calibration, _each(_scorer(self).score, X)
        return [_log_posterior(_soften(scores, n, s) if s else scores) for scores, n in each]

    def predict_joint_log_proba(self, X: Samples) -> list[Floats]:
        """Return score(y), the log of P(x, y), for each sample and class."""
        return [scores for scores, _ in _each(_scorer(self).score, X)]

    def predict_one(self, x: Any) -> Label:
        """Return the most probable label for one sample."""
        return _scorer(self).label(x)

    def predict_proba_one(self, x: Any) -> Counts:
        """Return {label: P(y | x)} for one sample."""
        return dict(zip(sorted(self._tally.samples), NaiveBayes.predict_proba(self, [x])[0]))

    def score(self, X: Samples, y: Samples) -> float:
        """Return the accuracy: the share of labels that predict gets."""
        scorer = _scorer(self)
        right = _each(lambda xy: scorer.label(xy[0]) == _label(xy[1], scorer.labels), _zip(X, y))
        _require(right, "no samples to score")
        return right.count(True) / len(right)

    def explain(self, x: Any) -> "Explanation":
        """Return the evidence for one sample's label against the runner-up. Try printing it."""
        return Explanation(_scorer(self), _sample(x))

    def prior(self, label: Label) -> float:
        """Return P(y)."""
        return _scorer(self).priors[_scorer(self).index(label)]

    def parameters(self, label: Label) -> Data:
        """Return {word: φ}, or {column: (mean, variance) or {value: p} or {word: φ}} for tables."""
        k, voters = _scorer(self).index(label), _scorer(self).voters
        table = {v.name: v.estimates(k, isinstance(v.model, ComplementNB)) for v in voters}
        return dict(table.get(None, table))

    def to_dict(self) -> Data:
        """Return the settings and counts as plain data, in the format that the README gives."""
        return _dump(self)

    @classmethod
    def from_dict(cls: type[Self], d: Data) -> Self:
        """Rebuild a model from what to_dict gave, or raise a ValueError."""
        return _restore(cls, dict, d)

    def save(self, path: Path) -> None:
        """Write the model as JSON, replacing any old file atomically."""
        _write(realpath(path), _dump(self))

    @classmethod
    def load(cls: type[Self], path: Path) -> Self:
        """Read a model that save wrote. The file is only data: loading runs no code from it."""
        with open(path, "rb") as file:
            return _restore(cls, json.load, file)


# ==== The likelihoods =============================================================================
class _Counting(NaiveBayes):
    # A subclass gives _phi: one word's φ in each class, from the number V of known words and
    # pairs of (its count, the class's total). Unless overridden, its term is log φ.
    _KIND, _SETTINGS = "words", "alpha priors unseen"

    def __init__(self, alpha: float = 1.0, *, priors: Priors = None, unseen: Unseen = "ignore"):
        super().__init__()
        self.alpha, self.priors, self.unseen = alpha, priors, unseen

    def _term(self: Any, pairs: Pairs, V: int, alpha: float) -> Floats:
        return _logs(self._phi(pairs, V, alpha))


class _WordModel(_Counting):
    def top_features(self, label: Label, n: int = 10) -> list[tuple[Label, float]]:
        """Return the n words that most mark a label: [(word, log(φ in it / φ in all the rest))]."""
        k, (voter,) = _scorer(self).index(label), _scorer(self).voters
        own, rest = voter.estimates(k, False), voter.estimates(k, True)
        logs = zip(own, _logs(own.values()), _logs(map(rest.get, own)))
        return _best({w: here - there for w, here, there in logs if own[w] or rest[w]}, n)

    def prune(self: Self, n: int) -> Self:
        """Keep the n words that tell most about the label, and skip others until the next fit."""
        (voter,) = _scorer(self).voters
        best = _best({word: _information(voter.of(word)) for word in voter.vocabulary}, n)
        closed = _Column(None, voter.kind, voter.column.form, set(dict(best)))
        self._tally = _Tally([closed]).add(self._tally)
        return self


class MultinomialNB(_WordModel):
    """Naive Bayes on how often words occur in text, tokens, {token: count} or a vector of counts.

    Class y has used n_y words, n_wy of them were w, and V words are known. Each w adds log φ_wy:

        φ_wy = (n_wy + α) / (n_y + αV)
    """

    _TYPE = "MultinomialNB"

    def _phi(self, pairs: Pairs, V: int, alpha: float) -> Floats:
        # A text is a run of throws of its class's die, which has a face for each word. The number
        # of orders that the words could come in is the same for every class, and is left out.
        return [(n_wy + alpha) / (n_y + alpha * V) for n_wy, n_y in pairs]


class ComplementNB(MultinomialNB):
    """Naive Bayes in which a word speaks for a class by being rare elsewhere (Rennie et al., 2003).

    Each word adds −log φ, φ being the multinomial estimate over all classes but y. No prior; α > 0.
    """

    _TYPE, _SETTINGS = "ComplementNB", "alpha"

    def __init__(self, alpha: float = 1.0):
        super().__init__(alpha)

    def _term(self, pairs: Pairs, V: int, alpha: float) -> Floats:
        # There is about as much text elsewhere for every y, so small classes are not put at a loss.
        n_w, n = map(sum, zip(*pairs))
        elsewhere = [(n_w - n_wy, n - n_y) for n_wy, n_y in pairs]
        return [-log(phi) for phi in self._phi(elsewhere, V, alpha)]


class BernoulliNB(_WordModel):
    """Naive Bayes on which words occur and which do not. Samples are as for MultinomialNB.

    Of class y's m_y samples, m_wy held w. A known word adds log φ if present, else log(1 − φ):

        φ_wy = (m_wy + α) / (m_y + 2α)
    """

    _TYPE, _KIND = "BernoulliNB", "presence"

    def _phi(self, pairs: Pairs, V: int, alpha: float) -> Floats:
        # A text is one toss of a coin for each known word, and a coin has two sides to smooth.
        return [(m_wy + alpha) / (m_y + 2 * alpha) for m_wy, m_y in pairs]

    def _term(self, pairs: Pairs, V: int, alpha: float) -> Floats:
        # Rather than visit every word, start from an empty text and let x's words swap terms:
        #     log P(x | y) = Σ_{all w} log(1 − φ_wy) + Σ_{w in x} (log φ_wy − log(1 − φ_wy))
        present, absent = _logs(self._phi(pairs, V, alpha)), self._absent(pairs, V, alpha)
        return [a - b for a, b in zip(present, absent)]

    def _absent(self, pairs: Pairs, V: int, alpha: float) -> Floats:
        # log(1 − φ), as the estimate for the coin's other side, which stays exact near φ = 1. At
        # φ = 1 (α = 0 only) the swap would be inf − inf, so the word gets 0 and is "needed" below.
        tails = self._phi([(_minus(m_y, m_wy), m_y) for m_wy, m_y in pairs], V, alpha)
        return [log(p or 1) for p in tails]

    def _empty_text(self, counts: Counts, m_y: float, V: int, alpha: float) -> Any:
        # One class's Σ_{all w} log(1 − φ), and the words without which a text is impossible.
        times = _add({0: V - len(counts)}, list(counts.values()), 1)  # {m_wy: how many words}
        logs = self._absent([(m_wy, m_y) for m_wy in times], V, alpha)
        needed = set() if alpha else {w for w in counts if not _minus(m_y, counts[w])}
        return sum(sorted([n * each for n, each in zip(times.values(), logs)])), needed


class CategoricalNB(_Counting):
    """Naive Bayes on rows of strings, ints, bools or floats. None, NaN and blank are missing.

    Of class y's samples, M had a value in column j, and in N it was v:

        P(x_j = v | y) = (N + α) / (M + β)
    """

    _TYPE, _KIND, _SETTINGS = "CategoricalNB", "categories", "alpha beta priors unseen"

    def __init__(self, alpha: float = 1.0, *, beta: Optional[float] = None, priors: Priors = None,
                 unseen: Unseen = "ignore"):
        super().__init__(alpha, priors=priors, unseen=unseen)
        self.beta = beta

    def _phi(self, pairs: Pairs, V: int, alpha: float) -> Floats:
        # A column is a die with V faces. The estimates sum to 1 only if β = αV, the default.
        beta = alpha * V if self.beta is None else self.beta
        return [(N + alpha) / (M + beta) for N, M in pairs]


class GaussianNB(NaiveBayes):
    """Naive Bayes on rows of numbers. None, NaN, blank, NA, N/A, null and ? are missing.

    In each column, a class has a bell curve with the mean μ and variance σ² of its own values:

        log P(x_j | y) = −½ log(2πσ²) − (x_j − μ)² / 2σ²

    With v = var_smoothing, σ² is at least v × max(W, v × T), where W is the column's average
    variance within a class and T its variance over all classes.
    """

    _TYPE, _KIND, _SETTINGS = "GaussianNB", "numbers", "var_smoothing priors"

    def __init__(self, *, var_smoothing: float = 1e-6, priors: Priors = None):
        super().__init__()
        self.var_smoothing, self.priors = var_smoothing, priors

    def _normals(self, classes: Items) -> Pairs:
        # From each class's (n, μ, σ²), the (μ, σ²) to use. A floor from T alone would let one
        # distant class blur the rest; T is there for when W is 0.
        n, mean, T = _pool(classes)
        v, W = self.var_smoothing, sum([m / n * sigma2 for m, _, sigma2 in classes if m])
        floor = v * max(W, v * T)
        return [(mu, max(sigma2, floor)) if m else (mean, T) for m, mu, sigma2 in classes]

    def _bells(self, classes: Items) -> Items:
        # (−½ log 2πσ², μ, 2σ²) for each class. If all are one spike, the column is constant.
        bells = [(-0.5 * log(2 * pi * sigma2) if sigma2 else inf, mu, 2 * sigma2)
                 for mu, sigma2 in self._normals(classes)]
        return bells if bells[0][2] or len(set(bells)) > 1 else []

def _gaussian(xs: Samples, bells: Samples) -> Floats:  # log P(x_j | y) for each x_j and its bell
    return [peak - (x - mu) * (x - mu) / spread
            for x, (peak, mu, spread) in zip(xs, bells) if x == x]  # A missing x is NaN.

def _pool(groups: Samples) -> Any:
    # The (n, μ, σ²) of groups of numbers taken together, from their own. A lone x is (1, x, 0).
    # L is highest at μ = Σx / n and σ² = Σ(x − μ)² / n. Both can be built up a group at a time: if
    # two groups make up shares p and q of the whole, and their means differ by δ, the variance is
    # p σ₁² + q σ₂² + p q δ² (Chan et al., 1979). Σx² / n − μ² would lose every digit on timestamps.
    n, mean, variance = 0, 0.0, 0.0
    for size, mu, sigma2 in groups:
        if size and mu == mu:  # A missing x is NaN.
            p, q, delta = n / (n + size), size / (n + size), mu - mean
            n += size
            mean += q * delta
            variance = p * variance + q * sigma2 + p * q * delta * delta
    return n, mean, variance


class MixedNB(NaiveBayes):
    """Naive Bayes on rows of anything: the columns' log-likelihoods add, and the prior counts once.

    `columns` maps a name or position to a model, which only lends its settings, as in
    {"age": GaussianNB(), "note": MultinomialNB()}. A row's other columns are ignored.
    """

    _TYPE, _SETTINGS = "MixedNB", "columns priors"

    def __init__(self, columns: Mapping[Label, NaiveBayes], *, priors: Priors = None):
        super().__init__()
        self.columns, self.priors = columns, priors


# ==== Choosing words, calibrating and explaining ==================================================
def _information(pairs: Pairs) -> float:
    # I = Σ_e Σ_y P(e, y) log(P(e | y) / P(e)), over the events "this word" and "not this word".
    n_w, n = map(sum, zip(*pairs))
    terms = [n_ey / n * log(n_ey / n_y * n / n_e) for n_wy, n_y in pairs
             for n_ey, n_e in ((n_wy, n_w), (n_y - n_wy, n - n_w)) if n_ey > 0 and n_e > 0]
    return round(sum(terms), 14)  # so that rounding error does not break a tie

def _soften(scores: Floats, n: float, s: float) -> Floats:
    # Real features are not independent. Their evidence is counted many times over, which seldom
    # changes the winner but drives probabilities toward 0 and 1. So let n terms count as s at most.
    share = min(1, s / max(n, 1))
    return [score * share for score in scores]

def _softness(held_out: Samples) -> float:
    # The s of least log loss, −Σ log P(y | x). The loss may dip more than once, so try 4¹⁵ down to
    # 4⁻¹⁵, then ever finer steps round the best. No s helps a sample whose label is impossible.
    usable = [(scores, n, y) for (scores, n), y in held_out if scores[y] > -inf]
    _require(usable, "no samples to calibrate on, or none whose label is possible")
    loss = lambda s: -sum([_log_posterior(_soften(scores, n, s))[y] for scores, n, y in usable])
    s, step = 1.0, 4.0
    for reach in 15, 2, 2, 2, 2, 2:
        s, step = min([s * step**i for i in range(reach, -reach - 1, -1)], key=loss), step**(1 / 3)
    return s


class Explanation:
    """Why `label` beat `against`, the runner-up (None if there is only one class).

    `baseline` is the log-odds before the sample's own features. `evidence` is [(feature,
    log-odds)], strongest first. Together they sum to score(label) − score(against). `unseen` lists
    the features that cast no vote. A feature is a word, a column, or (column, word) in MixedNB.
    """

    def __init__(self, scorer: Any, x: Any):
        ranks = _best(dict(enumerate(scorer.score(x)[0])), 2)
        a, b = ranks[0][0], ranks[-1][0]
        self.label, self.against = scorer.labels[a], None if a == b else scorer.labels[b]
        odds: Counts = {None: scorer.start[a] - scorer.start[b]}
        self.unseen: list[Label] = []
        for feature, _, term in scorer.votes(scorer.read(x)):
            if term:
                _add(odds, [feature], term[a] - term[b])
            else:
                self.unseen.append(feature)
        self.baseline = odds.pop(None)
        self.evidence = sorted(odds.items(), key=lambda item: (-abs(item[1]), str(item[0])))
        self.unseen.sort(key=str)

    def __repr__(self) -> str:
        text = f"{self.label!r} against {self.against!r}, in log-odds:"
        for name, odds in [("(baseline)", self.baseline)] + self.evidence:
            bar = "-+"[odds > 0] * round(min(4 * abs(odds), 20))
            text += f"\n{odds:+9.2f} {bar:<20} {name}"
        return f"{text}\nno vote: {self.unseen}" if self.unseen else text


# ==== Keeping counts ==============================================================================
class _Tally:
    # All that a model has learnt. A word model is a table with one column, named None.
    def __init__(self, columns: Items, samples: Any = ()):
        self.columns, self.samples = columns, dict(samples)  # samples is {y: m_y}
        self.scorer: Any = None  # a cache, dropped whenever the counts change

    def __getstate__(self) -> Data:
        return dict(self.__dict__, scorer=None)

    def count(self, model: Any, X: Samples, y: Samples, weights: Weights) -> "_Tally":
        # Count samples into a new tally of the same shape, so that a fault spoils nothing.
        _settings(model, self.columns)
        new, pairs = _Tally(list(map(_Column.blank, self.columns))), _zip(X, y)
        batches: Data = {}  # {y: [(weight, cells), ...]}
        read: Any = None
        weighted = enumerate(pairs) if weights is None else _zip(weights, pairs)
        for i, (weight, (x, label)) in enumerate(weighted):  # With no weights, weight is a filler.
            try:
                if not (weight := 1 if weights is None else _amount(weight, "a weight")):
                    continue
                if not read:
                    new.columns = new.columns or _columns(model, x := _sample(x))
                    read = _reader(model, new.columns, True)
                if type(label) not in (str, int, bool) or label not in batches:
                    label = _label(label, batches or new.samples or self.samples)
                batches.setdefault(label, []).append((weight, read(x)))
            except _FAULTS as error:
                raise ValueError(f"sample {i}: {error}") from None
            if len(batches[label]) == _BATCH:
                new.learn(label, batches.pop(label))
        for label, rows in batches.items():
            new.learn(label, rows)
        return new

    def learn(self, label: Label, rows: Items) -> None:
        weights, table = zip(*rows)
        for column, cells in zip(self.columns, zip(*table)):
            quick = not _MICROPYTHON and _quick_summary(column, cells, weights)
            column.add(label, quick or column.summarize(cells, weights))
        _add(self.samples, [label], sum(weights))

    def add(self, other: "_Tally") -> "_Tally":
        self.columns, self.scorer = self.columns or list(map(_Column.blank, other.columns)), None
        for column, more in zip(self.columns, other.columns):
            column.accept(more.form, True)
            for label, summary in more.classes.items():
                column.add(label, summary)
        _add(self.samples, other.samples, 1)
        return self

    def plus(self, other: "_Tally") -> "_Tally":
        a, b = [[(c.name, c.closed and c.vocabulary) for c in t.columns] for t in (self, other)]
        _require(a == b or not a or not b, "cannot merge: columns or closed vocabularies differ")
        for label in other.samples:
            _label(label, self.samples)
        return _Tally([]).add(self).add(other)

    def less(self, other: "_Tally") -> "_Tally":
        samples = _less(self.samples, other.samples)
        left = list(map(_Column.less, self.columns, other.columns, [samples] * len(self.columns)))
        return _Tally(left if samples or (left and left[0].closed) else [], samples)


class _Column:
    # A summary of one column for each class: (n, μ, σ²), or ({word: count}, total). The total is
    # the sum of the counts or, for the kind "presence", the number of samples. The form of a column
    # of words is "tokens", "text" once it has learnt raw text, or "vectors of length N".
    def __init__(self, name: Label, kind: str, form: str = "", closed: Any = None):
        self.name, self.kind, self.form, self.closed = name, kind, form, closed is not None
        self.vocabulary: set[Label] = closed or set()
        self.classes: Data = {}

    def blank(self) -> "_Column":
        return _Column(self.name, self.kind, self.form, self.vocabulary if self.closed else None)

    def accept(self, form: str, learning: bool) -> None:
        if learning and (not self.form or (form, self.form) == ("text", "tokens")):
            self.form = form
            if form.startswith("vectors"):  # Their positions are a closed vocabulary.
                self.vocabulary, self.closed = set(range(int(form.split()[-1]))), True
        fine = form in ("", self.form) or not self.form or (form, self.form) == ("tokens", "text")
        _require(fine, "got {}, but learnt from {}", form, self.form)

    def words(self, cell: Any) -> Any:
        # A cell's words as a list, a set or {word: count}. A category is a text of one word.
        if cell is None or self.kind == "categories":
            return None if _missing(cell) else [cell]
        words = tokenize(cell) if isinstance(cell, str) else cell
        return set(words) if self.kind == "presence" else words

    def summarize(self, cells: Any, weights: Any) -> Any:
        if self.kind == "numbers":
            return _pool(zip(weights, cells, [0] * len(cells)))
        counts: Counts = {}
        samples = 0
        for words, weight in zip(map(self.words, cells), weights):
            if words is not None:
                _add(counts, words, weight)
                samples += weight
        return counts, samples

    def add(self, label: Label, summary: Any) -> None:
        if self.kind == "numbers":
            self.classes[label] = _pool((self.classes.get(label, (0, 0, 0)), summary))
            return
        (mine, total), (counts, samples) = self.classes.get(label, ({}, 0)), summary
        if self.closed:
            counts = {word: n for word, n in counts.items() if word in self.vocabulary}
        self.vocabulary.update(counts)
        total += samples if self.kind == "presence" else sum(counts.values())
        self.classes[label] = _add(mine, counts, 1), total

    def less(self, other: "_Column", samples: Counts) -> "_Column":
        _require(self.kind != "numbers", "a Gaussian cannot forget: rounding cannot be undone")
        new, lost = self.blank(), set() if self.closed else other.vocabulary
        for y, (counts, total) in self.classes.items():
            if y in other.classes:
                gone, n = other.classes[y]
                counts, total = self.check(_less(counts, gone), _minus(total, n), samples.get(y, 0))
            if y in samples:
                new.classes[y], lost = (counts, total), lost.difference(counts)
        new.vocabulary = self.vocabulary - lost
        return new

    def check(self, counts: Counts, total: float, m: float) -> Any:
        # A class's summary, unless m samples could not have given it these counts.
        if self.kind != "presence":
            total = sum(counts.values())  # afresh, or a large count's rounding would linger
        most = max(counts.values(), default=0) if self.kind == "presence" else total
        limit = inf if m and self.kind == "words" else m
        _require(min(_minus(total, most), _minus(limit, total)) >= 0, "impossible counts result")
        return counts, total

def _columns(model: Any, x: Any) -> Items:
    # Empty columns for a model, by kind and then name. A plain table has those of the row x.
    if isinstance(model, _WordModel):
        return [_Column(None, model._KIND)]
    models = model.columns if isinstance(model, MixedNB) else dict.fromkeys(_row(x), model)
    _require(MixedNB not in map(type, models.values()), "a column cannot be a MixedNB")
    columns = [_Column(_name(name), each._KIND) for name, each in models.items()]
    return sorted(columns, key=lambda column: (column.kind, _order(column.name)))

def _add(counts: Any, words: Any, weight: float) -> Any:
    for word, n in words.items() if isinstance(words, dict) else zip(words, [1] * len(words)):
        counts[word] = counts.get(word, 0) + n * weight
    return counts

def _less(counts: Counts, taken: Counts) -> Counts:
    left = counts.copy()
    for key, n in taken.items():
        if rest := _minus(left.pop(key, 0), n):
            _require(rest > 0, "cannot forget more of {!r} than was learnt", key)
            left[key] = rest
    return left

def _minus(a: float, b: float) -> float:
    # a − b, except that fractional counts which agree to within rounding cancel.
    return 0 if isinstance(a - b, float) and abs(a - b) <= _CANCEL * b else a - b


# ==== Scoring =====================================================================================
class _Voter:
    # One column's counts, and the model that lends it settings: together, its terms in a score.
    def __init__(self, model: Any, column: Any, labels: Items):
        self.model = model.columns[column.name] if model._TYPE == "MixedNB" else model
        self.column, self.name, self.kind = column, column.name, column.kind
        self.vocabulary, self.classes = column.vocabulary, list(map(column.classes.get, labels))
        self.V_alpha = len(self.vocabulary), getattr(self.model, "alpha", 0)
        # What does not depend on x, for each class: a bell, or the score of an empty text.
        self.fixed = self.model._bells(self.classes) if self.kind == "numbers" else []
        if self.kind == "presence" and self.vocabulary:
            self.fixed = [self.model._empty_text(*each + self.V_alpha) for each in self.classes]

    def of(self, word: Label) -> Pairs:
        return [(counts.get(word, 0), total) for counts, total in self.classes]

    def estimates(self, k: int, rest: bool) -> Any:
        # The estimates for the kth class, or for all the rest taken as one.
        if self.kind == "numbers":
            return self.model._normals(self.classes)[k]
        counts, total = dict.fromkeys(sorted(map(_plain, self.vocabulary), key=_order), 0), 0
        for j, (more, n) in enumerate(self.classes):
            if (j != k) == rest:
                counts, total = _add(counts, more, 1), total + n
        pairs = zip(counts.values(), [total] * len(counts))
        return dict(zip(counts, _at("column", self.name, self.model._phi, pairs, *self.V_alpha)))

    def term(self, word: Label) -> Any:
        model, vocabulary, text = self.model, self.vocabulary, isinstance(word, str)
        if word in vocabulary:
            return model._term(self.of(word), *self.V_alpha)
        alike = not vocabulary or any(isinstance(known, str) == text for known in vocabulary)
        _require(alike, "got {!r}, but learnt only {}", word, "numbers" if text else "strings")
        smooth = vocabulary and model.unseen == "smooth"
        return _logs(model._phi(self.of(word), *self.V_alpha)) if smooth else []

    def votes(self, cell: Any) -> Samples:
        # The cell's votes, as _score takes them. A feature that casts none has [] for its terms.
        name, fixed = self.name, self.fixed
        if self.kind == "numbers":
            yield name, 1, _at("column", name, _gaussian, [cell] * len(fixed), fixed)
        elif (words := self.column.words(cell)) is None:
            yield name, 1, []
        else:
            if fixed:
                yield None, self.V_alpha[0], [x if needed <= words else -inf for x, needed in fixed]
            for word, n in _add({}, words, 1).items():
                term = [n * each for each in _at("column", name, self.term, word)]
                feature = name if self.kind == "categories" else (name, word)
                yield word if name is None else feature, 0 if fixed else n, term


class _Scorer:
    # The prior and the voters, for one state of a model's counts and settings.
    def __init__(self, model: NaiveBayes, settings: Data):
        samples, columns = model._tally.samples, model._tally.columns
        _require(samples, "the model has learnt nothing: call fit first")
        self.settings, self.labels = settings, sorted(samples)
        model = _build(NaiveBayes, settings)  # a copy of the settings, which nobody can change
        self.voters = [_at("column", c.name, _Voter, model, c, self.labels) for c in columns]
        self.read = _reader(model, columns, False)
        self.priors = _prior(samples, settings.get("priors"))
        self.start = _logs(self.priors) if "priors" in settings else [0.0] * len(samples)
        self.shortcut = not _MICROPYTHON and _quick_sum(self.voters, self.start, _pack)
        two = not _MICROPYTHON and len(samples) == 2 and isinstance(model, _Counting)
        self.odds = two and _quick_sum(self.voters, self.start, _odds)  # all that a label needs

    def index(self, label: Label) -> int:
        _require(label in self.labels, "no label {!r} has been learnt", label)
        return self.labels.index(label)

    def votes(self, cells: Items) -> Samples:
        for voter, cell in zip(self.voters, cells):
            yield from voter.votes(cell)

    def score(self, x: Any, cells: Any = None) -> Any:  # Pass cells if x has been read already.
        cells = cells or self.read(x)
        scores, n = self.shortcut and self.shortcut(cells) or _score(self.start, self.votes(cells))
        best = max(scores)
        _require(best > -inf, "it is impossible in every class, so P(y | x) is 0/0")
        tie = best - _TIE * min(abs(best), 1e4)  # 1/2 × 1/3 ties with 1/6, however logs round.
        return [best if score >= tie else score for score in scores], n

    def label(self, x: Any) -> Label:
        cells = self.read(x)
        if self.odds and abs(odds := self.odds(cells) or 0) > 1e-3:  # clear of ties and rounding
            return self.labels[odds < 0]
        scores, _ = self.score(x, cells)
        return self.labels[scores.index(max(scores))]

def _scorer(model: NaiveBayes) -> _Scorer:
    tally = model._tally
    scorer, settings = tally.scorer, _settings(model, tally.columns)
    if scorer is None or scorer.settings != settings:
        scorer = tally.scorer = _Scorer(model, settings)
    return scorer  # type: ignore[no-any-return]

def _logs(ps: Samples) -> Floats:
    return [log(p) if p else -inf for p in ps]

def _order(value: Label) -> Any:
    return isinstance(value, str), value

def _best(merit: Counts, n: int) -> Items:
    # The n items of highest merit. A tie goes to the key that sorts first.
    _require(_amount(n, "n") % 1 == 0, "n must be whole, not {!r}", n)
    return sorted(merit.items(), key=lambda item: (-item[1], _order(item[0])))[:int(n)]


# ==== Reading input ===============================================================================
def _require(condition: Any, why: str, *values: Any) -> None:
    if not condition:
        raise ValueError(why.format(*values))

def _at(what: str, which: Any, function: Any, *args: Any) -> Any:
    # function(*args), with an error that says which sample or column it is about.
    try:
        return function(*args)
    except _FAULTS as error:
        why = "an estimate of 0/0 or a variance of 0" if type(error) is ZeroDivisionError else error
        raise ValueError(why if which is None else f"{what} {which!r}: {why}") from None

def _each(function: Any, X: Samples) -> Items:
    return [_at("sample", i, function, x) for i, x in enumerate(_items(X))]

def _zip(X: Samples, y: Samples) -> Samples:  # zip(strict=True), for any runtime and container
    why, others = "lengths differ in lists that must match, like X, y and weights", iter(_items(y))
    for x in _items(X):
        _require((other := next(others, why)) is not why, why)
        yield x, other
    _require(next(others, why) is why, why)

def _items(X: Any) -> Any:
    # The items of any container, which is known by what it can do: SciPy's, a frame, or NumPy's.
    if not _MICROPYTHON and hasattr(X, "tocsr"):
        X = X.reshape(-1, X.shape[-1]).tolil()
        return (dict(zip(a + [_WIDTH], b + [X.shape[1]])) for a, b in zip(X.rows, X.data))
    if not _MICROPYTHON and hasattr(type(X), "columns"):
        names = list(X.columns)
        _require(len(set(names)) == len(names), "columns of the same name in {}", names)
        rows = zip(*map(X.__getitem__, names))
        return rows if names == list(range(len(names))) else (dict(zip(names, r)) for r in rows)
    one = isinstance(X := _plain(X), (str, bytes)) or hasattr(X, "keys")
    _require(not one, "expected many items, not a str or mapping: see the _one methods")
    return X

def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value

def _sample(x: Any) -> Any:
    # One sample as a str, or as a new dict, set or list.
    if hasattr(x, "tocsr"):
        (x,) = _items(x)
    if isinstance(x, str) or hasattr(x, "keys"):
        return x if isinstance(x, str) else dict(x)
    wrong = (x := _plain(x)) is None or isinstance(x, (bytes, bytearray, int, float))
    _require(not wrong, "a sample is a whole row, text or list of words, not {!r}", x)
    return set(x) if isinstance(x, (set, frozenset)) else list(x)

def _row(x: Any) -> Any:
    row = dict(enumerate(x)) if isinstance(x := _sample(x), list) else x
    _require(isinstance(row, dict) and row and _WIDTH not in row, "not a dense row: {!r}", x)
    return row

def _reader(model: Any, columns: Items, learning: bool) -> Any:
    # A function that checks a sample and lists its cells, in the order of the columns.
    if isinstance(model, _WordModel):
        (only,) = columns
        return lambda x: [x if type(x) is str and only.form == "text" else _cell(only, x, learning)]
    names, kinds = zip(*[(column.name, column.kind) for column in columns])
    wanted, width = set(names), len(names) if names == tuple(range(len(names))) else None
    wordless, k = kinds[-1] in ("categories", "numbers"), kinds.count("categories")

    def read(x: Any) -> Samples:
        if type(x) in (list, tuple) and len(x) == width:
            cells = tuple(x)
        else:
            row = _row(x)
            strict = not isinstance(model, MixedNB) and (learning or not hasattr(x, "keys"))
            odd = wanted.difference(row) or (strict and set(row) - wanted)
            _require(not odd, "missing or extra columns {} in a row that has {}", odd, list(row))
            cells = tuple(map(row.get, names))
        quick = not _MICROPYTHON and wordless and _quick_cells(cells[:k], cells[k:])
        return quick or [_at("column", column.name, _cell, column, cell, learning)
                         for column, cell in zip(columns, cells)]

    return read

def _cell(column: _Column, x: Any, learning: bool) -> Any:
    # A number, a category, text, tokens or {word: count}. If missing: None, or NaN for a number.
    if column.kind == "numbers":
        return _number(x, "the value")
    if column.name is not None and _missing(x):
        return None
    if column.kind == "categories":
        return _name(x)
    form = "text" if isinstance(x := _sample(x), str) else "tokens"
    if not isinstance(x, (str, dict)) and not all(map(isinstance, x, [str] * len(x))):
        fine = isinstance(x, list) and str not in map(type, x)
        _require(fine, "tokens are strings, and word ids go in as Counter(ids): {!r}", x)
        x = dict(enumerate(x))
        x[_WIDTH] = len(x)
    if isinstance(x, dict):
        form = f"vectors of length {x.pop(_WIDTH)}" if _WIDTH in x else form
        x = {_name(word): k for word, n in x.items() if n != 0 and (k := _amount(n, "a count"))}
    column.accept(form, learning)
    return x

def _missing(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return not hasattr(value, "__len__") and str(value) in ("None", "nan", "<NA>", "NaT")

def _name(value: Any) -> Label:
    # A label, word, category or column name: something that JSON can hold.
    value = _plain(value)
    fine = isinstance(value, (str, int, bool)) or (isinstance(value, float) and abs(value) < inf)
    _require(fine, "expected a string, int, bool or finite float, not {!r}", value)
    return value

def _label(value: Any, others: Samples) -> Label:
    _require(not _missing(value), "the label is missing: {!r}", value)
    label, other = _name(value), next(iter(others), value)
    alike = isinstance(other, str) == isinstance(label, str)
    _require(alike, "the labels {!r} and {!r} cannot be sorted together", label, other)
    return label

def _number(value: Any, what: str) -> float:  # NaN if it is missing
    try:
        number = float(value)
    except _FAULTS:
        missing = _missing(value) or str(value).strip().lower() in ("na", "n/a", "null", "?")
        number = nan if missing else inf
    _require(not abs(number) > _LIMIT, "{} must be a number within ±{}: {!r}", what, _LIMIT, value)
    return number

def _amount(value: Any, what: str) -> Any:
    # A weight, count or setting. Whole numbers become ints, which add and subtract exactly.
    number = value if type(value) is int and 0 <= value <= _LIMIT else _number(value, what)
    _require(number >= 0, "{} must be 0 or more, not {!r}", what, value)
    return number if number % 1 else int(number)


# ==== Tokens ======================================================================================
_CJK = "々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿\uf900-\ufaff\U00020000-\U0003ffff"
_EMOJI = "©-©®-®↔-↪⌀-⏿■-➿⤴-⤵⬀-⯿\U0001f000-\U0001faff"
_INVISIBLE = "\xad\u200c\u200d\u2060\u20e3\ufe0e\ufe0f\ufeff"

def tokenize(text: str) -> list[str]:
    """Return a text's words and emoji, with case and Unicode forms folded.

    Chinese and Japanese have no spaces to split at, so they give each character and adjacent pair.

    >>> tokenize("WIN a café_crème 🎁 免费")
    ['win', 'a', 'café', 'crème', '🎁', '免', '费', '免费']
    """
    if not isinstance(text, str):
        raise TypeError(f"expected text, not {text!r}")
    if not _MICROPYTHON and (text.isascii() or not _RARE.search(text := text.casefold())):
        return text.encode().translate(_ASCII).decode().split()
    return _tokens(text)

def _spaced(char: str, in_word: bool) -> str:
    # A character, as it should stand in a text that is about to be split at spaces.
    if char in _INVISIBLE:
        return ""
    if category(char)[0] in ("LNM" if in_word else "LN"):
        return char
    return f" {char} " if _within(char, _EMOJI) else " "

def _within(char: str, ranges: str) -> bool:
    return any(ranges[i] <= char <= ranges[i + 2] for i in range(0, len(ranges), 3))


# ==== Settings and saving =========================================================================
def _settings(model: Any, columns: Any = ()) -> Data:
    # A model's type and settings as plain data, checked, also against the columns it has learnt.
    _require(isinstance(model, NaiveBayes) and model._TYPE, "not a naive_bayes model: {!r}", model)
    settings = {"type": model._TYPE}
    for name in model._SETTINGS.split():
        value = getattr(model, name)
        if value is None or isinstance(value, str):
            fine = (name, value) in (("unseen", "ignore"), ("unseen", "smooth"), ("beta", None),
                                     ("priors", "uniform"), ("priors", None))
        elif fine := name in ("alpha", "beta", "var_smoothing"):
            value = _amount(value, name)
        elif fine := name != "unseen" and hasattr(value, "keys") and len(value) > 0:
            value = [[k, _settings(value[k]) if name == "columns" else _amount(value[k], name)]
                     for k in sorted(map(_name, value.keys()), key=_order)]
        _require(fine, "{} cannot be {!r}: see help", name, value)
        settings[name] = value
    _require(model._TYPE != "ComplementNB" or model.alpha, "ComplementNB needs alpha > 0")
    for column in columns if model._TYPE == "MixedNB" else ():
        kind = len(model.columns) == len(columns) and model.columns.get(column.name, model)._KIND
        _require(kind == column.kind, "columns have changed: fit again")
    return settings

def _build(cls: type[Self], settings: Data) -> Self:
    # The reverse of _settings: an empty model, of type cls if that is the user's own subclass.
    settings = {name: dict(x) if isinstance(x, list) else x for name, x in settings.items()}
    name = settings.pop("type")
    _require(name.endswith("NB") and cls._TYPE in ("", name), "it is a {}", name)
    for column, each in settings.get("columns", {}).items():
        settings["columns"][column] = _build(NaiveBayes, each)
    return (cls if cls._TYPE else globals()[name])(**settings)

def _dump(model: NaiveBayes) -> Data:
    tally, labels, columns = model._tally, sorted(model._tally.samples), []
    for column in tally.columns:
        words, classes = sorted(map(_plain, column.vocabulary), key=_order), []
        for summary in map(column.classes.get, labels):
            if column.kind != "numbers":
                counts, total = summary
                row = list(map(counts.get, words))
                total = total if column.kind == "presence" else None
                summary = [i for i, n in enumerate(row) if n], list(filter(None, row)), total
            classes.append(list(summary))
        columns.append({"name": column.name, "form": column.form, "closed": column.closed,
                        "vocabulary": words, "classes": classes})
    return {"format": 1, "settings": _settings(model, tally.columns), "labels": labels,
            "samples": list(map(tally.samples.get, labels)), "columns": columns,
            "calibration": model._calibration}

def _restore(cls: type[Self], parse: Any, source: Any) -> Self:
    try:
        d = parse(source)
        _require(d["format"] == 1, "expected format 1, not {!r}", d["format"])
        model, labels, saved = _build(cls, d["settings"]), d["labels"], d["columns"]
        samples = _counts(lambda y: _label(y, labels), labels, d["samples"])
        columns = _columns(model, {each["name"]: 0 for each in saved}) if saved or labels else []
        _require(_settings(model) == d["settings"], "bad shape")
        for column, each in _zip(columns, saved):
            words, column.form, column.closed = each["vocabulary"], each["form"], each["closed"]
            shape = each["name"], type(column.form), type(column.closed)
            _require(shape == (column.name, str, bool), "bad shape")
            column.vocabulary = set(map(_name, words))
            for y, (a, b, c) in _zip(labels, each["classes"]):
                if column.kind == "numbers":
                    column.add(y, (_stored(a), _stored(_number(b, "a mean"), -inf), _stored(c)))
                else:
                    counts = _counts(lambda i: words[_stored(i)], a, b)  # noqa: B023
                    column.classes[y] = column.check(counts, _stored(c or 0), samples[y])
        model._tally = _Tally(columns, samples)
        model._calibration = None if d["calibration"] is None else _stored(d["calibration"], 1e-30)
    except _FAULTS + (LookupError, AttributeError, RuntimeError) as error:
        raise ValueError(f"not a saved model: {type(error).__name__}: {error}") from None
    return model

def _counts(key: Any, keys: Items, values: Items) -> Counts:
    counts = dict(zip(map(key, keys), map(_stored, values)))
    _require(len(counts) == len(keys) == len(values) and all(values), "bad shape")
    return counts

def _stored(n: Any, least: float = 0) -> Any:
    _require(least <= n < 1000 * _LIMIT * _LIMIT, "{!r} is out of range", n)
    return n

def _write(path: Any, data: Data) -> None:
    # Write JSON to a new file beside the old one, then rename it, which is atomic.
    text = dumps(data, separators=(",", ":")).encode("utf-8", "backslashreplace")
    file = open(temporary := f"{path}.{os.urandom(4).hex()}.tmp", "wb")  # noqa: SIM115
    try:
        with file:
            if not _MICROPYTHON and os.path.exists(path):
                os.chmod(temporary, os.stat(path).st_mode)
            file.write(text)
            file.flush()
            fsync(file)
        replace(temporary, path)
    except BaseException:
        os.remove(temporary)
        raise


# ==== Shortcuts, and stand-ins for MicroPython ====================================================
# The largest number whose square is safe, and the relative gaps at which counts cancel and scores
# tie. Most boards have 32-bit floats.
_LIMIT, _CANCEL, _TIE = (1e150, 1e-9, 1e-14) if 1 + 1e-9 > 1 else (1e17, 1e-5, 1e-6)
_BATCH = 2 if _MICROPYTHON else 1024  # samples of a class that are counted together
_FAULTS = (TypeError, ValueError, ArithmeticError)
_WIDTH = object()  # the key under which a sparse row holds its length

if not _MICROPYTHON:  # Each shortcut lets C run an inner loop, or gives None to leave the work.
    import re
    from collections import Counter
    from functools import lru_cache, partial
    from itertools import chain, compress, repeat
    from math import dist, hypot
    from operator import getitem, mul
    from unicodedata import category, is_normalized, normalize

    dumps = partial(json.dumps, ensure_ascii=False)  # MicroPython misreads an escaped emoji.
    fsync, realpath, replace = os.fsync, os.path.realpath, os.replace
    # ASCII bytes never occur inside another character in UTF-8, so this is safe for any script.
    _ASCII = re.sub(rb"[^0-9a-z\x80-\xff]", b" ", bytes(range(256)).lower())
    _PLAIN = "\0-\x7fà-öø-ıĵ-ľł-ňŋ-žά-ώа-џ\u0901-\u0939\u093e-\u094d"  # as easy as ASCII, if folded
    _RARE, _ODD = re.compile(f"[^{_PLAIN}]"), re.compile(rf"[^{_PLAIN}\w]")
    _RUN, _spaced = re.compile(f"([{_CJK}][{_CJK}]*)"), lru_cache(1024)(_spaced)

    def _tokens(text: str) -> Items:  # tokenize has folded its case, but NFKD may bring capitals.
        text = text if is_normalized("NFKC", text) else normalize("NFKD", text).casefold()
        data = normalize("NFC", text).encode("utf-8", "replace")  # NFKD, then NFC: a quicker NFKC
        text = data.translate(_ASCII).decode()
        text = _ODD.sub(lambda odd: _spaced(odd[0], text[odd.start() - 1:odd.start()] > " "), text)
        pieces = iter(_RUN.split(text))
        tokens = next(pieces).split()
        for run in pieces:
            tokens.append(last := run[0])
            for char in run[1:]:  # This plain loop is quicker than map or a regex.
                tokens.append(char)
                tokens.append(last + char)
                last = char
            tokens += next(pieces).split()
        return tokens

    def _quick_cells(categories: Any, xs: Any) -> Any:  # Checks a tidy row all at once.
        try:
            fine = not categories or {str, int, bool}.issuperset(map(type, categories))
            return fine and hypot(*(xs := tuple(map(float, xs)))) <= _LIMIT and categories + xs
        except _FAULTS:
            return None

    def _quick_summary(column: _Column, cells: Any, weights: Any) -> Any:
        if (n := len(cells)) != weights.count(1) or n < 8:
            return None
        if column.kind == "categories":
            return column.summarize(distinct := Counter(cells), distinct.values())
        if column.kind == "numbers":
            radius = dist(cells, (mean := sum(cells) / n,) * n)  # If tiny, it may be rounding.
            return (radius == 0 or radius > 1e-6 * abs(mean)) and (n, mean, radius * radius / n)
        # Joined in stretches, texts take fewer calls. Sorted, most stretches are pure ASCII.
        if (types := set(map(type, cells))) == {str} and column.kind == "words":
            cells = re.findall("(?s).{1,999}[^ ]*", " ".join(sorted(cells, key=str.isascii)))
        return types <= {str, list} and (Counter(chain.from_iterable(map(column.words, cells))), n)

    def _pack(term: Floats, count: int) -> int:
        # A term as one big int, so that a single sum() scores a sample for every class at once.
        # Each class has a lane of 96 bits, with a log in units of 2⁻⁵². Above them goes a count.
        packed = count if term else 0
        for each in reversed(term):
            packed = (packed << 96) + int(each * 2.0**52)
        return packed

    _odds = lambda term, _: term[0] - term[1] if term else 0  # A float adds faster than lanes.

    class _Packed(dict[Label, Any]):
        # A voter's packed term for each known word, filled on demand. Rare words often share one.
        def __init__(self, voter: _Voter, pack: Any):
            self.voter, self.pack, self.shared = voter, pack, {}  # type: ignore[var-annotated]
            self.quiet = voter.column.form == "text" and voter.model.unseen == "ignore"

        def __missing__(self, word: Label) -> Any:
            voter = self.voter
            if word not in voter.vocabulary:
                skip = type(word) is str if self.quiet else not voter.column.form and _missing(word)
                return 0 if skip else self.pack(voter.term(word), not voter.fixed)
            key = tuple([counts.get(word) for counts, _ in voter.classes])
            packed = self.shared.get(key) or self.pack(voter.term(word), not voter.fixed)
            self[word] = self.shared[key] = packed
            return packed

    def _quick_sum(voters: Items, start: Floats, pack: Any) -> Any:
        # A function from cells, categories first, to what _score would give, or to the log-odds.
        curves = [voter.kind == "numbers" and voter.fixed for voter in voters]
        categories = [_Packed(voter, pack) for voter in voters if voter.kind == "categories"]
        bells, mask, half = list(zip(*filter(None, curves))), 2**96 - 1, 2**95
        zero = pack([2**43] * len(start), 0)  # Lanes start half full, so that none need borrow.
        texts = [(j, v.column.words, _Packed(v, pack).__getitem__,
                  pack([score for score, _ in v.fixed], len(v.vocabulary)))
                 for j, v in enumerate(voters) if v.kind in ("words", "presence")]

        def add_up(cells: Items) -> Any:
            try:
                total = sum(map(getitem, categories, cells), zero) if categories else zero
                for j, words_of, term_of, empty in texts:
                    terms = map(term_of, words := words_of(cells[j]))
                    if type(words) is dict:
                        _require(sum(words.values()) < 10**9, "overflow")
                        terms = map(mul, terms, words.values())
                    total = sum(terms, total + empty)
                if pack is _odds:
                    return total + start[0] - start[1]
                scores = []
                for prior in start:
                    scores.append(prior + ((total & mask) - half) * 2.0**-52)
                    total >>= 96
                if bells:
                    logs = list(map(_gaussian, repeat(list(compress(cells, curves))), bells))
                    return list(map(sum, logs, scores)), total + len(logs[0])
                return scores, total
            except _FAULTS:  # bad input, or what fits no lane: −inf, a fraction, a huge count
                return None
        return None if any(v.kind == "presence" and not v.model.alpha for v in voters) else add_up

else:
    dumps, fsync, realpath, replace = json.dumps, id, str, os.rename  # type: ignore[assignment]
    category = lambda char: "P" if _within(char, _SIGNS) else "L"
    _SIGNS = "\0-/:-@[-`{-¿×-×÷-÷΄-΅।-॥॰-॰\u2000-⯿⸀-〠〰-〰゛-゜゠-゠・-・︐-﹯｟-･￠-￮🀀-\U0001faff"
    _CAPITALS = (("Ā-ĮĴ-ĶŊ-ŶȘ-Ț", 1), ("！-～", -0xFEE0), ("A-ZÀ-ÖØ-ÞΑ-ΫА-Я", 32), ("Ѐ-Џ", 80),
                 ("Ĺ-ŇŹ-Ž", 1))  # The first ranges have capitals at even codes, the last at odd.
    _SPELLINGS = "ßss,ẞss,Ÿÿ,ςσ,Άά,Έέ,Ήή,Ίί,Όό,Ύύ,Ώώ,Ĳij,ĳij,ªa,ºo,µμ,¹1,²2,³3,¼1 4,½1 2,¾3 4,№no"

    def _tokens(text: str) -> Items:
        for old in _SPELLINGS.split(","):
            text = text.replace(old[0], old[1:])
        data, out = text.lower().encode(), bytearray()
        last = ""  # the character before, if it is Chinese or Japanese
        for i, byte in enumerate(data):  # To iterate over a str would intern each character.
            if byte < 128:
                out.append(byte if byte in b"abcdefghijklmnopqrstuvwxyz0123456789" else 32)
                last = ""
            elif byte >= 192:
                char = data[i:i + max(2, byte // 16 - 11)].decode()
                if _within(char, _CJK):
                    out.extend(f" {char} {last and last + char} ".encode())
                    last = char
                elif char not in _INVISIBLE:
                    for ranges, shift in _CAPITALS[ord(char) % 2:][:4]:
                        char = chr(ord(char) + shift) if _within(char, ranges) else char
                    out.extend(_spaced(char, True).encode())
                    last = ""
        return out.decode().split()


# ==== As a program: a spam filter =================================================================
def _lines(file: Any) -> Iterable[str]:
    return (line.decode().replace("\ufeff", "") for data in file for line in data.splitlines())

def _main(paths: list[str]) -> None:
    # Learn a class from each file, one message a line, then label each line of the input.
    usage = "usage: python naive_bayes.py [spam.txt ham.txt ... < new.txt]"
    model, source = MultinomialNB(), "output"
    write = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer).write  # each line as it is ready
    try:
        if "-h" in paths or "--help" in paths:
            print(usage)
        elif not paths:
            model.fit(("Win a free prize now", "Lunch at noon?", "免费领取大奖", "明天下午开会",
                       "Free cash: claim it", "Call me when you are home"), ("spam", "ham") * 3)
            for text in "Claim your free prize!", "Are you free for lunch?", "免费大奖":
                write(f"{text}\n{model.explain(text)}\n\n".encode())
        else:
            for source in paths:
                name = source.replace("\\", "/").split("/")[-1]
                with open(source, "rb") as file:
                    texts = list(filter(str.strip, _lines(file)))
                _require(texts, "it holds no messages")
                model.partial_fit(texts, [name[:-4] if name[-4:] == ".txt" else name] * len(texts))
            _require(len(model.classes_) > 1, "it is the only class; {}", usage)
            source = "input"
            for text in _lines(sys.stdin.buffer):
                label, p = _best(model.predict_proba_one(text), 1)[0]
                write(f"{label}\t{p:.4f}\t{text}\n".encode())
    except (OSError, ValueError) as error:
        why = "not UTF-8" if isinstance(error, UnicodeError) else error
        if error.args[:1] != (32,):  # A broken pipe means only that the reader has had enough.
            print(f"{source}: {why}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    _main(sys.argv[1:])
