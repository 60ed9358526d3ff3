"""What `cutline report` writes."""

from pathlib import Path

from .samples import ON_FRAUD, SHOPS


def test_a_report_holds_its_title_notes_and_only_the_named_columns(run):
    content = "y,s,Shop,card\nfraud,.9,Lisbon,secret-1\nok,.2,Porto,secret-2\n"
    line = f"report {ON_FRAUD} -o r.html --title March --notes '**new**' --column shop --metric mcc"
    assert run(line, content) == (0, "r.html\n", [])
    html = Path("r.html").read_text(encoding="utf-8")
    assert all(words in html for words in ["March", "<strong>new</strong>", "Lisbon"]) and "secret-1" not in html


def test_a_report_opens_with_the_verdict_at_the_best_threshold(run):
    assert run(f"report {ON_FRAUD} --at-least precision=0.9 --group shop --threshold best", SHOPS)[0] == 0
    html = Path("report.html").read_text(encoding="utf-8")
    assert all(
        words in html for words in ["The goal is met.", "At a threshold of 0.9,", "B cannot be judged, as precision"]
    )


def test_a_report_never_replaces_a_file_of_another_kind(run):
    Path("book.xlsx").write_text("kept")
    status, _, (message,) = run(f"report {ON_FRAUD} -o book.xlsx")
    assert status == 2 and "'book.html'" in message and Path("book.xlsx").read_text() == "kept"


def test_a_report_holds_weak_slices_only_when_asked(run):
    rows = ["fraud,.1,kiosk", "ok,.9,kiosk"] * 30 + ["fraud,.9,store", "ok,.1,store"] * 150
    content = "\n".join(["y,s,till", *rows])
    for flags, is_held in {"": False, "--slice-by till": True}.items():
        assert run(f"report {ON_FRAUD} {flags}", content)[0] == 0
        assert ("0.0% in the 60 rows where till = kiosk" in Path("report.html").read_text(encoding="utf-8")) == is_held
    status, _, (message,) = run(f"report {ON_FRAUD} --slice-by til", content)
    assert status == 2 and "--slice" in message and "'till'" in message
