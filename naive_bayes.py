# SPDX-License-Identifier: MIT-0
"""Naive Bayes classifiers for text and tables, in one file with no dependencies.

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
say. Smoothing adds α imagined observations of each outcome; with α = 1, black gets 8/12.

The models differ only in the likelihood, P(x_j | y):

    MultinomialNB   text, by how often each word occurs: the first to try
    ComplementNB    text in many classes, by how rare each word is in the other classes
    BernoulliNB     short text or yes/no features, by which words occur and which do not
    CategoricalNB   rows of categories
    GaussianNB      rows of numbers
    MixedNB         rows with columns of any of these kinds

The method comes first in this file, and runs alone if you cut the file at "End of the method".
The public classes above come after that. They read your data, and hand it to the method.
"""

from math import exp, log, pi

TYPE_CHECKING = False  # Type checkers take it as true. Only they need the names below.
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any, Literal, Union

    Label = Union[str, float]  # names a class
    Word = Union[str, float]  # a word, a word's id, or a category
    Bag = dict[Word, float]  # how often each word occurs. Every count is above 0.
    Priors = Union[None, Literal["uniform"], Mapping[Any, float]]
    Unseen = Literal["ignore", "smooth"]

_INFINITY = float("inf")
_TIE = 1e-14  # the share of a score that may be only rounding error


# ==== Bayes' rule =================================================================================


class _Classifier:
    """Bayes' rule over some features, each of which has its own likelihood.

    A sample x has one value for each feature. A whole text is one feature, given as a bag of words.
    A missing value is None, and is left out: summed over all that it might be, its chance is 1.

    >>> spam_filter = _Classifier([_Multinomial(alpha=1)])
    >>> spam_filter.learn([{"win": 2, "cash": 1}], "spam")
    >>> spam_filter.learn([{"lunch": 1}], "ham")
    >>> spam_filter.predict([{"win": 1}])
    'spam'
    >>> round(spam_filter.posterior([{"win": 1}])["spam"], 3)  # 3/6 against 1/4
    0.667

    >>> weather = _Classifier([_Gaussian(), _Categorical()])
    >>> for x, y in [([25, "sun"], "out"), ([21, None], "out"), ([8, "rain"], "in")]:
    ...     weather.learn(x, y)
    >>> weather.predict([9, "rain"])
    'in'
    """

    def __init__(self, likelihoods: "Sequence[_Likelihood]", priors: "Priors" = None) -> None:
        self.likelihoods = likelihoods
        self.priors = priors
        self.use_prior = True  # The complement model, as published, leaves the prior out.
        self.samples: dict[Label, float] = {}  # m_y, the number (total weight) of class y's samples

    def learn(self, x: "Sequence[object]", y: "Label", weight: float = 1) -> None:
        """Count a sample of class y. A weight of k, which is above 0, stands for k copies."""
        self.samples[y] = self.samples.get(y, 0) + weight
        for likelihood, x_j in zip(self.likelihoods, x):
            if x_j is not None:
                likelihood.learn(x_j, y, weight)

    def classes(self) -> "list[Label]":
        """Return the labels in the order of all scores: numbers by value, text by code point."""
        return sorted(self.samples)

    def prior(self) -> "list[float]":
        """Return P(y) = m_y / Σ m for each class. Given priors take the place of the m_y."""
        if self.priors is None:
            weights = [self.samples[y] for y in self.classes()]
        elif self.priors == "uniform":
            weights = [1] * len(self.samples)
        else:
            weights = [self.priors[y] for y in self.classes()]
        total = sum(weights)
        return [weight / total for weight in weights]

    def scores(self, x: "Sequence[object]") -> "list[float]":
        """Return score(y) = log P(y) + Σ_j log P(x_j | y) for each class."""
        scores = []
        for y, prior in zip(self.classes(), self.prior()):
            score = _log(prior) if self.use_prior else 0.0
            for likelihood, x_j in zip(self.likelihoods, x):
                if x_j is not None:
                    score += likelihood.log_likelihood(x_j, y)
            scores.append(score)
        return _settle_ties(scores)

    def predict(self, x: "Sequence[object]") -> "Label":
        """Return the most probable label."""
        return _winner(self.classes(), self.scores(x))

    def posterior(self, x: "Sequence[object]") -> "dict[Label, float]":
        """Return P(y | x) for each class."""
        return dict(zip(self.classes(), map(exp, _log_posterior(self.scores(x)))))


def _winner(labels: "Sequence[Label]", scores: "list[float]") -> "Label":
    """Return the label with the highest score. A tie goes to the first."""
    return labels[scores.index(max(scores))]


def _log_posterior(scores: "Sequence[float]") -> "list[float]":
    """Return the log of P(y | x) = exp(score(y)) / Σ_k exp(score(k)) for each class."""
    top = max(scores)  # Subtracting it changes no ratio, and stops the sum underflowing to 0.
    log_sum = log(sum([exp(score - top) for score in scores]))
    return [score - top - log_sum for score in scores]


def _settle_ties(scores: "Sequence[float]") -> "list[float]":
    """Let scores that tie for first place be equal: 1/2 × 1/3 is 1/6, however the logs round."""
    top = max(scores)
    if top == -_INFINITY:
        raise ValueError("the sample is impossible in every class (0/0): try more smoothing")
    # The cap, 1e-10, stops a far outlier, which drags all scores down alike, hiding a real gap.
    rounding = min(_TIE * abs(top), _TIE * 1e4)
    return [top if top - score <= rounding else score for score in scores]


def _log(p: float) -> float:
    """Return log p. With α = 0, what a class never showed is impossible, and its log is −∞."""
    return log(p) if p else -_INFINITY


class _Likelihood:
    """What one feature has learnt, and the P(x | y) that follows. Here x is that feature's value.

    An estimate of 0/0 or a variance of 0 gives no NaN, because Python refuses to divide by 0.
    A port to another language must check those divisors itself.
    """

    def learn(self, x: "Any", y: "Label", weight: float) -> None:
        raise NotImplementedError

    def log_likelihood(self, x: "Any", y: "Label") -> float:
        raise NotImplementedError

    def clear_cache(self) -> None:
        """Drop whatever was kept only for speed. Call this after changing a setting."""


# ==== The likelihoods of words and categories =====================================================


class _Counts(_Likelihood):
    """Words counted by class. Each subclass says what it counts, and how counts give a chance φ."""

    def __init__(self, alpha: float = 1, unseen: "Unseen" = "ignore") -> None:
        self.alpha = alpha
        self.unseen = unseen
        self.counts: dict[Label, Bag] = {}  # n_wy, the count of word w in class y
        self.totals: dict[Label, float] = {}  # n_y, what class y's counts are out of
        self.vocabulary: Bag = {}  # the V known words, each with Σ_y n_wy
        self.total: float = 0  # Σ_y n_y. Of the five models, only the complement uses these sums.

    def add(self, words: "Bag", out_of: float, y: "Label", weight: float) -> None:
        """Add weight × words to class y's counts, and weight × out_of to its total."""
        counts = self.counts.setdefault(y, {})
        vocabulary = self.vocabulary
        for w, x_w in words.items():
            n = weight * x_w
            counts[w] = counts.get(w, 0) + n
            vocabulary[w] = vocabulary.get(w, 0) + n
        self.totals[y] = self.totals.get(y, 0) + weight * out_of
        self.total += weight * out_of

    def in_class(self, w: "Word", y: "Label") -> "tuple[float, float]":
        """Return w's count in class y, and what that is out of."""
        if y not in self.counts:  # The feature was always missing. Smoothing will even things out.
            return 0, 0
        return self.counts[y].get(w, 0), self.totals[y]

    def in_others(self, w: "Word", y: "Label") -> "tuple[float, float]":
        """Return w's count in all the other classes together, and what that is out of."""
        n_wy, n_y = self.in_class(w, y)
        return self.vocabulary[w] - n_wy, self.total - n_y

    def has_vote(self, w: "Word") -> bool:
        """Say whether w has a say. By default, a word that no class has shown casts no vote.

        unseen="smooth" gives it the estimate for a count of 0 instead. That leans toward the class
        that has seen least, and is usually less accurate.
        """
        return w in self.vocabulary or (self.unseen == "smooth" and len(self.vocabulary) > 0)

    def phi(self, n_wy: float, n_y: float) -> float:
        """Return the smoothed chance of a word that was counted n_wy times out of n_y."""
        raise NotImplementedError

    def term(self, w: "Word", y: "Label") -> float:
        """Return log φ_wy, which is what one occurrence of w adds to class y's score."""
        n_wy, n_y = self.in_class(w, y)
        return _log(self.phi(n_wy, n_y))


class _Multinomial(_Counts):
    """A text is a run of throws of its class's die, which has a face for each known word."""

    def learn(self, x: "Bag", y: "Label", weight: float) -> None:
        """Count each occurrence of each word, out of all the words in the text."""
        self.add(x, sum(x.values()), y, weight)

    def phi(self, n_wy: float, n_y: float) -> float:
        """Return φ_wy = (n_wy + α) / (n_y + αV)."""
        V = len(self.vocabulary)
        return (n_wy + self.alpha) / (n_y + self.alpha * V)

    def log_likelihood(self, x: "Bag", y: "Label") -> float:
        """Return log P(x | y) = Σ_w x_w log φ_wy, where x_w is how often w occurs in x.

        The number of orders that the words could come in is the same for all y, and is left out.
        """
        return sum([x_w * self.term(w, y) for w, x_w in x.items() if self.has_vote(w)])


class _Complement(_Multinomial):
    """A word speaks for a class by being rare in all the others (Rennie et al., 2003).

    Among many classes, each has about as much text outside it, so a small one is at no loss.
    It needs α > 0, and ignores unseen words.
    """

    def term(self, w: "Word", y: "Label") -> float:
        """Return −log φ, where φ is the multinomial estimate from every class but y."""
        n_w_others, n_others = self.in_others(w, y)
        return -log(self.phi(n_w_others, n_others))


class _Bernoulli(_Counts):
    """A text is one toss of a coin for each known word: the word is there, or it is not."""

    def learn(self, x: "Bag", y: "Label", weight: float) -> None:
        """Count each word once, out of one text. So n_wy of class y's n_y texts hold w."""
        self.add(dict.fromkeys(x, 1), 1, y, weight)

    def phi(self, n_wy: float, n_y: float) -> float:
        """Return φ_wy = (n_wy + α) / (n_y + 2α). A coin has two sides to smooth."""
        return (n_wy + self.alpha) / (n_y + 2 * self.alpha)

    def log_absent(self, n_wy: float, n_y: float) -> float:
        """Return log(1 − φ_wy), from the texts that lack w. 1 − φ would lose digits near φ = 1."""
        lacking = max(n_y - n_wy, 0)  # Rounded fractional weights could take it just below 0.
        return _log(self.phi(lacking, n_y))

    def absences(self, x: "Bag", y: "Label") -> float:
        """Return Σ log(1 − φ_wy) over the known words that x lacks."""
        return sum(self.log_absent(*self.in_class(w, y)) for w in self.vocabulary if w not in x)

    def log_likelihood(self, x: "Bag", y: "Label") -> float:
        """Return log P(x | y) = Σ_{w in x} log φ_wy + Σ_{w not in x} log(1 − φ_wy)."""
        presences = sum([self.term(w, y) for w in x if self.has_vote(w)])
        return presences + self.absences(x, y)


class _Categorical(_Counts):
    """A category is one throw of its class's die, which has a face for each known category."""

    beta: "float | None" = None  # a setting: the total of the imagined observations, if not αV

    def learn(self, x: "Word", y: "Label", weight: float) -> None:
        """Count the category once, out of one sample."""
        self.add({x: 1}, 1, y, weight)

    def phi(self, n_wy: float, n_y: float) -> float:
        """Return φ_wy = (n_wy + α) / (n_y + β). These sum to 1 only if β = αV, the default."""
        beta = self.alpha * len(self.vocabulary) if self.beta is None else self.beta
        return (n_wy + self.alpha) / (n_y + beta)

    def log_likelihood(self, x: "Word", y: "Label") -> float:
        """Return log P(x | y) = log φ_xy."""
        return self.term(x, y) if self.has_vote(x) else 0.0


# ==== The likelihood of numbers ===================================================================


class _Moments:
    """The size, mean and variance of a group of numbers. A lone x is the group (1, x, 0).

    The numbers are most likely under μ = Σx / n and σ² = Σ(x − μ)² / n: note n, not n − 1.
    """

    def __init__(self, n: float, mean: float, variance: float) -> None:
        self.n = n
        self.mean = mean
        self.variance = variance
        # In a long stream each step is too small for a float to take in, and the mean would stall.
        # So what rounding leaves over is carried into the next step (Kahan, 1965).
        self.mean_carry = 0.0
        self.variance_carry = 0.0

    def pool(self, other: "_Moments") -> "_Moments":
        """Return the moments of two groups taken together (Chan et al., 1979).

        Self is group 1 and other is group 2. They are shares p and q of the whole, and δ = μ₂ − μ₁.
        Then μ = μ₁ + qδ, and σ² = pσ₁² + qσ₂² + pqδ² = σ₁² + q(σ₂² − σ₁² + pδ²).
        The familiar Σx² / n − μ² would lose every digit on numbers far from 0, such as timestamps.
        """
        if other.n > self.n:  # A step from the larger group is the smaller step, and loses less.
            return other.pool(self)
        if not other.n:
            return self
        n = self.n + other.n
        p = self.n / n
        q = other.n / n
        delta = other.mean - self.mean - self.mean_carry
        mean_step = self.mean_carry + q * delta
        variance_step = self.variance_carry + q * (other.variance - self.variance + p * delta**2)
        pooled = _Moments(n, self.mean + mean_step, self.variance + variance_step)
        pooled.mean_carry = mean_step - (pooled.mean - self.mean)
        pooled.variance_carry = variance_step - (pooled.variance - self.variance)
        return pooled


_NO_NUMBERS = _Moments(0, 0.0, 0.0)
_COARSE = 16  # A feature is coarse while it has shown no more than this many distinct values.


class _Gaussian(_Likelihood):
    """A number is drawn from its class's bell curve, the normal density."""

    def __init__(self, var_smoothing: float = 1e-6) -> None:
        self.var_smoothing = var_smoothing
        self.moments: dict[Label, _Moments] = {}  # of each class
        self.overall = _NO_NUMBERS  # of all classes together
        self.values: list[float] | None = []  # the distinct values, sorted; None once not coarse
        self.cached_floor: float | None = None

    def learn(self, x: float, y: "Label", weight: float) -> None:
        self.add(_Moments(weight, x, 0.0), y)
        if self.values is not None and x not in self.values:
            self.add_values([x])

    def add(self, group: _Moments, y: "Label") -> None:
        """Take in a group of class y's numbers: one sample, a batch, or another model's."""
        self.moments[y] = self.moments.get(y, _NO_NUMBERS).pool(group)
        self.overall = self.overall.pool(group)
        self.clear_cache()

    def add_values(self, values: "Iterable[float]") -> None:
        if self.values is not None:
            distinct = set(values).union(self.values)
            self.values = sorted(distinct) if len(distinct) <= _COARSE else None

    def clear_cache(self) -> None:
        self.cached_floor = None

    def floor(self) -> float:
        """Return the least variance allowed, lest a class that showed one value rule out all else.

        It is v × max(W, v × T), where v is var_smoothing, W the variance within a class, averaged
        by class size, and T the overall variance. That is too low to touch ordinary data, and is in
        the feature's own units. The T term keeps the floor above 0 where W is 0.

        A coarse feature, such as 0 or 1, needs more. A bell far narrower than the gap between its
        values claims a precision that was never measured, and outvotes every other feature. So σ is
        at least a sixth of the smallest gap, which puts the halfway point 3σ from either value.
        A v of 0 turns off both floors.
        """
        v = self.var_smoothing
        within = 0.0
        for group in self.moments.values():
            within += group.n / self.overall.n * group.variance
        floor = v * max(within, v * self.overall.variance)
        if v and self.values and len(self.values) > 1:
            gap = min([high - low for low, high in zip(self.values, self.values[1:])])
            floor = max(floor, (gap / 6) ** 2)
        return floor

    def bell(self, y: "Label") -> "tuple[float, float]":
        """Return μ and σ² for class y. A class that has shown no value takes the overall ones."""
        floor = self.cached_floor
        if floor is None:
            floor = self.cached_floor = self.floor()
        group = self.moments.get(y, self.overall)
        return group.mean, max(group.variance, floor)

    def log_likelihood(self, x: float, y: "Label") -> float:
        """Return log P(x | y) = −(x − μ)² / (2σ²) − ½ log(2πσ²): a density, so it can exceed 0."""
        if not self.overall.variance:  # What never varied cannot tell classes apart.
            return 0.0
        mu, sigma2 = self.bell(y)
        return -((x - mu) ** 2) / (2 * sigma2) - 0.5 * log(2 * pi * sigma2)


# ==== End of the method ===========================================================================
#
# The rest makes the method fit for use. A call to a public model goes to its _Tally, which has a
# _Column for each likelihood. A column reads its cell, and the _Classifier above does the sums.
#
#     MicroPython      stand-ins for what a board lacks, and the names of types
#     The models       the public classes and their settings
#     The tally        all that a model has learnt; how it changes all at once or not at all
#     Columns          words, categories and numbers: how each is read, merged, forgotten and saved
#     Reading input    containers, rows and cells
#     Choosing         for tune, calibrate and MixedNB()
#     Explaining       for explain, top_features and prune
#     Tokens           from text to words
#     Saving           the format and the file
#     Speed            quicker versions that replace plain ones; the module works without it
#     The program      a spam filter for the command line

import io
import json
import os
import sys

__version__ = "2.0.0"
__all__ = [
    "BernoulliNB",
    "CategoricalNB",
    "ComplementNB",
    "Explanation",
    "GaussianNB",
    "MixedNB",
    "MultinomialNB",
    "NaiveBayes",
    "tokenize",
]


# ==== MicroPython =================================================================================


def const(value: bool) -> bool:
    """Return False. MicroPython's compiler never calls this, but reads const(True) as True.

    It then leaves all that is under `if not _MICROPYTHON` out of a board's memory.
    """
    return False


_MICROPYTHON = const(True)
TYPE_CHECKING = const(False)

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator
    from typing import BinaryIO, Optional, TypeVar

    T = TypeVar("T")
    U = TypeVar("U")
    Self = TypeVar("Self", bound="NaiveBayes")
    SomeColumn = TypeVar("SomeColumn", bound="_Column")
    Features = Literal["words", "rich", "letters"]
    Path = Union[str, os.PathLike[str]]
    Weights = Optional[Iterable[float]]
    Name = Union[str, float, None]  # of a column; a word model has one column, named None
    Sample = tuple[int, object, object, float]  # its position in X, x, y and its weight
    Scored = tuple[list[float], float]  # the scores, and the number of terms that they sum
    Data = dict[str, Any]  # settings or counts, as JSON holds them
    Undo = Callable[[], None]
    Hold = Callable[[Iterable[object]], Iterable[object]]

