"""Names a page's metrics as the user did: `metrics=["sensitivity"]` makes the page say "Sensitivity" for recall."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from cutline.metrics.binary import BINARY
from cutline.metrics.metric import Metric
from cutline.metrics.tables import ALIASES

WORDS = {"sensitivity": "sensitivity", "tpr": "TPR", "ppv": "PPV"}  # Each alias as it is written inside a sentence.
AVERAGES = ("", "macro", "weighted", "micro")


@dataclass(frozen=True)
class Aliases:
    words: tuple[tuple[str, str], ...] = ()  # Such as ("recall", "sensitivity").

    @classmethod
    def used_in(cls, names: Iterable[Any]) -> "Aliases":
        stems = [str(name).lower().partition("_")[0] for name in names]
        return cls(tuple({ALIASES[stem]: WORDS[stem] for stem in stems if stem in ALIASES}.items()))

    def as_given(self, names: Iterable[str]) -> list[str]:
        """The metrics' names with the aliases put back, such as "sensitivity_macro" for "recall_macro"."""
        words = dict(self.words)
        parts = [name.partition("_") for name in names]
        return [words.get(stem, stem).lower() + separator + rest for stem, separator, rest in parts]

    def rename(self, metric: Metric) -> Metric:
        """Retitle a metric or its average. Other metrics, such as average precision, keep their standard names."""
        stem, _, average = metric.name.partition("_")
        if stem not in (*dict(self.words), "f1") or average not in AVERAGES:
            return metric
        title, sentence = metric.title, metric.sentence
        for name, word in self.words:
            title = title.replace(name, word).replace(BINARY[name].title, _capitalised(word))
            sentence = sentence.replace(name, word)
        return replace(metric, title=title, sentence=sentence)

    def rename_in_spec(self, spec: dict[str, Any]) -> dict[str, Any]:
        """Retitle a chart's axes and legend. A page's spec holds no data, so none of the user's text can change."""
        if not self.words:
            return spec
        text = json.dumps(spec)
        for name, word in self.words:
            text = text.replace(json.dumps(BINARY[name].title), json.dumps(_capitalised(word)))
        return dict(json.loads(text))


def _capitalised(word: str) -> str:
    return word[0].upper() + word[1:]
