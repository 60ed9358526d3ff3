"""Each lesson's steps, done in order as a student would, with each answer's figures found on the visible page.

Each lesson has a generator here. It takes the lesson's explorers, does what a question asks, and yields the text that
the student then sees. `tests/test_lessons.py` checks that the figures are right.
"""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

LESSONS = sorted(path.name for path in (Path(__file__).parents[2] / "notebooks").glob("lesson_*.ipynb"))
FIGURE = r"(?<![\w.,])\d+(?:,\d{3})*(?:\.\d+)?%?"
ROUNDED = r"(?:about|near a threshold of) (\d\.\d+)"


def seen(shown):
    return shown.ready().root.inner_text()


def roc_marker(shown):
    """The false positive rate and the recall that the ROC curve's dot stands for."""
    tp, fn, fp, tn = shown.counts().values()
    return fp / (fp + tn), tp / (tp + fn)


def set_prevalence(shown, share):
    slider = shown.root.get_by_role("slider", name="Prevalence", exact=True)
    slider.press("Home")
    while float(slider.get_attribute("aria-valuetext").rstrip("%")) < share:
        slider.press("ArrowRight")
        shown.ready()
    return shown


def lesson_1(contracts, playground):
    yield seen(contracts)
    expect(contracts.view("metrics").locator(".cl-metric", has_text="Accuracy").locator(".cl-tick")).to_be_visible()
    yield seen(contracts)
    yield seen(playground.slide(0.5, 1))


def lesson_2(tumours):
    yield seen(tumours.type(0.1))
    yield seen(tumours.type(0.95))
    yield seen(tumours.press("Peak F1"))
    for name in ("precision", "recall"):
        tumours.tab("Explain").root.locator(f"[data-formula={name}]").hover()
        expect(tumours.view("dots").locator("[data-dots=tn]")).to_have_attribute("data-lit", "off")
    yield seen(tumours)


def lesson_3(first, second):
    (fpr, recall), auc = roc_marker(first), first.numbers()["roc_auc"]
    new_fpr, new_recall = roc_marker(first.slide(0.5, 0.2))
    assert new_fpr > fpr and new_recall > recall and first.numbers()["roc_auc"] == auc
    yield seen(first)
    yield seen(first.press("Equal error").press("A coin toss")) + seen(first.press("A perfect model"))
    yield seen(set_prevalence(second, 1))
    yield seen(set_prevalence(second, 50)) + seen(set_prevalence(second, 1))


def lesson_4(news, tickets):
    yield seen(news.press("Technology"))
    news.tab("Explain").part("formulas").press("recall")
    yield seen(news)
    yield seen(tickets.type(0.9))


def lesson_5(tickets, photos):
    yield seen(tickets.type(0.9))
    expect(tickets.press("Answer all").view("metrics").locator("[data-metric=answer_precision]")).to_have_text("85.3%")
    yield seen(tickets)
    yield seen(photos)
    yield seen(photos.type(0.1))
    cards = photos.press("Best for each label").view("labels").locator(".cl-card").all_inner_texts()
    assert "rainbow" in min(cards, key=lambda card: float(re.search(r"Threshold\D*([\d.]+)", card)[1]))
    yield seen(photos)


def lesson_6(payments, comparison):
    yield seen(payments.type(0.3)) + seen(payments.press("Lowest cost"))
    yield seen(payments.type(0.8))
    before = payments.press("Lowest cost").threshold
    payments.tab("Costs").root.get_by_label("Cost of a false positive").fill("100")
    assert payments.press("Lowest cost").threshold > before
    yield seen(payments)
    yield seen(comparison)
    yield seen(comparison)


def missing_figures(answer, page_text):
    """The answer's figures that the page lacks. One that the answer calls approximate may have more digits there."""
    shown = set(re.findall(FIGURE, page_text))
    for rounded in re.findall(ROUNDED, answer):
        decimals = len(rounded.partition(".")[2])
        if any(f"{float(figure):.{decimals}f}" == rounded for figure in shown if re.fullmatch(r"\d\.\d+", figure)):
            shown.add(rounded)
    return [figure for figure in re.findall(FIGURE, answer) if figure not in shown]


@pytest.mark.parametrize("number", range(1, len(LESSONS) + 1))
def test_each_answers_figures_are_on_the_page_after_its_steps(number, exported_notebook, open_file, explorer_in):
    page = open_file(exported_notebook(LESSONS[number - 1]))
    explorers = [explorer_in(page, nth) for nth in range(page.locator(".cutline-host").count())]
    answers = page.locator(".prose details").all_text_contents()
    page_texts = globals()[f"lesson_{number}"](*explorers)
    missing = {answer: missing_figures(answer, text) for answer, text in zip(answers, page_texts, strict=True)}
    assert missing and not {answer: figures for answer, figures in missing.items() if figures}
