"""`Decision` and `load_decision`, which read what `Evaluation.save_decision` wrote."""

import datetime
from copy import copy
from dataclasses import dataclass
from os import PathLike
from typing import Any

import pandas as pd

from cutline.decision.goals import Goal
from cutline.decision.record import DecisionRecord, edit_warnings
from cutline.decision_file.predict import predict
from cutline.decision_file.reading import read_decision
from cutline.errors import counted, warn
from cutline.thresholds.kinds import ThresholdValue


@dataclass(frozen=True, eq=False, repr=False)
class Decision:
    """A saved threshold, with its classes, goal and metrics. `evaluate(decision=)` tests new rows against it.

    >>> import cutline as cl
    >>> ev = cl.evaluate([0, 1, 0, 1], [0.2, 0.6, 0.6, 0.9], threshold=0.6, goal=cl.Goal({"recall": 0.9}))
    >>> decision = cl.load_decision(ev.save_decision(getfixture("tmp_path") / "decision.json"))
    >>> decision.threshold, bool(cl.evaluate([1, 1, 0], [0.8, 0.5, 0.1], decision=decision).check())
    (0.6, False)
    """

    _record: DecisionRecord

    @property
    def threshold(self) -> ThresholdValue:
        """As `Evaluation.threshold` gave it: a number, a review zone, a dict or None.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1], [0.2, 0.9], threshold=(0.3, 0.7))
        >>> cl.load_decision(ev.save_decision(getfixture("tmp_path") / "decision.json")).threshold
        (0.3, 0.7)
        """
        return copy(self._record.threshold)

    @property
    def goal(self) -> Goal | None:
        """The evaluation's goal, or None.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1], [0.2, 0.9], goal=cl.Goal(beta=2))
        >>> cl.load_decision(ev.save_decision(getfixture("tmp_path") / "decision.json")).goal.beta
        2.0
        """
        return self._record.goal

    @property
    def metrics(self) -> "pd.Series[float]":
        """The metrics on the rows that the decision was made on, by name. An edit drops those that it affects.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1], [0.2, 0.9])
        >>> cl.load_decision(ev.save_decision(getfixture("tmp_path") / "decision.json")).metrics["recall"].item()
        1.0
        """
        return pd.Series(dict(self._record.source.metrics), dtype=float, name=self._record.name)

    @property
    def date(self) -> datetime.date:
        """The day on which the decision was saved.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1], [0.2, 0.9])
        >>> cl.load_decision(ev.save_decision(getfixture("tmp_path") / "decision.json")).date.year > 2000
        True
        """
        return self._record.source.date

    @property
    def fingerprint(self) -> str:
        """A hash of the actual values and scores that the decision was made on. Their report's footer has it too.

        >>> import cutline as cl
        >>> ev = cl.evaluate([0, 1], [0.2, 0.9])
        >>> cl.load_decision(ev.save_decision(getfixture("tmp_path") / "decision.json")).fingerprint.isalnum()
        True
        """
        return self._record.source.fingerprint

    def predict(self, score: Any, group: Any = None, *, data: Any = None) -> Any:
        """Each row's answer, exactly as an evaluation counts it: an array of classes, with `NO_ANSWER` where withheld.

        `score` has the form that `evaluate` took, and a binary task also takes one number. `group` is read only if the
        decision has a threshold for each group. With several labels a row, the result is a DataFrame of booleans.
        With `data`, a table in memory, both may be names of its columns.

        >>> import cutline as cl
        >>> ev = cl.evaluate(["ok", "fraud"], [0.2, 0.9], positive="fraud", threshold=(0.3, 0.7))
        >>> cl.load_decision(ev.save_decision(getfixture("tmp_path") / "zone.json")).predict([0.1, 0.5, 0.7]).tolist()
        ['ok', NO_ANSWER, 'fraud']
        """
        return predict(self._record, score, group, data)

    def __repr__(self) -> str:
        record, source = self._record, self._record.source
        lines = [
            f"{record.name + ': a' if record.name else 'A'} decision for {record.task_text}",
            None if record.positive is None else f"positive class {record.positive!r}",
            None if record.threshold is None else f"threshold {record.threshold!r}",
            None if record.goal is None else repr(record.goal),
            f"new rows need their {' and '.join(record.needs)}" if record.needs else None,
            f"saved on {source.date} from {counted(source.rows, 'row')} with the fingerprint {source.fingerprint}",
        ]
        return "\n".join(filter(None, lines))


def load_decision(path: str | PathLike[str]) -> Decision:
    """Read a decision file. One that is damaged, or that a newer release wrote in a newer format, is refused.

    >>> import cutline as cl
    >>> path = cl.evaluate([0, 1], [0.2, 0.9], threshold=0.7).save_decision(getfixture("tmp_path") / "decision.json")
    >>> cl.load_decision(path).predict([0.69, 0.7])
    array([0, 1])
    """
    record = read_decision(path, "path")
    for message in edit_warnings(record.source):
        warn(message)
    return Decision(record)


def record_from(decision: Any) -> DecisionRecord:
    """Read the `decision` argument, which is a path or a loaded decision."""
    return decision._record if isinstance(decision, Decision) else read_decision(decision, "decision")  # noqa: SLF001
