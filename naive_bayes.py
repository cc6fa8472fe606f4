# SPDX-License-Identifier: MIT-0
"""Naive Bayes classifiers for text and tables, in one file with no dependencies.

Which class y does a sample x belong to? Bayes' rule turns the question round:

    P(y | x) = P(y) P(x | y) / P(x)

P(x | y) cannot be counted, since most samples occur only once. The naive step is to suppose that
the features x_j are independent given the class, so that P(x | y) = Π_j P(x_j | y). A long product
underflows, so we add logs. P(x) is the same for every class, so we drop it and normalise later:

    score(y) = log P(y) + Σ_j log P(x_j | y)

Learning is by maximum likelihood: it picks the probabilities under which the training set is most
likely, by maximising L = Σ_i log P(x_i, y_i). That sum falls apart into one small problem for each
class and feature, like this one. Ten draws from an urn give seven black balls. If θ is the chance
of black, L = 7 log θ + 3 log(1 − θ), and dL/dθ = 7/θ − 3/(1 − θ) is zero at θ = 7/10. With more
colours, under Σθ = 1, the estimate is still count / total. So learning is counting.

But then a count of 0 is a probability of 0, and one word would veto a class whatever the others
say. Smoothing adds α imagined observations of each outcome; with α = 1, black gets 8/12.

The kinds of naive Bayes differ only in the likelihood, P(x_j | y):

    likelihood    its model       suits
    Multinomial   MultinomialNB   text, by how often each word occurs: the first to try
    Complement    ComplementNB    long texts in many topics, by how rare each word is elsewhere
    Bernoulli     BernoulliNB     short text or yes/no features, by which occur and which do not
    Categorical   CategoricalNB   categories, or numbers sorted into bins
    Gaussian      GaussianNB      numbers
    any of them   MixedNB         rows with columns of several kinds

Down to "End of the method", this file is Classifier and the likelihoods, and you may copy just
that. The models come after. Each wraps its likelihood, to read, check, tune and save your data.
"""

from math import exp, log, pi

TYPE_CHECKING = False  # Type checkers take it as true. Only they need the names below.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Any, Literal, TypeAlias, TypeVar

    T = TypeVar("T")
    Label: TypeAlias = "str | float"  # names a class
    Word: TypeAlias = "str | float"  # a word, a word's id, or a category
    Bag: TypeAlias = "dict[Word, float]"  # how often each word occurs
    Row: TypeAlias = "Sequence[object] | Mapping[Any, object]"  # a sample: see Classifier.values
    Data: TypeAlias = "dict[str, Any]"  # settings or counts, as JSON holds them
    Priors: TypeAlias = "Literal['uniform'] | Mapping[Any, float] | None"
    Unseen: TypeAlias = "Literal['ignore', 'smooth']"


# ==== Bayes' rule =================================================================================


class Classifier:
    """Bayes' rule over some features, each of which has its own likelihood.

    A sample x has one value for each feature. A whole text is one feature, given as a bag of words.
    A missing value, None or NaN, is left out. That is exact, since the chances of all the values
    that it might have had add up to 1, and log 1 is 0.

    >>> spam_filter = Classifier([Multinomial(alpha=1)])
    >>> spam_filter.learn([{"win": 2, "cash": 1}], "spam")
    >>> spam_filter.learn([{"lunch": 1}], "ham")
    >>> round(spam_filter.posterior([{"win": 1}])["spam"], 3)  # 3/6 against 1/4
    0.667

    >>> weather = Classifier([Gaussian(), Categorical()])
    >>> for x, y in [([25, "sun"], "out"), ([21, None], "out"), ([8, "rain"], "in")]:
    ...     weather.learn(x, y)
    >>> weather.predict([9, "rain"])
    'in'
    """

    names: "Sequence[Any]" = ()  # of the features, if from_dict read a table
    weights: "list[float] | None" = None  # Only a tuned table has them: see weighted_sum.

    def __init__(self, likelihoods: "Sequence[Likelihood]", priors: "Priors" = None) -> None:
        if len(set(map(id, likelihoods))) < len(likelihoods):
            raise ValueError("one likelihood is given twice: make a new one for each feature")
        self.likelihoods = likelihoods
        self.priors = priors  # None to learn P(y), "uniform", or {label: weight}
        self.samples: dict[Label, float] = {}  # m_y, the number (total weight) of class y's samples
        self.use_prior = True
        if priors is None and len(likelihoods) == 1:
            self.use_prior = likelihoods[0].needs_prior

    def scores(self, x: "Row") -> "list[float]":
        """Return score(y) = log P(y) + Σ_j log P(x_j | y) for each class."""
        x = self.values(x)
        scores = []
        for y, prior in zip(self.classes(), self.prior()):
            terms = [_log(prior) if self.use_prior else 0.0]
            for likelihood, x_j in zip(self.likelihoods, x):
                terms.append(0.0 if x_j is None else likelihood.log_likelihood(x_j, y))
            scores.append(sum(terms) if self.weights is None else self.weighted_sum(terms))
        return _settle_ties(scores)

    def predict(self, x: "Row") -> "Any":
        """Return the label with the highest score. A tie goes to the first."""
        scores = self.scores(x)
        return self.classes()[scores.index(max(scores))]

    def posterior(self, x: "Row") -> "dict[Any, float]":
        """Return {label: P(y | x)}."""
        return dict(zip(self.classes(), _normalise(self.scores(x))))

    def prior(self) -> "list[float]":
        """Return P(y) = m_y / Σ m for each class. Given priors take the place of the m_y."""
        m = self.priors or self.samples  # This is a dict by label, or the string "uniform".
        weights = [1 if isinstance(m, str) else m[y] for y in self.classes()]
        total = sum(weights)
        return [weight / total for weight in weights]

    def classes(self) -> "list[Any]":
        """Return the labels in the order of all scores: numbers by value, text by code point."""
        return sorted(self.samples)

    def learn(self, x: "Row", y: "Label", weight: float = 1) -> None:
        """Count a sample of class y. A weight of k, which is above 0, stands for k copies."""
        for likelihood, x_j in zip(self.likelihoods, self.values(x)):
            if x_j is not None:
                likelihood.learn(x_j, y, weight)
        self.samples[y] = self.samples.get(y, 0) + weight

    def weighted_sum(self, terms: "list[float]") -> float:
        """Return w_0 log P(y) + Σ_j w_j log P(x_j | y), which takes the place of the plain sum.

        Features that repeat each other say one thing many times over. Weights let each of them
        count for less. No formula gives them, so the models' tune and calibrate search for them.
        """
        return sum([w * term for w, term in zip(self.weights or [], terms)])

    def values(self, x: "Any") -> "Sequence[object]":
        """Return a sample's values in the order of the features, with None in place of NaN."""
        if self.names and hasattr(x, "keys"):
            x = [x[name] for name in self.names if name in x]
        if isinstance(x, str) or hasattr(x, "keys") or len(x) != len(self.likelihoods):
            if self.names:
                raise ValueError(f"a sample needs one value for each of {self.names}")
            raise ValueError(f"a sample must be a list of {len(self.likelihoods)} value(s)")
        # Only NaN differs from itself. A bag is not compared, as that would take time.
        return [x_j if hasattr(x_j, "__len__") or x_j == x_j else None for x_j in x]

    @staticmethod
    def from_dict(d: "Data") -> "Classifier":
        """Return the classifier in what any model's to_dict gave, or in the JSON that it saved.

        It gives the model's labels, but does not soften its probabilities. Give it a table's
        sample as a dict by the columns' names, and a word model's as a list of one bag.
        """
        return _read_classifier(d)


def _normalise(scores: "Sequence[float]") -> "list[float]":
    """Return P(y | x) = exp(score(y)) / Σ_k exp(score(k)) for each class."""
    top = max(scores)  # Subtracting it changes no ratio, and stops the sum underflowing to 0.
    odds = [exp(score - top) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]


class Likelihood:
    """What one feature has learnt, and the P(x | y) that follows. Here x is that feature's value.

    For a likelihood of your own, write these two methods in a subclass.
    """

    needs_prior = True  # whether log P(y) is added, when this is the only feature

    def log_likelihood(self, x: "Any", y: "Label") -> float:
        """Return log P(x | y)."""
        raise NotImplementedError

    def learn(self, x: "Any", y: "Label", weight: float) -> None:
        """Count x, from a sample of class y, `weight` times."""
        raise NotImplementedError


# ==== The likelihoods of words and categories =====================================================


class _Counts(Likelihood):
    """Words counted by class. Each subclass says what it counts, and how counts give a chance φ."""

    grand_total: "float | None" = None  # Σ_y n_y, once it has been needed

    def __init__(self, alpha: float = 1, unseen: "Unseen" = "ignore") -> None:
        self.alpha = alpha
        self.unseen = unseen
        self.counts: dict[Label, Bag] = {}  # n_wy, the count of word w in class y
        self.totals: dict[Label, float] = {}  # n_y, what class y's counts are out of
        self.vocabulary: Bag = {}  # the V known words, each with its count in all classes

    def phi(self, n_wy: float, n_y: float) -> float:
        """Return the chance φ_wy that a count and its total give."""
        raise NotImplementedError

    def observe(self, x: "Any") -> "tuple[Bag, float]":
        """Return the counts that one sample adds, and what they are out of."""
        raise NotImplementedError

    def learn(self, x: "Any", y: "Label", weight: float) -> None:
        """Add what x shows to class y's counts."""
        words, out_of = self.observe(x)
        self.add(words, out_of, y, weight)

    def add(self, words: "Bag", out_of: float, y: "Label", weight: float) -> None:
        """Add to class y's counts and to its total, `weight` times."""
        counts = self.counts.setdefault(y, {})
        vocabulary = self.vocabulary
        for w, x_w in words.items():
            n = weight * x_w
            counts[w] = counts.get(w, 0) + n
            vocabulary[w] = vocabulary.get(w, 0) + n
        self.totals[y] = self.totals.get(y, 0) + weight * out_of
        self.drop_caches()

    def drop_caches(self) -> None:
        """Discard the sums that were worked out from the counts, because those have changed."""
        self.grand_total = None

    def in_class(self, w: "Word", y: "Label") -> "tuple[float, float]":
        """Return n_wy and n_y."""
        if y not in self.totals:  # The feature was always missing. Smoothing will even things out.
            return 0, 0
        return self.counts[y].get(w, 0), self.totals[y]

    def in_others(self, w: "Word", y: "Label") -> "tuple[float, float]":
        """Return w's count in all the other classes together, and what that is out of."""
        n_wy, n_y = self.in_class(w, y)
        n = self.grand_total
        if n is None:
            n = self.grand_total = sum(self.totals.values())
        return self.vocabulary.get(w, 0) - n_wy, n - n_y

    def has_vote(self, w: "Word") -> bool:
        """Say whether w has a say. By default, a word that no class has shown casts no vote.

        unseen="smooth" gives it the estimate for a count of 0 instead. That leans toward the class
        that has seen least, and is usually less accurate.
        """
        return w in self.vocabulary or (self.unseen == "smooth" and len(self.vocabulary) > 0)


class Multinomial(_Counts):
    """A text is a run of throws of its class's die, which has a face for each known word."""

    def phi(self, n_wy: float, n_y: float) -> float:
        """Return φ_wy = (n_wy + α) / (n_y + αV), the chance that a word of class y is w."""
        return (n_wy + self.alpha) / (n_y + self.alpha * len(self.vocabulary))

    def log_likelihood(self, x: "Bag", y: "Label") -> float:
        """Return log P(x | y) = Σ_w x_w log φ_wy, where x_w is how often w occurs in x.

        The number of orders that the words could come in is the same for all y, and is left out.
        """
        total = 0.0
        for w, x_w in x.items():
            if self.has_vote(w):
                n_wy, n_y = self.in_class(w, y)
                total += x_w * _log(self.phi(n_wy, n_y))
        return total

    def observe(self, x: "Bag") -> "tuple[Bag, float]":
        """Count each occurrence of each word, out of all the words in the text."""
        return x, sum(x.values())


class Complement(Multinomial):
    """A word speaks for a class by being rare in all the others (Rennie et al., 2003).

    Each class is estimated from all the other classes' text, so even a small one has plenty.
    It needs α > 0.
    """

    needs_prior = False  # As published, it has none.

    def log_likelihood(self, x: "Bag", y: "Label") -> float:
        """Return −Σ_w x_w log φ_w, where φ is the multinomial's estimate from every class but y."""
        total = 0.0
        for w, x_w in x.items():
            if self.has_vote(w):
                n_w_others, n_others = self.in_others(w, y)
                total -= x_w * log(self.phi(n_w_others, n_others))
        return total


class Bernoulli(_Counts):
    """A text is one toss of a coin for each known word: the word is there, or it is not."""

    all_absences: "dict[Label, float] | None" = None  # for each class, once it has been needed

    def phi(self, n_wy: float, n_y: float) -> float:
        """Return φ_wy = (n_wy + α) / (n_y + 2α), where n_wy of class y's n_y texts hold w."""
        return (n_wy + self.alpha) / (n_y + 2 * self.alpha)  # A coin has two sides to smooth.

    def log_likelihood(self, x: "Bag", y: "Label") -> float:
        """Return log P(x | y) = Σ_{w in x} log φ_wy + Σ_{w not in x} log(1 − φ_wy)."""
        present, _ = self.observe(x)
        presences = 0.0
        for w in present:
            if self.has_vote(w):
                n_wy, n_y = self.in_class(w, y)
                presences += _log(self.phi(n_wy, n_y))
        # A text lacks nearly every word, so sum all the absences once, and take back those of x.
        of_all = self.absences_of_all(y)
        if of_all == -_INFINITY:  # Nothing can be taken back from that.
            absent = [w for w in self.vocabulary if w not in present]
            return presences + self.absences(self.histogram(absent, y), y)
        known = [w for w in present if w in self.vocabulary]
        return presences + of_all - self.absences(self.histogram(known, y), y)

    def observe(self, x: "Bag") -> "tuple[Bag, float]":
        """Count each word that is present once, out of one text."""
        return {w: 1 for w, x_w in x.items() if x_w > 0}, 1

    def histogram(self, words: "Iterable[Word]", y: "Label") -> "dict[float, float]":
        """Return how many of these words have each count in class y."""
        counts = self.counts.get(y, {})
        return _bag([counts.get(w, 0) for w in words])

    def absences(self, histogram: "dict[float, float]", y: "Label") -> float:
        """Return Σ log(1 − φ_wy) over some words. Those of equal count have equal terms."""
        n_y = self.totals.get(y, 0)
        total = 0.0
        for n_wy, how_many in sorted(histogram.items()):
            # 1 − φ would lose digits near φ = 1, so count the texts that lack the word instead.
            lacking = max(n_y - n_wy, 0)  # Rounded fractional weights could take it just below 0.
            total += how_many * _log(self.phi(lacking, n_y))
        return total

    def absences_of_all(self, y: "Label") -> float:
        """Return Σ log(1 − φ_wy) over the whole vocabulary, which is kept until it changes."""
        sums = self.all_absences or {}
        if y not in sums:
            sums[y] = self.absences(self.histogram(self.vocabulary, y), y)
            self.all_absences = sums
        return sums[y]

    def drop_caches(self) -> None:
        """Discard each class's sum of all the absences too."""
        super().drop_caches()
        self.all_absences = None


def _bag(items: "Iterable[T]") -> "dict[T, float]":
    """Return how often each item occurs."""
    bag: dict[T, float] = {}
    for item in items:
        bag[item] = bag.get(item, 0) + 1
    return bag


class Categorical(_Counts):
    """A category is one throw of its class's die, which has a face for each known category."""

    def __init__(
        self,
        alpha: float = 1,
        unseen: "Unseen" = "ignore",
        beta: "float | None" = None,
        bins: "Sequence[float] | None" = None,
    ) -> None:
        super().__init__(alpha, unseen)
        self.beta = beta  # the total of the imagined observations, if not αV
        self.bins = bins  # the edges between bins, if the values are numbers

    def phi(self, n_wy: float, n_y: float) -> float:
        """Return φ_wy = (n_wy + α) / (n_y + β). These sum to 1 only if β = αV, the default."""
        beta = self.alpha * len(self.vocabulary) if self.beta is None else self.beta
        return (n_wy + self.alpha) / (n_y + beta)

    def log_likelihood(self, x: "Word", y: "Label") -> float:
        """Return log P(x | y) = log φ_wy, where w is x's category."""
        w = self.category(x)
        n_wy, n_y = self.in_class(w, y)
        return _log(self.phi(n_wy, n_y)) if self.has_vote(w) else 0.0

    def observe(self, x: "Word") -> "tuple[Bag, float]":
        """Count the category once, out of one sample."""
        return {self.category(x): 1}, 1

    def category(self, x: "Any") -> "Any":
        """Return x itself or, with bins, the number of edges below it."""
        if self.bins is None:
            return x
        return len([edge for edge in self.bins if edge < x])


# ==== The likelihood of numbers ===================================================================


class Gaussian(Likelihood):
    """A number is drawn from its class's bell curve, the normal density.

    The maximum-likelihood estimates are μ = Σx / n and σ² = Σ(x − μ)² / n: note n, not n − 1.
    """

    summary: "tuple[_Moments, float] | None" = None  # what summarise gave, once it has been needed

    def __init__(self, var_smoothing: float = 1e-6) -> None:
        self.var_smoothing = var_smoothing
        self.moments: dict[Label, _Moments] = {}  # n, μ and σ² of each class

    def log_likelihood(self, x: float, y: "Label") -> float:
        """Return log P(x | y) = −(x − μ)² / (2σ²) − ½ log(2πσ²): a density, so it can exceed 0."""
        mu, sigma2 = self.bell(y)
        if not sigma2 and not self.has_vote(x):
            return 0.0
        return -((x - mu) ** 2) / (2 * sigma2) - 0.5 * log(2 * pi * sigma2)

    def learn(self, x: float, y: "Label", weight: float) -> None:
        """Pool x, as a group of its own, with class y's numbers."""
        self.moments[y] = self.moments.get(y, _NO_NUMBERS) + _Moments(weight, x, 0.0, {x})
        self.drop_caches()

    def drop_caches(self) -> None:
        """Discard what summarise worked out from the moments, because those have changed."""
        self.summary = None

    def has_vote(self, x: float) -> bool:
        """Say whether the feature has ever varied. If not, it cannot tell classes apart."""
        overall, _ = self.summary or self.summarise()
        return overall.variance > 0

    def bell(self, y: "Label") -> "tuple[float, float]":
        """Return μ and σ² for class y. A class that has shown no value takes the overall ones."""
        overall, floor = self.summary or self.summarise()
        group = self.moments.get(y, overall)
        return group.mean, floor if group.variance < floor else group.variance

    def summarise(self) -> "tuple[_Moments, float]":
        """Return the moments of all classes together, and the least variance allowed.

        Without a floor, a class that showed one value would rule out all others. The floor is
        v × max(W, v × T), where v is var_smoothing and W is the mean variance within a class. T is
        the overall variance, which keeps the floor above 0 when W is 0.

        That floor is in the feature's own units, and too low to touch ordinary data. But a coarse
        feature, such as 0 or 1, needs more: a bell far narrower than the gap between its values
        claims a precision that was never measured. So unless v is 0, σ is at least a sixth of the
        smallest gap, which puts the halfway point 3σ from each value.
        """
        v = self.var_smoothing
        overall = sum(self.moments.values(), _NO_NUMBERS)
        within = 0.0
        for group in self.moments.values():
            within += group.n / overall.n * group.variance
        floor = v * max(within, v * overall.variance)
        if v and overall.values and len(overall.values) > 1:
            values = sorted(overall.values)
            gap = min([high - low for low, high in zip(values, values[1:])])
            floor = max(floor, (gap / 6) ** 2)
        self.summary = (overall, floor)
        return overall, floor


# ==== Care with rounding ==========================================================================
#
# In Python, an estimate of 0/0 or a variance of 0 raises ZeroDivisionError. Many languages would
# give NaN instead, so a port must check those divisors itself.

_INFINITY = float("inf")
_SHORT_FLOATS = 1 + 1e-9 == 1  # Most microcontrollers have 32-bit floats.
_TIE = 1e-6 if _SHORT_FLOATS else 1e-14  # the share of a score that may be only rounding error
_FEW = 16  # A feature is coarse while it has shown no more than this many distinct values.


def _log(p: float) -> float:
    """Return log p. With α = 0, what a class never showed is impossible, and its log is −∞."""
    return log(p) if p else -_INFINITY


def _settle_ties(scores: "Sequence[float]") -> "list[float]":
    """Let scores that tie for first place be equal: 1/2 × 1/3 is 1/6, however the logs round."""
    top = max(scores)
    if top == -_INFINITY:
        raise ValueError("the sample is impossible in every class (0/0): try more smoothing")
    # The cap stops a far outlier, which drags all scores down alike, from hiding a real gap.
    rounding = _TIE * min(abs(top), 1e4)
    return [top if top - score <= rounding else score for score in scores]


class _Moments:
    """The size, mean and variance of a group of numbers, and its values if they are few."""

    def __init__(self, n: float, mean: float, variance: float, values: "set[float] | None") -> None:
        self.n = n
        self.mean = mean
        self.variance = variance
        self.values = values if values and len(values) <= _FEW else None
        # In a long stream each step is too small for a float to take in, and the mean would stall.
        # So what rounding leaves over is carried into the next step (Kahan, 1965).
        self.mean_carry = self.variance_carry = 0.0

    def __add__(self, other: "_Moments") -> "_Moments":
        """Return the moments of two groups taken together (Chan et al., 1979).

        Self is group 1 and other is group 2. They are shares p and q of the whole, and δ = μ₂ − μ₁.
        Then μ = μ₁ + qδ, and σ² = pσ₁² + qσ₂² + pqδ² = σ₁² + q(σ₂² − σ₁² + pδ²).
        The familiar Σx² / n − μ² would lose every digit on numbers far from 0, such as timestamps.
        """
        if other.n > self.n:  # A step from the larger group is the smaller step, and loses less.
            self, other = other, self
        if not other.n:
            return self
        n = self.n + other.n
        p = self.n / n
        q = other.n / n
        delta = other.mean - self.mean - self.mean_carry
        mean_step = self.mean_carry + q * delta
        variance_step = self.variance_carry + q * (
            other.variance - self.variance + p * delta * delta
        )
        values = self.values | other.values if self.values and other.values else None
        pooled = _Moments(n, self.mean + mean_step, self.variance + variance_step, values)
        pooled.mean_carry = mean_step - (pooled.mean - self.mean)
        pooled.variance_carry = variance_step - (pooled.variance - self.variance)
        return pooled


_NO_NUMBERS = _Moments(0, 0.0, 0.0, None)


# ==== Reading a saved model =======================================================================


def _read_classifier(d: "Data") -> Classifier:
    """Return the classifier in a saved model. The README describes the format."""
    names = [column["name"] for column in d["columns"]]
    likelihoods = []
    for column, settings in zip(d["columns"], _settings_of_columns(d["settings"], names)):
        make, load = _LIKELIHOODS[settings["type"]]
        likelihood = make(**_likelihood_settings(settings))
        load(likelihood, column, d["labels"])
        likelihoods.append(likelihood)
    classifier = Classifier(likelihoods)
    classifier.samples = dict(zip(d["labels"], d["samples"]))
    classifier.names = [name for name in names if name is not None]  # A word model has none.
    classifier.weights = d.get("weights")
    _set_priors(classifier, d["settings"])
    return classifier


def _settings_of_columns(settings: "Data", names: "Sequence[object]") -> "list[Data]":
    """Return each column's settings: its own in a MixedNB, and otherwise the model's."""
    if settings["type"] != "MixedNB":
        return [settings] * len(names)
    by_name = dict(settings["columns"] or [])
    return [by_name[name] for name in names]


def _likelihood_settings(settings: "Data") -> "Data":
    """Return those of a model's settings that its likelihood takes."""
    return {name: settings[name] for name in settings if name not in ("type", "features", "priors")}


def _load_counts(likelihood: _Counts, column: "Data", labels: "list[Label]") -> None:
    words = column["vocabulary"]
    # Tables made at full size, and loops that leave no garbage, keep a board's heap in one piece.
    likelihood.vocabulary = dict.fromkeys(words, 0)
    for y, (indices, counts, total) in zip(labels, column["classes"]):
        own_words = list(indices)
        for k in range(len(indices)):
            own_words[k] = words[indices[k]]
        likelihood.counts[y] = dict.fromkeys(own_words, 0)
        likelihood.totals[y] = sum(counts) if total is None else total
        for k in range(len(own_words)):
            likelihood.counts[y][own_words[k]] = counts[k]
            likelihood.vocabulary[own_words[k]] += counts[k]


