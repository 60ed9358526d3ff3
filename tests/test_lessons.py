"""Every figure in a lesson's prose, worked out again from the rows that its explorers show.

Each lesson has a function here that returns its phrases with the right figures. A digit outside them fails the test.
"""

import re
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from scipy.special import logit
from scipy.stats import norm
from sklearn import metrics as sk
from sklearn.preprocessing import MultiLabelBinarizer

import cutline as cl

LESSONS = sorted((Path(__file__).parents[1] / "notebooks").glob("lesson_*.ipynb"))


def cells(tp, fp, fn, tn):
    rates = {"recall": tp / (tp + fn), "precision": tp / max(tp + fp, 1), "accuracy": (tp + tn) / (tp + fp + fn + tn)}
    return SimpleNamespace(tp=tp, fp=fp, fn=fn, tn=tn, **rates)


def cut(actual, score, threshold):
    tn, fp, fn, tp = sk.confusion_matrix(actual, score >= threshold).ravel()
    return cells(tp, fp, fn, tn)


def imagined(separation, prevalence, threshold):
    positives, negatives = round(10_000 * prevalence), round(10_000 * (1 - prevalence))
    tp, fp = np.rint(norm.sf(logit(threshold), [separation / 2, -separation / 2]) * [positives, negatives]).astype(int)
    return cells(tp, fp, positives - tp, negatives - fp)


def answers(tickets, threshold):
    rows = tickets.at(0).rows()
    answered, right = rows["score"] >= threshold, rows["actual"] == rows["predicted"]
    shares = {"coverage": answered.mean(), "precision": right[answered].mean(), "accuracy": (right & answered).mean()}
    return SimpleNamespace(rows=len(rows), answered=answered.sum(), **shares)


def lesson_1(contracts, knobs):
    model = cells(*contracts.matrix().counts.to_numpy().T.ravel())
    high, low = model.tp + model.fn, model.fp + model.tn
    start, lazy = imagined(*knobs, 0.5), imagined(*knobs, 1)
    return [
        f"{high + low} contracts, and {high} of them",
        f"are right, is {model.accuracy:.0%}",
        f"Only {model.tp} of the {high}",
        f"its recall is {model.recall:.1%}",
        f"all {low} low-risk contracts, so it scores {low / (high + low):.1%}",
        f"{lazy.fn + lazy.tn:,} made-up cases, which the page calls **rows**, and {knobs[1]:.0%}",
        f"0.5, accuracy is {start.accuracy:.1%} and recall is {start.recall:.1%}",
        "right, to 1?",
        f"*rises* to {lazy.accuracy:.1%}, while recall falls to {lazy.recall:.1%}",
    ]


def lesson_2(tumours):
    rows = tumours.rows()
    actual, score = rows["diagnosis"] == "malignant", rows["score"]
    thresholds = [tumours.threshold, 0.1, 0.95]
    assert np.abs(np.subtract.outer(score.to_numpy(), thresholds)).min() > 0.001, (
        "a count hinges on the fit's last digits"
    )
    start, low, high = (cut(actual, score, threshold) for threshold in thresholds)
    precision, recall, stops = sk.precision_recall_curve(actual, score)
    f1 = 2 * precision * recall / (precision + recall)
    return [
        f"{len(rows)} real breast tumours, of which {actual.sum()}",
        f"{tumours.threshold}. There the model catches {start.tp} cancers and raises {start.fp} false alarms",
        f"recall is {start.recall:.1%} and precision is {start.precision:.1%}",
        "Try 0.1.",
        f"catches {low.tp}, and recall is {low.recall:.1%}",
        f"grow to {low.fp}, and precision falls to {low.precision:.1%}",
        "Try 0.95.",
        f"precision is {high.precision:.1%}. But the model now misses {high.fn} cancers",
        f"and recall is {high.recall:.1%}",
        f"peaks at {f1.max():.1%}, near a threshold of {stops[f1.argmax()]:.1f}",
    ]


