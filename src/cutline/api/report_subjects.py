"""A report's list of subjects, each under the options that fit it."""

from collections.abc import Iterable
from typing import Any

from cutline.api.subjects import PageState, page_state
from cutline.errors import InputError

BY_NAME = ("columns", "metrics")


def page_states(subject: Any, **options: Any) -> list[PageState | str]:
    """Options are tried in the order given, so one that widens another's choice must come before it."""
    if not isinstance(subject, list | tuple):
        return [page_state(subject, **options)]
    kept: dict[int, dict[str, Any]] = {place: {} for place, item in enumerate(subject) if not isinstance(item, str)}
    if not kept:
        raise InputError("subject: the list holds nothing to evaluate. Add the result of evaluate() or explore().")
    for place in kept:
        if refusal := _refusal(subject[place], {}):
            raise InputError(f"subject[{place}]: {refusal.removeprefix('subject: ')}")
    for option, value in options.items():
        names = list(value) if option in BY_NAME and isinstance(value, Iterable) and not isinstance(value, str) else []
        for piece in names or ([] if value is None else [value]):
            refusals = []
            for place, fitting in kept.items():
                trial = {option: [*fitting.get(option, []), piece] if names else piece}
                if refusal := _refusal(subject[place], fitting | trial):
                    refusals.append(f"\n  subject[{place}]: {refusal.removeprefix(f'{option}: ')}")
                else:
                    fitting |= trial
            if len(refusals) == len(kept):
                given = "it" if option == "images" else repr(piece)
                raise InputError(f"{option}: {given} fits none of the subjects.{''.join(refusals[:5])}")
    return [page_state(item, **kept[place]) if place in kept else item for place, item in enumerate(subject)]


def _refusal(subject: Any, options: dict[str, Any]) -> str | None:
    try:
        page_state(subject, **options)
    except InputError as error:
        return str(error)
    return None