_LIMIT = 1e150  # the largest number whose square is safe
_CANCEL = 1e-9  # Fractional counts that agree to within this share cancel when one is forgotten.
if 1 + 1e-9 == 1:  # Most boards have 32-bit floats.
    _LIMIT = 1e17
    _CANCEL = 1e-5
    _TIE = 1e-6

if _MICROPYTHON:
    import gc

    # A board has no Unicode tables. These cover the scripts that the README lists.
    _NOT_LETTERS = "\x80-¿×-×÷-÷΄-΅।-॥॰-॰\u2000-⯿⸀-〠〰-〰゛-゜゠-゠・-・︐-﹯｟-･￠-￮🀀-\U0001faff"
    _SPELLINGS = (
        "ßss,ẞss,İi,Ÿÿ,ςσ,Άά,Έέ,Ήή,Ίί,Όό,Ύύ,Ώώ,Ĳij,ĳij,ªa,ºo,µμ,¹1,²2,³3,¼1 4,½1 2,¾3 4,№no"
    )

    def _characters(text: str) -> "Iterable[str]":
        """Yield each character. A plain loop keeps each new one for good, so suits only ASCII."""
        data = text.encode()
        if len(data) == len(text):
            yield from text
            return
        start = 0
        for end in range(1, len(data) + 1):
            if end == len(data) or not 0x80 <= data[end] < 0xC0:  # not in mid-character
                yield data[start:end].decode()
                start = end

    def _category(char: str) -> str:
        return "P" if _within(char, _NOT_LETTERS) else "L"

    def _fold(text: str) -> str:
        if len(text.encode()) == len(text):
            return text.lower()
        text = _visible(text)
        for spelling in _SPELLINGS.split(","):
            text = text.replace(spelling[:1], spelling[1:])
        for char in set(_characters(text)):
            code = ord(char)
            if _within(char, "！-～"):
                text = text.replace(char, chr(code - 0xFEE0))
            elif _within(char, "À-ÖØ-ÞΑ-ΫА-Я"):
                text = text.replace(char, chr(code + 32))
            elif _within(char, "Ѐ-Џ"):
                text = text.replace(char, chr(code + 80))
            elif _within(char, "Ĺ-ŇŹ-Ž" if code % 2 else "Ā-ĮĴ-ĶŊ-ŶȘ-Ț"):  # These alternate.
                text = text.replace(char, chr(code + 1))
        return text.lower()

    def _strip(text: str) -> str:
        """Return text.strip(), which here knows only ASCII's spaces."""
        spaced = text.replace("\xa0", " ").replace("\u3000", " ")
        start = len(spaced) - len(spaced.lstrip())
        return text[start : start + len(spaced.strip())]

    def _is_digits(token: str) -> bool:
        return token.isdigit() or "०" <= token[:1] <= "९"

    def _is_printable(text: str) -> bool:
        return min(text.encode()) >= 32

    def _float(value: "Any") -> float:
        """Return float(value), which here would take ".", "e5" and "_1" for numbers."""
        if isinstance(value, str):
            value = _strip(value)
            mantissa = value.lower().split("e")[0]
            if not mantissa.strip("+-."):
                raise ValueError(value)
            parts = value.split("_")
            for before, after in zip(parts, parts[1:]):  # An underscore stands between digits.
                if not (before[-1:].isdigit() and after[:1].isdigit()):
                    raise ValueError(value)
        return float(value)

    def _float_text(number: float) -> str:
        """Return text that reads back as the number, if any does.

        On some versions repr is a digit short, and the last digit of any format may be out.
        """
        if float(repr(number)) == number:
            return repr(number)
        for places in range(6, 17):
            digits, exponent = ("%.*e" % (places, number)).split("e")  # noqa: UP031
            for nudge in (0, 1, -1, 2, -2):
                text = f"{int(digits.replace('.', '')) + nudge}e{int(exponent) - places}"
                if float(text) == number:
                    return text
        return f"{number:.8e}"

    def _reloaded(number: float) -> float:
        """Return a float as it comes back from a file, which for a few is not as it went in."""
        return float(_float_text(number))

    def _json_pieces(value: "Any") -> "Iterator[str]":
        """Yield JSON bit by bit, as a board has no room for the whole text."""
        if isinstance(value, _SCALARS):
            yield _float_text(value) if isinstance(value, float) else json.dumps(value)
        elif isinstance(value, dict):
            yield "{"
            for i, key in enumerate(value):
                yield ("," if i else "") + json.dumps(key) + ":"
                yield from _json_pieces(value[key])
            yield "}"
        else:
            yield "["
            for i, item in enumerate(value):
                yield "," if i else ""
                yield from _json_pieces(item)
            yield "]"

    def _make_room() -> None:
        """Collect garbage before making what will last, which would else splinter the heap."""
        if gc.mem_alloc() > gc.mem_free():  # type: ignore[attr-defined]
            gc.collect()

    def _exists(path: "Path") -> bool:
        try:
            os.stat(path)
        except OSError:
            return False
        return True

    def _write_file(path: "Path", data: "Data") -> None:
        """Replace a file so that a power cut at any point leaves the old one or the new.

        On FAT, a rename first deletes its target. So a finished file waits under a name of its own,
        where _file_to_read finds it.
        """
        unfinished = f"{path}.tmp"
        finished = f"{path}.done"
        if _file_to_read(path) == finished:  # A save was cut short, and this is the only copy.
            os.rename(finished, path)
        with open(unfinished, "wb") as file:
            for piece in _json_pieces(data):
                file.write(piece.encode())
        os.rename(unfinished, finished)
        os.rename(finished, path)

    def _file_to_read(path: "Path") -> "Path":
        finished = f"{path}.done"
        return finished if _exists(finished) and not _exists(path) else path

else:  # Python's own. Its _fold is under "Tokens", and its writing of files under "Saving".
    import unicodedata

    _category = unicodedata.category  # type: ignore[assignment]
    _characters = str  # type: ignore[assignment]
    _file_to_read = os.fspath  # type: ignore[assignment]
    _float = _reloaded = float  # type: ignore[assignment]
    _is_digits = str.isdigit  # type: ignore[assignment]
    _is_printable = str.isprintable  # type: ignore[assignment]
    _strip = str.strip  # type: ignore[assignment]

    def _make_room() -> None:
        pass


# ==== The models ==================================================================================


class NaiveBayes:
    """What all the models share.

    >>> spam_filter = MultinomialNB().fit(
    ...     ["win cash now", "cash prize", "lunch at noon", "see you now"],
    ...     ["spam", "spam", "ham", "ham"])
    >>> spam_filter.predict(["Win a prize!", "Lunch now?"])
    ['spam', 'ham']

    X is any iterable of samples, y their labels, and sample_weight how many samples each stands
    for. `priors` is None to learn P(y), "uniform", or {label: weight}. Settings are attributes, and
    only a change of `features` or of a column's kind needs a refit. A call that fails, or is
    interrupted, takes full effect or none.
    """

    _TYPE = ""  # the name that it is saved under
    _SETTINGS: "tuple[str, ...]" = ()

    def __init__(self) -> None:
        self._tally = _Tally([])

    @property
    def classes_(self) -> "list[Any]":
        """The labels, sorted: the order of every row of results."""
        self._tally.roll_back()
        return self._tally.classifier.classes()

    def fit(
        self: "Self", X: "Iterable[object]", y: "Iterable[object]", sample_weight: "Weights" = None
    ) -> "Self":
        """Learn from scratch."""
        self._tally = self._fitted(_samples(self._rows(X), y, sample_weight))
        return self

    def tune(self: "Self", X: "Iterable[object]", y: "Iterable[object]") -> "Self":
        """Learn from scratch, choosing the smoothing and the calibration on held-out samples.

        This sets `alpha` and `var_smoothing`, in a MixedNB on copies of its columns' models. With
        too few samples to judge by, it is fit.
        """
        samples = list(_samples(self._rows(X), y, None))
        rest, held_out = _hold_out(samples)
        if not held_out:
            self._tally = self._fitted(samples)
            return self
        trial = _build(NaiveBayes, self._planned(samples)._settings())
        _tune(trial, rest, held_out)
        tuned: dict[str, object] = {"_tally": trial._tally}
        for name in ("alpha", "var_smoothing", "columns"):
            if name in self._SETTINGS and getattr(self, name) is not None:
                tuned[name] = getattr(trial, name)
        _set_all(self, tuned)
        return self

    def partial_fit(
        self: "Self",
        X: "Iterable[object]",
        y: "Iterable[object]",
        *,
        sample_weight: "Weights" = None,
    ) -> "Self":
        """Learn more, new labels, words and categories included. Any batching equals one fit."""
        tally = self._current()
        samples = _samples(self._rows(X), y, sample_weight)
        if tally.columns:
            tally.add(tally.count(samples))
        else:
            self._tally = self._count_afresh(samples)
        return self

    def learn_one(self: "Self", x: object, y: object) -> "Self":
        """Learn one more sample."""
        tally = self._current()
        if tally.columns:
            tally.learn_one(x, y)
        else:
            self._tally = self._count_afresh(_samples([x], [y], None))
        return self

    def forget(
        self: "Self",
        X: "Iterable[object]",
        y: "Iterable[object]",
        *,
        sample_weight: "Weights" = None,
    ) -> "Self":
        """Unlearn samples that were learnt. A model with a Gaussian column cannot."""
        tally = self._current()
        samples = _samples(self._rows(X), y, sample_weight)
        if tally.columns:
            tally.subtract(tally.count(samples))
        elif list(samples):
            raise ValueError("the model has learnt nothing, so there is nothing to forget")
        return self

    def merge(self: "Self", *others: "Self") -> "Self":
        """Return a new, uncalibrated model that knows what all these do. Settings must agree."""
        models = [self] + [_model(other) for other in others]
        learnt = [model for model in models if model._current().columns]
        settings = (learnt or models)[0]._settings()
        merged = _build(type(self), settings)
        for model in models:
            _require_same_settings(settings, model._settings())
        if learnt:
            merged._tally = merged._new_tally(learnt[0]._tally.names)
        for model in learnt:
            merged._tally.merge(model._tally)
        return merged

    def calibrate(self: "Self", X: "Iterable[object]", y: "Iterable[object]") -> "Self":
        """Soften the probabilities to suit held-out samples. Labels and scores stay the same."""
        scorer = self._scorer()
        scored = _each(scorer.score, self._rows(X))
        answers = _each(scorer.position, _items(y))
        scorer.tally.calibration = _best_softness(_zip(scored, answers))[1]
        return self

    def predict(self, X: "Iterable[object]") -> "list[Any]":
        """Return the most probable label for each sample."""
        return self._scorer().label_all(self._rows(X))

    def predict_proba(self, X: "Iterable[object]") -> "list[list[float]]":
        """Return P(y | x) for each sample and class."""
        return _each(self._scorer().posterior, self._rows(X))

    def predict_log_proba(self, X: "Iterable[object]") -> "list[list[float]]":
        """Return log P(y | x) for each sample and class."""
        return _each(self._scorer().log_posterior, self._rows(X))

    def predict_joint_log_proba(self, X: "Iterable[object]") -> "list[list[float]]":
        """Return score(y), the log of P(x, y), for each sample and class."""
        return [scores for scores, _ in _each(self._scorer().score, self._rows(X))]

    def predict_one(self, x: object) -> "Any":
        """Return the most probable label for one sample."""
        return self._scorer().label(x)

    def predict_proba_one(self, x: object) -> "dict[Any, float]":
        """Return {label: P(y | x)} for one sample."""
        scorer = self._scorer()
        return dict(zip(scorer.labels, scorer.posterior(x)))

    def score(self, X: "Iterable[object]", y: "Iterable[object]") -> float:
        """Return the accuracy: the share of labels that predict gets."""
        scorer = self._scorer()
        guesses = scorer.label_all(self._rows(X))
        labels = _each(scorer.tally.label, _items(y))
        right = sum(guess == label for guess, label in _zip(guesses, labels))
        if not labels:
            raise ValueError("there are no samples to score: X is empty")
        if not set(labels).intersection(scorer.labels):
            raise ValueError(
                f"no label of y, such as {_show(labels[0])}, was ever learnt: spell them as in "
                + _show(scorer.labels)
            )
        return right / len(labels)

    def explain(self, x: object) -> "Explanation":
        """Return the evidence for one sample's label against the runner-up. Try printing it."""
        return Explanation(self._scorer(), _sample(x))

    def prior(self, label: object) -> float:
        """Return P(y)."""
        scorer = self._scorer()
        return scorer.tally.classifier.prior()[scorer.position(label)]

    def parameters(self, label: object) -> "dict[Any, Any]":
        """Return {word: φ}, or {column: (mean, variance) or {value: p} or {word: φ}} for tables."""
        scorer = self._scorer()
        y = scorer.learnt(label)
        columns = scorer.tally.columns
        table: dict[Name, Any] = {each.name: each.defined(each.estimates, y) for each in columns}
        if isinstance(self, _WordModel):
            return dict(table[None])
        return table

    def to_dict(self) -> "dict[str, Any]":
        """Return the settings and counts as plain data, in the format that the README gives."""
        return _dump(self._current())

    @classmethod
    def from_dict(cls: "type[Self]", d: "dict[str, Any]") -> "Self":
        """Rebuild a model from what to_dict gave, or raise a ValueError."""
        return _restore(cls, d)

    def save(self, path: "Path") -> None:
        """Write the model as JSON. If that fails or is cut short, any old file stays whole."""
        _write_file(path, _dump(self._current(), iter))

    @classmethod
    def load(cls: "type[Self]", path: "Path") -> "Self":
        """Read a model that save wrote. The file is only data: loading runs no code from it."""
        return _restore(cls, _read_file(path))

    def __repr__(self) -> str:
        defaults = _MODELS[self._TYPE]() if self._TYPE else self
        arguments = []
        for name in self._SETTINGS:
            value = self._setting(name)
            if not isinstance(value, _SCALARS) or value != getattr(defaults, name):
                arguments.append(name + "=" + repr(value))
        return type(self).__name__ + "(" + ", ".join(arguments) + ")"

    if not _MICROPYTHON:
        # Copies and pickles go through the saved format, so they share no counts and hold no cache.

        def __getstate__(self) -> "Data":
            try:  # noqa: SIM105
                self._current()
            except ValueError:  # The copy gets the same bad setting, and can be refitted.
                pass
            return dict(vars(self), _tally=_dump(self._tally) if self._tally.columns else None)

        def __setstate__(self, state: "Data") -> None:
            saved = state["_tally"]
            tally = _restore(NaiveBayes, saved)._tally if saved else _Tally([])
            vars(self).update(state, _tally=tally)

    def _column(self, name: "Name") -> "_Column":
        """Return an empty column that holds this model's likelihood."""
        raise NotImplementedError

    def _planned(self, samples: "Sequence[Sample]") -> "NaiveBayes":
        """Return this model, with any choice that depends on the data made."""
        return self

    def _new_tally(self, names: "Iterable[Name]") -> "_Tally":
        """Return an empty tally with columns of these names."""
        return _Tally([self._column(name) for name in names], self._settings())

    def _count_afresh(self, samples: "Iterable[Sample]") -> "_Tally":
        """Return a new tally of the samples. If there are none, it has no columns."""
        samples = iter(samples)
        for first in samples:
            empty = self._new_tally(self._names(first))
            return empty.count(_chain([first], samples))
        return _Tally([])

    def _fitted(self, samples: "Iterable[Sample]") -> "_Tally":
        """Return a new tally of the samples, of which there must be some."""
        tally = self._count_afresh(samples)
        if not tally.columns:
            raise ValueError("there is nothing to learn: X is empty, or every weight is 0")
        return tally

    def _names(self, first: "Sample") -> "Iterable[Name]":
        """Return the names of the columns. A plain table takes them from its first row."""
        return list(_row_of(first))

    def _rows(self, X: "Iterable[object]") -> "Iterable[object]":
        """Return the samples in X."""
        return _items(X)

    def _setting(self, name: str) -> object:
        """Return the value that is in use for a setting."""
        return getattr(self, name)

    def _settings(self) -> "Data":
        """Return the model's type and settings, checked, as plain data."""
        settings: Data = {"type": self._TYPE}
        for name in self._SETTINGS:
            settings[name] = _read_setting(name, self._setting(name))
        return settings

    def _current(self) -> "_Tally":
        """Return the tally, whole, and set to the model's present settings."""
        tally = self._tally
        tally.roll_back()
        tally.configure(self._settings())
        return tally

    def _scorer(self) -> "_Scorer":
        tally = self._current()
        scorer = tally.scorer
        if scorer is None:
            scorer = tally.scorer = _Scorer(tally)
        return scorer


class _ModelWithWords(NaiveBayes):
    """A word model, or a MixedNB, in which a feature is (column, word)."""

    def top_features(self, label: object, n: int = 10) -> "list[tuple[Any, float]]":
        """Return the n words that most mark a label, as (word, log(φ in it / φ in all the rest)).

        They are ranked by φ × that log-odds, so a word must be common here and rare elsewhere.
        """
        scorer = self._scorer()
        return _top_features(_word_columns(scorer.tally), scorer.learnt(label), _whole(n))

    def prune(self: "Self", n: int) -> "Self":
        """Keep the n words that tell most about the label, and skip others until the next fit."""
        tally = self._scorer().tally
        pruned = {column.name: column.pruned(_whole(n)) for column in _word_columns(tally)}
        smaller = tally.like([pruned.get(column.name, column) for column in tally.columns])
        smaller.samples.update(tally.samples)
        smaller.spellings = tally.spellings
        smaller.calibration = tally.calibration
        self._tally = smaller
        return self


class _WordModel(_ModelWithWords):
    """A model whose sample is one text, a list of tokens, {token: count} or a vector of counts."""

    _SETTINGS: "tuple[str, ...]" = ("alpha", "features", "priors", "unseen")

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        features: "Features" = "words",
        priors: "Priors" = None,
        unseen: "Unseen" = "ignore",
    ) -> None:
        super().__init__()
        self.alpha = alpha
        self.features = features
        self.priors = priors
        self.unseen = unseen

    def _names(self, first: "Sample") -> "Iterable[Name]":
        return [None]


class MultinomialNB(_WordModel):
    """Naive Bayes on how often words occur in text, tokens, {token: count} or a vector of counts.

    `alpha` is the number of imagined observations of each word. `features` is what to take from raw
    text: "words", "rich" (word pairs, stems and more) or "letters". `unseen` is "ignore" to give a
    word that was never learnt no vote, or "smooth" to give it the estimate for a count of 0.
    """

    _TYPE = "MultinomialNB"

    def _column(self, name: "Name") -> "_Column":
        return _WordColumn(name, _Multinomial())


class ComplementNB(_WordModel):
    """Naive Bayes in which a word speaks for a class by being rare in all the others.

    It suits text in many classes, and has no prior. Samples and settings are as for MultinomialNB.
    """

    _TYPE = "ComplementNB"
    _SETTINGS = ("alpha", "features")

    def __init__(self, alpha: float = 1.0, *, features: "Features" = "words") -> None:
        super().__init__(alpha, features=features)

    def _column(self, name: "Name") -> "_Column":
        return _WordColumn(name, _Complement())

    def _settings(self) -> "Data":
        settings = super()._settings()
        if not settings["alpha"]:
            raise ValueError(
                "ComplementNB needs alpha above 0, such as 0.01, or scores are infinite"
            )
        return settings


