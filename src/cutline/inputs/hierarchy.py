"""A hierarchy of classes, from their paths or from a map of child to parent."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from cutline.errors import input_error, listed, nearest
from cutline.inputs.columns.arrays import Ints, to_python
from cutline.inputs.columns.labels import Classes

MAX_DEPTH = 32
Path: TypeAlias = tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Tree:
    paths: tuple[Path, ...]  # Each class's nodes from the top down, without the root.
    separator: str | None  # None where nodes have names of their own.

    @classmethod
    def of(cls, hierarchy: Any, classes: Classes) -> "Tree":
        if isinstance(hierarchy, str) and hierarchy:
            tree = cls(tuple(_split(name, hierarchy) for name in classes.names), hierarchy)
        elif isinstance(hierarchy, Mapping):
            tree = cls(_paths_from_parents(_parents(hierarchy), classes), None)
        else:
            raise input_error(
                "hierarchy",
                f"got {hierarchy!r:.40}.",
                'Pass a separator such as "/", or {child: parent}.',
                value=hierarchy,
            )
        first: dict[Path, Any] = {}
        for name, path in zip(classes.names, tree.paths, strict=True):
            if len(path) > MAX_DEPTH:
                raise input_error(
                    "hierarchy",
                    f"{name!r:.60} lies over {MAX_DEPTH} levels deep, the limit.",
                    "Check the separator or the parents, or merge some levels.",
                    value=name,
                )
            if first.setdefault(path, name) != name:
                raise input_error(
                    "hierarchy",
                    f"{first[path]!r} and {name!r} are the same node.",
                    "Spell it one way.",
                    value=first[path],
                )
        if tree.separator and max(map(len, tree.paths)) == 1:
            raise input_error(
                "hierarchy",
                f"no class has {hierarchy!r} in its name ({listed(classes.names, 3)}).",
                "Check the separator.",
            )
        return tree

    @cached_property
    def nodes(self) -> Ints:
        """A number for each class's node at each level, and -1 below the end of its path. No answer comes last."""
        numbers: dict[Path, int] = {}
        nodes = np.full((len(self.paths) + 1, max(map(len, self.paths))), -1, np.int32)
        for code, path in enumerate(self.paths):
            nodes[code, : len(path)] = [numbers.setdefault(path[: end + 1], len(numbers)) for end in range(len(path))]
        return nodes

    @cached_property
    def depths(self) -> Ints:
        return np.asarray((self.nodes >= 0).sum(axis=1))

    def shared(self, actual: Ints, predicted: Ints) -> Ints:
        """For each pair of classes, how many nodes their paths have in common."""
        return np.asarray(sum((level[actual] == level[predicted]) & (level >= 0)[actual] for level in self.nodes.T))

    def cut(self, depth: Any) -> tuple["Tree", Classes, Ints]:
        """Return the tree down to `depth`, its classes, and the new code of each old class."""
        if not isinstance(depth, Integral) or isinstance(depth, bool) or int(depth) < 1:
            raise input_error("depth", f"got {depth!r}.", "Pass a whole number; the top level is 1.", value=depth)
        branches: dict[Path, int] = {}
        codes = np.array([branches.setdefault(path[: int(depth)], len(branches)) for path in self.paths], np.int16)
        names = tuple(self.separator.join(path) if self.separator else path[-1] for path in branches)
        return Tree(tuple(branches), self.separator), Classes(names, names), codes


def _split(name: Any, separator: str) -> Path:
    path = tuple(str(name).removeprefix(separator).split(separator))
    if "" in path:
        raise input_error(
            "hierarchy", f"the path {name!r} has a node with no name.", f"Remove the spare {separator!r}.", value=name
        )
    return path


def _parents(hierarchy: Mapping[Any, Any]) -> dict[Any, Any]:
    """Map every node to its parent, or to None at the top, and refuse a cycle."""
    parents = {}
    for child, parent in hierarchy.items():
        if not pd.api.types.is_scalar(parent):
            raise input_error(
                "hierarchy",
                f"{child!r} maps to a {type(parent).__name__}.",
                "Map each child to one parent.",
                value=child,
            )
        parents[to_python(child)] = None if pd.isna(parent) else to_python(parent)
    parents = dict.fromkeys(parent for parent in parents.values() if parent is not None) | parents
    acyclic = {None}
    for node in parents:
        visited: dict[Any, None] = {}
        while node not in acyclic:
            if node in visited:
                loop = list(visited)[list(visited).index(node) :]
                raise input_error(
                    "hierarchy",
                    f"{node!r} is its own ancestor, by way of {listed(loop)}.",
                    "Break the cycle.",
                    value=node,
                )
            visited[node], node = None, parents[node]
        acyclic.update(visited)
    return parents


def _paths_from_parents(parents: dict[Any, Any], classes: Classes) -> tuple[Path, ...]:
    by_text = {str(node): node for node in parents}
    paths = []
    for name, one in zip(classes.names, classes.ids, strict=True):
        known = [key for key in (name, one, by_text.get(str(name)), by_text.get(str(one))) if key in parents]
        if not known:
            raise input_error(
                "hierarchy",
                f"the class {name!r} is not in it.{nearest(name, parents)}",
                "Map it to its parent, or to None at the top.",
                value=name,
            )
        path = known[:1]
        while parents[path[-1]] is not None and len(path) < MAX_DEPTH + 2:
            path.append(parents[path[-1]])
        paths.append(path[::-1])
    names = {path[-1]: name for path, name in zip(paths, classes.names, strict=True)}
    # A node above all others is the root, unless rows are labelled with it.
    if list(parents.values()).count(None) == 1 and min(map(len, paths)) > 1:
        paths = [path[1:] for path in paths]
    return tuple(tuple(names.get(node, node) for node in path) for path in paths)
