"""Breaks a long name into lines inside a chart. Vega by itself can only cut it short."""

from cutline.charts.feed import Feed, LiveFeed

LINE_HEIGHT = 14
# Of 12-pixel text in the widest of the usual fallback fonts, in pixels.
CHARACTER_WIDTH, CAPITAL_WIDTH, EAST_ASIAN_WIDTH = 7.6, 9, 13
# A chart that stands alone grows to hold its text. Its `width` cannot be read once it is combined with others.
WIDEST_ALONE = 400


def lines(feed: Feed, text: str, spare: int = 0) -> str:
    """A Vega expression for the lines of the expression `text`, each no wider than the plot.

    A line ends after a separator where one lies in its second half, and otherwise where it is full.
    A text that is at most `spare` pixels too wide stays on one line.
    """
    width = "max(width, 120)" if isinstance(feed, LiveFeed) else WIDEST_ALONE
    latin = f"(test(regexp('[A-Z]{{4}}'), {text}) ? {CAPITAL_WIDTH} : {CHARACTER_WIDTH})"
    wide = f"length(replace({text}, regexp('[^\\u2e80-\\uffff]', 'g'), ''))"
    fits = f"(length({text}) - {wide}) * {latin} + {wide} * {EAST_ASIAN_WIDTH} <= {width} + {spare}"
    most = f"floor({width} / ({wide} ? {EAST_ASIAN_WIDTH} : {latin}))"
    line = f"'(?=.{{' + {most} + '}}.)(.{{' + floor({most} / 2) + ',' + ({most} - 1) + '}}[ _/-]|.{{' + {most} + '}})'"
    return f"{fits} ? [{text}] : split(replace({text}, regexp({line}, 'gu'), '$1\\n'), '\\n')"
