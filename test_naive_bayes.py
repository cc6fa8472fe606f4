"""The theorems of naive Bayes, then the module's contract. Each test is named for what it states.

Tests that need another package or interpreter skip where it is absent.
"""

import math
from collections import Counter

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from pytest import approx

from naive_bayes import (
    Bernoulli,
    BernoulliNB,
    Categorical,
    CategoricalNB,
    Classifier,
    Gaussian,
    GaussianNB,
    Multinomial,
    MultinomialNB,
)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


# ==== Maximum likelihood: with no smoothing, each estimate has a closed form ======================


@given(st.lists(st.text("abc", min_size=1), min_size=1))  # Each letter stands for a word.
def test_the_multinomial_mle_is_a_words_share_of_all_the_words(texts):
    classifier, model = Classifier([Multinomial(alpha=0)]), MultinomialNB(alpha=0)
    for text in texts:
        classifier.learn([Counter(text)], "y")
        model.learn_one(Counter(text), "y")
    words = "".join(texts)
    for w in set(words):
        phi = words.count(w) / len(words)
        assert classifier.scores([{w: 1}]) == approx([math.log(phi)])
        assert model.parameters("y")[w] == approx(phi)


@given(st.lists(st.text("abc", min_size=1), min_size=1))
def test_the_bernoulli_mle_is_the_share_of_texts_that_hold_a_word(texts):
    classifier, model = Classifier([Bernoulli(alpha=0)]), BernoulliNB(alpha=0)
    for text in texts:
        classifier.learn([Counter(text)], "y")
        model.learn_one(Counter(text), "y")
    phi = {w: sum(w in text for text in texts) / len(texts) for w in set("".join(texts))}
    chance = math.prod(phi[w] if w in texts[0] else 1 - phi[w] for w in phi)
    assert classifier.scores([Counter(texts[0])]) == approx([math.log(chance)])
    assert model.parameters("y") == approx(phi)


@given(st.lists(st.sampled_from(["sun", "rain", "snow"]), min_size=1))
def test_the_categorical_mle_is_a_categorys_share_of_the_samples(days):
    classifier, model = Classifier([Categorical(alpha=0)]), CategoricalNB(alpha=0)
    for day in days:
        classifier.learn([day], "y")
        model.learn_one([day], "y")
    for day in set(days):
        phi = days.count(day) / len(days)
        assert classifier.scores([day]) == approx([math.log(phi)])
        assert model.parameters("y")[0][day] == approx(phi)


@given(st.lists(st.integers(-99, 99), min_size=2, unique=True), st.integers(-99, 99))
def test_the_gaussian_mle_is_the_mean_and_the_mean_squared_deviation(xs, new):
    classifier, model = Classifier([Gaussian(var_smoothing=0)]), GaussianNB(var_smoothing=0)
    for x in xs:
        classifier.learn([x], "y")
        model.learn_one([x], "y")
    mu = sum(xs) / len(xs)
    sigma2 = sum((x - mu) ** 2 for x in xs) / len(xs)
    log_density = -((new - mu) ** 2) / (2 * sigma2) - math.log(2 * math.pi * sigma2) / 2
    assert classifier.scores([new]) == approx([log_density])
    assert model.parameters("y")[0] == approx((mu, sigma2))


# ==== What the other tests need ===================================================================

import base64
import copy
import csv
import datetime
import doctest
import errno
import inspect
import io
import json
import mailbox
import os
import pickle
import random
import re
import runpy
import shutil
import subprocess
import sys
import threading
import tracemalloc
import types
import unicodedata
import zlib
from collections import defaultdict
from contextlib import redirect_stdout
from decimal import Decimal
from email.message import EmailMessage
from fractions import Fraction
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import NormalDist, fmean, mean, pvariance
from unittest import mock

from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import naive_bayes
from naive_bayes import Complement, ComplementNB, Likelihood, MixedNB, NaiveBayes, tokenize

MODULE = Path(naive_bayes.__file__)
SOURCE = MODULE.read_text(encoding="utf-8")
README = Path(__file__).with_name("README.md").read_text(encoding="utf-8")
BATCH = 1000  # as many samples of a stream as are counted together
REFUSED = (ValueError, TypeError)
LIKELIHOODS = {
    MultinomialNB: Multinomial,
    ComplementNB: Complement,
    BernoulliNB: Bernoulli,
    CategoricalNB: Categorical,
    GaussianNB: Gaussian,
}
inf, nan = math.inf, math.nan


def block(words):
    """The README's one block of code that holds these words."""
    (code,) = [code for code in re.findall(r"(?s)```\w+\n(.*?)```", README) if words in code]
    return code


def mixed(**options):
    columns = {"n": GaussianNB(), "c": CategoricalNB(), "m": MultinomialNB(), "b": BernoulliNB()}
    return MixedNB(columns, **options)


def mixed_counts(**options):
    return MixedNB({**mixed().columns, "n": CategoricalNB(bins=[1.5, 4])}, **options)


labels = st.sampled_from("xyz")
tokens = st.lists(st.sampled_from("abcde"), min_size=1, max_size=6)
texts = tokens.map(" ".join)
categories = st.sampled_from("pqr")
numbers = st.integers(-20, 20)
alphas = st.sampled_from([0.25, 1, 3])
records = st.fixed_dictionaries(
    {
        "n": st.none() | numbers,
        "c": st.none() | categories,
        "m": st.none() | texts,
        "b": st.none() | texts,
    }
)
SAMPLES = {
    MultinomialNB: texts,
    BernoulliNB: texts,
    ComplementNB: texts,
    CategoricalNB: st.tuples(categories, st.sampled_from(["p", "q", "", None])),
    GaussianNB: st.tuples(numbers, st.none() | numbers),
    mixed: records,
    mixed_counts: records,
}
WORD_MODELS = [MultinomialNB, BernoulliNB, ComplementNB]
every_model = pytest.mark.parametrize("make", SAMPLES)
word_models = pytest.mark.parametrize("make", WORD_MODELS)
models_that_forget = pytest.mark.parametrize("make", [*WORD_MODELS, CategoricalNB, mixed_counts])


def datasets(samples, max_size=10):
    pairs = st.lists(st.tuples(samples, labels), min_size=1, max_size=max_size)
    return pairs.map(lambda pairs: tuple(map(list, zip(*pairs))))


def of_class(X, y, label):
    return [x for x, each in zip(X, y) if each == label]


def close(a, b):
    """Whether nested data are equal, but for rounding."""
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(close(a[key], b[key]) for key in a)
    if isinstance(a, (list, tuple)):
        return len(a) == len(b) and all(map(close, a, b))
    if None not in (a, b) and (isinstance(a, float) or isinstance(b, float)):
        return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9)
    return a == b


def same(a, b):
    return close(a.to_dict(), b.to_dict())


def p_first(model, x):
    return model.predict_proba([x])[0][0]


def refused(model, call, *words):
    """The call fails with a message that has these words, and the model is as it was."""
    before = model.to_dict()
    with pytest.raises(REFUSED) as caught:
        call()
    assert [word for word in words if word not in str(caught.value)] == []
    assert model.to_dict() == before


D = [[1], [2], [4], [5]], list("aabb")
P_D = 1 / (1 + math.exp(-18))  # P(a | 1.5) in D
MAIL = (
    ["win cash now", "cash prize", "lunch at noon", "see you now", "win win"],
    ["spam", "spam", "ham", "ham", "spam"],
)
EXAMPLES = {make: MAIL for make in WORD_MODELS}
EXAMPLES[CategoricalNB] = [["p", 1], ["q", 2], ["p", None], ["r", 2]], [0, 1, 0, 1]
EXAMPLES[GaussianNB] = [[1, 7], [2, None], [4, 8], [5, 9.5]], [False, False, True, True]
EXAMPLES[mixed] = EXAMPLES[mixed_counts] = (
    [
        {"n": 1, "c": "p", "m": "a b", "b": "a"},
        {"n": 2, "c": "q", "m": "", "b": "a b"},
        {"n": 4, "c": None, "m": "b c", "b": None},
        {"n": 6, "c": "q", "m": "c", "b": "c"},
    ],
    [0.5, 0.5, 1.5, 1.5],
)


def fitted(make):
    return make().fit(*EXAMPLES[make])


class Bare:
    """A Classifier, answering as a model does, so that one theorem can be put to both."""

    def __init__(self, make, smoothing, X, y, weights=None):
        self.is_text = make in WORD_MODELS
        self.likelihoods = [LIKELIHOODS[make](smoothing) for _ in self.values(X[0])]
        self.classifier = Classifier(self.likelihoods)
        for x, label, weight in zip(X, y, weights or [1] * len(y)):
            self.classifier.learn(self.values(x), label, weight)

    def values(self, x):
        return [Counter(x)] if self.is_text else x

    def prior(self, y):
        return dict(zip(self.classifier.classes(), self.classifier.prior()))[y]

    def parameters(self, y):
        def estimates(each):
            if isinstance(each, Gaussian):
                return each.bell(y)
            return {w: each.phi(*each.in_class(w, y)) for w in each.vocabulary}

        table = dict(enumerate(map(estimates, self.likelihoods)))
        return table[0] if self.is_text else table

    def predict_joint_log_proba(self, X):
        return [self.classifier.scores(self.values(x)) for x in X]

    def predict_proba_one(self, x):
        return self.classifier.posterior(self.values(x))

    def predict_one(self, x):
        return self.classifier.predict(self.values(x))


def whole(make, smoothing, X, y, weights=None):
    name = "var_smoothing" if make is GaussianNB else "alpha"
    return make(**{name: smoothing}).fit(X, y, weights)


both_sizes = pytest.mark.parametrize("learn", [Bare, whole])


# ==== The method, worked out again in exact fractions =============================================


def multinomial(X, y, label, alpha):
    vocabulary, own = {w for x in X for w in x}, [w for x in of_class(X, y, label) for w in x]
    alpha = Fraction(alpha)
    return {w: (own.count(w) + alpha) / (len(own) + alpha * len(vocabulary)) for w in vocabulary}


def complement(X, y, label, alpha):
    return multinomial(X, [each != label for each in y], True, alpha)


def bernoulli(X, y, label, alpha):
    own, alpha = of_class(X, y, label), Fraction(alpha)
    return {w: (sum(w in x for x in own) + alpha) / (len(own) + 2 * alpha) for x in X for w in x}


def categorical(X, y, label, alpha):
    return {j: multinomial([[x[j]] for x in X], y, label, alpha) for j in range(len(X[0]))}


# For each model: its samples, its estimates φ, and P(x | y) given φ.
THEORY = {
    MultinomialNB: (tokens, multinomial, lambda phi, x: math.prod(phi.get(w, 1) for w in x)),
    BernoulliNB: (
        tokens,
        bernoulli,
        lambda phi, x: math.prod(p if w in x else 1 - p for w, p in phi.items()),
    ),
    CategoricalNB: (
        st.tuples(categories, categories),
        categorical,
        lambda phi, x: math.prod(phi[j].get(v, 1) for j, v in enumerate(x)),
    ),
}
counting_models = pytest.mark.parametrize("make", THEORY)


# ==== Theorems: learning ==========================================================================


@counting_models
@both_sizes
@given(st.data(), alphas)
def test_each_class_has_its_own_smoothed_counts_over_totals(make, learn, data, alpha):
    samples, estimate, _ = THEORY[make]
    X, y = data.draw(datasets(samples))
    model = learn(make, alpha, X, y)
    for label in y:
        assert close(model.parameters(label), estimate(X, y, label, alpha))
        assert model.prior(label) == approx(Fraction(y.count(label), len(y)))


STEPS = [1e-5, -1e-5, 0.01, -0.01]  # fine enough to expose a pseudo-count of 0.001


def nudges(distribution):
    """Yield the distribution with a little chance moved from one outcome to another."""
    for a, b, step in product(distribution, distribution, STEPS):
        moved = {**distribution, a: distribution[a] + step, b: distribution[b] - step}
        if a != b and min(moved.values()) >= 0:
            yield moved


@counting_models
@both_sizes
@given(st.data())
def test_no_other_estimates_make_the_training_set_more_likely(make, learn, data):
    samples, _, likelihood = THEORY[make]
    X, y = data.draw(datasets(samples))
    model = learn(make, 0, X, y)
    rivals = {
        MultinomialNB: nudges,
        BernoulliNB: lambda phi: [
            {**phi, w: coin[1]} for w, p in phi.items() for coin in nudges({1: p, 0: 1 - p})
        ],
        CategoricalNB: lambda phi: [{**phi, j: die} for j in phi for die in nudges(phi[j])],
    }[make]

    def chance(prior, phi):
        return math.prod(prior[c] * likelihood(phi[c], x) for x, c in zip(X, y))

    prior, phi = {c: model.prior(c) for c in y}, {c: model.parameters(c) for c in y}
    best = chance(prior, phi) * (1 + 1e-12)
    assert all(chance(rival, phi) <= best for rival in nudges(prior))
    for c in phi:
        assert all(chance(prior, {**phi, c: rival}) <= best for rival in rivals(phi[c]))


@both_sizes
@given(st.lists(numbers, min_size=2, unique=True))
def test_no_other_bell_makes_the_training_set_more_likely(learn, xs):
    mu, variance = learn(GaussianNB, 1e-6, [[x] for x in xs], [0] * len(xs)).parameters(0)[0]

    def L(mu, variance):
        return sum(math.log(NormalDist(mu, variance**0.5).pdf(x)) for x in xs)

    for step in STEPS:
        assert L(mu + step * variance**0.5, variance) < L(mu, variance)
        assert L(mu, variance * (1 + step)) < L(mu, variance)


@counting_models
@both_sizes
@given(st.data(), alphas)
def test_smoothing_equals_adding_imagined_samples(make, learn, data, alpha):
    X, y = data.draw(datasets(THEORY[make][0]))
    if make is CategoricalNB:
        imagined = [(v, None) for v in {x[0] for x in X}] + [(None, v) for v in {x[1] for x in X}]
    else:
        imagined = [sorted({w for x in X for w in x}), []]
    weights = [1] * len(X) + [alpha] * len(imagined)
    plain = learn(make, 0, X + imagined, y + y[:1] * len(imagined), weights)
    assert close(learn(make, alpha, X, y).parameters(y[0]), plain.parameters(y[0]))


@both_sizes
@given(datasets(st.tuples(numbers)), numbers)
def test_a_number_falls_in_the_bin_of_the_edges_below_it(learn, dataset, x):
    X, y = dataset
    edges = [-5, 0, 7.5]
    *bins, question = [[sum(edge < each for edge in edges)] for (each,) in [*X, [x]]]
    model = CategoricalNB(bins=edges).fit(X, y)
    assert close(
        model.predict_proba_one([x]), learn(CategoricalNB, 1, bins, y).predict_proba_one(question)
    )


@given(datasets(st.tuples(categories, categories)), alphas)
def test_estimates_sum_to_one(dataset, alpha):
    words, table = MultinomialNB(alpha).fit(*dataset), CategoricalNB(alpha).fit(*dataset)
    assert sum(map(words.prior, words.classes_)) == approx(1)
    for label in words.classes_:
        for distribution in [words.parameters(label), *table.parameters(label).values()]:
            assert sum(distribution.values()) == approx(1)


def test_beta_replaces_the_imagined_total():
    model = CategoricalNB(1, beta=5).fit([["p"], ["p"], ["q"]], list("aab"))
    assert model.parameters("a") == {0: {"p": 3 / 7, "q": 1 / 7}}


@every_model
@given(st.data())
def test_order_and_batching_do_not_matter(make, data):
    X, y = data.draw(datasets(SAMPLES[make]))
    model, shuffled = make(), data.draw(st.permutations(list(zip(X, y))))
    cut = data.draw(st.integers(0, len(X)))
    model.partial_fit((x for x, _ in shuffled[:cut]), (label for _, label in shuffled[:cut]))
    for x, label in shuffled[cut:]:
        assert model.learn_one(x, label) is model
    assert same(model, make().fit(X, y))


@every_model
@given(st.data())
def test_a_weight_of_k_equals_k_copies(make, data):
    X, y = data.draw(datasets(SAMPLES[make], max_size=5))
    weights = [data.draw(st.sampled_from([0, 1, 2, 20, 300, BATCH + 1])) for _ in X]
    assume(any(weights))
    copies = [pair for pair, k in zip(zip(X, y), weights) for _ in range(k)]
    assert same(make().fit(X, y, weights), make().fit(*zip(*copies)))


@every_model
@given(st.data())
def test_merging_equals_fitting_on_both(make, data):
    (X, y), (X2, y2) = data.draw(datasets(SAMPLES[make])), data.draw(datasets(SAMPLES[make]))
    a, b = make().fit(X, y), make().fit(X2, y2)
    merged = a.merge(b)
    assert same(merged, make().fit(X + X2, y + y2))
    merged.partial_fit(X + X2, y + y2)
    assert same(a, make().fit(X, y)) and same(b, make().fit(X2, y2))
    assert same(a.merge(b, make(), a), make().fit(X + X2 + X, y + y2 + y)) and same(a.merge(), a)
    assert same(a.merge(make()), a) and same(make().merge(a), a)


@models_that_forget
@given(st.data())
def test_forgetting_equals_never_having_seen(make, data):
    (X, y), (X2, y2) = data.draw(datasets(SAMPLES[make])), data.draw(datasets(SAMPLES[make]))
    weights = [data.draw(st.sampled_from([0.1, 0.7, 1, 3])) for _ in X2]
    model = make().fit(X2, y2, weights).partial_fit(X, y)
    model.forget(X2, y2, sample_weight=weights)
    assert close(knowledge(model), knowledge(make().fit(X, y)))
    assert model.forget(X, y).to_dict() == make().to_dict()


def knowledge(model):
    return {label: (model.prior(label), model.parameters(label)) for label in model.classes_}


# ==== Theorems: prediction ========================================================================


@counting_models
@both_sizes
@given(st.data(), st.sampled_from([0, 0.25, 1]))
def test_posteriors_follow_bayes_rule(make, learn, data, alpha):
    samples, estimate, likelihood = THEORY[make]
    (X, y), x = data.draw(datasets(samples)), data.draw(samples)
    model = learn(make, alpha, X, y)
    joint = {
        c: Fraction(y.count(c), len(y)) * likelihood(estimate(X, y, c, alpha), x)
        for c in sorted(set(y))
    }
    if not any(joint.values()):
        with pytest.raises(ValueError, match="impossible"):
            model.predict_one(x)
        return
    posterior = {c: p / sum(joint.values()) for c, p in joint.items()}
    assert close(model.predict_proba_one(x), posterior)
    scores = [math.log(p) if p else -inf for p in joint.values()]
    assert model.predict_joint_log_proba([x])[0] == approx(scores)
    assert model.predict_one(x) == model.predict_one(x) == max(joint, key=joint.get)  # cold, warm


@both_sizes
@given(st.lists(st.lists(numbers, min_size=2, unique=True), min_size=1, max_size=3), numbers)
def test_a_number_is_scored_by_the_normal_density(learn, classes, x):
    X, y = zip(*[([each], k) for k, xs in enumerate(classes) for each in xs])
    expected = [
        math.log(len(xs) / len(X) / math.sqrt(2 * math.pi * pvariance(xs)))
        - (x - fmean(xs)) ** 2 / (2 * pvariance(xs))
        for xs in classes
    ]
    assert learn(GaussianNB, 1e-6, X, y).predict_joint_log_proba([[x]])[0] == approx(expected)


@both_sizes
@given(datasets(tokens), tokens, alphas)
def test_complement_scores_a_word_by_its_rarity_elsewhere_with_no_prior(learn, dataset, x, alpha):
    phis = [complement(*dataset, label, alpha) for label in sorted(set(dataset[1]))]
    expected = [-sum(math.log(phi.get(w, 1)) for w in x) for phi in phis]
    assert close(learn(ComplementNB, alpha, *dataset).predict_joint_log_proba([x]), [expected])
    model = ComplementNB(alpha).fit(*dataset)
    assert close(list(map(model.parameters, model.classes_)), phis)


def test_a_subclass_of_complement_has_no_prior_either():
    classifier = Classifier([type("Mine", (Complement,), {})()])
    classifier.learn([{"a": 1}], "x", 9)
    classifier.learn([{"b": 1}], "y")
    assert classifier.scores([{}]) == [0, 0]


@every_model
@given(st.data())
def test_every_method_gives_the_same_verdict(make, data):
    model, x = make().fit(*data.draw(datasets(SAMPLES[make], 5))), data.draw(SAMPLES[make])
    chances = model.predict_proba_one(x)
    assert close(model.predict_proba([x]), [list(chances.values())])
    assert close(list(map(math.exp, model.predict_log_proba([x])[0])), list(chances.values()))
    assert model.predict([x]) == [model.predict_one(x)] == [max(chances, key=chances.get)]


@given(datasets(records), records)
def test_mixed_columns_add_and_the_prior_counts_once(dataset, x):
    X, y = dataset
    assume(all(row["b"] for row in [*X, x]))
    whole = mixed().fit(X, y)
    priors = [math.log(whole.prior(label)) for label in whole.classes_]
    total = priors
    for name, model in mixed().columns.items():
        cells = [[row[name]] if name in "nc" else row[name] or "" for row in [*X, x]]
        (scores,) = model.fit(cells[:-1], y).predict_joint_log_proba(cells[-1:])
        total = [t + score - prior for t, score, prior in zip(total, scores, priors)]
    assert close(whole.predict_joint_log_proba([x]), [total])


@given(datasets(st.tuples(numbers, numbers)), st.tuples(numbers, numbers), st.integers(-60, 60))
def test_a_columns_unit_does_not_matter(dataset, x, power):
    X, y = dataset
    *scaled, question = [(a, b * 2.0**power) for a, b in [*X, x]]
    expected = GaussianNB().fit(X, y).predict_proba([x])[0]
    assert GaussianNB().fit(scaled, y).predict_proba([question])[0] == approx(expected, abs=0.02)


@every_model
@given(st.data())
def test_the_evidence_sums_to_the_gap_between_the_two_best_scores(make, data):
    model, x = make().fit(*data.draw(datasets(SAMPLES[make]))), data.draw(SAMPLES[make])
    why, scores = model.explain(x), dict(zip(model.classes_, model.predict_joint_log_proba([x])[0]))
    first, second = [*sorted(scores, key=scores.get, reverse=True), None][:2]
    assert (why.label, why.against) == (first, second)
    odds = [odds for _, odds in why.evidence]
    assert close(why.baseline + sum(odds), scores[first] - scores[second or first])
    assert odds == sorted(odds, key=abs, reverse=True)


@every_model
@given(st.data())
def test_any_label_can_be_explained_against_the_best_of_the_others(make, data):
    model, x = make().fit(*data.draw(datasets(SAMPLES[make]))), data.draw(SAMPLES[make])
    for label in model.classes_:
        scores = dict(zip(model.classes_, model.predict_joint_log_proba([x])[0]))
        own, why = scores.pop(label), model.explain(x, label)
        gap = own - max(scores.values(), default=own)
        assert why.label == label and close(own - scores.get(why.against, own), gap)
        assert close(why.baseline + sum(odds for _, odds in why.evidence), gap)


@word_models
@both_sizes
@given(st.lists(st.integers(1, 9), min_size=2, max_size=8), st.randoms())
def test_a_tie_of_two_classes_goes_to_the_first_in_any_order_of_words(make, learn, counts, rng):
    words = list("abcdefgh"[: len(counts)])  # The classes are mirror images, and x has every word.
    X, y = [[w] for w in words + words[::-1]], sorted([0, 1] * len(words))
    model = learn(make, 1, X, y, counts * 2)
    rng.shuffle(words)
    assert model.predict_one(words) == model.predict_one(words) == 0


@every_model
@given(st.data(), st.sampled_from([8, 30, 400]))
def test_counting_a_batch_at_once_equals_counting_each_sample(make, data, n):
    scripts = st.text("ab _,É’免费\u0301\u200d🎁\n")
    pool = data.draw(st.lists(scripts if make in WORD_MODELS else SAMPLES[make], min_size=1))
    X, one_by_one = (pool * n)[:n], make()
    for x in X:
        one_by_one.learn_one(x, 0)
    assert same(make().fit(X, [0] * n), one_by_one)


def test_no_word_is_cut_in_a_batch_of_long_texts():
    assert MultinomialNB().fit(["unbroken " * 500] * 9, [0] * 9).parameters(0) == {"unbroken": 1}


@pytest.mark.parametrize("spread", [1e-3, 1, 1e3, 1e6])
def test_a_batch_far_from_zero_keeps_its_variance(spread):
    rng = random.Random(0)
    xs = [1.7e9 + spread * rng.random() for _ in range(1000)]
    mu, variance = GaussianNB().fit([[x] for x in xs], [0] * 1000).parameters(0)[0]
    assert mu == approx(mean(xs), rel=1e-14) and variance == approx(pvariance(xs), rel=1e-3)


def test_the_textbooks_figures():
    """Manning, Raghavan and Schütze, Introduction to Information Retrieval, 13.1 and 13.2."""
    X = [
        "Chinese Beijing Chinese",
        "Chinese Chinese Shanghai",
        "Chinese Macao",
        "Tokyo Japan Chinese",
    ]
    for make, expected in [
        (MultinomialNB, [3 / 4 * (3 / 7) ** 3 * (1 / 14) ** 2, 1 / 4 * (2 / 9) ** 5]),
        (BernoulliNB, [3 / 4 * 4 / 5 * (1 / 5) ** 2 * (3 / 5) ** 3, 1 / 4 * (2 / 3) ** 6]),
    ]:
        model = make().fit(X, ["c", "c", "c", "other"])
        (scores,) = model.predict_joint_log_proba(["Chinese Chinese Chinese Tokyo Japan"])
        assert list(map(math.exp, scores)) == approx(expected, rel=1e-12)


def test_seven_black_balls_in_ten_draws():
    draws = [["black"]] * 7 + [["white"]] * 3
    for alpha, theta in (0, 0.7), (1, 8 / 12):
        assert CategoricalNB(alpha).fit(draws, [0] * 10).parameters(0)[0]["black"] == theta


