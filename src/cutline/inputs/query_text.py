"""Read and write pandas query strings, so that any column's name and any text in them stays data."""

import ast
import inspect
import keyword
import re
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

import cutline.errors
from cutline.errors import InputError, input_error
from cutline.inputs.columns.arrays import to_python
from cutline.inputs.columns.table import Table

EXAMPLE = """Write it as for DataFrame.query, such as "age > 60 and `home town` == 'Oslo'"."""
TOKEN = re.compile(
    r"""(?P<text>[rRbBuU]{0,2}(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'))
    | `(?P<quoted>(?:[^`]|``)*)`
    | @(?P<variable>[^\W\d]\w*)
    | (?P<name>(?<![\w.])[^\W\d]\w*+(?!\s*(?:\(|=[^=])))
    | (?P<operator>[&|\n])""",
    re.VERBOSE | re.DOTALL,
)
OPERATORS = {"&": " and ", "|": " or ", "\n": " "}  # In a query, & and | have the precedence of `and` and `or`.
MAX_VALUES_SHOWN = 10
CONSTANTS = ("inf", "Inf")  # pandas defines these in every query.


@dataclass(frozen=True, eq=False)
class ParsedQuery:
    """A query in which each column, string and `@variable` has been replaced by a generated name."""

    text: str
    expression: str
    columns: dict[str, Hashable]
    values: dict[str, Any]

    def with_values(self) -> str:
        """The text for a reader, who cannot see the user's variables: each `@name` is replaced by its value."""

        def replace(match: re.Match[str]) -> str:
            if not match["variable"]:
                return match[0]
            value = self.values[f"term_{match.start()}"]
            if isinstance(value, list | tuple | set) and len(value) <= MAX_VALUES_SHOWN:
                return f"[{', '.join(map(_value_text, value))}]"
            is_plain = pd.api.types.is_scalar(value) and not self.text[match.end() :].startswith((".", "["))
            return _value_text(value) if is_plain else match[0]

        return TOKEN.sub(replace, self.text).strip()

    def in_users_terms(self, message: str) -> str:
        """Replace the generated names in an error's message."""
        terms = self.columns | self.values
        return re.sub(r"term_\d+(_list)?", lambda match: str(terms.get(match[0], match[0])), message)


def parse_query(text: str, table: Table, index_names: tuple[Hashable, ...] = ()) -> ParsedQuery:
    """pandas' own parser misreads some names in backticks and some strings, so it is given neither."""
    columns: dict[str, Hashable] = {}
    values: dict[str, Any] = {}
    by_text = {str(name): name for name in sorted(table.names, key=lambda name: isinstance(name, str))}

    def replace(match: re.Match[str]) -> str:
        generated = f"term_{match.start()}"
        if match["operator"]:
            return OPERATORS[match["operator"]]
        if match["text"]:
            values[generated] = ast.literal_eval(match["text"])
        elif match["variable"]:
            values[generated] = _callers_variable(match["variable"])
        elif match["name"] and keyword.iskeyword(match["name"]):
            return match["name"]
        else:
            name = match["name"] or match["quoted"].replace("``", "`")
            if name not in by_text and name in (*index_names, *CONSTANTS):
                return match[0]
            columns[generated] = table.find(by_text.get(name, name), "condition")
        return f" {generated} "

    try:
        expression = TOKEN.sub(replace, text).strip()
        tree = ast.parse(expression, mode="eval")
    except SyntaxError as error:
        raise bad_query(text, error.msg) from None
    return ParsedQuery(text, ast.unparse(_ListsAsValues(values).visit(tree)), columns, values)


class _ListsAsValues(ast.NodeTransformer):
    """Replaces each list of values by one generated name, since pandas fails on a list of a single name."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.List | ast.Tuple):
            with suppress(KeyError, ValueError):  # It holds a column or an expression.
                items = [
                    self.values[one.id] if isinstance(one, ast.Name) else ast.literal_eval(one) for one in node.elts
                ]
                name = f"term_{node.col_offset}_list"
                self.values[name] = items if isinstance(node, ast.List) else tuple(items)
                return ast.Name(name)
        return super().generic_visit(node)


def _value_text(value: Any) -> str:
    plain = to_python(value)
    return repr(plain if isinstance(plain, int | float) else str(plain))


def bad_query(text: str, reason: str) -> InputError:
    return input_error("condition", f"cannot evaluate {text!r} ({reason}).", EXAMPLE, value=text)


def quoted_name(name: Hashable) -> str:
    """A column's name as a query writes it."""
    text = str(name)
    if text.isascii() and text.isidentifier() and not keyword.iskeyword(text):
        return text
    return "`" + text.replace("`", "``") + "`"


def _callers_variable(name: str) -> Any:
    """The value of `@name` in the user's code, which is the nearest frame outside cutline."""
    package, frame = str(Path(cutline.errors.__file__).parent), inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith(package):
        frame = frame.f_back
    for scope in (frame.f_locals, frame.f_globals) if frame else ():
        if name in scope:
            return scope[name]
    raise input_error("condition", f"there is no variable {name!r}.", "Define it, or write its value.", value=name)