def _load_moments(likelihood: Gaussian, column: "Data", labels: "list[Label]") -> None:
    values = set(column.get("values") or [])
    for y, (n, mean, variance) in zip(labels, column["classes"]):
        if n:
            likelihood.moments[y] = _Moments(n, mean, variance, values)


_LIKELIHOODS: "dict[str, tuple[Callable[..., Likelihood], Callable[..., None]]]" = {
    "MultinomialNB": (Multinomial, _load_counts),
    "ComplementNB": (Complement, _load_counts),
    "BernoulliNB": (Bernoulli, _load_counts),
    "CategoricalNB": (Categorical, _load_counts),
    "GaussianNB": (Gaussian, _load_moments),
}


def _set_priors(classifier: Classifier, settings: "Data") -> None:
    priors = settings.get("priors")
    classifier.priors = dict(priors) if isinstance(priors, list) else priors
    classifier.use_prior = "priors" in settings  # Only ComplementNB lacks the setting.


# ==== End of the method ===========================================================================
#
# The rest makes the method fit for use. A model holds settings and a _Tally, which is a Classifier
# whose likelihoods have names, check what they are given, and change all at once or not at all.
#
#     The models       the public classes and their settings
#     The tally        all that a model has learnt, and how it changes
#     Columns          a class for each kind, and how to add one
#     Reading input    containers, rows and cells
#     Choosing         for tune, calibrate and MixedNB(), which a board does without
#     Explaining       for explain, top_features and prune
#     Tokens           from text to words
#     Saving           the format, the file and pickles
#     Speed            shortcuts, each taken only where the code above says `if _QUICK`
#     The program      a spam filter for the command line

import gc
import json
import os
import re

__version__ = "4.0.0"
__all__ = [
    "Bernoulli",
    "BernoulliNB",
    "Categorical",
    "CategoricalNB",
    "Classifier",
    "Complement",
    "ComplementNB",
    "Explanation",
    "Gaussian",
    "GaussianNB",
    "Likelihood",
    "MixedNB",
    "Multinomial",
    "MultinomialNB",
    "NaiveBayes",
    "tokenize",
]


def const(value: bool) -> bool:
    """Return False. MicroPython's compiler never calls this, but reads const(True) as True.

    It then leaves all that is under `if not _MICROPYTHON` out of a board's memory.
    """
    return False


_MICROPYTHON = const(True)  # On a desktop this is False: see const.
TYPE_CHECKING = const(False)
_QUICK = not _MICROPYTHON  # Make it False, and nothing under "Speed" runs.

if TYPE_CHECKING or not _MICROPYTHON:
    from array import array
    from bisect import bisect_left, bisect_right
    from collections import Counter, defaultdict
    from contextlib import suppress
    from copy import deepcopy
    from functools import lru_cache
    from importlib import import_module
    from itertools import islice, repeat
    from math import copysign, dist, fsum, hypot, isclose
    from operator import mul, sub
    from struct import Struct
    from unicodedata import category as general_category
    from unicodedata import is_normalized, normalize

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from typing import Protocol, TextIO, overload

    U = TypeVar("U")
    Self = TypeVar("Self", bound="NaiveBayes")
    C = TypeVar("C", bound="_Column")
    W = TypeVar("W", bound="_WordColumn")
    Batch: TypeAlias = "Any"  # a column of the same class as the one that it is given to
    Features: TypeAlias = "Literal['words', 'rich', 'letters']"
    Path: TypeAlias = "str | os.PathLike[str]"
    Weights: TypeAlias = "Iterable[float] | None"  # one for each sample
    Name: TypeAlias = "str | float | None"  # of a column: see _WHOLE_SAMPLE
    Words: TypeAlias = "Collection[Word]"  # in a list or a set, or as a bag
    Form: TypeAlias = "str | int"  # "text", "tokens", or the length of a vector
    Sample: TypeAlias = "tuple[int, object, Label, float]"  # its place in X, x, y and its weight
    Start: TypeAlias = "tuple[_Tally, Iterable[Sample]]"  # an empty tally, and its first batch
    Scored: TypeAlias = "tuple[list[float], float]"  # the scores, and how many terms they sum
    Verdict: TypeAlias = "tuple[_Judge, list[float], float]"  # a judge, its scores and its terms
    Numbers: TypeAlias = "dict[float, float]"  # how many rows show each number
    SparseRow: TypeAlias = "tuple[Iterable[int], Iterable[float]]"  # positions, and their counts
    Table: TypeAlias = "dict[Any, Any]"  # of things that add: counts, or _Moments
    Note: TypeAlias = "tuple[Callable[..., None], object, object, object]"  # see "The tally"
    Odds: TypeAlias = "Callable[[object], float]"  # gives a value's evidence for a label
    Clue: TypeAlias = "tuple[object, str, float | None]"  # feature, caption, and evidence if any

    class _Array(Protocol):
        """An array, a data frame, a series or a sparse matrix."""

        @property
        def shape(self) -> "Any": ...


_LIMIT = 1e17 if _SHORT_FLOATS else 1e150  # the largest number whose square is safe


# ==== The models ==================================================================================


class NaiveBayes:
    """What all the models share. Use one of its subclasses, or NaiveBayes.load to open any of them.

    >>> spam_filter = MultinomialNB().fit(
    ...     ["win cash now", "cash prize", "lunch at noon", "see you now"],
    ...     ["spam", "spam", "ham", "ham"])
    >>> spam_filter.predict(["Win a prize!", "Lunch now?"])
    ['spam', 'ham']

    X is the samples: a list or any other iterable, a NumPy array, a data frame or a sparse matrix.
    y is their labels, which are all strings or all numbers. Bad input raises a ValueError or a
    TypeError.

    Results for many samples are lists. They are NumPy arrays if X is an array, a frame, a series or
    a sparse matrix, if the model learnt from one of those, or if scikit-learn cloned the model.

    `priors` is how common each class is taken to be: None to learn that from y, "uniform" for all
    alike, or a dict such as {"ham": 9, "spam": 1}. Settings are attributes, and you may change them
    after learning. Only a change of `features`, `bins` or a column's kind needs a new fit.

    A call that fails, or is interrupted, takes full effect or none. Several threads may predict at
    once, but not while one changes the model.
    """

    _TYPE = ""  # the name that it is saved under
    _SETTINGS: "tuple[str, ...]" = ()  # the constructor's arguments
    _TUNED = "alpha"  # the setting that tune chooses
    _is_clone = False  # whether scikit-learn made it. This or the next makes every result an array.
    _has_learnt_arrays = False

    def __init__(self) -> None:
        self._tally = _Tally({}, [])

    @property
    def classes_(self) -> "list[Any]":
        """The labels that have been learnt, sorted. Each row of probabilities is in this order."""
        return self._result(self._tally.settled().classes(), None)

    @property
    def weights_(self) -> "dict[Any, float]":
        """How much each column of a table counts in the score, as {column's name: weight}.

        Every weight is 1 until tune or calibrate chooses it. A column that others repeat gets less.
        A model of words alone has no columns to weigh, and gives {}.
        """
        tally = self._tally.settled()
        if tally.is_word_model:
            return {}
        _, *weights = tally.all_weights()
        return dict(zip(tally.names, weights))

    def fit(
        self: "Self", X: "Iterable[object]", y: "Iterable[object]", sample_weight: "Weights" = None
    ) -> "Self":
        """Discard anything learnt so far, learn the samples X with the labels y, and return self.

        A sample whose sample_weight is k counts as k copies of it. The probabilities that follow
        are usually too close to 0 and 1. If they matter, use tune.
        """
        blank, samples = self._start(X, y, sample_weight)
        self._tally = _not_empty(blank.count(samples))
        self._has_learnt_arrays = _has_array(X, y)
        return self

    def tune(self: "Self", X: "Iterable[object]", y: "Iterable[object]") -> "Self":
        """Do as fit does, but choose the smoothing and calibrate the probabilities. Return self.

        It sets aside about a fifth of the samples, tries several values of `alpha` or
        `var_smoothing`, and keeps the one that predicts those samples best. It calibrates on them,
        as calibrate does, and at last learns them too. In a MixedNB, each kind of column gets one
        value, unless the model chose a smaller alpha for a column to help a rare class. Any models
        that you gave for the columns are left as they were.

        With fewer than about 50 distinct samples, it is the same as fit. A board cannot run it.
        """
        _require_desktop("tune")
        _tune_model(self, X, y)
        return self

    def partial_fit(
        self: "Self",
        X: "Iterable[object]",
        y: "Iterable[object]",
        *,
        classes: object = None,
        sample_weight: "Weights" = None,
    ) -> "Self":
        """Learn more samples, which may bring new labels, words and categories. Return self.

        The counts are the same however the samples are split into batches, and any calibration is
        kept. `classes` is taken only because scikit-learn's tools pass it, and is ignored.
        """
        tally = self._current()
        if tally.columns:
            tally.add(tally.count(_samples(self._rows(X), y, sample_weight)))
        else:
            blank, samples = self._start(X, y, sample_weight, is_stream=True)
            self._tally = blank.count(samples)
        self._has_learnt_arrays |= _has_array(X, y)
        return self

    def learn_one(self: "Self", x: object, y: object) -> "Self":
        """Learn one more sample x with the label y, as partial_fit would, and return self."""
        tally = self._current()
        if not tally.keeps_its_shape(x):
            return self.partial_fit([x], [y])
        tally.add_one(x, y)
        return self

    def forget(
        self: "Self",
        X: "Iterable[object]",
        y: "Iterable[object]",
        *,
        sample_weight: "Weights" = None,
    ) -> "Self":
        """Take back samples that were learnt, under the labels and weights they had. Return self.

        The model keeps only counts, so it cannot always tell that it never learnt a sample. If it
        did not, this takes away counts that belong to others. A Gaussian column cannot forget once
        it has seen two different numbers.

        >>> model = MultinomialNB().fit(["win", "lunch", "prize"], ["spam", "ham", "ham"])
        >>> model.forget(["prize"], ["ham"]).learn_one("prize", "spam").predict_one("prize")
        'spam'
        """
        tally = self._current()
        samples = _samples(self._rows(X), y, sample_weight)
        if not tally.columns and list(samples):
            raise ValueError("the model has learnt nothing, so there is nothing to forget")
        tally.subtract(tally.count(samples))
        return self

    def merge(self: "Self", *others: "Self") -> "Self":
        """Return a new model that has learnt all that this one and the others have.

        The models must have the same settings. Since MixedNB() chooses its columns from the data,
        fit one first, and make the others as MixedNB(first.columns_). The new model has no
        calibration or weights.

        >>> monday = MultinomialNB().fit(["win cash"], ["spam"])
        >>> tuesday = MultinomialNB().fit(["lunch"], ["ham"])
        >>> monday.merge(tuesday).classes_
        ['ham', 'spam']
        """
        tallies = [_model(each)._current() for each in (self,) + others]
        # A model that has learnt nothing has no columns, so take the shape from one that has.
        merged = max(tallies, key=lambda tally: len(tally.columns)).blank()
        for tally in tallies:
            merged.merge(tally)
        model = _model_of(type(self), merged)
        model._has_learnt_arrays = any(each._has_learnt_arrays for each in (self,) + others)
        return model

    def calibrate(self: "Self", X: "Iterable[object]", y: "Iterable[object]") -> "Self":
        """Make the probabilities honest, by samples that the model has not learnt. Return self.

        Naive Bayes is too sure, so this finds how far its probabilities should be softened. That
        changes no label. For a table of two or more columns it also chooses weights_, which can.
        Both last until the next fit. The samples are not learnt, and a board cannot run it.
        """
        _require_desktop("calibrate")
        self._tally = _calibrate(self._ready(), self._rows(X), y)
        return self

    if TYPE_CHECKING:

        @overload
        def predict(self, X: "_Array") -> "Any": ...
        @overload
        def predict(self, X: "Iterable[object]") -> "list[Any]": ...

    def predict(self, X: "Any") -> "Any":
        """Return the most probable label for each sample in X. A tie goes to the first class."""
        return self._result(_each(self._ready().scorer().guess, self._rows(X)), X)

    if TYPE_CHECKING:

        @overload
        def predict_proba(self, X: "_Array") -> "Any": ...
        @overload
        def predict_proba(self, X: "Iterable[object]") -> "list[list[float]]": ...

    def predict_proba(self, X: "Any") -> "Any":
        """Return a row for each sample in X, with the probability of each class in classes_.

        >>> MultinomialNB().fit(["win", "lunch"], ["spam", "ham"]).predict_proba(["hello"])
        [[0.5, 0.5]]
        """
        softened = self._ready().softened(self._rows(X))
        return self._result(list(map(_normalise, softened)), X)

    if TYPE_CHECKING:

        @overload
        def predict_log_proba(self, X: "_Array") -> "Any": ...
        @overload
        def predict_log_proba(self, X: "Iterable[object]") -> "list[list[float]]": ...

    def predict_log_proba(self, X: "Any") -> "Any":
        """Return the natural logs of what predict_proba gives, even where that would round to 0."""
        softened = self._ready().softened(self._rows(X))
        return self._result(list(map(_log_normalise, softened)), X)

    if TYPE_CHECKING:

        @overload
        def predict_joint_log_proba(self, X: "_Array") -> "Any": ...
        @overload
        def predict_joint_log_proba(self, X: "Iterable[object]") -> "list[list[float]]": ...

    def predict_joint_log_proba(self, X: "Any") -> "Any":
        """Return a row for each sample in X, with the score of each class in classes_.

        The score is log P(y) + Σ log P(x_j | y), with any weights, and before any softening.
        """
        scored = _each(self._ready().scorer(absolute=True).scored, self._rows(X))
        return self._result([scores for scores, _ in scored], X)

    def predict_one(self, x: object) -> "Any":
        """Return the most probable label for one sample: a text or a row, not a list of them."""
        return self._ready().scorer_for_one().guess(x)

    def predict_proba_one(self, x: object) -> "dict[Any, float]":
        """Return {label: probability} for one sample: a text or a row, not a list of them."""
        tally = self._ready()
        (scores,) = tally.softened([x])
        return dict(zip(tally.classes(), _normalise(scores)))

    def score(
        self, X: "Iterable[object]", y: "Iterable[object]", sample_weight: "Weights" = None
    ) -> float:
        """Return the accuracy: the share of the samples X for which predict gives the label y."""
        tally = self._ready()
        labels = _each(lambda label: tally.label(label, {}), _items(y))
        are_right = [guess == label for guess, label in _zip(_plain(self.predict(X)), labels)]
        weights: list[float] = [1] * len(labels)
        if sample_weight is not None:
            weights = _each(lambda weight: _amount(weight, "a weight"), _items(sample_weight))
        right = sum([w for is_right, w in _zip(are_right, weights, "sample_weight") if is_right])
        if set(labels).isdisjoint(tally.samples):
            raise ValueError(
                f"there are no samples whose label was ever learnt: y is {_show(labels)}, "
                + f"so spell its labels as in {_show(tally.classes())}"
            )
        if not any(weights):
            raise ValueError("there is nothing to score: every weight is 0")
        return right / sum(weights)

    def explain(self, x: object, label: object = None) -> "Explanation":
        """Return an Explanation of why one sample gets its label. Print it to see a chart.

        Given a label, it weighs that one against the best of the others, even if it did not win.

        >>> why = MultinomialNB().fit(["win cash", "at noon"], ["spam", "ham"]).explain("win it")
        >>> why.label, why.against, why.unseen
        ('spam', 'ham', ['it'])
        """
        return Explanation(self._ready(), x, label)

    def prior(self, label: object) -> float:
        """Return the probability that the model gives a label before it looks at a sample."""
        tally = self._ready()
        return tally.prior()[tally.classes().index(tally.known(label))]

    def parameters(self, label: object) -> "dict[Any, Any]":
        """Return what the model has estimated for one label, smoothing included.

        A model of words gives {word: probability}; in ComplementNB, that is the probability in all
        the other classes. A model of a table gives {column's name: estimate}. The estimate is
        (mean, variance) for a Gaussian, or the probability of each word, category or bin.

        >>> GaussianNB().fit([{"kg": 60}, {"kg": 80}], ["adult", "adult"]).parameters("adult")
        {'kg': (70.0, 100.0)}
        """
        tally = self._ready()
        y = tally.known(label)
        by_column: dict[Name, Any] = {
            column.name: _at(column.name, column.estimates, y) for column in tally.columns
        }
        if tally.is_word_model:
            return by_column[_WHOLE_SAMPLE]  # type: ignore[no-any-return]
        return by_column

    def to_dict(self) -> "dict[str, Any]":
        """Return the settings and counts as plain data, in the format that the README gives."""
        data = _dump(self._current())
        if _MICROPYTHON:
            data = _with_lists(data)
        return data

    @classmethod
    def from_dict(cls: "type[Self]", d: "dict[str, Any]") -> "Self":
        """Return the model in what to_dict gave. Data that is damaged raises a ValueError."""
        return _model_of(cls, _restore(dict, d))

    def save(self, path: "Path") -> None:
        """Write the model to a JSON file, which load reads in this release and every later one.

        If the writing fails or is cut short, any old file stays whole. The file holds words from
        the texts that were learnt, so keep it as private as they are.
        """
        _write_file(path, _dump(self._current()))

    @classmethod
    def load(cls: "type[Self]", path: "Path") -> "Self":
        """Return the model in a file that save wrote. NaiveBayes.load opens a model of any type.

        The file is only data, and loading runs no code from it. Damage raises a ValueError.
        """
        if _MICROPYTHON:
            gc.collect()
            path = _surviving(path)
        with open(path, "rb") as file:
            return _model_of(cls, _restore(json.load, file))

    def __repr__(self) -> str:
        default = _MODELS.get(self._TYPE, NaiveBayes)()
        changed = []
        for name, value in zip(self._SETTINGS, self._arguments()):
            if _snapshot(value) != getattr(default, name):
                changed.append(f"{name}={repr(value)}")
        return f"{type(self).__name__}({', '.join(changed)})"

    @staticmethod
    def _column_class(settings: "Data") -> "type[_Column]":
        """Return the class of the columns that such a model has."""
        raise NotImplementedError

    def _result(self, results: "list[Any]", X: object) -> "list[Any]":
        """Return results as they are or, to a user of arrays who has NumPy, as an array."""
        if not _MICROPYTHON and (self._is_clone or self._has_learnt_arrays or _has_array(X)):
            with suppress(ImportError):
                results = import_module("numpy").array(results)
        return results

    def _rows(self, X: "Iterable[object]") -> "Iterable[object]":
        """Return the samples in X."""
        return _items(X)

    def _start(
        self, X: "Iterable[object]", y: object, weights: "Weights", is_stream: bool = False
    ) -> "Start":
        """Return an empty tally that suits a first batch, and the samples of that batch."""
        first, samples = _peek(_samples(self._rows(X), y, weights))
        if first is None:
            return _Tally({}, []), []
        return self._start_with(first, samples)

    def _start_with(self, first: object, samples: "Iterable[Sample]") -> "Start":
        """Do _start's work, given the first x. A table takes its columns from that."""
        return _new_tally(self._settings(), _names(first)), samples

    def _arguments(self) -> "list[object]":
        """Return the value that is in use for each of _SETTINGS."""
        return [getattr(self, name) for name in self._SETTINGS]

    def _settings(self) -> "Data":
        """Return the model's type and settings, checked, as plain data."""
        settings: Data = {"type": self._TYPE}
        for name, value in zip(self._SETTINGS, self._arguments()):
            settings[name] = _read_setting(name, value)
        return settings

    def _current(self) -> "_Tally":
        """Return the tally, whole, and set to the model's present settings."""
        if _MICROPYTHON and gc.mem_alloc() > gc.mem_free():  # type: ignore[attr-defined]
            gc.collect()  # What is made amid garbage would splinter a small heap.
        tally = self._tally = self._tally.settled()
        snapshot = _snapshot(self)
        if snapshot != tally.snapshot:
            tally.configure(self._settings())
            tally.snapshot = snapshot
        return tally

    def _ready(self) -> "_Tally":
        """Return the current tally, if it can give answers."""
        tally = self._current()
        if not tally.samples:
            raise ValueError("the model has learnt nothing: call fit first")
        tally.require_priors()
        return tally

    if not _MICROPYTHON:
        # Copies and pickles go through the saved format, so they share no counts and hold no cache.

        def __getstate__(self) -> "Data":
            with suppress(ValueError):  # The copy gets the same bad setting, and can be refitted.
                self._current()
            return dict(vars(self), _tally=_dump(self._tally) if self._tally.columns else None)

        def __setstate__(self, state: "Data") -> None:
            defaults = vars(_MODELS[self._TYPE]())  # An old pickle lacks the newer settings.
            vars(self).update(defaults, **state)
            if vars(self).pop("_result", None):  # This is how release 3 marked a clone.
                self._is_clone = True
            saved = state["_tally"]
            if isinstance(saved, _Tally):  # Release 1 pickled its objects as they were.
                saved = _from_release_1(self._settings(), saved, vars(self).pop("_calibration"))
            self._tally = _restore(dict, saved) if saved else _Tally({}, [])

        # What scikit-learn asks of a classifier.

        _estimator_type = "classifier"  # Versions before 1.6 read this, and later ones the tags.

        def get_params(self, deep: bool = True) -> "dict[str, Any]":
            """Return the constructor's arguments as a dict, for scikit-learn. `deep` is ignored."""
            from inspect import signature

            return {name: getattr(self, name) for name in signature(type(self)).parameters}

        def set_params(self: "Self", **params: object) -> "Self":
            """Change some of the constructor's arguments, for scikit-learn, and return self."""
            unknown = params.keys() - self.get_params().keys()
            if unknown:
                raise ValueError(f"there is no setting {unknown}: use those in {self._SETTINGS}")
            vars(self).update(params)
            return self

        def __sklearn_clone__(self: "Self") -> "Self":
            clone = type(self)(**deepcopy(self.get_params()))
            clone._is_clone = True
            return clone

        def __sklearn_is_fitted__(self) -> bool:
            return len(self.classes_) > 0

        def __sklearn_tags__(self) -> object:
            utils = import_module("sklearn.utils")
            return utils.Tags(
                estimator_type="classifier",
                target_tags=utils.TargetTags(required=True),
                classifier_tags=utils.ClassifierTags(),
            )


class _ModelWithWords(NaiveBayes):
    """A word model, or a MixedNB, in which a feature is (column, word)."""

    def top_features(self, label: object, n: int = 10) -> "list[tuple[Any, float]]":
        """Return the n words that most mark a label, as (word, log-odds), the best first.

        The log-odds is the log of how many times likelier the word is under this label than under
        the rest. Words are ranked by that times their probability, so a word must be both common
        here and rare elsewhere. In a MixedNB, a word is given as (column's name, word).
        """
        tally = self._ready()
        return _at(
            _WHOLE_SAMPLE, _top_features, _word_columns(tally), tally.known(label), _whole(n)
        )

    def prune(self: "Self", n: int) -> "Self":
        """Keep only the n words that tell most about the label, in each column. Return self.

        This makes a model small enough for a board. Until the next fit, it goes on counting those
        words, and skips all others. If you calibrate, do so after pruning.
        """
        tally = self._ready()
        kept = {column.name: _pruned(column, _whole(n)) for column in _word_columns(tally)}
        columns = [kept.get(column.name, column) for column in tally.columns]
        pruned = tally.like(columns, tally.samples)
        pruned.calibration = tally.calibration
        pruned.weights = tally.weights
        self._tally = pruned
        return self


class _WordModel(_ModelWithWords):
    """A model whose sample is one text, a list of tokens, {token: count} or a vector of counts.

    Each subclass writes out its own constructor, so that an error in a call names the public class.
    """

    _SETTINGS: "tuple[str, ...]" = ("alpha", "features", "priors", "unseen")

    def __init__(self, alpha: float, features: "Features") -> None:
        super().__init__()
        self.alpha = alpha
        self.features: Features = features

    def _start_with(self, first: object, samples: "Iterable[Sample]") -> "Start":
        if isinstance(first, list):
            samples = _unless_a_table(samples, len(first))
        return _new_tally(self._settings(), [_WHOLE_SAMPLE]), samples