class BernoulliNB(_WordModel):
    """Naive Bayes on which words occur and which do not. The rest is as for MultinomialNB."""

    _TYPE = "BernoulliNB"

    def _column(self, name: "Name") -> "_Column":
        return _PresenceColumn(name, _Bernoulli())


class CategoricalNB(NaiveBayes):
    """Naive Bayes on rows of strings, ints, bools or floats. None, NaN and blank are missing.

    `alpha` is the number of imagined observations of each category, and `beta` their total in a
    column: by default, alpha × its number of categories. `unseen` is as for MultinomialNB.
    """

    _TYPE = "CategoricalNB"
    _SETTINGS = ("alpha", "beta", "priors", "unseen")

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        beta: "float | None" = None,
        priors: "Priors" = None,
        unseen: "Unseen" = "ignore",
    ) -> None:
        super().__init__()
        self.alpha = alpha
        self.beta = beta
        self.priors = priors
        self.unseen = unseen

    def _column(self, name: "Name") -> "_Column":
        return _CategoryColumn(name, _Categorical())


class GaussianNB(NaiveBayes):
    """Naive Bayes on rows of numbers. None, NaN, blank, NA, N/A, null and ? are missing.

    `var_smoothing` is the floor on a class's variance, as a share of the column's average variance
    within a class. A column of few distinct values has a second floor, and 0 turns off both.
    """

    _TYPE = "GaussianNB"
    _SETTINGS = ("var_smoothing", "priors")

    def __init__(self, *, var_smoothing: float = 1e-6, priors: "Priors" = None) -> None:
        super().__init__()
        self.var_smoothing = var_smoothing
        self.priors = priors

    def _column(self, name: "Name") -> "_Column":
        return _NumberColumn(name, _Gaussian())


class MixedNB(_ModelWithWords):
    """Naive Bayes on rows of anything: the columns' log-likelihoods add, and the prior counts once.

    `columns` maps a name or position to a model, which only lends its settings, as in
    {"age": GaussianNB(), "note": MultinomialNB()}. A row's other columns are ignored. Without it,
    the model chooses for every column of the first batch that it learns.
    """

    _TYPE = "MixedNB"
    _SETTINGS = ("columns", "priors")

    def __init__(
        self, columns: "Mapping[Any, NaiveBayes] | None" = None, *, priors: "Priors" = None
    ) -> None:
        super().__init__()
        self.columns = columns
        self.priors = priors

    @property
    def columns_(self) -> "dict[Any, NaiveBayes]":
        """A new dict of each column's model, given or chosen, to correct and pass to MixedNB."""
        if self.columns is not None:
            return dict(self.columns)
        self._tally.roll_back()
        return dict(self._tally.column_models) if self._tally.columns else {}

    def _planned(self, samples: "Sequence[Sample]") -> "NaiveBayes":
        if self.columns is not None:
            return self
        return MixedNB(_choose_columns(samples), priors=self.priors)

    def _count_afresh(self, samples: "Iterable[Sample]") -> "_Tally":
        if self.columns is not None:
            return super()._count_afresh(samples)
        batch = list(samples)
        return self._planned(batch)._count_afresh(batch) if batch else _Tally([])

    def _new_tally(self, names: "Iterable[Name]") -> "_Tally":
        """Return an empty tally with the columns in use, whatever names a row has."""
        settings = self._settings()
        models = {_key(name, "a column's name"): model for name, model in self.columns_.items()}
        tally = _Tally([model._column(name) for name, model in models.items()], settings)
        tally.column_models = models
        tally.skips_extra_cells = True
        return tally

    def _names(self, first: "Sample") -> "Iterable[Name]":
        return []

    def _rows(self, X: "Iterable[object]") -> "Iterable[object]":
        return _even_rows(_items(X))

    def _current(self) -> "_Tally":
        tally = super()._current()
        tally.skips_extra_cells = self.columns is not None
        return tally

    def _setting(self, name: str) -> object:
        if name == "columns" and self.columns is None:
            return self.columns_ or None
        return getattr(self, name)


# The registry: the models that a saved file may name.
_MODELS: "dict[str, type[NaiveBayes]]" = {
    "BernoulliNB": BernoulliNB,
    "CategoricalNB": CategoricalNB,
    "ComplementNB": ComplementNB,
    "GaussianNB": GaussianNB,
    "MixedNB": MixedNB,
    "MultinomialNB": MultinomialNB,
}
_CHOICES = {"features": ("words", "rich", "letters"), "unseen": ("ignore", "smooth")}


def _model(value: object) -> NaiveBayes:
    if isinstance(value, type) and issubclass(value, NaiveBayes):
        raise ValueError(f"got the class {value.__name__}, not a model: write {value.__name__}()")
    if not isinstance(value, NaiveBayes) or not value._TYPE:
        raise ValueError(f"expected a model, such as GaussianNB(), not {_show(value)}")
    return value


def _build(cls: "type[Self]", settings: "Data") -> "Self":
    """Return an empty model with these settings, of type cls if that is the user's own subclass."""
    arguments = dict(settings)
    name = arguments.pop("type")
    for setting, value in arguments.items():
        if isinstance(value, list):
            arguments[setting] = dict(value)
    if arguments.get("columns"):
        columns = arguments["columns"].items()
        arguments["columns"] = {column: _build(NaiveBayes, each) for column, each in columns}
    make: Callable[..., Any] = cls if cls._TYPE else _MODELS[name]
    model: Self = make(**arguments)
    return model


def _set_all(model: NaiveBayes, attributes: "dict[str, object]") -> None:
    """Set all of these attributes or, if interrupted, none."""
    before = {name: getattr(model, name) for name in attributes}
    try:
        for name, value in attributes.items():
            setattr(model, name, value)
    except BaseException:
        for name, value in before.items():
            setattr(model, name, value)
        raise


def _read_setting(name: str, value: object) -> object:
    """Return a setting, checked, as it is saved."""
    if value is None and name in ("beta", "columns", "priors"):
        return None
    if name in _CHOICES:
        if isinstance(value, str) and value in _CHOICES[name]:
            return value
        raise ValueError(f"{name} must be one of {_CHOICES[name]}, not {_show(value)}")
    if name == "priors":
        if isinstance(value, str) and value == "uniform":
            return value
        pairs = _sorted_pairs(value, "priors must be None, 'uniform' or a dict of label: weight")
        return [[label, _amount(weight, "a weight in priors")] for label, weight in pairs]
    if name == "columns":
        pairs = _sorted_pairs(
            value, "columns must be None, to choose them, or a dict of name: model"
        )
        return [[column, _at(column, _column_settings, model)] for column, model in pairs]
    if isinstance(value, str):
        raise ValueError(f"{name} must be a number, such as 0.1, not the string {_show(value)}")
    return _amount(value, name)


def _column_settings(model: object) -> "Data":
    if isinstance(model, MixedNB):
        raise ValueError("it cannot be a MixedNB: list that model's columns in this one")
    return _model(model)._settings()


def _sorted_pairs(mapping: "Any", rule: str) -> "list[tuple[Word, object]]":
    """Return the items of a setting that must be a mapping."""
    if not hasattr(mapping, "keys") or not len(mapping):
        raise ValueError(f"{rule}, not {_show(mapping)}")
    items: dict[Word, object] = {_key(key, "a key"): value for key, value in mapping.items()}
    return [(key, items[key]) for key in _sorted(items)]


def _require_same_settings(ours: "Data", theirs: "Data") -> None:
    if ours["type"] == theirs["type"] == "MixedNB" and theirs["columns"] is None:
        theirs = dict(theirs, columns=ours["columns"])  # It has yet to learn, and so to choose.
    if ours != theirs:
        raise ValueError(
            f"cannot merge {_build(NaiveBayes, ours)} with {_build(NaiveBayes, theirs)}: "
            "give both the same type and settings"
        )


# ==== The tally ===================================================================================


class _Tally:
    """All that a model has learnt: a classifier, and a column for each of its likelihoods."""

    def __init__(self, columns: "Iterable[_Column]", settings: "Data | None" = None) -> None:
        self.columns = sorted(columns, key=lambda column: (column.ORDER, _order(column.name)))
        self.names = [column.name for column in self.columns]
        self.positional = self.names == list(range(len(self.names)))
        self.classifier = _Classifier([column.likelihood for column in self.columns])
        self.samples = self.classifier.samples
        self.spellings: dict[Word, Label] = {}  # each label, by its text less any padding
        self.column_models: dict[Word, NaiveBayes] = {}  # for a MixedNB
        self.skips_extra_cells = False  # in a list: true of a MixedNB that was given its columns
        self.calibration: float | None = None
        self.scorer: _Scorer | None = None  # dropped whenever counts or settings change
        self.undo: list[Undo] = []  # what would take back a change that has not finished
        self.settings: Data = {}
        self.configured = False
        if settings:
            self.configure(settings)

    def like(self, columns: "Iterable[_Column]") -> "_Tally":
        """Return a tally with the same settings, these columns and no samples."""
        tally = _Tally(columns, self.settings)
        tally.column_models = self.column_models
        return tally

    def configure(self, settings: "Data") -> None:
        """Hand a model's settings to the method's objects, unless they have them already."""
        if self.configured and settings == self.settings:
            return
        if settings.get("columns"):  # In a MixedNB, each column has its own.
            by_name = dict(settings["columns"])
        else:
            by_name = dict.fromkeys(self.names, settings)
        if self.columns and self.settings:
            self.require_same_columns(by_name)
        self.configured = False
        self.settings = settings
        self.scorer = None
        for column in self.columns:
            column.configure(by_name[column.name])
        priors = settings.get("priors")
        self.classifier.priors = dict(priors) if isinstance(priors, list) else priors
        self.classifier.use_prior = settings["type"] != "ComplementNB"
        self.configured = True

    def require_same_columns(self, by_name: "dict[Name, Data]") -> None:
        """Refuse new settings under which the counts would mean something else."""
        if set(by_name) != set(self.names):
            raise ValueError("the columns have changed since the model learnt: fit again")
        for column in self.columns:
            for name in column.fixed_settings():
                old = column.settings[name]
                new = by_name[column.name][name]
                if new != old:
                    why = f"it learnt with {name} '{old}', and now has '{new}': fit again"
                    raise _in_column(column.name, why)

    # ---- Reading a sample

    def cells(self, x: object, learning: bool) -> "Sequence[object]":
        """Return a sample's cells, as they came, in the order of the columns."""
        if self.names[0] is None:
            return [x]
        if self.positional and isinstance(x, (list, tuple)) and len(x) == len(self.names):
            return x
        x = _sample(x)
        row = _row(x)
        if isinstance(x, dict):
            extra_is_fine = bool(self.column_models) or not learning
        else:
            extra_is_fine = self.skips_extra_cells
        cells = [row[name] for name in self.names if name in row]
        if len(cells) < len(self.names) or (len(row) > len(cells) and not extra_is_fine):
            raise _wrong_columns(list(row), self.names)
        return cells

    def read(self, x: object, batch: "_Tally | None" = None) -> "Sequence[object]":
        """Return a sample as the classifier takes it, to be scored or to be counted in a batch."""
        values = []
        for j, cell in enumerate(self.cells(x, batch is not None)):
            column = self.columns[j]
            try:
                if batch is None:
                    values.append(column.read(cell))
                else:
                    values.append(column.read_to_learn(cell, batch.columns[j]))
            except _FAULTS as error:
                raise _in_column(column.name, error) from None
        return values

    def label(self, value: object) -> "Label":
        """Return a label as it was first spelt: if 1 is known, True gives 1. Refuse a clash."""
        label = _label(value)
        known = self.spellings.get(_trimmed(label))
        if known is not None and known in self.samples:
            if known == label:
                return known
            if label not in self.samples:
                raise ValueError(
                    f"the labels {_show(known)} and {_show(label)} differ only in the space "
                    "around them: strip() each label"
                )
        for other in self.samples:
            if isinstance(other, str) != isinstance(label, str):
                raise ValueError(
                    f"the labels {_show(other)} and {_show(label)} cannot be sorted together: "
                    "use only strings or only numbers"
                )
            break
        return label

    # ---- Counting a batch apart, so that a bad sample spoils nothing

    def blank(self) -> "_Tally":
        """Return an empty tally of the same shape, in which to count a batch."""
        return self.like([column.blank() for column in self.columns])

    def count(self, samples: "Iterable[Sample]") -> "_Tally":
        """Return a tally of these samples alone, checked against this one."""
        batch = self.blank()
        self.count_all(samples, batch)
        return self.finish(batch)

    def finish(self, batch: "_Tally") -> "_Tally":
        """Return a batch, once it has passed the checks that need all of its samples."""
        for column, counted in zip(self.columns, batch.columns):
            if isinstance(column, _WordColumn):
                _at(column.name, column.finish_batch, counted)
        return batch

    def count_all(self, samples: "Iterable[Sample]", batch: "_Tally") -> None:
        for sample in samples:
            self.count_one(sample, batch)

    def count_one(self, sample: "Sample", batch: "_Tally") -> "Sequence[object]":
        """Count a sample in a batch, and return it as the classifier took it."""
        i, x, y, weight = sample
        try:
            label = self.batch_label(y, batch)
            values = self.read(x, batch)
        except _FAULTS as error:
            raise _in_sample(i, error) from None
        batch.classifier.learn(values, label, weight)
        return values

    def batch_label(self, value: object, batch: "_Tally") -> "Label":
        """Return a label that clashes neither with these nor with the batch's."""
        label = batch.label(self.label(value))
        batch.spellings[_trimmed(label)] = label
        return label

    # ---- Changing, all at once or not at all

    def learn_one(self, x: object, y: object) -> None:
        self.add(self.count(_samples([x], [y], None)))

    def add(self, batch: "_Tally") -> None:
        """Learn a batch, wholly or not at all."""
        self.atomically(lambda: self.absorb(batch), self.backup(batch))

    def subtract(self, batch: "_Tally") -> None:
        """Forget a batch, wholly or not at all."""
        self.atomically(lambda: self.remove(batch), self.backup(batch))

    def atomically(self, change: "Callable[[], None]", undo: "list[Undo]") -> None:
        """Make a change. If anything stops it, even Ctrl-C or a MemoryError, take it back."""
        self.scorer = None
        try:
            self.undo = undo
            change()
            self.undo = []
        finally:
            self.roll_back()

    def roll_back(self) -> None:
        """Undo an unfinished change. Every use starts here, in case this too was interrupted."""
        if self.undo:
            for step in self.undo:
                step()
            self.undo = []

    def backup(self, batch: "_Tally") -> "list[Undo]":
        """Return steps that would put back just those counts that a batch can change."""
        undo = [self.backup_samples(y) for y in batch.samples]
        for column, counted in zip(self.columns, batch.columns):
            undo += [column.backup(y, counted.words_of(y)) for y in batch.samples]
        return undo

    def backup_samples(self, y: "Label") -> "Undo":
        m_y = self.samples.get(y)
        columns = self.columns

        def undo() -> None:
            _put_back(self.samples, y, m_y)
            self.columns = columns

        return undo

    # ---- The changes themselves

    def absorb(self, other: "_Tally") -> None:
        """Add another tally's counts to these."""
        for y, m_y in other.samples.items():
            self.spellings[_trimmed(y)] = self.label(y)
            self.samples[y] = self.samples.get(y, 0) + m_y
        for column, more in zip(self.columns, other.columns):
            column.absorb(more)

    def merge(self, other: "_Tally") -> None:
        """Absorb the tally of another model, which may not have the same shape."""
        if other.names != self.names:
            raise ValueError(
                f"cannot merge the columns {_show(self.names)} with {_show(other.names)}: "
                "fit both models on the same columns"
            )
        for column, more in zip(self.columns, other.columns):
            if isinstance(column, _WordColumn) and isinstance(more, _WordColumn):
                column.require_mergeable(more)
        self.absorb(other)

    def remove(self, batch: "_Tally") -> None:
        """Take a batch's counts from these, or raise a ValueError part of the way through."""
        for y, m_y in batch.samples.items():
            taken = _to_take(self.samples, y, m_y, "the label")
            self.samples[y] -= taken
            if not self.samples[y]:
                del self.samples[y]
        for column, gone in zip(self.columns, batch.columns):
            for y in batch.samples:
                _at(column.name, column.remove, gone, y, self.samples.get(y, 0))
        if not self.samples and not any(column.closed for column in self.columns):
            self.columns = []


def _put_back(table: "dict[Word, T]", key: "Word", old: "T | None") -> None:
    """Give a key the value that table.get(key) once gave."""
    if old is None:
        table.pop(key, None)
    else:
        table[key] = old


def _to_take(counts: "Bag", key: "Word", n: float, what: str) -> float:
    """Return what to take from a count to forget n: all of it, if only rounding parts them."""
    count = counts.get(key, 0)
    if isinstance(count - n, float) and abs(count - n) <= _CANCEL * n:
        return count
    if n > count:
        raise ValueError(
            f"cannot forget more of {what} {_show(key)} ({n}) than was learnt ({count}): "
            "forget only samples that the model learnt, under the labels that they had"
        )
    return n


def _soften(scores: "Sequence[float]", n: float, s: float) -> "list[float]":
    """Return scores that sum n terms, scaled as if they summed at most s.

    Real features are not independent, so their evidence is counted many times over. That seldom
    changes the winner, but it drives the probabilities toward 0 and 1.
    """
    share = min(1, s / max(n, 1))
    return [score * share for score in scores]


class _Scorer:
    """The answers that a tally gives, for as long as its counts and settings stay the same."""

    def __init__(self, tally: _Tally) -> None:
        if not tally.samples:
            raise ValueError("the model has learnt nothing: call fit first")
        self.tally = tally
        self.labels = tally.classifier.classes()
        priors = tally.classifier.priors
        if isinstance(priors, dict):
            for y in self.labels:
                if y not in priors:
                    raise ValueError(f"priors has no weight for the label {_show(y)}: add one")
            if not any(priors[y] for y in self.labels):
                raise ValueError(f"priors are 0 for all of {_show(self.labels)}: raise one")

    def learnt(self, value: object) -> "Label":
        """Return a label that the model knows, or refuse it."""
        label = _label(value)
        if label not in self.tally.samples:
            raise ValueError(
                f"no label {_show(label)} has been learnt: use one of {_show(self.labels)}"
            )
        return label

    def position(self, label: object) -> int:
        return self.labels.index(self.learnt(label))

    def scores(self, values: "Sequence[object]") -> "list[float]":
        """Return the scores of a sample that has been read. If they are undefined, say where."""
        try:
            return self.tally.classifier.scores(values)
        except ZeroDivisionError:
            for column, value in zip(self.tally.columns, values):
                if value is not None:
                    for y in self.labels:
                        column.defined(column.likelihood.log_likelihood, value, y)
            raise

    def count_terms(self, values: "Sequence[object]") -> float:
        """Return how many terms the scores of a sample sum, which calibration needs to know."""
        pairs = zip(self.tally.columns, values)
        return sum([column.count_terms(value) for column, value in pairs if value is not None])

    def score(self, x: object, with_count: bool = True) -> "Scored":
        """Return a sample's scores and, if it is wanted, the number of terms that they sum."""
        values = self.tally.read(x)
        return self.scores(values), self.count_terms(values) if with_count else 0

    def label(self, x: object) -> "Label":
        return _winner(self.labels, self.scores(self.tally.read(x)))

    def label_all(self, X: "Iterable[object]") -> "list[Label]":
        return _each(self.label, X)

    def log_posterior(self, x: object) -> "list[float]":
        s = self.tally.calibration
        scores, n = self.score(x, s is not None)
        return _log_posterior(scores if s is None else _soften(scores, n, s))

    def posterior(self, x: object) -> "list[float]":
        return list(map(exp, self.log_posterior(x)))