def test_a_long_text_does_not_underflow():
    model = MultinomialNB().fit(["a a b", "a b b"], [0, 1])
    assert p_first(model, "a b " * 50_000 + "a") == approx(0.6)


# ==== Care with rounding ==========================================================================


def test_a_mean_keeps_moving_when_each_step_is_too_small_for_a_float():
    bell = Gaussian()
    bell.learn(1e16, "y", 1000)  # Floats are 2 apart here, and each step is under 0.1.
    for _ in range(1000):
        bell.learn(1e16 + 100, "y", 1)
    assert bell.bell("y") == approx((1e16 + 50, 2500), rel=1e-15, abs=2)


def test_a_variance_keeps_moving_too():
    bell = Gaussian(var_smoothing=0)
    for x, weight in [(-1, 1e17), (1, 1e17)] + [(0, 1)] * 1000:
        bell.learn(x, "y", weight)
    assert 1 - bell.bell("y")[1] == approx(1000 / 2e17, rel=0.05, abs=0)


@both_sizes
def test_a_light_outlier_that_comes_first_does_not_swamp_the_mean(learn):
    model = learn(GaussianNB, 0, [[1e17], [1]], [0, 0], [1e-20, 1])
    assert model.parameters(0)[0] == approx((1.001, 1e14))


def test_a_word_in_every_text_stays_so_when_rounding_leaves_fewer_texts():
    model = BernoulliNB(0).fit(["", "a", "b"], [0, 0, 1], [0.7, 0.1, 1])
    model.forget([""], [0], sample_weight=[0.7])  # That leaves a hair under 0.1 texts.
    assert model.predict_proba(["a", "b"]) == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    "make, x, place, slack",
    [
        (BernoulliNB, "a", ["columns", 0, "classes", 0, 2], 1e-4),
        (CategoricalNB, ["a"], ["samples", 0], 0.05),
    ],
)
def test_a_count_may_pass_its_total_only_by_rounding(make, x, place, slack):
    saved = make().fit([x], [0], [10.5]).to_dict()
    assert NaiveBayes.from_dict(replaced(saved, place, 10.5 / (1 + slack / 2))).classes_ == [0]
    with pytest.raises(ValueError, match="impossible counts"):
        NaiveBayes.from_dict(replaced(saved, place, 10.5 / (1 + slack * 2)))


def test_forgetting_a_little_more_than_was_learnt_is_refused():
    model = MultinomialNB().fit(["a", "b"], [0, 1], [0.5, 1])
    refused(model, lambda: model.forget(["a"], [0], sample_weight=[0.5 + 1e-8]), "more of")


# ==== Choices: priors, ties, the unseen, the missing and the impossible ===========================


def test_priors_can_be_given_and_are_normalised_over_the_labels_learnt():
    for priors, ham in (None, 0.4), ("uniform", 0.5), ({"ham": 3, "spam": 1, "eggs": 9}, 0.75):
        model = MultinomialNB(priors=priors).fit(*MAIL)
        assert model.prior("ham") == ham and p_first(model, "") == approx(ham)
    model.priors = {"ham": 0, "spam": 2}
    assert model.predict_proba(["lunch"]) == [[0, 1]]


def test_ties_go_to_the_first_label_however_the_logs_round():
    for a, b, (many, one) in product(range(2, 8), range(2, 8), ["yz", "zy"]):
        X = [*product(range(a), range(b)), (0, 0)]  # ab × 1/a × 1/b is 1 × 1 × 1.
        model = CategoricalNB(0).fit(X, [many] * a * b + [one])
        assert model.predict_one([0, 0]) == model.explain([0, 0]).label == "y"
        assert model.predict([[0, 0]]) == ["y"] and p_first(model, [0, 0]) == 0.5
        assert model.learn_one([0, 0], "zz").predict([[0, 0]]) == ["y"]
    assert p_first(MultinomialNB(priors={0: 1, 1: 1 + 1e-11}).fit(["a", "a"], [0, 1]), "a") < 0.5


def test_a_far_outlier_in_a_useless_column_does_not_make_a_tie():
    model = GaussianNB().fit([[0, 1], [1, 2], [0, 4], [1, 5]], D[1])
    assert model.predict([[0, 3.1], [1e7, 3.1]]) == ["b", "b"]


def test_an_unseen_category_casts_no_vote():
    assert p_first(CategoricalNB().fit([[0], [0], [1]], list("aab")), [2]) == approx(2 / 3)


def test_an_unseen_word_casts_no_vote_and_is_listed():
    model, x = MultinomialNB().fit([{"x": 9}, {"y": 1}], ["a", "b"]), {"x": 1, "zzz": 3}
    assert p_first(model, x) == approx(30 / 41)
    assert model.explain(x).unseen == ["zzz"]


@pytest.mark.parametrize(
    "model, x, a, b",
    [
        (MultinomialNB(unseen="smooth"), ["z", "z"], (1 / 4) ** 2, (1 / 3) ** 2),
        (CategoricalNB(unseen="smooth"), ["z"], 1 / 4, 1 / 3),
        (CategoricalNB(unseen="smooth"), [""], 1, 1),
        (BernoulliNB(unseen="smooth"), ["z"], 1 / 4 * 1 / 4 * 3 / 4, 1 / 3 * 2 / 3 * 1 / 3),
    ],
)
def test_the_unseen_can_be_smoothed_instead(model, x, a, b):
    model.fit([["p"], ["p"], ["q"]], list("aab"))
    assert p_first(model, x) == approx(2 * a / (2 * a + b))


@pytest.mark.parametrize("p, q, r", ["pqr", "rqp", (0, 1, 2), (900, -1, 7), (0.5, True, "r")])
def test_the_spelling_of_categories_does_not_matter(p, q, r):
    model = CategoricalNB().fit([[v] for v in (p, p, r, r, q, q, q, p)], list("aaaabbbb"))
    assert p_first(model, [q]) == approx(0.2)


@pytest.mark.parametrize("cell", [None, nan, "", " ", "NA", "n/a", "NULL", "?", " nan "])
def test_a_missing_number_is_left_out(cell):
    assert p_first(GaussianNB().fit(*D), [cell]) == approx(0.5)
    model = GaussianNB().fit(D[0] + [[cell]], D[1] + ["a"])
    assert model.parameters("a") == {0: (1.5, 0.25)} and model.prior("a") == 0.6


@pytest.mark.parametrize("cell", [None, nan, "", "\t "])
def test_a_missing_category_is_left_out_but_na_is_a_category(cell):
    model = CategoricalNB().fit([["NA"], [cell], ["q"]] * 9, list("aab") * 9)
    assert model.parameters("a") == {0: {"NA": 10 / 11, "q": 1 / 11}}
    assert p_first(model, [cell]) == approx(2 / 3) and model.explain([cell]).unseen == [0]


def test_a_missing_text_is_not_a_text_that_lacks_every_word():
    model = MixedNB({0: BernoulliNB()}).fit([["a"], [None], ["b"]], list("aab"))
    assert close(model.parameters("a"), {0: {"a": 2 / 3, "b": 1 / 3}})
    assert p_first(model, [None]) == p_first(model, [" "]) == approx(2 / 3)


@pytest.mark.parametrize("make", [MultinomialNB, BernoulliNB, CategoricalNB])
def test_a_column_that_was_always_missing_casts_no_vote(make):
    model = MixedNB({0: make(0, unseen="smooth")}).fit([[None]] * 3, list("aab"))
    assert p_first(model, ["new"]) == approx(2 / 3)


def test_what_is_impossible_has_a_probability_of_exactly_zero():
    model = MultinomialNB(0).fit([[1, 0], [0, 1]], ["a", "b"])
    assert model.predict_proba([[0, 1]]) == [[0, 1]]
    assert model.predict_log_proba([[0, 1]]) == [[-inf, 0]]
    refused(model, lambda: model.predict([[0, 1], [1, 1]]), "sample 1", "0/0")


def test_a_word_that_is_always_present_gives_no_nan():
    model = BernoulliNB(0).fit(["a b", "b"], [0, 1])
    assert model.predict_proba(["a b", "b"]) == [[1, 0], [0, 1]]
    assert "nan" not in str(model.explain("a b")) + str(model.explain("b"))
    refused(model, lambda: model.predict(["a"]), "impossible")


def test_an_estimate_of_zero_over_zero_is_an_error():
    model = CategoricalNB(0).fit([{"k": "p"}, {"k": None}], ["a", "b"])
    refused(model, lambda: model.predict([{"k": "p"}]), "0/0", "'k'")
    refused(model, lambda: model.parameters("b"), "0/0", "'k'")


def test_a_zero_variance_is_an_error():
    model = GaussianNB(var_smoothing=0).fit([[1], [1], [4], [5]], D[1])
    refused(model, lambda: model.predict([[1]]), "variance of 0", "column 0")


# ==== Choices: Gaussian columns ===================================================================


@pytest.mark.parametrize("s", [1e-9, 1, 1e6, 1e12])
def test_one_columns_unit_does_not_blur_another(s):
    model = GaussianNB().fit([[1, 0], [2, s], [4, 0], [5, s]], D[1])
    assert model.predict_proba([[1.5, 0]])[0][1] == approx(1 - P_D, rel=1e-6)


@pytest.mark.parametrize("s", [1, 1e12])
def test_a_far_outlier_keeps_its_tiny_probability(s):
    model = GaussianNB().fit([[x * s] for (x,) in D[0]], D[1])
    assert p_first(model, [12 * s]) == approx(1 / (1 + math.exp(108)), rel=1e-9, abs=0)


def test_the_largest_number_in_the_narrowest_bell_gives_no_nan():
    model = GaussianNB().fit(*D)
    assert sum(model.predict_proba([[1e150]])[0]) == 1


def test_a_distant_class_does_not_blur_the_others():
    assert p_first(GaussianNB().fit(D[0] + [[1e4]], D[1] + ["c"]), [1.5]) == approx(P_D, abs=1e-12)


def test_a_sample_of_weight_zero_leaves_no_trace():
    model = GaussianNB().fit(D[0] + [[1e6]], D[1] + ["c"], [1, 1, 1, 1, 0])
    assert same(model, GaussianNB().fit(*D))


def test_a_constant_column_casts_no_vote():
    assert p_first(GaussianNB().fit([[5]] * 3, list("abb")), [5]) == approx(1 / 3)
    model = GaussianNB().fit([[0, 1], [0, 2]] * 2, D[1])
    assert model.predict_proba([[1e4, 1]]) == [[0.5, 0.5]] and model.explain([9, 1]).unseen == [0]


@pytest.mark.parametrize("n", [1, 3, 7, 100])
@pytest.mark.parametrize("x", [0.1, 1 / 3, 1.7e9 + 0.1])
def test_rounding_in_the_mean_does_not_make_a_constant_column_vote(n, x):
    a, b = GaussianNB().fit([[x]] * 3 * n, ["a"] * 3 * n), GaussianNB().fit([[x]] * n, ["b"] * n)
    whole = GaussianNB().fit([[x]] * 4 * n, list("aaab") * n)
    assert p_first(whole, [x]) == approx(0.75) == p_first(a.merge(a).merge(b).merge(b), [x])


def test_a_class_with_one_value_gets_the_floor():
    X, y = [[x] for x in [0] * 20 + list(range(1, 21))], ["a"] * 20 + ["b"] * 20
    within = pvariance(range(1, 21)) / 2
    assert GaussianNB().fit(X, y).parameters("a")[0] == approx((0, 1e-6 * within), rel=1e-9, abs=0)
    model = GaussianNB(var_smoothing=0.1).fit([[x] for x in range(20)], range(20))
    assert model.parameters(3)[0] == approx((3, 0.1 * 0.1 * pvariance(range(20))))


def test_a_spike_in_a_one_hot_column_claims_no_false_precision():
    model = GaussianNB().fit([[1]] + [[0]] * 199, ["a"] * 100 + ["b"] * 100)
    assert model.predict_proba_one([0])["b"] == approx(0.5004, abs=1e-4)


@pytest.mark.parametrize("distinct, variance", [(2, 0.25), (16, 0.25), (17, 0)])
def test_a_column_is_coarse_up_to_16_values_however_they_arrive(distinct, variance):
    X, y = [[0]] * 9 + [[3 * k * k] for k in range(1, distinct)], [0] * 9 + [1] * (distinct - 1)
    first, *shards = [GaussianNB().learn_one(x, label) for x, label in zip(X, y)]
    streamed = GaussianNB()
    for x, label in zip(X, y):
        streamed = NaiveBayes.from_dict(streamed.to_dict()).learn_one(x, label)
    for model in GaussianNB().fit(X, y), first.merge(*shards), streamed:
        assert model.parameters(0)[0] == approx((0, variance), abs=0.05)
        model.var_smoothing = 0
        assert model.parameters(0)[0] == (0, 0)


def test_a_class_with_no_value_takes_the_whole_columns_bell():
    assert GaussianNB().fit(D[0] + [[None]], D[1] + ["c"]).parameters("c") == {0: (3, 2.5)}


def test_learning_one_row_at_a_time_gives_no_nan():
    model = GaussianNB().learn_one([1], "a").learn_one([2], "a").learn_one([4], "b")
    assert model.predict_one([1.5]) == "a"


@pytest.mark.parametrize("n", [1, 50])
def test_timestamps_keep_their_variance(n):
    model = GaussianNB().fit([[1.7e9 + x] for (x,) in D[0]] * n, D[1] * n)
    assert model.parameters("a")[0][1] == approx(0.25, rel=1e-5)


# ==== Contract: a model in use ====================================================================


def test_a_label_first_met_later_is_a_new_class():
    model = MultinomialNB()
    assert model.classes_ == [] == model.partial_fit([], []).forget([], []).classes_
    assert model.fit(["a"], [5]).partial_fit(["b"], [1]).classes_ == [1, 5]
    assert model.score(["a", "b", "b", "b"], [5, 1, 1, 7]) == 0.75
    assert model.fit(["c"], ["new"]).classes_ == ["new"]


def test_a_changed_setting_takes_effect_without_a_refit():
    model, x = fitted(mixed), EXAMPLES[mixed][0][0]
    seen = {p_first(model, x)}
    model.priors = {0.5: 1, 1.5: 9}
    seen.add(p_first(model, x))
    model.priors[1.5] = 2
    seen.add(p_first(model, x))
    model.columns["m"].alpha = 0.1
    seen.add(p_first(model, x))
    model.columns["n"] = GaussianNB(var_smoothing=5)
    seen.add(p_first(model, x))
    assert len(seen) == 5
    assert p_first(model, x) == p_first(copy.deepcopy(model).fit(*EXAMPLES[mixed]), x)


def test_only_a_models_own_settings_count():
    model, x = fitted(CategoricalNB), ["q", 1]
    twin = copy.copy(model)
    model.predict([["p", 2]])
    model.beta = 50
    assert p_first(twin, x) == p_first(fitted(CategoricalNB), x)
    model = fitted(ComplementNB)
    model.unseen = "smooth"
    assert p_first(model, "win eggs") == p_first(fitted(ComplementNB), "win")


def test_the_models_given_to_mixed_only_lend_their_settings():
    lender = MultinomialNB().fit(["other"], ["words"])
    before = lender.to_dict()
    assert list(MixedNB({1: lender}).fit([[0, "a"]], [0]).parameters(0)[1]) == ["a"]
    assert lender.to_dict() == before


def test_an_explanation_names_features_and_draws_signed_bars():
    assert str(MultinomialNB().fit(*MAIL).explain("win win lunch eggs")).splitlines() == [
        "'spam' against 'ham', in log-odds:",
        "    +0.41 ++                   (baseline)",
        "    +2.64 +++++++++++          win",
        "    -0.76 ---                  lunch",
        "no vote: ['eggs']",
    ]
    why = fitted(mixed).explain({"n": 1, "c": "new", "m": "a z", "b": None})
    assert {feature for feature, _ in why.evidence} == {"n", ("m", "a")}
    assert set(why.unseen) == {"c", ("m", "z"), "b"}


def test_an_explanation_orders_equals_by_name_and_caps_its_bars():
    model = MultinomialNB().fit(["a b", "c d"], [0, 1])
    why = model.explain("z b y a")
    assert [word for word, _ in why.evidence] + why.unseen == list("abyz")
    assert str(model.explain("a " * 99)).endswith(" " + "+" * 20 + " a")


@word_models
def test_top_features_are_the_words_that_most_mark_a_label_against_the_rest(make):
    X, y = [list("aab"), list("bc"), list("cd"), list("ae")], list("xyzx")
    estimate, inside = bernoulli if make is BernoulliNB else multinomial, [c == "x" for c in y]
    own, rest = estimate(X, inside, True, 1), estimate(X, inside, False, 1)
    odds = {w: math.log(own[w] / rest[w]) for w in own}
    expected = sorted(odds.items(), key=lambda item: (-own[item[0]] * item[1], item[0]))
    assert close(make().fit(X, y).top_features("x"), expected)
    assert close(make().fit(X, y).top_features("x", 2), expected[:2])


def test_a_top_feature_is_common_in_its_class_as_well_as_rare_elsewhere():
    model = MultinomialNB().fit([{"car": 90, "smith": 30}, {"car": 3, "cat": 117}], [0, 1])
    (first, first_odds), (second, second_odds) = model.top_features(0, 2)
    assert (first, second) == ("car", "smith") and first_odds < second_odds


def test_a_mixed_models_words_can_be_ranked_and_each_column_pruned():
    model, (X, y) = fitted(mixed), EXAMPLES[mixed]
    before = model.parameters(0.5)
    assert model.top_features(0.5, 1) == [(("b", "a"), approx(math.log(3 / 4 * 3)))]
    after = model.prune(1).partial_fit(X, y).parameters(0.5)
    assert len(after["m"]) == len(after["b"]) == 1 and after["n"] == approx(before["n"])
    assert list(after["c"]) == list(before["c"]) and model.score(X, y) == 1
    table = MixedNB({"n": GaussianNB()}).fit(X, y)
    refused(table, lambda: table.prune(1), "no column of words")


def test_a_printed_explanation_fits_a_screen_and_still_adds_up():
    words = [f"w{i}" for i in range(40)]
    model = MultinomialNB().fit([words, ["other"] * 99], [0, 1])
    why = model.explain(words + [f"new{i}" for i in range(99)])
    lines = str(why).splitlines()
    assert len(lines) == 16 and max(map(len, lines)) < 120 and lines[-2].endswith("(28 more)")
    assert float(lines[-2].split()[0]) == approx(28 * why.evidence[0][1], abs=0.01)
    assert (len(why.evidence), len(why.unseen)) == (40, 99)


def test_a_printed_explanation_shows_cells_and_keeps_each_to_its_line():
    model = MixedNB({"n": GaussianNB(), "c": CategoricalNB(), "m": MultinomialNB()})
    model.fit([{"n": 1, "c": "a\nb", "m": "hi"}, {"n": 3, "c": "q", "m": "ho"}], [0, 1])
    lines = str(model.explain({"n": "1", "c": "a\nb", "m": "hi"})).splitlines()
    assert sorted(line[31:] for line in lines[2:]) == ["c = 'a\\nb'", "m: hi", "n = 1"]


@pytest.mark.parametrize(
    "call",
    [
        "MultinomialNB()",
        "BernoulliNB(alpha=0.5, features='rich', priors={'a': 1}, unseen='smooth')",
        "ComplementNB(features='letters')",
        "CategoricalNB(beta=2, bins=[1, 2.5])",
        "MixedNB()",
        "MixedNB(columns={'n': GaussianNB(var_smoothing=0.1)}, priors='uniform')",
    ],
)
def test_repr_is_the_call_that_makes_the_model(call):
    assert repr(eval(call)) == repr(NaiveBayes.from_dict(eval(call).to_dict())) == call


def test_top_features_gives_ten_words_by_default():
    assert len(MultinomialNB().fit([list("abcdefghijkl")], [0]).top_features(0)) == 10


def test_top_features_without_smoothing_are_never_nan():
    model = MultinomialNB(0).fit([[1, 0, 0], [0, 1, 0]], ["a", "b"])
    assert model.top_features("a") == [(0, inf), (1, -inf)]


@word_models
@given(datasets(tokens), st.integers(0, 6))
def test_pruning_keeps_the_most_informative_words_as_if_no_other_had_occurred(make, dataset, n):
    X, y = dataset

    def information(word):
        each = [[word in x] if make is BernoulliNB else [w == word for w in x] for x in X]
        events = [(event, label) for some, label in zip(each, y) for event in some]
        return entropy(e for e, _ in events) + entropy(c for _, c in events) - entropy(events)

    vocabulary = sorted({w for x in X for w in x})
    kept = sorted(vocabulary, key=lambda word: -round(information(word), 10))[:n]
    expected = make().fit([[w for w in x if w in kept] for x in X], y)
    assert close(knowledge(make().fit(X, y).prune(n)), knowledge(expected))


def entropy(events):
    counts = Counter(events).values()
    return -sum(n / sum(counts) * math.log(n / sum(counts)) for n in counts)


def test_pruning_copes_with_a_class_too_light_to_change_a_sum():
    model = MultinomialNB().fit(["a", "b"], [0, 1], [1, 1e-20])
    assert len(model.prune(1).parameters(0)) == 1


def test_a_model_whose_kept_words_are_all_forgotten_can_be_pruned_again():
    model = MultinomialNB().fit(["a a", "b b", "c", "c"], [0, 1, 0, 1]).prune(2)
    assert model.forget(["a a", "b b"], [0, 1]).prune(1).parameters(0) == {"a": 1}


def test_a_pruned_vocabulary_is_closed_until_the_next_fit():
    model = NaiveBayes.from_dict(MultinomialNB().fit(*MAIL).prune(2).to_dict())
    kept = list(model.parameters("ham"))
    assert list(model.learn_one("now win brand new", "ham").parameters("ham")) == kept
    assert list(model.forget(*MAIL).parameters("ham")) == kept
    model.forget(["now win brand new"], ["ham"])
    assert list(NaiveBayes.from_dict(model.to_dict()).learn_one("x", 0).parameters(0)) == kept
    assert list(model.fit(["brand new"], [0]).parameters(0)) == ["brand", "new"]


def test_fractional_weights_cancel_when_forgotten():
    for order in [0.1, 0.2], [0.2, 0.1], [0.3]:
        model = MultinomialNB().fit(*MAIL)
        model.partial_fit(["odd"] * 2, ["ham"] * 2, sample_weight=[0.1, 0.2])
        for weight in order:
            model.forget(["odd"], ["ham"], sample_weight=[weight])
        assert same(model, MultinomialNB().fit(*MAIL))


def test_whole_counts_never_cancel_by_rounding():
    model = MultinomialNB(0).fit([{"a": 1e12}, {"a": 1, "b": 1}], [0, 0])
    assert model.forget([{"a": 1e12}], [0]).parameters(0) == {"a": 0.5, "b": 0.5}


def noisy_mail(n, seed):
    """Texts that say one weak thing many times over, which makes naive Bayes too sure."""
    rng = random.Random(seed)
    y = [rng.randrange(2) for _ in range(n)]
    return ["ab"[label ^ (rng.random() < 0.2)].center(3) * rng.randint(5, 9) for label in y], y


def test_calibration_finds_the_least_log_loss_and_changes_no_label():
    model, (X, y) = MultinomialNB().fit(*noisy_mail(200, 0)), noisy_mail(200, 1)
    before = model.predict(X), model.predict_joint_log_proba(X)

    def loss(s):
        softened = NaiveBayes.from_dict(dict(model.to_dict(), calibration=s))
        return -fmean(row[label] for row, label in zip(softened.predict_log_proba(X), y))

    s = model.calibrate(X, y).to_dict()["calibration"]
    assert loss(s) < 0.6 < 1 < loss(None)
    assert all(loss(s) <= loss(max(1, s * factor)) for factor in (0.1, 0.5, 0.99, 1.01, 2, 10))
    assert (model.predict(X), model.predict_joint_log_proba(X)) == before


@pytest.mark.parametrize(
    "make, x, n",
    [
        (MultinomialNB, "win win cash eggs", 3),
        (MultinomialNB, {"win": 2.5}, 2.5),
        (MultinomialNB, "eggs", 1),
        (ComplementNB, "win cash", 2),
        (BernoulliNB, "win eggs", 9),
        (CategoricalNB, ["p", 2], 2),
        (CategoricalNB, ["p", 9], 1),
        (GaussianNB, [3, 7], 2),
        (GaussianNB, [3, None], 1),
        (mixed, {"n": 3, "c": "q", "m": "a b z", "b": "a"}, 7),
        (mixed, {"n": None, "c": "q", "m": "a", "b": None}, 2),
    ],
)
@pytest.mark.parametrize("s", [0.5, 100])
def test_calibration_scales_the_scores_by_s_over_n_and_only_softens(make, x, n, s):
    model = NaiveBayes.from_dict(dict(fitted(make).to_dict(), calibration=s))
    a, b = model.predict_joint_log_proba([x])[0]
    assert p_first(model, x) == approx(1 / (1 + math.exp((b - a) * min(1, s / n))))


def test_calibration_passes_over_a_sample_whose_label_is_impossible():
    model, (X, y) = MultinomialNB(0).fit(["a a b c", "a b b"], [0, 1]), noisy_mail(50, 1)
    expected = model.calibrate(X, y).to_dict()
    assert model.calibrate([*X, "c"], [*y, 1]).to_dict() == expected


def test_fit_and_merge_drop_the_calibration_and_the_rest_keep_it():
    X, y = noisy_mail(50, 0)
    model = MultinomialNB().fit(X, y).calibrate(X, y)
    s = model.to_dict()["calibration"]
    assert model.partial_fit(X, y).forget(X, y).prune(2).to_dict()["calibration"] == s
    assert model.merge(model).to_dict()["calibration"] is None
    assert model.fit(X, y).to_dict()["calibration"] is None