class MultinomialNB(_WordModel):
    """Naive Bayes on how often each word occurs. For text, try this first.

    A sample is a text, a list of tokens, a dict such as {"win": 2}, or a vector of counts. A model
    that has learnt only tokens refuses raw text, as it cannot know how to split it.

    `alpha` is the smoothing: each word counts as if every class had shown it alpha more times.

    `features` is what to take from raw text. "words" is what tokenize gives. "rich" adds pairs of
    words, stems, the lengths of numbers and the signs $£€%!?. "letters" is runs of one to four
    characters, which suits names, Korean and Thai.

    `unseen` is what to do with a word that was never learnt. "ignore" gives it no vote. "smooth"
    scores it as a known word that no class has shown, which favours the class with least text.

    `priors` is None to learn how common each class is, "uniform", or {label: weight}.

    >>> MultinomialNB().fit([["win", "cash"], ["lunch"]], ["spam", "ham"]).predict([{"win": 2}])
    ['spam']
    """

    _TYPE = "MultinomialNB"

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        features: "Features" = "words",
        priors: "Priors" = None,
        unseen: "Unseen" = "ignore",
    ) -> None:
        super().__init__(alpha, features)
        self.priors: Priors = priors
        self.unseen: Unseen = unseen

    @staticmethod
    def _column_class(settings: "Data") -> "type[_Column]":
        return _MultinomialColumn


class ComplementNB(_WordModel):
    """Naive Bayes in which a word speaks for a class by being rare in all the others.

    It suits long texts in many topics, and is poor on short ones. It takes no account of how common
    a class is. Its samples, `alpha` and `features` are as in MultinomialNB, but alpha cannot be 0.
    """

    _TYPE = "ComplementNB"
    _SETTINGS = ("alpha", "features")

    def __init__(self, alpha: float = 1.0, *, features: "Features" = "words") -> None:
        super().__init__(alpha, features)

    @staticmethod
    def _column_class(settings: "Data") -> "type[_Column]":
        return _ComplementColumn

    def _settings(self) -> "Data":
        settings = super()._settings()
        if not settings["alpha"]:
            raise ValueError("ComplementNB needs alpha above 0, such as 0.01, for finite scores")
        return settings


class BernoulliNB(_WordModel):
    """Naive Bayes on which words occur and which do not, for short texts or yes-or-no features.

    Any count above 0 means that a word is present, and the absence of a known word is evidence too.
    Its samples and settings are as in MultinomialNB.

    >>> BernoulliNB().fit([[1, 0], [0, 1]], ["cat", "dog"]).predict([[1, 0]])
    ['cat']
    """

    _TYPE = "BernoulliNB"

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        features: "Features" = "words",
        priors: "Priors" = None,
        unseen: "Unseen" = "ignore",
    ) -> None:
        super().__init__(alpha, features)
        self.priors: Priors = priors
        self.unseen: Unseen = unseen

    @staticmethod
    def _column_class(settings: "Data") -> "type[_Column]":
        return _BernoulliColumn


class CategoricalNB(NaiveBayes):
    """Naive Bayes on rows of categories, which may be strings, numbers or booleans.

    A row is a list or a dict. A cell that is None, NaN or blank is missing, and is left out.

    `alpha` is the smoothing. A category's probability is (its count + alpha) / (the class's count +
    beta). By default `beta` is alpha times the number of categories that the column has shown, so
    that the probabilities sum to 1. If you know of more categories, give a larger beta.

    `bins` is a list of edges, such as [20, 35], that sorts numbers into categories. These give bin
    0 to numbers up to 20, bin 1 to those up to 35, and bin 2 to the rest.

    `priors` and `unseen` are as in MultinomialNB.

    >>> CategoricalNB(bins=[20]).fit([[5], [30]], ["cold", "warm"]).predict([[22]])
    ['warm']
    """

    _TYPE = "CategoricalNB"
    _SETTINGS = ("alpha", "beta", "bins", "priors", "unseen")

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        beta: "float | None" = None,
        bins: "Sequence[float] | None" = None,
        priors: "Priors" = None,
        unseen: "Unseen" = "ignore",
    ) -> None:
        super().__init__()
        self.alpha = alpha
        self.beta = beta
        self.bins = bins
        self.priors: Priors = priors
        self.unseen: Unseen = unseen

    @staticmethod
    def _column_class(settings: "Data") -> "type[_Column]":
        return _CategoryColumn if settings["bins"] is None else _BinnedColumn


class GaussianNB(NaiveBayes):
    """Naive Bayes on rows of numbers, with a bell curve for each column in each class.

    A row is a list or a dict, and a number may be spelt as a string. A cell that is None, NaN,
    blank, "NA", "N/A", "null" or "?" is missing, and is left out.

    `var_smoothing` keeps a bell from being too narrow. No class's variance falls below this share
    of the column's average variance within a class. Also, while a column has shown at most 16
    values, no standard deviation falls below a sixth of their smallest gap. 0 turns off both.

    `priors` is None to learn how common each class is, "uniform", or {label: weight}.

    >>> GaussianNB().fit([[1], [2], [8], [9]], ["low", "low", "high", "high"]).predict([[7]])
    ['high']
    """

    _TYPE = "GaussianNB"
    _SETTINGS = ("var_smoothing", "priors")
    _TUNED = "var_smoothing"

    def __init__(self, *, var_smoothing: float = 1e-6, priors: "Priors" = None) -> None:
        super().__init__()
        self.var_smoothing = var_smoothing
        self.priors: Priors = priors

    @staticmethod
    def _column_class(settings: "Data") -> "type[_Column]":
        return _GaussianColumn


class MixedNB(_ModelWithWords):
    """Naive Bayes on rows that mix numbers, categories and text. For a table, try this first.

    `columns` maps each name or position to a model, as in {"age": GaussianNB(), "note":
    MultinomialNB()}. Those models only lend their settings, and a row's other columns are ignored.
    `priors` is None to learn how common each class is, "uniform", or {label: weight}.

    Without `columns`, it chooses a model for every column when it first learns, and columns_ shows
    what it chose. A column that a data frame declares categorical gets categories. For any other
    column of numbers, the first of these that applies decides:

    - A Gaussian, if the data cannot speak for what will follow. That is so if the model starts with
      partial_fit or learn_one, if it has one class or under 16 rows a class, or if the column has
      only one value.
    - A bin for each value, if there are at most 16.
    - A Gaussian, if there are under 150 rows a class and the numbers are bell-shaped.
    - Bins that share out the rows evenly, with more edges wherever the labels change. If a rare
      class has a bin to itself, that column's alpha is 1 divided by the number of columns.

    Strings are text if they vary much and average two words or more, and are otherwise categories.
    Amounts such as "$1,200" are refused, so that you can convert them.

    >>> rows = [{"kg": 3, "says": "miaow"}, {"kg": 30, "says": "woof"}]
    >>> MixedNB().fit(rows, ["cat", "dog"]).columns_
    {'kg': GaussianNB(), 'says': CategoricalNB()}
    """

    _TYPE = "MixedNB"
    _SETTINGS = ("columns", "priors")
    _TUNED = "columns"

    def __init__(
        self, columns: "Mapping[Any, NaiveBayes] | None" = None, *, priors: "Priors" = None
    ) -> None:
        super().__init__()
        self.columns = columns
        self.priors: Priors = priors

    @property
    def columns_(self) -> "dict[Any, NaiveBayes]":
        """Each column's model, whether it was given or chosen, as a new dict by the column's name.

        To correct a choice, fit MixedNB({**model.columns_, "zip": CategoricalNB()}).
        """
        if self.columns is not None:
            return dict(self.columns)
        tally = self._tally.settled()
        if not tally.models:
            tally.models = {each.name: _build(NaiveBayes, each.settings) for each in tally.columns}
        return dict(tally.models)

    def _rows(self, X: "Iterable[object]") -> "Iterable[object]":
        """Yield the rows, but refuse lists of uneven length, whose cells may have slipped."""
        lengths = set()
        for i, row in enumerate(_items(X)):
            if isinstance(row, (list, tuple)):
                lengths.add(len(row))
            if len(lengths) > 1:
                raise ValueError(
                    f"sample {i}: the row has {len(row)} cells, unlike those before it: "
                    "mend it, and quote any cell that holds a comma"
                )
            yield row

    def _start(
        self, X: "Iterable[object]", y: object, weights: "Weights", is_stream: bool = False
    ) -> "Start":
        if self.columns is not None:
            return super()._start(X, y, weights)
        _require_desktop("choose columns")
        return _start_by_choosing(self, X, list(_samples(self._rows(X), y, weights)), is_stream)

    def _start_with(self, first: object, samples: "Iterable[Sample]") -> "Start":
        settings = self._settings()
        return _new_tally(settings, dict(settings["columns"])), samples

    def _current(self) -> "_Tally":
        tally = super()._current()
        tally.chosen = self.columns is None
        return tally

    def _arguments(self) -> "list[object]":
        if self.columns is not None:
            return [self.columns, self.priors]
        return [self.columns_ or None, self.priors]  # Until it has chosen, it has no columns.


# ---- Settings
#
# To add a setting, list it in the model's _SETTINGS, and take it in the constructors of the model
# and of its likelihood. If it is not a number, teach _read_setting to check it. If it changes what
# is counted, list it in the column's fixed_settings, so that changing it calls for a new fit. It
# will be saved, so raise _FORMAT too.

_MODELS: "dict[str, type[NaiveBayes]]" = {
    model._TYPE: model
    for model in (BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MixedNB, MultinomialNB)
}
_SCALARS = (str, bytes, bytearray, int, bool, float, type(None))


def _model(value: object) -> NaiveBayes:
    if not isinstance(value, NaiveBayes):
        raise ValueError(f"expected a model, not {_show(value)}: write GaussianNB() or the like")
    return value


def _build(cls: "type[Self]", settings: "Data") -> "Self":
    """Return an empty model with these settings, of type cls if that is the user's own subclass."""
    arguments = json.loads(json.dumps(settings))  # a copy that shares nothing
    name = arguments.pop("type")
    if cls._TYPE not in ("", name):
        raise ValueError(f"it is a {name}, not a {cls._TYPE}: use {name}.load or NaiveBayes.load")
    if isinstance(arguments.get("priors"), list):
        arguments["priors"] = dict(arguments["priors"])
    if arguments.get("columns"):
        arguments["columns"] = {key: _build(NaiveBayes, each) for key, each in arguments["columns"]}
    make: Any = cls if cls._TYPE else _MODELS[name]  # NaiveBayes itself stands for any model.
    model: Self = make(**arguments)
    return model


def _model_of(cls: "type[Self]", tally: "_Tally") -> "Self":
    """Return a new model that holds a tally, and has its settings."""
    model = _build(cls, tally.settings)
    model._tally = tally
    if tally.chosen and isinstance(model, MixedNB):
        model.columns = None  # Its next fit will choose afresh.
    return model


def _snapshot(value: "Any") -> object:
    """Return a copy of a model's settings, or of one of them, that == can compare.

    Every call must see whether the user has changed a setting. This is quicker than checking each.
    """
    if isinstance(value, NaiveBayes):
        settings = value._arguments()
        for i, setting in enumerate(settings):
            if type(setting) not in _SCALARS:
                settings[i] = _snapshot(setting)
        return value._TYPE, settings
    if hasattr(value, "keys"):
        return [(key, _snapshot(each)) for key, each in value.items()]
    if isinstance(value, list):
        return list(value)
    return _plain(value)


def _read_setting(name: str, value: object) -> object:
    """Return a setting, checked, as it is saved. Any that is not named here is a number."""
    if value is None and name in ("beta", "bins", "columns", "priors"):
        return None
    if name == "features":
        return _read_choice(name, value, sorted(_FEATURES))
    if name == "unseen":
        return _read_choice(name, value, ["ignore", "smooth"])
    if name == "priors":
        return _read_priors(value)
    if name == "columns":
        return _read_columns(value)
    if name == "bins":
        return _read_bins(value)
    if isinstance(value, str):
        raise ValueError(f"{name} must be a number, such as 0.1, not the string {_show(value)}")
    return _amount(value, name)


def _read_choice(name: str, value: object, choices: "list[str]") -> object:
    if value not in choices:
        raise ValueError(f"{name} must be one of {choices}, not {_show(value)}")
    return value


def _read_priors(priors: object) -> object:
    if isinstance(priors, str) and priors == "uniform":
        return priors
    pairs = _sorted_pairs(priors, "priors must be None, 'uniform' or a dict of label: weight")
    return [[label, _amount(weight, "a weight in priors")] for label, weight in pairs]


def _read_columns(columns: object) -> "list[list[object]]":
    def settings_of(model: object) -> "Data":
        if isinstance(model, MixedNB):
            raise ValueError("it cannot be a MixedNB: list that model's columns in this one")
        return _model(model)._settings()

    pairs = _sorted_pairs(columns, "columns must be None or a dict of name: model")
    return [[name, _at(name, settings_of, model)] for name, model in pairs]


def _read_bins(bins: "Any") -> "list[float]":
    if not isinstance(_plain(bins), _SCALARS):
        edges = [_plain(edge) for edge in bins]
        if all(type(edge) in (int, float) and abs(edge) <= _LIMIT for edge in edges):
            return sorted(edges)
    raise ValueError(f"bins must be a list of edges, as in [20, 35], not {_show(bins)}")


def _sorted_pairs(mapping: "Any", rule: str) -> "list[tuple[Word, object]]":
    """Return the items of a setting that must be a mapping."""
    if not hasattr(mapping, "keys") or not len(mapping):
        raise ValueError(f"{rule}, not {_show(mapping)}")
    return [(_key(key, "a key"), mapping[key]) for key in _sorted(mapping.keys())]


# ==== The tally ===================================================================================
#
# All that a model learns is in tables: dicts whose entries add. So a batch is first counted apart,
# in a tally of its own, where a bad sample spoils nothing. Then its tables are added to the
# model's, or taken from them.
#
# That last step can still be cut short, by Ctrl-C or a MemoryError. So before it starts, the tally
# notes how to put back each entry that will change. Say that a model has seen "win" twice in spam,
# and now learns "win cash". Among the notes are
#
#     (_put, counts["spam"], "win", 2)
#     (_put, counts["spam"], "cash", None)     None, because there was no such entry
#
# The change ends by dropping the notes. If it never gets there, the next use of the model finds
# them, and makes each call. A call only sets an old value, so if this too is cut short, it does no
# harm to start again.

_CANCEL = 1e-5 if _SHORT_FLOATS else 1e-9  # Fractional counts that agree this closely cancel.


class _Tally(Classifier):
    """All that a model has learnt: a classifier, with a column for each of its likelihoods."""

    chosen = False  # whether a MixedNB chose the columns itself
    calibration: "float | None" = None  # s, as in _softening
    snapshot: object = None  # of the model, when it last gave its settings
    can_be_quick: "bool | None" = None  # what _has_shortcuts found, under the present settings
    asked = False  # whether scorer_for_one has been called since the last change

    def __init__(self, settings: "Data", columns: "list[_Column]") -> None:
        super().__init__([column.likelihood for column in columns])
        _set_priors(self, settings)
        self.settings = settings
        self.columns = columns
        self.names: Sequence[Name] = [column.name for column in columns]
        self.is_word_model = self.names == [_WHOLE_SAMPLE]
        self.is_positional = self.names == list(range(len(columns)))
        self.word_columns = [column for column in columns if isinstance(column, _WordColumn)]
        self.models: dict[Name, NaiveBayes] = {}  # of chosen columns, once they are asked for
        self.undo: list[Note] = []  # what would take back a change that has not finished
        self.scorers: dict[bool, _Tally | _Scorer] = {}  # by whether a lead is enough

    def like(self, columns: "list[_Column]", samples: "Bag") -> "_Tally":
        """Return a tally with the same settings, and no calibration or weights."""
        tally = _Tally(self.settings, columns)
        tally.chosen = self.chosen
        tally.samples = samples
        return tally

    def blank(self) -> "_Tally":
        """Return a tally of the same shape, which has counted nothing."""
        return self.like([column.blank() for column in self.columns], {})

    def alone(self, column: "_Column") -> "_Tally":
        """Return a tally whose scores are one column's terms, and nothing else."""
        tally = self.like([column], self.samples)
        tally.use_prior = False
        return tally

    def all_weights(self) -> "list[float]":
        """Return the prior's weight, then each column's."""
        return self.weights or [1.0] * (1 + len(self.columns))

    def configure(self, settings: "Data") -> None:
        """Take new settings, unless the counts would mean something else under them."""
        given = settings.get("columns")
        if self.columns and given and set(dict(given)) != set(self.names):
            raise ValueError("the columns have changed since the model learnt: fit again")
        self.snapshot = None
        self.can_be_quick = None
        for column, own in zip(self.columns, _settings_of_columns(settings, self.names)):
            _at(column.name, column.configure, own)
        self.settings = settings
        _set_priors(self, settings)
        self.drop_caches()

    def drop_caches(self) -> None:
        self.scorers = {}
        self.asked = False
        for column in self.columns:
            column.drop_caches()

    # ---- Reading a sample

    def cells(self, x: object, is_learning: bool = False) -> "Sequence[object]":
        """Return a sample's cells, as they came, in the order of the columns."""
        if self.is_positional and type(x) is list and len(x) == len(self.names):
            return x
        x = _sample(x)
        if self.is_word_model:
            return [x]
        if self.settings["type"] == "MixedNB" and not self.chosen:
            extra_is_fine = True  # The user has said which columns to use.
        elif not isinstance(x, dict):
            extra_is_fine = False  # The cells may have slipped.
        else:  # A CategoricalNB or a GaussianNB is meant to learn every column.
            extra_is_fine = self.chosen or not is_learning
        return _pick(x, self.names, extra_is_fine)

    def read(self, x: object) -> "list[object]":
        """Return a sample as the classifier takes it, to be scored."""
        values = []
        for column, cell in zip(self.columns, self.cells(x)):
            try:
                values.append(column.read(cell))
            except _FAULTS as error:
                raise _in_column(column.name, error) from None
        return values

    def label(self, value: object, spellings: "dict[Word, Label]") -> "Label":
        """Return a label, unless it clashes with one that was learnt, or with one of its batch.

        `spellings` starts empty for each batch, and remembers each label by its trimmed form.
        """
        y = _label(value)
        if y in self.samples:
            return y
        if not spellings:
            spellings.update({_trimmed(known): known for known in self.samples})
        twin = spellings.setdefault(_trimmed(y), y)
        if twin != y:
            raise ValueError(
                f"the labels {_show(twin)} and {_show(y)} differ only in the space "
                "around them: strip() each label"
            )
        other = next(iter(spellings.values()))
        if isinstance(other, str) != isinstance(y, str):
            raise ValueError(
                f"the labels {_show(other)} and {_show(y)} cannot be sorted together: "
                "use only strings or only numbers"
            )
        return y

    def known(self, value: object) -> "Label":
        """Return a label that has been learnt, or refuse it."""
        y = _label(value)
        if y not in self.samples:
            raise ValueError(f"no label {_show(y)} was learnt: use one of {_show(self.classes())}")
        return y

    # ---- Counting a batch

    def count(self, samples: "Iterable[Sample]") -> "_Tally":
        """Return a tally of these samples alone, checked against this one."""
        batch = self.blank()
        if _QUICK and _has_shortcuts(self):
            _count_in_groups(self, samples, batch)
        else:
            self.count_each(samples, batch)
        return batch

    def count_each(self, samples: "Iterable[Sample]", batch: "_Tally") -> None:
        spellings: dict[Word, Label] = {}
        for i, x, given_label, weight in samples:
            try:
                cells = self.cells(x, is_learning=True)
                y = self.label(given_label, spellings)
                for column, cell, into in zip(self.columns, cells, batch.columns):
                    _at(column.name, column.count, cell, y, weight, into)
            except _FAULTS as error:
                raise ValueError(f"sample {i}: {error}") from None
            batch.samples[y] = batch.samples.get(y, 0) + weight

    # ---- Changing, all at once or not at all

    def settled(self) -> "_Tally":
        """Return this tally, with any unfinished change undone."""
        for restore, holder, key, old in self.undo:
            restore(holder, key, old)
        self.undo = []
        if self.samples or any(column.closed for column in self.word_columns):
            return self
        return _Tally({}, [])  # Nothing is known, not even the columns.

    def begin(self, batch: "_Tally") -> None:
        """Note how to undo the adding or subtracting of a batch."""
        notes = _notes(self.samples, batch.samples)
        for column, other in zip(self.columns, batch.columns):
            notes += column.begin(other, batch.samples)
        self.undo = notes
        self.drop_caches()

    def add(self, batch: "_Tally") -> None:
        """Learn a batch."""
        self.begin(batch)
        _add_table(self.samples, batch.samples)
        for column, other in zip(self.columns, batch.columns):
            column.add(other, batch.samples)
        self.undo = []

    def keeps_its_shape(self, x: object) -> bool:
        """Say whether learning a sample is sure to add no column, and change no column's form."""
        forms = [column.form for column in self.word_columns]
        if self.is_word_model and isinstance(x, (dict, list)):
            return None not in forms  # Tokens and vectors can only set a form that is not yet set.
        # Any other sample may hold raw text, which would turn the form "tokens" into "text".
        return len(self.columns) > 0 and forms == ["text"] * len(forms)

    def add_one(self, x: object, given_label: object) -> None:
        """Learn a sample that leaves the tally's shape as it is, and so needs no batch."""
        y = self.label(given_label, {})
        values = []
        notes = _notes(self.samples, [y])
        for column, cell in zip(self.columns, self.cells(x, is_learning=True)):
            try:
                value = column.read_to_learn(cell)
            except _FAULTS as error:
                raise _in_column(column.name, error) from None
            values.append(value)
            if value is not None:
                notes += column.begin_one(value, y)
        self.undo = notes
        self.drop_caches()
        self.learn(values, y)
        self.undo = []

    def subtract(self, batch: "_Tally") -> None:
        """Forget a batch."""
        self.begin(batch)
        _subtract_table(self.samples, batch.samples)
        for column, other in zip(self.columns, batch.columns):
            _at(column.name, column.subtract, other, batch.samples)
        self.check(batch.samples)
        self.undo = []

    def merge(self, other: "_Tally") -> None:
        """Learn another model's tally. No model holds this one yet, so nothing is noted."""
        theirs = other.settings
        if other.chosen and not other.names:  # It has yet to learn, and so to choose.
            theirs = dict(theirs, columns=self.settings.get("columns"))
        if theirs != self.settings or other.names not in ([], self.names):
            raise ValueError(
                "to merge, give both models the same settings and columns, such as one MixedNB's "
                f"columns_: got {_build(NaiveBayes, self.settings)} on {_show(self.names)}, "
                + f"and {_build(NaiveBayes, other.settings)} on {_show(other.names)}"
            )
        spellings: dict[Word, Label] = {}
        for y in other.samples:
            self.label(y, spellings)
        if self.samples:
            for words, more_words in zip(self.word_columns, other.word_columns):
                words.require_same_limit(more_words)
        _add_table(self.samples, other.samples)
        for column, more in zip(self.columns, other.columns):
            column.merge(more, other.samples)

    def check(self, labels: "Iterable[Label]") -> None:
        """Refuse counts that no samples could have given."""
        for y in labels:
            m_y = _stored(self.samples.get(y, 0))
            for column in self.columns:
                _at(column.name, column.check, y, m_y)

    # ---- Answering

    def require_priors(self) -> None:
        if isinstance(self.priors, dict):
            weights = [self.priors.get(y) for y in self.samples]
            if None in weights or not any(weights):
                raise ValueError(
                    f"priors needs a weight for each of {_show(self.classes())}, and one above 0"
                )

    def scorer(self, absolute: bool = False) -> "_Tally | _Scorer":
        """Return what will answer guess and scored.

        Unless `absolute`, it may shift all of a sample's scores alike, and not count their terms.
        """
        return _best_scorer(self, absolute) if _QUICK else self

    def scorer_for_one(self, absolute: bool = False) -> "_Tally | _Scorer":
        """Do as scorer does, but for the first sample after a change.

        In a loop that learns and predicts by turns, a scorer would never repay its making.
        """
        if self.asked:
            return self.scorer(absolute)
        self.asked = True
        return self

    def guess(self, x: object) -> "Any":
        """Return the label for a sample as the user gave it."""
        return self.predict(self.read(x))

    def scored(self, x: object) -> "Scored":
        """Return the scores of a sample as the user gave it, and how many terms they sum."""
        values = self.read(x)
        n_terms = 0.0
        for column, value in zip(self.columns, values):
            if value is not None:
                n_terms += column.count_terms(value)
        return self.scores(values), n_terms

    def values(self, x: "Any") -> "Sequence[object]":
        """Take a sample as it is, since the columns have read it."""
        return x  # type: ignore[no-any-return]

    def scores(self, x: "Row") -> "list[float]":
        try:
            return super().scores(x)
        except ZeroDivisionError:  # Find the column, so as to name it.
            for column, value in zip(self.columns, self.values(x)):
                _at(column.name, Classifier.scores, self.alone(column), [value])
            raise

    def prior_scores(self) -> "list[float]":
        """Return the scores of a sample in which everything is missing."""
        return self.scores([None] * len(self.columns))

    def softened(self, X: "Iterable[object]") -> "list[list[float]]":
        """Return each sample's scores, calibrated if the tally is."""
        if self.calibration is None:
            return [scores for scores, _ in _each(self.scorer().scored, X)]
        softened = []
        for scores, n_terms in _each(self.scorer(absolute=True).scored, X):
            share = _softening(n_terms, self.calibration)
            softened.append([share * score for score in scores])
        return softened


