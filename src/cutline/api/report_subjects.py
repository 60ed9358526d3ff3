"""Applies a report's options to a list of subjects. Each subject gets the options that fit it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from cutline.api.subjects import PageState, page_state
from cutline.comparison.comparison import ComparedModels
from cutline.errors import InputError, input_error, joined, message_of, with_context, without_prefix
from cutline.page.slider.digits import agreed, shown_start

LISTS_OF_NAMES = ("columns", "metrics")  # Each name in these options is tried separately.
MAX_REASONS = 5


def page_states(subject: Any, *, rows: int, **options: Any) -> list[PageState | str]:
    """Options are tried in the order given, so a goal must come before the metrics that it makes available.

    `rows` limits what the report reveals, so it applies to every subject.
    """
    if not isinstance(subject, list | tuple):
        return [page_state(subject, rows=rows, **options)]
    kept: dict[int, dict[str, Any]] = {
        place: {"rows": rows} for place, item in enumerate(subject) if not isinstance(item, str)
    }
    if not kept:
        fix = "Add the result of evaluate() or explore()."
        raise input_error("subject", "the list holds nothing to evaluate.", fix)
    for place, fitting in kept.items():
        if error := _error_from(subject[place], fitting):
            raise error if error.argument == "rows" else _in_subject(place, "subject", error)
    for option, value in options.items():
        is_list = option in LISTS_OF_NAMES and isinstance(value, Iterable) and not isinstance(value, str)
        names = list(value) if is_list else []
        for piece in names or ([] if value is None else [value]):
            errors = []
            for place, fitting in kept.items():
                trial = {option: [*fitting.get(option, []), piece] if names else piece}
                if error := _error_from(subject[place], fitting | trial):
                    errors.append(_in_subject(place, option, error))
                else:
                    fitting |= trial
            if len(errors) == len(kept):
                raise _fits_none(option, piece, errors)
    return _with_same_threshold_texts(
        [page_state(item, **kept[place]) if place in kept else item for place, item in enumerate(subject)]
    )


def _with_same_threshold_texts(parts: list[PageState | str]) -> list[PageState | str]:
    """Give a threshold that several pages share the digits that all of their rows need."""
    pairs = []
    for subject, options, _ in (part for part in parts if isinstance(part, PageState)):
        for task in subject.models.values() if isinstance(subject, ComparedModels) else [subject]:
            pairs += shown_start(task, options)
    shown = agreed(pairs)
    return [
        part if isinstance(part, str) else part._replace(options=replace(part.options, shown_thresholds=shown))
        for part in parts
    ]


def _error_from(subject: Any, options: dict[str, Any]) -> InputError | None:
    try:
        page_state(subject, **options)
    except InputError as error:
        return error
    return None


def _in_subject(place: int, argument: str, error: InputError) -> InputError:
    return with_context(f"subject[{place}]", without_prefix(argument, error))


def _fits_none(option: str, value: Any, errors: list[InputError]) -> InputError:
    reasons = [joined("\n  ", message_of(error)) for error in errors[:MAX_REASONS]]
    given = "it" if option == "images" else repr(value)
    combined = input_error(option, joined(f"{given} fits none of the subjects.", *reasons), value=value)
    combined.fix = errors[0].fix  # The message already gives it, among the reasons.
    return combined
