"""A comparison's share of a page: the models' table, their curves, the paired tests and the rows they differ on."""

import math
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from cutline.comparison.comparison import ComparedModels
from cutline.decision.goals import requirements_of
from cutline.metrics.binary import BINARY
from cutline.page.lists import as_text
from cutline.page.options import Options
from cutline.page.rows import column_of, own_columns
from cutline.page.slider.axis import axis_for
from cutline.page.slider.stops import choose_stops
from cutline.page.wording import amount, joined, limit_text, lower, value_text
from cutline.tasks.classifier import Classifier
from cutline.thresholds.kinds import encode

MOST_FOR_ALL_PAIRS = 6
MOST_ROWS = 3_000
LONGEST_AT_POINT = 19  # In UTF-8 bytes, which allows for wide characters. A longer name would run off the chart.


def views_of(c: ComparedModels) -> list[str]:
    curves = ["rocs", "prs"] * any("roc" in task.views for task in c.models.values())
    tests = ["tests", "disagreements"] * bool(_pairs(c))
    return ["models", *curves, *["tradeoff"] * bool(len(c.secondary.columns)), "model", *tests]


def describe_comparison(c: ComparedModels, options: Options) -> dict[str, Any]:
    table, first = c.table(), next(iter(c.models.values()))
    names = dict.fromkeys([c.primary, *options.headline_of(first), *_areas(table)])
    pairs = _pairs(c)
    each = min(options.rows, MOST_ROWS // (2 * len(pairs) or 1))
    return {
        "primary": c.primary,
        "metrics": [name for name in names if name in table],
        "baseline": c.baseline,
        "tested": first.tested_metric,
        "limited": bool(first.limited_metrics),
        "secondary": [str(name) for name in c.secondary.columns],
        "models": [
            {"name": name, **{key: row[key] for key in ("chosen", "meets_goal", "beats_baseline", "pareto")}}
            | {
                "threshold": encode(c.models[str(name)].threshold),
                "secondary": list(row[c.secondary.columns]),
            }
            | {"values": {metric: row[metric] for metric in names if metric in table}}
            for name, row in table.iterrows()
        ],
        "pairs": [_pair(c, pair, each, options) for pair in pairs],
        **_curves(c),
        "tradeoffs": [_tradeoff(c, table, name) for name in c.secondary.columns],
    }


def facts(c: ComparedModels) -> list[str]:
    first = next(iter(c.models.values()))
    same = all(c.share_rows(next(iter(c.models)), name) for name in list(c.models)[1:])
    rows = f"the same {first.size_text()}" if same else "not known to share their rows"
    positive = [f"the positive class is {first.labels[0]}"] if "roc" in first.views else []
    limits = []
    for one in requirements_of(c.goal) if c.goal else ():
        metric, sign = first.metric_table[one.metric], "≥" if one.rule == "at_least" else "≤"
        limits.append(f"{lower(metric)} {sign} {limit_text(metric, one.value)}")
    return [f"{len(c.models)} models", rows, *positive, *([f"goal: {', '.join(limits)}"] if limits else [])]


def conclusion(c: ComparedModels) -> dict[str, Any]:
    """Which models meet the goal and, among those alone, which is best and which cheapest to run."""
    table, first = c.table(), next(iter(c.models.values()))
    primary, able, verdict = first.metric_table[c.primary], table[table["meets_goal"]], None
    if first.limited_metrics:
        missing = [f"“{name}”" for name in table.index.difference(able.index, sort=False)]
        title = f"{len(able)} of {len(table)} models {'meets' if len(able) == 1 else 'meet'} the goal."
        text = f"It is missed by {joined(missing)}." if missing and len(able) else ""
        verdict = {"met": len(able) > 0, "title": title, "text": text}
    lines = []
    if len(ranked := able[c.primary].dropna()):
        top = ranked.max() if primary.better == "higher" else ranked.min()
        among = "Among those that meet it, the" if len(able) < len(table) else "The"
        best = value_text(primary, top, first.limits_on(c.primary))
        lines.append(f"{among} best {lower(primary)} is {best}, from {_who(ranked, top)}.")
    lowest = [
        f"Lowest in {name}: {_who(values, values.min())} ({amount(values.min())})."
        for name in c.secondary.columns
        if len(values := able[name].dropna()) > 1
    ]
    lines += [" ".join(lowest)] * bool(lowest)
    if c.baseline is not None:
        winners = [f"“{name}”" for name in table.index[table["beats_baseline"]]]
        lines.append(f"The baseline, “{c.baseline}”, is beaten by {joined(winners) or 'no model'}.")
    if any(task.is_tuned and not task.shares_threshold for task in c.models.values()):
        lines.append("Thresholds were picked on these rows, so new rows will likely do a little worse.")
    return {"verdict": verdict, "lines": lines, "table": None}


def _who(values: "pd.Series[float]", value: float) -> str:
    return joined([f"“{name}”" for name in values.index[values == value]])


def _areas(table: pd.DataFrame) -> list[str]:
    return [name for name in ("roc_auc", "average_precision", "roc_auc_macro") if name in table]


def _pairs(c: ComparedModels) -> list[tuple[str, str]]:
    """Those on the same rows: every pair of a few models; of many, each with the baseline, or with the first."""
    names = list(c.models)
    anchor = c.baseline or names[0]
    pairs = (pair for pair in combinations(names, 2) if len(names) <= MOST_FOR_ALL_PAIRS or anchor in pair)
    return [pair for pair in pairs if c.share_rows(*pair)]


def _pair(c: ComparedModels, pair: tuple[str, str], most: int, options: Options) -> dict[str, Any]:
    sides = []
    for found, (right, wrong) in zip(c.only_right(*pair), (pair, pair[::-1]), strict=True):
        loser = c.models[wrong]
        if isinstance(loser, Classifier) and loser.rows.score is not None:
            found = found[np.argsort(-loser.confidence(found, loser.threshold), kind="stable")]
        shown = found[:most]
        rows = own_columns(loser, shown, options)
        said = [(name, c.models[name].row_columns(shown, c.models[name].threshold)) for name in (right, wrong)]
        rows["columns"][:0] = [
            column_of("Actual", as_text(said[0][1]["actual"])),
            *(
                column_of(f"{name} says" if field == "predicted" else f"Its {field}", as_text(values))
                for name, answers in said
                for field, values in answers.items()
                if field != "actual"
            ),
        ]
        sides.append({"right": right, "wrong": wrong, "count": len(found), "rows": rows})
    test = c.test(*pair)
    return {"test": test.rename({test.index[0]: "difference"}).to_dict(), "sides": sides}


def _curves(c: ComparedModels) -> dict[str, Any]:
    curves, dots = [], []
    models: dict[str, Any] = {name: task for name, task in c.models.items() if task.rows.binary}
    for name, task in models.items():
        values = task.metrics()
        dots.append({"model": name, **{metric: values[metric] for metric in ("fpr", "recall", "precision")}})
        if "roc" not in task.views:
            continue
        stops, _ = choose_stops(task.sweep, axis_for(task.sweep), [], 600)
        line = pd.DataFrame({metric: BINARY[metric](task.sweep.at(stops)) for metric in ("fpr", "recall", "precision")})
        line = line.ffill().round(5).drop_duplicates()  # Finer than a pixel. The last precision is 0/0.
        curves += line.reset_index(names="step").assign(model=name).to_dict("records")
    return {"curves": curves, "thresholds": dots}


def _tradeoff(c: ComparedModels, table: pd.DataFrame, secondary: str) -> dict[str, Any]:
    primary = next(iter(c.models.values())).metric_table[c.primary]
    known = table.dropna(subset=[secondary, c.primary])
    numbers = {name: place + 1 for place, name in enumerate(table.index)}
    numbered = any(len(str(name).encode()) > LONGEST_AT_POINT for name in known.index)
    points, least = [], (math.inf, math.inf)
    for name, row in known.iloc[np.lexsort((c.losses(known[c.primary]), known[secondary]))].iterrows():
        here = (float(c.losses(row[c.primary])), row[secondary])
        front = bool(row["meets_goal"] and (here[0] < least[0] or here == least))
        least = here if front else least
        place = {"secondary": row[secondary], "primary": row[c.primary], "under": front != (primary.better == "higher")}
        label = str(numbers[name]) if numbered else name
        points.append({"model": name, "label": label, "meets": row["meets_goal"], "front": front, **place})
    titles = {"across": f"{secondary} (lower is better)", "up": primary.title}
    axes = {"signed": bool((known[secondary] < 0).any()), "percent": primary.percent}
    key = [{"number": numbers[name], "model": name, "across": titles["across"]} for name in known.index if numbered]
    return {"name": secondary, "titles": [titles], "points": points, "key": key, **axes}
