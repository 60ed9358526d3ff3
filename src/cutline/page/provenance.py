"""Where a report's figures came from: then beside now for a saved decision, and the footer's date and fingerprint."""

import datetime
from collections.abc import Mapping, Sequence

from cutline.comparison.comparison import ComparedModels
from cutline.decision.record import DecisionRecord, same_rows_sentence
from cutline.decision_file.fingerprint import rows_fingerprint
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
    text = f"The decision was made on {source.date}, on {counted(source.rows, 'other row')}"
    if source.prevalence:
        text += f" projected to {stated_percent(source.prevalence)} {name_in_sentence(task.labels[0])}"
    return text + (":" if task.decision.has(to_value(task.threshold)) else ", at another threshold than this one:")


def then_and_now(task: Task, record: DecisionRecord, options: Options) -> list[list[str]]:
    source = record.source
    lines = {f"Then ({source.date})": source.metrics, "Expected on new rows": source.expected}
    return metric_rows(task, options, {**lines, "Now": task.values(task.threshold)})


def metric_rows(task: Task, options: Options, lines: Mapping[str, Mapping[str, float]]) -> list[list[str]]:
    """A table of the headline metrics, with a heading and one row for each line that has values."""
    table, first = task.metric_table, next(iter(lines.values()))
    wanted = dict.fromkeys([*options.headline_of(task), "cost_per_row"])
    names = [name for name in wanted if name in table and name in first]

    def cells(values: Mapping[str, float]) -> list[str]:
        return [value_text(table[name], values[name], task.limits_on(name)) if name in values else "" for name in names]

    heading = ["Rows", *(options.aliases.rename(table[name]).title for name in names)]
    return [heading, *([title, *cells(values)] for title, values in lines.items() if values)]


def footer_sentences(subjects: Sequence[Task | ComparedModels]) -> list[str]:
    """The date and the fingerprints that a decision file saved now would hold, and those of any that is tested."""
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