def _new_tally(settings: "Data", names: "Collection[Name]") -> _Tally:
    """Return an empty tally, whose columns have these names, in sorted order."""
    in_order = _sorted(names)
    columns = []
    for name, own in zip(in_order, _settings_of_columns(settings, in_order)):
        column_class = _MODELS[own["type"]]._column_class(own)
        columns.append(column_class(name, own))
    return _Tally(settings, columns)


def _not_empty(tally: _Tally) -> _Tally:
    if not tally.samples:
        raise ValueError("there is nothing to learn: X is empty, or every weight is 0")
    return tally


def _notes(table: "Table", keys: "Iterable[object]") -> "list[Note]":
    """Return the notes that would put back some entries of a table."""
    return [(_put, table, key, table.get(key)) for key in keys]


def _put(table: "Table", key: object, entry: object) -> None:
    """Make table.get(key) give this entry."""
    if entry is None:
        table.pop(key, None)
    else:
        table[key] = entry


def _add_table(table: "Table", more: "Table") -> None:
    """Add each entry of `more` to a table."""
    if not table:
        table.update(more)
        return
    for key, entry in more.items():
        if key in table:
            table[key] += entry
        else:
            table[key] = entry


def _subtract_table(table: "Table", gone: "Table") -> None:
    """Take each count of `gone` from a table, and drop the entries that fall to 0."""
    for key, n in gone.items():
        _put(table, key, _less(table.get(key, 0), n, key) or None)


def _less(count: float, n: float, key: object) -> float:
    """Return count − n, which is 0 if only rounding parts them."""
    left = count - n
    if isinstance(left, float) and abs(left) <= _CANCEL * n:
        return 0
    if left < 0:
        raise ValueError(
            f"cannot forget more of {_show(key)} ({n}) than was learnt ({count}): "
            "forget only samples that the model learnt, under the labels that they had"
        )
    return left


def _softening(n_terms: float, s: "float | None") -> float:
    """Return the factor that makes a score of so many terms count as if it had at most s.

    Real features are not independent, so their evidence is counted many times over. That seldom
    changes the winner, but it drives the probabilities toward 0 and 1.
    """
    if s is None:
        return 1
    return min(1, s / max(n_terms, 1))


def _log_normalise(scores: "Sequence[float]") -> "list[float]":
    """Return the logs of _normalise(scores), even where those would underflow."""
    top = max(scores)
    log_total = log(sum([exp(score - top) for score in scores]))
    return [score - top - log_total for score in scores]


# ==== Columns =====================================================================================
#
# A column is a likelihood and all of its upkeep. Each kind has a class:
#
#     _Column
#         _GaussianColumn
#         _CountColumn
#             _CategoryColumn, and under it _BinnedColumn
#             _WordColumn, and under it _MultinomialColumn, _ComplementColumn and _BernoulliColumn
#
# To add a kind, write a Likelihood, a _Column that fills in what raises NotImplementedError, and a
# model whose _column_class returns that. Then list the model in _MODELS. The tests do this for the
# Poisson distribution. For Classifier.from_dict to read it too, list it in _LIKELIHOODS.

_WHOLE_SAMPLE = None  # the name of a word model's only column, whose cell is the whole sample
_DRIFT = 0.05  # how far apart two long sums of the same fractions may end with 32-bit floats


class _Column:
    """One column of a table, or the whole sample of a word model.

    A cell is what the user gave, and a value is what the likelihood takes: None, if it is missing.
    A batch is a column like this one, which has counted only the samples that are being learnt or
    forgotten, and `labels` are their classes.
    """

    LIKELIHOOD: "Callable[..., Likelihood]"
    likelihood: "Any"  # Each subclass says which.

    def __init__(self, name: "Name", settings: "Data") -> None:
        self.name = name
        self.settings = settings
        self.likelihood = self.new_likelihood()

    def new_likelihood(self) -> Likelihood:
        return type(self).LIKELIHOOD(**_likelihood_settings(self.settings))

    def blank(self: "C") -> "C":
        """Return a column of the same shape, which has counted nothing."""
        return type(self)(self.name, self.settings)

    # ---- What each kind must say

    if not _MICROPYTHON:  # These are never run, so a board saves their room.

        def read(self, cell: object) -> "Any":
            """Return a cell's value, to be scored. Raise a ValueError if the cell is bad."""
            raise NotImplementedError

        def tables(self, labels: "Iterable[Label]") -> "list[Table]":
            """Return every dict that learning samples of these classes may change."""
            raise NotImplementedError

        def check(self, y: "Label", m_y: float) -> None:
            """Raise a ValueError for counts that m_y samples of class y could not have given."""
            raise NotImplementedError

        def estimates(self, y: "Label") -> object:
            """Return what NaiveBayes.parameters shows for class y."""
            raise NotImplementedError

        def dump(self, labels: "list[Label]") -> "Data":
            """Return what has been learnt, as JSON holds it. Its "classes" follow these labels."""
            raise NotImplementedError

        def load(self, saved: "Data", labels: "list[Label]") -> None:
            """Take back what dump gave. Each class is checked afterward."""
            raise NotImplementedError

    # ---- Settings

    def fixed_settings(self) -> "list[str]":
        """Return the settings that cannot change, as the counts would then mean something else."""
        return ["type"]

    def configure(self, settings: "Data") -> None:
        """Take the model's present settings. The likelihood keeps each under its own name."""
        for name in self.fixed_settings():
            if settings[name] != self.settings[name]:
                raise ValueError(
                    f"{name} is now {settings[name]}, but not when it learnt: fit again"
                )
        for name, value in _likelihood_settings(settings).items():
            setattr(self.likelihood, name, value)
        self.settings = settings

    def drop_caches(self) -> None:
        """Discard whatever was worked out from the counts or the settings."""

    # ---- Learning and forgetting

    def read_to_learn(self, cell: object) -> "Any":
        """Return a cell's value, to be learnt."""
        return self.read(cell)

    def count(self, cell: object, y: "Label", weight: float, batch: "Batch") -> None:
        """Count a cell in a batch."""
        value = self.read_to_learn(cell)
        if value is not None:
            batch.likelihood.learn(value, y, weight)

    def begin(self, batch: "Batch", labels: "Collection[Label]") -> "list[Note]":
        """Get ready to add or subtract a batch, and return the notes that would undo that."""
        notes = []
        for table, more in zip(self.tables(labels), batch.tables(labels)):
            notes += _notes(table, more)
        return notes

    def begin_one(self, value: "Any", y: "Label") -> "list[Note]":
        """Do as begin does, for learning one value. This suits tables whose keys are labels."""
        notes = []
        for table in self.tables([y]):
            notes += _notes(table, [y])
        return notes

    def add(self, batch: "Batch", labels: "Collection[Label]") -> None:
        for table, more in zip(self.tables(labels), batch.tables(labels)):
            _add_table(table, more)

    def subtract(self, batch: "Batch", labels: "Collection[Label]") -> None:
        for table, gone in zip(self.tables(labels), batch.tables(labels)):
            _subtract_table(table, gone)

    def merge(self, other: "Batch", labels: "Collection[Label]") -> None:
        """Add the column of another model."""
        self.add(other, labels)

    # ---- Calibrating and explaining

    def to_calibrate(self) -> "_Column":
        """Return this column as it should stand in a model that is about to be calibrated."""
        return self

    def count_terms(self, value: "Any") -> float:
        """Return how many terms a value adds to a score: 0 if it casts no vote."""
        return 1

    def clues(self, value: "Any", odds: "Odds") -> "tuple[float, list[Clue]]":
        """Return what a value adds to an explanation's baseline, and its pieces of evidence."""
        caption = _printable(value)
        if self.name is not _WHOLE_SAMPLE:
            caption = f"{_printable(self.name)} = {caption}"
        if value is None or not self.count_terms(value):
            return 0, [(self.name, caption, None)]
        return 0, [(self.name, caption, odds(value))]


def _require_at_most(count: float, limit: float, slack: float, y: "Label") -> None:
    """Refuse a count above its limit. Fractions, being rounded, may exceed it by a share."""
    are_whole = isinstance(count, int) and isinstance(limit, int)
    if count > (limit if are_whole else limit * (1 + slack)):
        raise ValueError(
            f"impossible counts: class {_show(y)} would have {count} out of {limit}. "
            "Only samples that it learnt can be forgotten"
        )


class _GaussianColumn(_Column):
    """Numbers, with a bell for each class."""

    LIKELIHOOD = Gaussian
    likelihood: Gaussian

    def read(self, cell: object) -> "float | None":
        return _number(cell)

    def tables(self, labels: "Iterable[Label]") -> "list[Table]":
        return [self.likelihood.moments]

    def check(self, y: "Label", m_y: float) -> None:
        group = self.likelihood.moments.get(y, _NO_NUMBERS)
        _stored(group.mean**2)
        _stored(group.variance)
        _require_at_most(_stored(group.n), m_y, _DRIFT, y)

    def estimates(self, y: "Label") -> "tuple[float, float]":
        return self.likelihood.bell(y)

    def dump(self, labels: "list[Label]") -> "Data":
        groups = [self.likelihood.moments.get(y, _NO_NUMBERS) for y in labels]
        values = sum(groups, _NO_NUMBERS).values
        return {
            "classes": [[group.n, group.mean, group.variance] for group in groups],
            "values": sorted(values) if values else None,
        }

    def load(self, saved: "Data", labels: "list[Label]") -> None:
        _load_moments(self.likelihood, saved, labels)
        for value in saved.get("values") or []:
            _stored(value**2)

    def drop_caches(self) -> None:
        self.likelihood.drop_caches()

    def subtract(self, batch: "_GaussianColumn", labels: "Collection[Label]") -> None:
        """Forget, if the column has only ever seen one value. Then there is nothing to round."""
        moments = self.likelihood.moments
        overall = sum(moments.values(), _NO_NUMBERS)
        if overall.variance:
            raise ValueError(
                "a Gaussian cannot forget, as rounding cannot be undone: fit again, and give "
                "this column bins, as in CategoricalNB(bins=[20, 35])"
            )
        for y, gone in batch.likelihood.moments.items():
            if gone.variance or gone.mean != overall.mean:
                raise ValueError("cannot forget a number that was never learnt")
            n = _less(moments.get(y, _NO_NUMBERS).n, gone.n, gone.mean)
            if n:
                moments[y] = _Moments(n, overall.mean, 0.0, overall.values)
            else:
                del moments[y]

    def count_terms(self, value: float) -> float:
        return int(self.likelihood.has_vote(value))


class _CountColumn(_Column):
    """What the columns of words and of categories share."""

    likelihood: _Counts
    closed = False  # whether the vocabulary is fixed, so that learning skips new words
    is_of_a_frame = False  # whether a batch's words are a frame's columns, and known even at 0

    def tables(self, labels: "Iterable[Label]") -> "list[Table]":
        learnt = self.likelihood
        by_class = [learnt.counts.setdefault(y, {}) for y in labels]
        return [learnt.totals, learnt.vocabulary] + by_class

    def check(self, y: "Label", m_y: float) -> None:
        _require_at_most(_stored(self.likelihood.totals.get(y, 0)), m_y, _DRIFT, y)

    def estimates(self, y: "Label") -> "dict[Word, float]":
        learnt = self.likelihood
        return {w: learnt.phi(*learnt.in_class(w, y)) for w in _sorted(learnt.vocabulary)}

    def stated_total(self, y: "Label") -> "float | None":
        """Return what class y's counts are out of, or None if that is just their sum."""
        return None

    def dump(self, labels: "list[Label]") -> "Data":
        vocabulary = _sorted(self.likelihood.vocabulary)
        rows = _sparse_rows(vocabulary, [self.likelihood.counts.get(y, {}) for y in labels])
        classes = []
        for y, (indices, counts) in zip(labels, rows):
            classes.append([indices, counts, self.stated_total(y)])
        return {"vocabulary": vocabulary, "classes": classes, "terms": None}

    def load(self, saved: "Data", labels: "list[Label]") -> None:
        learnt = self.likelihood
        _load_counts(learnt, saved, labels)
        if len(learnt.vocabulary) != len(saved["vocabulary"]):
            raise ValueError("a word is listed twice")
        for w in learnt.vocabulary:
            _key(w, "a word")
        for y, (indices, counts, _) in zip(labels, saved["classes"]):
            are_paired = len(learnt.counts[y]) == len(indices) == len(counts)
            if not are_paired or min(indices, default=0) < 0 or not all(map(_stored, counts)):
                raise ValueError(f"class {_show(y)} needs one count above 0 for each index")

    def drop_caches(self) -> None:
        self.likelihood.drop_caches()

    def begin_one(self, value: object, y: "Label") -> "list[Note]":
        learnt = self.likelihood
        words, _ = learnt.observe(value)
        counts = learnt.counts.setdefault(y, {})
        return _notes(learnt.totals, [y]) + _notes(learnt.vocabulary, words) + _notes(counts, words)

    def subtract(self, batch: "_CountColumn", labels: "Collection[Label]") -> None:
        learnt = self.likelihood
        _subtract_table(learnt.totals, batch.likelihood.totals)
        for y, gone in batch.likelihood.counts.items():
            _subtract_table(learnt.counts[y], gone)
        for w in batch.likelihood.vocabulary:
            # Sum it afresh, or the rounding of a large count would outlive that count.
            n_w = sum([counts.get(w, 0) for counts in learnt.counts.values()])
            if n_w or self.closed or batch.is_of_a_frame:
                learnt.vocabulary[w] = n_w
            else:
                learnt.vocabulary.pop(w, None)

    def count_terms(self, value: "Any") -> float:
        words, _ = self.likelihood.observe(value)
        return sum([n for w, n in words.items() if self.likelihood.has_vote(w)])

    def require_comparable(self, word: "Word") -> None:
        """Refuse "1" where only numbers were learnt, and the reverse: it could never be known."""
        is_string = isinstance(word, str)
        vocabulary = self.likelihood.vocabulary
        if vocabulary and not any(isinstance(known, str) == is_string for known in vocabulary):
            kind = "numbers or booleans" if is_string else "strings"
            raise ValueError(f"got {_show(word)}, but learnt only {kind}: convert it to match them")


class _CategoryColumn(_CountColumn):
    """Categories. The space around one does not count."""

    LIKELIHOOD = Categorical
    padded: "Mapping[Word, Word]" = {}  # Format 1 may hold " red", which answers to "red" too.

    def read(self, cell: object) -> "Word | None":
        category = self.read_to_learn(cell)
        if category is not None and category not in self.likelihood.vocabulary:
            self.require_comparable(category)
        return category

    def read_to_learn(self, cell: object) -> "Word | None":
        vocabulary = self.likelihood.vocabulary
        if type(cell) is str and cell in vocabulary:
            return cell
        if _missing(cell):
            return None
        category = _trimmed(_key(cell, "a category"))
        if category in vocabulary:
            return category
        return self.padded.get(category, category)

    def load(self, saved: "Data", labels: "list[Label]") -> None:
        super().load(saved, labels)
        self.padded = {_trimmed(w): w for w in self.likelihood.vocabulary if _trimmed(w) != w}

    def fixed_settings(self) -> "list[str]":
        return ["type", "bins"]

    def merge(self, other: "_CategoryColumn", labels: "Collection[Label]") -> None:
        if not other.padded:
            self.add(other, labels)
            return
        for y, counts in other.likelihood.counts.items():
            for category, n in counts.items():
                self.likelihood.learn(_trimmed(category), y, n)


class _BinnedColumn(_CategoryColumn):
    """Numbers, whose categories are the bins that they fall in."""

    def read(self, cell: object) -> "float | None":
        return _number(cell)

    def read_to_learn(self, cell: object) -> "float | None":
        return _number(cell)


class _WordColumn(_CountColumn):
    """Words, given in one of three forms.

    The column's own form is None until it learns. Then it is "tokens", or "text" once it has learnt
    any raw text, or the length of its vectors.
    """

    form: "Form | None" = None

    def blank(self: "W") -> "W":
        blank = super().blank()
        blank.form = self.form
        blank.closed = self.closed
        return blank

    def fixed_settings(self) -> "list[str]":
        return ["type", "features"] if self.form == "text" else ["type"]

    def dump(self, labels: "list[Label]") -> "Data":
        return dict(super().dump(labels), form=_name_of_form(self.form), closed=self.closed)

    def load(self, saved: "Data", labels: "list[Label]") -> None:
        super().load(saved, labels)
        self.form = _form_of_name(saved["form"])
        self.closed = bool(saved["closed"])

    # ---- Reading

    def read(self, cell: object) -> "Bag | None":
        words = self.words_to_score(cell)
        return None if words is None else _as_bag(words)

    def read_to_learn(self, cell: object) -> "Bag | None":
        found = self.words_and_form(cell)
        if found is None:
            return None
        words, form = found
        self.form_after(form)  # This refuses a form that cannot be learnt.
        return self.admitted(_as_bag(words))

    def words_to_score(self, cell: object) -> "Words | None":
        found = self.words_and_form(cell)
        if found is None:
            return None
        words, form = found
        if form == "tokens" and self.form != "text":
            # A list holds only strings, so its first token speaks for all.
            to_check = words[:1] if isinstance(words, list) else words
            for w in to_check:
                if w not in self.likelihood.vocabulary:
                    self.require_comparable(w)
        if self.form not in (None, self.form_after(form)):
            raise self.wrong_form(form)
        return words

    def words_to_count(self, cell: object, batch: "_WordColumn") -> "Words | None":
        """Return a cell's words, and give the batch the form that follows from them."""
        found = self.words_and_form(cell)
        if found is None:
            return None
        words, form = found
        if form != batch.form:
            if isinstance(form, int) and batch.form is None:  # Every position is a known word.
                batch.likelihood.vocabulary = dict.fromkeys(range(form), 0)
                batch.closed = True
            batch.form = batch.form_after(self.form_after(form))
        if not _MICROPYTHON and isinstance(cell, _FrameRow) and not self.closed:
            batch.is_of_a_frame = True
            for name in cell.keys() - batch.likelihood.vocabulary.keys():
                batch.likelihood.vocabulary[_key(name, "a word")] = 0
        return words

    def words_and_form(self, cell: object) -> "tuple[Words, Form] | None":
        """Return a cell's words and the form that they came in, or None if it is missing."""
        if self.name is not _WHOLE_SAMPLE and _missing(cell):
            return None
        words, form = _words_and_form(cell, self.settings["features"])
        if form == "tokens" and self.form == "text":
            self.require_own_features(words)
        return words, form

    def admitted(self, bag: "Bag") -> "Bag":
        """Return the part of a bag that may be learnt."""
        if not self.closed:
            return bag
        return {w: n for w, n in bag.items() if w in self.likelihood.vocabulary}

    def form_after(self, form: "Form") -> "Form":
        """Return the form that learning another would give. Only tokens and text may mix."""
        if self.form in (None, form):
            return form
        if {form, self.form} != {"text", "tokens"}:
            raise self.wrong_form(form)
        self.require_comparable("text")  # Text cannot join word ids.
        return "text"

    def wrong_form(self, form: "Form") -> ValueError:
        got = _name_of_form(form)
        learnt = _name_of_form(self.form)
        return ValueError(f"got {got}, but learnt from {learnt}: prepare all samples alike")

    def require_own_features(self, tokens: "Words") -> None:
        """Having learnt raw text, refuse what was split some other way, or was not split."""
        for token in tokens:
            is_lone_text = tokens == [token] and _count_words(str(token)) > 1
            is_known = token in self.likelihood.vocabulary
            if is_lone_text or not (is_known or _is_feature(token, self.settings["features"])):
                raise ValueError(
                    f"the model learnt raw text, and {_show(token)} is not one of its tokens: "
                    "pass the text as a plain string, or split it with tokenize"
                )

    # ---- Learning

    def count(self, cell: object, y: "Label", weight: float, batch: "_WordColumn") -> None:
        words = self.words_to_count(cell, batch)
        if words is not None:
            batch.likelihood.learn(self.admitted(_as_bag(words)), y, weight)

    def begin(self, batch: "_WordColumn", labels: "Collection[Label]") -> "list[Note]":
        notes = super().begin(batch, labels)
        notes.append((setattr, self, "form", self.form))
        notes.append((setattr, self, "closed", self.closed))
        return notes

    def add(self, batch: "_WordColumn", labels: "Collection[Label]") -> None:
        super().add(batch, labels)
        if batch.form is not None:
            self.form = self.form_after(batch.form)
        self.closed = self.closed or batch.closed

    def require_same_limit(self, other: "_WordColumn") -> None:
        """Refuse to merge with a column that has skipped other words than this one has."""
        if self.form is None or other.form is None or not (self.closed or other.closed):
            return
        have_same_words = set(self.likelihood.vocabulary) == set(other.likelihood.vocabulary)
        if not (self.closed and other.closed and have_same_words):
            raise ValueError(
                "cannot merge models whose closed vocabularies differ: merge before you prune, "
                "and use vectors of one length"
            )

    def keeping(self: "W", words: "list[Word]") -> "W":
        """Return a closed column, as if only these words had ever occurred."""
        pruned = self.blank()
        pruned.closed = self.form is not None
        pruned.likelihood.vocabulary = dict.fromkeys(words, 0)
        for y in self.likelihood.totals:
            kept = pruned.admitted(self.likelihood.counts[y])
            pruned.likelihood.add(kept, self.stated_total(y) or sum(kept.values()), y, 1)
        return pruned

    # ---- Explaining

    def feature(self, w: "Word") -> object:
        """Return what users call a word of this column."""
        return w if self.name is _WHOLE_SAMPLE else (self.name, w)

    def clues(self, value: "Bag | None", odds: "Odds") -> "tuple[float, list[Clue]]":
        """Give each word its own clue, as what it adds to an empty text."""
        if value is None:
            return super().clues(value, odds)
        of_empty_text = odds({})
        # With α = 0, a Bernoulli may find an empty text impossible. Then a text is weighed whole.
        if not abs(of_empty_text) < _INFINITY:
            return super().clues(value, odds)
        prefix = "" if self.name is _WHOLE_SAMPLE else f"{_printable(self.name)}: "
        clues: list[Clue] = []
        for w, x_w in value.items():
            evidence = None
            if self.likelihood.has_vote(w):
                evidence = odds({w: x_w}) - of_empty_text
            clues.append((self.feature(w), prefix + _printable(w), evidence))
        return of_empty_text, clues


def _as_bag(words: "Words") -> "Bag":
    return words if isinstance(words, dict) else _bag(words)


def _name_of_form(form: "Form | None") -> str:
    """Return a form as it is saved, and shown in messages."""
    if isinstance(form, int):
        return f"vectors of length {form}"
    return form or ""


def _form_of_name(name: str) -> "Form | None":
    if name in ("", "text", "tokens"):
        return name or None
    return int(name.replace("vectors of length ", ""))


class _MultinomialColumn(_WordColumn):
    LIKELIHOOD: "Callable[..., Likelihood]" = Multinomial

    def check(self, y: "Label", m_y: float) -> None:
        total = _stored(self.likelihood.totals.get(y, 0))
        if not m_y:  # One text may have any number of words, but no texts have none.
            _require_at_most(total, 0, 0, y)


