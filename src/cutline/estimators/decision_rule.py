"""Choose the scores and the threshold with which `evaluate` reproduces a model's `predict`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import counted, input_error
from cutline.estimators.models import USUAL_THRESHOLDS, ModelOutput, ModelThreshold
from cutline.inputs.columns.arrays import Floats, Mask
from cutline.inputs.columns.labels import Classes
from cutline.inputs.probabilities import are_percentages, are_probabilities
from cutline.inputs.scores import to_probabilities

UNKNOWN_LABEL = "The model predicts a label that is not among its classes_"
OTHER_SCORES = (
    "No threshold on the model's {0} reproduces its predict, so the scores are those of its {1}. "
    "To evaluate {0} instead, pass a threshold, such as threshold=0.5."
)


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """The arguments for `evaluate`, and what the user should know about them."""

    arguments: dict[str, Any]
    warnings: tuple[str, ...] = ()
    default_threshold: float | None = None  # One that was inferred from `predict`, which `compare` is free to move.
    label_thresholds: Sequence[float] = ()  # One for each column of a multi-label model, where they differ.
    assumed_positive: bool = False  # Whether neither the user, the model nor convention named the positive class.


@dataclass(frozen=True, eq=False)
class BinaryScores:
    """The scores of one positive class or label, on the scale that `evaluate` compares with a threshold."""

    scores: Floats
    predicted: Mask
    usual_threshold: float
    model_threshold: float | None
    ties: Mask  # The rows that lie on the usual threshold, and that `predict` gave to the first class.

    def follows_usual_threshold(self) -> bool:
        if self.model_threshold is not None and self._matches(self.model_threshold).all():
            return False
        return bool((self._matches(self.usual_threshold) | self.ties).all())

    def threshold(self) -> float | None:
        """A threshold that gives the predicted labels: the model's own, the usual one, or the roundest that does."""
        for known in (self.model_threshold, self.usual_threshold):
            if known is not None and self._matches(known).all():
                return known
        finite = np.isfinite(self.scores)
        negatives, positives = self.scores[finite & ~self.predicted], self.scores[finite & self.predicted]
        low = float(negatives.max() if len(negatives) else positives.min() - 1)
        high = float(positives.min() if len(positives) else low + 1)
        if low >= high:
            return self.usual_threshold if self.follows_usual_threshold() else None
        rounded = (round((low + high) / 2, digits) + 0.0 for digits in range(17))  # Adding 0.0 turns -0.0 into 0.0.
        return next((value for value in rounded if low < value <= high), high)

    def _matches(self, threshold: float) -> Mask:
        """Missing scores are left for `evaluate` to report."""
        return np.asarray(((self.scores >= threshold) == self.predicted) | ~np.isfinite(self.scores))


def decision_rule(output: ModelOutput, options: dict[str, Any]) -> DecisionRule:
    if output.task == "regression":
        return DecisionRule({"task": options.get("task") or "regression", "predicted": output.predicted})
    if not output.scores:
        return DecisionRule({"predicted": output.predicted}, output.warnings)
    if output.task == "multilabel":
        return _multilabel_rule(output, options)
    labels = options.get("labels")
    classes = Classes.found(output.classes) if labels is None else Classes.listed(labels)
    is_multiclass = options.get("task") == "multiclass" or options.get("hierarchy") is not None
    if len(output.classes) == len(classes) == 2 and not is_multiclass:
        return _binary_rule(output, classes, options)
    return _multiclass_rule(output, options)


def _multiclass_rule(output: ModelOutput, options: dict[str, Any]) -> DecisionRule:
    """The top score is not always the predicted class, so the predicted labels go beside the scores."""
    columns = _class_columns(output, next(iter(output.scores)), bool(options.get("logits")))
    arguments = {"score": dict(zip(output.classes, columns.T, strict=True))}
    positions = _predicted_positions(output)
    if positions is not None and (positions >= 0).all():
        return DecisionRule(arguments | {"predicted": output.predicted})
    if positions is None or options.get("threshold") is not None:
        return DecisionRule(arguments)
    return _labels_rule(output, UNKNOWN_LABEL)


