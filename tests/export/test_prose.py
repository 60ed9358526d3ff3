import base64

import pytest
from nbformat import v4

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


@pytest.mark.parametrize(
    ("source", "block"),
    [
        (r"so $\frac{a_1}{b_2}$ holds", False),
        (r"so $ \frac{a_1}{b_2} $ holds", False),
        (r"so \\(\frac{a_1}{b_2}\\) holds", False),
        (r"<details><summary>Why?</summary>$\frac{a_1}{b_2}$</details>", False),
        ("| x |\n|---|\n| $|\\frac{a_1}{b_2}|$ |", False),
        ("$$\n\\frac{a_1}{b_2}\n- c\n$$", True),
        (r"\\[\frac{a_1}{b_2}\\]", True),
        (r"\begin{align*} x &= \frac{a_1}{b_2} \\ y &= 1 \end{align*}", True),
        (r"$$\begin{aligned} x &= \frac{a_1}{b_2} \\ y &= 1 \end{aligned}$$", True),
    ],
)
def test_maths_becomes_mathml(export, source, block):
    (maths,) = export(source).select("main math")
    assert [part.text for part in maths.select("mfrac > msub")] == ["a1", "b2"]
    assert (maths.get("display") == "block") is block


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("$5 and $10", "$5 and $10"),
        ("5 $ or 10 $", "5 $ or 10 $"),
        ("$5–$10", "$5–$10"),
        (r"\$a\$", "$a$"),
        ("`$a` and `b$`", "$a and b$"),
        ("```\n$a$\n```", "$a$"),
        ("    $a<b$", "$a<b$"),
        (r"$\nosuchcommand$", r"$\nosuchcommand$"),
    ],
)
def test_prices_code_and_unreadable_maths_stay_as_written(export, source, text):
    prose = export(source).select_one(".prose")
    assert prose.text.strip() == text and not prose.math


def test_text_in_maths_stays_text(export):
    maths = export(r"$\text{<b>a</b>}$").math
    assert maths.text == "<b>a</b>" and not maths.b


def test_a_macro_holds_in_later_cells(export):
    assert export(r"$\newcommand{\half}{\frac{1}{2}}$", r"$\half$").mfrac.text == "12"


def test_markdown_keeps_its_html(export):
    details = export("<details open><summary>Answer</summary>\n\nIt is **low**.\n\n</details>").details
    assert (details.summary.text, details.strong.text, details["open"]) == ("Answer", "low", "")


def test_unbalanced_html_stays_in_its_cell(export):
    page = export("</div></main><details><table><tr><td>open", "after")
    assert [cell.text.strip() for cell in page.select("main > .prose")] == ["open", "after"]


def test_local_and_attached_images_are_inlined(export, tmp_path):
    (tmp_path / "a plot.svg").write_text(SVG)
    cell = v4.new_markdown_cell('![](a%20plot.svg) <img src="a plot.svg" width="5"> ![](<attachment:my dot.png>)')
    cell.attachments = {"my dot.png": {"image/png": "AAAA"}}
    local = f"data:image/svg+xml;base64,{base64.b64encode(SVG.encode()).decode()}"
    assert [image["src"] for image in export(cell).select("img")] == [local, local, "data:image/png;base64,AAAA"]


def test_an_image_that_cannot_be_inlined_is_named(export, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    page = export("![logo](https://example.invalid/a.png) ![](gone.png) ![](private.txt) ![](attachment:b.png)")
    assert not page.img
    assert [note.text for note in page.select("[role=note]")] == [
        "Not shown offline: the image “logo” (https://example.invalid/a.png).",
        "The image gone.png was not found.",
        "The image private.txt was not found.",
        "The image attachment:b.png was not found.",
    ]


def test_a_link_to_a_notebook_leads_to_its_export(export):
    page = export("[a](next.ipynb#Top) [b](https://example.invalid/b.ipynb) [c](javascript:void(0))")
    assert [a.get("href") for a in page.select("main a")] == ["next.html#Top", "https://example.invalid/b.ipynb", None]


def test_a_long_page_has_a_table_of_contents(export):
    page = export("# A & B\n## Load data", "## Fit\n### Check\n#### Aside", "## Fit")
    links = page.select("nav a")
    assert page.title.text == "A & B" and [h1.text for h1 in page.select("h1")] == ["A & B"]
    assert [link["href"] for link in links] == ["#Load-data", "#Fit", "#Check", "#Fit-2"]
    assert [page.find(id=link["href"][1:]).text for link in links] == [link.text for link in links]


def test_a_short_page_has_none_and_takes_its_files_name(export):
    page = export("## One", "## Two")
    assert not page.nav and page.h1.text == "saved"


def test_the_title_is_found_below_a_cell_without_headings(export):
    page = export("[Open in Colab](https://example.org/my.ipynb)", "# Churn\nText")
    assert page.title.text == "Churn" and [h1.text for h1 in page.select("h1")] == ["Churn"]
