"""Correct the usual mistakes in a query that has failed, so that its error can show what to write."""

import keyword
import re
from collections.abc import Callable, Collection, Hashable, Sequence

from cutline.errors import InputError, input_error, nearest
from cutline.inputs.query_text import CONSTANTS, quoted_name

QUOTED = r"""\"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`]|``)*`|@\w+"""
OPERAND = r"(?P<operand>`(?:[^`]|``)*`|(?<![\w.@])[^\W\d]\w*)"
SQL_OPERATORS = {"<>": "!=", "&&": "and", "||": "or"}
# Words up to the next operator. Each starts with a letter, but for those after the first.
BARE_WORDS = r"[^\W\d][\w-]*+(?: (?!(?:and|or|not|in)\b)\w[\w-]*+)*+(?!\s*[(.\[])"


def corrected_error(text: str, names: Sequence[Hashable], index_names: Sequence[Hashable]) -> InputError | None:
    """An error that shows the corrected query, or None if the query has none of the usual mistakes."""
    columns = list(map(str, names))
    known = {str(name).casefold() for name in (*names, *index_names, *CONSTANTS)}
    bare_words: list[str] = []
    corrections: dict[str, Callable[[str], str]] = {
        "a column's name needs backticks": lambda query: _with_backticks(query, columns),
        "a query is written as in Python, not SQL": lambda query: _without_sql(query, known),
        "text and dates need quotes": lambda query: _with_quotes(query, known, bare_words),
    }
    corrected, reasons = text, []
    for reason, correct in corrections.items():
        before, corrected = corrected, correct(corrected)
        if corrected != before:
            reasons.append(reason)
    if not reasons:
        return None
    problem = f"cannot evaluate {text!r} ({'; '.join(reasons)})."
    if bare_words and (suggestion := nearest(bare_words[0], columns)):
        problem += f" There is no column {bare_words[0]!r}.{suggestion}"
        return input_error("condition", problem, f"If it is text, write: {corrected}", value=text)
    return input_error("condition", problem, f"Write: {corrected}", value=text)


def _replace(pattern: str, replacement: Callable[[re.Match[str]], str], query: str) -> str:
    """Replace a pattern in any letter case, except within quotes or backticks."""

    def outside_quotes(match: re.Match[str]) -> str:
        return match[0] if match["quoted"] else replacement(match)

    return re.sub(f"(?:{pattern})|(?P<quoted>{QUOTED})", outside_quotes, query, flags=re.IGNORECASE)


def _with_backticks(query: str, columns: Sequence[str]) -> str:
    """A name needs them if it is no identifier, and also where it was put in quotes as in SQL."""
    for name in sorted(columns, key=len, reverse=True):
        if not any(map(str.isalpha, name)) or name.lower() in ("and", "or", "not", "in", "is", "true", "false"):
            continue
        spelling = re.escape(name)
        pattern = rf"""(?:"{spelling}"|'{spelling}')(?=\s*[<>=!]|\s+(?:not\s+)?in\b|\s+is\b)"""
        if not name.isidentifier() or keyword.iskeyword(name):
            pattern += rf"|(?<![\w.]){spelling}(?!\w)"
        query = _replace(pattern, _in_backticks, query)
    return query


def _in_backticks(match: re.Match[str]) -> str:
    is_quoted = match[0][0] == match[0][-1] and match[0][0] in "'\""
    return quoted_name(match[0][1:-1] if is_quoted else match[0])


def _without_sql(query: str, known: Collection[str]) -> str:
    def word(match: re.Match[str]) -> str:
        if match[0].casefold() in known:
            return match[0]
        return match[0].capitalize() if match["constant"] else match[0].lower()

    def equals(match: re.Match[str]) -> str:
        """A call's keyword argument keeps its one sign."""
        is_column = match["operand"].startswith("`") or match["operand"].casefold() in known
        return f"{match[0]}=" if is_column else match[0]

    def missing(match: re.Match[str]) -> str:
        return f"{match['operand']}.{'notna' if match['negated'] else 'isna'}()"

    def between(match: re.Match[str]) -> str:
        return f"{match['operand']}.between({match['low']}, {match['high']})"

    def like(match: re.Match[str]) -> str:
        pattern = re.escape(match["text"]).replace("%", ".*").replace("_", ".")
        return f"{'not ' if match['negated'] else ''}{match['operand']}.str.fullmatch({pattern!r})"

    end = r"'[^']*'|[\w.-]+"
    query = _replace(rf"{OPERAND}\s+is\s+(?P<negated>not\s+)?(?:null|none|nan)\b", missing, query)
    query = _replace(rf"{OPERAND}\s+between\s+(?P<low>{end})\s+and\s+(?P<high>{end})", between, query)
    query = _replace(rf"{OPERAND}\s+(?P<negated>not\s+)?like\s+'(?P<text>[^']*)'", like, query)
    query = _replace(r"(?<![\w.])(?:and|or|not|in|(?P<constant>true|false))\b", word, query)
    query = _replace(r"<>|&&|\|\|", lambda match: SQL_OPERATORS[match[0]], query)
    return _replace(rf"{OPERAND}\s*=(?!=)", equals, query)


def _with_quotes(query: str, known: Collection[str], bare_words: list[str]) -> str:
    """Quote dates, and the words that stand where a value would. Those words are added to `bare_words`."""

    def quote(words: str) -> str:
        if keyword.iskeyword(words) or re.split("[ -]", words)[0].casefold() in known:
            return words
        bare_words.append(words)
        return repr(words)

    def in_list(match: re.Match[str]) -> str:
        return match["start"] + _replace(rf"(?<![\w.]){BARE_WORDS}", lambda item: quote(item[0]), match["items"])

    query = _replace(r"(?<![\w.])\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?", lambda match: repr(match[0]), query)
    query = _replace(rf"(?P<sign>[=!]=\s*)(?P<words>{BARE_WORDS})", lambda m: m["sign"] + quote(m["words"]), query)
    return _replace(rf"(?P<start>\b(?:is)?in\s*[\[(]+)(?P<items>(?:{QUOTED}|[^\])])*)", in_list, query)