def _binary_rule(output: ModelOutput, classes: Classes, options: dict[str, Any]) -> DecisionRule:
    claims = [outputs[0] for outputs in output.thresholds]
    # The folds' models may agree on the method and the positive class, and yet differ in their thresholds.
    claim = claims[0] if len({one and (one.method, one.positive) for one in claims}) == 1 else None
    label, assumed = options.get("positive"), False
    if label is None and claim:
        label = output.classes[claim.positive]
    elif label is None and not classes.conventional_pair:
        label, assumed = classes.names[1], True
    classes = classes.positive_first(label)

    positions = _predicted_positions(output) if options.get("threshold") is None else None
    if positions is not None and (positions < 0).any():
        return _labels_rule(output, UNKNOWN_LABEL)
    positive = int(classes.get(output.classes[1]) == 0)
    rule = _match_predict(output, positive, positions, claim, bool(options.get("logits")))
    arguments = rule.arguments | {"positive": classes.names[0]}
    if options.get("labels") is None and not isinstance(arguments.get("score"), dict):
        arguments["labels"] = output.classes  # The rows may hold only one of the two classes.
    return replace(rule, arguments=arguments, assumed_positive=assumed)


def _match_predict(
    output: ModelOutput, positive: int, positions: Any, claim: ModelThreshold | None, logits: bool
) -> DecisionRule:
    """Use the first kind of score that some threshold turns into the predicted `positions`, if there are any."""
    methods = sorted(output.scores, key=lambda name: claim is not None and name != claim.method)
    for method in methods:
        columns = _class_columns(output, method, logits)
        scores, usual = columns[:, positive], USUAL_THRESHOLDS[method]
        has_two_columns = output.scores[method].ndim == 2
        if has_two_columns:
            usual = _usual_threshold_of(columns)
        if logits or (has_two_columns and usual == 0):
            scores = scores - columns[:, 1 - positive]  # This is how `evaluate` reads two columns of margins.
        arguments: dict[str, Any] = {"score": scores}
        if has_two_columns:
            arguments["score"] = dict(zip(output.classes, columns.T, strict=True))
        if positions is None:
            return DecisionRule(arguments)

        own = claim if claim and claim.method == method and _folds_share_thresholds(output) else None
        binary = _binary_scores(scores, usual, positions == positive, positive, own, logits)
        if method == methods[0] and _keeps_default([binary]):
            return DecisionRule(arguments)
        if (threshold := binary.threshold()) is not None:
            warnings = () if method == methods[0] else (OTHER_SCORES.format(methods[0], method),)
            if own:
                return DecisionRule(arguments | {"threshold": threshold}, warnings)
            return DecisionRule(arguments, warnings, default_threshold=threshold)
    return _labels_rule(output, _why_no_threshold(output))


def _multilabel_rule(output: ModelOutput, options: dict[str, Any]) -> DecisionRule:
    """The task is left unstated, so that `evaluate` warns about one-hot classes."""
    logits, methods = bool(options.get("logits")), list(output.scores)
    first, predicted = output.scores[methods[0]], output.predicted
    has_labels = np.shape(predicted) == first.shape and first.ndim == 2 and np.isin(predicted, (0, 1)).all()
    if options.get("threshold") is not None or not has_labels:
        return DecisionRule({"score": first})
    claims = output.thresholds[0] if _folds_share_thresholds(output) else []
    for method, scores in output.scores.items():
        labels, usual = [], USUAL_THRESHOLDS[method]
        for column in range(scores.shape[1]):
            claim = claims[column] if len(claims) == scores.shape[1] else None
            own = claim if claim and claim.method == method else None
            labels.append(_binary_scores(scores[:, column], usual, predicted[:, column] == 1, 1, own, logits))
        if method == methods[0] and _keeps_default(labels):
            return DecisionRule({"score": scores})
        thresholds = [threshold for label in labels if (threshold := label.threshold()) is not None]
        if len(thresholds) == len(labels):
            warnings = () if method == methods[0] else (OTHER_SCORES.format(methods[0], method),)
            if len(set(thresholds)) == 1:
                return DecisionRule({"score": scores, "threshold": thresholds[0]}, warnings)
            return DecisionRule({"score": scores}, warnings, label_thresholds=thresholds)
    return _labels_rule(output, _why_no_threshold(output))


