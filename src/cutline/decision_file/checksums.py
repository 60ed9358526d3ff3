"""Checksums of what a file's metrics depend on, by which a reader notices that it was edited."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any


def checksums(document: Mapping[str, Any]) -> dict[str, str]:
    """Saved files hold them, so the way in which they are computed must not change."""
    threshold, goal = dict(document["threshold"]), document["goal"] or {"beta": 1, "costs": []}
    threshold.pop("columns", None)  # Renaming a column changes no metric.
    entries = threshold.pop("values", [])
    return {"threshold": _checksum([threshold, *entries]), "costs": _checksum([goal["beta"], *goal["costs"]])}


def _checksum(items: list[Any]) -> str:
    """Formatting a file changes nothing, and neither does the order of the items or writing 1.0 as 1."""
    with_floats = json.loads(json.dumps(items), parse_int=float)
    lines = sorted(json.dumps(item, sort_keys=True) for item in with_floats)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:8]