# ==== Columns =====================================================================================


class _Column:
    """One column of a table, or the whole sample of a word model: a likelihood, and its upkeep.

    Where a method takes a batch or another column, that is a column of the same kind.
    """

    ORDER = 0  # Columns are kept and saved in this order, and then by name.
    UNDEFINED = ""  # what it means if the likelihood divides by 0
    closed = False  # whether learning skips new words

    def __init__(self, name: "Name", likelihood: _Likelihood) -> None:
        self.name = name
        self.likelihood = likelihood
        self.settings: Data = {}

    def blank(self: "SomeColumn") -> "SomeColumn":
        return type(self)(self.name, type(self.likelihood)())

    def configure(self, settings: "Data") -> None:
        """Give the likelihood those of its model's settings for which it has an attribute."""
        self.settings = settings
        for name, value in settings.items():
            if hasattr(self.likelihood, name):
                setattr(self.likelihood, name, value)
        self.likelihood.clear_cache()

    def fixed_settings(self) -> "list[str]":
        """Return the settings that gave the counts their meaning, and so cannot change."""
        return ["type"]

    def defined(self, function: "Callable[..., T]", *arguments: object) -> "T":
        """Return function(*arguments), with a clear error if an estimate is undefined."""
        try:
            return function(*arguments)
        except ZeroDivisionError:
            raise _in_column(self.name, self.UNDEFINED) from None

    def read_to_learn(self, cell: object, batch: "Any") -> object:
        """Return a cell that is to be counted in a batch, and tell the batch what it must know."""
        return self.read(cell)

    def words_of(self, y: "Label") -> "Collection[Any]":
        """Return the words that class y has counted."""
        return ()

    def evidence(self, value: "Any", y: "Label") -> "dict[Word | None, float | None]":
        """Return what each part of a value adds to y's score, or None if it casts no vote.

        The parts of a text are its words. Any other value is one part, None.
        """
        votes = self.count_terms(value)
        return {None: self.likelihood.log_likelihood(value, y) if votes else None}

    def baseline(self, value: "Any", y: "Label") -> float:
        """Return the rest of what a value adds to y's score."""
        return 0.0

    if TYPE_CHECKING:  # What each kind of column must supply.

        def read(self, cell: object) -> object:
            """Return a cell as the likelihood takes it, or None if it is missing."""

        def backup(self, y: "Label", words: "Collection[Any]") -> "Undo":
            """Return a step that puts back all that learning these words in class y can change."""

        def absorb(self, other: "Any") -> None:
            """Add another column's counts to these."""

        def remove(self, batch: "Any", y: "Label", samples_left: float) -> None:
            """Take away class y's part of a batch."""

        def count_terms(self, value: "Any") -> float:
            """Return how many terms a value adds to a score."""

        def estimates(self, y: "Label") -> object:
            """Return what NaiveBayes.parameters shows."""

        def dump(self, labels: "Sequence[Label]", hold: "Hold") -> "Data":
            """Return the column as it is saved. See _dump for `hold`."""

        def restore(self, saved: "Data", labels: "Sequence[Label]") -> None:
            """Fill an empty column from what dump gave."""

        def check(self, y: "Label", samples: float) -> None:
            """Refuse counts that class y's samples could not have given."""


class _NumberColumn(_Column):
    """A column of numbers, of which each class keeps only the moments."""

    ORDER = 1
    UNDEFINED = "a class has a variance of 0: use a var_smoothing above 0"
    likelihood: _Gaussian

    def read(self, cell: object) -> "float | None":
        return _number(cell)

    def backup(self, y: "Label", words: object) -> "Undo":
        gaussian = self.likelihood
        before = (gaussian.moments.get(y), gaussian.overall, gaussian.values)

        def undo() -> None:
            moments, gaussian.overall, gaussian.values = before
            _put_back(gaussian.moments, y, moments)
            gaussian.clear_cache()

        return undo

    def absorb(self, other: "_NumberColumn") -> None:
        for y, group in other.likelihood.moments.items():
            self.likelihood.add(group, y)
        if other.likelihood.values is None:
            self.likelihood.values = None
        else:
            self.likelihood.add_values(other.likelihood.values)

    def remove(self, batch: "_NumberColumn", y: "Label", samples_left: float) -> None:
        raise ValueError(
            "a Gaussian column cannot forget, as rounding cannot be undone: "
            "fit again without those samples"
        )

    def count_terms(self, value: float) -> float:
        return int(self.likelihood.overall.variance > 0)

    def estimates(self, y: "Label") -> "tuple[float, float]":
        return self.likelihood.bell(y)

    def dump(self, labels: "Sequence[Label]", hold: "Hold") -> "Data":
        groups = [self.likelihood.moments.get(y, _NO_NUMBERS) for y in labels]
        values = self.likelihood.values
        return {
            "form": "",
            "closed": False,
            "vocabulary": [],
            "values": None if values is None else list(values),
            "classes": [[group.n, group.mean, group.variance] for group in groups],
        }

    def restore(self, saved: "Data", labels: "Sequence[Label]") -> None:
        for y, (n, mean, variance) in zip(labels, saved["classes"]):
            group = _Moments(_stored(n), _stored_number(mean), _stored(variance))
            if group.n:
                self.likelihood.add(group, y)
        if saved["values"] is None:
            self.likelihood.values = None
        else:
            self.likelihood.add_values(map(_stored_number, _stored_list(saved["values"])))

    def check(self, y: "Label", samples: float) -> None:
        group = self.likelihood.moments.get(y, _NO_NUMBERS)
        _stored_number(group.mean)
        _stored(group.variance)
        _require_at_most(_stored(group.n), samples, _DRIFT, y)


class _CountColumn(_Column):
    """What columns of words and of categories share."""

    UNDEFINED = "a class has no counts here, so its estimate is 0/0: use an alpha above 0"
    likelihood: _Counts

    def __init__(self, name: "Name", likelihood: _Counts) -> None:
        super().__init__(name, likelihood)
        self.examples: dict[bool, Word] = {}  # a known string (True) and a known number (False)

    def require_comparable(self, word: "Word") -> None:
        """Refuse "1" where only numbers were learnt, and the reverse: it could never be known."""
        vocabulary = self.likelihood.vocabulary
        is_string = isinstance(word, str)
        if not vocabulary or self.examples.get(is_string) in vocabulary:
            return
        for known in vocabulary:
            if isinstance(known, str) == is_string:
                self.examples[is_string] = known
                return
        kind = "numbers" if is_string else "strings"
        raise ValueError(f"got {_show(word)}, but learnt only {kind}: convert it to match them")

    def words_of(self, y: "Label") -> "Bag":
        return self.likelihood.counts.get(y, {})

    def backup(self, y: "Label", words: "Collection[Word]") -> "Undo":
        learnt = self.likelihood
        counts = learnt.counts.get(y)
        in_class = list(map((counts or {}).get, words))
        in_all = list(map(learnt.vocabulary.get, words))
        before = (learnt.vocabulary, learnt.total, learnt.totals.get(y))

        def undo() -> None:
            learnt.vocabulary, learnt.total, n_y = before
            _put_back(learnt.totals, y, n_y)
            _put_back(learnt.counts, y, counts)
            for w, n_wy, n_w in zip(words, in_class, in_all):
                _put_back(learnt.vocabulary, w, n_w)
                if counts is not None:
                    _put_back(counts, w, n_wy)
            learnt.clear_cache()

        return undo

    def absorb(self, other: "_CountColumn") -> None:
        for y, words in other.likelihood.counts.items():
            self.likelihood.add(words, other.likelihood.totals[y], y, 1)

    def remove(self, batch: "_CountColumn", y: "Label", samples_left: float) -> None:
        """Learn class y's part of a batch with a weight of −1, then tidy away what cancelled."""
        learnt = self.likelihood
        counts = learnt.counts.setdefault(y, {})
        taken = {
            w: _to_take(counts, w, n, "the word or value") for w, n in batch.words_of(y).items()
        }
        out_of = batch.likelihood.totals.get(y, 0)
        learnt.add(taken, out_of, y, -1)
        for w in taken:
            if not counts[w]:
                del counts[w]
            # Summed afresh, or the rounding of a large count would outlive it.
            learnt.vocabulary[w] = sum([each.get(w, 0) for each in learnt.counts.values()])
            if not learnt.vocabulary[w] and not self.closed:
                del learnt.vocabulary[w]
        left = learnt.totals[y]
        if isinstance(left, float) and left < out_of:  # Most is gone, but not its rounding.
            all_gone = left <= _CANCEL * out_of
            learnt.totals[y] = self.total(counts, 0 if all_gone else left)
        learnt.total = sum(learnt.totals.values())
        self.check(y, samples_left)
        if not samples_left:
            del learnt.counts[y]
            del learnt.totals[y]

    def stated_total(self, y: "Label") -> "float | None":
        return None

    def total(self, counts: "Bag", stated: object) -> float:
        """Return what a class's counts are out of: their sum, or for Bernoulli what is stated."""
        return sum(counts.values())

    def estimates(self, y: "Label") -> "Bag":
        learnt = self.likelihood
        counted = learnt.in_others if isinstance(learnt, _Complement) else learnt.in_class
        return {w: learnt.phi(*counted(w, y)) for w in _sorted(learnt.vocabulary)}

    def dump(self, labels: "Sequence[Label]", hold: "Hold") -> "Data":
        vocabulary = _sorted(self.likelihood.vocabulary)
        entries = zip(labels, _entries(vocabulary, map(self.words_of, labels)))
        classes = hold(
            [hold(positions), hold(counts), self.stated_total(y)]
            for y, (positions, counts) in entries
        )
        return {"form": "", "closed": self.closed, "vocabulary": vocabulary, "classes": classes}

    def restore(self, saved: "Data", labels: "Sequence[Label]") -> None:
        learnt = self.likelihood
        words = _stored_list(saved["vocabulary"])
        _make_room()
        learnt.vocabulary = {_key(w, "a word"): 0 for w in words}
        if len(learnt.vocabulary) != len(words):
            raise ValueError("a word is listed twice")
        for y, (indices, numbers, total) in zip(labels, saved["classes"]):
            _make_room()
            counts = {words[_index(i, words)]: _stored(n) for i, n in zip(indices, numbers)}
            if not len(counts) == len(indices) == len(numbers) or not all(numbers):
                raise ValueError(f"class {_show(y)} needs one count above 0 for each index")
            learnt.counts[y] = counts
            learnt.totals[y] = self.total(counts, total)
            for w, n in counts.items():
                learnt.vocabulary[w] += n
        learnt.total = sum(learnt.totals.values())

    def effect(self, w: "Word", x_w: float, y: "Label") -> float:
        """Return how much x_w occurrences of w change y's score."""
        return x_w * self.likelihood.term(w, y)

    def check(self, y: "Label", samples: float) -> None:
        total = _stored(self.likelihood.totals.get(y, 0))
        if not samples:
            _require_at_most(total, 0, 0, y)


class _CategoryColumn(_CountColumn):
    """A column of categories. Space around one does not count."""

    def __init__(self, name: "Name", likelihood: _Counts) -> None:
        super().__init__(name, likelihood)
        # A format-1 file may hold " red". It keeps its spelling, and answers to "red" too.
        self.padded: dict[Word, Word] = {}

    def read(self, cell: object) -> "Word | None":
        if type(cell) is str and cell in self.likelihood.vocabulary:
            return cell
        category = self.read_to_learn(cell, None)
        if category is not None:
            self.require_comparable(category)
        return category

    def read_to_learn(self, cell: object, batch: object) -> "Word | None":
        vocabulary = self.likelihood.vocabulary
        if type(cell) is str and cell in vocabulary:
            return cell
        if _missing(cell):
            return None
        category = _trimmed(_key(cell, "a category"))
        if category in vocabulary:
            return category
        if isinstance(category, float) and _reloaded(category) in vocabulary:
            return _reloaded(category)
        return self.padded.get(category, category)

    def absorb(self, other: "_CountColumn") -> None:
        assert isinstance(other, _CategoryColumn)
        if not other.padded:
            return super().absorb(other)
        for y, counts in other.likelihood.counts.items():
            for category, n in counts.items():
                self.likelihood.learn(_trimmed(category), y, n)

    def count_terms(self, value: "Word") -> float:
        return int(self.likelihood.has_vote(value))

    def restore(self, saved: "Data", labels: "Sequence[Label]") -> None:
        super().restore(saved, labels)
        self.padded = {_trimmed(w): w for w in self.likelihood.vocabulary if _trimmed(w) != w}

    def check(self, y: "Label", samples: float) -> None:
        _require_at_most(_stored(self.likelihood.totals.get(y, 0)), samples, _DRIFT, y)


class _WordColumn(_CountColumn):
    """A column of texts, tokens or vectors, each of which is read into a bag of words.

    Its form is "" until it learns; then "tokens", "text" once it has learnt any raw text, or
    "vectors of length N", whose positions are a closed vocabulary.
    """

    ORDER = 3

    def __init__(self, name: "Name", likelihood: _Counts) -> None:
        super().__init__(name, likelihood)
        self.form = ""
        self.list_lengths: Bag = {}  # In a batch: how many lists of tokens had each length.

    def fixed_settings(self) -> "list[str]":
        return ["type", "features"] if self.form == "text" else ["type"]

    def parse(self, x: object) -> "tuple[Bag, str]":
        """Return a sample's bag of words, and its form."""
        if isinstance(x, str):
            return _bag(_FEATURES[self.settings["features"]](x)), "text"
        if isinstance(x, dict):
            return _read_counts(x), "tokens"
        if isinstance(x, _Sparse):
            return _read_counts(x.counts), _vector_form(x.width)
        assert isinstance(x, (list, set))
        strings = sum(map(isinstance, x, [str] * len(x)))
        if strings == len(x):
            return _bag(map(str, x)), "tokens"
        if strings or isinstance(x, set):
            raise ValueError(
                f"tokens are strings, and word ids go in as Counter(ids), but got {_show(x)}"
            )
        return _read_counts(dict(enumerate(x))), _vector_form(len(x))

    def read(self, cell: object) -> "Bag | None":
        if self.name is not None and _missing(cell):
            return None
        x = _sample(cell)
        bag, form = self.parse(x)
        if self.form and self.form_after(form) != self.form:
            raise self.wrong_form(form)
        if form == "tokens":
            for w in bag:
                if w not in self.likelihood.vocabulary:
                    self.require_comparable(w)
            lone_text = isinstance(x, list) and len(x) == 1 and _count_words(x[0]) > 1
            if self.form == "text" or lone_text:
                self.require_no_hidden_word(bag)
        return bag

    def read_to_learn(self, cell: object, batch: "_WordColumn") -> "Bag | None":
        if self.name is not None and _missing(cell):
            return None
        x = _sample(cell)
        bag, form = self.parse(x)
        self.form_after(form)
        batch.form = batch.form_after(form)
        if form == "tokens" and isinstance(x, (list, set)):
            batch.list_lengths[len(x)] = batch.list_lengths.get(len(x), 0) + 1
            if self.form == "text":
                self.require_no_hidden_word(bag)
        _make_room()
        return self.admitted(bag)

    def admitted(self, bag: "Bag") -> "Bag":
        """Return the part of a bag that may be learnt."""
        if not self.closed:
            return bag
        return {w: n for w, n in bag.items() if w in self.likelihood.vocabulary}

    def form_after(self, form: str) -> str:
        """Return the form that learning another would give. Only tokens and text may mix."""
        if self.form in ("", form):
            return form
        if (form, self.form) == ("text", "tokens"):
            self.require_comparable("text")  # Text cannot join word ids.
        if (form, self.form) in (("text", "tokens"), ("tokens", "text")):
            return "text"
        raise self.wrong_form(form)

    def wrong_form(self, form: str) -> ValueError:
        return ValueError(f"got {form}, but learnt from {self.form}: prepare all samples alike")

    def close(self, words: "Iterable[Word]") -> None:
        """Make these the vocabulary, for good. They include every word learnt so far."""
        vocabulary: Bag = dict.fromkeys(words, 0)
        vocabulary.update(self.likelihood.vocabulary)
        self.likelihood.vocabulary = vocabulary
        self.closed = True

    def require_no_hidden_word(self, bag: "Bag") -> None:
        """Refuse a token such as "Bonus!", in which a word that the model knows would be lost."""
        vocabulary = self.likelihood.vocabulary
        features = self.settings["features"] if self.form == "text" else "words"
        split = _letter_features if features == "letters" else _tokens
        may_be_a_pair = features == "rich" and len(bag) == 1  # Then a short text may be known.
        for token in [w for w in bag if may_be_a_pair or w not in vocabulary]:
            for word in split(str(token)):
                if word in vocabulary and word not in bag:
                    raise ValueError(
                        f"as one token, {_show(token)} would hide the known {_show(word)}: "
                        "pass the text as a plain string, or split it just as in learning"
                    )

    def finish_batch(self, batch: "_WordColumn") -> None:
        """Close a vocabulary of positions, and refuse lists that are really rows of a table."""
        if batch.form.startswith("vectors") and not self.form:
            batch.close(range(_vector_width(batch.form)))
        lengths = batch.list_lengths
        batch.list_lengths = {}
        if batch.form == "tokens" and lengths:
            tokens = batch.likelihood.vocabulary
            new = [str(w) for w in tokens if w not in self.likelihood.vocabulary]
            _require_no_texts(new, lengths, first_batch=not self.form)
            if not self.form and len(lengths) == 1:
                (length,) = lengths
                _require_no_numerals(tokens, int(length), rows=lengths[length])

    def backup(self, y: "Label", words: "Collection[Word]") -> "Undo":
        undo_counts = super().backup(y, words)
        shape = (self.form, self.closed)

        def undo() -> None:
            undo_counts()
            self.form, self.closed = shape

        return undo

    def require_mergeable(self, other: "_WordColumn") -> None:
        if not self.form or not other.form or not (self.closed or other.closed):
            return
        same_words = set(self.likelihood.vocabulary) == set(other.likelihood.vocabulary)
        if self.closed != other.closed or not same_words:
            raise ValueError(
                "cannot merge models whose closed vocabularies differ: merge before you prune, "
                "and use vectors of one length"
            )

    def absorb(self, other: _CountColumn) -> None:
        assert isinstance(other, _WordColumn)
        _make_room()
        if other.closed and not self.form:
            self.close(other.likelihood.vocabulary)
        if other.form:
            self.form = self.form_after(other.form)
        super().absorb(other)

    def pruned(self, n: int) -> "_WordColumn":
        """Return this column as if only its n most informative words had ever occurred."""
        learnt = self.likelihood
        labels = sorted(learnt.counts)
        merit = {}
        for w in learnt.vocabulary:
            merit[w] = _information([learnt.in_class(w, y) for y in labels])
        pruned = self.blank()
        if self.form:
            pruned.form = self.form
            pruned.close(_best(merit, n))
        for y in labels:
            counts = pruned.admitted(learnt.counts[y])
            pruned.likelihood.add(counts, self.total(counts, self.stated_total(y)), y, 1)
        return pruned

    def count_terms(self, value: "Bag") -> float:
        return sum([x_w for w, x_w in value.items() if self.likelihood.has_vote(w)])

    def evidence(self, value: "Bag", y: "Label") -> "dict[Word | None, float | None]":
        has_vote = self.likelihood.has_vote
        return {w: self.effect(w, x_w, y) if has_vote(w) else None for w, x_w in value.items()}

    def dump(self, labels: "Sequence[Label]", hold: "Hold") -> "Data":
        return dict(super().dump(labels, hold), form=self.form)

    def restore(self, saved: "Data", labels: "Sequence[Label]") -> None:
        super().restore(saved, labels)
        self.closed = saved["closed"]
        self.form = saved["form"]
        if str(self.form).startswith("vectors"):
            sound = self.closed is True and self.form == _vector_form(_vector_width(self.form))
        elif self.form in ("text", "tokens"):
            sound = isinstance(self.closed, bool)
        else:
            sound = self.form == "" and isinstance(self.closed, bool) and not saved["vocabulary"]
        if not sound:
            raise ValueError(f"form {_show(self.form)} does not suit 'closed' and 'vocabulary'")