@every_model
def test_threads_on_a_cold_model_get_the_single_threaded_answers(make):
    X = EXAMPLES[make][0] * 5
    expected, results, start = fitted(make).predict_proba(X), [], threading.Barrier(6)
    cold = [fitted(make) for _ in range(15)]

    def work():
        for model in cold:
            start.wait(10)
            results.append(model.predict_proba(X))

    threads, interval = [threading.Thread(target=work) for _ in range(6)], sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    sys.setswitchinterval(interval)
    assert results == [expected] * 90


class Life(RuleBasedStateMachine):
    """Whatever happens to a model, it equals a fresh fit on what it should remember."""

    @initialize(make=st.sampled_from(list(SAMPLES)), data=st.data())
    def start(self, make, data):
        self.make, self.samples, self.kept = make, SAMPLES[make], None
        self.memory = list(zip(*data.draw(datasets(self.samples, 3))))
        self.model = make().fit(*zip(*self.memory))
        self.questions = [data.draw(self.samples) for _ in range(2)]

    @rule(data=st.data(), merge=st.booleans())
    def learn(self, data, merge):
        X, y = data.draw(datasets(self.samples, 3))
        if not merge:
            self.model.partial_fit(X, y)
        elif self.kept is None:
            self.model = self.model.merge(copy.deepcopy(self.model).fit(X, y))
        else:
            other = copy.deepcopy(self.model).fit(X, y)
            return refused(self.model, lambda: self.model.merge(other), "closed")
        self.memory += zip(X, y)

    @precondition(lambda self: len(self.memory) > 1 and self.make not in (GaussianNB, mixed))
    @rule(i=st.integers(0, 99))
    def forget(self, i):
        x, label = self.memory.pop(i % len(self.memory))
        self.model.forget([x], [label])

    @precondition(lambda self: self.make in WORD_MODELS)
    @rule(n=st.integers(1, 4))
    def prune(self, n):
        self.kept = list(self.model.prune(n).parameters(self.model.classes_[0]))

    @rule()
    def save_and_load(self):
        self.model = NaiveBayes.from_dict(json.loads(json.dumps(self.model.to_dict())))

    @rule(value=alphas)
    def change_a_setting(self, value):
        model = self.model.columns["m"] if isinstance(self.model, MixedNB) else self.model
        setattr(model, "var_smoothing" if self.make is GaussianNB else "alpha", value)

    @rule(method=st.sampled_from(["fit", "partial_fit", "forget", "calibrate"]))
    def fail(self, method):
        x, label = self.memory[0]
        refused(self.model, lambda: getattr(self.model, method)([x, 7], [label] * 2), "sample 1")

    @invariant()
    def equals_a_fresh_fit(self):
        X, y = zip(*self.memory)
        questions = self.questions
        if self.kept is not None:  # A closed vocabulary is the same thing as a vector of counts.
            X, questions = [
                [[x.split().count(w) for w in self.kept] for x in texts] for texts in (X, questions)
            ]
        fresh = copy.deepcopy(self.model).fit(X, y)
        assert self.model.classes_ == fresh.classes_
        assert close(
            self.model.predict_joint_log_proba(self.questions),
            fresh.predict_joint_log_proba(questions),
        )


TestLife = Life.TestCase
TestLife.settings = settings(max_examples=80, stateful_step_count=15)


# ==== Contract: a change takes full effect or none ================================================


def stopped_at(line, error, change):
    """Run a change, raising at the nth line of the module that it reaches. Say if it got there."""
    reached = 0

    def trace(frame, event, _):
        nonlocal reached
        if frame.f_code.co_filename != str(MODULE):
            return None
        reached += event == "line"
        if event == "line" and reached == line:
            raise error
        return trace

    sys.settrace(trace)
    try:
        change()
    except error:
        pass
    finally:
        sys.settrace(None)
    return reached >= line


def state(model, X):
    return model.to_dict(), model.classes_ and model.predict_proba(X), repr(model)


def novel(make):
    """A sample with new words, categories and numbers."""
    row = {"n": 9, "c": "new", "m": "a new", "b": "c new"}
    return {CategoricalNB: ["new", 1], GaussianNB: [3, 3], mixed: row, mixed_counts: row}.get(
        make, "win something new"
    )


CHANGES = {
    "fit": lambda m, X, y, x: m.fit([x, X[0]], y[:2]),
    "learn_one": lambda m, X, y, x: m.learn_one(x, y[0]),
    "learn_one of a new class": lambda m, X, y, x: m.learn_one(x, y[0] * 2 + y[-1] * 2),
    "partial_fit": lambda m, X, y, x: m.partial_fit([x, X[0]], y[1:3], sample_weight=[0.3, 1]),
    "forget": lambda m, X, y, x: m.forget(X[:1], y[:1]),
    "forget all": lambda m, X, y, x: m.forget(X, y),
    "prune": lambda m, X, y, x: m.prune(2),
    "calibrate": lambda m, X, y, x: m.calibrate(X[:1], y[:1]),
}


@pytest.fixture
def untraced_searches(monkeypatch):
    """These searches change only a tally that no model holds yet, and run to millions of lines."""

    def untraced(search, *arguments):
        trace = sys.gettrace()
        sys.settrace(None)
        try:
            return search(*arguments)
        finally:
            sys.settrace(trace)

    for name in "_tune", "_best_softness", "_choose_weights":
        monkeypatch.setattr(naive_bayes, name, partial(untraced, getattr(naive_bayes, name)))


def assert_all_or_nothing(model, change, X):
    def fresh():
        twin = copy.deepcopy(model)
        twin.predict(X)  # so that there are caches to go stale
        return twin

    before, after = state(fresh(), X), state(change(fresh()), X)
    assert not close(before, after)
    outcomes = set()
    for line in range(1, 10**6):
        twin = fresh()
        error = MemoryError if line % 2 else KeyboardInterrupt
        stopped = stopped_at(line, error, partial(change, twin))
        outcome = state(twin, X)
        assert close(outcome, before) or close(outcome, after), line
        outcomes.add(close(outcome, after))
        if not stopped:
            break
    assert outcomes == {False, True}


def applies(make, name):
    if name.startswith("forget"):
        return make not in (GaussianNB, mixed)
    return name != "prune" or make not in (GaussianNB, CategoricalNB)


@pytest.mark.parametrize(
    "make, name", [(make, name) for make in SAMPLES for name in CHANGES if applies(make, name)]
)
@pytest.mark.usefixtures("untraced_searches")
def test_a_change_stopped_at_any_line_leaves_the_model_as_before_or_after(make, name):
    X, y = EXAMPLES[make]
    assert_all_or_nothing(fitted(make), lambda m: CHANGES[name](m, X, y, novel(make)), X)


def test_a_columns_first_vector_is_learnt_wholly_or_not_at_all():
    model = MixedNB({0: BernoulliNB()}).fit([[None]], [0])
    assert_all_or_nothing(model, lambda m: m.learn_one([[0, 1, 0]], 1), [[None]])


@pytest.mark.parametrize("make", [MultinomialNB, mixed])
@pytest.mark.usefixtures("untraced_searches")
def test_tuning_changes_settings_and_counts_together(make):
    y = [0, 1] * 25
    X = [f"{'ab'[i % 2]} w{i}" for i in range(50)]
    if make is mixed:
        X = [{"n": i, "c": "pq"[i % 2], "m": text, "b": text} for i, text in enumerate(X)]
    model = make().fit(X[:2], y[:2])
    for each in getattr(model, "columns", {"": model}).values():
        each.alpha = 7
    assert_all_or_nothing(model, lambda m: m.tune(X, y), X[:2])


def test_a_roll_back_that_is_itself_stopped_is_finished_by_the_next_call():
    def bad_forget(model):
        with pytest.raises(ValueError, match="lottery"):
            model.forget(["win cash lottery", "lunch"][::-1], ["spam", "ham"][::-1])

    before = state(fitted(BernoulliNB), MAIL[0])
    for line in range(1, 10**6):
        model = fitted(BernoulliNB)
        stopped = stopped_at(line, KeyboardInterrupt, partial(bad_forget, model))
        assert state(model, MAIL[0]) == before
        if not stopped:
            break


