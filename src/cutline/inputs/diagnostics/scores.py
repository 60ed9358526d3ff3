"""Warnings about scores that probably do not mean what they are read as."""

from collections.abc import Iterable, Sequence

import numpy as np

from cutline.errors import Message, Option, listed, python_or_cli
from cutline.inputs.arguments import Arguments
from cutline.inputs.columns.arrays import Column, Floats, Ints, Mask, top_classes
from cutline.inputs.columns.labels import Classes
from cutline.inputs.columns.table import Table
from cutline.inputs.diagnostics.labels import ENOUGH_ROWS
from cutline.inputs.predictions import Predictions
from cutline.inputs.probabilities import are_probabilities
from cutline.inputs.scores import AS_PREDICTED, ClassColumns

SAMPLE_SIZE = 20_000  # This many rows are enough to show a mismatch.


def sample_of(rows: int) -> slice:
    """Evenly spaced rows. The step is odd, so that it does not meet only one of two alternating classes."""
    return slice(None, None, rows // SAMPLE_SIZE | 1)


def score_warning(
    undecided: Predictions, decided: Predictions, columns: ClassColumns, arguments: Arguments
) -> str | None:
    """Return the first warning that applies. `undecided` has the same rows, still with a score for each class."""
    sample = sample_of(undecided.size)
    actual = decided.actual[sample]
    if arguments.logits and (decided.binary or decided.class_scores is not None):
        by_class = np.asarray([decided.score]) if decided.class_scores is None else decided.class_scores.T
        if saturated := saturation((actual == code, scores[sample]) for code, scores in enumerate(by_class)):
            return saturated

    if undecided.class_scores is not None:
        # The default threshold is in question only where the user has chosen none.
        if not arguments.has_threshold and (warning := unnormalised_columns(undecided, decided, sample)):
            return warning
        if columns.names is not None:
            return None
        if arguments.labels is not None:
            return column_order(undecided.classes, undecided.class_scores, undecided.actual)
        return guessed_columns(undecided.classes, undecided.actual[sample], undecided.class_scores[sample])

    score = undecided.score
    assert score is not None
    if undecided.predicted is not None:
        if decided.binary or len(undecided.classes) != 2 or score.min() >= 0.5:
            return None
        return Message(
            "Beside {predicted}, score is read as the confidence in the predicted class. "
            "If it is the score of the positive class, leave {predicted} out, or pass {positive}."
        )
    if arguments.logits:
        return None
    if isinstance(columns.columns[0].iloc[0], int | np.integer | np.bool_) and np.isin(score, (0, 1)).all():
        return "Every score is 0 or 1, so there is no threshold to choose. " + AS_PREDICTED
    return confidence_as_score(actual == 0, score[sample]) if score.min() >= 0.5 else None


def unnormalised_columns(undecided: Predictions, decided: Predictions, sample: slice) -> str | None:
    """Warn when two columns from 0 to 1, such as similarities, often disagree with the threshold of 0.5."""
    if not decided.binary or decided.margins or decided.percentages or undecided.predicted is not None:
        return None
    assert undecided.class_scores is not None and decided.score is not None
    positive, sums = decided.score[sample], undecided.class_scores[sample].sum(axis=1)
    negative = sums - positive
    differs = ((positive >= 0.5) != (positive > negative)) & ~np.isclose(positive, negative) & (abs(sums - 1) > 0.02)
    if differs.mean() < 0.1:
        return None
    return Message(
        "The two score columns do not add up to 1, and in {:.0%} of the rows the threshold of 0.5 on the positive "
        "class's column does not predict the class with the higher score. To predict that class, pass {task}; "
        "or choose a threshold with {threshold}.",
        differs.mean(),
        task="multiclass",
    )


def probabilities_as_logits(
    scores: Sequence[Floats], rows: Column, table: Table, multilabel: bool = False
) -> str | None:
    """Warn when the supposed logits are probabilities already. `rows` is any column of the same rows."""
    if not all(are_probabilities(column.min(), column.max()) for column in scores):
        return None
    if len(scores) > 1 and not multilabel:
        if not np.allclose(table.sum_range(scores, rows), 1, atol=0.02):
            return None
    elif table.count(rows) < ENOUGH_ROWS:
        return None
    return Message(
        "The scores look like probabilities already, so {logits} distorts them. Leave {logits:name} out.", logits=True
    )


def column_order(classes: Classes, scores: Floats, codes: Ints, rows: Ints | None = None) -> str | None:
    """Warn if unnamed columns fit better in sorted order than in that of `labels`, which may be meant for display.

    `codes` are the actual classes: of each row, or of those at `rows`.
    """
    if {type(label) for label in classes.ids} not in ({str}, {int}, {float}, {bool}):
        return None
    sample = np.arange(0, len(codes), len(codes) // 2_000 + 1)
    codes, rows = codes[sample], sample if rows is None else rows[sample]
    in_order = sorted(classes.ids)
    places = {label: place for place, label in enumerate(in_order)}
    other = np.array([places[label] for label in classes.ids])[codes]
    if (other == codes).all():
        return None
    means = scores[rows].mean(axis=0, dtype=np.float64)  # A column that is high for all rows says nothing about any.
    gains = (scores[rows, other] - means[other]) - (scores[rows, codes] - means[codes])
    if gains.sum() <= 3 * np.linalg.norm(gains):  # Three standard errors.
        return None
    return (
        f"The score columns have no names, so they are read in the order of labels ({listed(classes.ids, 5)}). "
        f"But they fit the actual classes better in sorted order ({listed(in_order, 5)}), as predict_proba gives them. "
        + python_or_cli(
            "Name them, as in pd.DataFrame(scores, columns=model.classes_).",
            "List the --label values in the columns' order.",
        )
    )


def guessed_columns(classes: Classes, actual: Ints, scores: Floats) -> str | None:
    """Warn if unnamed score columns fit the actual classes better in another order than the assumed one."""
    top, width = top_classes(scores), len(classes)
    if classes.ids == tuple(range(width)) and actual.min() > 0:
        lead = (top == actual).astype(float) - (top == actual - 1)
        if lead.mean() >= 0.5 or _is_clearly_positive(lead):
            return None
        return (
            f"The {width:,} score columns have no names, so they were taken to be the classes 0 to {width - 1:,}, "
            "though no row is of class 0. "
            + Message(
                "If the classes start at 1, pass {}; if at 0, {}.",
                Option("labels", range(1, width + 1)),
                Option("labels", range(width)),
            )
        )
    if width == 2:  # Two columns in the wrong order give an AUC below chance, which has its own warning.
        return None
    votes = np.zeros((width, width), np.int32)
    np.add.at(votes, (actual, top), 1)
    column = votes.argmax(axis=1)
    if len(set(column)) < width or not _is_clearly_positive((top == column[actual]).astype(float) - (top == actual)):
        return None
    is_inverted = np.mean(scores.argmin(axis=1) == actual) > np.mean(top == column[actual])
    if is_inverted:  # That has its own warning.
        return None
    order = [classes.ids[code] for code in column.argsort()]
    return (
        f"The score columns have no names, so they were read in sorted order ({listed(classes.ids, 5)}). But they fit "
        "the actual classes better in another. " + Message("If that is the model's order, pass {labels}.", labels=order)
    )


def _is_clearly_positive(values: Floats) -> bool:
    """Whether their sum lies three standard errors above 0."""
    return bool(values.sum() > 3 * np.linalg.norm(values))


def confidence_as_score(positive: Mask, score: Floats) -> str | None:
    """Warn about scores from 0.5 to 1, which is the range of the confidence in the more likely of two classes."""
    in_percent = score.min() >= 50 and score.max() <= 100
    if in_percent:
        score = score / 100
    if len(score) < ENOUGH_ROWS or score.min() < 0.5 or score.min() == score.max():
        return None
    if not are_probabilities(score.min(), score.max()):
        return None
    if positive.all() or not positive.any():
        return None
    # Where most rows are positive, true probabilities can all be high. Their mean is then the share of positives.
    is_calibrated = positive.mean() > 0.6 and abs(score.mean() - positive.mean()) < 0.02 + 1 / len(score) ** 0.5
    # A similarity can be high for all rows too. Unlike a confidence, it sets the classes apart.
    distance = score[positive].mean() - score[~positive].mean()
    is_separating = len(np.unique(score)) >= ENOUGH_ROWS and distance > 1.2 * score.std()
    if is_calibrated or is_separating:
        return None
    if in_percent:
        return Message(
            "Every score is from 50 to 100, so it may be the confidence in the predicted class in percent, but it is "
            "read as the score of the positive class. If so, divide it by 100, and pass the model's labels as "
            "{predicted}, with {positive}."
        )
    return Message(
        "No score is under 0.5, so the score may be the confidence in the predicted class, where it is read "
        "as the score of the positive class. If so, pass the model's labels as {predicted}, with {positive}."
    )


def saturation(columns: Iterable[tuple[Mask, Floats]]) -> str | None:
    """Warn if logits became exactly 0 or 1 for rows of both classes. Each column comes with its class's rows."""
    for positive, probability in columns:
        pairs = float(np.count_nonzero(positive)) * np.count_nonzero(~positive)
        for end in (1, 0):
            at_end = positive[probability == end]
            if float(np.count_nonzero(at_end)) * np.count_nonzero(~at_end) > 1e-3 * pairs:
                return Message(
                    "With {logits}, the sigmoid or softmax saturated: rows of different classes all got a score of "
                    "exactly {}, so their order is lost. Leave {logits:name} out to evaluate the scores as they are.",
                    end,
                    logits=True,
                )
    return None