def _labels_rule(output: ModelOutput, reason: str) -> DecisionRule:
    warning = (
        f"{reason}, so its predicted labels are evaluated without scores. "
        "To evaluate the scores instead, pass a threshold, such as threshold=0.5."
    )
    return DecisionRule({"predicted": output.predicted, "logits": False}, (warning,))


def _folds_share_thresholds(output: ModelOutput) -> bool:
    return all(one == output.thresholds[0] for one in output.thresholds)


def _why_no_threshold(output: ModelOutput) -> str:
    if not _folds_share_thresholds(output):
        return "The model has a different threshold in each fold, and no single one reproduces its predict"
    return f"No threshold on the model's {' or '.join(output.scores)} reproduces its predict"


def _keeps_default(labels: Sequence[BinaryScores]) -> bool:
    """Whether to leave the threshold to `evaluate`: 0.5 for probabilities, and peak F1 for bare margins."""
    if labels[0].usual_threshold == 0 and all(_in_unit_range(label.scores) for label in labels):
        return False  # These margins would be taken for probabilities.
    if labels[0].usual_threshold == 50:
        return False  # Percentages would start at the threshold of peak F1.
    return all(label.follows_usual_threshold() for label in labels)


def _usual_threshold_of(columns: Floats) -> float:
    """The score at which two columns tie, as `evaluate` reads them: as probabilities, percentages or margins."""
    if _in_unit_range(columns):
        return 0.5
    sums = columns.sum(axis=1)
    return 50.0 if are_percentages(columns.min(), (sums.min(), sums.max())) else 0.0


def _in_unit_range(scores: Floats) -> bool:
    finite = scores[np.isfinite(scores)]
    return are_probabilities(finite.min(initial=0), finite.max(initial=0))


def _binary_scores(
    scores: Floats, usual: float, predicted: Mask, positive: int, claim: ModelThreshold | None, logits: bool
) -> BinaryScores:
    usual, own = 0.0 if logits else usual, None
    if claim:
        # The other class's score mirrors the model's around the usual threshold.
        own = claim.value if claim.positive == positive else 2 * usual - claim.value
    # `predict` gives a tie to the first class. The tolerance allows for rounding in averaged probabilities.
    ties = np.isclose(scores, usual, rtol=0, atol=1e-12) & (predicted == (positive == 0)) & (claim is None)
    if logits:
        scores, usual = _sigmoid(scores), 0.5
        own = None if own is None else float(_sigmoid(own)[0])
    return BinaryScores(scores, predicted, usual, own, ties)


def _sigmoid(logits: Any) -> Floats:
    return to_probabilities(np.reshape(logits, (-1, 1)))[:, 0]


def _class_columns(output: ModelOutput, method: str, logits: bool) -> Floats:
    scores: Floats = output.scores[method]
    if scores.ndim == 1:
        scores = np.column_stack([np.zeros_like(scores) if logits else 2 * USUAL_THRESHOLDS[method] - scores, scores])
    if len(output.classes) < 2 or scores.shape[1:] != (len(output.classes),):
        raise input_error(
            "model",
            f"{method} gave shape {scores.shape} for {counted(len(output.classes), 'class')}.",
            "Pass a model that was fitted on two classes or more.",
        )
    return scores


def _predicted_positions(output: ModelOutput) -> Any:
    """Each prediction's position among the classes, or -1. None when `predict` does not return labels at all."""
    if np.ndim(output.predicted) != 1:
        return None
    classes = Classes.listed(output.classes)
    codes, values = pd.factorize(output.predicted, use_na_sentinel=False)
    positions = [classes.get(value) for value in values.tolist()]
    is_fraction = any(isinstance(value, float) and value % 1 > 0 for value in values.tolist())
    if is_fraction or all(position is None for position in positions):
        return None
    return np.array([-1 if position is None else position for position in positions])[codes]