class _ComplementColumn(_MultinomialColumn):
    LIKELIHOOD = Complement

    def estimates(self, y: "Label") -> "dict[Word, float]":
        learnt = self.likelihood
        return {w: learnt.phi(*learnt.in_others(w, y)) for w in _sorted(learnt.vocabulary)}


class _BernoulliColumn(_WordColumn):
    """Words that are present or absent.

    Its score has a term for every known word. If calibration counted those as the vocabulary grew,
    learning would make the model ever less sure. So their number is fixed when it is calibrated.
    """

    LIKELIHOOD = Bernoulli
    terms: "float | None" = None

    if not _MICROPYTHON:

        def new_likelihood(self) -> Likelihood:
            if _QUICK:
                return _QuickBernoulli(**_likelihood_settings(self.settings))
            return super().new_likelihood()

        def begin(self, batch: _WordColumn, labels: "Collection[Label]") -> "list[Note]":
            if isinstance(self.likelihood, _QuickBernoulli):
                for y, counts in batch.likelihood.counts.items():
                    self.likelihood.take_out(counts, y)
            return super().begin(batch, labels)

        def begin_one(self, value: "Any", y: "Label") -> "list[Note]":
            if isinstance(self.likelihood, _QuickBernoulli):
                words, _ = self.likelihood.observe(value)
                self.likelihood.take_out(words, y)
            return super().begin_one(value, y)

    def check(self, y: "Label", m_y: float) -> None:
        super().check(y, m_y)
        commonest = max(self.likelihood.counts.get(y, {}).values(), default=0)
        _require_at_most(commonest, self.stated_total(y), 1e-4, y)

    def stated_total(self, y: "Label") -> float:
        return self.likelihood.totals.get(y, 0)

    def dump(self, labels: "list[Label]") -> "Data":
        return dict(super().dump(labels), terms=self.terms)

    def load(self, saved: "Data", labels: "list[Label]") -> None:
        super().load(saved, labels)
        if saved.get("terms"):
            self.terms = _stored(saved["terms"])

    def keeping(self, words: "list[Word]") -> "_BernoulliColumn":
        pruned = super().keeping(words)
        pruned.terms = self.terms
        return pruned

    def to_calibrate(self) -> "_BernoulliColumn":
        twin = self.blank()
        twin.likelihood = self.likelihood
        twin.terms = len(self.likelihood.vocabulary)
        return twin

    def count_terms(self, value: "Bag") -> float:
        return super().count_terms(value) if self.terms is None else self.terms


# ==== Reading input ===============================================================================

_FAULTS = (TypeError, ValueError, ArithmeticError)  # what bad input can raise


def _show(value: object) -> str:
    """Return a value as an error message quotes it."""
    text = repr(value)
    return text if len(text) <= 100 else text[:97] + "..."


def _in_column(name: "Name", error: object) -> ValueError:
    if isinstance(error, ZeroDivisionError):
        error = "it has an estimate of 0/0 or a variance of 0: use alpha or var_smoothing above 0"
    if name is _WHOLE_SAMPLE:
        return ValueError(str(error))
    return ValueError(f"column {_show(name)}: {error}")


def _at(name: "Name", function: "Callable[..., T]", *arguments: object) -> "T":
    """Return function(*arguments). An error says which column it is about."""
    try:
        return function(*arguments)
    except _FAULTS as error:
        raise _in_column(name, error) from None


def _each(function: "Callable[[T], U]", items: "Iterable[T]") -> "list[U]":
    """Return function(item) for each item. An error says which one it is about."""
    results: list[U] = []
    for item in items:
        try:
            results.append(function(item))
        except _FAULTS as error:
            raise ValueError(f"sample {len(results)}: {error}") from None
    return results


# ---- Containers. Those of other libraries are known by what they can do, so none is imported.


class _Sparse:
    """A row of a sparse matrix."""

    def __init__(self, counts: "dict[object, object]", width: int) -> None:
        self.counts = counts
        self.width = width


if not _MICROPYTHON:

    class _FrameRow(dict[object, object]):
        """A row of a data frame. Unlike a plain dict, it lists every column, even one of zeros."""

    def _is_frame(X: object) -> bool:
        """Say whether X is a data frame of pandas, Polars or PyArrow."""
        return hasattr(type(X), "columns")


def _has_array(*containers: object) -> bool:
    """Say whether any is an array, a data frame, a series or a sparse matrix."""
    return any(hasattr(each, "__array__") or hasattr(each, "tocsr") for each in containers)


def _items(X: "Any") -> "Iterable[Any]":
    """Return the items of any container."""
    if not _MICROPYTHON:
        if hasattr(X, "tocsr"):  # SciPy's sparse matrices
            width = X.shape[-1]
            matrix = X.reshape(-1, width).tocsr().tolil()  # This sums any repeated entries.
            entries = zip(matrix.rows, matrix.data)
            return (_Sparse(dict(zip(positions, counts)), width) for positions, counts in entries)
        if _is_frame(X):
            names = list(X.column_names if hasattr(type(X), "column_names") else X.columns)
            if len(set(names)) < len(names):
                raise ValueError(f"two columns have the same name in {_show(names)}: rename one")
            rows = zip(*[_items(X[name]) for name in names])
            if names == list(range(len(names))):
                return map(list, rows)
            return (_FrameRow(zip(names, row)) for row in rows)
        if hasattr(X, "to_pylist"):  # a column of PyArrow's
            X = X.to_pylist()
    X = _plain(X)
    if isinstance(X, _SCALARS) or hasattr(X, "keys"):
        raise ValueError(
            f"expected many items, but got {_show(X)}: "
            "put the samples or labels in a list, even if there is one, or use a _one method"
        )
    return X  # type: ignore[no-any-return]


def _plain(value: "Any") -> "Any":
    """Return NumPy's arrays and numbers, and their like, as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value


def _peek(samples: "Iterable[Sample]") -> "tuple[object, Iterable[Sample]]":
    """Return the first x, or None if there is none, and all the samples, that one included."""
    for first in samples:
        if not isinstance(samples, list):
            samples = _chain(first, samples)
        return first[1], samples
    return None, []


def _chain(first: "T", rest: "Iterable[T]") -> "Iterator[T]":
    yield first
    yield from rest


def _zip(first: "Iterable[T]", second: "Iterable[U]", name: str = "y") -> "Iterator[tuple[T, U]]":
    """Pair what X gave with the items of `name`, and refuse any that are left over."""
    others = iter(second)
    for i, item in enumerate(first):
        try:
            yield item, next(others)
        except StopIteration:
            raise ValueError(f"lengths differ: {name} has {i} items but X has more") from None
    for _ in others:
        raise ValueError(f"lengths differ: {name} has more items than X")


def _samples(X: "Iterable[Any]", y: "Any", weights: "Weights") -> "Iterable[Sample]":
    """Return the samples that have a weight above 0: in a list, or to be read once."""
    pairs = _zip(X, _items(y))
    if weights is not None:
        return _numbered(_zip(pairs, _items(weights), "sample_weight"))
    if _QUICK and _are_ready(X, y):
        return list(zip(range(len(y)), X, y, repeat(1)))
    return _numbered((pair, 1) for pair in pairs)


def _numbered(weighted: "Iterable[tuple[tuple[object, object], object]]") -> "Iterator[Sample]":
    """Yield each ((x, y), weight) as a sample, checked."""
    for i, ((x, y), given) in enumerate(weighted):
        try:
            weight = _amount(given, "a weight")
            if weight:
                yield i, _sample(x), _label(y), weight
        except _FAULTS as error:
            raise ValueError(f"sample {i}: {error}") from None


# ---- Samples and rows


def _sample(x: "Any") -> "Any":
    """Return one sample as a str or _Sparse, or as a new dict, set or list."""
    if isinstance(x, (list, tuple)):
        return list(x)
    if isinstance(x, (str, _Sparse)):
        return x
    if not _MICROPYTHON:
        if isinstance(x, _FrameRow):
            return x
        if hasattr(x, "tocsr") or _is_frame(x):
            rows = list(_items(x))
            if len(rows) != 1:
                raise ValueError(f"expected one sample, but got a table of {len(rows)}: pass a row")
            return rows[0]
    if hasattr(x, "keys"):
        return dict(x)
    x = _plain(x)
    if isinstance(x, _SCALARS):
        raise ValueError(
            f"a sample is a whole text, row or list of words, not {_show(x)}: "
            "decode bytes, put a lone cell in a list, and give '' for no text"
        )
    if isinstance(x, (set, frozenset)):
        return set(x)
    return list(x)


def _row(x: object) -> "dict[Any, object]":
    """Return a sample of a table as {name or position: cell}."""
    if not isinstance(x, (list, dict)) or not x:
        raise ValueError(f"a row is a dense list or a dict of one or more cells, not {_show(x)}")
    if isinstance(x, list):
        return dict(enumerate(x))
    if None in x:  # This is where csv.DictReader puts the cells that have no name.
        raise ValueError(
            f"the row has more cells than the header, leaving {_show(x[None])}: "
            "quote any cell that holds a comma, and end no row with one"
        )
    return x


def _names(first: object) -> "list[Word]":
    """Return the names of the first sample's columns."""
    (row,) = _each(_row, [first])  # An error will say "sample 0".
    return [_key(name, "a column's name") for name in row]


def _pick(x: object, names: "Sequence[Name]", extra_is_fine: bool) -> "Sequence[Any]":
    """Return a row's cells in the order of these names."""
    row = _row(x)
    cells = [row[name] for name in names if name in row]
    if len(cells) < len(names) or (len(row) > len(names) and not extra_is_fine):
        raise ValueError(
            f"the row is missing the columns {_show([n for n in names if n not in row])} and "
            + f"has the extra columns {_show([n for n in row if n not in names])}: "
            "give it the model's own, with None for a missing cell"
        )
    return cells


# ---- Cells


def _missing(value: object) -> bool:
    """Say whether a cell is blank, None, NaN, or what pandas has in their place."""
    if isinstance(value, str):
        return not _trimmed(value)
    if hasattr(value, "__len__"):  # A container is not missing, and may be slow to print.
        return False
    return str(value) in ("None", "nan", "<NA>", "NaT")


def _trimmed(key: "Word") -> "Word":
    """Return a string without the space around it, and anything else as it is."""
    if not isinstance(key, str):
        return key
    if _MICROPYTHON:  # Its strip knows only ASCII's spaces.
        return re.sub("^(\\s|\xa0|\u3000)+|(\\s|\xa0|\u3000)+$", "", key)
    return key.strip()


def _key(value: "Any", what: str) -> "Word":
    """Return a label, word, category or column's name as something that JSON can hold."""
    key: Word = _plain(value)
    if isinstance(key, (str, int, bool)) or (isinstance(key, float) and abs(key) < _INFINITY):
        return key
    mend = "convert it with str(), or a frame's column with astype(str)"
    if isinstance(key, (list, tuple, set)):
        mend = "a sample has one label, and a cell one category. For an n-gram, use ' '.join(pair)"
    raise ValueError(
        f"{what} must be a string, int, bool or finite float, not {_show(key)}: {mend}"
    )


def _label(value: "Any") -> "Label":
    value = _plain(value)
    # If y is a table of one column, each label comes as a row of one cell.
    if isinstance(value, (list, tuple)) and len(value) == 1:
        (value,) = value
    elif isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    if _missing(value):
        raise ValueError(f"the label is missing ({_show(value)}): give one, or drop the sample")
    return _key(value, "a label")


def _as_float(value: "Any") -> "float | None":
    """Return a value as a float, NaN if it is missing, or None if it is not a number."""
    try:
        return float(value)
    except OverflowError:
        return _INFINITY
    except (TypeError, ValueError):
        if _missing(value) or str(value).strip().lower() in ("na", "n/a", "null", "?"):
            return float("nan")
        return None


def _number(value: object) -> "float | None":
    """Return a cell's number, or None if it is missing."""
    number = value if type(value) is float else _as_float(value)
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
    if number == int(number):
        return int(number)
    return number


def _whole(n: object) -> int:
    number = _amount(n, "n")
    if not isinstance(number, int):
        raise ValueError(f"n must be a whole number, not {_show(n)}")
    return number


def _sorted(keys: "Collection[Any]") -> "list[Any]":
    """Return numbers in order, then strings in order."""
    try:
        return sorted(keys)
    except TypeError:
        return sorted(keys, key=lambda key: (isinstance(key, str), key))


# ---- Words

_MAX_WIDTH = 2**24  # Every position of a vector takes memory, whether it is used or not.
_YES_AND_NO = ("yes", "no", "y", "n", "true", "false")


def _words_and_form(x: "Any", features: str) -> "tuple[Words, Form]":
    """Return a sample's words, and its form."""
    if isinstance(x, str):
        return _FEATURES[features](x), "text"
    x = _sample(x)
    if isinstance(x, dict):
        return _read_counts(x), "tokens"
    if not isinstance(x, _Sparse):
        types = set(map(type, x))
        if types <= {str}:
            return list(x), "tokens"
        if _all_strings(x):
            return list(map(str, x)), "tokens"  # NumPy has strings of its own.
        if isinstance(x, set) or types & {str, tuple, list}:
            raise ValueError(
                f"tokens are strings, but got {_show(x)}: join each n-gram with ' '.join(pair), "
                "and pass word ids as Counter(ids)"
            )
        x = _Sparse(dict(enumerate(x)), len(x))
    if x.width > _MAX_WIDTH:
        raise ValueError(
            f"a vector of length {x.width} is beyond the limit of {_MAX_WIDTH}: "
            "pass each sample as a dict from position to count"
        )
    return _read_counts(x.counts), x.width


