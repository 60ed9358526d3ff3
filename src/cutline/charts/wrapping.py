"""Breaks a long name into lines inside a chart. Vega by itself can only truncate it."""

from cutline.charts.feed import Feed, LiveFeed

LINE_HEIGHT = 14
# Character widths in pixels, for 12-pixel text in the widest of the usual fallback fonts.
CHARACTER_WIDTH, CAPITAL_WIDTH, EAST_ASIAN_WIDTH = 7.6, 9, 13
# A chart that stands alone grows to hold its text. Its `width` cannot be read once it is combined with others.
STANDALONE_WIDTH = 400


def wrapped_lines(feed: Feed, text: str, overflow: int = 0) -> str:
    """A Vega expression for the lines of the expression `text`, each no wider than the plot.

    A line ends after a separator where one lies in its second half, and otherwise where it is full.
    A text that is at most `overflow` pixels too wide stays on one line.
    """
    width = "max(width, 120)" if isinstance(feed, LiveFeed) else STANDALONE_WIDTH
    latin = f"(test(regexp('[A-Z]{{4}}'), {text}) ? {CAPITAL_WIDTH} : {CHARACTER_WIDTH})"
    wide = f"length(replace({text}, regexp('[^\\u2e80-\\uffff]', 'g'), ''))"
    fits = f"(length({text}) - {wide}) * {latin} + {wide} * {EAST_ASIAN_WIDTH} <= {width} + {overflow}"
    chars = f"floor({width} / ({wide} ? {EAST_ASIAN_WIDTH} : {latin}))"
    full = f".{{' + {chars} + '}}"
    to_separator = f".{{' + floor({chars} / 2) + ',' + ({chars} - 1) + '}}[ _/-]"
    regex = f"'(?={full}.)({to_separator}|{full})'"
    return f"{fits} ? [{text}] : split(replace({text}, regexp({regex}, 'gu'), '$1\\n'), '\\n')"