def lesson_3(knobs, again):
    assert again == knobs
    separation, prevalence = knobs
    common, rare = imagined(*knobs, 0.5), imagined(separation, 0.01, 0.5)
    auc = {gap: norm.cdf(gap / 2**0.5) for gap in (separation, 0, 8)}

    def average_precision(share):
        z = norm.ppf((np.arange(10_000) + 0.5) / 10_000)
        tp, fp = share * norm.sf(z), (1 - share) * norm.sf(z + separation)
        return np.mean(tp / (tp + fp))

    return [
        f"has an AUC of {auc[separation]:.3f}",
        f"(EER), here {norm.sf(separation / 2):.1%}",
        f"an AUC of {auc[0]:.3f} and an EER of {norm.sf(0):.1%}",
        f"rounds to {auc[8]:.3f}",
        f"prevalence of {prevalence:.0%}. At a threshold of 0.5 its precision is {common.precision:.1%}",
        "down to 1%",
        f"still {auc[separation]:.3f}",
        f"falls to {rare.precision:.1%}, because the {rare.tp} true positives are outnumbered by {rare.fp:,}",
        f"about {average_precision(prevalence):.2f} at {prevalence:.0%} to about {average_precision(0.01):.2f} at 1%",
    ]


def lesson_4(news, tickets):
    counts = news.matrix().counts.stack()
    actual, predicted = map(np.array, zip(*counts.index.repeat(counts), strict=True))
    rows, right, wrong = len(actual), (actual == predicted).sum(), (actual != predicted).sum()
    tech = cut(actual == "Technology", predicted == "Technology", 1)
    mean = {over: sk.precision_score(actual, predicted, average=over) for over in ("macro", "weighted", "micro")}
    start, strict = answers(tickets, tickets.threshold), answers(tickets, 0.9)
    assert start.accuracy == start.precision
    return [
        f"{rows} news articles into {len(set(actual))} topics",
        f"{right} articles, for an accuracy of {right / rows:.1%}",
        f"precision is {tech.tp} / ({tech.tp} + {tech.fp}) = {tech.precision:.1%}",
        f"recall is {tech.tp} / ({tech.tp} + {tech.fn}) = {tech.recall:.1%}",
        f"the same weight: {mean['macro']:.1%}",
        f"more articles: {mean['weighted']:.1%}",
        f"then divides: {mean['micro']:.1%}",
        f"{sk.recall_score(actual, predicted, average='micro'):.1%} again",
        f"the {wrong} mistakes are {wrong} misses and {wrong} false alarms, and all three metrics are {right} / {rows}",
        f"{start.rows:,} made-up support tickets",
        f"are both {start.accuracy:.1%}",
        "threshold to 0.9?",
        f"rises to {strict.precision:.1%}, and accuracy falls to {strict.accuracy:.1%}",
    ]


def lesson_5(tickets, photos):
    start, strict, every = (answers(tickets, threshold) for threshold in (tickets.threshold, 0.9, 0))
    actual = MultiLabelBinarizer(classes=photos.labels).fit_transform(photos.rows().sort_index()["actual"])
    score = np.column_stack([photos.one_vs_rest(label).rows().sort_index()["score"] for label in photos.labels])
    rainbow, sea = photos.labels.index("rainbow"), photos.labels.index("sea")
    f1 = {over: sk.f1_score(actual, score >= photos.threshold, average=over) for over in (None, "micro", "macro")}
    peaks = []
    for truth, scores in zip(actual.T, score.T, strict=True):
        precision, recall, stops = sk.precision_recall_curve(truth, scores)
        peaks.append(max(zip(2 * precision * recall / (precision + recall + 1e-300), stops, strict=False)))
    best_f1, best_threshold = np.transpose(peaks)
    assert best_threshold.argmin() == rainbow

    def label(code, threshold):
        return cut(actual[:, code], score[:, code], threshold)

    return [
        f"{start.rows:,} made-up support tickets",
        f"{tickets.threshold}, coverage is {start.coverage:.1%} and answer precision is {start.precision:.1%}",
        "a threshold of 0.9 cost",
        f"rises to {strict.precision:.1%}, but coverage falls to {strict.coverage:.1%}",
        f"answers only {strict.answered} tickets",
        f"{every.precision:.1%}, the same as the accuracy",
        f"{len(actual):,} made-up photos, only {actual[:, rainbow].sum()} show",
        f"{photos.threshold}, micro F1 is as high as {f1['micro']:.1%}",
        f"Only {label(rainbow, photos.threshold).tp}, so that label’s F1 is {f1[None][rainbow]:.1%}",
        f"is only {f1['macro']:.1%}",
        "down to 0.1.",
        f"finds {label(rainbow, 0.1).tp} rainbows. But it now predicts “sea” for {label(sea, 0.1).fp:,}",
        f"Macro F1 rises to {best_f1.mean():.1%}",
    ]


