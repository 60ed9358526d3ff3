"""How `where` selected an evaluation's rows, in the words that a header shows."""

from dataclasses import dataclass

from cutline.formatting import join_words

MAX_QUERY_LENGTH = 200


@dataclass(frozen=True)
class Selection:
    size: int  # The number of rows before the first condition.
    queries: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # Those that the queries read.
    has_mask: bool = False

    def text(self, private: bool = False) -> str:
        """A query may hold a row's own values, such as a name, so a private page gives only its columns."""
        queries = " and ".join(f"({query})" if len(self.queries) > 1 else query for query in self.queries)
        ways = []
        if queries and not private and len(queries) <= MAX_QUERY_LENGTH:
            ways.append(f"where {queries}")
        elif queries:
            columns = list(dict.fromkeys(self.columns))
            ways.append(f"by a condition on {join_words(columns, len(columns)) if columns else 'the index'}")
        if self.has_mask:
            ways.append("by a boolean mask")
        return f"selected from {self.size:,} {', and '.join(ways)}"
