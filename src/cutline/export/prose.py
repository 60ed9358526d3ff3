"""Markdown, maths and code as HTML."""

import re
from html import escape

import mistune
import pygments
from math_core import LatexError, LatexToMathML
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from cutline.export.offline import Images, offline, parse

# As in Jupyter, maths is lifted out before Markdown can read its _ * | and \. Code and \$ are matched to be skipped.
MATHS = r"""
    (?P<fence>`{3,}|~{3,})(?s:.*?)(?P=fence) | (?P<ticks>`+)(?:.|\n(?!\n))+?(?P=ticks) | \\\$
    | \$\$(?P<block>(?s:[^`]+?))\$\$
    | \\\\\[(?P<bracketed>(?s:.+?))\\\\\]
    | (?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}(?s:.*?)\\end\{(?P=name)\})
    | \\\\\((?P<inline>.+?)\\\\\)
    | \$(?!\s)(?P<tight>(?:[^$`\\\n]|\\.|\n(?!\n))+?)(?<!\s)\$(?!\d)  # Pandoc's rule, which leaves prices alone.
"""
IN_REPORTS = re.compile(MATHS, re.VERBOSE)
IN_NOTEBOOKS = re.compile(MATHS + r"| (?<!\d)(?<!\d[ ])\$(?P<loose>(?!\d)(?:[^$`\\\n]|\\.)+?)\$(?!\d)", re.VERBOSE)
BLOCKS, INLINES = ("block", "bracketed", "environment"), ("inline", "tight", "loose")
SLOT = re.compile(r"cutlinemaths(\d+)x")


def highlight(code: str, language: str) -> str:
    try:
        html = pygments.highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    except ClassNotFound:
        html = escape(code)
    return f'<pre class="code" tabindex="0"><code>{html.rstrip()}</code></pre>'


class _Renderer(mistune.HTMLRenderer):
    def block_code(self, code: str, info: str | None = None) -> str:
        return highlight(code, (info or "text").split()[0])


class Prose:
    """Renders one document's Markdown, whose cells share macros and equation numbers. A report's HTML stays text."""

    def __init__(self, *, report: bool) -> None:
        self._pattern = IN_REPORTS if report else IN_NOTEBOOKS
        self._latex = LatexToMathML(global_group=True, fancy_error=False, allow_unreliable_rendering=True)
        renderer = _Renderer(escape=report, allow_harmful_protocols=True)  # `offline` judges the addresses.
        self._markdown = mistune.create_markdown(
            renderer=renderer, plugins=["table", "strikethrough", "task_lists", "url"]
        )

    def html(self, source: str, images: Images) -> str:
        lifted: list[re.Match[str]] = []

        def lift(match: re.Match[str]) -> str:
            if match.lastgroup not in BLOCKS + INLINES:
                return match[0]
            lifted.append(match)
            return f"cutlinemaths{len(lifted) - 1}x"

        soup = offline(str(self._markdown(self._pattern.sub(lift, source))), images)
        if not lifted:
            return str(soup)
        for text in soup.find_all(string=SLOT):
            if not text.find_parent(["code", "pre", "style"]):
                text.replace_with(parse(SLOT.sub(lambda slot: self._maths(lifted[int(slot[1])]), escape(str(text)))))
        return SLOT.sub(lambda slot: escape(lifted[int(slot[1])][0]), str(soup))

    def _maths(self, match: re.Match[str]) -> str:
        latex, block = match[str(match.lastgroup)], match.lastgroup in BLOCKS
        try:
            return self._latex.convert_with_global_state(latex, displaystyle=block)
        except LatexError as error:
            return f'<code class="unread" title="{escape(str(error))}">{escape(match[0])}</code>'