@pytest.mark.parametrize("make", [MultinomialNB, BernoulliNB, CategoricalNB])
def test_an_update_copies_nothing_in_proportion_to_the_vocabulary(make):
    model = make().fit([[f"w{i}"] for i in range(20_000)], [0, 1] * 10_000)
    model.forget([["w0"]], [0])
    tracemalloc.start()
    model.forget([["w2"]], [0]).partial_fit([["w4"]], [0]).learn_one(["w6"], 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000


@every_model
def test_a_shallow_copy_learns_apart_from_its_original(make):
    model, (X, y) = fitted(make), EXAMPLES[make]
    twin = copy.copy(model).learn_one(novel(make), y[0])
    if make not in (GaussianNB, mixed):
        copy.copy(model).forget(X, y)
    assert model.to_dict() == fitted(make).to_dict() != twin.to_dict()


# ==== Contract: features, tuning and choosing columns =============================================


def features_of(text, features):
    return set(MultinomialNB(features=features).fit([text], [0]).parameters(0))


def test_rich_features_are_tokens_pairs_stems_lengths_and_signs():
    assert features_of("Winners! winners 0123456789012 €", "rich") == {
        "winners",
        "0123456789012",
        "winners winners",
        "winners 0123456789012",
        "winne*",
        "01234*",
        "(12 digits)",
        "!",
        "€",
    }
    assert features_of("免费！", "rich") == {"免", "费", "免费", "免 费", "费 免费", "!"}
    assert "prize*" not in features_of("prize", "rich")


def test_letter_features_are_runs_of_one_to_four_within_a_token():
    expected = {word[i:j] for word in (" abc ", " d ") for i in range(5) for j in range(i, i + 5)}
    assert features_of("ABC, d", "letters") == expected - {""}


@pytest.mark.parametrize("features", ["rich", "letters"])
@word_models
def test_features_count_once_each_are_saved_and_leave_tokens_alone(make, features):
    model = make(features=features).fit(["ab ab ab"] * 9 + ["c"], [0] * 9 + [1])
    assert set(model.to_dict()["columns"][0]["classes"][0][1]) == {9}
    assert NaiveBayes.from_dict(model.to_dict()).features == features
    X, y = [["a", "a", "b"], ["winners"]], [0, 1]
    assert knowledge(make(features=features).fit(X, y)) == knowledge(make().fit(X, y))


def test_features_cannot_change_once_text_is_learnt():
    model, from_tokens = fitted(MultinomialNB), token_lists()
    model.features = from_tokens.features = "rich"
    for call in lambda: model.predict(["a"]), lambda: model.learn_one("a", "ham"), model.to_dict:
        with pytest.raises(ValueError, match="fit again"):
            call()
    assert "win*" not in copy.deepcopy(model).fit(*MAIL).parameters("ham")
    assert from_tokens.predict([["a"]]) == [0]


def topics(n, seed=0):
    """Rows in three classes, with a text, a category and a number that each give a hint."""
    rng = random.Random(seed)
    y = [rng.randrange(3) for _ in range(n)]
    return [
        {
            "text": " ".join(f"w{rng.randrange(150) + 40 * c}" for _ in range(4)),
            "kind": "abcdefgh"[c + rng.randrange(6)],
            "size": rng.gauss(c, 1 + c),
        }
        for c in y
    ], y


ALPHAS = [1, 0.3, 0.1, 0.03, 0.01]


def log_loss(model, X, y):
    return -sum(row[label] for row, label in zip(model.predict_log_proba(X), y))


@pytest.mark.parametrize(
    "make, sample, name, grid",
    [
        *[(make, lambda row: row["text"], "alpha", ALPHAS) for make in WORD_MODELS],
        (CategoricalNB, lambda row: row["text"].split(), "alpha", ALPHAS),
        (GaussianNB, lambda row: [row["size"]], "var_smoothing", [1e-6, 1e-3, 0.01, 0.1, 0.3, 1]),
    ],
)
def test_tune_is_fit_with_the_setting_of_least_calibrated_loss(make, sample, name, grid):
    y = sorted([0, 1, 2] * 100)
    rows = [row for label in range(3) for row in of_class(*topics(400), label)[:100]]
    X = list(map(sample, rows))
    held = [i % 5 == 4 for i in range(len(y))]
    rest, held_out = [
        list(zip(*[(x, c) for x, c, h in zip(X, y, held) if h == side])) for side in (False, True)
    ]
    trials = [make(**{name: value}).fit(*rest).calibrate(*held_out) for value in grid]
    unweighted = {each: make.from_dict(dict(each.to_dict(), weights=None)) for each in trials}
    best = min(trials, key=lambda trial: round(log_loss(unweighted[trial], *held_out), 9))
    model = make(**{name: 7}).tune(iter(X), iter(y))
    assert getattr(model, name) == getattr(best, name)
    assert close(knowledge(model), knowledge(make(**{name: getattr(best, name)}).fit(X, y)))
    assert model.to_dict()["calibration"] == approx(best.to_dict()["calibration"])
    assert model.weights_ == approx(best.weights_, rel=0.01)


def weak_texts(y, seed=0):
    """Texts of twelve words, each a faint hint that is given twice."""
    rng = random.Random(seed)
    return [" ".join([f"w{rng.randrange(600) + 150 * c}" for _ in range(6)] * 2) for c in y]


def test_copies_of_a_sample_do_not_leak_into_the_held_out_part():
    y = [0, 1] * 150
    X, questions = weak_texts(y), weak_texts(y, 1)
    once, twice = MultinomialNB().tune(X, y), MultinomialNB().tune(X + X[::-1], y + y[::-1])
    assert log_loss(twice, questions, y) < 1.1 * log_loss(once, questions, y)


def test_a_rare_class_is_heard_however_large_the_other():
    y = [0] * 30_000 + [1] * 25
    X = [f"w{i % 2000} v{i // 2000}" for i in range(30_000)] + [f"win w{i}" for i in range(25)]
    assert MultinomialNB().fit(X, y).predict_one("win v1") == 0
    assert MultinomialNB().tune(X, y).predict_one("win v1") == 1


def test_each_class_weighs_in_the_loss_as_much_as_its_prior():
    y = [0] * 1000 + [1] * 50
    X, even = weak_texts(y), [0, 1] * 200
    fair = MultinomialNB(priors="uniform").tune(X, y)
    learnt = MultinomialNB().tune(X, y)
    learnt.priors = "uniform"
    assert log_loss(fair, weak_texts(even, 1), even) < log_loss(learnt, weak_texts(even, 1), even)


def test_a_model_tuned_on_noise_can_still_become_sure():
    y = [0, 1] * 30
    hints = ["a a", "b b"] * 4 + ["b b", "a a"]  # Each fifth pair, which is held out, misleads.
    X = [f"{hints[i % 10]} w{i}" for i in range(60)]
    model = MultinomialNB().tune(X, y)
    assert model.to_dict()["calibration"] == 1
    assert p_first(model.partial_fit(["c c", "d d"] * 99, [0, 1] * 99), "c") > 0.99


def test_a_tuned_bernoulli_grows_no_less_sure_as_it_learns_new_words():
    y = [0, 1] * 150
    model = BernoulliNB().tune(weak_texts(y), y)
    assert 500 < model.to_dict()["columns"][0]["terms"] <= len(model.parameters(0))
    before = p_first(model, "w1 w2 w3")
    model.partial_fit([[f"new{i}" for i in range(5000)]] * 2, [0, 1], sample_weight=[1e-9] * 2)
    for twin in model, copy.copy(model):
        assert p_first(twin, "w1 w2 w3") == approx(before) != approx(0.5, abs=1e-3)


@every_model
def test_tune_on_too_few_samples_is_fit(make):
    assert make().tune(*EXAMPLES[make]).to_dict() == fitted(make).to_dict()


def test_tune_gives_each_kind_of_column_one_value_and_leaves_the_given_models_alone():
    rows, y = topics(300)
    rows = [dict(row, again=row["text"]) for row in rows]
    given = {"text": MultinomialNB(5), "again": MultinomialNB(6), "size": GaussianNB()}
    model = MixedNB(given).tune(rows, y)
    assert (given["text"].alpha, given["again"].alpha) == (5, 6)
    assert model.columns["text"].alpha == model.columns_["again"].alpha <= 1
    assert close(knowledge(model), knowledge(MixedNB(model.columns_).fit(rows, y)))


@pytest.mark.parametrize("distinct", [3, 100])  # With 100, the odd one out is held out.
def test_tune_takes_whatever_fit_takes_wherever_it_stands(distinct):
    X, y = [[i % distinct] for i in range(100)], [i % 2 for i in range(100)]
    X[8] = ["more"]
    assert "more" in CategoricalNB().tune(X, y).parameters(0)[0]


def test_tune_names_a_bad_sample_by_its_place_in_x():
    rows, y = topics(100)
    for i in range(90, 100):
        X = [[row["size"]] for row in rows]
        X[i] = ["bad"]
        model = fitted(GaussianNB)
        refused(model, partial(model.tune, X, y), f"sample {i}:")


def flags(n, seed=0):
    """Six flags, each of which equals the label three times in four."""
    rng, y = random.Random(seed), [0, 1] * (n // 2)
    return [[label ^ (rng.random() < 0.25) for _ in range(6)] for label in y], y


def echoes(n, seed=0):
    """One weak measurement given three times, with 2% of positives."""
    rng, y = random.Random(seed), [int(i % 50 == 0) for i in range(n)]
    return [[rng.gauss(1.5 * label, 1)] * 3 for label in y], y


def chorus(n, seed=0):
    """A weak measurement given eight times, and a good one given once."""
    rng, y = random.Random(seed), [0, 1] * (n // 2)
    return [[rng.gauss(label / 2, 1)] * 8 + [rng.gauss(2 * label, 1)] for label in y], y


def prices(n, seed=0):
    """Skewed amounts in three classes, of which some are missing."""
    rng, y = random.Random(seed), [i % 7 % 3 for i in range(n)]
    return [[rng.lognormvariate(c, 1) if rng.random() < 0.8 else None for _ in "abc"] for c in y], y


@pytest.mark.parametrize("table", [flags, echoes, chorus, prices])
@settings(max_examples=2)
@given(st.integers(0, 99))
def test_tune_is_not_much_worse_than_fit(table, seed):
    fit, tuned = MixedNB().fit(*table(1500, seed)), MixedNB().tune(*table(1500, seed))
    new = table(1000, seed + 100)
    assert log_loss(tuned, *new) < 1.2 * log_loss(fit, *new)
    assert tuned.score(*new) > fit.score(*new) - 0.02


def test_rows_that_repeat_by_nature_keep_their_true_probability():
    assert CategoricalNB().tune(*flags(5000)).predict_proba_one([1] * 6)[1] > 0.995  # 729/730


def test_a_held_out_sample_counts_as_often_as_it_occurs():
    y = [0, 1] * 50
    X = [f"{'ab'[c ^ (i % 20 > 17)] * 2} {'xy'[c ^ (i % 20 > 17)]} w{i}" for i, c in enumerate(y)]
    right = [i for i in range(100) if i % 20 <= 17] * 20  # Half of those held out mislead.
    often = MultinomialNB().tune(X + [X[i] for i in right], y + [y[i] for i in right])
    assert p_first(MultinomialNB().tune(X, y), "aa x") < 0.99 < p_first(often, "aa x")


def test_with_a_rare_class_and_a_repeated_column_tune_beats_the_prior():
    X, y = echoes(5000, 1)
    assert log_loss(MixedNB().tune(*echoes(10_000)), X, y) / len(y) < 0.085 < entropy(y)


def test_columns_that_repeat_each_other_count_for_less():
    model, new = GaussianNB().tune(*chorus(2000)), chorus(2000, 1)
    assert list(model.weights_) == list(range(9)) and model.weights_[8] > 4 * model.weights_[0]
    assert model.score(*new) > 0.83 > 0.75 > GaussianNB().fit(*chorus(2000)).score(*new)


def test_the_weights_have_the_least_loss_and_none_counts_for_more_than_in_plain_naive_bayes():
    X, y = chorus(300, 1)
    saved = GaussianNB().fit(*chorus(300)).calibrate(X, y).to_dict()
    best, softening = saved["weights"], min(1, saved["calibration"] / 9)

    def loss(weights):
        model = NaiveBayes.from_dict(dict(saved, weights=weights))
        return log_loss(model, X, y) + 1.5 * sum(math.log(w) ** 2 for w in weights)

    assert max(best[1:]) * softening == approx(1)
    for j, factor in product(range(10), [0.8, 1.25]):
        if j == 0 or best[j] * factor * softening <= 1:
            assert loss(best) < loss(replaced(best, [j], best[j] * factor))


@pytest.mark.parametrize("make", [CategoricalNB, GaussianNB, mixed, mixed_counts])
@given(st.data())
def test_each_weight_multiplies_its_own_term_in_every_answer(make, data):
    model, x = make().fit(*data.draw(datasets(SAMPLES[make]))), data.draw(SAMPLES[make])
    saved = model.to_dict()
    weights = [data.draw(st.sampled_from([0.1, 1, 30])) for _ in [0, *saved["columns"]]]
    saved.update(weights=weights, calibration=1e9)
    plain, values = Classifier.from_dict(model.to_dict()), values_of(x, saved)
    scores = [
        weights[0] * math.log(model.prior(y))
        + sum(
            w * likelihood.log_likelihood(value, y)
            for w, likelihood, value in zip(weights[1:], plain.likelihoods, values)
            if value is not None
        )
        for y in model.classes_
    ]
    model = NaiveBayes.from_dict(saved)
    assert close(model.predict_joint_log_proba([x]), [scores])
    assert close(FIRST_PART.Classifier.from_dict(saved).scores(values), scores)
    assert close(model.predict_proba_one(x), Classifier.from_dict(saved).posterior(values))
    why, (*_, second, first) = model.explain(x), sorted(scores * (1 + (len(scores) == 1)))
    assert why.label == model.predict([x])[0] == Classifier.from_dict(saved).predict(values)
    assert why.baseline + sum(odds for _, odds in why.evidence) == approx(first - second, abs=1e-6)


def test_weights_last_as_long_as_the_calibration():
    X, y = topics(300)
    model = MixedNB({"text": MultinomialNB(), "kind": CategoricalNB()}).tune(X, y)
    weights, even = model.weights_, {"text": 1, "kind": 1}
    assert weights.keys() == even.keys() and weights != even
    model.learn_one(X[0], 9).partial_fit(X, y).forget(X, y).prune(50)
    assert model.weights_ == copy.copy(model).weights_ == weights
    assert model.calibrate(X, y).weights_ == model.calibrate(X, y).weights_ != weights
    assert model.merge(model).weights_ == model.fit(X, y).weights_ == even


def test_neither_a_word_model_nor_a_lone_column_is_weighted():
    X, y = topics(300)
    words = MultinomialNB().tune([row["text"] for row in X], y)
    assert words.weights_ == MixedNB().weights_ == {} and words.to_dict()["weights"] is None
    assert MixedNB({"size": GaussianNB()}).tune(X, y).to_dict()["weights"] is None


def test_an_impossible_class_does_not_spoil_the_weights():
    X, y = flags(200)
    model = CategoricalNB(0).fit([*X, [2] * 6], [*y, -1]).calibrate(X, y)
    assert model.weights_ == approx(CategoricalNB(0).fit(X, y).calibrate(X, y).weights_, rel=0.01)


def chosen(cells):
    model = MixedNB().fit([{"c": cell} for cell in cells], [f"y{i % 2}" for i in range(len(cells))])
    return type(model.columns_["c"])


@pytest.mark.parametrize(
    "cells, kind",
    [
        ([True, False, None, True], CategoricalNB),
        (["0", "1", "NA", "1"], GaussianNB),
        ([23.5], GaussianNB),
        (list(range(31)), GaussianNB),
        (list(range(32)), GaussianNB),
        ([i**9 for i in range(31)], GaussianNB),
        ([i**9 for i in range(32)], CategoricalNB),
        ([i // 2 for i in range(32)], CategoricalNB),
        ([7] * 999, GaussianNB),
        (["Store 1", "Store 2", "Store 3", "Store 1"], CategoricalNB),
        ([f"Room {i % 60}" for i in range(600)], CategoricalNB),
        (["1", "2", "3", "4"] * 24 + ["5+"] * 4, CategoricalNB),
        ([f"paid to shop{letter}" for letter in "abcdefghijklmnopq"] * 9, MultinomialNB),
        ([f"paid to shop{letter}" for letter in "abcdefghijklmnop"] * 9, CategoricalNB),
        ([1, 2, 3], GaussianNB),
        (["1", " 2.5", "-3e2", "", "NA", "?"], GaussianNB),
        (["a b c", "d e", "f", "g h"], MultinomialNB),
        (["很好吃的饭", "送餐太慢了", "味道一般般"], MultinomialNB),
        (["New York", "Los Angeles", "San Jose"] * 3, CategoricalNB),
        (list("abcd"), CategoricalNB),
        (["2", "3", "4", "5more"] * 9, CategoricalNB),
        ([None, "", nan], CategoricalNB),
        ([Decimal(1), Decimal(2), Decimal(3)], GaussianNB),
        (["10.0.0.1", "01.02.2020", "10.0.0.2"], CategoricalNB),
        (["4th", "5th", "6th"] * 9, CategoricalNB),
        (["2026-01-01", "2026-01-02", "2026-01-03"], CategoricalNB),
    ],
)
def test_mixed_chooses_each_columns_model(cells, kind):
    assert chosen(cells) is kind


@pytest.mark.parametrize(
    "cells, cell",
    [
        (["1.5", "2", "#DIV/0!", "7"], "#DIV/0!"),
        ([*map(str, range(90)), *["n.a."] * 9], "n.a."),
        (["900", "1,200", "3,400"], "1,200"),
        (["$5", "$6", "$7"], "$5"),
        (["5%", "6%", "7%"], "5%"),
        (["1,5", "2,5", "3"], "1,5"),
        ([f"CHF {i}.50" for i in range(100)], "CHF "),
        ([f"{i} kg" for i in range(99)] + ["unknown"], " kg"),
        (["1", "-", "3", "-", "5", "-"], "-"),
        (["€ 5", "€ 6", "€ 7"], "€ 5"),
        (["R$5", "R$6", "R$7"], "R$5"),
        (["39.3 mm", "41 mm", "7 mm"], " mm"),
        (["y0", "y1", " y0"], "y0"),
    ],
)
def test_mixed_refuses_a_guess_that_would_be_silently_wrong(cells, cell):
    with pytest.raises(ValueError, match=f"column 'c'.*{re.escape(cell)}.*give MixedNB"):
        chosen(cells)


def bins_of(xs, y):
    """The edges that MixedNB() chooses for a column of numbers, or None for a Gaussian."""
    return getattr(MixedNB().fit([[x] for x in xs], y).columns_[0], "bins", None)


@given(st.lists(st.floats(-1e9, 1e9, width=32) | numbers, min_size=2, max_size=40, unique=True))
def test_edges_lie_between_values_and_leave_no_bin_empty(xs):
    edges = bins_of(xs * 150, [f"y{x > 0}" if i else "first" for i, x in enumerate(xs)] * 150)
    assert not set(edges) & set(xs)
    assert {sum(edge < x for edge in edges) for x in xs} == set(range(len(edges) + 1))
    assert len(xs) > 16 or len(edges) + 1 == len(xs)


def test_where_no_edge_pays_bins_hold_equal_numbers_of_rows_and_print_as_a_call():
    model = MixedNB().fit([{"n": i} for i in [*range(31), 999]], ["a", "b"] * 16)
    assert repr(model.columns_) == "{'n': CategoricalNB(bins=[7.5, 15.5, 23.5])}"
    assert bins_of(range(8000), ["a", "b"] * 4000) == [500 * i - 0.5 for i in range(1, 16)]


@given(st.lists(st.tuples(st.integers(1, 12), st.sets(labels, min_size=1)), min_size=2, max_size=5))
def test_the_edges_that_pay_are_those_of_least_cost(runs):
    classes_at = [classes for length, classes in runs for _ in range(length)]  # at 0, 1, 2...
    size = len(classes_at)

    def cost(low, high):
        shown = [label for classes in classes_at[low:high] for label in classes]
        price = math.log(sum(map(len, classes_at))) + 2 * max(len(set(shown)) - 2, 0)
        return len(shown) * entropy(shown) + price

    @cache
    def least(high):
        return min(least(low) + cost(low, high) for low in range(high)) if high else 0

    by_class = [{x: 1 for x in range(size) if label in classes_at[x]} for label in "xyz"]
    bins = naive_bayes._paying_bins(list(range(size)), list(filter(None, by_class)))
    ends = [values[-1] + 1 for values in bins]
    assert sum(bins, []) == list(range(size))
    assert sum(map(cost, [0, *ends], ends)) == approx(least(size))


def test_copies_of_a_few_rows_buy_no_edge():
    xs, y = [*range(400), 100.25, 100.5], ["a", "b"] * 200 + ["a", "a"]
    assert len(bins_of(xs + xs[-2:] * 9, y + y[-2:] * 9)) <= 13  # which is √(rows a class) − 1


@given(st.sampled_from([200, 5000]), st.integers(5, 12), st.integers(0, 4), st.integers(0, 99))
def test_a_separated_class_is_found_however_rare_and_wherever_it_lies(common, rare, place, seed):
    rng = random.Random(seed)
    bands = [0, 10, 20, 30, 40]
    own = bands.pop(place)
    xs = [rng.choice(bands) + 5 * rng.random() ** 2 for _ in range(common)]
    xs += [own + rng.random() for _ in range(rare)]
    X, y = [[x] for x in xs], ["usual"] * common + ["fault"] * rare
    model = MixedNB().fit(X, y)
    assert model.predict(X[common:]) == y[common:]
    assert model.score(X, y) > 0.99


@pytest.mark.parametrize("method, faults", [("fit", 8), ("tune", 12)])
def test_a_rare_separated_class_is_not_drowned_by_columns_of_noise(method, faults):
    rng, y, new = random.Random(0), ["usual"] * 800 + ["fault"] * faults, ["usual", "fault"] * 100

    def row(label):
        return [rng.random() + 5 * (label == "fault"), *[rng.gauss(0, 1) for _ in range(8)]]

    models = [getattr(MixedNB(), method)(list(map(row, y)), y) for _ in range(5)]
    assert fmean(model.score(map(row, new), new) for model in models) > 0.95


def test_ten_frauds_far_from_990_honest_rows_are_found():
    X = [[x] for x in [*range(990), *range(100_000, 100_010)]]
    model = MixedNB().fit(X, ["ok"] * 990 + ["fraud"] * 10)
    assert model.predict_proba_one([100_005])["fraud"] == approx(0.8, abs=0.01)


@pytest.mark.parametrize("classes, rows", [(10, 16), (300, 17), (40, 160)])
def test_classes_that_do_not_overlap_are_all_told_apart(classes, rows):
    X = [[10**6 * c + i**2] for c in range(classes) for i in [*range(rows - 1), 500]]
    y = [c for c in range(classes) for _ in range(rows)]
    model = MixedNB().fit(X, y)
    assert model.columns_[0].bins and model.score(X, y) == 1


@pytest.mark.parametrize(
    "rows, change, is_bell",
    [
        (149, lambda x, label: x, True),
        (150, lambda x, label: x, False),
        (99, lambda x, label: math.exp(x), False),
        (99, lambda x, label: x * label, False),
    ],
    ids=["a bell", "many rows", "skewed", "a constant class"],
)
def test_few_rows_get_a_gaussian_if_they_are_bell_shaped(rows, change, is_bell):
    bell = [NormalDist().inv_cdf((i + 0.5) / rows) for i in range(rows)]
    xs, y = zip(*[(change(x + label, label), label) for x in bell for label in (0, 1)])
    assert (bins_of(xs, y) is None) == is_bell


def test_a_class_of_one_row_has_no_say_in_the_shape():
    bell = [NormalDist().inv_cdf((i + 0.5) / 99) for i in range(99)]
    assert bins_of([*bell, 50], ["a"] * 99 + ["b"]) is None


def test_the_first_batch_of_a_stream_fixes_no_bins():
    X, y = [[5 * (i // 400) + i % 3] for i in range(1200)], sorted("abc" * 400)
    model = MixedNB().partial_fit(X[:800], y[:800]).partial_fit(X[800:], y[800:])
    assert close(knowledge(model), knowledge(GaussianNB().fit(X, y)))
    assert bins_of(range(999), ["one class"] * 999) is None


def test_a_column_that_has_not_varied_yet_is_heard_when_it_does():
    model = MixedNB().fit([{"v": 0}] * 40, ["ok", "bad"] * 20)
    model.partial_fit([{"v": 1}, {"v": 9}] * 20, ["ok", "bad"] * 20)
    assert model.predict([{"v": 1}, {"v": 9}]) == ["ok", "bad"]


def test_a_constant_column_does_not_stop_a_table_forgetting():
    X, y = [{"n": i % 5, "constant": 0.1} for i in range(40)], ["a", "b"] * 20
    model = MixedNB().fit(X, y)
    assert same(copy.copy(model).forget(X[34:], y[34:]), MixedNB().fit(X[:34], y[:34]))
    refused(model, lambda: model.forget([{"n": 0, "constant": 2}], ["a"]), "'constant'", "never")
    model.learn_one({"n": 0, "constant": 2}, "a")
    refused(model, lambda: model.forget(X[:1], y[:1]), "'constant'", "give this column bins")


@pytest.mark.parametrize("method", ["fit", "tune", "partial_fit"])
@pytest.mark.parametrize("package", ["pandas", "polars"])
def test_a_column_that_its_frame_declares_categorical_is_categories(package, method):
    package, shops, y = pytest.importorskip(package), list(range(60)) * 9, ["a", "b"] * 270
    if package.__name__ == "pandas":
        frame = package.DataFrame({"shop": shops}).astype("category")
    else:
        names = list(map(str, shops))
        types = {"shop": package.Categorical, "again": package.Enum(names[:60])}
        frame = package.DataFrame({"shop": names, "again": names}, types)
    model = getattr(MixedNB(), method)(frame, y)
    assert all(each.bins is None for each in model.columns_.values())
    assert model.score(frame, y) == 1


def test_one_number_cannot_rule_a_class_out():
    X = [["landlord", 900]] * 30 + [["grocer", 20 + 3 * i] for i in range(30)]
    X += [["card", 200 + 37 * i] for i in range(30)]
    model = MixedNB().fit(X, ["rent"] * 30 + ["food"] * 30 + ["card"] * 30)
    assert model.predict_proba_one(["landlord", 910])["rent"] == approx(0.7, abs=0.01)


def test_a_stray_number_does_not_spoil_a_flag_however_it_is_spelt():
    X = [["0"]] * 80 + [["1"]] * 10 + [["70"]] + [["0"]] * 20 + [["1"]] * 10
    model = MixedNB().fit(X, ["no"] * 91 + ["yes"] * 30)
    assert p_first(model, [0]) == approx(0.8, abs=0.01)
    assert p_first(model, ["1.0"]) == p_first(model, ["1"]) < 0.6


def test_numbers_stay_numbers_after_a_first_batch_of_two():
    model = MixedNB().partial_fit([[1.1], [9.3]], ["a", "b"]).partial_fit(*D)
    assert model.predict([[1.7], [6.1]]) == ["a", "b"]


def test_codes_that_alternate_between_classes_are_told_apart():
    X, y = [[code] for code in (10115, 20095, 30159, 40210, 50667, 60311)] * 100, [0, 1] * 300
    assert MixedNB().fit(X, y).score(X, y) == 1


def test_mixed_sees_that_a_column_is_y_though_one_is_text_and_one_a_number():
    with pytest.raises(ValueError, match="'label'.*equals y"):
        MixedNB().fit([{"label": "1.0"}, {"label": "0"}], [1, 0])


def test_chosen_columns_last_until_the_next_fit_and_can_be_passed_back():
    X, y = topics(60)
    model = MixedNB()
    assert model.columns_ == {}
    model.partial_fit(iter(X[:50]), y[:50]).partial_fit(X[50:], y[50:])
    assert model.columns is None
    assert close(knowledge(model), knowledge(MixedNB(model.columns_).fit(X, y)))
    shard = MixedNB(eval(repr(model.columns_))).fit(X, y)
    assert close(knowledge(model.merge(shard)), knowledge(shard.partial_fit(X, y)))
    assert list(NaiveBayes.from_dict(model.to_dict()).fit([["a"], ["b"]], [0, 1]).columns_) == [0]
    for twin in copy.copy(model), MixedNB.from_dict(model.to_dict()), MixedNB().merge(model):
        assert same(twin, model) and same(model.merge(MixedNB()), twin)
    model.columns_["kind"].alpha = 9
    assert "CategoricalNB(alpha=9)" in repr(copy.deepcopy(model))
    assert list(model.fit([["a"], ["b"]], [0, 1]).columns_) == [0]


@pytest.mark.parametrize("package", ["csv", "pandas", "polars", "pyarrow"])
def test_mixed_tunes_straight_from_a_csv_file(package, tmp_path):
    X, y = topics(100)
    X[3]["size"] = X[4]["kind"] = X[5]["text"] = ""
    path = tmp_path / "t.csv"
    path.write_text("text,kind,size\n" + "".join("{text},{kind},{size}\n".format(**x) for x in X))
    if package == "csv":
        rows = csv.DictReader(path.read_text().splitlines())
    else:
        rows = pytest.importorskip("pyarrow.csv" if package == "pyarrow" else package).read_csv(
            path
        )
    assert same(MixedNB().tune(rows, y), MixedNB().tune(X, y))


# ==== Contract: saving ============================================================================

# These must load in every later release. Add to them; never edit them.
FORMAT_1 = [
    (
        """{"format": 1, "settings": {"alpha": 1, "priors": null, "unseen": "ignore", "type":
        "MultinomialNB"}, "labels": ["ham", "spam"], "samples": [1, 1], "columns":
        [{"name": null, "form": "text", "closed": false, "vocabulary": ["hi", "win", "奖"],
        "classes": [[[0], [1], null], [[1, 2], [2, 1], null]]}], "calibration": null}""",
        "win",
        "spam",
        (3 / 6) / (3 / 6 + 1 / 4),
    ),
    (
        """{"format": 1, "settings": {"alpha": 1, "priors": null, "unseen": "ignore", "type":
        "BernoulliNB"}, "labels": [0, 1], "samples": [1, 1], "columns": [{"name": null,
        "form": "text", "closed": true, "vocabulary": ["a"], "classes": [[[0], [1], 1],
        [[], [], 1]]}], "calibration": null}""",
        "a",
        0,
        2 / 3,
    ),
    (
        """{"format": 1, "settings": {"alpha": 1, "type": "ComplementNB"}, "labels": [false, true],
        "samples": [1, 1], "columns": [{"name": null, "form": "vectors of length 2", "closed": true,
        "vocabulary": [0, 1], "classes": [[[0], [2], null], [[1], [1], null]]}],
        "calibration": null}""",
        [1, 0],
        False,
        3 / (3 + 4 / 3),
    ),
    (
        """{"format": 1, "settings": {"alpha": 1, "beta": null, "priors": [["a", 3], ["b", 1]],
        "unseen": "ignore", "type": "CategoricalNB"}, "labels": ["a", "b"], "samples": [1,
        1], "columns": [{"name": 0, "form": "", "closed": false, "vocabulary": [2, "p"],
        "classes": [[[1], [1], null], [[0], [1], null]]}], "calibration": null}""",
        ["p"],
        "a",
        6 / 7,
    ),
    (
        """{"format": 1, "settings": {"var_smoothing": 1e-06, "priors": null, "type": "GaussianNB"},
        "labels": ["a", "b"], "samples": [2, 2], "columns": [{"name": 0, "form": "",
        "closed": false, "vocabulary": [], "classes": [[2.0, 1.5, 0.25], [2.0, 4.5,
        0.25]]}], "calibration": null}""",
        [2.9],
        "a",
        1 / (1 + math.exp(-1.2)),
    ),
    (
        """{"format": 1, "settings": {"columns": [["c", {"alpha": 1, "beta": null, "priors": null,
        "unseen": "ignore", "type": "CategoricalNB"}], ["n", {"var_smoothing": 1e-06,
        "priors": null, "type": "GaussianNB"}]], "priors": null, "type": "MixedNB"},
        "labels": ["a", "b"], "samples": [2, 2], "columns": [{"name": "c", "form": "",
        "closed": false, "vocabulary": ["p", "q"], "classes": [[[0], [2], null], [[1],
        [2], null]]}, {"name": "n", "form": "", "closed": false, "vocabulary": [],
        "classes": [[2.0, 1.5, 0.25], [2.0, 4.5, 0.25]]}], "calibration": 1.0}""",
        {"n": 3, "c": "p"},
        "a",
        1 / (1 + 3**-0.5),
    ),
    (
        """{"format": 1, "settings": {"type": "BernoulliNB", "alpha": 1, "priors": null, "unseen":
        "ignore"}, "labels": ["ham", "spam"], "samples": [2, 3], "columns": [{"name": null, "form":
        "text", "closed": true, "vocabulary": ["at", "cash", "lunch", "win"], "classes": [[[0, 2],
        [1, 1], 2], [[1, 3], [2, 2], 3]]}], "calibration": 1.624041475701853}""",
        "win now",
        "ham",
        0.3437779013844,
    ),
]

FORMAT_2 = [
    (
        """{"format": 2, "settings": {"type": "MixedNB", "columns": [["n", {"type": "GaussianNB",
        "var_smoothing": 1e-06, "priors": null}], ["t", {"type": "MultinomialNB", "alpha": 1,
        "features": "rich", "priors": null, "unseen": "ignore"}]], "priors": null}, "labels": ["a",
        "b"], "samples": [1, 1], "columns": [{"form": "", "closed": false, "vocabulary": [],
        "values": [0.0, 6.0], "classes": [[1, 0.0, 0.0], [1, 6.0, 0.0]], "name": "n"}, {"form":
        "text", "closed": false, "vocabulary": ["!", "?"], "classes": [[[0], [1], null], [[1], [1],
        null]], "name": "t"}], "calibration": null}""",
        {"n": 2.5, "t": "go!"},
        "a",
        1 / (1 + math.exp(-3) / 2),
    ),
    (
        """{"format": 2, "settings": {"type": "BernoulliNB", "alpha": 1, "features": "words",
        "priors": null, "unseen": "ignore"}, "labels": ["ham", "spam"], "samples": [2, 3],
        "columns": [{"form": "text", "closed": true, "vocabulary": ["at", "cash", "lunch", "win"],
        "classes": [[[0, 2], [1, 1], 2], [[1, 3], [2, 2], 3]], "name": null}],
        "calibration": 1.624041475701853}""",
        "win now",
        "ham",
        0.3437779013844,
    ),
]
FORMAT_3 = [
    (
        """{"format": 3, "settings": {"type": "MixedNB", "columns": [["b", {"type": "BernoulliNB",
        "alpha": 1, "features": "words", "priors": null, "unseen": "ignore"}], ["n", {"type":
        "CategoricalNB", "alpha": 1, "beta": null, "bins": [2.5], "priors": null, "unseen":
        "ignore"}]], "priors": null}, "chosen": true, "labels": [0, 1], "samples": [1, 1],
        "columns": [{"name": "b", "form": "text", "closed": false, "vocabulary": ["a"], "classes":
        [[[0], [1], 1], [[], [], 1]], "terms": 3}, {"name": "n", "form": "", "closed": false,
        "vocabulary": [0, 1], "classes": [[[0], [1], null], [[1], [1], null]], "terms": null}],
        "calibration": 2}""",
        {"b": "a", "n": 2},
        0,
        2 / 3,
    )
]
FORMAT_4 = [
    (
        """{"format": 4, "settings": {"type": "CategoricalNB", "alpha": 1, "beta": null, "bins":
        null, "priors": [["a", 2], ["b", 1]], "unseen": "ignore"}, "chosen": false, "labels": ["a",
        "b"], "samples": [1, 1], "columns": [{"name": 0, "form": "", "closed": false, "vocabulary":
        ["p", "q"], "classes": [[[0], [1], null], [[1], [1], null]], "terms": null}, {"name": 1,
        "form": "", "closed": false, "vocabulary": ["p", "q"], "classes": [[[0], [1], null], [[1],
        [1], null]], "terms": null}], "calibration": 1, "weights": [3, 1.5, 0.5]}""",
        ["p", "q"],
        "a",
        4 / 5,
    )
]
# What each release pickled: [(model, sample, its probabilities)], compressed.
PICKLES = [
    """
    eNqdVFtoHFUY3tnd7MaksZhGg3XVbYk0ItZLHnxzQvMwhGn3qVVbCMvZ2ZP9B2fmbOeyaaSBKJhaOdVWj6hP7VNffNAXQxsQ
    bEEflGIfxAfFokGhKIG2SL2C/mfO7K3Z1OjMnplz+7/9v+/7zyxm3zran4qvGTHOBz1iN2i5QuZpIPjQvsgJbY+5NnFKe8Sb
    4uEXxQLuypVD4jjzAjTs7o+7rbW8xZzI9QIxI5fz5al42F7PesSlosSzz9teVfC+OeZX8a+ys8x38RXSI6HgOcthAa2K43yg
    wSxSiRziz4vXMTzjsTnB0wQ39TmRZwG+6779AsVYiwQ4zAQUB5k528PnPItwwWPMEycxNYcEARKL8wjqxJU9eNDMwP1mGu41
    NSiYWmTmlzASktX7cHY7th3YHsBWNDWVhNyZWxJRVCE8HxC37ihkGEO8XWY64rnAYj71RSmq8C1lizh2xSehjbmUeB9x6kCE
    oX+nxOc5ZMF8hYDRiKIhQuQhGySSs2seYglEGkJmxZh6UaaBriHIjeufX/8zZ+hXthegcMcv9JgUf8sUk1m51As73IMc9Ce9
    QfTozqR/VwmGYRuM8G0NaoWYSZHNFh3q1UIoTgi45xUYRf3NlKmZ6ZOwc0H244eZxhu1yCyhJHJGk1vkTFqpA48sJIF4R/Ao
    ygG7S/CYoV9T3OHxEjwJE1FlJo7GnTRm9ePpne88dfCGoX95YeWLU3sLitXgHup7LHIce3OkeH/dpwH1LCpgBO5uMlE11KyZ
    uFqSglLsYEw+nkUnnkMvJTvYJWeewRo4eCu7lucJO0P//a/hn0Y/u9qLJc9LB1vefZWKcqsP/WzoP/z9ydHX1gYUy6EpEtIa
    822r6+h18xxvEzVTyHTASoKwEtHJFNp2XJHVDguu1bH5om0e1M10IHnEvgFDZofbzDqwNSwNB8Vzm3jdRSB9DUxN4chyCBII
    2rQ+LQNuYz3PVmhI5EGRpDAtVQCr02NvTI+dMvRv3GX8XVHSDBgkCgKbeJvWJe9FboX6UpQWhyR7M23ov6lcDP2y6hyTjNLG
    5PC6+fWynOgBmTJSydXqNCF3LCaQqx2QG8jEhxrELwcuYyHYXk0YT3/w6a9nPlw7gaLFQhmT+Yn4MiYLs/GlZLv69oVpe/Yl
    Q7905o+vD9GbSrb8PvsIrW5GM65Z4lbHgUG949ijR5osmKhZPnIQ10CXRFzzxAYi3Ub3keb8tZ66c60iQfer09wscCJk2nKt
    M81zeH5XOtM83ztNV6ivXxsRzsF5WOnG0rqwxuUIAdXXYUMf8WB/dHNrY+o9GJQx78PLPT9ZGNo6H+92Ww1nofqvMevOFCzK
    lYuQ+e+hOL0Me/9PXBQnHPPEL+JZrJqLPEOKWE/LsBzF1fntE+aByx+vGfr3tUMHRk+/itVJd/8DCaT0pw==
    """,
    """
    eNq1Vl1oHFUUnpndbGJ+aKmBxnQJ2yZofbFIkfpHZ2kehjB23/pgQcLdyU3uxPlZZ+ZuGqkQH0Qro2gzovWlffFFX4qgqCBY
    pSKWYim1VKuiUSEogaYPGkWo5947szu7nXQTfyZk9u69556f73znnF3Iv3KpX+LPY9HusM9BZh1PVtE89qNw4CC1AtNxbRNZ
    lQPRYnT309FTIFWYDJBlzYv1tOvZKIh0JezxcQDiMz4/yAfzNXyTjrALWTWCIk39XlgNe6YxCqjH7HXNud4UfBZqnul6fgQe
    MadyBNmgH7N13q+xLzLGYYE6PsYOiJszjuvhiIYFC1WxxS+KW7E8Drt9ZNcszI90Rc/BjuFa1HbYDneXxQHyAT4SgErDcn08
    FR0Le+uugarUQt48V6tArGHeQD4Bfy3qGPCZd1wX/Mg57hxsgvNPQuA5cA7ecyY7mXcpc8KwkO/jJDDmisSc0fN6Qe9h8ely
    8w9XcCwkg0CX3o2F7+wwB4cY7CIbRxWKwj4DWWbVQ4EJjlToplCG6MmwrpAdukwzQK2GAxBDiYdaYhGCF6D3+uq51TWqqd8N
    F0lxyxB+NiJy2D/uMpRt7AQpvpACe/WAidtSxGiVTTzW5QxXKRkSWMmYFGOUMBnhiSM7w9vr2AggkpI7XbKwMxOQ0t6IjD5H
    xuJbwB2ypwXzBMo0xkqSAIYt2QewkvsrlDygqdcEiORB8hB5uEL2E5VWhSxziePx88ldr+179LqmXjrzwRcvP1IUePQdwJ7j
    UssyO8LRInpLNBqJq2RkiyNFhsmOGClG9QZSZFeCSiaNOVczkWKgiKX4lovxUzAsE6w09Y+/tv2y/fPldTELuxmTGhy6LNHC
    0tjjmvrTjbNHX1w5JzAbGEcBnnE902hpOtmotQmncMtXcYAYRJ3AStGKBcTA2i14JQGJjgm45FoUyk/Av5cGSJcQvBS0Pol0
    iQrkX0pUtbFRqJATFbCKNbLLMsVtFEzCStOQHBdWNXVpYuz4xOhdmnrVfveq/f5pAWivhqjvm8jpiGZaMhyoI2/St103INDT
    I23/6U9/P/XOygtNRDvg14g5LNSRRUXba0SilaVksTVZDIpFAx5d0dS1+FC9EB+K/fK29v0stMl7zGS5lBgYbTcgaVLiRrJI
    DOxciA0spQzEGVkXHMgLz4lW7t7LH61cnOaPyNDyq2cmzOlnNPX8qT+/PoxXRYa6D5pH8FTH9DTE0rOLT0i5ym+d/6+6CB+1
    shErbSsy8mWzvMiVCvmq/Z6d3Gsd/eweuZzYz7zpxDc3RETQQCEpVzbMQ6gUstjW3+RUvaYqUBYVyDDIpNStWDy0CRYPJvvX
    miRjMNBGv04aEIrIRfJNpvdKqjtD7+Dus19ITFX1JlWzigxteT1dcvZMVHCMhx2xCoCW/eFvW+rjb1EywtTfIG8mxK2QT1qr
    gayRheZhajK80exis4PMp1ymWHqAzPYyucmOcpRb5p7pOXBgkRsIc6hkRFwHf1GeyW/v1Q9d+GhFU3+YOXxo+8nnWUl+9o/K
    UJdAavZOZunfzSUBekPZhqphdg+IsoKIF5upCRJ15oLUcbT9/5XRGIgjlaTRwvDLidb6cf+yf+K+E5r669GzP97x9uuQR3zP
    38HCY/Q=
    """,
    """
    eNqtlc+LHEUUx+dHT0/vbsZfu6gEXEe8rB7MweO66XUXbaRIe5eEtWamdl9DT/ekf+xmBCGCYgZKcrDEKCj5AzzoQcRT8KIH
    3VVZkCgGIqLmEiOCP/BgfFXVPduzmf0RsGeorn79quq9z/tW9VnjjacnSuo6Jeb4VEC9dbbSon0WC944kfqJF4Rdj/ruknhd
    PPKSeBG9zJWE+n5f91fDqEsTQarcilmC7muxemEk/R67ZQ5eo34PqCBlbq0ymqSRXMiIvDYIbvYiL4xi4XIzDWLGAjR5a0EY
    MZFysw1hjKYBN33aYn4sZMBVoF0cH/fwxng9pt2ez9QrUiEVtLRDP+0G0qKCCmiX4fyGjBrHJexMgou0fZy6g1NProdt2kp9
    GvXV9BXMjNdp0gzCEKMx2jTGOC15Q9OG4JOqi3G/gLnW/DSQeVjq3pRjDT2wqpxrmV8Vc8NpsW32wxSfNzz0sbBt6gWqylzH
    Vq0i0/BpHOvE9J+USJnUiEnqxCKTZIrcQe5k0l6+9cdclg2qkCoxcMAEOUIaTFtGHRmvJSzqYhFSyqfa1PdaEU08TMJN8+I5
    9m9aMrdZwxavyxxlSri0Y2/Pbk3Pbj3r2D/3LvzZu3CZvSqgzI8sh7KIXRYkBdGBKRuLVGGioK5R3/Hiqm2EUScWKUwPYAbX
    hXvhPgb35xKBo0oa8IALs/AgNM/BQ7LyWamHJZMlYvB4zv+UGDKVhajssJQMYR7pwRNuCgtDVnA8jwQWXXgSlhBHI8PR1MJR
    UH6Yn/5gfuYVx74yuPzO4Js/NJSpJRYFYer73oFMRlz3RbJvsQ6Ja6BxqY2SM8u2wT7a14pXMi9AlSy1Qk1i7RYz05C11UDp
    14v6lW8RO5mQ3B3796u/frS1cH2UPzw/JA/LivWV5NjLZ692EPpT1xYund/SrBvLNGFrIep55NgbT3uXc4G30WIJlWdNy1Pn
    D6nSQwHnZSp4uSXGQSclmOUlkWOX2ivwIyWKTYVm0iTl/HGsIMcFOASETwZVjL68ide/5x37mhp1UjOadGgaxx4NDgRU9OSN
    dRqtxN0wTAA/FMI5/v6nf1388PprO2B2dPcWvL0XAng3I5DnTiqO/bdOy7G/0h0tD2fxnt12xs116qf6NB3icBZLeeeuvDOT
    jdDs9oweqUlizqL1hbw2NbjNi/9891znJwT35ifPeKufaXD1E94Z1jmQ2tCt+AXTW0S6f37bWPV20mMPq1kXtscJFeW0Let0
    bq86zf1fhYJLh66QXrJcWBI3Ug830mmx9w7RGyg7aPKDm8kDJFsyhaNuVt25YXnhF6bC+vbj70+yG+859o8P3/31pvUoFpg9
    9h8Z9k0U
    """,
]


@pytest.mark.parametrize("text", PICKLES, ids=["1.1.0", "2.0.0", "3.0.0"])
def test_an_old_pickle_of_every_model_opens_whole_and_goes_on_learning(text):
    pickled = pickle.loads(zlib.decompress(base64.b64decode(text)))
    assert {type(model) for model, _, _ in pickled} == {*LIKELIHOODS, MixedNB}
    for model, x, chances in pickled:
        assert close(model.predict_proba([x]), [chances])
        assert p_first(model.learn_one(x, model.classes_[0]), x) > chances[0]


# A Classifier of every likelihood, as release 3.0.0 pickled it.
PICKLED_CLASSIFIER = """
    eNqtUr1v1DAUP6dp2t7RChBiQsyFoTNIiKsuVEay2v8ARU4wZwvHPuL4pA6VQEiIwf2QMBsDM1MlxNwNVv4ANiYGxAYnBsRL
    Lr2LChtYVmK99/uw33uPw5dPFzr1cj1FxZglKd1lxrtuLKkx4oFghX/hrz3xe37d9aR4yKTgWt83/p5f58DatrIUSueCyjlw
    kcoRp54gF1llGFPeRWKodMHgkGmrSlPhSKcCoxqIUvhagvY8v0iQsS4qdUllgyMBQZB23bHOaGolLXarBL9AEMADa1O4SzfW
    +UiynKlydhXeA8Q5vsrXTv0aTtuLX2qb8Mt/KK8MWKG0lVL8P2G3mNGMs+n78Mn3jcGvnze/EYRPJuff2k9frk6tezEt2VAX
    ImsV+N/Nw5SV1O/AXyjjd2qrZUwt9JyqeSNXx7RITK51yYUaenz7+P2P1+++7rulXFd1btpTkZPtJjIjI+VJ4MKcgSLuT5o5
    WwZJ8MgYxD42sWhMpYWxOwQxRIIj161ISUYL6DPuNMutnVLPZmwK7+o3tRnAOSYhvzNL861KODzieB662yJbfr3FXuAx3gze
    1AtE+pPPBzdgT0XgdlOhW8d/EcL9V48+XIH9zNuUuWhUCF1Aed2SodVonpnmFWtYUmP8c5tu/AZDrS3F
    """


def test_an_old_pickle_of_the_first_part_opens_whole_and_goes_on_learning():
    classifier = pickle.loads(zlib.decompress(base64.b64decode(PICKLED_CLASSIFIER)))
    x = [{"a": 1}] * 3 + ["b", 3.7]
    before = classifier.posterior(x)
    assert close(before, {0: 0.000799050733257685, 1: 0.9992009492667424})
    classifier.learn(x, 0)
    assert classifier.posterior(x)[0] > before[0]


@pytest.mark.parametrize("text, x, label, p", FORMAT_1 + FORMAT_2 + FORMAT_3 + FORMAT_4)
def test_a_file_of_any_format_loads_whole_and_predicts(tmp_path, text, x, label, p):
    (tmp_path / "m.json").write_text(text, encoding="utf-8")
    model = NaiveBayes.load(tmp_path / "m.json")
    assert model.predict_proba_one(x)[label] == approx(p)
    old, new = json.loads(text), model.to_dict()
    assert new["format"] == 4
    for path in places(old):
        if path != ("format",) and not isinstance(found(old, path), (dict, list)):
            assert found(new, path) == found(old, path)
    assert NaiveBayes.from_dict(new).predict_proba_one(x) == model.predict_proba_one(x)


def test_format_1_keeps_padded_categories_and_labels_and_has_no_coarse_column():
    saved = json.loads(FORMAT_1[3][0].replace('[2, "p"]', '[" p", "p "]').replace('"b"', '"a "'))
    model = NaiveBayes.from_dict(saved)
    assert model.classes_ == ["a", "a "] and list(model.parameters("a")[0]) == [" p", "p "]
    assert (p_first(model, ["p "]), p_first(model, [" p"])) == approx((6 / 7, 3 / 5))
    model = NaiveBayes.from_dict(json.loads(FORMAT_1[3][0].replace('"p"', '" p"')))
    assert p_first(model, ["p"]) == p_first(model, [" p"]) == approx(6 / 7)
    assert list(model.learn_one(["p"], "a").parameters("a")[0]) == [2, " p"]
    merged = model.merge(copy.copy(model).fit([["p"]], ["a"]))
    assert merged.parameters("a")[0] == {2: 1 / 5, "p": 4 / 5}
    model = NaiveBayes.from_dict(json.loads(FORMAT_1[4][0]))
    assert model.partial_fit([[0], [9]], ["c", "d"]).parameters("c")[0][1] < 1e-4


@every_model
def test_a_saved_pickled_or_copied_model_is_the_same_model(make, tmp_path):
    X, y = EXAMPLES[make]
    model = make().fit(X, y, [0.1, 1, 2, 0.7, 1][: len(y)])
    cold = pickle.dumps(model)
    expected = model.predict_proba(X)
    assert pickle.dumps(model) == cold
    model.save(tmp_path / "m.json")
    for twin in type(model).load(tmp_path / "m.json"), pickle.loads(cold), copy.deepcopy(model):
        assert close(twin.predict_proba(X), expected)
        assert repr(twin.classes_) == repr(model.classes_)
        assert same(twin, model) and twin.partial_fit(X, y).classes_ == model.classes_
    assert model.predict_proba(X) == expected


def test_categories_and_names_keep_their_types_and_text_is_raw_utf8(tmp_path):
    values = ["1", 2, 2.5, True, "免费🎁", '"\\\n', "\udc80"]
    model = CategoricalNB(priors={0: 1}).fit([{7: v, "7": v} for v in values], [0] * 7)
    model.save(tmp_path / "m.json")
    assert "免费🎁" in (tmp_path / "m.json").read_text(encoding="utf-8")
    assert repr(knowledge(NaiveBayes.load(tmp_path / "m.json"))) == repr(knowledge(model))


def test_a_subclass_loads_and_merges_as_itself_and_another_type_is_refused():
    class Mine(MultinomialNB):
        pass

    model = Mine.from_dict(fitted(MultinomialNB).to_dict())
    assert type(model) is type(model.merge(model)) is Mine
    refused(model, lambda: BernoulliNB.from_dict(model.to_dict()), "MultinomialNB")


def places(data, path=()):
    yield path
    if isinstance(data, (dict, list)):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from places(data[key], (*path, key))


def found(data, path):
    return found(data[path[0]], path[1:]) if path else data


def replaced(data, path, value):
    if not path:
        return value
    data = copy.copy(data)
    data[path[0]] = replaced(data[path[0]], path[1:], value)
    return data


def assert_refused_or_valid(data, X):
    """Return whether the data loaded. If so, it must save, load again and give no NaN."""
    try:
        model = NaiveBayes.from_dict(data)
    except ValueError as error:
        assert re.search("not a saved model|newer naive_bayes", str(error))
        return False
    assert same(
        NaiveBayes.from_dict(json.loads(json.dumps(model.to_dict(), allow_nan=False))), model
    )
    try:
        results = repr([knowledge(model), model.predict_proba(X), model.explain(X[0]).evidence])
    except ValueError:  # The damage may have renamed a column, or made an estimate 0/0.
        return True
    assert not re.search(r"\bnan\b", results)
    return True


@every_model
def test_a_file_with_any_one_value_damaged_is_refused_or_valid(make):
    data = dict(fitted(make).to_dict(), calibration=2.0)
    data["weights"] = [0.5] * (1 + len(data["columns"]))
    damage = [
        None,
        True,
        0,
        -1,
        0.5,
        7,
        1e-320,
        1e303,
        1e308,
        10**400,
        inf,
        nan,
        "",
        "1",
        "text",
        [],
        [[]],
        {},
    ]
    loaded = [
        (path, value)
        for path, value in product(places(data), damage)
        if assert_refused_or_valid(replaced(data, path, value), EXAMPLES[make][0])
    ]
    assert (("calibration",), 7) in loaded and (("calibration",), None) in loaded
    assert not [path for path, value in loaded if path[0] == "samples" and value in (-1, "", inf)]


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)


@every_model
@given(st.data(), json_values)
def test_a_file_with_arbitrary_json_in_it_is_refused_or_valid(make, data, value):
    saved = fitted(make).to_dict()
    assert assert_refused_or_valid(saved, EXAMPLES[make][0])
    path = data.draw(st.sampled_from(list(places(saved))))
    assert_refused_or_valid(replaced(saved, path, value), EXAMPLES[make][0])


@pytest.mark.parametrize(
    "make, path, value",
    [
        (MultinomialNB, ["format"], 0),
        (MultinomialNB, ["samples", 0], 0),
        (MultinomialNB, ["labels", 0], "spam"),
        (MultinomialNB, ["labels", 0], 0),
        (MultinomialNB, ["calibration"], 0),
        (MultinomialNB, ["columns"], []),
        (MultinomialNB, ["settings", "type"], "os.system"),
        (MultinomialNB, ["settings", "alpha"], -1),
        *[(MultinomialNB, ["columns", 0, "classes", 0, 1, 0], n) for n in (-1, 0, inf, nan, "1")],
        (BernoulliNB, ["columns", 0, "classes", 0, 1, 0], 3),
        (CategoricalNB, ["samples", 0], 1),
        (GaussianNB, ["columns", 0, "classes", 0, 1], None),
        (GaussianNB, ["columns", 0, "classes", 0, 2], -1),
        *[(GaussianNB, ["weights"], each) for each in ([], [1, 1], [1, 1, 0], [1, 1, 1, 1])],
        (GaussianNB, ["columns", 0, "values"], 5),
        (MultinomialNB, ["columns", 0, "classes", 0, 0, 0], -1),
    ],
)
def test_an_unsound_file_is_refused(make, path, value):
    with pytest.raises(ValueError, match="not a saved model"):
        NaiveBayes.from_dict(replaced(fitted(make).to_dict(), path, value))


def test_a_format_between_two_releases_is_refused():
    with pytest.raises(ValueError, match="not a saved model"):
        NaiveBayes.from_dict(dict(fitted(MultinomialNB).to_dict(), format=1.5))


def test_a_model_that_would_not_load_is_not_saved(tmp_path):
    model = MultinomialNB().fit([{"a": 1e150}], [0], [1e150])
    model.save(tmp_path / "m.json")
    huge = model.merge(*[model] * 1000)
    with pytest.raises(ValueError, match="out of range"):
        huge.save(tmp_path / "m.json")
    assert same(NaiveBayes.load(tmp_path / "m.json"), model)


def test_a_count_that_underflows_is_left_out_and_words_that_json_would_join_are_refused(tmp_path):
    path = tmp_path / "m.json"
    MultinomialNB().fit([{"a": 1e-200, "b": 1}], [0], [1e-200]).save(path)
    with pytest.raises(ValueError, match="twice"):
        CategoricalNB().fit([[chr(0xD83D) + chr(0xDE00)], ["😀"]], [0, 1]).save(path)
    assert list(NaiveBayes.load(path).parameters(0)) == ["a", "b"]


def test_a_file_cut_at_any_byte_or_nested_a_million_deep_is_refused(tmp_path):
    path = tmp_path / "m.json"
    MultinomialNB().fit(["免费", "ok"], ["spam", "ham"]).save(path)
    whole = path.read_bytes()
    assert NaiveBayes.load(path).classes_ == ["ham", "spam"]
    for broken in [whole[:n] for n in range(len(whole))] + [b"[" * 10**6, pickle.dumps(print)]:
        path.write_bytes(broken)
        with pytest.raises(ValueError, match="not a saved model"):
            NaiveBayes.load(path)


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_save_that_fails_leaves_the_old_file_whole(tmp_path, monkeypatch, step):
    def fail(*args):
        raise OSError("the disk is full")

    fitted(GaussianNB).save(tmp_path / "m.json")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(OSError, match="full"):
        fitted(MultinomialNB).save(tmp_path / "m.json")
    assert os.listdir(tmp_path) == ["m.json"]
    assert same(NaiveBayes.load(tmp_path / "m.json"), fitted(GaussianNB))


@pytest.mark.skipif(os.name != "posix", reason="needs links and file modes")
def test_saving_over_a_private_file_through_a_link_keeps_both(tmp_path):
    (tmp_path / "m.json").touch(0o600)
    (tmp_path / "link").symlink_to("m.json")
    fitted(GaussianNB).save(tmp_path / "link")
    assert (tmp_path / "m.json").stat().st_mode & 0o777 == 0o600
    assert same(NaiveBayes.load(tmp_path / "m.json"), fitted(GaussianNB))


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs to be root")
def test_root_saves_over_a_users_file_and_it_stays_theirs(tmp_path):
    path = tmp_path / "m.json"
    path.touch(0o600)
    os.chown(path, 1234, 5678)
    fitted(GaussianNB).save(path)
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


def not_permitted(*args):
    raise PermissionError(errno.EPERM, "Operation not permitted", "some other file")


@pytest.mark.skipif(os.name != "posix", reason="needs owners")
def test_saving_over_ones_own_file_needs_no_change_of_owner(tmp_path, monkeypatch):
    fitted(MultinomialNB).save(tmp_path / "m.json")
    monkeypatch.setattr(os, "chown", not_permitted)
    fitted(GaussianNB).save(tmp_path / "m.json")
    assert same(NaiveBayes.load(tmp_path / "m.json"), fitted(GaussianNB))


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs to be root")
@pytest.mark.parametrize("owners", [(1234, -1), (-1, 5678)])
def test_if_a_change_of_owner_is_refused_the_old_file_stays_whole(owners, tmp_path, monkeypatch):
    path = tmp_path / "m.json"
    fitted(MultinomialNB).save(path)
    os.chown(path, *owners)
    monkeypatch.setattr(os, "chown", not_permitted)
    with pytest.raises(PermissionError, match=r"owner.*not permitted.*m\.json'$"):
        fitted(GaussianNB).save(path)
    assert os.listdir(tmp_path) == ["m.json"] and same(NaiveBayes.load(path), fitted(MultinomialNB))


def test_an_error_in_saving_names_the_users_own_path():
    with pytest.raises(FileNotFoundError, match=r"No such file.*: 'no/such/folder/m\.json'$"):
        fitted(GaussianNB).save("no/such/folder/m.json")


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_saving_never_replaces_what_is_not_a_plain_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    model = fitted(GaussianNB)
    refused(model, lambda: model.save(tmp_path / "pipe"), "not a plain file")
    assert (tmp_path / "pipe").is_fifo()


# ==== Contract: input =============================================================================


@word_models
@given(datasets(tokens), tokens)
def test_text_tokens_counts_and_vectors_are_the_same_thing(make, dataset, x):
    X, y = dataset
    vocabulary = sorted({w for each in X for w in each})
    forms = [
        " ".join,
        tuple,
        iter,
        Counter,
        lambda x: Counter(map(ord, x)),
        lambda x: {w: x.count(w) for w in "abcdez"},
        lambda x: list(map(x.count, vocabulary)),
    ]
    expected = make().fit(X, y).predict_proba([x])
    for form in forms:
        assert close(make().fit(map(form, X), y).predict_proba([form(x)]), expected)


def test_a_sample_is_read_only_once():
    assert MultinomialNB().fit(["a", "b", "c"], [0, 1, 2]).predict_one(iter(["c"])) == 2


def test_a_model_that_learnt_tokens_takes_raw_text_once_it_has_learnt_some():
    assert token_lists().learn_one("C!", 1).predict(["A!", ["c"]]) == [0, 1]


def test_counts_may_be_fractional_and_tokens_may_be_a_set():
    model = MultinomialNB(0).fit([{"a": 0.5}, {"a", "b"}], [0, 0])
    assert model.parameters(0) == {"a": 0.6, "b": 0.4}


def test_a_vectors_positions_are_all_in_the_vocabulary():
    assert MultinomialNB().fit([[2, 0, 0]], [0]).parameters(0) == {0: 0.6, 1: 0.2, 2: 0.2}


def test_a_column_of_vectors_may_start_with_a_missing_cell():
    model = MixedNB({0: MultinomialNB()}).fit([[None]], [0]).learn_one([[2, 0, 0]], 0)
    assert model.parameters(0) == {0: {0: 0.6, 1: 0.2, 2: 0.2}}


def test_digits_are_a_number_a_category_or_a_word_as_their_column_says():
    columns = {0: GaussianNB(), 1: CategoricalNB(), 2: MultinomialNB()}
    expected = {0: (7, 0), 1: {"08": 1}, 2: {"09": 1}}
    for names in [0, 1], [0, 2], [1, 2], [0, 1, 2]:
        model = MixedNB({j: columns[j] for j in names}).fit([["07", "08", "09"]], [0])
        assert model.parameters(0) == {j: expected[j] for j in names}


def test_rows_come_straight_from_a_csv_reader():
    rows = list(csv.DictReader(io.StringIO("x,y\n1,a\n 2 ,a\n4e0,b\n5.0,b\n")))
    y = [row.pop("y") for row in rows]
    assert p_first(GaussianNB().fit(rows, y), {"extra": "?!", "x": "1.5"}) == approx(P_D, abs=1e-12)


@pytest.mark.parametrize("make", [MultinomialNB, CategoricalNB])
def test_a_stream_may_reuse_one_list_and_no_sample_is_changed(make):
    def stream(buffer):
        for buffer[0] in "pqr":
            yield buffer

    assert same(make().fit(stream([""]), [0, 0, 1]), make().fit([["p"], ["q"], ["r"]], [0, 0, 1]))


@every_model
def test_a_fault_at_the_end_of_a_long_stream_changes_nothing(make):
    def stream():
        yield from X * k
        raise OSError

    model, (X, y), k = fitted(make), EXAMPLES[make], BATCH  # so that batches fill
    for method in model.fit, model.partial_fit:
        refused(model, lambda m=method: m([*X * k, 7], y * k + y[:1]), f"sample {k * len(X)}:")
        with pytest.raises(OSError):
            method(stream(), y * (k + 1))
    assert model.to_dict() == fitted(make).to_dict()


@pytest.mark.parametrize("learnt, asked", [(" ", ""), ("", " "), ("\t", "\n"), ("\xa0", "")])
def test_space_around_a_category_does_not_count(learnt, asked):
    model = CategoricalNB().fit([[learnt + "red"]] * 2 + [["blue" + learnt]] * 3, list("aabbb"))
    assert p_first(model, [asked + "red"]) == approx(5 / 7)
    assert model.predict([[asked + "red"]] * 3) == ["a"] * 3


phrases = st.lists(
    st.sampled_from(["garlic", "olive oil", "Garlic Powder!", "7", "yes", "免费大奖"])
)


@word_models
@given(st.lists(phrases), phrases)
def test_a_model_that_learnt_only_tokens_takes_every_list_of_strings(make, later, x):
    X = [["garlic", "olive oil"], ["rice", "soy sauce"], *later]
    streamed = make().fit(X[:2], [0, 0])
    for each in later:
        streamed.learn_one(each, 0)
    assert same(streamed, make().fit(map(Counter, X), [0] * len(X)))
    assert streamed.predict([x]) == [0]


@pytest.mark.parametrize("features", ["words", "rich", "letters"])
@given(st.text(), st.text())
def test_a_model_that_learnt_text_takes_the_features_of_any_other(features, learnt, text):
    model = MultinomialNB(features=features).fit([learnt, "a"], [0, 1])
    own = dict.fromkeys(features_of(text, features), 1)
    assert set(own) <= set(model.learn_one(own, 1).parameters(1))


def test_ordinary_input_that_looks_like_a_mistake_is_not_refused():
    lines = [["win", "cash"], ["今日は良い天気ですね、散歩しましょう"], ["1", "2"]]
    assert MultinomialNB().fit(lines, [0, 1, 1]).predict(lines) == [0, 1, 1]
    assert rich().predict_one(["win", "cash", "win cash", "eggs"]) == "spam"
    place = [["new york city hall"], ["a", "b"]]
    assert MultinomialNB().fit(place, [0, 1]).forget(place[:1], [0]).classes_ == [1]
    ids = [["0", "17", "4"], ["4", "8"], ["9", "8", "8", "3"]]
    streamed = BernoulliNB().learn_one(ids[0], 0).partial_fit(ids[1:], [1, 1])
    assert same(streamed, BernoulliNB().fit(ids, [0, 1, 1]))
    assert MultinomialNB().fit(["a", "b"], [" x\n", " y\n"]).predict(["b"]) == [" y\n"]
    assert CategoricalNB().fit([["a"], ["A"]], [0, 1]).predict([["A"], ["a"]]) == [1, 0]


def test_a_label_keeps_its_first_spelling():
    model = MultinomialNB().fit(["a", "b", "c"], [1, 1, 0]).forget(["a"], [True])
    assert repr(model.learn_one("d", 1.0).partial_fit(["e"], [False]).classes_) == "[0, 1]"


@pytest.mark.parametrize(
    "package, column",
    [
        ("csv", lambda _, y: [(each,) for each in y]),
        ("numpy", lambda np, y: np.array(y).reshape(-1, 1)),
        ("pandas", lambda pd, y: pd.DataFrame({"y": y})),
        ("polars", lambda pl, y: pl.DataFrame({"y": y})),
        ("pyarrow", lambda pa, y: pa.table({"y": y})["y"]),
    ],
)
def test_y_may_be_a_table_of_one_column(package, column):
    y = column(pytest.importorskip(package), MAIL[1])
    model = MultinomialNB().fit(MAIL[0], y)
    assert same(model, fitted(MultinomialNB)) and model.score(MAIL[0], y) == 1


def vectors():
    return MultinomialNB().fit([[1, 0], [0, 1]], [0, 1])


def token_lists():
    return MultinomialNB().fit([["a"], ["b"]], [0, 1])


def rich():
    return MultinomialNB(features="rich").fit(*MAIL)


def word_ids():
    return MultinomialNB().fit([{7: 1}, {9: 2}], [0, 1])


def letters():
    return MultinomialNB(features="letters").fit(*MAIL)


def automatic():
    return MixedNB().fit(csv.reader(["hi,Oslo", "yo,Lima"]), [0, 1])


def named():
    return CategoricalNB().fit([{"age": "1", "town": 1}, {"age": "2", "town": 2}], [0, 1])


REFUSALS = {
    MultinomialNB: [
        (lambda m: m.fit("win cash", "spam"), "_one"),
        (lambda m: m.predict("win cash"), "_one"),
        (lambda m: m.predict({"win": 1}), "_one"),
        (lambda m: m.fit([], []), "nothing to learn"),
        (lambda m: m.fit(["a"], [0], [0]), "nothing to learn"),
        (lambda m: m.fit(["a", "b"], [0]), "lengths differ"),
        (lambda m: m.fit(["a"], [0, 1]), "lengths differ"),
        (lambda m: m.fit(["a"], [0], []), "lengths differ"),
        (lambda m: m.fit(["a"], [0], [1, 1]), "lengths differ"),
        (lambda m: m.score(["a"], ["ham", "ham"]), "lengths differ"),
        (lambda m: m.score([], []), "no samples"),
        (lambda m: m.score(["a"], [0]), "sample 0", "sorted together"),
        (lambda m: m.score(["a"], ["ham"], [1, 1]), "sample_weight has more"),
        (lambda m: m.score(["a"], ["ham"], [0]), "every weight is 0"),
        (lambda m: m.explain("a", "eggs"), "no label 'eggs'", "['ham', 'spam']"),
        (lambda m: m.calibrate([], []), "no samples"),
        (lambda m: m.calibrate(["a"], ["ham", "ham"]), "lengths differ"),
        (lambda m: m.calibrate(["a"], ["eggs"]), "sample 0", "'eggs'"),
        *[
            (lambda m, w=w: m.fit(["a", "b"], [0, 1], [1, w]), "sample 1", "weight", repr(w))
            for w in (-1, inf, nan, None, "x")
        ],
        *[(lambda m, n=n: m.learn_one({"a": n}, "ham"), "count", repr(n)) for n in (-1, inf, nan)],
        *[
            (lambda m, y=y: m.fit(["a", "b"], [0, y]), "sample 1", "missing")
            for y in (None, nan, " ")
        ],
        *[(lambda m, y=y: m.fit(["a"], [y]), repr(y)) for y in ((1, 2), [], b"x", inf)],
        (lambda m: m.fit(["a", "b"], [0, "0"]), "sample 1", "sorted together"),
        (lambda m: m.learn_one("a", 0), "sorted together"),
        (lambda m: m.fit(["a"] * (BATCH + 1), [0] * BATCH + ["0"]), "sorted together"),
        *[(lambda m, x=x: m.predict(["a", x]), "sample 1", repr(x)) for x in (None, nan, 7, b"a")],
        (lambda m: m.learn_one(["a", 1], "ham"), "tokens are strings"),
        (lambda m: m.learn_one({1, 2}, "ham"), "tokens are strings"),
        (lambda m: m.learn_one({("a", "b"): 1}, "ham"), "('a', 'b')"),
        (lambda m: m.learn_one([1, 2], "ham"), "vector"),
        (lambda m: m.predict([[1, 2]]), "vector"),
        (lambda m: m.predict([{1: 2}]), "learnt raw text"),
        (lambda m: m.fit([[("a", "b"), ("b", "c")]], [0]), "' '.join(pair)"),
        (lambda m: m.fit(["a"], [["news", "sport"]]), "a sample has one label"),
        (lambda m: m.forget(["win lottery"], ["spam"]), "'lottery'"),
        (lambda m: m.forget(["win"], ["eggs"]), "'eggs'"),
        (lambda m: m.forget(["win"] * 4, ["spam"] * 4), "more of"),
        (lambda m: m.forget(["win"] * 3, ["spam"] * 3), "impossible"),
        (lambda m: m.merge(fitted(BernoulliNB)), "BernoulliNB"),
        (lambda m: m.merge(MultinomialNB(0.5)), "alpha=0.5"),
        (lambda m: m.merge("a model"), "'a model'"),
        (lambda m: m.merge(token_lists()), "sorted together"),
        (lambda m: m.merge(fitted(MultinomialNB).prune(99)), "closed"),
        *[(lambda m, n=n: m.prune(n), repr(n)) for n in (-1, 1.5, None)],
        (lambda m: m.predict_one(["win cash"]), "'win cash'", "plain string"),
        (lambda m: m.predict(["win", ["WIN", "now", "Cash!"]]), "sample 1", "'WIN'"),
        (lambda m: m.predict([Counter(["Cash!"])]), "'Cash!'"),
        (lambda m: m.learn_one(["WIN", "Cash!"], "spam"), "'WIN'"),
        (lambda m: m.fit([[x] for x in MAIL[0] * 9], MAIL[1] * 9), "looks like a text"),
        (lambda m: m.fit([("免费领取大奖",), ("开会",)], [0, 1]), "looks like a text"),
        (lambda m: m.fit([{"text": "win"}], [0]), "frame['text']"),
        (lambda m: m.fit([["a", "b"], ["1", "0"], ["2", "1"]], [0] * 3), "Counter(tokens)"),
        (lambda m: m.fit([["True", "False"], ["False", "True"]], [0, 1]), "CategoricalNB"),
        (lambda m: m.fit(csv.reader(["hi", "see you at noon"]), [0, 1]), "Counter(tokens)"),
        (lambda m: m.predict([datetime.date(2000, 1, 1)]), "sample 0", "datetime.date"),
        (lambda m: m.fit(["a", "b"], [0, 1], [1]), "sample_weight has 1 items but X has more"),
        (lambda m: m.fit([["3", "0", "2.5"], ["1", "7", ""]] * 9, [0, 1] * 9), "float()"),
        (lambda m: m.fit(["a", "b", "c"], ["ham", "spam", "spam\n"]), "sample 2", "strip()"),
        (lambda m: m.learn_one("a", " spam"), "'spam'", "' spam'"),
        (lambda m: m.merge(MultinomialNB().fit(["a"], ["ham "])), "'ham '"),
        (lambda m: m.score(["a", "b"], ["ham", "spam "]), "sample 1", "strip()"),
        (lambda m: m.score(["a", "b"], ["ham.", "spam."]), "'ham.'", "ever learnt"),
        (lambda m: GaussianNB.from_dict(m.to_dict()), "MultinomialNB.load"),
        (lambda m: m.from_dict(dict(m.to_dict(), format=5)), "format 5", "newer"),
        (lambda m: m.prior("eggs"), "no label 'eggs'"),
        (lambda m: m.parameters("eggs"), "'eggs'"),
        (lambda m: m.top_features("eggs"), "'eggs'"),
    ],
    BernoulliNB: [(lambda m: m.forget(["", "prize"], ["spam"] * 2), "impossible")],
    CategoricalNB: [
        (lambda m: m.forget([[None, None]], [0]), "impossible"),
        (lambda m: m.learn_one(["p", [1]], 0), "column 1", "[1]"),
        (lambda m: m.predict([["p", inf]]), "column 1", "inf"),
        (lambda m: m.learn_one([datetime.date(2000, 1, 1), 1], 0), "column 0", "str()"),
    ],
    GaussianNB: [
        *[
            (
                lambda m, x=x: m.partial_fit([[1, 2], [1, x]], [0, 0]),
                "sample 1",
                "column 1",
                repr(x),
            )
            for x in (inf, "-inf", 1e151)
        ],
        *[
            (lambda m, x=x: m.learn_one([1, x], True), "column 1", repr(x), "not a number")
            for x in ("1,200", "#DIV/0!", [1])
        ],
        (lambda m: m.learn_one([1, 10**400], True), "column 1", "beyond"),
        (lambda m: m.predict([[1, "x"]]), "sample 0", "column 1", "'x'"),
        (lambda m: m.predict([[1]]), "missing the columns [1]"),
        (lambda m: m.predict([[1, 2, 3]]), "extra columns [2]"),
        *[(lambda m, x=x: m.fit([x], [0]), "sample 0", repr(x)) for x in ("12", 12, [], {1, 2})],
        (lambda m: m.forget([[1, 7]], [False]), "Gaussian"),
        (lambda m: m.merge(GaussianNB().fit([[1]], [True])), "columns"),
    ],
    mixed: [
        (lambda m: m.forget(*EXAMPLES[mixed]), "Gaussian"),
        (lambda m: MixedNB({0: GaussianNB}).fit([[1]], [0]), "column 0", "write GaussianNB()"),
        (lambda m: m.fit(csv.DictReader(["n,c,m,b", "1,p,hi, there,a"]), [0]), "more cells"),
        (
            lambda m: MixedNB({1: CategoricalNB()}).fit([["a", "b"], ["a", " b", "c"]], [0, 1]),
            "sample 1",
            "3 cells",
        ),
        (lambda m: MixedNB({0: m}).fit([["a"]], [0]), "cannot be a MixedNB"),
        (lambda m: m.learn_one({"n": 1, "c": "p", "m": 5, "b": ""}, 0), "column 'm'", "5"),
    ],
    vectors: [
        (lambda m: m.predict([[1, 0, 0]]), "length 3", "length 2"),
        (lambda m: m.fit([[1], [1, 2]], [0, 1]), "sample 1", "length 2"),
        (lambda m: m.learn_one(["a"], 0), "vector"),
        (lambda m: m.predict(["a"]), "vector"),
        (lambda m: m.merge(MultinomialNB().fit([[1]], [0])), "closed"),
    ],
    token_lists: [
        (lambda m: m.predict(["a"]), "got text", "from tokens"),
        (lambda m: m.predict([{1: 2}]), "got 1", "strings"),
    ],
    rich: [(lambda m: m.predict([["win cash"]]), "plain string")],
    word_ids: [(lambda m: m.learn_one("raw text", 0), "learnt only numbers")],
    letters: [(lambda m: m.predict([["win cash"]]), "plain string")],
    automatic: [
        (lambda m: m.learn_one(["hi", " there", "Oslo"], 0), "extra columns [2]"),
        (lambda m: m.predict([["7", "hi", "Oslo"]]), "extra columns [2]"),
    ],
    named: [
        (
            lambda m: m.predict([{"Age": "1", "town": 1}]),
            "missing the columns ['age']",
            "extra columns ['Age']",
        ),
        (lambda m: m.predict([defaultdict(str, town=1)]), "columns ['age']"),
        (lambda m: m.predict([["1", 1]]), "missing", "'age'"),
        (lambda m: m.learn_one({"age": "1", "town": 1, "id": 5}, 0), "extra columns ['id']"),
        (lambda m: m.predict([{"age": 1, "town": 1}]), "column 'age'", "got 1", "strings"),
        (lambda m: m.predict([{"age": "1", "town": "1"}]), "column 'town'", "got '1'", "numbers"),
    ],
}


@pytest.mark.parametrize(
    "make, case",
    [
        pytest.param(make, case, id=f"{make.__name__}: {', '.join(case[1:])}")
        for make in REFUSALS
        for case in REFUSALS[make]
    ],
)
def test_bad_input_gets_a_clear_error_and_changes_nothing(make, case):
    model, (call, *words) = fitted(make) if make in EXAMPLES else make(), case
    print(inspect.getsource(call))  # This is shown if the test fails.
    refused(model, lambda: call(model), *words)


@pytest.mark.parametrize(
    "make, name, value",
    [
        *[(MultinomialNB, "alpha", value) for value in (-1, inf, nan, None, "1")],
        *[
            (MultinomialNB, "priors", value)
            for value in ("flat", [0.5, 0.5], {"ham": -1, "spam": 1})
        ],
        (MultinomialNB, "unseen", "skip"),
        (MultinomialNB, "features", "all"),
        (ComplementNB, "alpha", 0),
        (CategoricalNB, "beta", -1),
        *[(CategoricalNB, "bins", value) for value in (5, ["1"], [nan])],
        (GaussianNB, "var_smoothing", -1),
        (mixed, "columns", {}),
        (mixed, "columns", ["n"]),
        (mixed, "columns", {"n": GaussianNB}),
        (mixed, "columns", {"n": mixed()}),
    ],
)
def test_a_bad_setting_is_refused_by_name(make, name, value):
    model, (X, y) = fitted(make), EXAMPLES[make]
    setattr(model, name, value)
    for call in lambda: model.fit(X, y), lambda: model.predict(X), model.to_dict:
        with pytest.raises(REFUSED, match="column|model" if name == "columns" else name):
            call()


@pytest.mark.parametrize("priors", [{"ham": 1}, {"ham": 0, "spam": 0, "eggs": 1}])
def test_priors_must_cover_the_labels(priors):
    with pytest.raises(ValueError, match="priors.*spam"):
        MultinomialNB(priors=priors).fit(*MAIL).predict(["win"])


def test_changing_a_columns_kind_needs_a_refit():
    model, (X, y) = fitted(mixed), EXAMPLES[mixed]
    model.columns["m"] = BernoulliNB()
    for call in (
        lambda: model.predict(X),
        lambda: model.partial_fit(X, y),
        lambda: model.parameters(0.5),
        model.to_dict,
    ):
        with pytest.raises(ValueError, match="fit again"):
            call()
    assert model.fit(X, y).score(X, y) == 1


@every_model
def test_prediction_before_learning_is_refused(make):
    model = make()
    refused(model, lambda: model.predict(EXAMPLES[make][0]), "learnt nothing")


# ==== Contract: tokens ============================================================================

TOKENS = {
    "I won't_pay $5, OK?": "i won t pay 5 ok",
    "CAFÉ Straße ŁÓDŹ Příliš ȚARĂ ŐSZ Ÿ": "café strasse łódź příliš țară ősz ÿ",
    "«Ёлка»—ПРИВЕТ,мир… ΟΔΌΣ οδός": "ёлка привет мир οδόσ οδόσ",
    "don’t don´t a\xa0b in\xadvisible \ufeffbom": "don t don t a b invisible bom",
    "ＷＩＮ　￥１００！ №5": "win 100 no5",
    "किताब पानी।": "किताब पानी",
    "免费奖，qq群": "免 费 免费 奖 费奖 qq 群",
    "バス、パス": "バ ス バス パ ス パス",
    "hi🎁🎁x ❤️": "hi 🎁 🎁 x ❤",
    "İSTANBUL İzmir": "istanbul izmir",
    "cl\u2062aim bo\u200bn\u200eus\U000e0041 免\u2068费": "claim bonus 免 费 免费",
    "Acme™ Ltd℠": "acme ltd",
    "": "",
}


@pytest.mark.parametrize("text", TOKENS)
def test_text_is_folded_and_split_whether_composed_or_not(text):
    assert tokenize(text) == tokenize(unicodedata.normalize("NFD", text)) == TOKENS[text].split()


@given(st.lists(st.text() | st.text("aZ_ 免费é\u0301’🎁\u200d")))
def test_texts_joined_by_a_space_give_the_tokens_of_each(texts):
    assert tokenize(" ".join(texts)) == [token for text in texts for token in tokenize(text)]


def test_a_rare_character_elsewhere_in_a_text_changes_no_token():
    for code in range(0x1000):
        text = f"{chr(code)}a{chr(code)}"
        assert tokenize(text) == tokenize(text + " …")


def test_no_format_character_splits_a_word_or_parts_a_letter_from_its_accent():
    invisible = [chr(code) for code in range(0x110000) if unicodedata.category(chr(code)) == "Cf"]
    for char in [*invisible, "\u034f", "\ufe00", "\u3164"]:
        assert tokenize(f"{char}caf{char}e{char}\u0301") == ["café"]


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\uff9e\u0334", "\u0f73\u0f71"])
def test_a_long_run_of_marks_is_never_sorted_whole(marks, monkeypatch):
    def normalize(form, text):
        runs = "".join(
            "m" if unicodedata.combining(char) else " "
            for char in "".join(unicodedata.normalize("NFKD", each) for each in text)
        )
        assert max(map(len, runs.split()), default=0) <= 90
        return unicodedata.normalize(form, text)

    monkeypatch.setattr(naive_bayes, "normalize", normalize)
    assert len(tokenize("a" + (marks[0] + "\u200b") * 500 + marks[1] * 500)) == 1


def test_chinese_needs_no_segmenter():
    model = MultinomialNB().fit(["免费领取大奖", "明天下午开会"], ["spam", "ham"])
    assert model.predict_one("免费大奖") == "spam"


def test_only_text_has_tokens():
    with pytest.raises(TypeError, match="text"):
        tokenize(b"bytes")


# ==== Other libraries =============================================================================


def count_table():
    rng = random.Random(0)
    return [[rng.choice([0, 0, 1, 2]) for _ in range(6)] for _ in range(60)], [0, 1, 2] * 20


@pytest.mark.parametrize("make", [*WORD_MODELS, CategoricalNB, GaussianNB])
def test_probabilities_agree_with_scikit_learn(make):
    peer = getattr(pytest.importorskip("sklearn.naive_bayes"), make.__name__)
    (X, y), weights = count_table(), [0.5, 1, 1, 2] * 15
    options = {"var_smoothing": 0} if make is GaussianNB else {"alpha": 0.5}
    expected = peer(**options).fit(X, y, weights).predict_proba(X).tolist()
    assert close(make(**options).fit(X, y, weights).predict_proba(X), expected)


@pytest.mark.parametrize("make", [MultinomialNB, BernoulliNB, CategoricalNB, GaussianNB])
@pytest.mark.parametrize(
    "package, table, column",
    [
        ("numpy", lambda np, X: np.array(X), "array"),
        ("numpy", lambda np, X: list(np.array(X, dtype="float32")), "array"),
        ("numpy", lambda np, X: [list(row) for row in np.array(X)], "array"),
        ("pandas", lambda pd, X: pd.DataFrame(X), "Series"),
        ("pandas", lambda pd, X: pd.DataFrame(X, columns=list("abcdef")), "Series"),
        ("polars", lambda pl, X: pl.DataFrame(X, orient="row"), "Series"),
    ],
)
def test_arrays_and_frames_give_their_rows_and_what_is_learnt_is_plain(
    make, package, table, column
):
    package, (X, y) = pytest.importorskip(package), count_table()
    rows, column = table(package, X), getattr(package, column)
    model = make().fit(rows, column(y), column([2.0] * 60))
    chances = [list(row) for row in model.predict_proba(rows)]
    assert close(chances, make().fit(X, y, [2] * 60).predict_proba(X))
    assert repr(make().fit(rows, list(column(y))).to_dict()["labels"]) == "[0, 1, 2]"
    assert same(NaiveBayes.from_dict(json.loads(json.dumps(model.to_dict()))), model)


@pytest.mark.parametrize("package", ["pandas", "polars"])
def test_a_frames_missing_values_are_missing(package):
    (X, y), frame = EXAMPLES[mixed], pytest.importorskip(package).DataFrame
    X = [*X[:3], dict(X[3], n=None)]
    for rows in [frame(X), frame(X).convert_dtypes()] if package == "pandas" else [frame(X)]:
        assert same(mixed().fit(rows, y), mixed().fit(X, y))


def test_a_series_serves_as_priors_or_as_x_whatever_its_index():
    series = pytest.importorskip("pandas").Series
    model = MultinomialNB(priors=series([0, 0, 1]).value_counts())
    assert model.fit(series(["a", "b"], index=["columns", "x"]), [0, 1]).prior(0) == 2 / 3


def test_numpy_strings_come_back_plain():
    model = MultinomialNB().fit([list(pytest.importorskip("numpy").array(["a"]))], [0])
    assert repr([model.parameters(0), model.to_dict()["columns"][0]["vocabulary"]]) == (
        "[{'a': 1.0}, ['a']]"
    )


def test_a_frames_column_may_have_the_name_of_another_librarys_attribute():
    frame = pytest.importorskip("pandas").DataFrame({"column_names": ["a", "b"]})
    assert CategoricalNB().fit(frame, [0, 1]).predict(frame).tolist() == [0, 1]


def test_a_frame_with_two_columns_of_one_name_is_refused():
    frame = pytest.importorskip("pandas").DataFrame([[1, 2]], columns=["a", "a"])
    with pytest.raises(ValueError, match="same name"):
        GaussianNB().fit(frame, [0])


@word_models
@pytest.mark.parametrize("layout", ["csr_matrix", "csc_array", "coo_array"])
def test_a_sparse_matrix_is_its_vectors(make, layout):
    sparse, (X, y) = pytest.importorskip("scipy.sparse"), count_table()
    matrix, dense = getattr(sparse, layout)(X), make().fit(X, y)
    assert make().fit(matrix, y).to_dict() == dense.to_dict()
    assert close(dense.predict_proba(matrix).tolist(), dense.predict_proba(X))
    assert close(dense.explain(matrix.tocsr()[0]).evidence, dense.explain(X[0]).evidence)
    refused(dense, lambda: dense.predict(matrix.tocsr()[:, :5]), "length 5")
    refused(dense, lambda: GaussianNB().fit(matrix, y), "dense")
    refused(dense, lambda: dense.fit(sparse.csr_matrix((1, 2**31)), [0]), "limit of 16777216")


def test_a_frame_of_one_text_column_is_refused_with_the_mend():
    frame, model = pytest.importorskip("pandas").DataFrame({"text": MAIL[0]}), fitted(MultinomialNB)
    refused(model, lambda: model.fit(frame[["text"]], MAIL[1]), "frame['text']")
    refused(model, lambda: model.predict(frame[["text"]].values), "plain string")
    assert model.predict(frame["text"]).tolist() == MAIL[1]


@pytest.mark.parametrize("package", ["pandas", "polars"])
def test_a_frame_of_one_row_is_one_sample(package):
    model, (X, _) = fitted(mixed), EXAMPLES[mixed]
    frame = pytest.importorskip(package).DataFrame(X)
    assert model.predict_proba_one(frame[:1]) == model.predict_proba_one(X[0])
    refused(model, lambda: model.predict_one(frame), "table of 4")


FOR_MANY = ["predict", "predict_proba", "predict_log_proba", "predict_joint_log_proba"]


def result_types(model, X):
    return {type(getattr(model, method)(X)).__name__ for method in FOR_MANY}


@pytest.mark.parametrize(
    "package, name",
    [
        ("numpy", "array"),
        ("pandas", "DataFrame"),
        ("polars", "DataFrame"),
        ("scipy.sparse", "csr_matrix"),
    ],
)
def test_an_array_in_gives_arrays_out(package, name):
    X, y = [[3, 0], [0, 3], [2, 1]], [0, 1, 0]
    options = {"orient": "row"} if package == "polars" else {}
    table = getattr(pytest.importorskip(package), name)(X, **options)
    model = MultinomialNB().fit(table, y)
    assert result_types(model, table) == {"ndarray"} == {type(model.classes_).__name__}
    assert (model.predict(table) == 1).sum() == 1 and model.predict_proba(table).shape == (3, 2)
    loaded = NaiveBayes.from_dict(model.to_dict())
    assert result_types(loaded, table) == {"ndarray"} and type(loaded.classes_) is list


@pytest.mark.parametrize("method", ["fit", "tune", "partial_fit"])
def test_a_model_that_learnt_from_an_array_gives_arrays_until_it_is_refitted(method):
    series, (X, y) = pytest.importorskip("pandas").Series, MAIL
    for data in (series(X), y), (X, series(y)):
        model = getattr(MultinomialNB(), method)(*data).learn_one("more", "ham")
        for twin in model, copy.copy(model), fitted(MultinomialNB).merge(model):
            assert result_types(twin, X) == {"ndarray"}
        assert type(model.predict_one("win")) is str and type(model.score(X, y)) is float
        assert result_types(model.fit(X, y), X) == {"list"}


def test_without_numpy_a_pickled_clone_loads_and_gives_lists(sklearn, monkeypatch):
    pickled = pickle.dumps(sklearn.clone(MultinomialNB()).fit(*MAIL))
    assert result_types(pickle.loads(pickled), MAIL[0]) == {"ndarray"} and b"numpy" not in pickled
    monkeypatch.setitem(sys.modules, "numpy", None)
    assert result_types(pickle.loads(pickled), MAIL[0]) == {"list"}


@word_models
def test_a_frame_of_counts_gives_the_numbers_of_its_array(make):
    X, y = [[2, 0, 0, 1], [0, 1, 0, 0], [1, 1, 0, 0]], [0, 1, 1]
    frame = pytest.importorskip("pandas").DataFrame(X, columns=list("abcd"))
    named, plain = make().fit(frame, y), make().fit(frame.values, y)
    assert named.predict_proba(frame) == approx(plain.predict_proba(X))
    named = NaiveBayes.from_dict(named.to_dict()).forget(frame[:1], y[:1])
    assert list(named.parameters(1).values()) == list(
        plain.forget(X[:1], [0]).parameters(1).values()
    )


@pytest.fixture
def sklearn():
    for name in [
        "calibration",
        "feature_extraction.text",
        "inspection",
        "model_selection",
        "pipeline",
    ]:
        pytest.importorskip(f"sklearn.{name}")
    return sys.modules["sklearn"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", [*LIKELIHOODS, MixedNB])
@pytest.mark.parametrize("scoring", [None, "roc_auc", "neg_log_loss", "f1"])
def test_scikit_learn_cross_validates_searches_and_calibrates_any_model(sklearn, make, scoring):
    y = [0, 1] * 20
    X = [[3 * label + i % 3, 4 - 3 * label + i % 2] for i, label in enumerate(y)]
    X, tools = pytest.importorskip("pandas").DataFrame(X), sklearn.model_selection
    perfect = 0 if scoring == "neg_log_loss" else 1
    search = tools.GridSearchCV(make(), {k: [v] for k, v in make().get_params().items()}, cv=2)
    calibrated = sklearn.calibration.CalibratedClassifierCV(make(), cv=2)
    for model in make(), search, calibrated:
        scores = tools.cross_val_score(model, X, y, scoring=scoring, cv=2)
        assert scores.mean() == approx(perfect, abs=0.6 if scoring == "neg_log_loss" else 0.35)
    assert tools.cross_val_predict(make(), X, y, method="predict_proba").shape == (40, 2)
    assert (make().fit(X, y).predict(X) == y).mean() == make().fit(X, y).score(X, y)


@pytest.fixture(params=["alone", "in a pipeline"])
def by_hand(request, sklearn):
    """A model that the user fitted to a frame, with the frame and its labels."""
    pandas, (rows, y) = pytest.importorskip("pandas"), topics(150)
    X, y = pandas.DataFrame(rows), pandas.Series(y).map({0: "no", 1: "no", 2: "yes"})
    model = MixedNB() if request.param == "alone" else sklearn.pipeline.make_pipeline(MixedNB())
    return model.fit(X, y), X, y


@pytest.mark.filterwarnings("error")
def test_scikit_learn_scores_and_inspects_a_model_that_was_fitted_by_hand(sklearn, by_hand):
    model, X, y = by_hand
    assert sklearn.base.is_classifier(model)
    for name in "roc_auc", "accuracy", "balanced_accuracy", "f1_macro", "matthews_corrcoef":
        assert sklearn.metrics.get_scorer(name)(model, X, y) > 0.8
    assert sklearn.metrics.get_scorer("neg_log_loss")(model, X, y) > -0.3
    importance = sklearn.inspection.permutation_importance(model, X, y, random_state=0)
    assert X.columns[importance.importances_mean.argmax()] == "text"


def test_scikit_learn_draws_the_curves_of_a_model_that_was_fitted_by_hand(sklearn, by_hand):
    pytest.importorskip("matplotlib").use("agg")
    assert sklearn.metrics.RocCurveDisplay.from_estimator(*by_hand).roc_auc > 0.9
    assert sklearn.metrics.PrecisionRecallDisplay.from_estimator(*by_hand).average_precision > 0.9
    assert sklearn.calibration.CalibrationDisplay.from_estimator(*by_hand).prob_true[-1] > 0.9
    assert sklearn.metrics.DetCurveDisplay.from_estimator(*by_hand).fnr.min() == approx(0)


def test_scikit_learn_calibrates_and_thresholds_a_frozen_model(sklearn, by_hand):
    model, X, y = by_hand
    frozen = pytest.importorskip("sklearn.frozen").FrozenEstimator(model)
    for wrapper in (
        sklearn.calibration.CalibratedClassifierCV(frozen),
        sklearn.model_selection.TunedThresholdClassifierCV(frozen),
        sklearn.model_selection.FixedThresholdClassifier(frozen, threshold=0.3),
    ):
        assert wrapper.fit(X, y).score(X, y) > 0.9


def test_scikit_learn_stratifies_its_folds(sklearn):
    X, y = [[10 * (i // 30) + i % 3] for i in range(90)], sorted([0, 1, 2] * 30)
    assert sklearn.model_selection.cross_val_score(GaussianNB(), X, y, cv=3).mean() == 1


def test_scikit_learns_arguments_are_taken():
    model = MultinomialNB().partial_fit(*MAIL, classes=["ham", "spam", "eggs"])
    assert same(model, fitted(MultinomialNB))
    assert model.score(["win", "win"], ["spam", "ham"], sample_weight=[3, 1]) == 0.75


@pytest.mark.skipif(sys.version_info < (3, 10), reason="older Pythons name no class")
@pytest.mark.parametrize("make", [*LIKELIHOODS, MixedNB])
def test_an_unknown_setting_is_refused_in_the_name_of_its_class(make):
    with pytest.raises(TypeError, match=f"^{make.__name__}.*fit_prior"):
        make(fit_prior=False)


def test_a_pipeline_sets_parameters_and_a_clone_shares_nothing(sklearn):
    counts = sklearn.feature_extraction.text.CountVectorizer()
    pipeline = sklearn.pipeline.make_pipeline(counts, MultinomialNB())
    pipeline.set_params(multinomialnb__alpha=0.5).fit(*MAIL)
    assert pipeline[-1].alpha == 0.5 and pipeline.score(*MAIL) == 1
    model = fitted(mixed)
    twin = sklearn.clone(model)
    assert repr(twin) == repr(model) and twin.columns["m"] is not model.columns["m"]
    assert len(twin.classes_) == 0
    refused(model, lambda: model.set_params(alpha=1), "alpha", "columns")


def test_a_subclass_of_scikit_learns_own_bases_works_too(sklearn):
    np = pytest.importorskip("numpy")

    class Wrapped(MultinomialNB, sklearn.base.ClassifierMixin, sklearn.base.BaseEstimator):
        @property
        def classes_(self):
            return np.array(super().classes_)

        def predict_proba(self, X):
            return np.array(super().predict_proba(X))

    search = sklearn.model_selection.GridSearchCV(Wrapped(), {"alpha": [1]}, scoring="roc_auc")
    assert search.fit(MAIL[0] * 5, MAIL[1] * 5).best_score_ == 1


# ==== The structure: the first part runs alone, is what runs, and shortcuts change no answer ======


def module_from(source):
    module = types.ModuleType("cut")
    exec(source, vars(module))
    return module


FIRST_PART = module_from(SOURCE[: SOURCE.index("\n# ==== End of the method")])


def test_the_first_part_runs_alone_and_its_doctest_passes():
    runner = doctest.DocTestRunner()
    for each in doctest.DocTestFinder().find(FIRST_PART.Classifier, globs=vars(FIRST_PART)):
        runner.run(each)
    assert runner.tries > 5 and not runner.failures


def test_a_bernoulli_takes_a_count_of_0_as_absent():
    X, y = [{"win": 1, "hi": 0}, {"win": 0, "hi": 1}], ["spam", "ham"]
    classifier = Classifier([Bernoulli()])
    for x, label in zip(X, y):
        classifier.learn([x], label)
    assert classifier.posterior(X[:1]) == approx({"spam": 0.8, "ham": 0.2})
    assert classifier.posterior(X[:1]) == approx(BernoulliNB().fit(X, y).predict_proba_one(X[0]))


@pytest.mark.parametrize("make", [Multinomial, Complement, Bernoulli])
@pytest.mark.parametrize("slip", ["w", "win", ["win"], [""], {"win": 1}, [[1, 0]], [["win"]], [[]]])
def test_a_slip_in_place_of_a_bag_fails_and_gives_no_number(make, slip):
    classifier = Classifier([make()])
    classifier.learn([{"win": 1, 0: 1}], "spam")
    for call in classifier.posterior, partial(classifier.learn, y="ham"):
        with pytest.raises((ValueError, AttributeError)):
            call(slip)
    assert classifier.samples == {"spam": 1}


@pytest.mark.parametrize("x", [["a"], ["a"] * 3, "ab", {0: "a", 1: "b"}])
def test_a_sample_needs_one_value_for_each_feature(x):
    classifier = Classifier([Categorical(), Categorical()])
    classifier.learn(["a", "b"], "y")
    for call in classifier.predict, partial(classifier.learn, y="y"):
        with pytest.raises(ValueError, match="list of 2"):
            call(x)


def test_two_features_cannot_share_a_likelihood():
    with pytest.raises(ValueError, match="twice"):
        Classifier([Gaussian()] * 4)


@pytest.mark.parametrize("make", [Gaussian, Categorical, partial(Categorical, bins=[3])])
def test_nan_is_missing_in_the_first_part_too(make):
    classifier, twin = Classifier([make()]), Classifier([make()])
    for x, label in zip(*D):
        classifier.learn(x, label)
        twin.learn(x, label)
    classifier.learn([nan], "b")
    twin.learn([None], "b")
    assert classifier.posterior([nan]) == approx({"a": 0.4, "b": 0.6})
    assert classifier.scores([1]) == twin.scores([1])


def test_a_saved_table_takes_its_sample_by_name_and_a_word_model_refuses_a_dict():
    model = GaussianNB().fit([{"z": z, "a": -z} for (z,) in D[0]], D[1])
    classifier = Classifier.from_dict(model.to_dict())
    assert classifier.predict({"z": 5, "a": -5, "id": 1}) == classifier.predict([-5, 5]) == "b"
    with pytest.raises(ValueError, match=re.escape("['a', 'z']")):
        classifier.predict({"z": 5, "A": -5})
    with pytest.raises(ValueError, match="list of 1"):
        Classifier.from_dict(fitted(MultinomialNB).to_dict()).predict({"win": 1})


def values_of(x, saved):
    """A model's sample as the first part takes it."""
    row = {None: x} if isinstance(x, str) else x
    own = dict(saved["settings"].get("columns") or [(None, saved["settings"])])
    names = [column["name"] for column in saved["columns"]]
    cells = [(row[name], "features" in own.get(name, {})) for name in names]
    return [
        None if c in (None, "") else Counter(c.split()) if is_text else c for c, is_text in cells
    ]


@every_model
@given(st.data(), st.sampled_from([None, "uniform", {"x": 1, "y": 2, "z": 3}]))
def test_the_first_part_reads_any_saved_model_and_gives_its_scores(make, data, priors):
    X, y = data.draw(datasets(SAMPLES[make], 5))
    model = make().fit(X, y)
    model.priors = priors
    saved = json.loads(json.dumps(model.to_dict()))
    classifier = FIRST_PART.Classifier.from_dict(saved)
    samples = [values_of(x, saved) for x in X]
    assert close(list(map(classifier.scores, samples)), model.predict_joint_log_proba(X))
    assert list(map(classifier.predict, samples)) == model.predict(X)


@pytest.mark.parametrize("share", [0.5, 0])
@pytest.mark.parametrize("make", LIKELIHOODS)
def test_scaling_a_log_likelihood_scales_every_answer_of_its_model(make, share, monkeypatch):
    X, y = EXAMPLES[make]
    model = fitted(make)
    priors = [0 if make is ComplementNB else math.log(model.prior(c)) for c in model.classes_]
    scores = [
        [prior + share * (score - prior) for prior, score in zip(priors, row)]
        for row in model.predict_joint_log_proba(X)
    ]
    formula = LIKELIHOODS[make].log_likelihood
    monkeypatch.setattr(LIKELIHOODS[make], "log_likelihood", lambda *a: share * formula(*a))
    model = fitted(make)
    assert close(model.predict_joint_log_proba(X), scores)
    chances = [[math.exp(score) / sum(map(math.exp, row)) for score in row] for row in scores]
    assert close(model.predict_proba(X), chances)
    assert model.predict(X) == [model.classes_[row.index(max(row))] for row in scores]


class Poisson(Likelihood):
    """A count of events, drawn at its class's rate. It has one imagined event in one sample."""

    def __init__(self, alpha=1):
        self.alpha, self.samples, self.events = alpha, {}, {}

    def rate(self, y):
        return (self.events.get(y, 0) + self.alpha) / (self.samples.get(y, 0) + self.alpha)

    def log_likelihood(self, x, y):
        return x * math.log(self.rate(y)) - self.rate(y) - math.lgamma(x + 1)

    def learn(self, x, y, weight):
        self.samples[y] = self.samples.get(y, 0) + weight
        self.events[y] = self.events.get(y, 0) + weight * x


class PoissonColumn(naive_bayes._Column):
    LIKELIHOOD = Poisson

    def read(self, cell):
        return None if cell is None else naive_bayes._amount(cell, "a count")

    def tables(self, labels):
        return [self.likelihood.samples, self.likelihood.events]

    def check(self, y, m_y):
        naive_bayes._require_at_most(self.likelihood.samples.get(y, 0), m_y, 0.05, y)

    def estimates(self, y):
        return self.likelihood.rate(y)

    def dump(self, labels):
        return {"classes": [[table.get(y, 0) for table in self.tables(labels)] for y in labels]}

    def load(self, saved, labels):
        for table, entries in zip(self.tables(labels), zip(*saved["classes"])):
            table.update(zip(labels, entries))


class PoissonNB(NaiveBayes):
    _TYPE = "PoissonNB"
    _SETTINGS = ("alpha", "priors")

    def __init__(self, alpha=1, *, priors=None):
        super().__init__()
        self.alpha, self.priors = alpha, priors

    @staticmethod
    def _column_class(settings):
        return PoissonColumn


@pytest.mark.parametrize("quick", [True, False])
def test_a_new_kind_of_column_takes_new_classes_and_one_registration(quick, monkeypatch, tmp_path):
    monkeypatch.setitem(naive_bayes._MODELS, "PoissonNB", PoissonNB)
    monkeypatch.setattr(naive_bayes, "_QUICK", quick)
    X, y = [[1, "a"], [2, "b"], [None, "a"], [7, "a"], [4, "b"]], [0, 0, 0, 1, 1]

    def make():
        return MixedNB({0: PoissonNB(), 1: MultinomialNB()})

    model, x = make().fit(X, y), [5, "a"]
    assert [model.parameters(c)[0] for c in (0, 1)] == approx([4 / 3, 4])
    evidence = 5 * math.log(3) - (4 - 4 / 3)
    assert p_first(model, x) == approx(1 / (1 + math.exp(evidence) * (2 / 3) * (1 / 2) / (3 / 5)))
    assert model.predict([x, [0, "a"]]) == [1, 0]
    assert model.explain(x).evidence[0] == (0, approx(evidence))
    model.save(tmp_path / "m.json")
    for twin in (
        make().partial_fit(X[:2], y[:2]).partial_fit(X[2:4], y[2:4]).learn_one(X[4], y[4]),
        make().fit(X[:3], y[:3]).merge(make().fit(X[3:], y[3:])),
        make().fit([*X, x], [*y, 2]).forget([x], [2]),
        NaiveBayes.load(tmp_path / "m.json"),
        pickle.loads(pickle.dumps(model)),
    ):
        assert same(twin, model) and p_first(twin, x) == approx(p_first(model, x))
    refused(model, lambda: model.learn_one([-1, "a"], 0), "column 0", "-1")
    for name in "learn_one of a new class", "partial_fit", "forget":
        assert_all_or_nothing(model, partial(CHANGES[name], X=X, y=y, x=x), X)
    many = [[i % 4 + 6 * (i % 2), f"w{i}"] for i in range(100)]
    assert make().tune(many, [0, 1] * 50).predict([[1, ""], [8, ""]]) == [0, 1]


def edited(old, new):
    """A copy of the module with one change."""
    assert SOURCE.count(old) == 1
    return module_from(SOURCE.replace(old, new))


def test_fit_follows_a_change_to_what_a_bernoulli_counts():
    observe = re.search(r"return (.*), 1\n", SOURCE[SOURCE.index("class Bernoulli") :])[0]
    module = edited(observe, "return {w: 1 for w in x if x[w] >= 2}, 1\n")
    model = module.BernoulliNB().fit(["a a b", "a b b", "a a"], [0, 1, 0])
    assert model.parameters(0) == {"a": 3 / 4, "b": 1 / 4}
    assert p_first(model, "a a b") == approx(2 * 9 / 16 / (2 * 9 / 16 + 1 / 9))


def test_a_setting_that_the_shortcuts_do_not_know_goes_to_the_plain_code():
    column = fitted(MultinomialNB)._tally.columns[0]
    assert naive_bayes._has_shortcut(column)
    column.settings = dict(column.settings, most_counts=5000)
    with mock.patch.object(naive_bayes, "_passes_trial", return_value=True):
        assert not naive_bayes._has_shortcut(column)


EDITS = {
    "binary counts": (
        "return x, sum(x.values())",
        "return dict.fromkeys(x, 1), len(x)",
    ),
    "damped counts": (
        "total += x_w * _log(self.phi(n_wy, n_y))",
        "total += log(1 + x_w) * _log(self.phi(n_wy, n_y))",
    ),
    "rare words count more": (
        "total += x_w * _log(self.phi(n_wy, n_y))",
        "total += x_w * _log(self.phi(n_wy, n_y)) / self.vocabulary[w]",
    ),
    "a least count": (
        "return w in self.vocabulary or (",
        "return self.vocabulary.get(w, 0) > 2 or (",
    ),
    "a learn of its own": (
        "  # A coin has two sides to smooth.",
        "\n    def learn(self, x, y, weight): self.add(dict.fromkeys(x, 1), 2, y, weight)",
    ),
    "an edge belongs above": ("if edge < x]", "if edge <= x]"),
    "heavy tails": ("-((x - mu) ** 2) / (2 * sigma2)", "-log(1 + (x - mu) ** 2 / sigma2)"),
    "clipped numbers": ("_Moments(weight, x, 0.0, {x})", "_Moments(weight, min(x, 5), 0.0, {x})"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_no_shortcut_hides_a_change_to_a_formula(edit):
    rng, y = random.Random(0), [0, 1, 2] * 9
    texts = [" ".join(rng.choices("abcdefghijklmnopqrstuvwxyz"[c:], k=5)) for c in y]
    X = [[text, text, rng.randrange(9), rng.randrange(9)] for text in texts]

    def scores(nb):
        columns = [
            nb.MultinomialNB(),
            nb.BernoulliNB(),
            nb.CategoricalNB(bins=[2]),
            nb.GaussianNB(),
        ]
        models = [nb.MixedNB({j: column}).fit(X, y) for j, column in enumerate(columns)]
        return [model.predict_joint_log_proba(X) for model in models]

    module = edited(*EDITS[edit])
    quick, module._QUICK = scores(module), False
    assert close(quick, scores(module)) and not close(quick, scores(naive_bayes))


def plainly():
    return mock.patch.object(naive_bayes, "_QUICK", False)


@every_model
@given(
    st.data(),
    st.sampled_from(["xyy", "xyz"]),
    st.sampled_from([0, 1e-200, 1]),
    st.sampled_from(["ignore", "smooth"]),
    st.sampled_from([None, 0.5]),
)
def test_quick_and_plain_give_the_same_answers_and_errors(make, data, classes, alpha, unseen, s):
    X, y = data.draw(datasets(SAMPLES[make]))
    y = [classes["xyz".index(label)] for label in y]
    model = make().fit(X, y)
    with plainly():
        assert same(model, make().fit(X, y))
    for each in [model, *getattr(model, "columns", {}).values()]:
        if hasattr(each, "alpha") and make is not ComplementNB:
            each.alpha, each.unseen = alpha, unseen
    model.priors = data.draw(st.sampled_from([None, "uniform", {"x": 0, "y": 1, "z": 1}]))
    counts = st.dictionaries(st.sampled_from("abcde"), st.sampled_from([1, 3, 0.5, 10**20]))
    samples = SAMPLES[make] | counts | tokens if make in WORD_MODELS else SAMPLES[make]
    questions = data.draw(st.lists(samples, min_size=2, max_size=3))
    saved = dict(model.to_dict(), calibration=s)

    def outcome(method):
        try:
            return getattr(NaiveBayes.from_dict(saved), method)(questions)
        except ValueError as error:
            return str(error)

    for method in "predict", "predict_joint_log_proba", "predict_proba":
        quick = outcome(method)
        with plainly():
            assert close(quick, outcome(method))


@every_model
@pytest.mark.parametrize("classes", [2, 3])
def test_the_flag_decides_whether_ordinary_work_takes_the_quick_path(make, classes, monkeypatch):
    X = [x for x in EXAMPLES[make][0] if make is not GaussianNB or None not in x]
    X, y = X * 12, [i % classes for i in range(len(X))] * 12
    for quick in True, False:
        monkeypatch.setattr(naive_bayes, "_QUICK", quick)
        make().fit(X, y)  # The shortcuts' own trial is made only once.
        # Each plain score asks for the prior, and a scorer asks only once.
        with mock.patch.object(Classifier, "prior", return_value=[1 / classes] * classes) as prior:
            model = make().fit(X, y)
            model.predict(X), model.predict_proba(X)
        assert prior.call_count == (1 if quick else 2 * len(X))


@given(st.lists(st.text() | st.text("aZ_ |^免费，é\u0301’🎁\u200dЖ한ᆫि´İ£²ｶﾞ"), max_size=30))
def test_quick_and_plain_give_the_same_tokens(texts):
    quick = list(map(tokenize, texts))
    with plainly():
        assert list(map(tokenize, texts)) == quick


def test_quick_and_plain_agree_on_every_character():
    spans = (0, 0x3400), (0xA000, 0xAC10), (0xD7A0, 0xD810), (0xF900, 0x10000), (0x1F000, 0x1F100)
    texts = [f"{char}न{char}{char}a" for span in spans for char in map(chr, range(*span))]
    quick = list(map(tokenize, texts))
    with plainly():
        assert [text for text, tokens in zip(texts, quick) if tokenize(text) != tokens] == []


def test_a_full_cache_and_a_very_long_text_change_no_answer(monkeypatch):
    X = [f"a w{i} w{i + 1}" for i in range(100)]
    model = MultinomialNB().fit(X, [i % 30 for i in range(100)])
    monkeypatch.setattr(naive_bayes, "_CACHE_SIZE", 500)
    quick = model.predict_joint_log_proba([*X, "w7 " * 700_000])
    with plainly():
        assert close(quick, model.predict_joint_log_proba([*X, {"w7": 700_000}]))
    assert MultinomialNB().fit(["a"], [0]).predict_joint_log_proba([{"a": 1e20}]) == [[0]]


@pytest.mark.parametrize("weights", [None, [0.5, 9] + [0.1] * 100])
def test_a_long_text_beside_many_categories_takes_the_quick_path(weights, monkeypatch):
    monkeypatch.setattr(naive_bayes, "_QUICK", True)
    X = [[" ".join(f"w{i + k}" for i in range(350)), *"ab"[k % 2] * 100] for k in range(4)]
    model = MixedNB({j: CategoricalNB() if j else MultinomialNB() for j in range(101)})
    model = MixedNB.from_dict(dict(model.fit(X, [0, 1] * 2).to_dict(), weights=weights))
    model.predict(X[:1])
    with mock.patch.object(Classifier, "scores", side_effect=AssertionError):
        assert model.predict(X) == [0, 1] * 2


@given(st.lists(st.tuples(st.sampled_from(list(CHANGES)[1:4]), texts, st.booleans()), max_size=9))
def test_a_bernoulli_that_learns_and_predicts_by_turns_equals_a_fresh_one(turns):
    model, (X, y) = fitted(BernoulliNB), MAIL
    for name, x, asks in turns:
        CHANGES[name](model, X, y, x).learn_one(x, "ham").forget([x], ["ham"])
        if asks:
            scores = copy.copy(model).predict_joint_log_proba([x])
            assert close(model.predict_joint_log_proba([x]), scores)


def test_a_bernoullis_turn_does_not_walk_its_vocabulary(monkeypatch):
    monkeypatch.setattr(naive_bayes, "_QUICK", True)
    model = BernoulliNB().fit([f"w{i}" for i in range(20_000)], [0, 1] * 10_000)
    model.predict_one("w1")
    assert not stopped_at(2000, MemoryError, lambda: model.learn_one("w1 new", 0).predict_one("w2"))


def test_the_tokenizers_table_is_bounded():
    tokenize("".join(map(chr, range(0x4E00, 0xD000))))
    assert len(naive_bayes._SPACING) <= 20_000


def test_the_cache_is_bounded(monkeypatch):
    def held(size):
        monkeypatch.setattr(naive_bayes, "_CACHE_SIZE", size)
        model = MultinomialNB().fit(X, range(50))
        tracemalloc.start()
        model.predict(X)
        memory = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return memory

    monkeypatch.setattr(naive_bayes, "_QUICK", True)
    X = [" ".join(f"w{i} " * (1 + i // 50) for i in range(k, 1000, 50)) for k in range(50)]
    assert held(500) < held(10**6) / 2


def test_a_streamed_fit_holds_no_more_for_many_classes_than_for_two():
    def peak(classes):
        texts = (f"{'.' * 2000}w{i % 9}" for i in range(10_000))
        tracemalloc.start()
        MultinomialNB().fit(texts, (i % classes for i in range(10_000)))
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(200) < peak(2) + 500_000 < 6_000_000  # of the stream's 20 MB


# ==== Other runtimes, and the program =============================================================


def program(name):
    """The path of an interpreter or tool that really runs here."""
    path = sys.executable if name == "host" else shutil.which(name)
    if not path or subprocess.run([path, "--version"], capture_output=True).returncode:
        pytest.skip(f"needs {name}")
    return path


@pytest.fixture
def run(tmp_path):
    """Run a command in a folder that holds a lone copy of the module, in the C locale."""

    def run(name, *args, stdin=b"", check=True):
        env = dict(os.environ, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
        done = subprocess.run(
            [program(name), *args], cwd=tmp_path, env=env, input=stdin, capture_output=True
        )
        assert not check or done.returncode == 0, (done.stdout + done.stderr).decode()
        return done.stdout.decode() if check else done

    shutil.copy(MODULE, tmp_path)
    return run


RUNTIMES = ["host", "micropython", "pypy3", "python3.9", "python-newest"]
every_runtime = pytest.mark.parametrize("runtime", RUNTIMES)

TOUR = """
import json, sys
from naive_bayes import *

def on_a_desktop(train, name):
    if sys.implementation.name == "micropython":
        return NaiveBayes.load("host" + name)
    model = train()
    model.save(sys.argv[1] + name)
    return model

def tour(model, X, y, name):
    model.fit(X[:2], y[:2]).partial_fit(X[2:], y[2:], sample_weight=[0.1] + [2] * (len(y) - 3))
    model = model.merge(model).learn_one(X[0], y[0])
    why = model.explain(X[1])
    seen = [model.predict(X), model.predict_joint_log_proba(X), why.label, why.baseline,
            sorted([[str(feature), odds] for feature, odds in why.evidence]), len(str(why))]
    for call in lambda: model.forget(X[:1], y[:1]), lambda: model.learn_one(7, y[0]):
        try:
            call()
        except (TypeError, ValueError) as error:
            seen.append(str(error))
    if hasattr(model, "prune"):
        seen.append(model.prune(12).top_features(y[0], 3))
    seen.append(repr(model)[:9])
    model = on_a_desktop(lambda: model.calibrate(X + X[:1], y + y[-1:]), "calibrated" + name)
    seen.append(model.predict_proba(X))
    model.save(sys.argv[1] + name)
    loaded = NaiveBayes.load(sys.argv[2] + name)
    return seen + [loaded.predict_proba(X), loaded.to_dict(), loaded.score(X, y)]

texts = ["WIN 免费大奖 🎁", "ВЫИГРАЙ Приз win", "Déjeuner À midi", "明天开会 привет", "à 明天 win"]
y = ["垃圾🎁", "垃圾🎁", "ham", "ham", "ham"]
rows = [{"n": n, "c": c, "t": t}
        for n, c, t in zip([1, "2.5", "NA", 4, 6], [True, "é\\xa0", "", 2, 2], texts)]
results = [tour(make(), texts, y, make.__name__)
           for make in (MultinomialNB, BernoulliNB, ComplementNB)]
results.append(tour(MultinomialNB(0.5), [[1, 0], [2, 1], [0, 3], [1, 1]], [0, 0, 1, 1], "v"))
results.append(tour(GaussianNB(), [[1, 5], [2, 5], [4, 5], [5, None]], [0, 0, 1, 1], "g"))
results.append(tour(CategoricalNB(), [[row["c"]] for row in rows], [True] * 2 + [False] * 3, "c"))
columns = {"n": GaussianNB(), "c": CategoricalNB(), "t": BernoulliNB()}
results.append(tour(MixedNB(columns, priors="uniform"), rows, y, "m"))
many = [{"n": i % 7 + i % 2, "c": "pqr"[i % 3], "t": "Winners %d! ५०० %s" % (i, texts[i % 5])}
        for i in range(60)]
labels = [i % 5 < 2 for i in range(60)]
model = on_a_desktop(lambda: MixedNB().tune(many, labels), "tuned")
results.append(model.learn_one(many[0], True).predict_proba(many[:3]))
for features in "rich", "letters":
    model = MultinomialNB(features=features).fit([row["t"] for row in many], labels)
    results.append(sorted(model.parameters(True).items())[::9])
for cell in "1,5", "x", " 2 ", ".5", "-1E2", "inf":
    try:
        results.append(GaussianNB().fit([[cell]], [0]).parameters(0)[0])
    except ValueError as error:
        results.append(str(error)[:30])
sys.stdout.buffer.write(json.dumps(results).encode())
"""


@every_runtime
def test_every_runtime_gives_the_hosts_answers_and_models_cross_both_ways(runtime, run, tmp_path):
    (tmp_path / "tour.py").write_text(TOUR, encoding="utf-8")
    expected = json.loads(run("host", "tour.py", "host", "host"))
    assert close(json.loads(run(runtime, "tour.py", "guest", "host")), expected)
    assert close(json.loads(run("host", "tour.py", "host", "guest")), expected)


@pytest.mark.parametrize("runtime", [*RUNTIMES, "board-python"])
def test_every_runtime_gives_the_same_tokens(runtime, run, tmp_path):
    letters = [
        (0, 0x13E),
        (0x141, 0x148),
        (0x14A, 0x17E),
        (0x218, 0x21B),
        (0x386, 0x38A),
        (0x38C, 0x38C),
        (0x38E, 0x3A1),
        (0x3A3, 0x3CE),
        (0x400, 0x45F),
        (0x904, 0x957),
        (0x2010, 0x2016),
        (0x2018, 0x2023),
        (0x3000, 0x3020),
        (0x3041, 0x3096),
        (0x30A0, 0x30FE),
        (0x4E00, 0x4E10),
        (0xFF01, 0xFF5E),
    ]
    texts = [f"a{chr(code)}b" for low, high in letters for code in range(low, high + 1)]
    texts = [unicodedata.normalize("NFC", text) for text in [*texts, *TOKENS]]
    (tmp_path / "in.json").write_text(json.dumps(texts, ensure_ascii=False), encoding="utf-8")
    code = (
        "import json, sys, naive_bayes\nfor text in json.load(open('in.json', 'rb')):\n"
        "    sys.stdout.buffer.write((' '.join(naive_bayes.tokenize(text)) + '\\n').encode())"
    )
    lines = run(runtime, "-c", code).splitlines()
    assert dict(zip(texts, lines)) == {text: " ".join(tokenize(text)) for text in texts}


FLAT = """
import gc, sys
from naive_bayes import *

def used():
    gc.collect()
    if sys.implementation.name == "pypy":
        return sum(map(gc.get_rpy_memory_usage, gc.get_objects()))
    return gc.mem_alloc() if hasattr(gc, "mem_alloc") else 32 * sys.getallocatedblocks()

def stream(sample):
    for i in range(6001):
        if i in (2000, 6000):
            marks.append(used())
        yield sample(i)

for model, sample in [(MultinomialNB(unseen="smooth"), "a w{}".format),
                      (CategoricalNB(), lambda i: [i])]:
    marks = []
    model.fit(stream(lambda i: sample(i % 9)), (0 for _ in range(6001)))
    for x in stream(sample):
        model.predict_one(x)
    print(marks[1] - marks[0], marks[3] - marks[2])
"""


@every_runtime
def test_memory_stays_flat_over_a_stream_of_samples_or_of_new_words(runtime, run):
    growth = list(map(int, run(runtime, "-c", FLAT).split()))
    assert len(growth) == 4 and max(growth) < 30_000  # under 8 bytes a sample


every_desktop = pytest.mark.parametrize("runtime", [r for r in RUNTIMES if r != "micropython"])


@every_desktop
def test_the_program_alone_explains_a_built_in_sample(runtime, run):
    out = run(runtime, "naive_bayes.py")
    assert "'spam' against 'ham'" in out and "'ham' against 'spam'" in out and "免费" in out
    assert run(runtime, "naive_bayes.py", "-h").startswith("usage:")


def test_the_demonstration_prints_in_a_notebook_too(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["naive_bayes.py"])
    with redirect_stdout(io.StringIO()) as out:
        runpy.run_path(str(MODULE), run_name="__main__")
    assert "'spam' against 'ham'" in out.getvalue()


@every_desktop
@pytest.mark.parametrize("style", [("", "\n", "\n"), ("\ufeff", "\r\n", ""), ("", "\r", "\r")])
def test_the_program_labels_each_line_however_the_files_were_saved(runtime, run, tmp_path, style):
    bom, end, last = style

    def saved(*lines):
        return (bom + end.join(lines) + last).encode()

    (tmp_path / "mail").mkdir()
    (tmp_path / "mail/spam.TXT").write_bytes(saved("win cash", "", " ", "免费"))
    (tmp_path / "ham.v2").write_bytes(saved("", "lunch"))
    model = MultinomialNB(features="rich").tune(
        ["win cash", "免费", "lunch"], ["spam", "spam", "ham.v2"]
    )
    new = ["免费 Win", "", "lunch\tlunch\x0c!"]
    expected = "".join(
        f"{model.predict_one(x)}\t{max(model.predict_proba([x])[0]):.4f}\t{x}\n" for x in new
    )
    assert run(runtime, "naive_bayes.py", "mail/spam.TXT", "ham.v2", stdin=saved(*new)) == expected


@pytest.mark.parametrize(
    "args, cause",
    [
        ("a.txt", "usage"),
        ("a.txt b.txt ./a.txt", "distinct names"),
        ("a.txt absent.txt", "absent.txt"),
        ("a.txt empty.txt", "empty.txt"),
        ("a.txt latin.txt", "latin.txt"),
        ("a.txt b.txt", "input"),
    ],
)
def test_bad_use_of_the_program_gives_one_line_and_status_2(run, tmp_path, args, cause):
    for name, data in {"a": b"a", "b": b"b", "empty": b"\n", "latin": b"caf\xe9 au lait"}.items():
        (tmp_path / f"{name}.txt").write_bytes(data)
    done = run("host", "naive_bayes.py", *args.split(), stdin=b"\xff\xfe", check=False)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (2, b"", 1)
    assert cause in done.stderr.decode()


def test_the_program_fails_if_its_last_line_is_cut_short(tmp_path):
    resource = pytest.importorskip("resource")
    for name in "ab":
        (tmp_path / name).write_text(name)
    command = [sys.executable, MODULE, tmp_path / "a", tmp_path / "b"]
    with open(tmp_path / "out", "wb") as output:
        done = subprocess.run(
            command,
            input=b"a" * 200,
            stdout=output,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert done.returncode == 2 and done.stderr.count(b"\n") == 1


# ==== Boards: 32-bit floats, a small heap and power cuts ==========================================
# board-python and board-mpy-cross are what .ci/build-board makes.


# The README's commands, with the folder "flash" for a board.
TOOLS = """set -e
mpy-cross() { board-mpy-cross "$@"; }
mpremote() { mkdir -p flash; "${@:1:$#-1}" flash; }
"""


@pytest.fixture
def board(run, tmp_path):
    """Run code on the board's build, with the whole module compiled as the README says."""
    program("board-mpy-cross")
    run("bash", "-c", TOOLS + re.search("`(mpy-cross naive_bayes.py)`", README)[1])
    (tmp_path / "naive_bayes.py").unlink()
    return lambda code, kb=2000: run("board-python", "-X", f"heapsize={kb}K", "-c", code)


@pytest.fixture
def small_board(run, tmp_path):
    """Take the README's steps to put the first part and model.json on a board, and run code."""
    program("board-mpy-cross")
    (tmp_path / "words.py").write_text(block("def words"), encoding="utf-8")

    def small_board(code, kb):
        run("bash", "-c", TOOLS + block("mpremote"))
        return run("bash", "-c", f'cd flash; board-python -X heapsize={kb}K -c "$0"', code)

    return small_board


def test_the_readmes_steps_put_a_filter_on_the_smallest_board(small_board, run):
    run("host", "-X", "utf8", "-c", block("spam + ham") + block("prune(200)"))
    assert small_board(block("from nb_method"), 35) == "spam\n"


def test_the_readmes_table_runs_on_the_smallest_board(small_board, run):
    pytest.importorskip("pandas")
    run("host", "-X", "utf8", "-c", block("import pandas") + "table.save('model.json')")
    code = block("import nb_method").replace("table.json", "model.json")
    assert small_board(code, 35).splitlines() == re.findall("# → (.*)", code)


def test_the_first_part_runs_a_200_word_filter_in_35_kb(small_board, tmp_path):
    X, y = messages(2100)
    words = module_from(block("def words")).words
    model = MultinomialNB().fit(map(words, X[:2000]), y[:2000]).prune(200)
    model.save(tmp_path / "model.json")
    (tmp_path / "new.txt").write_text("\n".join(X[2000:]))
    code = "for line in open('../new.txt'): print(classifier.predict([words(line)]))"
    printed = small_board(block("from nb_method") + code, 35).split()
    assert printed[1:] == model.predict(map(words, X[2000:]))


def readings(n):
    """Three numbers, in seven classes."""
    rng, y = random.Random(0), [i % 7 for i in range(n)]
    return [[rng.gauss(20 + c, 1), rng.gauss(50 - 3 * c, 4), rng.gauss(1000, 1 + c)] for c in y], y


LABEL_EACH_LINE = """
import json
from nb_method import Classifier
classifier = Classifier.from_dict(json.load(open("model.json")))
for line in open("../new.txt"):
    print(classifier.predict(json.loads(line)))
"""


@pytest.mark.parametrize("make", [*SAMPLES, MixedNB])
def test_the_first_part_gives_the_desktops_labels_in_28_kb(make, small_board, tmp_path):
    X, y = readings(700) if make in (GaussianNB, MixedNB) else EXAMPLES[make]
    model = make().tune(X, y)
    model.save(tmp_path / "model.json")
    saved = model.to_dict()
    (tmp_path / "new.txt").write_text("\n".join(json.dumps(values_of(x, saved)) for x in X))
    assert small_board(LABEL_EACH_LINE, 28).split() == list(map(str, model.predict(X)))


def test_a_board_takes_a_tuned_tables_sample_by_name_with_a_nan_in_it(small_board, tmp_path):
    X, y = readings(2100)
    X = [{"temperature": t, "humidity": h, "pressure": p} for t, h, p in X]
    model = MixedNB().tune(X, y)
    model.save(tmp_path / "model.json")
    assert model.columns_["humidity"].bins and set(model.weights_.values()) != {1}
    (tmp_path / "new.txt").write_text("\n".join(map(json.dumps, X[:200])))
    code = LABEL_EACH_LINE.replace("json.loads(line)", "dict(json.loads(line), humidity=1e99 * 0)")
    expected = model.predict([dict(x, humidity=nan) for x in X[:200]])
    assert small_board(code, 35).split() == list(map(str, expected))


BOARD_TOUR = """
import json
from naive_bayes import *
X, y = json.load(open("data.json"))
model = NaiveBayes.load("empty.json")
model.fit(X[:50], y[:50], [0.3] * 50).partial_fit(X[50:-1], y[50:-1]).learn_one(X[-1], y[-1])
model.save("board.json")
model.explain(X[0])
models = [model, NaiveBayes.load("board.json"), NaiveBayes.load("desktop.json")]
models.append(NaiveBayes.load("tuned.json").learn_one(X[0], y[0]))
print(json.dumps([each.predict(X) for each in models]))
"""


@pytest.mark.parametrize(
    "model, sample",
    [
        *[(make(), lambda row: row["text"]) for make in WORD_MODELS],
        (MultinomialNB(features="rich"), lambda row: row["text"]),
        (CategoricalNB(), lambda row: [row["kind"], round(row["size"]) / 10]),
        (GaussianNB(), lambda row: [row["size"], 101325 + 9 * row["size"]]),
        (MixedNB(MixedNB().fit(*topics(90)).columns_), dict),
    ],
)
def test_a_board_gives_the_desktops_labels_and_models_cross(model, sample, board, tmp_path):
    rows, y = topics(90)
    X = list(map(sample, rows))
    (tmp_path / "data.json").write_text(json.dumps([X, y]))
    model.save(tmp_path / "empty.json")
    model = copy.copy(model).fit(X[:50], y[:50], [0.3] * 50).partial_fit(X[50:], y[50:])
    model.save(tmp_path / "desktop.json")
    labels = model.predict(X)
    model.tune(X, y).save(tmp_path / "tuned.json")
    assert json.loads(board(BOARD_TOUR)) == [labels] * 3 + [model.learn_one(X[0], y[0]).predict(X)]
    assert NaiveBayes.load(tmp_path / "board.json").predict(X) == labels


@pytest.mark.parametrize("call", ["model.tune", "model.calibrate", "MixedNB().fit"])
def test_a_board_says_what_must_be_done_on_a_desktop(call, board):
    code = f"""
from naive_bayes import *
model = GaussianNB().fit(*{D})
try:
    {call}(*{D})
except ValueError as error:
    print(error)"""
    assert "train on a desktop" in board(code)


def test_a_board_can_import_every_public_name(board):
    code = (
        "from naive_bayes import *; import naive_bayes as nb; print(set(nb.__all__) - set(dir()))"
    )
    assert board(code) == "set()\n"


def test_a_boards_mean_and_variance_keep_moving_over_100_000_readings(board):
    mu, variance = map(
        float,
        board("""
from naive_bayes import Gaussian
bell = Gaussian()
for i in range(100_000):
    bell.learn(101325.0 + 20 * (i >= 50_000) + i % 4, 0, 1)
print(bell.bell(0)[0] - 101336, bell.bell(0)[1])""").split(),
    )
    assert mu == approx(0.5, abs=0.008) and variance == approx(101.25, rel=1e-6)


def messages(n):
    """Ham uses even words, and spam mostly odd ones."""
    rng = random.Random(0)
    y = [rng.choice(["ham", "spam"]) for _ in range(n)]
    odd = [[label == "spam" and rng.random() < 0.7 for _ in range(30)] for label in y]
    return [" ".join(f"Word{2 * rng.randrange(500) + each}" for each in row) for row in odd], y


def test_a_board_filters_learns_and_saves_a_300_word_model_in_94_kb(board, tmp_path):
    X, y = messages(2100)
    model = MultinomialNB().fit(X[:2000], y[:2000]).prune(300)
    model.save(tmp_path / "model.json")
    (tmp_path / "new.txt").write_text("\n".join(X[2000:]))
    assert board(
        """
from naive_bayes import NaiveBayes
model = NaiveBayes.load("model.json")
for line in open("new.txt"):
    print(model.predict_one(line))
model.learn_one(line, "ham").save("model.json")""",
        94,
    ).split() == model.predict(X[2000:])
    assert same(NaiveBayes.load(tmp_path / "model.json"), model.learn_one(X[-1], "ham"))


def test_a_board_that_runs_out_of_memory_keeps_a_whole_model(board, tmp_path):
    for kb in range(106, 136, 3):
        learnt = int(
            board(
                """
from naive_bayes import MultinomialNB
model = MultinomialNB()
spare = bytearray(12_000)
try:
    for i in range(10**6):
        model.learn_one("a%d b%d c" % (i, i), i % 2)
except MemoryError:
    spare = None
model.save("m.json")
print(i)""",
                kb,
            )
        )
        X = [f"a{i} b{i} c" for i in range(learnt)]
        expected = MultinomialNB().fit(X, [i % 2 for i in range(learnt)])
        assert same(NaiveBayes.load(tmp_path / "m.json"), expected)


def test_a_model_copied_to_a_board_wins_over_one_left_by_a_power_cut(board, tmp_path):
    load = "from naive_bayes import *; print(NaiveBayes.load('m.json').classes_[0])"
    MultinomialNB().fit(["a"], ["left"]).save(tmp_path / "m.json.done")
    assert board(load) == "left\n"
    MultinomialNB().fit(["a"], ["copied"]).save(tmp_path / "m.json")
    assert board(load) == "copied\n"


POWER_CUTS = """
import os, sys, vfs
from naive_bayes import *

class Flash:
    # After `writes` more writes the power is off, and nothing more reaches it.
    def __init__(self, data):
        self.data, self.writes = bytearray(data), 10**9

    def readblocks(self, n, buffer, offset=0):
        buffer[:] = self.data[n * 512 + offset:n * 512 + offset + len(buffer)]

    def writeblocks(self, n, buffer, offset=0):
        self.writes -= 1
        if self.writes >= 0:
            self.data[n * 512 + offset:n * 512 + offset + len(buffer)] = buffer

    def ioctl(self, operation, _):
        return {4: len(self.data) // 512, 5: 512}.get(operation, 0)

def switch_on(data):
    flash = Flash(data)
    vfs.mount(getattr(vfs, sys.argv[1])(flash), "/flash")
    return flash

def save(data, version, writes):
    flash = switch_on(data)
    flash.writes = writes
    try:
        MultinomialNB().fit([" ".join("w%d" % i for i in range(99))], [version]).save("/flash/m")
    except OSError:
        assert flash.writes < 0
    finished, flash.writes, data = flash.writes >= 0, -1, bytes(flash.data)
    vfs.umount("/flash")
    switch_on(data)
    (loaded,) = NaiveBayes.load("/flash/m").classes_
    vfs.umount("/flash")
    return data, loaded, finished

blank = Flash(bytes(512 * 100))
getattr(vfs, sys.argv[1]).mkfs(blank)
start = save(blank.data, 1, 10**9)[0]
for first in range(999):
    data, survivor, finished = save(start, 2, first)
    for second in range(999):
        _, loaded, done = save(data, 3, second)
        assert loaded == 3 or (loaded == survivor and not done)
        if done:
            break
    print(survivor)
    if finished:
        break
"""


@pytest.mark.parametrize("file_system", ["VfsFat", "VfsLfs2"])
def test_a_power_cut_at_any_write_of_two_saves_leaves_a_model(file_system, run, tmp_path):
    (tmp_path / "cuts.py").write_text(POWER_CUTS)
    survivors = run("micropython", "-X", "heapsize=8M", "cuts.py", file_system).split()
    assert survivors == sorted(survivors) and set(survivors) == {"1", "2"}


# ==== The documents ===============================================================================


def test_the_doctests_pass():
    failed, attempted = doctest.testmod(naive_bayes)
    assert attempted and not failed


def test_every_public_name_has_a_docstring():
    public = [getattr(naive_bayes, name) for name in naive_bayes.__all__]
    public += [getattr(kind, name) for kind in public[:] for name in dir(kind) if name[0] != "_"]
    assert [each for each in public if each is not None and not each.__doc__] == []


def test_the_readmes_json_is_what_its_model_saves():
    model = MultinomialNB().fit(["hi", "win win"], ["ham", "spam"])
    assert json.loads(block('"format"')) == model.to_dict()


@pytest.mark.parametrize(
    "blocks",
    [
        ["explain", "a correction"],
        ["import pandas", "alarms"],
        ["import Counter"],
        ["Exponential"],
        ["sklearn"],
    ],
    ids=" and ".join,
)
def test_each_readme_example_prints_what_its_comments_say(blocks, run, tmp_path):
    script = "".join(map(block, ["spam + ham", *blocks]))
    for package in re.findall(r"^(?:from|import) (\w+)", script, re.MULTILINE):
        pytest.importorskip(package)
    (tmp_path / "example.py").write_text(script, encoding="utf-8")
    printed = run("host", "-X", "utf8", "example.py").splitlines()
    expected = re.findall(r"# → (.*)", script)
    assert printed == expected


@pytest.mark.parametrize("buckets, kb", [(256, 94), (512, 104)])
def test_the_readmes_buckets_let_a_board_learn_endless_new_words(buckets, kb, board, tmp_path):
    X, y = messages(600)
    lines = [f"{label} {x} new{i} newer{i}\n" for i, (x, label) in enumerate(zip(X, y))]
    (tmp_path / "train.txt").write_text("".join(lines))
    stream = """
from naive_bayes import MultinomialNB
model, right = MultinomialNB(), 0
for i, line in enumerate(open("train.txt")):
    label, text = line.split(" ", 1)
    right += i >= 500 and model.predict_one(buckets(text)) == label
    model.learn_one(buckets(text), label)
print(right)"""
    assert int(board(block("crc32").replace("256", str(buckets)) + stream, kb)) >= 97


FILED = {  # what an export, a filter and a mail reader add
    "spam": b"X-Gmail-Labels: Spam\nX-Spam-Flag: YES\nStatus: O\n",
    "ham": b"X-Gmail-Labels: Inbox,Opened\nX-Spam-Flag: NO\nStatus: RO\n",
}


def letter(sender, subject, body, charset="utf-8"):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, subject
    message.set_content(body, charset=charset, cte="base64")
    return message.as_bytes()


@pytest.fixture
def mail_filter(run, tmp_path, monkeypatch):
    pytest.importorskip("fcntl")
    monkeypatch.chdir(tmp_path)
    kinds = {
        "spam": ("ads@example.com", "Win 免费大奖", "Claim your free prize 领取现金"),
        "ham": ("boss@example.org", "Meeting 明天开会", "Lunch at noon, then the report 下午见"),
    }
    for label, (sender, subject, body) in kinds.items():
        box = mailbox.mbox(label)
        for i in range(30):
            box.add(FILED[label] + letter(sender, subject, f"{body} {i}"))
        box.close()
    (tmp_path / "mail_filter.py").write_text(block("import mailbox"), encoding="utf-8")
    module = module_from(block("import mailbox"))
    module.train("spam", "ham")
    return module


def test_the_readmes_mail_filter_gives_three_verdicts_and_takes_a_correction(mail_filter):
    def verdict(*parts):
        return mail_filter.verdict(letter("new@example.net", *parts))

    assert verdict("", "免费领取现金", "gb2312") == verdict("Win", "free prize") == "spam"
    assert verdict("明天开会", "") == "ham"
    assert mail_filter.verdict(b"Odd: \xff\nContent-Type: text/plain; charset=x\n") == "unsure"
    odd = letter("new@example.net", "Pills", "cheap pills, by post, from abroad")
    assert mail_filter.verdict(odd) != "spam"
    mail_filter.correct(odd, "spam")
    assert mail_filter.verdict(odd) == "spam"
    Path("one.eml").write_bytes(odd)
    for mistake in (
        lambda: mail_filter.correct(odd, "Ham"),
        lambda: mail_filter.train("spam", "one.eml"),
    ):
        with pytest.raises(ValueError, match="'Ham'|not an mbox"):
            mistake()


def test_the_mail_filter_learns_nothing_from_how_a_message_was_filed(mail_filter):
    assert not re.search("gmail|inbox|flag", Path("mail.json").read_text(encoding="utf-8"))
    assert mail_filter.verdict(FILED["ham"] + letter("a@example.net", "", "free prize")) == "spam"


@pytest.mark.parametrize(
    "kind, body, expected",
    [
        ("plain", "if price < 5 then we meet\n> yes", "if price 5 then we meet yes"),
        ("plain; charset=nonsense", "免费", "免 费 免费"),
        (
            "html",
            "<STYLE>p {color: red}</STYLE><p>&#86;oucher<a href='http://shop.example'>here</a>",
            "http shop example voucher here",
        ),
    ],
)
def test_the_mail_filter_reads_what_a_person_would_and_the_links(mail_filter, kind, body, expected):
    raw = f"Message-ID: <>\nTo: <\nContent-Type: text/{kind}\n\n{body}".encode()
    assert tokenize(mail_filter.columns(raw)["body"]) == expected.split()


ODD_MAIL = {
    "a lone surrogate": b"Subject: =?utf-7?q?+2AA-?=\n\n",
    "one in the body": b"Content-Type: text/plain; charset=utf-7\n\n+2AA- ",
    "a huge entity": b"Content-Type: text/html\n\n&#" + b"1" * 5000 + b"; ",
    "deep nesting": b"Content-Type: message/rfc822\n\n" * 1100 + b"\n",
    "no boundary": b'Content-Type: multipart/mixed; boundary="never"\n\n',
    "a charset with a null": b'Content-Type: text/plain; charset="a\0b"\n\n',
}


@pytest.mark.parametrize("name", ODD_MAIL)
def test_mail_that_cannot_be_taken_apart_is_learnt_and_judged_by_its_text(mail_filter, name):
    raw = ODD_MAIL[name] + "Claim your free prize 领取现金\n".encode()
    box = mailbox.mbox("spam")
    box.add(raw)
    box.close()
    assert mail_filter.verdict(raw) == "spam"
    mail_filter.train("spam", "ham")
    mail_filter.correct(raw, "spam")
    assert NaiveBayes.load("mail.json").to_dict()["samples"] == [30, 32]


def test_no_mangled_message_makes_the_mail_filter_raise(mail_filter):
    rng, model = random.Random(0), NaiveBayes.load("mail.json")
    pieces = b"".join(raw[:99] for raw in ODD_MAIL.values()).split(b" ") + [b"\xff", b"\n", b"=?"]
    for _ in range(300):
        model.learn_one(mail_filter.columns(b" ".join(rng.choices(pieces, k=9))), "spam")
    model.save("mail.json")
    assert NaiveBayes.load("mail.json").to_dict()["samples"] == [30, 330]


def test_corrections_made_at_once_all_survive(mail_filter):
    code = "import mail_filter\nfor _ in range(25): mail_filter.correct(b'Subject: hi', 'spam')"
    writers = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert NaiveBayes.load("mail.json").to_dict()["samples"] == [30, 80]
