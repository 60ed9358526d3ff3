"""Typed access to a JSON document. Each error names the field that is wrong."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from cutline.decision_file.labels import decode_group, decode_label
from cutline.errors import listed, nearest


class InvalidField(Exception):
    """Its text completes the sentence "The file is not a valid decision file: "."""


@dataclass(frozen=True)
class Field:
    value: Any
    path: str = ""

    def refuse(self, wanted: str) -> NoReturn:
        shown = json.dumps(self.value, ensure_ascii=False)
        raise InvalidField(f"{self.path} is {shown[:60]}{'…' if len(shown) > 60 else ''}, but must be {wanted}.")

    @property
    def is_null(self) -> bool:
        return self.value is None

    def members(self) -> dict[str, "Field"]:
        if not isinstance(self.value, dict):
            self.refuse("an object")
        return {key: Field(value, self._path_of(key)) for key, value in self.value.items()}

    def __getitem__(self, key: str) -> "Field":
        if key not in (members := self.members()):
            raise InvalidField(f"{self._path_of(key)} is missing.")
        return members[key]

    def allow_only(self, *keys: str) -> None:
        """A misspelt field would otherwise be ignored, and the rule that it states with it."""
        for key in self.members():
            if key not in keys:
                raise InvalidField(f"it has the unknown field {self._path_of(key)}.{nearest(key, keys)}")

    def items(self) -> list["Field"]:
        if not isinstance(self.value, list):
            self.refuse("a list")
        return [Field(item, f"{self.path}[{place}]") for place, item in enumerate(self.value)]

    def number(self) -> float:
        if type(self.value) not in (int, float) or not abs(self.value) <= sys.float_info.max:
            self.refuse("a finite number")
        return float(self.value)

    def count(self) -> int:
        if type(self.value) is not int or self.value < 1:
            self.refuse("a whole number of 1 or more")
        return self.value

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.refuse("text")
        return self.value

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            self.refuse("true or false")
        return self.value

    def one_of(self, choices: Sequence[Any], where: str = "") -> Any:
        if self.value not in choices:
            self.refuse(f"{'one of ' if len(choices) > 1 else ''}{listed(choices)}{where}")
        return self.value

    def label(self) -> Any:
        try:
            return decode_label(self.value)
        except ValueError:
            self.refuse("a class")

    def group(self) -> Any:
        try:
            return decode_group(self.value)
        except ValueError:
            self.refuse("a group")

    def _path_of(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key