class _PresenceColumn(_WordColumn):
    """A Bernoulli column, whose total is a number of samples and not the sum of its counts."""

    ORDER = 2
    likelihood: _Bernoulli

    def count_terms(self, value: "Bag") -> float:
        return len(self.likelihood.vocabulary)

    def absence(self, w: "Word", y: "Label") -> float:
        """Return what the lack of w adds to y's score."""
        if w not in self.likelihood.vocabulary:
            return 0.0
        return self.likelihood.log_absent(*self.likelihood.in_class(w, y))

    def effect(self, w: "Word", x_w: float, y: "Label") -> float:
        """Return what it changes that w is there. A word that y always has is in the baseline."""
        absence = self.absence(w, y)
        return 0.0 if absence == -_INFINITY else self.likelihood.term(w, y) - absence

    def baseline(self, value: "Bag", y: "Label") -> float:
        """Return the score of an empty text, but for any words without which y is impossible."""
        needed: Bag = {}
        if not self.likelihood.alpha:
            needed = {w: 1 for w in value if self.absence(w, y) == -_INFINITY}
        return self.likelihood.absences(needed, y)

    def stated_total(self, y: "Label") -> "float | None":
        return self.likelihood.totals.get(y, 0)

    def total(self, counts: "Bag", stated: object) -> float:
        return _stored(stated)

    def check(self, y: "Label", samples: float) -> None:
        total = self.likelihood.totals.get(y, 0)
        _require_at_most(total, samples, _DRIFT, y)
        _stored(total)
        _require_at_most(_highest_count(self.likelihood, y), total, 1e-4, y)


_DRIFT = 0.05  # how far apart two long sums of the same fractions may end on a 32-bit board
_MAX_WIDTH = 2**24  # Every position of a vector takes memory, whether it is used or not.


def _entries(
    vocabulary: "list[Word]", bags: "Iterable[Bag]"
) -> "Iterator[tuple[Iterable[int], Iterable[float]]]":
    """Return the positions in the vocabulary of each bag's words, and their counts."""

    def entry(bag: "Bag") -> "tuple[Iterable[int], Iterable[float]]":
        positions = (i for i, w in enumerate(vocabulary) if bag.get(w))
        return positions, filter(None, map(bag.get, vocabulary))

    return map(entry, bags)


def _highest_count(bernoulli: _Bernoulli, y: "Label") -> float:
    return max(bernoulli.counts.get(y, {}).values(), default=0)


def _require_at_most(count: float, limit: float, slack: float, y: "Label") -> None:
    """Refuse a count above its limit. Fractions, being rounded, may exceed it by a share."""
    if isinstance(count - limit, float):
        limit *= 1 + slack
    if count > limit:
        raise ValueError(
            f"impossible counts: class {_show(y)} would have {count} out of {limit}. "
            "Only samples that it learnt can be forgotten"
        )


def _vector_form(width: int) -> str:
    if not 0 <= width <= _MAX_WIDTH:
        raise ValueError(
            f"a vector of length {width} is beyond the limit of {_MAX_WIDTH}: "
            "pass each sample as a dict from position to count"
        )
    return f"vectors of length {width}"


def _vector_width(form: str) -> int:
    return int(form.split()[-1])


def _word_columns(tally: _Tally) -> "list[_WordColumn]":
    columns = [column for column in tally.columns if isinstance(column, _WordColumn)]
    if not columns:
        raise ValueError("the model has no column of words: see parameters() for its other columns")
    return columns


# ==== Reading input ===============================================================================

_FAULTS = (TypeError, ValueError, ArithmeticError)  # what bad input can raise
_SCALARS = (str, int, bool, float, type(None))


def _show(value: object) -> str:
    """Return a value as an error message quotes it."""
    text = repr(value)
    return text if len(text) <= 100 else text[:97] + "..."


def _in_sample(i: int, error: object) -> ValueError:
    return ValueError(f"sample {i}: {error}")


def _in_column(name: "Name", error: object) -> ValueError:
    return ValueError(str(error) if name is None else f"column {_show(name)}: {error}")


def _at(name: "Name", function: "Callable[..., T]", *arguments: object) -> "T":
    """Return function(*arguments). An error says which column it is about."""
    try:
        return function(*arguments)
    except _FAULTS as error:
        raise _in_column(name, error) from None


# ---- Containers. Those of other libraries are known by what they can do, so none is imported.


class _Sparse:
    """A row of a sparse matrix."""

    def __init__(self, counts: "dict[object, object]", width: int) -> None:
        self.counts = counts
        self.width = width


def _items(X: "Any") -> "Iterable[object]":
    """Return the items of any container."""
    if not _MICROPYTHON:
        if hasattr(X, "tocsr"):  # SciPy's sparse matrices
            width = X.shape[-1]
            _vector_form(width)  # Refuse one that is too wide, before converting it.
            matrix = X.reshape(-1, width).tocsr().tolil()  # This sums any repeated entries.
            entries = zip(matrix.rows, matrix.data)
            return (_Sparse(dict(zip(positions, counts)), width) for positions, counts in entries)
        if hasattr(type(X), "columns"):  # pandas, Polars, PyArrow
            names = list(X.column_names if hasattr(type(X), "column_names") else X.columns)
            if len(set(names)) < len(names):
                raise ValueError(f"two columns have the same name in {_show(names)}: rename one")
            rows = zip(*[_items(X[name]) for name in names])
            if names == list(range(len(names))):
                return rows
            return (dict(zip(names, row)) for row in rows)
        if hasattr(X, "to_pylist"):  # a column of PyArrow's
            X = X.to_pylist()
    X = _plain(X)
    if isinstance(X, _SCALARS + (bytes,)) or hasattr(X, "keys"):
        raise ValueError(
            f"expected many items, but got {_show(X)}: "
            "pass the samples or labels themselves, in a list, or use a _one method"
        )
    items: Iterable[object] = X
    return items


def _plain(value: "Any") -> object:
    """Return NumPy's arrays and numbers, and their like, as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value


def _chain(first: "Iterable[T]", second: "Iterable[T]") -> "Iterator[T]":
    yield from first
    yield from second


def _zip(first: "Iterable[T]", second: "Iterable[U]", name: str = "y") -> "Iterator[tuple[T, U]]":
    """Pair what X gave with the items of `name`, and refuse any that are left over."""
    end: Any = object()
    for i, (a, b) in enumerate(zip(_chain(first, [end]), _chain(second, [end]))):
        if (a is end) != (b is end):
            shorter, longer = ("X", name) if a is end else (name, "X")
            raise ValueError(
                f"lengths differ: {shorter} has {i} items but {longer} has more, so match them"
            )
        if a is not end:
            yield a, b


def _samples(
    X: "Iterable[object]", y: "Iterable[object]", weights: "Weights"
) -> "Iterator[Sample]":
    """Yield the samples that have a weight above 0."""
    pairs = _zip(X, _items(y))
    weighted: Iterable[tuple[tuple[object, object], object]] = ((pair, 1) for pair in pairs)
    if weights is not None:
        weighted = _zip(pairs, _items(weights), "sample_weight")
    for i, ((x, label), given) in enumerate(weighted):
        try:
            weight = 1 if weights is None else _amount(_only_cell(given), "a weight")
            if not weight:
                continue
            sample = (i, _sample(x), label, weight)
        except _FAULTS as error:
            raise _in_sample(i, error) from None
        yield sample


def _each(function: "Callable[[object], T]", items: "Iterable[object]") -> "list[T]":
    """Return function(item) for each item. An error says which one it is about."""
    results: list[T] = []
    for item in items:
        try:
            results.append(function(item))
        except _FAULTS as error:
            raise _in_sample(len(results), error) from None
    return results


# ---- Samples and rows


def _sample(x: "Any") -> object:
    """Return one sample as a str or _Sparse, or as a new dict, set or list."""
    if isinstance(x, (str, _Sparse)):
        return x
    if isinstance(x, (list, tuple)):
        return list(x)
    if not _MICROPYTHON and (hasattr(x, "tocsr") or hasattr(type(x), "columns")):
        rows = list(_items(x))
        if len(rows) != 1:
            raise ValueError(f"expected one sample, but got a table of {len(rows)}: pass one row")
        return _sample(rows[0])
    if hasattr(x, "keys"):
        return dict(x)
    x = _plain(x)
    why = "a sample is a whole text, row or list of words, not "
    if isinstance(x, (bytes, bytearray)):
        raise ValueError(why + _show(x) + ": decode it first")
    try:
        cells = iter(x)
    except TypeError:
        mend = ": drop it, or give '' for no text" if _missing(x) else ": put a lone cell in a list"
        raise ValueError(why + _show(x) + mend) from None
    return set(cells) if isinstance(x, (set, frozenset)) else list(cells)


def _row(x: object) -> "dict[Name, object]":
    """Return a sample of a table as {name or position: cell}."""
    if isinstance(x, _Sparse):
        raise ValueError("a table model needs dense rows: call toarray() on a sparse matrix")
    row = dict(enumerate(x)) if isinstance(x, list) else x
    if not isinstance(row, dict) or not row:
        raise ValueError(f"a row is a list or a dict of one or more cells, not {_show(x)}")
    if None in row:  # This is where csv.DictReader puts them.
        raise ValueError(
            f"the row has more cells than the header, leaving {_show(row[None])}: "
            "quote any cell that holds a comma, and end no row with one"
        )
    return row


def _row_of(sample: "Sample") -> "dict[Word, object]":
    """Return a sample's row, with the names of its columns checked."""
    i, x, _, _ = sample
    try:
        return {_key(name, "a column's name"): cell for name, cell in _row(_sample(x)).items()}
    except _FAULTS as error:
        raise _in_sample(i, error) from None


def _even_rows(rows: "Iterable[object]") -> "Iterator[object]":
    """Yield rows, but refuse lists of uneven length, as cells may have slipped out of place."""
    first_length = None
    for i, row in enumerate(rows):
        if isinstance(row, (list, tuple)):
            first_length = first_length or len(row)
            if len(row) != first_length:
                why = f"the row has {len(row)} cells, but the first had {first_length}: "
                raise _in_sample(i, why + "mend it, and quote any cell that holds a comma")
        yield row


def _wrong_columns(given: "list[Name]", wanted: "list[Name]") -> ValueError:
    missing = [name for name in wanted if name not in given]
    extra = [name for name in given if name not in wanted]
    faults = []
    if missing:
        faults.append("is missing the columns " + _show(missing))
    if extra:
        faults.append("has the extra columns " + _show(extra))
    return ValueError(
        "the row "
        + " and ".join(faults)
        + ": give it the model's own, with None for a missing cell"
    )


# ---- Cells


def _missing(value: object) -> bool:
    if isinstance(value, str):
        return not _strip(value)
    return not hasattr(value, "__len__") and str(value) in ("None", "nan", "<NA>", "NaT")


def _key(value: object, what: str) -> "Word":
    """Return a label, word, category or column's name as something that JSON can hold."""
    value = _plain(value)
    if isinstance(value, (str, int, bool)) or (isinstance(value, float) and abs(value) < _INFINITY):
        return value
    raise ValueError(
        f"{what} must be a string, int, bool or finite float, not {_show(value)}: "
        "convert it with str(), or a frame's column with astype(str)"
    )


def _trimmed(key: "Word") -> "Word":
    return _strip(key) if isinstance(key, str) else key


def _only_cell(value: object) -> object:
    """Return the cell of a row that has just one, and any other value as it is."""
    value = _plain(value)
    if isinstance(value, dict) and len(value) == 1:
        value = list(value.values())
    return value[0] if isinstance(value, (list, tuple)) and len(value) == 1 else value


def _label(value: object) -> "Label":
    value = _only_cell(value)
    if _missing(value):
        raise ValueError(f"the label is missing ({_show(value)}): give one, or drop the sample")
    return _key(value, "a label")


def _as_float(value: object) -> "float | None":
    """Return a value as a float, NaN if it is missing, or None if it is not a number."""
    try:
        return _float(value)
    except OverflowError:
        return _INFINITY
    except (TypeError, ValueError):
        missing = _missing(value) or str(value).strip().lower() in ("na", "n/a", "null", "?")
        return float("nan") if missing else None


def _number(value: object) -> "float | None":
    """Return a cell's number, or None if it is missing."""
    number = _as_float(value)
    if number is None:
        raise ValueError(
            f"{_show(value)} is not a number: write it plainly, as in 1200.5, or leave it blank"
        )
    if abs(number) > _LIMIT:
        raise ValueError(
            f"{_show(value)} is beyond ±{_LIMIT}: use a larger unit, or leave it blank"
        )
    return number if number == number else None  # Only NaN differs from itself.


def _amount(value: object, what: str) -> float:
    """Return a weight, count or setting. Whole numbers become ints, which add up exactly."""
    number = value if type(value) is int else _as_float(value)
    if number is None or not 0 <= number <= _LIMIT:
        raise ValueError(f"{what} must be a number from 0 to {_LIMIT}, not {_show(value)}")
    return number if number % 1 else int(number)


def _whole(n: object) -> int:
    number = _amount(n, "n")
    if not isinstance(number, int):
        raise ValueError(f"n must be a whole number, not {_show(n)}")
    return number


def _order(key: "Name") -> "tuple[bool, Name]":
    """Return a key that sorts numbers before strings."""
    return isinstance(key, str), key


def _sorted(keys: "Collection[Word]") -> "list[Word]":
    """Return numbers in order, then strings in order."""
    try:
        return sorted(keys)
    except TypeError:
        return sorted(keys, key=_order)


# ---- Words


def _bag(words: "Iterable[Word]") -> "Bag":
    bag: Bag = {}
    for w in words:
        bag[w] = bag.get(w, 0) + 1
    return bag


def _read_counts(counts: "dict[object, object]") -> "Bag":
    """Return {word: count}, checked, without the words whose count is 0."""
    bag: Bag = {}
    for word, given in counts.items():
        if isinstance(given, str) and _as_float(given) is None:
            raise ValueError(
                f"got a row whose column {_show(word)} holds text, not a count: "
                + f"pass that column alone, as in frame[{_show(word)}], or use MixedNB"
            )
        count = _amount(given, "a count")
        if count:
            bag[_key(word, "a word")] = count
    return bag