def _all_strings(items: "Collection[object]") -> bool:
    return all(map(isinstance, items, [str] * len(items)))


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
    chinese = sum([_within(char, _CJK) for char in _characters(text[:20])])
    return max(len(text.split()), chinese // 2)


def _unless_a_table(samples: "Iterable[Sample]", width: int) -> "Iterator[Sample]":
    """Yield a first batch. Then refuse it if it is plainly a table, and not lists of tokens.

    Every sample of a table is a list of strings, of the first one's width. It is plainly one if it
    has one column with a text in it, or if all its rows, but for a header, are numbers or answers.
    """
    text = None
    example = None
    rows_of_data = 0
    has_other_rows = False
    samples = iter(samples)
    for i, sample in enumerate(samples):
        yield sample
        _, x, _, _ = sample
        if not (isinstance(x, list) and 0 < len(x) == width and _all_strings(x)):
            yield from samples
            return
        if width == 1 and _count_words(x[0]) > 1:
            text = x[0]
        if _are_numbers_or_answers(x):
            example = x
            rows_of_data += 1
        elif i > 0:
            has_other_rows = True
    if text:
        raise ValueError(
            f"{_show(text)} looks like a text, but in a list it would be one word: pass texts "
            "as plain strings, such as row[0] or frame[name]. For tokens, pass Counter(tokens)"
        )
    if rows_of_data > 1 and not has_other_rows:
        raise ValueError(
            f"the strings in {_show(example)} would be words, but look like the cells of "
            "a row: convert them with float(), or use CategoricalNB. For tokens, pass "
            "Counter(tokens)"
        )


def _are_numbers_or_answers(cells: "list[str]") -> bool:
    are_numbers = all(_as_float(cell) is not None for cell in cells)
    return are_numbers or all(cell.lower() in _YES_AND_NO for cell in cells)


# ==== Choosing ====================================================================================


def _require_desktop(job: str) -> None:
    """Refuse a job that needs all the samples in memory, where there is no room for them."""
    if _MICROPYTHON:
        raise ValueError(f"a board has no room to {job}: train on a desktop, and load the model")


if not _MICROPYTHON:
    # ---- What is held out
    #
    # tune keeps some samples back from learning, and makes each choice by how well they are then
    # predicted. They are called judges here. calibrate is given its judges by the user.

    _FEWEST_JUDGES = 10  # With fewer, the choice would be mostly chance.
    _ENOUGH_JUDGES = 2000  # More would take longer, and seldom change the choice.

    class _Judge:
        """A held-out sample, with its class's position and how much it counts in the loss."""

        def __init__(self, x: object, position: int, weight: float) -> None:
            self.x = x
            self.position = position
            self.weight = weight

    def _tune_model(model: NaiveBayes, X: "Iterable[object]", y: "Iterable[object]") -> None:
        """Give a model a tuned tally and the setting that goes with it: both, or neither."""
        blank, samples = model._start(X, y, None)
        tally = _tune(blank, list(samples))
        name = model._TUNED
        given = getattr(model, name)
        try:
            if tally.calibration is not None:
                setattr(model, name, getattr(_model_of(NaiveBayes, tally), name))
            model._tally = tally
        finally:
            if model._tally is not tally:  # It was interrupted between the two.
                setattr(model, name, given)
        model._has_learnt_arrays = _has_array(X, y)

    def _tune(blank: _Tally, samples: "list[Sample]") -> _Tally:
        """Return a tally of all the samples, with the choices that best suit held-out ones."""
        rest, held_out = _hold_out(blank, samples)
        labels = {y for copies in held_out for _, _, y, _ in copies}
        if len(held_out) < _FEWEST_JUDGES or len(labels) < 2:
            return _not_empty(blank.count(samples))
        tally = _to_calibrate(blank.count(rest))
        tally.require_priors()
        batch = tally.count([sample for copies in held_out for sample in copies])
        judges = _judges(blank, samples, held_out)
        verdicts = _choose_smoothing(tally, judges)
        _choose_weights(tally, verdicts)
        tally.add(batch)
        return tally

    def _calibrate(tally: _Tally, X: "Iterable[object]", y: "Iterable[object]") -> _Tally:
        """Return a tally of the same counts, with the softness and weights that suit X and y."""
        calibrated = _to_calibrate(tally)
        samples = _each(_sample, X)
        scored = _each(calibrated.scorer(absolute=True).scored, samples)
        labels = _each(calibrated.known, _items(y))
        positions = {label: position for position, label in enumerate(calibrated.classes())}
        judges = [_Judge(x, positions[label], 1) for x, label in _zip(samples, labels)]
        verdicts = _usable([(judge, *each) for judge, each in zip(judges, scored)])
        _, calibrated.calibration = _best_softness(verdicts)
        _choose_weights(calibrated, verdicts)
        return calibrated

    def _to_calibrate(tally: _Tally) -> _Tally:
        """Return an uncalibrated tally of the same counts, to take the place of this one."""
        return tally.like([column.to_calibrate() for column in tally.columns], tally.samples)

    def _hold_out(
        tally: _Tally, samples: "list[Sample]"
    ) -> "tuple[list[Sample], list[list[Sample]]]":
        """Return the samples to learn, and those held out, each in a list with its copies.

        Copies stay together, or the model would be judged on what it had learnt. But a sample
        that occurs under more than one label repeats by nature, as rows of a few categories do,
        so each of its rows stands alone.
        """
        spellings = _each(lambda sample: repr(tally.cells(sample[1])), samples)
        labels_of = defaultdict(set)
        for spelling, (_, _, y, _) in zip(spellings, samples):
            labels_of[spelling].add(y)
        by_class: dict[Label, dict[object, list[Sample]]] = defaultdict(dict)
        for spelling, sample in zip(spellings, samples):
            i, _, y, _ = sample
            group = spelling if len(labels_of[spelling]) == 1 else i
            by_class[y].setdefault(group, []).append(sample)
        held_out = []
        for groups in by_class.values():
            plenty = max(5, _ENOUGH_JUDGES // len(by_class))
            every = max(5, len(groups) // plenty)  # every fifth, or fewer if the class has plenty
            held_out += list(groups.values())[every - 1 :: every]
        held = {i for copies in held_out for i, _, _, _ in copies}
        return [sample for sample in samples if sample[0] not in held], held_out

    def _judges(
        blank: _Tally, samples: "list[Sample]", held_out: "list[list[Sample]]"
    ) -> "list[_Judge]":
        """Return a judge for each held-out sample, which counts as often as it occurs.

        Together, a class's judges weigh as much as its prior, however few they are.
        """
        classes = blank.like([], _bag([y for _, _, y, _ in samples]))
        priors = classes.prior()
        positions = {y: position for position, y in enumerate(classes.classes())}
        held = _bag([y for copies in held_out for _, _, y, _ in copies])
        judges = []
        for copies in held_out:
            _, x, y, _ = copies[0]
            judges.append(_Judge(x, positions[y], priors[positions[y]] * len(copies) / held[y]))
        return judges

    def _verdicts(tally: _Tally, judges: "list[_Judge]") -> "list[Verdict]":
        """Return each judge with its scores and its number of terms, if it can judge at all."""
        scorer = tally.scorer(absolute=True)
        verdicts = []
        for judge in judges:
            try:
                scores, n_terms = scorer.scored(judge.x)
            except ValueError:  # It is unlike all the rest, as "5+" is among 1, 2, 3 and 4.
                continue
            verdicts.append((judge, scores, n_terms))
        return _usable(verdicts)

    def _usable(verdicts: "list[Verdict]") -> "list[Verdict]":
        """Return the verdicts in which the true label is possible. No choice helps the others."""
        usable = []
        for judge, scores, n_terms in verdicts:
            if scores[judge.position] > -_INFINITY:
                usable.append((judge, scores, n_terms))
        if not usable:
            raise ValueError(
                "there are no samples to calibrate on, or none whose label is possible"
            )
        return usable

    # ---- The smoothing

    _GRIDS: "dict[str, Sequence[float]]" = {  # in the order of tuning, each with its default first
        "var_smoothing": (1e-6, 1e-3, 0.01, 0.1, 0.3, 1),
        "alpha": (1, 0.3, 0.1, 0.03, 0.01),
    }

    def _choose_smoothing(tally: _Tally, judges: "list[_Judge]") -> "list[Verdict]":
        """Give each type of column in turn the smoothing of least loss, and set the softness.

        Return the judges' verdicts under the settings that were chosen.
        """
        types = sorted({column.settings["type"] for column in tally.columns})
        to_tune = []  # each type of column, with the name of its setting
        for name in _GRIDS:
            to_tune += [(each, name) for each in types if name == _MODELS[each]._TUNED]
        # What the user gave has no say. But an alpha that MixedNB() chose is never raised, since
        # it may be all that lets a rare class be heard, and such a class has few judges.
        most_alpha = {}
        for column in tally.columns:
            if tally.chosen and "alpha" in column.settings:
                most_alpha[column.name] = column.settings["alpha"]

        def with_value(settings: "Data", model_type: str, name: str, value: float) -> "Data":
            """Return new settings, in which each column of one type has a new value."""
            if "columns" not in settings:
                return dict(settings, **{name: value})
            columns = []
            for column, own in settings["columns"]:
                if own["type"] == model_type:
                    own = dict(own, **{name: min(value, most_alpha.get(column, _INFINITY))})
                columns.append([column, own])
            return dict(settings, columns=columns)

        for model_type, name in to_tune:
            tally.configure(with_value(tally.settings, model_type, name, _GRIDS[name][0]))
        best_settings = tally.settings
        best_verdicts = _verdicts(tally, judges)
        least_loss, tally.calibration = _best_softness(best_verdicts)
        for model_type, name in to_tune:
            for value in _GRIDS[name][1:]:
                tally.configure(with_value(best_settings, model_type, name, value))
                verdicts = _verdicts(tally, judges)
                loss, s = _best_softness(verdicts)
                if loss < least_loss:
                    least_loss = loss
                    best_settings = tally.settings
                    best_verdicts = verdicts
                    tally.calibration = s
        tally.configure(best_settings)
        return best_verdicts

    # ---- The softness

    def _best_softness(verdicts: "list[Verdict]") -> "tuple[float, float]":
        """Return the least log loss, and the largest s that gives it.

        The loss may dip more than once, so try s from 4¹⁵ down to 1, then ever finer steps round
        the best. Below 1, even a single term would be softened, and the model could never be sure.
        """
        centred = [(judge, _log_normalise(scores), n_terms) for judge, scores, n_terms in verdicts]
        most_terms = max([max(n_terms, 1) for _, _, n_terms in verdicts])
        losses: dict[float, float] = {}

        def loss(s: float) -> float:
            s = min(s, most_terms)  # Any larger s softens nothing.
            if s not in losses:
                total = 0.0
                for judge, scores, n_terms in centred:
                    share = _softening(n_terms, s)
                    odds = sum([exp(share * score) for score in scores])
                    total -= judge.weight * (share * scores[judge.position] - log(odds))
                losses[s] = total
            return losses[s]

        step = 4.0
        best = min([step**power for power in range(15, -1, -1)], key=loss)
        for _ in range(5):
            step **= 1 / 3
            for factor in (step, step, 1 / step, 1 / step):
                if best * factor >= 1 and loss(best * factor) < loss(best):
                    best *= factor
        return loss(best), best

    # ---- The weights

    _PULL = 1.5  # toward a weight of 1, so that a few judges cannot move a weight far by chance
    _MOST_SCORES = 200_000  # in a round. With hundreds of classes, asking every judge is too slow.

    def _choose_weights(tally: _Tally, verdicts: "list[Verdict]") -> None:
        """Give a table of two or more columns the weights that minimise

            the judges' log loss, after softening  +  1.5 Σ (ln w)²

        The judges' own weights are scaled to average 1.

        Each round moves every ln w downhill by a step of its own. That step grows while the
        slope keeps its sign, and is halved when it has gone too far (Riedmiller and Braun, 1993).
        """
        if len(tally.columns) < 2:
            return
        # No column may count for more than in plain naive Bayes. The prior, which is first, may.
        ceiling = -log(max([_softening(n_terms, tally.calibration) for _, _, n_terms in verdicts]))
        every = 1 + len(verdicts) * len(tally.samples) // _MOST_SCORES
        leads = _Leads(tally, verdicts[::every])
        ceilings = [_INFINITY] + [ceiling] * len(tally.columns)
        log_weights = [0.0] * len(ceilings)
        steps = [0.4] * len(ceilings)
        last_slopes = [0.0] * len(ceilings)
        for _ in range(20):  # By then, the loss has all but stopped falling.
            weights = [exp(each) for each in log_weights]
            loss_slopes = leads.slopes(weights)
            slopes = [w * each + 2 * _PULL * log(w) for w, each in zip(weights, loss_slopes)]
            for j, slope in enumerate(slopes):
                if slope * last_slopes[j] < 0:
                    steps[j] /= 2
                elif slope * last_slopes[j] > 0:
                    steps[j] = min(1.2 * steps[j], 0.5)
                if abs(slope) > 1e-6:  # Any less is rounding error, as from a constant column.
                    log_weights[j] = min(log_weights[j] - copysign(steps[j], slope), ceilings[j])
            last_slopes = slopes
        tally.weights = [exp(each) for each in log_weights]
        tally.drop_caches()

    class _Leads:
        """The judges' scores, taken apart so that they can be put together with any weights.

        There is a list for the prior, and one for each column. For each judge in turn, it holds
        each class's lead over the true class in that term, softened.
        """

        def __init__(self, tally: _Tally, verdicts: "list[Verdict]") -> None:
            self.lists = [array("d") for _ in tally.all_weights()]
            # For each judge, where its leads are in those lists, and its weight.
            self.stretches: list[tuple[slice, float]] = []
            mean_weight = sum([judge.weight for judge, _, _ in verdicts]) / len(verdicts)
            prior_terms = tally.prior_scores()
            scorers = [tally.alone(column).scorer(absolute=True) for column in tally.columns]
            for judge, scores, n_terms in verdicts:
                parts = [prior_terms]
                for name, scorer, cell in zip(tally.names, scorers, tally.cells(judge.x)):
                    column_terms, _ = scorer.scored({name: cell})
                    parts.append(column_terms)
                share = _softening(n_terms, tally.calibration)
                # A class that is impossible stays so under any weights, and is left out.
                possible = [k for k, score in enumerate(scores) if score > -_INFINITY]
                start = len(self.lists[0])
                stretch = slice(start, start + len(possible))
                self.stretches.append((stretch, judge.weight / mean_weight))
                for leads, terms in zip(self.lists, parts):
                    true_term = terms[judge.position]
                    leads.extend([share * (terms[k] - true_term) for k in possible])

        def slopes(self, weights: "list[float]") -> "list[float]":
            """Return the slope of the log loss in each weight: the lead that the model expects."""
            scores = [0.0] * len(self.lists[0])
            for weight, leads in zip(weights, self.lists):
                scores = [score + weight * lead for score, lead in zip(scores, leads)]
            chances = []
            for stretch, judge_weight in self.stretches:
                chances += [judge_weight * chance for chance in _normalise(scores[stretch])]
            return [sum(map(mul, chances, leads)) for leads in self.lists]

    # ---- The columns of a MixedNB

    _NUMERAL = r"\.?[0-9][0-9,'’ ]*(\.[0-9]{3})*([.,][0-9]+)?"  # with any country's separators
    _CURRENCY_AND_SIGN = r"([A-Z]*\$|USD|EUR|GBP)?[-+(−£€¥₹₩₽￥ ]*"
    _UNIT_OF_MEASURE = r" ?[^0-9 ]*"
    _AMOUNT = _CURRENCY_AND_SIGN + _NUMERAL + _UNIT_OF_MEASURE  # "$1,200" or "39.3 mm"
    _WORD_AND_NUMBER = r"[^0-9 ]+ " + _AMOUNT  # "Room 12", but also "CHF 5.50"

    def _start_by_choosing(
        model: MixedNB, X: object, samples: "list[Sample]", is_stream: bool
    ) -> "Start":
        """Do what MixedNB._start does when it was given no columns."""
        if not samples:
            return _Tally({}, []), []
        columns = _choose_columns(samples, _declared_categories(X), is_stream)
        blank = _new_tally(MixedNB(columns, priors=model.priors)._settings(), columns)
        blank.chosen = True
        return blank, samples

    def _declared_categories(X: "Any") -> "set[Name]":
        """Return the names of the columns that a pandas or Polars frame says are categorical."""
        if not hasattr(type(X), "dtypes") or not _is_frame(X):
            return set()
        categorical = ("category", "Categorical", "Enum")
        return {
            name for name, kind in zip(X.columns, X.dtypes) if str(kind).startswith(categorical)
        }

    def _choose_columns(
        samples: "list[Sample]", declared: "set[Name]", is_stream: bool
    ) -> "dict[Word, NaiveBayes]":
        """Return a model for each column. A stream's samples are only the first of many."""
        names = _names(samples[0][1])
        rows = _each(lambda sample: _pick(sample[1], names, extra_is_fine=False), samples)
        chooser = _Chooser(samples, len(names), is_stream)
        models: dict[Word, NaiveBayes] = {}
        for name, cells in zip(names, zip(*rows)):
            _at(name, chooser.require_not_y, cells)
            if name in declared:
                models[name] = CategoricalNB()
            else:
                models[name] = _at(name, chooser.model_for, cells)
        return models

    class _Chooser:
        """Chooses the model that suits a column, and refuses where a guess might be wrong."""

        ROWS_FOR_BINS = 16  # With fewer rows a class than this, bins would be nearly empty.
        ROWS_FOR_NO_BELL = 150  # With this many, a histogram is about as exact as a bell that fits.
        MOST_EVEN_BINS = 16  # More would add little detail, and each would hold fewer rows.

        def __init__(self, samples: "list[Sample]", columns: int, is_stream: bool) -> None:
            self.columns = columns
            self.is_stream = is_stream
            self.labels = [y for _, _, y, _ in samples]
            # A row of weight k stands for k rows, but a light one is still a row.
            self.copies = [max(weight, 1) for _, _, _, weight in samples]
            self.classes = len(set(self.labels))
            self.rows_a_class = sum(self.copies) / self.classes

        def require_not_y(self, cells: "Sequence[object]") -> None:
            """Refuse a column that repeats the labels, as when the user forgot to drop it."""
            if all(map(_same_value, cells, self.labels)):
                raise ValueError(
                    f"it equals y, as in {_show(cells[0])}, and would give the answer away: "
                    "drop it. If that is chance, start with more rows, or give MixedNB each "
                    "column to use"
                )

        def model_for(self, cells: "Sequence[object]") -> NaiveBayes:
            """Return the model for a column of any cells."""
            by_class: dict[Label, dict[Any, float]] = defaultdict(lambda: defaultdict(int))
            for value, y, copies in zip(map(_number_or_text, cells), self.labels, self.copies):
                if value is not None:
                    by_class[y][value] += copies
            seen: dict[Any, float] = {}
            for values in by_class.values():
                _add_table(seen, values)
            if seen and not any(isinstance(value, str) for value in seen):
                return self.model_for_numbers(seen, list(by_class.values()))
            return self.model_for_strings(seen)

        def model_for_numbers(self, seen: "Numbers", by_class: "list[Numbers]") -> NaiveBayes:
            """Return a Gaussian, or bins. The first rule that applies decides."""
            # Bins are fixed for good, so the data must be able to speak for what will follow.
            is_too_little = self.rows_a_class < self.ROWS_FOR_BINS or self.classes == 1
            if self.is_stream or is_too_little or len(seen) == 1:
                return GaussianNB()
            if len(seen) <= _FEW:  # Flags, grades and codes get a bin for each value.
                return CategoricalNB(bins=_edges(sorted(seen), set(seen)))
            if self.rows_a_class < self.ROWS_FOR_NO_BELL and _is_bell_shaped(by_class):
                return GaussianNB()
            return self.model_with_bins(seen, by_class)  # No wild value can then rule a class out.

        def model_with_bins(self, seen: "Numbers", by_class: "list[Numbers]") -> NaiveBayes:
            """Return bins that share out the rows evenly, with more edges wherever they pay.

            A class is rare if it would not fill an even bin. If one has a bin to itself, its few
            rows there are easily drowned by the smoothing. So no even edge may cut that bin. And
            as every other column adds some noise, alpha is 1 divided by the number of columns.
            """
            values = sorted(seen)
            even_bins = min(int(self.rows_a_class**0.5), self.MOST_EVEN_BINS)
            even_share = sum(seen.values()) / even_bins
            even_tops = _even_tops(seen, even_bins)
            tops = set()
            alpha = 1.0
            for in_bin in _paying_bins(values, by_class):
                tops.add(in_bin[-1])
                classes = [numbers for numbers in by_class if not numbers.keys().isdisjoint(in_bin)]
                if len(classes) == 1 and sum(classes[0].values()) < even_share:
                    alpha = 1 / self.columns
                else:
                    tops.update(even_tops.intersection(in_bin))
            return CategoricalNB(alpha, bins=_edges(values, tops))

        def model_for_strings(self, seen: "Bag") -> NaiveBayes:
            """Return categories or, for varied values of several words, a word model."""
            has_many_values = len(seen) > _FEW
            most_cells_differ = 2 * len(seen) > sum(seen.values())
            if not (has_many_values or most_cells_differ):
                return CategoricalNB()
            strings = [value for value in seen if isinstance(value, str)]
            not_amounts = [each for each in strings if not re.fullmatch(_AMOUNT, each)]
            not_numbered = [
                each for each in not_amounts if not re.fullmatch(_WORD_AND_NUMBER, each)
            ]
            is_mostly_amounts = 2 * len(not_amounts) < len(seen)
            is_mostly_numbered = 2 * len(not_numbered) < len(seen)
            # Rooms and weeks recur, but prices such as "CHF 5.50" seldom do.
            if is_mostly_amounts or (is_mostly_numbered and has_many_values and most_cells_differ):
                raise ValueError(
                    f"it is mostly numbers, but {_show(min(strings))} is not a plain number: "
                    "write each as in 1200.5 or leave it blank, or give MixedNB each column to use"
                )
            words_a_value = sum([_count_words(str(value)) for value in seen]) / len(seen)
            if words_a_value >= 2 and not is_mostly_numbered:
                return MultinomialNB()
            return CategoricalNB()

    def _same_value(cell: object, label: "Label") -> bool:
        if str(cell).strip() == str(label).strip():
            return True
        number = _as_float(cell)
        return number is not None and number == _as_float(label)

    def _number_or_text(cell: object) -> "float | str | None":
        """Return a cell as a number if it is one, None if it is missing, or else as tidy text."""
        cell = _plain(cell)
        number = _as_float(cell)
        if number is None or isinstance(cell, bool):
            return " ".join(str(_key(cell, "a cell")).split())
        return _number(number)

    # ---- Bells or bins, for a column of numbers
    #
    # A bin is known here by its top: the highest of the column's values that it holds.

    def _is_bell_shaped(by_class: "list[Numbers]") -> bool:
        """Say whether the classes' numbers look normal, by the test of Jarque and Bera.

        A bell's z-scores, z = (x − μ) / σ, have a mean z³ of 0 and a mean z⁴ of 3.
        """
        n = sum_of_cubes = sum_of_fourths = 0.0
        for numbers in by_class:
            rows = sum(numbers.values())
            if rows == 1:  # One row has no shape.
                continue
            mu = sum([x * copies for x, copies in numbers.items()]) / rows
            sigma = (sum([(x - mu) ** 2 * copies for x, copies in numbers.items()]) / rows) ** 0.5
            if len(numbers) == 1 or not sigma:  # A constant is a spike, and no bell.
                return False
            n += rows
            for x, copies in numbers.items():
                z = (x - mu) / sigma
                sum_of_cubes += copies * z**3
                sum_of_fourths += copies * z**4
        if not n:
            return True
        skew = sum_of_cubes / n
        excess_kurtosis = sum_of_fourths / n - 3
        # A true bell scores over 10 about once in a hundred. But small classes have short tails, as
        # no z can exceed the root of their size, so each class is allowed a little more.
        return n / 6 * (skew**2 + excess_kurtosis**2 / 4) <= max(10, 2 * len(by_class))

    def _even_tops(seen: "Numbers", bins: int) -> "set[float]":
        """Return the tops of so many bins, which share out the rows about evenly."""
        values = sorted(seen)
        rows_left = sum(seen.values())
        rows_in_bin = 0.0
        tops: set[float] = set()
        for value, next_value in zip(values, values[1:]):
            rows_in_bin += seen[value]
            fair_share = rows_left / (bins - len(tops))
            if rows_in_bin + seen[next_value] / 2 > fair_share:
                tops.add(value)
                rows_left -= rows_in_bin
                rows_in_bin = 0
        return tops

    def _paying_bins(values: "list[float]", by_class: "list[Numbers]") -> "list[list[float]]":
        """Return the values, in order, in the bins that describe the labels at the least cost.

        Even bins would hide a class that is rarer than a bin, so an edge is also put wherever it
        tells more about the labels than it costs. A bin of n values, out of the column's N, costs

            n × (the entropy of its labels)  +  ln N  +  2 for each class in it beyond two

        The first term is what its labels leave unknown, the second is the price of naming an
        edge, and the third is that of estimating more shares. A value counts once in each class
        that shows it, so that copies and repeated readings cannot buy edges.
        """
        tops = _candidate_tops(values, by_class)
        slices: list[dict[int, int]] = [{} for _ in tops]  # between candidates: values by class
        for k, numbers in enumerate(by_class):
            for i, n in Counter([bisect_left(tops, x) for x in numbers]).items():
                slices[i][k] = n
        starts = _cheapest_starts(slices)
        # Slice i starts at values[offsets[i]]. Walk back from the last bin to the first.
        offsets = [0] + [bisect_right(values, top) for top in tops]
        bins = []
        end = len(slices)
        while end:
            bins.append(values[offsets[starts[end]] : offsets[end]])
            end = starts[end]
        return bins[::-1]

    def _cheapest_starts(slices: "list[dict[int, int]]") -> "list[int]":
        """Return, for each `end`, where the last bin starts when slices[:end] cost the least.

        This is dynamic programming: whichever slice the last bin starts at, the cheapest way to
        bin those before it has already been found.
        """
        total = sum([sum(each.values()) for each in slices])
        n_log_n = [0.0] + [n * log(n) for n in range(1, total + 1)]
        price_of_edge = log(total)
        costs = [0.0]
        starts = [0]
        for end in range(1, len(slices) + 1):
            best = (_INFINITY, 0)  # a cost, and the start that gives it
            in_bin: dict[int, int] = {}  # n_y, for each class in the last bin
            n = 0
            sum_n_log_n = 0.0
            for start in reversed(range(end)):  # The last bin grows backward, a slice at a time.
                for k, more in slices[start].items():
                    n_y = in_bin.get(k, 0)
                    sum_n_log_n += n_log_n[n_y + more] - n_log_n[n_y]
                    in_bin[k] = n_y + more
                    n += more
                unknown = n_log_n[n] - sum_n_log_n  # n × entropy = n ln n − Σ n_y ln n_y
                if costs[start] + unknown > best[0]:  # An earlier start would cost even more.
                    break
                price = price_of_edge + 2 * max(len(in_bin) - 2, 0)
                best = min(best, (costs[start] + unknown + price, start))
            costs.append(best[0])
            starts.append(best[1])
        return starts

    def _candidate_tops(values: "list[float]", by_class: "list[Numbers]") -> "list[float]":
        """Return the values after which an edge is tried, in order, with the highest last."""
        budget = 64  # The search takes time in the square of the number of candidates.
        if len(values) <= budget:
            return values
        candidates = set()
        for numbers in by_class:
            own = sorted(numbers)
            lowest = bisect_left(values, own[0])
            if lowest > 0:
                candidates.add(values[lowest - 1])  # for an edge just below the class
            candidates.add(own[-1])
            quantiles = budget // len(by_class)
            candidates.update([own[len(own) * i // quantiles] for i in range(1, quantiles)])
        # Where dozens of classes overlap, no one edge matters much, so only some are tried.
        # With 16 of them that is every second one, with 32 every third, and so on.
        lows = sorted(map(min, by_class))
        highs = sorted(map(max, by_class))
        tops = []
        skipped = 0
        for value in sorted(candidates):
            overlapping = bisect_right(lows, value) - bisect_right(highs, value)
            if skipped < overlapping // 16:
                skipped += 1
            else:
                tops.append(value)
                skipped = 0
        return tops

    def _edges(values: "list[float]", tops: "set[float]") -> "list[float]":
        """Return an edge after each top but the last, about midway to the next value."""
        edges = []
        for low, high in zip(values, values[1:]):
            if low in tops:
                places = 1 - round(log(high - low, 10))  # enough to stay near the middle
                edges.append(round((low + high) / 2, places))
        return edges


# ==== Explaining ==================================================================================

_LINES = 12  # of evidence, when printed


class Explanation:
    """The evidence for `label` against the best of the other classes, which is `against`.

    A model's explain makes it. Evidence is in log-odds: above 0 it favours `label`, and each 0.7
    doubles the odds. `baseline` is the log-odds before any feature is looked at, and `evidence` is
    [(feature, log-odds)], the strongest first. Together they sum to the gap between the two scores,
    before any softening. `unseen` lists the features that cast no vote, being new or missing.

    A feature is a word, a column's name or, for a word in a MixedNB, (column's name, word). If the
    model has only one class, `against` is None.
    """

    def __init__(self, tally: _Tally, x: object, label: object) -> None:
        x = _sample(x)
        values = tally.read(x)
        if tally.is_word_model:  # With hundreds of classes, the scorer is far quicker.
            all_scores, _ = tally.scorer_for_one(absolute=True).scored(x)
        else:  # A row may hold an iterator, which cannot be read again.
            all_scores = tally.scores(values)
        scores = dict(zip(tally.classes(), all_scores))
        ranked = sorted(scores, key=lambda y: (-scores[y], y))
        asked = ranked[0] if label is None else tally.known(label)
        self.label: Any = ranked.pop(ranked.index(asked))
        self.against: Any = ranked[0] if ranked else None
        rival = ranked[0] if ranked else self.label  # A lone class ties with itself.
        priors = dict(zip(tally.classes(), tally.prior_scores()))
        self.baseline: float = priors[self.label] - priors[rival]
        self.evidence: list[tuple[Any, float]] = []
        self.unseen: list[Any] = []
        self._captions: dict[object, str] = {}
        _, *weights = tally.all_weights()
        for column, value, weight in zip(tally.columns, values, weights):
            self._weigh(column, value, weight, rival)
        self.evidence.sort(key=lambda item: (-abs(item[1]), str(item[0])))
        self.unseen.sort(key=str)

    def _weigh(self, column: _Column, value: object, weight: float, rival: "Label") -> None:
        """Add one column's evidence for the label against a rival."""
        likelihood: Likelihood = column.likelihood

        def odds(part: object) -> float:
            for_label = likelihood.log_likelihood(part, self.label)
            for_rival = likelihood.log_likelihood(part, rival)
            return weight * (for_label - for_rival)

        baseline, clues = column.clues(value, odds)
        self.baseline += baseline
        for feature, caption, evidence in clues:
            if evidence is None:
                self.unseen.append(feature)
            else:
                self.evidence.append((feature, evidence))
                self._captions[feature] = caption

    def __repr__(self) -> str:
        rows = [("(baseline)", self.baseline)]
        rows += [(self._captions[feature], odds) for feature, odds in self.evidence[:_LINES]]
        rest = self.evidence[_LINES:]
        if rest:
            rows.append((f"({len(rest)} more)", sum([odds for _, odds in rest])))
        lines = [f"{_show(self.label)} against {_show(self.against)}, in log-odds:"]
        for caption, odds in rows:
            bar = ("+" if odds > 0 else "-") * round(min(4 * abs(odds), 20))
            lines.append(f"{odds:+9.2f} {bar:<20} {caption}")
        if self.unseen:
            lines.append(f"no vote: {_show(self.unseen)}")
        return "\n".join(lines)


def _printable(value: object) -> str:
    """Return a value for a line of print, quoted if it has padding or control characters."""
    text = str(value)
    if isinstance(value, float):
        return re.sub(r"\.0$", "", text)
    is_plain = text == text.strip() and "\n" not in text
    if not _MICROPYTHON:  # A board has no isprintable.
        is_plain = is_plain and text.isprintable()
    return text if is_plain else _show(text)


def _word_columns(tally: _Tally) -> "list[_WordColumn]":
    if not tally.word_columns:
        raise ValueError("the model has no column of words: see parameters() for its other columns")
    return tally.word_columns


def _top_features(columns: "list[_WordColumn]", y: "Label", n: int) -> "list[tuple[Any, float]]":
    """Return the n features of highest φ × log-odds, each with its log-odds."""
    ranked: list[tuple[float, int, object, float]] = []
    for column in columns:
        learnt = column.likelihood
        for w in _sorted(learnt.vocabulary):
            here = learnt.phi(*learnt.in_class(w, y))
            elsewhere = learnt.phi(*learnt.in_others(w, y))
            if here or elsewhere:
                odds = _log(here) - _log(max(elsewhere, 0))
                merit = here * odds if here else 0  # With α = 0, that would be 0 × −∞.
                place = len(ranked)  # It settles ties, as a board's sort is not stable.
                ranked.append((-merit, place, column.feature(w), odds))
    ranked.sort()
    return [(feature, odds) for _, _, feature, odds in ranked[:n]]


def _pruned(column: _WordColumn, n: int) -> _WordColumn:
    """Return a column as if only its n most informative words had ever occurred."""
    learnt = column.likelihood
    merit = {}
    for w in learnt.vocabulary:
        merit[w] = _information([learnt.in_class(w, y) for y in learnt.totals])
    best = sorted(merit, key=lambda w: (-merit[w], isinstance(w, str), w))
    return column.keeping(best[:n])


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


# ==== Tokens ======================================================================================

# Ranges of characters, each written as in a regular expression.
_CJK = "々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿\uf900-\ufaff\U00020000-\U0003ffff"
_EMOJI = "©-©®-®↔-↪⌀-⏿■-➿⤴-⤵⬀-⯿\U0001f000-\U0001faff"
# What is invisible, and so lets spammers split words; and ℠ and ™, which would fold into letters.
_DROPPED = (
    "\xad-\xad\u034f-\u034f\u0600-\u0605\u061c-\u061c\u06dd-\u06dd\u070f-\u070f\u0890-\u0891"
    "\u08e2-\u08e2\u115f-\u1160\u17b4-\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u20e3-\u20e3℠-℠™-™\u3164-\u3164\ufe00-\ufe0f\ufeff-\ufeff\uffa0-\uffa0\ufff0-\ufffb"
    "\U000110bd-\U000110bd\U000110cd-\U000110cd\U00013430-\U0001343f\U0001bca0-\U0001bca3"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)


def tokenize(text: str) -> "list[str]":
    """Return a text's words and emoji, with case and Unicode forms folded.

    Chinese and Japanese have no spaces to split at, so they give each character and adjacent pair.

    >>> tokenize("WIN a café_crème 🎁 免费")
    ['win', 'a', 'café', 'crème', '🎁', '免', '费', '免费']
    """
    # fit splits many texts as one, so tokenize(a + " " + b) must equal tokenize(a) + tokenize(b).
    # A rule that spans words, such as marking those after "not", belongs in an entry of _FEATURES.
    if not isinstance(text, str):
        raise TypeError(f"expected text, not {_show(text)}: decode or convert it to a str")
    spaced = _quickly_spaced(text) if _QUICK else _spaced_text(text)
    if "|" not in spaced:
        return spaced.split()
    # Chinese characters stand between bars. With "||" gone, every other piece is a run of them.
    pieces = iter(spaced.replace("||", "").split("|"))
    tokens = next(pieces).split()
    for run in pieces:
        previous = ""
        for char in _characters(run):
            tokens.append(char)
            if previous:
                tokens.append(previous + char)
            previous = char
        tokens += next(pieces).split()
    return tokens


def _spaced_text(text: str) -> str:
    """Return a text folded, with spaces between its tokens, and bars round Chinese characters.

    The shortcuts ask this about one character at a time, and need one character back for each of
    ASCII's. So a rule that drops one of those, or that looks at neighbours, belongs in tokenize.
    """
    text = _fold(text)
    for char in sorted(set(_characters(text))):  # The text's own bars go before any are put in.
        text = text.replace(char, _spaced(char))
    return text


def _spaced(char: str) -> str:
    """Return a folded character as it should stand in a text that is to be split at spaces."""
    if char <= "\x7f":
        return char if char.isalpha() or char.isdigit() else " "
    if _within(char, _CJK):
        return f"|{char}|"
    if _belongs_in_words(char):
        return char
    if _within(char, _EMOJI):
        return f" {char} "
    return " "


def _within(char: str, ranges: str) -> bool:
    """Say whether a character is in rising ranges, such as "0-9a-z"."""
    for i in range(0, len(ranges), 3):
        if char <= ranges[i + 2 : i + 3]:  # A board keeps an indexed character, but not a slice.
            return char >= ranges[i : i + 1]
    return False


if not _MICROPYTHON:
    _TO_DROP = re.compile(f"[{_DROPPED}]")
    _MANY_MARKS = re.compile(r"(?:[^\0-\x7f\w]|[\uff9e\uff9f]){30}")
    _LONE_ACCENT = re.compile("[\u0300-\u036f\u3099\u309a](?<![0-9a-z\x80-\U0010ffff].)")

    def _belongs_in_words(char: str) -> bool:
        """Say whether a character is a letter, a mark on one, or a number."""
        return general_category(char)[0] in "LMN"

    def _characters(text: str) -> "Iterable[str]":
        return text

    def _fold(text: str) -> str:
        """Return a text with its case and its Unicode forms folded."""
        text = _TO_DROP.sub("", text).casefold()
        # Python sorts a run of marks in quadratic time, so break long runs as Unicode advises.
        text = _MANY_MARKS.sub("\\g<0>\u034f", text)
        if not is_normalized("NFKC", text):
            text = normalize("NFKD", text).casefold()  # Some forms, such as ℃, hold capitals.
        text = text.replace("i\u0307", "i")  # İ folds to an i with a second dot.
        return _LONE_ACCENT.sub(" ", normalize("NFC", text).replace("\u034f", ""))

else:  # A board has no Unicode tables. These cover the scripts that the README lists.
    _NOT_LETTERS = "\x80-¿×-×÷-÷΄-΅।-॥॰-॰\u2000-⯿⸀-〠〰-〰゛-゜゠-゠・-・︐-﹯｟-･￠-￮🀀-\U0001faff"
    _SHIFTS = [("！-～", -0xFEE0), ("À-ÖØ-ÞΑ-ΫА-Я", 32), ("Ѐ-Џ", 80)]  # from code to folded code
    _SPELLINGS = (
        "ßss,ẞss,İi,Ÿÿ,ςσ,Άά,Έέ,Ήή,Ίί,Όό,Ύύ,Ώώ,Ĳij,ĳij,ªa,ºo,µμ,¹1,²2,³3,¼1 4,½1 2,¾3 4,№no"
    )

    def _belongs_in_words(char: str) -> bool:
        return not _within(char, _NOT_LETTERS)

    def _characters(text: str) -> "Iterable[str]":
        """Return each character. A plain loop keeps each new one for good, so suits only ASCII."""
        if len(text.encode()) == len(text):
            return text
        return (text[i : i + 1] for i in range(len(text)))

    def _fold(text: str) -> str:
        if len(text.encode()) == len(text):
            return text.lower()
        for spelling in _SPELLINGS.split(","):
            text = text.replace(spelling[:1], spelling[1:])
        for char in set(_characters(text)):
            code = ord(char)
            if _within(char, _DROPPED):
                text = text.replace(char, "")
            # In these ranges, capitals and small letters take turns, starting at odd or even codes.
            alternating = "Ĺ-ŇŹ-Ž" if code % 2 else "Ā-ĮĴ-ĶŊ-ŶȘ-Ț"
            for ranges, shift in _SHIFTS + [(alternating, 1)]:
                if _within(char, ranges):
                    text = text.replace(char, chr(code + shift))
        return text.lower()


# ---- Features: what a word model takes from raw text


def _rich_features(text: str) -> "Collection[str]":
    """Return tokens, pairs, stems, lengths of numbers and signs, once each.

    No token holds a space, a star or a bracket, so no kind can be mistaken for another.

    >>> sorted(_rich_features("Claiming $500"))
    ['$', '(3 digits)', '500', 'claim*', 'claiming', 'claiming 500']
    """
    tokens = tokenize(text)
    features = set(map(" ".join, zip(tokens, tokens[1:])))
    features.update(tokens)
    features.update([token[:5] + "*" for token in tokens if len(token) > 5])
    # MicroPython's isdigit knows only ASCII, so Hindi's digits need a word of their own.
    numerals = [each for each in tokens if each.isdigit() or (_MICROPYTHON and "०" <= each < "॰")]
    features.update([f"({min(len(token), 12)} digits)" for token in numerals])
    for sign, wide in zip("$£€%!?", "＄￡€％！？"):
        if sign in text or wide in text:
            features.add(sign)
    return features


def _letter_features(text: str) -> "Collection[str]":
    """Return each run of 1 to 4 characters in each token, once. Spaces mark the token's ends.

    >>> sorted(_letter_features("Hi"))
    [' ', ' h', ' hi', ' hi ', 'h', 'hi', 'hi ', 'i', 'i ']
    """
    words = [f" {token} " for token in set(tokenize(text))]
    return {w[i : i + n] for w in words for n in range(1, 5) for i in range(len(w) - n + 1)}


_FEATURES: "dict[str, Callable[[str], Collection[str]]]" = {
    "words": tokenize,
    "rich": _rich_features,
    "letters": _letter_features,
}


def _is_feature(token: "Word", features: str) -> bool:
    """Say whether some text would give this token."""
    # A stem needs a longer word, and a token that starts with an accent needs a sign before it.
    text = "•" + str(token).replace("*", "s")
    if features == "rich" and text.endswith(" digits)"):
        return True
    return token in _FEATURES[features](text)


# ==== Saving ======================================================================================

# This rises whenever a key is added, so that an older release asks to be upgraded. Formats 1 to 3
# only lack keys, for which the defaults are right.
_FORMAT = 4
_DAMAGE: "tuple[type[Exception], ...]" = _FAULTS + (LookupError, AttributeError)


def _dump(tally: _Tally) -> "Data":
    """Return a model as data, once it has passed the checks that loading will make."""
    labels = tally.classes()
    tally.check(labels)
    return {
        "format": _FORMAT,
        "settings": json.loads(json.dumps(tally.settings)),
        "chosen": tally.chosen,
        "labels": labels,
        "samples": [tally.samples[y] for y in labels],
        "columns": [_dump_column(column, labels) for column in tally.columns],
        "calibration": tally.calibration,
        "weights": None if tally.weights is None else list(tally.weights),
    }


def _dump_column(column: _Column, labels: "list[Label]") -> "Data":
    saved: Data = {"name": column.name, "form": "", "closed": False, "vocabulary": []}
    return dict(saved, **column.dump(labels))


def _restore(parse: "Callable[[Any], Any]", source: object) -> _Tally:
    """Return the tally that parse(source) holds. If it holds none, say why."""
    try:
        d = parse(source)
        if d["format"] in range(1, _FORMAT + 1):
            return _rebuild(d)
    except _DAMAGE as error:
        raise ValueError(
            f"not a saved model, or a damaged one ({repr(error)}): use a backup, or fit again"
        ) from None
    raise ValueError(
        f"the data is in format {_show(d['format'])}: it is not a saved model, "
        "or it needs a newer naive_bayes.py"
    )


def _rebuild(d: "Data") -> _Tally:
    """Return the tally in a saved model, checked. Damage may raise any of _DAMAGE."""
    settings = _build(NaiveBayes, d["settings"])._settings()
    labels = [_label(y) for y in d["labels"]]
    samples = dict(_zip(labels, d["samples"], "'samples'"))
    if len(samples) != len(labels) or not all(samples.values()):
        raise ValueError("it needs distinct labels, each with a number of samples")
    if labels and not d["columns"]:
        raise ValueError("it has no columns")
    if "features" in settings:  # Only word models have that setting.
        names: list[Name] = [_WHOLE_SAMPLE for _ in d["columns"]]
    else:
        names = [_key(saved["name"], "a column's name") for saved in d["columns"]]
    by_name = dict(zip(names, d["columns"]))
    columns = []
    for column in _new_tally(settings, by_name).columns:
        columns.append(_loaded(column, by_name[column.name], labels, d["calibration"]))
    tally = _Tally(settings, columns)
    tally.configure(settings)
    tally.chosen = bool(d.get("chosen"))
    tally.samples = samples
    tally.calibration = d["calibration"]
    if tally.calibration is not None and not _stored(tally.calibration):
        raise ValueError("its calibration must be above 0")
    if d.get("weights") is not None:
        prior_weight, *weights = map(_stored_weight, d["weights"])
        weight_of = dict(_zip(names, weights, "'weights'"))
        tally.weights = [prior_weight] + [weight_of[name] for name in tally.names]
    tally.check(tally.classes())
    return tally


def _loaded(column: _Column, saved: "Data", labels: "list[Label]", calibration: object) -> _Column:
    """Return an empty column, filled from its saved form."""
    if len(saved["classes"]) != len(labels):
        raise ValueError("a column needs one entry for each class")
    column.load(saved, labels)
    if calibration and not saved.get("terms"):  # Before format 3, a Bernoulli did not save them.
        return column.to_calibrate()
    return column


def _stored_weight(weight: float) -> float:
    if not 1e-6 < weight < 1e6:  # The search never strays so far.
        raise ValueError(f"{_show(weight)} is out of range for a weight")
    return weight


def _stored(count: float) -> float:
    """Return a count, a total or a square that may stand in a file."""
    if not 0 <= count < 1000 * _LIMIT * _LIMIT:  # Many such could still be summed.
        raise ValueError(f"{_show(count)} is out of range for a count or a variance")
    return count


if not _MICROPYTHON:
    _DAMAGE += (RecursionError,)  # On a board, that may be only a small stack.

    def _sparse_rows(words: "list[Word]", bags: "list[Bag]") -> "Iterator[SparseRow]":
        """Yield, for each bag, the positions of its words in a list, and their counts."""
        position = {w: i for i, w in enumerate(words)}
        for bag in bags:
            indices = sorted([position[w] for w in bag if bag[w]])
            yield indices, [bag[words[i]] for i in indices]

    def _write_file(path: "Path", data: "Data") -> None:
        if os.path.exists(path) and not os.path.isfile(path):
            raise ValueError(f"cannot save to {path}, which is not a plain file: see to_dict")
        # MicroPython would misread an escaped emoji.
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        content = text.encode("utf-8", "backslashreplace")
        if b"\\ud" in content:  # JSON joins two lone surrogates, which could make two words one.
            _restore(json.loads, content)
        try:
            _replace(os.path.realpath(os.fsdecode(path)), content)
        except OSError as error:  # Name the user's own path, and not the temporary file.
            raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None

    def _replace(path: str, content: bytes) -> None:
        """Write a new file beside the old one, then rename it, which is atomic."""
        old = os.stat(path) if os.path.exists(path) else None
        temporary = f"{path}.{os.urandom(4).hex()}.tmp"
        mode = 0o600 if old else 0o666  # Until it has the old file's permissions, it is private.
        try:
            with open(temporary, "xb", opener=lambda name, how: os.open(name, how, mode)) as file:
                if old and os.name == "posix":
                    _copy_permissions(old, temporary)
                file.write(content)
                file.flush()
                os.fsync(file)
            os.replace(temporary, path)
        finally:
            with suppress(OSError):
                os.remove(temporary)

    def _copy_permissions(old: os.stat_result, path: str) -> None:
        """Change only what differs from the old file's, since some mounts refuse any change."""
        new = os.stat(path)
        try:
            if new.st_gid != old.st_gid:
                os.chown(path, -1, old.st_gid)
            if new.st_uid != old.st_uid and os.geteuid() == 0:  # Only root can give a file away.
                os.chown(path, old.st_uid, -1)
            if new.st_mode != old.st_mode:
                os.chmod(path, old.st_mode)
        except OSError as error:
            cause = f"cannot keep the old file's owner, group and mode ({error.strerror or error})"
            raise OSError(error.errno, cause) from None

    def _from_release_1(settings: "Data", tally: "Any", calibration: object) -> "Data":
        """Return what release 1 pickled as format 1. Its objects have our classes' names."""
        columns = []
        for old in tally.columns:
            position = {_plain(w): i for i, w in enumerate(old.vocabulary)}
            classes = []
            for y in tally.samples:
                if old.kind == "numbers":
                    classes.append(old.classes[y])
                    continue
                bag, total = old.classes[y]
                indices = [position[w] for w in bag]
                stated_total = total if old.kind == "presence" else None
                classes.append([indices, list(bag.values()), stated_total])
            columns.append(dict(vars(old), vocabulary=list(position), classes=classes))
        return {
            "format": 1,
            "settings": settings,
            "labels": list(tally.samples),
            "samples": list(tally.samples.values()),
            "columns": columns,
            "calibration": calibration,
        }

else:  # A board may be saving because it is full, so it writes the counts without listing them.

    def _sparse_rows(words: "list[Word]", bags: "list[Bag]") -> "Iterator[SparseRow]":
        def row(bag: "Bag") -> "SparseRow":
            indices = (i for i, w in enumerate(words) if bag.get(w))
            return indices, (bag[w] for w in words if bag.get(w))

        return map(row, bags)

    def _with_lists(value: "Any") -> "Any":
        """Return data with a list in place of each generator."""
        if isinstance(value, _SCALARS):
            return value
        if isinstance(value, dict):
            return {key: _with_lists(value[key]) for key in value}
        return [_with_lists(item) for item in value]

    def _write_json(value: "Any", file: "TextIO") -> None:
        """Do as json.dump does, but write a generator as a list."""
        if isinstance(value, _SCALARS):
            json.dump(value, file)
        elif isinstance(value, dict):
            file.write("{")
            for i, key in enumerate(value):
                file.write(f',"{key}":' if i else f'"{key}":')
                _write_json(value[key], file)
            file.write("}")
        else:
            file.write("[")
            for i, item in enumerate(value):
                file.write("," if i else "")
                _write_json(item, file)
            file.write("]")

    def _write_file(path: "Path", data: "Data") -> None:
        """Replace a file so that a power cut at any point leaves the old one or the new.

        On FAT, a rename first deletes its target. So a finished file waits under a name of its own,
        where _surviving finds it.
        """
        unfinished = f"{path}.tmp"
        finished = f"{path}.done"
        if _surviving(path) == finished:  # A save was cut short, and this is the only copy.
            os.rename(finished, path)
        with open(unfinished, "w") as file:
            _write_json(data, file)
        os.rename(unfinished, finished)
        os.rename(finished, path)

    def _surviving(path: "Path") -> "Path":
        """Return the path, or else that of a finished file that a power cut left in its stead."""
        for each in (path, f"{path}.done"):
            try:
                os.stat(each)
                return each
            except OSError:
                pass
        return path


# ==== Speed =======================================================================================
#
# These shortcuts let C run the inner loops, at a cost in memory. They give the answers of the plain
# code but for rounding, and hand back to it whatever is bad or unusual.
#
# Each one leans on some property of a formula: that a text's score is a sum over its words, say.
# So a model takes them only if its kinds of column and its settings are all listed at the end of
# this section, and each column passes a trial beside the plain code. If you add a kind or a
# setting, your model runs the plain code, and is only slower. The same goes for most changes to a
# formula. But the trial is one small example, so run the tests, which compare the two widely.

if not _MICROPYTHON:
    # ---- Tokens: tables of what _spaced_text gives

    _HANGUL_ENDINGS = "\u1161-\u11ff"
    _MOST_CHARACTERS = 20_000  # that _SPACING keeps: enough for Chinese, in 3 MB

    class _Spacing(dict[int, str]):
        """What each character gives when folded alone, marked ^ if it may join the one before."""

        def __missing__(self, code: int) -> str:
            char = chr(code)
            first = normalize("NFKD", char)[0]
            may_join = general_category(first)[0] == "M" or _within(first, _HANGUL_ENDINGS)
            spaced = "^" + char if may_join else _spaced_text(char)
            if len(self) >= _MOST_CHARACTERS:
                self.clear()
            self[code] = spaced
            return spaced

    _SPACING = _Spacing()
    _SPACED_ASCII = "".join([_SPACING[code] for code in range(128)])
    # No other character's UTF-8 holds an ASCII byte, so this table leaves the others as they are.
    _ASCII_SPACING = _SPACED_ASCII.encode() + bytes(range(128, 256))
    _SIMPLE_LETTERS = (  # These need only their case folded.
        "À-ÖØ-öø-į"  # Latin
        "Α-ΡΣ-Ωά-ία-ώ"  # Greek
        "Ѐ-ҁ"  # Cyrillic
        "\u05d0-\u05ea"  # Hebrew
        "\u0621-\u064a"  # Arabic
        "\u0901-\u0939\u093d-\u094d"  # Devanagari
        "가-힣"  # Korean
    )
    _has_other_characters = re.compile(f"[^\0-\x7f{_SIMPLE_LETTERS}]").search

    def _quickly_spaced(text: str) -> str:
        if text.isascii():
            return text.encode().translate(_ASCII_SPACING).decode()
        if not _has_other_characters(text):
            return text.casefold().encode().translate(_ASCII_SPACING).decode()
        spaced = text.translate(_SPACING)
        if "^" in spaced:  # Some characters may join, so fold the text as a whole first.
            return _fold(text).translate(_SPACING).replace("^", "")
        return spaced

    # ---- Learning: samples of one class and weight are counted together, a column at a time

    _CHUNK = 1000  # the most samples of a stream that wait to be counted
    _JOINED = 32  # texts, which are quicker to split as one

    def _are_ready(X: object, y: object) -> bool:
        """Say whether samples and their labels need no converting."""
        if type(X) is not list or type(y) is not list or len(X) != len(y):
            return False
        return set(map(type, X)) <= {str, list, dict} and set(map(type, y)) <= {str, int}

    def _chunks(samples: "Iterable[Sample]") -> "Iterator[list[Sample]]":
        """Yield a list whole, or a stream a little at a time."""
        if isinstance(samples, list):
            yield samples
            return
        stream = iter(samples)
        for first in stream:
            yield [first, *islice(stream, _CHUNK - 1)]

    def _count_in_groups(tally: _Tally, samples: "Iterable[Sample]", batch: _Tally) -> None:
        """Do what tally.count_each does."""
        spellings: dict[Word, Label] = {}
        for chunk in _chunks(samples):
            groups = defaultdict(list)
            for _, x, y, weight in chunk:
                groups[y, weight].append(x)
            try:
                for (y, weight), xs in groups.items():
                    _count_group(tally, xs, tally.label(y, spellings), weight, batch)
            except _FAULTS:
                tally.count_each(chunk, batch)  # This fails too, but names the sample and column.
                raise

    def _count_group(
        tally: _Tally, xs: "Sequence[object]", y: "Label", weight: float, batch: _Tally
    ) -> None:
        batch.samples[y] = batch.samples.get(y, 0) + len(xs) * weight
        by_column: Iterable[Sequence[object]] = [xs]
        if not tally.is_word_model:
            by_column = zip(*[tally.cells(x, is_learning=True) for x in xs])
        for column, cells, into in zip(tally.columns, by_column, batch.columns):
            _SHORTCUTS[type(column)].count(column, cells, y, weight, into)

    def _count_words_together(
        column: _WordColumn, cells: "Sequence[Any]", y: "Label", weight: float, batch: _WordColumn
    ) -> None:
        """Learn many texts as one long text, which is all the same to a multinomial."""
        if column.settings["features"] == "words" and _all_strings(cells):
            texts = sorted(cells, key=_route)  # One odd character would slow all that it joined.
            cells = [" ".join(texts[i : i + _JOINED]) for i in range(0, len(texts), _JOINED)]
        bag: Any = Counter()
        for cell in cells:
            bag.update(column.words_to_count(cell, batch))
        batch.likelihood.learn(column.admitted(bag), y, weight)

    def _route(text: str) -> int:
        """Return which of its three ways _quickly_spaced will take."""
        if text.isascii():
            return 0
        return 2 if _has_other_characters(text) else 1

    def _count_presences(
        column: _WordColumn,
        cells: "Sequence[object]",
        y: "Label",
        weight: float,
        batch: _WordColumn,
    ) -> None:
        """Observe each word once, and multiply by the number of texts that hold it."""
        holding: Any = Counter()
        texts = 0
        for cell in cells:
            words = column.words_to_count(cell, batch)
            if words is not None:
                holding.update(set(words))
                texts += 1
        in_one_text, out_of = column.likelihood.observe(dict.fromkeys(column.admitted(holding), 1))
        in_all_texts = {w: n * holding[w] for w, n in in_one_text.items()}
        batch.likelihood.add(in_all_texts, texts * out_of, y, weight)

    def _count_equal_cells(
        column: _Column, cells: "Sequence[object]", y: "Label", weight: float, batch: _Column
    ) -> None:
        """Learn k equal cells as one cell of k times the weight."""
        for cell, k in Counter(cells).items():
            column.count(cell, y, k * weight, batch)

    def _count_bins(
        column: _Column, cells: "Sequence[object]", y: "Label", weight: float, batch: _Column
    ) -> None:
        """Learn the k numbers that fall in a bin as its top, with k times the weight."""
        tops = _tops_of_bins(column)
        for i, k in Counter(map(bisect_left, repeat(tops), _present_numbers(cells))).items():
            batch.likelihood.learn(tops[i], y, k * weight)

    def _tops_of_bins(column: _Column) -> "list[float]":
        return [*column.settings["bins"], _INFINITY]

    def _count_moments(
        column: _Column,
        cells: "Sequence[object]",
        y: "Label",
        weight: float,
        batch: _GaussianColumn,
    ) -> None:
        """Pool many numbers as one group."""
        xs = _present_numbers(cells)
        if not xs:
            return
        n = len(xs)
        values = set(xs[: _FEW + 1])  # If these are already too many, the rest need not be seen.
        if len(values) <= _FEW:
            values = set(xs)
        mean = fsum(xs) / n if len(values) > 1 else xs[0]  # A constant must not seem to vary.
        variance = (dist(xs, (mean,) * n) / n**0.5) ** 2  # dist is the root of Σ(x − μ)².
        moments = batch.likelihood.moments
        moments[y] = moments.get(y, _NO_NUMBERS) + _Moments(n * weight, mean, variance, values)

    def _present_numbers(cells: "Sequence[object]") -> "Sequence[float]":
        return _plain_numbers(cells) or [x for x in map(_number, cells) if x is not None]

    def _plain_numbers(cells: "Sequence[Any]") -> "Sequence[float] | None":
        """Return cells as numbers, or None if one is missing, bad or too large."""
        try:
            xs = tuple(map(float, cells))
        except _FAULTS:
            return None
        return xs if hypot(*xs) <= _LIMIT else None  # A NaN fails this too.

    # ---- Learning and predicting by turns: a Bernoulli keeps its histograms

    class _QuickBernoulli(Bernoulli):
        """A Bernoulli that need not recount its whole vocabulary after each change.

        For each class, it keeps how many words have each count. Words that are about to change
        are taken out of that, and are put back, with their new counts, when it is next needed.
        """

        def __init__(self, *arguments: "Any", **settings: "Any") -> None:
            super().__init__(*arguments, **settings)
            self.kept: dict[Label, tuple[Counter[float], set[Word]]] = {}  # with those taken out

        def take_out(self, words: "Iterable[Word]", y: "Label") -> None:
            """Take out of class y's histogram the words whose counts are about to change."""
            if y not in self.kept:
                return
            histogram, taken_out = self.kept.pop(y)  # If this is cut short, y is just recounted.
            counts = self.counts.get(y, {})
            for w in words:
                if w in counts and w not in taken_out:
                    histogram[counts[w]] -= 1
                taken_out.add(w)
            self.kept[y] = (histogram, taken_out)

        def histogram(self, words: "Iterable[Word]", y: "Label") -> "dict[float, float]":
            if words is not self.vocabulary:
                return super().histogram(words, y)
            counts = self.counts.get(y, {})
            histogram, taken_out = self.kept.get(y) or (Counter(counts.values()), set())
            if taken_out:
                histogram = histogram + Counter([counts[w] for w in taken_out if w in counts])
            self.kept[y] = (histogram, set())
            whole: dict[float, float] = dict(histogram)
            never_shown = len(self.vocabulary) - len(counts)
            if never_shown:
                whole[0] = whole.get(0, 0) + never_shown
            return whole

    # ---- Scoring: ask the likelihoods once about each word, category or bell, and add the answers
    #
    # A word has a term for each class. Rounded to whole units, those fit side by side in one big
    # int, each in a lane of its own, and a last lane counts the terms. Adding two such ints adds
    # every lane at once, so one sum() scores a text for all the classes. Say that a lane had three
    # decimal digits, that the unit were 0.1, and that terms were positive:
    #
    #                ham   spam       terms  spam  ham
    #     "win"      0.4    2.1         001   021  004
    #     "lunch"    1.9    0.3       + 001   003  019
    #                                 = 002   024  023      2 terms: spam has 2.4, and ham 2.3
    #
    # A real lane has 64 bits. A negative one borrows 1 from its neighbour, which unpack repays.

    _UNIT = 2.0**-42
    _COUNT_UNIT = 2.0**-32  # of the last lane. It is not 1, as a word's count may be a fraction.
    _LANES_TIE = 16  # units, which may be only rounding error
    _LANE_HOLDS = 2**63 * _UNIT  # about two million
    _LARGEST_TERM = 32  # A word less likely than e⁻³² goes to the plain code.
    _MOST_TERMS = 1e9  # that the last lane holds
    _CACHE_SIZE = 2_000_000  # the most lanes that a column keeps: some tens of MB
    _look_up: "Callable[[Any, Any], int]" = dict.__getitem__

    class _Unusual(ValueError):
        """The scorer cannot be sure of this, so the plain code must take over."""

    class _Packing:
        """How a term for each class, and a number of terms, become one int."""

        def __init__(self, tally: _Tally) -> None:
            self.labels = tally.classes()
            self.unit = _UNIT * max(tally.all_weights())  # so that a weighted term fits as well
            # Each column of words has a share of the lanes' room. The rest share one more.
            self.room = _LANE_HOLDS / (len(tally.word_columns) + 1)
            lanes = len(self.labels) + 1
            self.size = 8 * lanes  # in bytes
            self.layout = Struct(f"<{lanes}q")
            self.unsigned_scores = Struct(f"<{lanes - 1}Q8x")  # This skips the last lane.
            self.sign_bits = sum([1 << (64 * k + 63) for k in range(lanes)])

        def in_units(self, term: float, weight: float, largest: float) -> int:
            """Return a weighted term in units, unless it is so large that a lane might overflow."""
            if not abs(term) <= largest:
                raise _Unusual
            return round(weight * term / self.unit)

        def pack(self, lanes: "Sequence[int]", n_terms: float) -> int:
            """Return Σ lane_k × 2^(64k), with the number of terms as a last lane."""
            if n_terms > _MOST_TERMS:
                raise _Unusual
            side_by_side = self.layout.pack(*lanes, round(n_terms / _COUNT_UNIT))
            # Flipping a lane's sign bit adds 2⁶³ to what it stands for, which is then taken off.
            return (int.from_bytes(side_by_side, "little") ^ self.sign_bits) - self.sign_bits

        def unpack(self, total: int) -> "Sequence[int]":
            """Return the lanes of a sum of what pack gave, the last one included."""
            side_by_side = (total + self.sign_bits) ^ self.sign_bits
            return self.layout.unpack(side_by_side.to_bytes(self.size, "little"))

        def winner(self, total: int) -> "Any":
            """Return the label of the highest lane. Adding 2⁶³ to each keeps their order."""
            side_by_side = (total + self.sign_bits).to_bytes(self.size, "little")
            lanes = self.unsigned_scores.unpack(side_by_side)
            return self.labels[lanes.index(max(lanes))]

    class _TwoClassPacking(_Packing):
        """For two classes whose scores need only compare: the first one's lead, in a small int."""

        def pack(self, lanes: "Sequence[int]", n_terms: float) -> int:
            return lanes[0] - lanes[1]

        def unpack(self, total: int) -> "Sequence[int]":
            return total, 0, 0

        def winner(self, total: int) -> "Any":
            return self.labels[0 if total >= 0 else 1]

    class _Terms(dict["Any", int]):
        """What each word, category or bin of a column adds to the lanes, filled in on demand.

        A word's term in a class depends only on its count there, so words share the work.
        """

        terms_a_word = 1

        def __init__(self, packing: _Packing, column: _CountColumn, weight: float) -> None:
            self.packing = packing
            self.column = column
            self.weight = weight
            self.likelihood = column.likelihood
            self.vocabulary = column.likelihood.vocabulary
            self.counts = [column.likelihood.counts.get(y, {}) for y in packing.labels]
            # For each class, the lane that each count gives.
            self.lane_by_count: list[dict[object, int]] = [{} for _ in packing.labels]
            # All the lanes packed together, by a word's counts in all the classes.
            self.packed_by_counts: dict[object, int] = {}
            self.of_unseen: int | None = None

        def term(self, w: "Any", y: "Label") -> float:
            """Ask the likelihood what w adds to class y's score."""
            return self.likelihood.log_likelihood(w, y)

        def what_decides(self, w: "Word") -> "tuple[object, ...]":
            """Return, for each class, what decides a known word's term there."""
            return tuple(map(dict.get, self.counts, repeat(w)))

        def lane(self, w: "Word", y: "Label") -> int:
            return self.packing.in_units(self.term(w, y), self.weight, _LARGEST_TERM)

        def __missing__(self, w: "Any") -> int:
            if w not in self.vocabulary:  # New words have no end, so they are not kept.
                if self.of_unseen is None:
                    self.of_unseen = self.pack_unseen(w)
                return self.of_unseen
            if not self.likelihood.has_vote(w):
                return 0
            counts = self.what_decides(w)
            packed = self.packed_by_counts.get(counts)
            if packed is None:
                packed = self.pack_known(w, counts)
                if len(self.packed_by_counts) * len(counts) > _CACHE_SIZE:
                    return packed  # It is full, most likely of the commonest words.
                self.packed_by_counts[counts] = packed
            self[w] = packed
            return packed

        def pack_unseen(self, w: "Word") -> int:
            if not self.likelihood.has_vote(w):
                return 0
            return self.packing.pack(
                [self.lane(w, y) for y in self.packing.labels], self.terms_a_word
            )

        def pack_known(self, w: "Word", counts: "Sequence[object]") -> int:
            lanes: list[Any] = list(map(dict.get, self.lane_by_count, counts))
            if None in lanes:
                for k, y in enumerate(self.packing.labels):
                    if lanes[k] is None:
                        lanes[k] = self.lane_by_count[k][counts[k]] = self.lane(w, y)
            return self.packing.pack(lanes, self.terms_a_word)

    class _CategoryTerms(_Terms):
        """Its keys are cells as they come, so most need no reading."""

        def __missing__(self, cell: object) -> int:
            category = self.column.read(cell)
            if category is None:
                return 0
            if category not in self:
                return super().__missing__(category)
            self[cell] = self[category]  # This is another spelling of it, such as " red".
            return self[cell]

    class _BinTerms(_Terms):
        """Its keys are the numbers of the bins."""

        def __init__(self, packing: _Packing, column: _CountColumn, weight: float) -> None:
            super().__init__(packing, column, weight)
            self.tops = _tops_of_bins(column)

        def term(self, w: int, y: "Label") -> float:
            return self.likelihood.log_likelihood(self.tops[w], y)

    class _MultinomialTerms(_Terms):
        """A text's score is the sum of a term for each time that each word occurs."""

        def __init__(self, packing: _Packing, column: _WordColumn, weight: float) -> None:
            super().__init__(packing, column, weight)
            self.look_up = self.__getitem__
            self.words_to_score = column.words_to_score
            self.takes_text = column.form == "text"
            self.split = _FEATURES[column.settings["features"]]
            self.most_words = packing.room / _LARGEST_TERM

        def term(self, w: "Word", y: "Label") -> float:
            return self.likelihood.log_likelihood({w: 1}, y)

        def total(self, cell: object) -> int:
            words: Words | None
            if type(cell) is str and self.takes_text:
                words = self.split(cell)
            else:
                words = self.words_to_score(_rereadable(cell))
                if not words:
                    return 0
                if isinstance(words, dict):
                    return self.total_of_bag(words)
            if len(words) > self.most_words:
                raise _Unusual
            return sum(map(self.look_up, words))

        def total_of_bag(self, bag: "dict[Word, Any]") -> int:
            length = sum(bag.values())
            if length > self.most_words:
                raise _Unusual
            packed = map(self.look_up, bag)
            if isinstance(length, int):
                return sum(map(mul, packed, bag.values()))
            # A fraction would spill one lane into the next, so each lane is summed apart.
            by_lane = zip(*map(self.packing.unpack, packed))
            *lanes, n_terms = [round(sum(map(mul, lane, bag.values()))) for lane in by_lane]
            return self.packing.pack(lanes, n_terms * _COUNT_UNIT)

    class _ComplementTerms(_MultinomialTerms):
        def what_decides(self, w: "Word") -> "tuple[object, ...]":
            """Return the word's count outside each class."""
            inside = map(dict.get, self.counts, repeat(w), repeat(0))
            return tuple(map(sub, repeat(self.vocabulary[w]), inside))

    class _BernoulliTerms(_MultinomialTerms):
        """A text's score is that of an empty text, plus a term for each word that it holds."""

        terms_a_word = 0  # The empty text has them all.

        def __init__(self, packing: _Packing, column: _BernoulliColumn, weight: float) -> None:
            super().__init__(packing, column, weight)
            self.empty = {y: self.likelihood.log_likelihood({}, y) for y in packing.labels}
            # The empty text has half of the column's room, and the words have the other half.
            lanes = [
                packing.in_units(term, weight, packing.room / 2) for term in self.empty.values()
            ]
            self.most_words /= 2
            self.of_empty_text = packing.pack(lanes, column.terms or 0)

        def term(self, w: "Word", y: "Label") -> float:
            return super().term(w, y) - self.empty[y]

        def total(self, cell: object) -> int:
            words = self.words_to_score(_rereadable(cell))
            if words is None:
                return 0
            present = set(words)
            if len(present) > self.most_words:
                raise _Unusual
            return sum(map(self.look_up, present), self.of_empty_text)

    def _rereadable(x: object) -> object:
        """Refuse an iterator. If the plain code had to take over, it would find nothing left."""
        if hasattr(x, "__next__"):
            raise _Unusual
        return x

    class _Bell:
        """A Gaussian's terms, as a parabola for each class: peak − (steepness × (x − μ))²."""

        def __init__(self, packing: _Packing, column: _GaussianColumn, weight: float) -> None:
            self.means = []
            self.peaks = []
            self.steepnesses = []
            for y in packing.labels:  # Its heights at μ and at μ + σ are enough to draw it.
                mu, sigma2 = column.likelihood.bell(y)
                aside = mu + (sigma2**0.5 or 1)
                peak = weight * column.likelihood.log_likelihood(mu, y)
                drop = peak - weight * column.likelihood.log_likelihood(aside, y)
                self.means.append(mu)
                self.peaks.append(peak)
                self.steepnesses.append(drop**0.5 / (aside - mu))
            self.n_terms = column.count_terms(0)

    class _Group:
        """Some of a row's columns, which are scored together."""

        def __init__(self, packing: _Packing, by_position: "dict[int, Any]") -> None:
            self.packing = packing
            self.terms = list(by_position.values())
            self.positions = list(by_position)

        def own(self, cells: "Sequence[object]") -> "Sequence[Any]":
            """Return the group's own cells, of a row's."""
            if len(cells) == len(self.positions):
                return cells
            return [cells[j] for j in self.positions]

        def total(self, cells: "Sequence[object]") -> int:
            """Return what the group's cells add to the lanes."""
            raise NotImplementedError

    class _Texts(_Group):
        def total(self, cells: "Sequence[object]") -> int:
            return sum([terms.total(cell) for terms, cell in zip(self.terms, self.own(cells))])

    class _Categories(_Group):
        def total(self, cells: "Sequence[object]") -> int:
            return sum(map(_look_up, self.terms, self.own(cells)))

    class _Bins(_Group):
        def __init__(self, packing: _Packing, by_position: "dict[int, _BinTerms]") -> None:
            super().__init__(packing, by_position)
            self.tops = [terms.tops for terms in self.terms]

        def total(self, cells: "Sequence[object]") -> int:
            own = self.own(cells)
            xs = _plain_numbers(own)
            if xs:
                return sum(map(_look_up, self.terms, map(bisect_left, self.tops, xs)))
            total: int = 0
            for terms, x in zip(self.terms, map(_number, own)):
                if x is not None:
                    total += terms[bisect_left(terms.tops, x)]
            return total

    class _Bells(_Group):
        """A narrow bell would overflow a lane, so these are added once the lanes are unpacked."""

        def __init__(self, packing: _Packing, by_position: "dict[int, _Bell]") -> None:
            super().__init__(packing, by_position)
            bells = list(by_position.values())
            self.peaks = list(map(sum, zip(*[bell.peaks for bell in bells])))  # each by class
            self.means = list(zip(*[bell.means for bell in bells]))
            self.steepnesses = list(zip(*[bell.steepnesses for bell in bells]))
            self.votes = packing.pack([0] * len(self.peaks), sum([bell.n_terms for bell in bells]))

        def total(self, cells: "Sequence[object]") -> int:
            return self.votes

        def add_to(self, lanes: "list[int]", cells: "Sequence[object]") -> None:
            xs = _plain_numbers(self.own(cells))
            if not xs:
                raise _Unusual  # With one missing, the sums of the peaks are of no use.
            unit = self.packing.unit
            for k, peak in enumerate(self.peaks):
                drop = hypot(*map(mul, map(sub, xs, self.means[k]), self.steepnesses[k])) ** 2
                lanes[k] += round((peak - drop) / unit)

    class _Scorer:
        """A tally's guess and scored, for as long as its counts and settings stay the same."""

        def __init__(self, tally: _Tally, is_lead_enough: bool) -> None:
            self.tally = tally
            self.labels = tally.classes()
            self.packing = packing = _TwoClassPacking(tally) if is_lead_enough else _Packing(tally)
            # Sort the columns into groups, each holding its columns' terms by their positions.
            members: dict[type[_Group], dict[int, object]] = defaultdict(dict)
            _, *weights = tally.all_weights()
            for j, (column, weight) in enumerate(zip(tally.columns, weights)):
                shortcut = _SHORTCUTS[type(column)]
                members[shortcut.group][j] = shortcut.terms(packing, column, weight)
            self.groups = [group(packing, by_position) for group, by_position in members.items()]
            self.bells = next((group for group in self.groups if isinstance(group, _Bells)), None)

            room = packing.room - _LARGEST_TERM * len(tally.columns)  # what the categories leave
            priors = [packing.in_units(score, 1, room) for score in tally.prior_scores()]
            self.start = packing.pack(priors, 0)
            # Each class starts a little ahead of the next, so that a tie goes to the first.
            lags = [k * _LANES_TIE for k in range(len(self.labels))]
            self.head_start = self.start - packing.pack(lags, 0)
            self.winner = packing.winner

            # `total` gives what a sample adds to the lanes. The commonest models skip some steps.
            self.total: Callable[[Any], int] = self.total_of_row
            if tally.is_word_model:
                self.total = self.groups[0].terms[0].total
            elif tally.is_positional and list(members) == [_Categories]:
                self.total = self.total_of_categories
                self.categories = self.groups[0].terms

        def total_of_cells(self, cells: "Sequence[object]") -> int:
            total = 0
            for group in self.groups:
                total += group.total(cells)
            return total

        def total_of_row(self, x: object) -> int:
            return self.total_of_cells(self.tally.cells(_rereadable(x)))

        def total_of_categories(self, x: object) -> int:
            if type(x) is list and len(x) == len(self.categories):
                return sum(map(_look_up, self.categories, x))
            return self.total_of_row(x)

        def lanes(self, x: object, start: int) -> "Sequence[int]":
            """Return a sample's score for each class and its number of terms, all in units."""
            if not self.bells:
                return self.packing.unpack(start + self.total(x))
            cells = self.tally.cells(_rereadable(x))
            lanes = list(self.packing.unpack(start + self.total_of_cells(cells)))
            self.bells.add_to(lanes, cells)
            return lanes

        def guess(self, x: object) -> "Any":
            try:
                if self.bells:
                    *lanes, _ = self.lanes(x, self.head_start)
                    return self.labels[lanes.index(max(lanes))]
                return self.winner(self.head_start + self.total(x))
            except _FAULTS:
                return self.tally.guess(x)

        def scored(self, x: object) -> "Scored":
            try:
                *lanes, n_terms = self.lanes(x, self.start)
            except _FAULTS:
                return self.tally.scored(x)
            top = max(lanes)
            tied = top - _LANES_TIE  # As in _settle_ties, a lane this high is as good as the top.
            unit = self.packing.unit
            return [(top if lane >= tied else lane) * unit for lane in lanes], n_terms * _COUNT_UNIT

    def _best_scorer(tally: _Tally, absolute: bool) -> "_Tally | _Scorer":
        """Return a quick scorer if the tally can have one, and otherwise the tally itself."""
        is_lead_enough = len(tally.samples) == 2 and not absolute
        scorer = tally.scorers.get(is_lead_enough)
        if scorer is None:
            scorer = tally
            if _has_shortcuts(tally):
                with suppress(*_FAULTS):  # A prior or a variance may be 0.
                    scorer = _Scorer(tally, is_lead_enough)
            tally.scorers[is_lead_enough] = scorer
        return scorer

    # ---- Which columns take the shortcuts

    class _Shortcut:
        """How a kind of column is counted and scored quickly, and an example to try that on."""

        def __init__(
            self,
            count: "Callable[..., None]",
            terms: "Callable[..., object]",
            group: "type[_Group]",
            example: "tuple[Data, Sequence[object]]",
        ) -> None:
            self.count = count
            self.terms = terms
            self.group = group
            self.example = example

    # An example is some settings to use in place of the model's own, and the cells of two classes.
    _TEXTS = ({"alpha": 1}, ["a b b c", "a d", "b " * 1000 + "e", "A, a d!", "f", "g", "new"])
    _LETTERS = ({"alpha": 1}, ["a", "a", "b", "a", "b", "c", "new"])
    _NUMBERS = [-900, 0, 0.5, 1, 1, 7, 3, 2, 2.5, 4000, 30, 5, 9]
    _SHORTCUTS: "dict[type[_Column], _Shortcut]" = {
        _MultinomialColumn: _Shortcut(_count_words_together, _MultinomialTerms, _Texts, _TEXTS),
        _ComplementColumn: _Shortcut(_count_words_together, _ComplementTerms, _Texts, _TEXTS),
        _BernoulliColumn: _Shortcut(_count_presences, _BernoulliTerms, _Texts, _TEXTS),
        _CategoryColumn: _Shortcut(_count_equal_cells, _CategoryTerms, _Categories, _LETTERS),
        _BinnedColumn: _Shortcut(
            _count_bins, _BinTerms, _Bins, ({"alpha": 1, "bins": [1, 3]}, _NUMBERS)
        ),
        _GaussianColumn: _Shortcut(_count_moments, _Bell, _Bells, ({"var_smoothing": 0}, _NUMBERS)),
    }

    _KNOWN_SETTINGS = {
        "type",
        "alpha",
        "beta",
        "bins",
        "features",
        "priors",
        "unseen",
        "var_smoothing",
    }

    def _has_shortcuts(tally: _Tally) -> bool:
        """Say whether every column can take its shortcuts."""
        answer = tally.can_be_quick
        if answer is None:
            distinct = {id(each.settings): each for each in tally.columns}  # Most share settings.
            answer = tally.can_be_quick = all(map(_has_shortcut, distinct.values()))
        return answer

    def _has_shortcut(column: _Column) -> bool:
        """Say whether a column is of a listed kind, and its shortcuts agree with its formulas."""
        if type(column) not in _SHORTCUTS or not _KNOWN_SETTINGS.issuperset(column.settings):
            return False
        example_settings, _ = _SHORTCUTS[type(column)].example
        settings = dict(column.settings, priors=None, **example_settings)
        formulas = type(column.likelihood)
        methods = (formulas.learn, formulas.log_likelihood)  # Replacing one calls for a new trial.
        column_class: type = type(column)
        return _passes_trial(column_class, json.dumps(settings), methods)

    @lru_cache
    def _passes_trial(column_class: "type[_Column]", settings_json: str, methods: object) -> bool:
        """Learn all but the last cell of an example both ways, and compare the scores of each."""
        settings = json.loads(settings_json)
        rows = [[cell] for cell in _SHORTCUTS[column_class].example[1]]
        samples: list[Sample] = [(i, row, i % 2, 2) for i, row in enumerate(rows[:-1])]
        blank = _Tally(settings, [column_class(0, settings)])
        plain = blank.blank()
        quick = blank.blank()
        try:
            blank.count_each(samples, plain)
            _count_in_groups(blank, samples, quick)
            scorer = _Scorer(quick, is_lead_enough=False)
            for row in rows:
                for got, expected in zip(scorer.scored(row)[0], plain.scored(row)[0]):
                    if not isclose(got, expected, abs_tol=1e-9):
                        return False
        except _FAULTS:
            return False
        return True


# ==== The program =================================================================================

if not _MICROPYTHON:
    import io
    import sys

    _USAGE = "usage: python naive_bayes.py [spam.txt ham.txt ... < new.txt]"

    def _lines(file: "str | int") -> "Iterator[str]":
        """Yield the lines of a file of UTF-8 text, or with 0 of the input."""
        try:
            with open(file, encoding="utf-8-sig") as lines:
                for line in lines:
                    yield line.rstrip("\n")
        except UnicodeError:
            raise ValueError(f"{file or 'input'}: not UTF-8: save it as UTF-8") from None

    def _demonstrate() -> None:
        spam = ["Win a free prize now", "Free cash: claim it", "免费领取大奖"]
        ham = ["Lunch at noon?", "Call me when you are home", "明天下午开会"]
        model = MultinomialNB(features="rich").fit(spam + ham, ["spam"] * 3 + ["ham"] * 3)
        for text in ("Claim your free prize!", "Are you free for lunch?", "免费大奖"):
            print(f"{text}\n{model.explain(text)}\n", flush=True)

    def _filter(paths: "list[str]") -> None:
        """Learn a class from each file, one message a line. Then label each line of the input."""
        texts: list[str] = []
        labels: list[str] = []
        for path in paths:
            label = re.sub(r"(?i)\.txt$", "", os.path.basename(path))
            if label in labels or len(paths) < 2:
                raise ValueError(f"{path}: give two or more files, with distinct names; {_USAGE}")
            messages = [line for line in _lines(path) if line.strip()]
            if not messages:
                raise ValueError(f"{path}: it holds no messages, so put one on each line")
            texts += messages
            labels += [label] * len(messages)
        model = MultinomialNB(features="rich").tune(texts, labels)
        for text in _lines(0):
            chances = model.predict_proba_one(text)
            label = max(chances, key=chances.__getitem__)
            print(f"{label}\t{chances[label]:.4f}\t{text}", flush=True)

    def _main(paths: "list[str]") -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        try:
            if "-h" in paths or "--help" in paths:
                print(_USAGE)
            elif paths:
                _filter(paths)
            else:
                _demonstrate()
        except (OSError, ValueError) as error:
            if not isinstance(error, BrokenPipeError):  # That means the reader has had enough.
                print(error, file=sys.stderr)
            sys.stdout = io.StringIO()  # Or Python would try again to write what it could not.
            sys.exit(2)

    if __name__ == "__main__":
        _main(sys.argv[1:])
