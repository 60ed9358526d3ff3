"""Each task's offline report against Python, with weights where they can go wrong."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.special import expit, softmax

import cutline as cl

NONE = cl.NO_ANSWER


def weights(rows):
    return np.random.default_rng(0).choice([0, 0.25, 1, 3], rows)


def scored_classes(names, rows=3_000):
    """A table with an actual class, a column of probabilities for each class, a fold and a weight."""
    random = np.random.default_rng(0)
    actual = random.integers(len(names), size=rows)
    scores = pd.DataFrame(softmax(random.normal(2 * np.eye(len(names))[actual], 1.3), axis=1), columns=names)
    return scores.assign(actual=np.array(names)[actual], fold=np.arange(rows) % 10, weight=random.uniform(0.5, 2, rows))


def listed(shown):
    return [int(row["Row"]) for row in shown.table("rows")]


def by_part(shown, metric):
    """The values of the groups or folds, in the order of their names."""
    return shown.break_down(metric=metric).parts()["value"].sort_index().tolist()


def reloaded(shown, part):
    """The page opened anew, once its address holds `part`."""
    shown.page.wait_for_function("part => location.hash.includes(part)", arg=part)
    shown.page.reload()
    return shown.ready()


def label_counts(shown):
    cards = shown.view("labels").locator("[aria-label^='actual ']").evaluate_all("all => all.map(e => e.ariaLabel)")
    return np.reshape([float(text.rpartition(": ")[2].replace(",", "")) for text in cards], (-1, 4))


def labels_agree(shown, ev):
    shown.metrics_agree_with(ev)
    assert label_counts(shown) == pytest.approx(ev.matrix().counts[["tp", "fn", "fp", "tn"]].to_numpy(), abs=0.00501)


@pytest.mark.parametrize("weight", [None, "weight"])
def test_no_answer_follows_the_slider_in_the_matrix_the_folds_and_the_rows(open_report, weight):
    names = ["VF", "F", "M", "L"]
    ev = cl.evaluate("actual", names, data=scored_classes(names), fold="fold", weight=weight)
    shown = open_report(ev).tab("All metrics")
    shown.agrees_with(ev)
    for share in (0.55, 0.8):
        assert 0 < shown.slide(0.1, share).agrees_with(ev)["coverage"] < 1
    now = ev.at(shown.threshold)
    assert by_part(shown, "coverage") == pytest.approx(now.by_fold()["coverage"].tolist())
    for cell in [("F", NONE), ("F", "VF"), ("L", "L")]:
        assert listed(shown.choose(*cell)) == now.rows(*cell).index[:10].tolist()
    point = ev.best(goal=cl.Goal({"answer_precision": 0.95}))
    assert shown.press("At least 95%").threshold == point.threshold
    assert reloaded(shown, f"={point.threshold}").threshold == point.threshold
    assert shown.press("Answer all").agrees_with(ev)["accuracy"] == pytest.approx(ev.metrics()["accuracy"])


def test_both_thumbs_of_a_zone_move_and_push_each_other(open_report):
    data = scored_classes(["Class1", "Class2"], 500).assign(half=lambda data: data.index % 2)
    goal = cl.Goal(costs={"fp": 5, "fn": "Class2", ("Class1", NONE): "weight", ("Class2", NONE): 2})
    ev = cl.evaluate(
        "actual", "Class1", data=data, positive="Class1", weight="weight", group="half", goal=goal, threshold=(0.3, 0.7)
    )
    shown = open_report(ev, rows=500).tab("All metrics")
    assert {"cost", "coverage"} <= shown.slide(0.3, 0.1).agrees_with(ev).keys()
    shown.slide(0.7, 0.85).agrees_with(ev)
    zone = shown.threshold
    assert zone == pytest.approx((0.1, 0.85), abs=0.02)
    assert by_part(shown, "coverage") == pytest.approx(ev.by_group(zone)["coverage"].tolist())
    for cell in [("Class1", NONE), ("Class1", "Class2"), ("Class2", "Class1")]:
        assert listed(shown.choose(*cell)) == ev.rows(*cell, zone).index[:10].tolist()
    assert reloaded(shown, "cell=1,0").threshold == zone
    assert shown.type(0.05).threshold == (0.05, 0.05)
    assert shown.agrees_with(ev)["coverage"] == pytest.approx(1)


def test_cifar_folds_to_its_superclasses(open_report, shared):
    ev = cl.evaluate("true", predicted="pred", data=shared / "cifar100_hierarchical.csv", hierarchy="/")
    shown = open_report(ev).tab("All metrics")
    assert shown.agrees_with(ev)["hierarchical_f1"] == pytest.approx(0.7457)
    assert shown.press("Level 1").agrees_with(ev.at_level(1))["accuracy"] == pytest.approx(0.7985)
    assert listed(shown.choose("trees", "flowers")) == ev.at_level(1).rows("trees", "flowers").index[:10].tolist()


def test_branches_of_uneven_depth_fold_into_summed_blocks_at_any_confidence(open_report):
    data = cl.examples.animals(600).rows().sort_index().assign(w=weights(600))

    def folded(*branches):
        names = {name: next((one for one in branches if name.startswith(one)), name) for name in data.actual}
        actual, predicted = data.actual.map(names), data.predicted.map(names)
        tree = "/" if actual.str.contains("/").any() else dict.fromkeys(actual)
        return cl.evaluate(actual, data.score, predicted=predicted, weight=data.w, hierarchy=tree)

    shown = open_report(folded()).tab("All metrics")
    shown.press("Level 2").agrees_with(folded().at_level(2))
    shown.press("Level 1").slide(0.1, 0.5).agrees_with(folded("bird", "mammal"))
    shown.press("Unfold mammal").agrees_with(folded("bird", "mammal/cat", "mammal/dog"))
    now = folded("mammal/dog").at(shown.threshold)
    shown.press("Level 3").press("Fold dog").agrees_with(now)
    for cell in [("mammal/dog", "mammal/dog"), ("mammal/dog", NONE)]:
        assert listed(shown.choose(*cell)) == now.rows(*cell).index[:10].tolist()
    apart = [float(row["Mistakes"]) for row in shown.tab("Classes").table("distances")]
    assert apart == pytest.approx(now.confusions().groupby("distance")["count"].sum().tolist())


@pytest.fixture(scope="module")
def thousand(keep_open):
    """A report on 1,000 classes, of which 282 and 281 are confused most, and its table."""
    random = np.random.default_rng(0)
    actual = np.repeat(np.arange(1000), 20)
    predicted = np.where(
        random.random(len(actual)) < 0.75, actual, (actual + random.integers(1, 99, len(actual))) % 1000
    )
    predicted[np.flatnonzero(actual == 282)[:15]] = 281
    data = pd.DataFrame({"true": actual, "pred": predicted})
    return keep_open(cl.evaluate("true", predicted="pred", data=data)), data


def test_imagenets_worst_confusion_and_its_rows_are_one_click_away_in_3_mb(shared, open_report):
    data = pd.read_csv(shared / "imagenet_1000class.csv")
    shown = open_report(cl.evaluate("true", predicted="pred", data=data))
    assert shown.page.locator("html").evaluate("e => new Blob([e.outerHTML]).size") <= 3_000_000
    assert shown.numbers()["accuracy"] == pytest.approx(0.72732)
    mistakes = data[data.true != data.pred].groupby(["true", "pred"]).size()
    (actual, predicted), most = mistakes.idxmax(), mistakes.max()
    shown.view("confusions").get_by_role("button", name="See").first.click()
    rows = data.index[(data.true == actual) & (data.pred == predicted)]
    assert listed(shown.ready()) == rows[:10].tolist()
    expect(shown.cell(actual, predicted)).to_have_text(str(most))


def test_search_reaches_the_count_of_any_cell(thousand):
    shown, data = thousand
    for actual, predicted in [(999, 0), (282, 281), (7, 7), (7, 8)]:
        for box, text in {"Find a class": actual, "… predicted as": predicted}.items():
            shown.root.get_by_label(box).fill(str(text))
            shown.root.get_by_label(box).press("Enter")
        expected = ((data.true == actual) & (data.pred == predicted)).sum()
        assert shown.ready().counts()[str(actual), str(predicted)] == expected
    shown.press("Clear").choose(7, 8)


def test_the_map_zooms_and_a_click_on_it_moves_the_window(thousand):
    shown, data = thousand
    shown.drag(shown.view("matrix").locator("canvas"), (0.5, 0.5))
    (actual, _), *_ = cells = shown.counts()
    assert abs(int(actual) - 494) < 10
    assert cells == {(a, p): ((data.true == int(a)) & (data.pred == int(p))).sum() for a, p in cells}
    expect(shown.press("Zoom in").press("Zoom in").view("matrix")).to_contain_text("250 of 1,000 classes")
    expect(shown.press("Zoom out").press("Zoom out").view("matrix")).to_contain_text("All 1,000 classes")


def test_orders_put_the_weakest_first_and_the_confused_side_by_side(thousand, download):
    shown, data = thousand

    def order(title):
        shown.root.get_by_label("Order").select_option(label=title)
        return download(shown.ready().view("matrix")).iloc[:, 0]

    assert (data.true == data.pred).groupby(data.true).mean()[order("By recall")].is_monotonic_increasing
    clustered = pd.Index(order("By confusion"))
    worst = data[data.true != data.pred].groupby(["true", "pred"]).size().idxmax()
    assert sorted(clustered) == list(range(1000)) and np.ptp(clustered.get_indexer(worst)) <= 2
    shown.root.get_by_label("Order").select_option(label="As given")


def test_labels_follow_a_shared_threshold_the_best_for_each_and_their_own(open_report):
    random = np.random.default_rng(0)
    actual = random.random((800, 6)) < 0.08
    score = expit(random.normal(4 * actual - 3, 1.2))
    ev = cl.evaluate(actual, score, labels=["1dAVb", "RBBB", "LBBB", "SB", "AF", "ST"], weight=weights(800))
    shown = open_report(ev).tab("All metrics")
    for typed in (0.02, 0.3):
        labels_agree(shown.type(typed), ev.at(shown.threshold))
    labels_agree(shown.slide(0.5, 0.7), ev.at(shown.threshold))
    each = ev.best().threshold
    labels_agree(shown.press("Best for each label"), ev.at(each))

    each = each | {"AF": shown.press("AF").part("one_vs_rest").slide(0.5, 0.95).threshold}
    assert each != ev.best().threshold
    labels_agree(shown.ready(), ev.at(each))
    assert listed(shown.choose("AF", "not AF")) == ev.rows("AF", threshold=each).index[:10].tolist()
    labels_agree(reloaded(shown, "cell=4,-1"), ev.at(each))


def test_missed_and_added_follows_the_slider_and_a_rare_label_warns_that_accuracy_misleads(open_report):
    ev = cl.examples.photo_tags()
    shown = open_report(ev)
    rare = ev.per_class()["support"]["rainbow"] / 5000
    assert f"{1 - rare:.1%}" == "99.9%"
    expect(shown.root.locator("[data-label=rainbow]")).to_contain_text("Never predicting it would score 99.9% accuracy")
    now = ev.at(shown.slide(0.5, 0.35).threshold)
    swaps = now.confusions()
    rows = shown.table("confusions")
    found = {(row["Missed"], row["Added"]): int(row["Rows"].split()[1]) for row in rows}
    assert found.items() <= swaps.set_index(["actual", "predicted"])["count"].to_dict().items()
    assert list(found.values()) == swaps["count"][:10].tolist()
    shown.view("confusions").get_by_role("button", name="See").first.click()
    assert listed(shown.ready()) == now.rows(*next(iter(found))).index[:10].tolist()


@pytest.mark.parametrize("weighted", [False, True])
def test_a_tolerance_moves_its_share_and_baseline_and_a_cell_lists_its_rows(open_report, weighted):
    data = cl.examples.house_prices(500).rows().sort_index().assign(w=weights(500) if weighted else 1)
    ev = cl.evaluate("price", predicted="estimate", data=data, weight="w" if weighted else None, group="district")
    shown = open_report(ev).tab("All metrics")
    for share in (0.1, 0.4):
        now = ev.at(shown.slide(0.2, share).threshold)
        shown.metrics_agree_with(now)
        within = np.average(abs(data.price - np.average(data.price, weights=data.w)) <= now.threshold, weights=data.w)
        expect(shown.view("metrics")).to_contain_text(f"baseline {within:.1%}")
    shares = now.by_group()["within_tolerance"].tolist()
    assert by_part(shown, "within_tolerance") == pytest.approx(shares)

    shown.view("heatmap").get_by_role("group").press("ArrowUp")
    fullest = shown.ready().view("heatmap").get_by_role("status").inner_text()
    chosen = shown.view("heatmap").locator("svg path[stroke-width='2']").last.bounding_box()
    shown.page.keyboard.press("Escape")
    shown.page.mouse.click(chosen["x"] + chosen["width"] / 2, chosen["y"] + chosen["height"] / 2)
    expect(shown.view("heatmap").get_by_role("status")).to_have_text(fullest)
    *ends, count = (float(word.strip(",:")) for word in fullest.split() if word[0].isdigit())
    rows = ev.rows(tuple(ends[:2]), tuple(ends[2:]))
    assert rows.w.sum() == count and listed(shown.ready()) == rows.index[:10].tolist()
    assert listed(reloaded(shown, "cell=")) == rows.index[:10].tolist() and shown.threshold == now.threshold