def _count_words(text: str) -> int:
    """Return roughly how many words a text has. A Chinese word has about two characters."""
    chinese = sum([char > "\x7f" and _within(char, _CJK) for char in _characters(text[:20])])
    return max(len(text.split()), chinese // 2)


def _require_no_texts(tokens: "list[str]", lengths: "Bag", first_batch: bool) -> None:
    """Refuse new tokens that are really whole texts. `lengths` counts their lists by length."""
    longest_phrase = 6  # words. Among other tokens, it may be an n-gram.
    if list(lengths) == [1] and first_batch:  # It looks just like a table of one column.
        longest_phrase = 1
    elif 2 * lengths.get(1, 0) > sum(lengths.values()):  # A list may hold just "new york".
        longest_phrase = 3
    for token in tokens:
        if len(token) > 2 * longest_phrase and _count_words(token) > longest_phrase:
            raise ValueError(
                f"{_show(token)} looks like a text, but in a list it would be one word: pass texts "
                "as plain strings, such as row[0] or frame[name]. For a token, pass Counter(tokens)"
            )


def _require_no_numerals(tokens: "Bag", length: int, rows: float) -> None:
    """Refuse the tokens of lists that all have one length, if they are really rows of counts."""
    numbers = [_as_float(token) for token in tokens]
    numerals = sum([n for number, n in zip(numbers, tokens.values()) if number is not None])
    mostly_numerals = 3 * numerals > 2 * sum(tokens.values())  # A header row may be among them.
    # Lists of word ids differ in length, and seldom repeat an id as a lone row does its zeros.
    table = rows > 1 and length != 1
    lone_row = 0 in numbers and 3 * len(tokens) <= length
    binary = bool(numbers) and all(number in (0, 1) for number in numbers)
    answers = _sorted({str(token).lower() for token in tokens}) if table else []
    yes_or_no = answers in (["false", "true"], ["no", "yes"], ["n", "y"])
    if binary or yes_or_no or (mostly_numerals and (table or lone_row)):
        raise ValueError(
            f"strings such as {_show(list(tokens)[0])} would be words, but look like cells of a "
            "row: convert them with float(), or use CategoricalNB. For tokens, pass Counter(tokens)"
        )


# ==== Choosing ====================================================================================

# ---- The calibration


def _log_loss(held_out: "list[tuple[Scored, int]]", s: float, give_up_at: float) -> float:
    """Return −Σ log P(y | x) under the softness s, or stop once it is plainly too high."""
    loss = 0.0
    for (scores, n), answer in held_out:
        loss -= _log_posterior(_soften(scores, n, s))[answer]
        if loss > give_up_at:
            break
    return loss


def _best_softness(held_out: "Iterable[tuple[Scored, int]]") -> "tuple[float, float]":
    """Return the least log loss, and the s that gives it. The larger s wins a tie.

    The loss may dip more than once, so try 4¹⁵ down to 4⁻¹⁵, then ever finer steps round the best.
    """
    # No s helps a sample whose label is impossible.
    usable = [(scored, answer) for scored, answer in held_out if scored[0][answer] > -_INFINITY]
    if not usable:
        raise ValueError("there are no samples to calibrate on, or none whose label is possible")
    most_terms = max([max(n, 1) for (_, n), _ in usable])
    losses: dict[float, float] = {}  # One that was cut short is still too high to win.

    def loss(s: float) -> float:
        s = min(s, most_terms)  # Any larger s softens nothing.
        if s not in losses:
            losses[s] = _log_loss(usable, s, give_up_at=min(losses.values(), default=_INFINITY))
        return losses[s]

    step = 4.0
    best = min([step**power for power in range(15, -16, -1)], key=loss)
    for _ in range(5):
        step **= 1 / 3
        best = min([best * step**power for power in (2, 1, 0, -1, -2)], key=loss)
    return loss(best), best


# ---- The smoothing

_GRIDS = (
    ("var_smoothing", (1e-6, 1e-3, 0.01, 0.1, 0.3, 1)),
    ("alpha", (1, 0.3, 0.1, 0.03, 0.01)),
)
_FEWEST_TO_JUDGE_BY = 10  # On fewer, one unlucky sample could flatten every probability.


def _hold_out(samples: "Sequence[Sample]") -> "tuple[list[Sample], list[Sample]]":
    """Return the samples to learn, and every kth of each class to judge by: none, if too few."""
    k = max(5, len(samples) // 1000)
    labels = _each(_label, [y for _, _, y, _ in samples])
    seen: dict[Label, int] = {}
    rest: list[Sample] = []
    held_out: list[Sample] = []
    for sample, y in zip(samples, labels):
        seen[y] = seen.get(y, 0) + 1
        if seen[y] % k == 0:
            held_out.append(sample)
        else:
            rest.append(sample)
    if len(held_out) < _FEWEST_TO_JUDGE_BY or len(seen) < 2:
        return list(samples), []
    return rest, held_out


def _tune(model: NaiveBayes, rest: "list[Sample]", held_out: "list[Sample]") -> None:
    """Fit a new model on all the samples, with the settings that suit the held-out ones best."""
    tally = model._tally = model._fitted(rest)
    batch = tally.blank()
    values = [tally.count_one(sample, batch) for sample in held_out]  # Each is read only once.
    answers = _each(model._scorer().position, [y for _, _, y, _ in held_out])
    searches = _searches(list(tally.column_models.values()) or [model])
    for group, name, grid in searches:
        _set_each(group, name, grid[0])  # What the model was given has no say.
    for group, name, grid in searches:
        results = {}
        for value in grid:
            _set_each(group, name, value)
            scorer = model._scorer()
            scored = [(scorer.scores(x), scorer.count_terms(x)) for x in values]
            results[value] = _best_softness(zip(scored, answers))
        losses = [results[value][0] for value in grid]
        winner = grid[losses.index(min(losses))]
        _set_each(group, name, winner)
        tally.calibration = results[winner][1]
    model._current().add(tally.finish(batch))


def _searches(models: "list[NaiveBayes]") -> "list[tuple[list[NaiveBayes], str, Sequence[float]]]":
    """Return (all the models of one kind, a setting of theirs, its values), in the order to try."""
    searches: list[tuple[list[NaiveBayes], str, Sequence[float]]] = []
    for name, grid in _GRIDS:
        kinds = {model._TYPE for model in models if name in model._SETTINGS}
        for kind in sorted(kinds):
            group = [model for model in models if kind == model._TYPE]
            searches.append((group, name, grid))
    return searches


def _set_each(models: "list[NaiveBayes]", name: str, value: float) -> None:
    for model in models:
        setattr(model, name, value)


# ---- The columns of a MixedNB


def _choose_columns(samples: "Sequence[Sample]") -> "dict[Word, NaiveBayes]":
    """Return a model for each column that the samples have."""
    names = list(_row_of(samples[0]))
    wanted: list[Name] = list(names)

    def cells_of(x: object) -> "list[object]":
        row = _row(x)
        if len(row) != len(names) or not all(name in row for name in names):
            raise _wrong_columns(list(row), wanted)
        return [row[name] for name in names]

    rows = _each(cells_of, [x for _, x, _, _ in samples])
    labels = _each(_label, [y for _, _, y, _ in samples])
    models = {}
    for j, name in enumerate(names):
        cells = [row[j] for row in rows]
        try:
            if all(_same_value(cell, y) for cell, y in zip(cells, labels)):
                raise ValueError(
                    f"it equals y, as in {_show(cells[0])}, and would give the answer away: drop it"
                )
            models[name] = _choose_model(cells)
        except ValueError as error:
            raise _in_column(name, str(error) + ", or give MixedNB each column to use") from None
    return models


def _same_value(cell: object, label: "Label") -> bool:
    if str(cell).strip() == str(label).strip():
        return True
    number = _as_float(cell)
    return number is not None and number == _as_float(label)


def _choose_model(cells: "list[object]") -> NaiveBayes:
    """Return the model that suits a column. Refuse where a guess could be silently wrong."""
    numbers: list[Word] = []
    strings: list[Word] = []
    for cell in cells:
        number = _as_float(cell)
        if number is None:
            strings.append(_trimmed(_key(cell, "a cell")))
        elif number == number:  # Else it is NaN, which stands for missing.
            numbers.append(number)
    words = sum([_count_words(str(text)) * n for text, n in _bag(strings).items()])
    is_prose = words >= 2 * len(strings) and len(strings) > len(numbers)
    if len(cells) == 1 and not isinstance(cells[0], bool) and (numbers or is_prose):
        raise ValueError(f"one cell, {_show(cells[0])}, cannot show its kind: start with many rows")
    distinct = len(set(numbers + strings))
    if distinct <= 2:
        return CategoricalNB()
    if not strings:
        return GaussianNB()
    _require_no_spoilt_numbers(numbers, [str(text) for text in strings])
    if is_prose and 2 * distinct > len(numbers + strings):
        return MultinomialNB()
    return CategoricalNB()


def _require_no_spoilt_numbers(numbers: "list[Word]", texts: "list[str]") -> None:
    """Refuse a column that is meant as numbers, though some cells do not read as numbers."""
    cells = len(numbers) + len(texts)
    spellings = set(texts)
    dressed = {text for text in spellings if _is_dressed_number(text)}
    stray = [text for text in texts if text not in dressed]
    if dressed and 2 * len(stray) < cells:
        raise ValueError(f"{_show(min(dressed))} is not a plain number: write it as in 1200.5")
    # "39 mm" and "41 mm" are numbers, but a few such values, like "4th" and "5th", are categories.
    endings = [text.lstrip("+-").lstrip("0123456789., ") for text in spellings]
    share_a_unit = len(set(endings)) == 1 and len(endings[0].split()) == 1
    varied = len(spellings) > 1 and len(spellings) > min(_COARSE, cells // 2)
    if share_a_unit and varied:
        raise ValueError(f"{_show(texts[0])} is a number with a unit: remove the unit")
    # Likewise 2, 3, 4 and "more" are categories, unless the odd cell is rare or stands for a gap.
    is_rare = len(stray) <= max(2, cells // 20)
    is_gap = all(text.startswith("#") or not text.strip("-.") for text in stray)
    mostly_numbers = 2 * len(stray) < cells
    many_numbers = len(set(numbers)) > _COARSE
    is_slip = mostly_numbers and (is_rare or many_numbers)
    if numbers and (is_gap or is_slip):
        raise ValueError(f"it holds numbers, but also {_show(stray[0])}: mend or blank such cells")


def _is_dressed_number(text: str) -> bool:
    """Say whether a text is a number but for separators or signs, as in "1,200" or "$5"."""
    if any(len(group) != 3 for group in text.split(".")[1:-1]):  # a date or an address
        return False
    for sign in "US$|R$|USD|EUR|GBP|$|£|€|¥|₹|%|,|.|'|(|)|\xa0|\u202f| ".split("|"):  # noqa: SIM905
        text = text.replace(sign, "")
    return text.replace("−", "-").lstrip("+-").isdigit()


# ==== Explaining ==================================================================================


class Explanation:
    """Why `label` beat `against`, the runner-up (None if there is only one class).

    `baseline` is the log-odds before the sample's own features. `evidence` is [(feature,
    log-odds)], strongest first. Together they sum to score(label) − score(against). `unseen` lists
    the features that cast no vote. A feature is a word, a column, or (column, word) in MixedNB.
    """

    _LINES = 12  # of evidence, when printed

    def __init__(self, scorer: _Scorer, x: object) -> None:
        values = scorer.tally.read(x)
        scores, _ = scorer.score(x)
        ranks = sorted(range(len(scores)), key=lambda k: (-scores[k], k))[:2]
        first = scorer.labels[ranks[0]]
        second = scorer.labels[ranks[-1]]
        self.label: Any = first
        self.against: Any = second if len(ranks) > 1 else None
        self.evidence: list[tuple[Any, float]] = []
        self.unseen: list[Any] = []
        self._captions: dict[object, str] = {}
        starts = scorer.tally.classifier.scores([None] * len(values))
        self.baseline: float = starts[ranks[0]] - starts[ranks[-1]]
        for column, value in zip(scorer.tally.columns, values):
            if value is None:
                self.unseen.append(column.name)
            else:
                self._weigh(column, value, first, second)
        self.evidence.sort(key=lambda item: (-abs(item[1]), str(item[0])))
        self.unseen.sort(key=str)

    def _weigh(self, column: _Column, value: object, first: "Label", second: "Label") -> None:
        """Add one column's evidence for the first label against the second."""
        self.baseline += column.baseline(value, first) - column.baseline(value, second)
        terms_against = column.evidence(value, second)
        for word, term in column.evidence(value, first).items():
            feature = _feature(column.name, word)
            term_against = terms_against[word]
            if term is None or term_against is None:
                self.unseen.append(feature)
                continue
            self.evidence.append((feature, term - term_against))
            if word is None:
                self._captions[feature] = _printable(column.name) + " = " + _printable(value)
            elif column.name is not None:
                self._captions[feature] = _printable(column.name) + ": " + _printable(word)

    def __repr__(self) -> str:
        rows = [("(baseline)", self.baseline)]
        for feature, odds in self.evidence[: self._LINES]:
            rows.append((self._captions.get(feature) or _printable(feature), odds))
        rest = self.evidence[self._LINES :]
        if rest:
            rows.append((f"({len(rest)} more)", sum([odds for _, odds in rest])))
        lines = [repr(self.label) + " against " + repr(self.against) + ", in log-odds:"]
        for caption, odds in rows:
            bar = ("+" if odds > 0 else "-") * round(min(4 * abs(odds), 20))
            lines.append(f"{odds:+9.2f} {bar:<20} {caption}")
        if self.unseen:
            lines.append("no vote: " + _show(self.unseen))
        return "\n".join(lines)


def _feature(name: "Name", word: "Word | None") -> object:
    """Return what users call a word of a column, or a whole column."""
    if name is None:
        return word
    return name if word is None else (name, word)


def _printable(value: object) -> str:
    """Return a value for a line of print, quoted if it has padding or control characters."""
    if isinstance(value, float) and value % 1 == 0 and abs(value) < 1e15:
        return str(int(value))
    text = str(value)
    plain = 0 < len(text) <= 100 and text == text.strip() and _is_printable(text)
    return text if plain else _show(text)


def _top_features(columns: "list[_WordColumn]", y: "Label", n: int) -> "list[tuple[Any, float]]":
    """Return the n features of highest φ × log-odds, each with its log-odds."""
    ranked: list[tuple[float, int, object, float]] = []
    for column in columns:
        learnt = column.likelihood
        odds = {}
        merit = {}
        for w in learnt.vocabulary:
            here = column.defined(learnt.phi, *learnt.in_class(w, y))
            elsewhere = column.defined(learnt.phi, *learnt.in_others(w, y))
            if here or elsewhere:
                odds[w] = _log(here) - _log(max(elsewhere, 0))
                merit[w] = here * odds[w] if here else 0.0
        for w in _best(merit, n):
            ranked.append((-merit[w], len(ranked), _feature(column.name, w), odds[w]))
    return [(feature, log_odds) for _, _, feature, log_odds in sorted(ranked)[:n]]


def _information(classes: "list[tuple[float, float]]") -> float:
    """Return what a word tells about the label, from its (count, total) in each class.

    That is I = Σ_e Σ_y P(e, y) log(P(e | y) / P(e)), over the events "this word" and "any other".
    """
    n_w = sum([n_wy for n_wy, _ in classes])
    n = sum([n_y for _, n_y in classes])
    information = 0.0
    for n_wy, n_y in classes:
        for n_ey, n_e in ((n_wy, n_w), (n_y - n_wy, n - n_w)):
            if n_ey > 0 and n_e > 0:
                information += n_ey / n * log(n_ey / n_y * n / n_e)
    return round(information, 14)  # so that rounding error does not break a tie


def _best(merit: "Bag", n: int) -> "list[Word]":
    """Return the n words of highest merit. A tie goes to the word that sorts first."""
    return sorted(merit, key=lambda w: (-merit[w], _order(w)))[:n]


# ==== Tokens ======================================================================================

# Ranges of characters, each written as in a regular expression.
_CJK = "々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿\uf900-\ufaff\U00020000-\U0003ffff"
_EMOJI = "©-©®-®↔-↪⌀-⏿■-➿⤴-⤵⬀-⯿\U0001f000-\U0001faff"
_DEVANAGARI_SIGNS = "\u0901-\u0903\u093e-\u094d"
# Unicode's format characters (Cf), the others that it says to draw as nothing, and the keycap.
_INVISIBLE = (
    "\xad-\xad\u034f-\u034f\u0600-\u0605\u061c-\u061c\u06dd-\u06dd\u070f-\u070f\u0890-\u0891"
    "\u08e2-\u08e2\u115f-\u1160\u17b4-\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u20e3-\u20e3\u3164-\u3164\ufe00-\ufe0f\ufeff-\ufeff\uffa0-\uffa0\ufff0-\ufffb"
    "\U000110bd-\U000110bd\U000110cd-\U000110cd\U00013430-\U0001343f\U0001bca0-\U0001bca3"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)


def tokenize(text: str) -> "list[str]":
    """Return a text's words and emoji, with case and Unicode forms folded.

    Chinese and Japanese have no spaces to split at, so they give each character and adjacent pair.

    >>> tokenize("WIN a café_crème 🎁 免费")
    ['win', 'a', 'café', 'crème', '🎁', '免', '费', '免费']
    """
    if not isinstance(text, str):
        raise TypeError(f"expected text, not {_show(text)}: decode or convert it to a str")
    return _tokens(text)


def _tokens(text: str) -> "list[str]":
    spaced = io.StringIO()
    previous = " "
    for char in _characters(_fold(text)):
        spaced.write(_spaced(char, previous))
        previous = char
    return spaced.getvalue().split()


def _visible(text: str) -> str:
    """Return a text without its invisible characters, with which spammers split words."""
    for char in set(_characters(text)):
        if char > "\x7f" and _within(char, _INVISIBLE):
            text = text.replace(char, "")
    return text


def _spaced(char: str, previous: str) -> str:
    """Return a folded character as it should stand in a text that is to be split at spaces."""
    if char <= "\x7f":
        return char if char.isalpha() or char.isdigit() else " "
    if _within(char, _CJK):
        pair = previous + char if _within(previous, _CJK) else ""
        return f" {char} {pair} "
    kind = _category(char)[0]
    if kind in "LN" or _within(char, _DEVANAGARI_SIGNS):  # letters and numbers
        return char
    if kind == "M":  # A mark, such as an accent, needs something to sit on.
        return char if previous > "\x7f" or previous.isalpha() or previous.isdigit() else " "
    return f" {char} " if _within(char, _EMOJI) else " "


def _within(char: str, ranges: str) -> bool:
    """Say whether a character is in rising ranges, such as "0-9a-z"."""
    for i in range(0, len(ranges), 3):
        if char <= ranges[i + 2 : i + 3]:  # A board keeps an indexed character, but not a slice.
            return char >= ranges[i : i + 1]
    return False


if not _MICROPYTHON:
    import re
    from unicodedata import is_normalized, normalize

    _MANY_MARKS = re.compile(r"[^\0-\x7f\w][^\0-\x7f\w]{29}")

    def _fold(text: str) -> str:
        """Return a text with its case and its Unicode forms folded."""
        text = _visible(text).casefold()
        # Python sorts a run of marks in quadratic time, so break long runs as Unicode advises.
        text = text.replace("\uff9e", "\u3099").replace("\uff9f", "\u309a")  # marks in disguise
        text = _MANY_MARKS.sub(lambda run: run[0] + "\u034f", text)
        if not is_normalized("NFKC", text):
            text = normalize("NFKD", text).casefold()  # Some forms, such as ℃, hold capitals.
        text = text.replace("i\u0307", "i")  # İ folds to an i with a second dot.
        return normalize("NFC", text).replace("\u034f", "")


# ---- Features: what a word model takes from raw text

_SIGNS = {"$": "＄", "£": "￡", "€": "€", "%": "％", "!": "！", "?": "？"}  # and their wide forms


def _rich_features(text: str) -> "Collection[str]":
    """Return tokens, pairs, stems, lengths of numbers and signs, once each.

    No token holds a space, a star or a bracket, so no kind can be mistaken for another.

    >>> sorted(_rich_features("Claiming $500"))
    ['$', '(3 digits)', '500', 'claim*', 'claiming', 'claiming 500']
    """
    tokens = _tokens(text)
    features = set(map(" ".join, zip(tokens, tokens[1:])))
    features.update(tokens)
    features.update([token[:5] + "*" for token in tokens if len(token) > 5])
    features.update([f"({min(len(token), 12)} digits)" for token in tokens if _is_digits(token)])
    features.update([sign for sign, wide in _SIGNS.items() if sign in text or wide in text])
    return features


def _letter_features(text: str) -> "Collection[str]":
    """Return each run of 1 to 4 characters in each token, once. Spaces mark the token's ends.

    >>> sorted(_letter_features("Hi"))
    [' ', ' h', ' hi', ' hi ', 'h', 'hi', 'hi ', 'i', 'i ']
    """
    features: set[str] = set()
    for token in set(_tokens(text)):
        word = " " + token + " "
        for length in range(1, 5):
            features.update([word[i : i + length] for i in range(len(word) - length + 1)])
    return features


_FEATURES: "dict[str, Callable[[str], Collection[str]]]" = {
    "words": _tokens,
    "rich": _rich_features,
    "letters": _letter_features,
}


# ==== Saving ======================================================================================

_FORMAT = 2
_DAMAGE: "tuple[type[Exception], ...]" = _FAULTS + (LookupError, AttributeError)


def _dump(tally: _Tally, hold: "Hold" = list) -> "Data":
    """Return a model as data, once it has passed the checks that loading will make.

    With hold=iter, long lists are made only as they are written, which spares a board's memory.
    """
    _check(tally)
    _make_room()
    labels = tally.classifier.classes()
    return {
        "format": _FORMAT,
        "settings": json.loads("".join(_json_pieces(tally.settings))),  # a deep copy
        "labels": labels,
        "samples": [tally.samples[y] for y in labels],
        "columns": [dict(column.dump(labels, hold), name=column.name) for column in tally.columns],
        "calibration": tally.calibration,
    }


def _check(tally: _Tally) -> None:
    """Refuse counts that no samples could have given."""
    for y, m_y in tally.samples.items():
        if not _stored(m_y):
            raise ValueError(f"class {_show(y)} has no samples")
        for column in tally.columns:
            column.check(y, m_y)


def _restore(cls: "type[Self]", saved: "Any") -> "Self":
    """Return the model that some plain data holds. If it holds none, say why."""
    if not isinstance(saved, dict) or "format" not in saved:
        raise _damaged("it has no 'format'")
    version = saved["format"]
    if type(version) is int and version > _FORMAT:
        raise ValueError(f"the model is in format {version}: load it with a newer naive_bayes.py")
    try:
        if type(version) is not int or version < 1:
            raise ValueError(f"there is no format {_show(version)}")
        if version == 1:
            saved = _from_format_1(saved)
        name = saved["settings"]["type"]
        if name not in _MODELS:
            raise ValueError(f"there is no model {_show(name)}")
        if cls._TYPE in ("", name):
            return _rebuild(cls, saved)
    except KeyError as error:
        raise _damaged(f"it has no {_show(error.args[0])}") from None
    except _DAMAGE as error:
        raise _damaged(error) from None
    raise ValueError(
        f"the model is a {name}, not a {cls._TYPE}: use {name}.load or NaiveBayes.load"
    )


def _rebuild(cls: "type[Self]", saved: "Data") -> "Self":
    """Return the model that format 2 describes. Damage may raise any of _DAMAGE."""
    model = _build(cls, saved["settings"])
    if model._settings() != saved["settings"]:
        raise ValueError("its settings are incomplete or out of order")
    labels = [_key(y, "a label") for y in _stored_list(saved["labels"])]
    columns = {each["name"]: each for each in _stored_list(saved["columns"])}
    if not labels and not columns:
        return model
    if isinstance(model, _WordModel):
        tally = model._new_tally([None])
    else:
        tally = model._new_tally([_key(name, "a column's name") for name in columns])
    if not columns or set(tally.names) != set(columns) or len(columns) != len(saved["columns"]):
        raise ValueError(f"its columns, {_show(list(columns))}, do not suit its settings")
    # Format 1 may hold labels that differ only in padding, so they skip the check for that.
    tally.samples.update(zip(labels, _stored_list(saved["samples"])))
    for y in sorted(labels):  # Sorting refuses a mix of strings and numbers; _label, a blank.
        tally.spellings[_trimmed(y)] = _label(y)
    if not len(tally.samples) == len(labels) == len(saved["samples"]):
        raise ValueError("it needs distinct labels, and one number of samples for each")
    for column in tally.columns:
        lengths = [len(_stored_list(each)) for each in columns[column.name]["classes"]]
        if lengths != [3] * len(labels):
            raise _in_column(column.name, "'classes' needs a list of three for each label")
        _at(column.name, column.restore, columns[column.name], labels)
    _check(tally)
    if saved["calibration"] is not None:
        tally.calibration = _stored(saved["calibration"])
        if tally.calibration < 1e-30:
            raise ValueError("its calibration must be above 0")
    model._tally = tally
    return model


def _from_format_1(saved: "Data") -> "Data":
    """Return format 1 as format 2. Its text gave plain words, and no column counts as coarse."""

    def upgraded(settings: "Data") -> "Data":
        if settings["type"] == "MixedNB":
            columns = [[name, upgraded(each)] for name, each in settings["columns"]]
            return dict(settings, columns=columns)
        if settings["type"] in ("BernoulliNB", "ComplementNB", "MultinomialNB"):
            return dict(settings, features="words")
        return settings

    columns = [dict(column, values=None) for column in _stored_list(saved["columns"])]
    return dict(saved, settings=upgraded(saved["settings"]), columns=columns)


def _damaged(why: object) -> ValueError:
    return ValueError(f"not a saved model, or a damaged one ({why}): use a backup, or fit again")


def _stored(count: "Any") -> float:
    """Return a count, total or variance that may stand in a file."""
    if type(count) not in (int, float) or not 0 <= count < 1000 * _LIMIT * _LIMIT:
        raise ValueError(f"{_show(count)} is out of range for a count or a variance")
    number: float = count
    return number


def _stored_number(number: "Any") -> float:
    """Return a mean or a value that may stand in a file."""
    if type(number) not in (int, float) or not abs(number) <= 2 * _LIMIT:
        raise ValueError(f"{_show(number)} is out of range for a number")
    return float(number)


def _stored_list(items: object) -> "list[Any]":
    if not isinstance(items, list):
        raise ValueError(f"{_show(items)} should be a list")
    return items


def _index(i: object, items: "Sequence[object]") -> int:
    if type(i) is not int or not 0 <= i < len(items):
        raise ValueError(f"{_show(i)} is not an index into the vocabulary")
    return i


def _read_file(path: "Path") -> object:
    _make_room()
    with open(_file_to_read(path), "rb") as file:
        try:
            return json.load(file)
        except _DAMAGE as error:
            raise _damaged(f"it is not whole JSON: {error}") from None


if not _MICROPYTHON:
    _DAMAGE += (RecursionError,)  # On a board, that may be only a small stack.

    def _json_pieces(value: "Any") -> "Iterator[str]":
        # MicroPython would misread an escaped emoji.
        yield json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=list)

    def _write_file(path: "Path", data: "Data") -> None:
        """Write a new file beside the old one, then rename it, which is atomic."""
        old = os.stat(path) if os.path.exists(path) else None
        if old and not os.path.isfile(path):
            raise ValueError(f"cannot save to {path}, which is not a plain file: see to_dict")
        path = os.path.realpath(os.fsdecode(path))
        content = "".join(_json_pieces(data)).encode("utf-8", "backslashreplace")
        if b"\\ud" in content:  # JSON joins two lone surrogates, which could make two words one.
            _restore(NaiveBayes, json.loads(content))
        temporary = f"{path}.{os.urandom(4).hex()}.tmp"
        mode = 0o600 if old else 0o666  # Until it has the old file's permissions, it is private.
        try:
            with open(temporary, "xb", opener=lambda name, how: os.open(name, how, mode)) as file:
                if old:
                    _copy_permissions(old, temporary)
                file.write(content)
                file.flush()
                os.fsync(file)
            os.replace(temporary, path)
        except OSError as error:
            if error.filename:  # Name the user's file, not the temporary one.
                error.filename = path
            raise
        finally:
            if os.path.exists(temporary):
                os.remove(temporary)

    def _copy_permissions(old: os.stat_result, path: str) -> None:
        new = os.stat(path)
        if new.st_gid != old.st_gid:
            os.chown(path, -1, old.st_gid)
        if new.st_uid != old.st_uid and os.geteuid() == 0:  # Only root can give a file away.
            os.chown(path, old.st_uid, -1)
        os.chmod(path, old.st_mode)


# ==== Speed =======================================================================================
#
# Each definition here replaces a plain one above, by name, and gives the same answers but for
# rounding. What it cannot do quickly it hands back. Delete the section, and all still works.


class _QuickBernoulli(_Bernoulli):
    """Scores a text in time that does not depend on the size of the vocabulary.

    It starts from the text that lacks every word, then takes out the words that x has. Words of
    equal count have equal terms, so it keeps a histogram of how many words have each count.
    """

    def __init__(self, alpha: float = 1, unseen: "Unseen" = "ignore") -> None:
        super().__init__(alpha, unseen)
        self.histograms: dict[Label, dict[Any, float]] = {}
        self.empty_texts: dict[Label, tuple[float, float]] = {}

    def clear_cache(self) -> None:
        self.histograms = {}
        self.empty_texts = {}

    def add(self, words: "Bag", out_of: float, y: "Label", weight: float) -> None:
        self.empty_texts = {}
        if y in self.histograms:
            self.enter(self.histograms[y], words, y, -1)
        super().add(words, out_of, y, weight)
        if y in self.histograms:
            self.enter(self.histograms[y], words, y, 1)

    def enter(self, histogram: "dict[Any, float]", words: "Bag", y: "Label", step: int) -> None:
        """Put words into class y's histogram or, with a step of −1, take them out."""
        counts = self.counts.get(y, {})
        for count in filter(None, map(counts.get, words)):
            histogram[count] = histogram.get(count, 0) + step
            if not histogram[count]:
                del histogram[count]

    def histogram(self, y: "Label") -> "dict[Any, float]":
        if y not in self.histograms:
            self.histograms[y] = _bag(self.counts.get(y, {}).values())
        return self.histograms[y]

    def empty_text(self, y: "Label") -> "tuple[float, float]":
        """Return the sum of the finite absences of all words, and how many absences are −∞."""
        if y not in self.empty_texts:
            histogram = self.histogram(y)
            never_seen = len(self.vocabulary) - sum(histogram.values())
            finite = 0.0
            infinite = 0.0
            for count, words in [(0, never_seen)] + sorted(histogram.items()):
                absence = self.log_absent(count, self.totals.get(y, 0)) if words else 0.0
                if absence == -_INFINITY:
                    infinite += words
                else:
                    finite += words * absence
            self.empty_texts[y] = (finite, infinite)
        return self.empty_texts[y]

    def absences(self, x: "Bag", y: "Label") -> float:
        finite, infinite = self.empty_text(y)
        for w in x:
            if w in self.vocabulary:
                absence = self.log_absent(*self.in_class(w, y))
                if absence == -_INFINITY:
                    infinite -= 1
                else:
                    finite -= absence
        return -_INFINITY if infinite else finite


def _quick_highest_count(bernoulli: _QuickBernoulli, y: "Label") -> float:
    return max(bernoulli.histogram(y), default=0)


_Bernoulli = _QuickBernoulli  # type: ignore[misc]
_highest_count = _quick_highest_count  # type: ignore[assignment]

if not _MICROPYTHON:  # The rest lets C run the inner loops, at a cost in memory.
    from collections import Counter
    from contextlib import suppress
    from functools import cached_property, lru_cache, partial
    from itertools import chain, compress, repeat
    from math import dist, hypot, isnan
    from operator import itemgetter, mul, sub
    from struct import Struct

    # ---- Tokens

    # ASCII bytes never occur inside another character in UTF-8, so this is safe for any script.
    _ASCII_SPACING = re.sub(rb"[^0-9a-z\x80-\xff]", b" ", bytes(range(256)).lower())
    # Lower-case letters that folding leaves alone and that never combine with each other: Latin,
    # Greek, Cyrillic, Hebrew, Arabic, Devanagari and Korean.
    _EASY = (
        "\0-\x7fà-öø-ıĵ-ľł-ňŋ-žș-țạ-ỹά-ρσ-ώа-ҁא-תء-غف-ي\u0901-\u0928\u092a-\u0939\u093e-\u094d가-힣"
    )
    _NOT_EASY = re.compile(f"[^{_EASY}]")
    _NOT_EASY_OR_CHINESE = re.compile(f"[^{_EASY}一-鿿]")
    _NOT_A_LETTER = re.compile(r"[^\0-\x7f\w]")
    _CJK_RUN = re.compile(f"([{_CJK}][{_CJK}]*)")
    _INVISIBLES = re.compile(f"[{_INVISIBLE}]")
    _remembered_spacing = lru_cache(4096)(_spaced)
    _plain_tokens = _tokens

    @lru_cache(4096)
    def _is_separator(char: str) -> bool:
        return _plain_tokens(f"a{char}a") == ["a", "a"]

    def _quick_tokens(text: str) -> "list[str]":
        if not text.isascii():
            folded = text.casefold()
            if _NOT_EASY.search(folded):
                return _mixed_tokens(text, folded)
            text = folded
        return text.encode().translate(_ASCII_SPACING).decode().split()

    def _mixed_tokens(text: str, folded: str) -> "list[str]":
        """Return the tokens of a text that has Chinese, punctuation or anything else uneasy."""
        odd = _NOT_EASY_OR_CHINESE.search(folded)
        for _ in range(10):  # Each kind of separator takes a pass over the text.
            if not odd or not _is_separator(odd[0]):
                break
            folded = folded.replace(odd[0], " ")
            odd = _NOT_EASY_OR_CHINESE.search(folded, odd.end())
        if odd:
            folded = _NOT_A_LETTER.sub(_space_match, _fold(text))
        pieces = iter(_CJK_RUN.split(folded.encode().translate(_ASCII_SPACING).decode()))
        tokens = next(pieces).split()
        for run in pieces:
            previous = run[0]
            tokens.append(previous)
            for char in run[1:]:
                tokens.append(char)
                tokens.append(previous + char)
                previous = char
            tokens += next(pieces).split()
        return tokens

    def _space_match(match: "re.Match[str]") -> str:
        char = match[0]
        if _CJK_RUN.match(char):  # It is too new for this Python's tables.
            return char
        return _remembered_spacing(char, match.string[match.start() - 1 : match.start()])

    def _quick_visible(text: str) -> str:
        return _INVISIBLES.sub("", text)

    # ---- Reading

    _plain_samples = _samples
    _plain_read_counts = _read_counts

    def _quick_samples(
        X: "Iterable[object]", y: "Iterable[object]", weights: "Weights"
    ) -> "Iterator[Sample]":
        labels = _items(y)
        if weights is None and type(X) is list and type(labels) is list and len(X) == len(labels):
            needs_no_copy = {str, list, dict}.issuperset(map(type, X))
            if needs_no_copy:
                return zip(range(len(X)), X, labels, repeat(1))
        return _plain_samples(X, labels, weights)

    def _quick_read_counts(counts: "dict[Any, Any]") -> "Bag":
        kinds = set(map(type, counts.values()))
        if kinds <= {int, float} and {str, int}.issuperset(map(type, counts)):
            bag: Bag = dict(compress(counts.items(), counts.values()))
            numbers: Collection[float] = bag.values()
            has_nan = isnan(sum(numbers, 0.0)) if float in kinds else False
            if not has_nan and min(numbers, default=0) > 0 and max(numbers) <= _LIMIT:
                if float in kinds:
                    for w in compress(bag, map(float.is_integer, map(float, numbers))):
                        bag[w] = int(bag[w])
                return bag
        return _plain_read_counts(counts)

    def _all_strings(items: "Iterable[object]") -> bool:
        return {str}.issuperset(map(type, items))

    def _quick_entries(
        vocabulary: "list[Word]", bags: "Iterable[Bag]"
    ) -> "Iterator[tuple[Iterable[int], Iterable[float]]]":
        position = {w: i for i, w in enumerate(vocabulary)}
        for bag in bags:
            positions = sorted(map(position.__getitem__, compress(bag, bag.values())))
            yield positions, [bag[vocabulary[i]] for i in positions]

    # ---- Learning

    _GROUP = 1024  # the most samples of one class that wait to be counted together
    _SMALL_GROUP = 4  # Fewer are quicker one by one.

    class _QuickTally(_Tally):
        """Counts samples of one class and weight together, a column at a time."""

        @cached_property
        def all_numbers(self) -> bool:
            return all(type(column) is _NumberColumn for column in self.columns)

        @cached_property
        def word_columns(self) -> "list[_WordColumn]":
            return [column for column in self.columns if isinstance(column, _WordColumn)]

        def read(self, x: object, batch: "_Tally | None" = None) -> "Sequence[object]":
            if self.all_numbers and type(x) in (list, tuple, dict):
                cells: Sequence[Any] = self.cells(x, batch is not None)
                try:
                    numbers = list(map(float, cells))
                except _FAULTS:
                    numbers = []
                if numbers and hypot(*numbers) <= _LIMIT:  # None is missing, bad or too large.
                    return numbers
            return super().read(x, batch)

        def learn_one(self, x: object, y: object) -> None:
            """Learn a sample of a known class directly, if no check needs it to be a batch."""
            if type(y) not in (str, int, bool) or y not in self.samples or not self.is_simple(x):
                return super().learn_one(x, y)
            try:
                values = self.read(x, batch=self)  # It has nothing new to tell a batch.
            except _FAULTS as error:
                raise _in_sample(0, error) from None
            undo = [self.backup_samples(y)]
            for column, value in zip(self.columns, values):
                undo.append(column.backup(y, value if isinstance(value, dict) else [value]))
            self.atomically(lambda: self.classifier.learn(values, y), undo)

        def is_simple(self, x: object) -> bool:
            """Say whether any words in a sample are raw text, in columns that have had that."""
            if not self.word_columns:
                return True
            if self.names[0] is None:
                return type(x) is str and self.word_columns[0].form == "text"
            if type(x) is not dict:
                return False
            columns = self.word_columns
            return all(type(x.get(each.name)) is str and each.form == "text" for each in columns)

        def count_all(self, samples: "Iterable[Sample]", batch: _Tally) -> None:
            groups: dict[object, list[Sample]] = {}
            table_of_words = self.word_columns and self.names[0] is not None
            for sample in samples:
                _, x, y, weight = sample
                # A stream may refill a list that is a row's cell, so such a row cannot wait.
                if not isinstance(y, _SCALARS) or (table_of_words and _has_container(x)):
                    self.count_one(sample, batch)
                    continue
                key = y if weight == 1 else (y, weight)
                group = groups.get(key)
                if group is None:
                    if len(groups) == _GROUP:
                        self.count_groups(groups, list(groups), batch)
                    group = groups[key] = []
                group.append(sample)
                if len(group) == _GROUP:
                    self.count_groups(groups, [key], batch)
            self.count_groups(groups, list(groups), batch)

        def count_groups(
            self, groups: "dict[object, list[Sample]]", keys: "list[object]", batch: _Tally
        ) -> None:
            """Count some groups. On a fault, replay all that wait, to name the first bad one."""
            try:
                for key in keys:
                    self.count_group(groups[key], batch)
                    del groups[key]
            except _FAULTS:
                super().count_all(sorted(chain(*groups.values()), key=itemgetter(0)), batch)
                raise

        def count_group(self, group: "list[Sample]", batch: _Tally) -> None:
            if len(group) < _SMALL_GROUP:
                return super().count_all(group, batch)
            _, _, first_label, weight = group[0]
            y = self.batch_label(first_label, batch)
            xs = list(map(itemgetter(1), group))
            if self.names[0] is None:
                table: Iterable[Sequence[object]] = [xs]
            else:
                table = zip(*[self.cells(x, True) for x in xs])
            for column, counted, cells in zip(self.columns, batch.columns, table):
                count_at_once = _COUNTERS.get(type(column))
                if not (count_at_once and count_at_once(column, counted, cells, y, weight)):
                    for cell in cells:
                        value = column.read_to_learn(cell, counted)
                        if value is not None:
                            counted.likelihood.learn(value, y, weight)
            batch.samples[y] = batch.samples.get(y, 0) + len(group) * weight

    def _has_container(row: object) -> bool:
        cells = list(row.values()) if isinstance(row, dict) else row
        return not isinstance(cells, list) or not set(map(type, cells)).issubset(_SCALARS)

    # Each of these counts many cells of one class into a batch's column, or returns False.

    def _count_numbers(
        column: _NumberColumn, batch: _NumberColumn, cells: "Sequence[Any]", y: "Label", w: float
    ) -> bool:
        try:
            xs = tuple(map(float, cells))
        except _FAULTS:
            xs = ()
        if not xs or not abs(sum(xs)) < _INFINITY:  # A cell is missing or bad.
            xs = tuple(x for x in map(_number, cells) if x is not None)
        if not xs:
            return True
        n = len(xs)
        mean = sum(xs) / n
        radius = dist(xs, (mean,) * n)
        if abs(mean) + radius > _LIMIT:
            return False
        deviation = radius / n**0.5
        if deviation <= 1e-6 * abs(mean):  # So little may be only the rounding of the mean.
            if min(xs) < max(xs):
                return False
            mean = xs[0]
            deviation = 0.0
        batch.likelihood.add(_Moments(n * w, mean, deviation**2), y)
        batch.likelihood.add_values(xs)
        return True

    def _count_categories(
        column: _Column, batch: _Column, cells: "Sequence[object]", y: "Label", w: float
    ) -> bool:
        try:
            distinct = Counter(cells)
        except TypeError:
            return False
        for cell, n in distinct.items():
            category = column.read_to_learn(cell, batch)
            if category is not None:
                batch.likelihood.learn(category, y, n * w)
        return True

    def _count_bags(
        column: _WordColumn, batch: _WordColumn, cells: "Sequence[Any]", y: "Label", w: float
    ) -> bool:
        presence = isinstance(column, _PresenceColumn)
        token_lists = set(map(type, cells)) == {list} and _all_strings(chain(*cells))
        samples: Iterable[Iterable[str]] = cells
        if _all_strings(cells):
            form = "text"
            if column.name is not None:
                cells = list(filter(str.strip, cells))
            features = _FEATURES[column.settings["features"]]
            may_join = features is _tokens and not presence
            samples = map(features, _stretches(cells) if may_join else cells)
        elif token_lists and column.form != "text":
            form = "tokens"
            for length, n in Counter(map(len, cells)).items():
                batch.list_lengths[length] = batch.list_lengths.get(length, 0) + n
        else:
            return False
        if cells:
            column.form_after(form)
            batch.form = batch.form_after(form)
            words = chain.from_iterable(map(set, samples) if presence else samples)
            bag = column.admitted(_bag(words))
            batch.likelihood.add(bag, column.total(bag, len(cells)), y, w)
        return True

    def _stretches(texts: "Iterable[str]") -> "list[str]":
        """Join texts and cut them at spaces: fewer calls, and sorted, most are pure ASCII."""
        return re.findall("(?s).{1,999}[^ ]*", " ".join(sorted(texts, key=str.isascii)))

    _COUNTERS: "dict[type[_Column], Callable[..., bool]]" = {
        _NumberColumn: _count_numbers,
        _CategoryColumn: _count_categories,
        _WordColumn: _count_bags,
        _PresenceColumn: _count_bags,
    }

    # ---- Scoring: each word's terms are worked out once, and kept in one of three shapes

    _CACHE_BYTES = 40_000_000  # roughly the most that a model's caches of one shape may hold
    _NO_WORD = _INFINITY  # No vocabulary holds it.
    _look_up: "Callable[[Any, Any], Any]" = dict.__getitem__

    class _NoShortcut(ValueError):
        """A shortcut does not suit this model or sample."""

    class _Terms(dict["Word", "Any"]):
        """A cache of what each word or category adds to the scores, as a tuple of floats."""

        # Roughly what each thing that it keeps costs, in bytes.
        KEY_BYTES = 100
        BYTES_PER_CLASS = 16
        TERM_BYTES = 150

        def __init__(self, column: _CountColumn, labels: "list[Label]", room: int) -> None:
            self.column = column
            self.labels = labels
            self.vocabulary = column.likelihood.vocabulary
            self.class_counts = [column.words_of(y) for y in labels]
            self.takes_cells = False
            self.room = room
            self.size = 0
            # A term depends only on counts, so words whose counts agree share the work.
            self.by_counts: dict[tuple[float | None, ...], object] = {}
            self.by_class: dict[float, dict[tuple[int, float | None], float]] = {}
            self.nothing = self.unseen = self.join([self.convert(0.0)] * len(labels), 0)
            if column.likelihood.has_vote(_NO_WORD):
                self.unseen = self.ask(_NO_WORD)

        def __missing__(self, key: "Word") -> object:
            # A cell that is looked up as it came is read only the first time.
            w: Any = self.column.read(key) if self.takes_cells else key
            if w not in self.vocabulary:
                return self.nothing if w is None else self.unseen
            if self.size > self.room:
                self.clear()
                self.by_counts.clear()
                self.by_class.clear()
                self.size = 0
            counts = tuple([each.get(w) for each in self.class_counts])
            terms = self.by_counts.get(counts)
            if terms is None:
                terms = self.ask(w) if len(counts) <= 2 else self.ask_sparingly(w, counts)
                self.by_counts[counts] = terms
                self.size += self.BYTES_PER_CLASS * len(counts)
            self[key] = terms
            self.size += self.KEY_BYTES
            return terms

        def ask(self, w: "Word") -> object:
            """Ask the likelihood for all of a word's terms."""
            return self.join([self.convert(self.column.effect(w, 1, y)) for y in self.labels], 1)

        def ask_sparingly(self, w: "Word", counts: "Sequence[float | None]") -> object:
            """Ask only for those of a word's terms that no other word has had."""
            # Only a complement's terms depend on the word's count in the other classes.
            n_w = self.vocabulary[w] if isinstance(self.column.likelihood, _Complement) else 0
            known = self.by_class.setdefault(n_w, {})
            terms = list(map(known.get, enumerate(counts)))
            if None in terms:
                for k, y in enumerate(self.labels):
                    if terms[k] is None:
                        terms[k] = known[k, counts[k]] = self.convert(self.column.effect(w, 1, y))
                        self.size += self.TERM_BYTES
            return self.join(terms, 1)

        def convert(self, term: float) -> float:
            return term

        def join(self, terms: "list[Any]", count: int) -> "Any":
            return tuple(terms)

    class _Odds(_Terms):
        """For a label out of two classes, one float will do: the first term less the second."""

        def join(self, terms: "list[Any]", count: int) -> "Any":
            return terms[0] - terms[1]

        def start(self, baselines: "list[float]") -> float:
            return baselines[0] - baselines[1]

        def winners(self, totals: "Iterable[float]") -> "list[Label | None]":
            """Return the label for each total, or None for a close call or what is impossible."""
            first, second = self.labels
            return [
                (first if odds > 0 else second) if 1e-3 < abs(odds) < _INFINITY else None
                for odds in totals
            ]

    class _Lanes(_Terms):
        """A word's terms as one big int, so that one sum() scores a text for every class.

        Each class has a lane of 64 bits, and a last lane counts the terms.
        """

        UNIT = 2.0**-42
        ZERO = 2**63  # A lane starts half full, so that it never borrows from the next.
        MOST_TERMS = 60_000  # Within these three limits, a lane cannot overflow.
        LARGEST_TERM = 32
        LARGEST_BASELINE = 2**17
        CLOSE_CALL = 2**19  # units, which is more than that many terms can lose in rounding

        def __init__(self, column: _CountColumn, labels: "list[Label]", room: int) -> None:
            self.layout = Struct(f"<{len(labels) + 1}Q")
            self.zeros = int.from_bytes(self.layout.pack(*[self.ZERO] * len(labels), 0), "little")
            self.top = 0.0
            self.default = labels[0]  # the label if no word has a vote
            super().__init__(column, labels, room)

        def convert(self, term: float, largest: float = LARGEST_TERM) -> float:
            if abs(term) > largest:
                raise _NoShortcut
            return self.ZERO + round(term / self.UNIT)

        def join(self, terms: "list[Any]", count: int) -> int:
            return int.from_bytes(self.layout.pack(*terms, count), "little") - self.zeros

        def start(self, baselines: "list[float]") -> int:
            self.top = max(baselines)
            self.default = _winner(self.labels, baselines)
            lanes = [self.convert(each - self.top, self.LARGEST_BASELINE) for each in baselines]
            return self.join(lanes, 0) + self.zeros

        def scores(self, total: int) -> "Scored":
            *lanes, n = self.layout.unpack(total.to_bytes(self.layout.size, "little"))
            ranked = sorted(lanes)
            if ranked[-1] - ranked[-2] <= self.CLOSE_CALL or n > self.MOST_TERMS:
                raise _NoShortcut
            return [self.top + (lane - self.ZERO) * self.UNIT for lane in lanes], n

        def winners(self, totals: "Iterable[int]") -> "list[Label | None]":
            """Return the label for each total, or None for a close call or too long a text."""
            winners: list[Label | None] = []
            unpack = self.layout.unpack
            size = self.layout.size
            for total in totals:
                lanes = unpack(total.to_bytes(size, "little"))
                ranked = sorted(lanes)
                if ranked[-1] - ranked[-2] > self.CLOSE_CALL and lanes[-1] <= self.MOST_TERMS:
                    winners.append(self.labels[lanes.index(ranked[-1])])
                else:
                    winners.append(None if lanes[-1] else self.default)
            return winners

    class _Summer:
        """Sums the odds or lanes of raw text, of tokens, or of a row of categories.

        It raises _NoShortcut for anything else, and any of the _FAULTS for bad input or for an
        undefined term. Either way, a plainer path has the last word.
        """

        def __init__(self, scorer: _Scorer, shape: "type[_Odds | _Lanes]") -> None:
            self.tally = tally = scorer.tally
            columns: list[Any] = tally.columns
            self.form = columns[0].form if tally.names[0] is None else "rows"
            if self.form in ("text", "tokens"):
                columns[0].require_comparable("")  # Else it knows only ids, and must refuse words.
                self.features = _FEATURES[columns[0].settings["features"]]
            elif set(map(type, columns)) != {_CategoryColumn}:
                raise _NoShortcut
            self.once_each = isinstance(columns[0], _PresenceColumn)
            room = _CACHE_BYTES // len(columns)
            self.caches = [shape(column, scorer.labels, room) for column in columns]
            for cache in self.caches:
                cache.takes_cells = self.form == "rows"
            self.decoder: Any = self.caches[0]  # Any of them can start a total, and read one.
            self.term_of = self.decoder.__getitem__
            empty: list[object] = [None] * len(columns) if self.form == "rows" else [{}]
            self.start = self.decoder.start(tally.classifier.scores(empty))

        def total(self, x: object) -> "Any":
            if self.form == "text" and type(x) is str:
                words = self.features(x)
            elif self.form == "tokens" and type(x) is list and len(x) > 1 and _all_strings(x):
                words = x
            elif self.form == "rows" and type(x) in (list, tuple, dict):  # It can be read twice.
                cells = self.tally.cells(x, False)
                return sum(map(_look_up, self.caches, cells), self.start)
            else:
                raise _NoShortcut
            return sum(map(self.term_of, set(words) if self.once_each else words), self.start)

        def totals(self, X: "list[Any]") -> "Iterable[Any]":
            lists = self.tally.positional and set(map(type, X)) <= {list, tuple}
            if not lists or set(map(len, X)) != {len(self.caches)}:
                return map(self.total, X)
            by_column = [
                map(cache.__getitem__, map(itemgetter(j), X)) for j, cache in enumerate(self.caches)
            ]
            return map(sum, zip(*by_column), repeat(self.start))

    class _Floats:
        """Scores any sample that has been read, from cached terms and bells."""

        def __init__(self, tally: _Tally, labels: "list[Label]") -> None:
            self.labels = labels
            self.start = tally.classifier.scores([None] * len(tally.columns))
            self.is_bell = [False] * len(tally.columns)
            self.others: list[tuple[int, Callable[[Any], Iterable[float]]]] = []
            self.gaussians: list[_Gaussian] = []
            room = _CACHE_BYTES // len(tally.columns)
            for j, column in enumerate(tally.columns):
                likelihood = column.likelihood
                if type(likelihood) is _Gaussian:
                    if likelihood.overall.variance:
                        self.is_bell[j] = True
                        self.gaussians.append(likelihood)
                elif isinstance(column, _WordColumn):
                    self.others.append((j, partial(self.bag_terms, _Terms(column, labels, room))))
                elif isinstance(column, _CategoryColumn):
                    self.others.append((j, _Terms(column, labels, room).__getitem__))
                else:
                    self.others.append((j, partial(self.plain_terms, likelihood)))
            self.parabolas = [self.parabola(y) for y in labels]

        def parabola(self, y: "Label") -> "tuple[float, list[float], list[float]]":
            """Return the height, place and steepness of y's log-likelihood over all the numbers."""
            bells = [gaussian.bell(y) for gaussian in self.gaussians]
            means = [mu for mu, _ in bells]
            peak = sum([each.log_likelihood(mu, y) for each, mu in zip(self.gaussians, means)])
            return peak, means, [(2 * sigma2) ** -0.5 for _, sigma2 in bells]

        def plain_terms(self, likelihood: _Likelihood, value: object) -> "list[float]":
            return [likelihood.log_likelihood(value, y) for y in self.labels]

        def bag_terms(self, terms: _Terms, bag: "Bag") -> "list[float]":
            sums = [terms.column.baseline(bag, y) for y in self.labels]
            counts = [1] * len(bag) if isinstance(terms.column, _PresenceColumn) else bag.values()
            for k, of_class in enumerate(zip(*map(terms.__getitem__, bag))):
                sums[k] += sum(map(mul, of_class, counts))
            return sums

        def number_terms(self, xs: "list[Any]") -> "list[float]":
            terms = []
            for peak, means, scales in self.parabolas:
                distance = hypot(*map(mul, map(sub, xs, means), scales))
                terms.append(peak - distance * distance)
            return terms

        def scores(self, values: "Sequence[object]") -> "list[float]":
            rows: list[Iterable[float]] = [self.start]
            for j, terms_of in self.others:
                if values[j] is not None:
                    rows.append(terms_of(values[j]))
            if self.gaussians:
                xs = list(compress(values, self.is_bell))
                try:
                    rows.append(self.number_terms(xs))
                except TypeError:  # One is missing.
                    present = [pair for pair in zip(self.gaussians, xs) if pair[1] is not None]
                    rows += [self.plain_terms(gaussian, x) for gaussian, x in present]
            return _settle_ties(list(map(sum, zip(*rows))))

    class _QuickScorer(_Scorer):
        """Tries odds or lanes, then floats, then the plain method."""

        cold = True

        def summer(self, shape: "type[_Odds | _Lanes]") -> "_Summer | None":
            try:
                return _Summer(self, shape) if len(self.labels) > 1 else None
            except _FAULTS:
                return None

        @cached_property
        def for_scores(self) -> "_Summer | None":
            return self.summer(_Lanes)

        @cached_property
        def for_labels(self) -> "_Summer | None":
            return self.summer(_Odds) if len(self.labels) == 2 else self.for_scores

        @cached_property
        def floats(self) -> _Floats:
            return _Floats(self.tally, self.labels)

        def scores(self, values: "Sequence[object]") -> "list[float]":
            try:
                return self.floats.scores(values)
            except ZeroDivisionError:
                return super().scores(values)

        def score(self, x: object, with_count: bool = True) -> "Scored":
            summer = self.for_scores
            if summer:
                try:
                    scores, n = summer.decoder.scores(summer.total(x))
                    return scores, len(summer.decoder.vocabulary) if summer.once_each else n
                except _FAULTS:
                    pass
            return super().score(x, with_count)

        def label(self, x: object) -> "Label":
            if self.cold:  # In a loop that learns and predicts by turns, no cache would be reused.
                self.cold = False
                return _winner(self.labels, super().scores(self.tally.read(x)))
            summer = self.for_labels
            try:
                winner = summer.decoder.winners([summer.total(x)])[0] if summer else None
            except _FAULTS:
                winner = None
            return super().label(x) if winner is None else winner

        def label_all(self, X: "Iterable[object]") -> "list[Label]":
            if type(X) is list and len(X) > 1 and self.for_labels:
                with suppress(*_FAULTS):  # One by one, a bad sample will get its number.
                    winners = self.for_labels.decoder.winners(self.for_labels.totals(X))
                    with_care = super().label
                    return [with_care(x) if y is None else y for x, y in zip(X, winners)]
            return super().label_all(X)

    _tokens = _FEATURES["words"] = _quick_tokens
    _visible = _quick_visible
    _bag = Counter  # type: ignore[assignment]
    _chain = chain  # type: ignore[assignment]
    _samples = _quick_samples
    _entries = _quick_entries
    _read_counts = _quick_read_counts
    _Tally = _QuickTally  # type: ignore[misc]
    _Scorer = _QuickScorer  # type: ignore[misc]


# ==== The program =================================================================================

_USAGE = "usage: python naive_bayes.py [spam.txt ham.txt ... < new.txt]"


def _lines(file: "BinaryIO") -> "Iterator[str]":
    for data in file:
        for line in data.splitlines():
            yield line.decode().replace("\ufeff", "")


def _print(text: str) -> None:
    """Write a line at once, and all of it: a pipe may take only part at a time."""
    output = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer)
    data = (text + "\n").encode()
    while data:
        written = output.write(data)
        if not written:
            raise OSError("the output takes no more")
        data = data[written:]


def _demonstrate() -> None:
    spam = ["Win a free prize now", "Free cash: claim it", "免费领取大奖"]
    ham = ["Lunch at noon?", "Call me when you are home", "明天下午开会"]
    model = MultinomialNB(features="rich").tune(spam + ham, ["spam"] * 3 + ["ham"] * 3)
    for text in ("Claim your free prize!", "Are you free for lunch?", "免费大奖"):
        _print(f"{text}\n{model.explain(text)}\n")


def _train(paths: "list[str]") -> MultinomialNB:
    """Learn a class from each file, one message a line."""
    texts: list[str] = []
    labels: list[str] = []
    for path in paths:
        name = path.replace("\\", "/").split("/")[-1]
        label = name[:-4] if name.endswith(".txt") else name
        if label in labels:
            raise ValueError(f"{path}: an earlier file is also '{label}', so rename one; {_USAGE}")
        try:
            with open(path, "rb") as file:
                messages = [line for line in _lines(file) if line.strip()]
        except UnicodeError:
            raise ValueError(f"{path}: not UTF-8: save it as UTF-8") from None
        except OSError as error:
            raise ValueError(f"{path}: {error}") from None
        if not messages:
            raise ValueError(f"{path}: it holds no messages, so put one on each line")
        texts += messages
        labels += [label] * len(messages)
    if len(paths) < 2:
        raise ValueError(f"{paths[0]}: it is the only class; {_USAGE}")
    return MultinomialNB(features="rich").tune(texts, labels)


def _filter(model: MultinomialNB) -> None:
    """Label each line of the input."""
    if not _MICROPYTHON and os.name == "posix":
        os.set_blocking(0, True)  # On a pipe that does not wait, a pause looks like the end.
        os.set_blocking(1, True)
    try:
        for text in _lines(sys.stdin.buffer):
            chances = model.predict_proba_one(text)
            label = max(model.classes_, key=lambda y: chances[y])
            _print(f"{label}\t{chances[label]:.4f}\t{text}")
    except UnicodeError:
        raise ValueError("input: not UTF-8: save it as UTF-8") from None


def _main(paths: "list[str]") -> None:
    try:
        if "-h" in paths or "--help" in paths:
            _print(_USAGE)
        elif paths:
            _filter(_train(paths))
        else:
            _demonstrate()
    except (OSError, ValueError) as error:
        if error.args[:1] != (32,):  # A broken pipe means only that the reader has had enough.
            print(error, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    _main(sys.argv[1:])
