"""Renders Markdown, LaTeX and source code to HTML."""

import re
import warnings
from html import escape

import mistune
from math_core import LatexError, LatexToMathML
from nbconvert.filters.highlight import Highlight2HTML

from cutline.export.offline import Images, parse, sanitize

# As in Jupyter, LaTeX is extracted before Markdown can misread its _ * | and \. Code and \$ are matched to skip them.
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
PLACEHOLDER = re.compile(r"cutlinemaths(\d+)x")


def highlight(code: str, language: str) -> str:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # An unknown language is shown as plain text.
        html = Highlight2HTML(extra_formatter_options={"nowrap": True})(code, language)
    return f'<pre class="code" tabindex="0"><code>{html.rstrip()}</code></pre>'


class _HighlightingRenderer(mistune.HTMLRenderer):
    def block_code(self, code: str, info: str | None = None) -> str:
        return highlight(code, (info or "text").split()[0])


class MarkdownRenderer:
    """Renders one document's Markdown, whose cells share macros and equation numbers. A report's HTML stays text."""

    def __init__(self, *, report: bool) -> None:
        self._pattern = IN_REPORTS if report else IN_NOTEBOOKS
        self._latex = LatexToMathML(global_group=True, fancy_error=False, allow_unreliable_rendering=True)
        renderer = _HighlightingRenderer(escape=report, allow_harmful_protocols=True)  # `sanitize` checks the URLs.
        self._markdown = mistune.create_markdown(
            renderer=renderer, plugins=["table", "strikethrough", "task_lists", "url"]
        )

    def html(self, source: str, images: Images) -> str:
        formulas: list[re.Match[str]] = []

        def extract(match: re.Match[str]) -> str:
            if match.lastgroup not in BLOCKS + INLINES:
                return match[0]
            formulas.append(match)
            return f"cutlinemaths{len(formulas) - 1}x"

        soup = sanitize(str(self._markdown(self._pattern.sub(extract, source))), images)
        if not formulas:
            return str(soup)
        for text in soup.find_all(string=PLACEHOLDER):
            if not text.find_parent(["code", "pre", "style"]):
                mathml = PLACEHOLDER.sub(lambda found: self._mathml(formulas[int(found[1])]), escape(str(text)))
                text.replace_with(parse(mathml))
        return PLACEHOLDER.sub(lambda found: escape(formulas[int(found[1])][0]), str(soup))

    def _mathml(self, match: re.Match[str]) -> str:
        latex, block = match[str(match.lastgroup)], match.lastgroup in BLOCKS
        try:
            return self._latex.convert_with_global_state(latex, displaystyle=block)
        except LatexError as error:
            return f'<code class="unread" title="{escape(str(error))}">{escape(match[0])}</code>'