def lesson_6(payments, comparison):
    rows, prices = payments.rows(), payments.goal.costs
    actual, score = rows["status"] == "fraud", rows["score"]
    start, low, high, every = (cut(actual, score, threshold) for threshold in (payments.threshold, 0.3, 0.8, 0))
    fpr, recall, _ = sk.roc_curve(actual, score)
    curve = SimpleNamespace(fp=fpr * every.fp, fn=(1 - recall) * every.tp)
    models = {name: cells(*ev.matrix().counts.to_numpy().T.ravel()) for name, ev in comparison.models.items()}
    watts, least = comparison.table()["watts"], comparison.goal.at_least["recall"]

    def cost(at):
        return prices["fp"] * at.fp + prices["fn"] * at.fn

    each = {name: cost(at) / (at.tp + at.fp + at.fn + at.tn) for name, at in models.items()}
    assert [name for name, at in models.items() if at.recall >= least] == ["Small", "Large", "Huge"]
    assert each["Large"] < each["Huge"] and watts["Large"] < watts["Huge"] and watts.idxmin() == "Old rule"
    return [
        f"{len(rows):,} made-up card payments",
        f"costs {prices['fp']:g} euros, and a missed fraud costs {prices['fn']:g} euros",
        f"{payments.threshold} the cost is {cost(start):,.0f}, and accuracy is {start.accuracy:.1%}",
        "Try 0.3.",
        f"falls to {cost(low):,.0f}, though accuracy falls too, to {low.accuracy:.1%}",
        f"very best: {cost(curve).min():,.0f}",
        f"every payment, for {cost(every):,.0f}",
        "Try 0.8.",
        f"costs {cost(high):,.0f}, while its accuracy has *risen* to {high.accuracy:.1%}",
        "false positive to 100.",
        f"at least {least:.0%}",
        f"Its recall is {models['Old rule'].recall:.1%}",
        f"cost {each['Large']:g} per row against Small’s {each['Small']:g}",
        f"{watts['Large']:g} watts against {watts['Small']:g}",
    ]


@pytest.mark.parametrize("number", range(1, len(LESSONS) + 1))
def test_every_figure_in_a_lesson_is_right(number, monkeypatch):
    notebook, shown = nbformat.read(LESSONS[number - 1], as_version=4), []

    def explore(subject, metrics=None, **start):
        shown.append(subject.at(**start) if start else subject)

    monkeypatch.setattr(cl, "explore", explore)
    monkeypatch.setattr(cl, "playground", lambda separation, prevalence: shown.append((separation, prevalence)))
    exec("\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code"), {})

    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    for phrase in [f"# Lesson {number}:", *globals()[f"lesson_{number}"](*shown)]:
        prose, found = re.subn(re.escape(phrase), "…", prose, count=1)
        assert found, f"the lesson should say: {phrase}"
    assert not re.findall(r".{0,30}\d.{0,30}", re.sub(r"\bF1\b|\(lesson_\w+\.ipynb\)", "", prose))
