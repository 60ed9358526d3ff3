"""Where a report's figures came from: then beside now for a saved decision, and the footer's date and fingerprint."""

import datetime
from collections.abc import Mapping, Sequence

from cutline.comparison.comparison import ComparedModels
from cutline.decision.record import AppliedDecision, compared_metrics, same_rows_sentence
from cutline.errors import counted
from cutline.formatting import join_words, stated_percent
from cutline.page.options import Options
from cutline.page.wording import name_in_sentence, value_text
from cutline.tasks.task import Task
from cutline.thresholds.kinds import to_value


def decision_sentence(task: Task) -> str:
    """Introduces the table of then and now."""
    assert task.decision is not None
    source = task.decision.record.source
    if task.decision.is_on_same_rows:
        return same_rows_sentence()
    noun = "other weighted row" if source.is_weighted else "other row"
    text = f"The decision was made on {source.date}, on {counted(source.rows, noun)}"
    if source.clusters:
        text += f" in {counted(source.clusters, 'cluster')}"
    if source.prevalence:
        text += f" projected to {stated_percent(source.prevalence)} {name_in_sentence(task.labels[0])}"
    return text + (":" if task.decision.has(to_value(task.threshold)) else ", at another threshold than this one:")


def then_and_now(task: Task, decision: AppliedDecision, options: Options) -> list[list[str]]:
    then, expected = decision.figures(task.goal)
    lines = {f"Then ({decision.record.source.date})": then, "Expected on new rows": expected}
    names = compared_metrics(options.headline_of(task), task.metric_table)
    return _rows(task, options, names, {**lines, "Now": task.values(task.threshold, names)})


def metric_rows(task: Task, options: Options, lines: Mapping[str, Mapping[str, float]]) -> list[list[str]]:
    """A table of the headline metrics that the first line has."""
    first, wanted = next(iter(lines.values())), dict.fromkeys([*options.headline_of(task), "cost_per_row"])
    return _rows(task, options, [name for name in wanted if name in task.metric_table and name in first], lines)


def _rows(task: Task, options: Options, names: list[str], lines: Mapping[str, Mapping[str, float]]) -> list[list[str]]:
    """A heading, and one row for each line that has values."""
    table = task.metric_table

    def cells(values: Mapping[str, float]) -> list[str]:
        return [value_text(table[name], values[name], task.limits_on(name)) if name in values else "" for name in names]

    heading = ["Rows", *(options.aliases.rename(table[name]).title for name in names)]
    return [heading, *([title, *cells(values)] for title, values in lines.items() if values.keys() & names)]


def footer_sentences(subjects: Sequence[Task | ComparedModels]) -> list[str]:
    """The date and the fingerprints that a decision file saved now would hold, and those of any that is tested."""
    from cutline.decision_file.fingerprint import rows_fingerprint  # Only a report needs it.

    named = [
        pair
        for one in subjects
        for pair in (one.models.items() if isinstance(one, ComparedModels) else [(one.name, one)])
    ]
    fingerprints = list(dict.fromkeys((name, rows_fingerprint(task)) for name, task in named))
    made = f"Made on {datetime.date.today()} from rows with the fingerprint"
    if len(fingerprints) == 1:
        sentences = [f"{made} {fingerprints[0][1]}."]
    else:
        texts = [one if name is None else f"{one} ({name})" for name, one in fingerprints]
        sentences = [f"{made}s {join_words(texts, len(texts))}."]
    for source in (task.decision.record.source for _, task in named if task.decision):
        sentences.append(
            f"The decision was saved on {source.date} from rows with the fingerprint {source.fingerprint}."
        )
    return list(dict.fromkeys(sentences))
