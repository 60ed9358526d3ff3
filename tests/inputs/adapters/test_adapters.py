"""What other tools put out is read as it comes."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.metrics import f1_score, roc_auc_score

import cutline as cl

CLASSES = ["cat", "dog", "fox"]
RANDOM = np.random.default_rng(0)
CODES = np.arange(30) % 3
ACTUAL = [CLASSES[code] for code in CODES]
SCORES = np.array([RANDOM.dirichlet(1 + 2 * np.eye(3)[code]) for code in CODES])
AUC = roc_auc_score(CODES, SCORES, multi_class="ovr")
ACCURACY = np.mean(SCORES.argmax(axis=1) == CODES)
MARKS = (np.eye(3)[CODES] + (RANDOM.random((30, 3)) < 0.2) > 0).astype(int)
SETS = [[name for name, marked in zip(CLASSES, row, strict=True) if marked] for row in MARKS]
F1 = f1_score(MARKS, SCORES >= 0.5, average="macro")


class Tensor:
    """Behaves as a PyTorch tensor on an Apple GPU does, and one that is part of a graph."""

    def __init__(self, values, device="mps"):
        self.values, self.device = np.asarray(values), device
        self.shape, self.ndim = self.values.shape, self.values.ndim

    def __len__(self):
        return len(self.values)

    def __iter__(self):
        return (Tensor(row, self.device) for row in self.values)

    def __array__(self, dtype=None, copy=None):
        return self.numpy()

    def detach(self):
        return self

    def cpu(self):
        return Tensor(self.values, "cpu")

    def is_floating_point(self):
        return self.values.dtype.kind == "f"

    def double(self):
        if self.device == "mps":
            raise TypeError("Cannot convert a MPS Tensor to float64 dtype")
        return self

    def numpy(self):
        if self.device == "mps":
            raise TypeError("can't convert mps:0 device type tensor to numpy")
        return self.values


def spark_vectors(scores):
    from pyspark.ml.linalg import Vectors

    rows = [
        Vectors.sparse(len(row), dict(enumerate(row))) if n % 2 else Vectors.dense(row) for n, row in enumerate(scores)
    ]
    return pd.Series(np.fromiter(rows, object))


def spark_structs(scores):
    dense, sparse = {"type": 1, "size": None, "indices": None}, {"type": 0, "size": scores.shape[1]}
    sparse["indices"] = list(range(scores.shape[1]))[::-1]
    return [sparse | {"values": r[::-1]} if n % 2 else dense | {"values": r} for n, r in enumerate(scores.tolist())]


def records(scores, top=None, names=CLASSES):
    rows = [[{"label": name, "score": one} for name, one in zip(names, row, strict=True)] for row in scores.tolist()]
    return [sorted(row, key=lambda record: -record["score"])[:top] for row in rows]


def zero_shot(scores, names=CLASSES):
    return [
        {"sequence": "it's text", "labels": [one["label"] for one in row], "scores": [one["score"] for one in row]}
        for row in records(scores, names=names)
    ]


def dicts(scores, names=CLASSES):
    return [{one["label"]: one["score"] for one in row} for row in records(scores, names=names)]


VECTORS = {
    "lists": lambda scores: pd.Series(scores.tolist()),
    "arrays": lambda scores: pd.Series(list(scores)),
    "polars list": lambda scores: pl.Series(scores.tolist()),
    "polars array": pl.Series,
    "arrow": lambda scores: pa.array(scores.tolist()),
    "pandas arrow": lambda scores: pd.Series(scores.tolist(), dtype=pd.ArrowDtype(pa.list_(pa.float64()))),
    "spark": spark_vectors,
    "spark as text": lambda scores: [str(row) for row in spark_vectors(scores)],
    "spark structs": spark_structs,
    "numpy text": lambda scores: [str(row) for row in scores],
    "numpy repr": lambda scores: [repr(row.astype(np.float32)) for row in scores],
    "numpy scalars as text": lambda scores: [str(list(row)) for row in scores],
    "tensor": Tensor,
    "tensors": lambda scores: list(Tensor(scores)),
    "series of tensors": lambda scores: pd.Series(np.fromiter(Tensor(scores), object)),
}
NAMED = {
    "records": records,
    "nested records": lambda scores, **names: [[row] for row in records(scores, **names)],
    "zero-shot": zero_shot,
    "dicts": dicts,
    "pairs": lambda scores, **names: [list(row.items()) for row in dicts(scores, **names)],
}


def saved(tmp_path, ending, **columns):
    frame, path = pd.DataFrame({name: list(values) for name, values in columns.items()}), tmp_path / f"a.{ending}"
    if ending == "jsonl":
        frame.to_json(path, orient="records", lines=True, double_precision=15)
    else:
        getattr(frame, f"to_{ending}")(path, index=False)
    return path


@pytest.mark.parametrize("form", [*VECTORS, *NAMED])
def test_one_column_holds_each_rows_scores_in_every_task(form):
    pack = (VECTORS | NAMED)[form]
    assert cl.evaluate(ACTUAL, pack(SCORES)).metrics()["roc_auc_macro"] == pytest.approx(AUC)
    assert cl.evaluate(SETS, pack(SCORES)).metrics()["f1_macro"] == pytest.approx(F1)
    two = np.column_stack([1 - SCORES[:, 1], SCORES[:, 1]])
    packed = pack(two, names=["LABEL_0", "LABEL_1"]) if form in NAMED else pack(two)
    expected = roc_auc_score(CODES == 1, SCORES[:, 1])
    assert cl.evaluate((CODES == 1).astype(float), packed).metrics()["roc_auc"] == pytest.approx(expected)


@pytest.mark.parametrize("ending", ["csv", "parquet", "jsonl"])
@pytest.mark.parametrize("pack", [list, np.ndarray.tolist, spark_structs, records, zero_shot, dicts])
def test_a_file_holds_each_rows_scores_in_one_column(pack, ending, tmp_path):
    ev = cl.evaluate("y", "p", data=saved(tmp_path, ending, y=ACTUAL, p=pack(SCORES)))
    assert ev.metrics()["roc_auc_macro"] == pytest.approx(AUC)
    assert len(ev.mistakes()) == round(30 * (1 - ACCURACY))


@pytest.mark.parametrize("library", [pl.DataFrame, pa.table, pd.DataFrame])
@pytest.mark.parametrize("pack", [np.ndarray.tolist, records, dicts, lambda scores: records(scores, 2)])
def test_a_table_holds_each_rows_scores_in_one_column(library, pack):
    ev = cl.evaluate("y", "p", data=library({"y": ACTUAL, "p": pack(SCORES)}))
    assert ev.metrics()["accuracy"] == pytest.approx(ACCURACY)


def test_tensors_for_single_rows_are_read():
    ev = cl.evaluate(list(Tensor(CODES)), list(Tensor(SCORES[:, None])))
    assert ev.metrics()["roc_auc_macro"] == pytest.approx(AUC)
    ev = cl.evaluate(list(Tensor(MARKS)), list(Tensor(SCORES[:, None])))
    assert ev.metrics()["f1_macro"] == pytest.approx(F1)
    assert cl.evaluate([0, 1], list(Tensor([0.2, 0.7]))).metrics()["accuracy"] == 1


@pytest.mark.parametrize("argument", ["score", "predicted"])
@pytest.mark.parametrize(
    "rows",
    [
        [row[0] for row in records(SCORES)],
        records(SCORES, 1),
        records(SCORES, 2),
        pd.Series([json.dumps(row[0]) for row in records(SCORES)]),
    ],
    ids=["top", "list of one", "top two", "text"],
)
def test_the_best_labels_give_a_prediction_and_its_confidence_but_no_auc(rows, argument):
    ev = cl.evaluate(ACTUAL, **{argument: rows})
    assert ev.metrics()["accuracy"] == pytest.approx(ACCURACY)
    assert ev.metrics(threshold=0.6)["coverage"] == pytest.approx(np.mean(SCORES.max(axis=1) >= 0.6))
    assert np.isnan(ev.metrics().get("roc_auc_macro", np.nan))


def test_a_top_label_of_two_classes_gives_the_positive_class_its_score():
    # Every positive is surer than every negative, as if the scores already were those of the positive class.
    rows = [{"label": f"LABEL_{int(n >= 10)}", "score": 0.6 + n / 100} for n in range(20)]
    ev = cl.evaluate([0] * 10 + [1] * 10, rows, positive=1)
    assert ev.rows()["score"].sort_index().tolist() == pytest.approx(
        [0.4 - n / 100 for n in range(10)] + [0.6 + n / 100 for n in range(10, 20)]
    )
    assert cl.evaluate([0] * 10 + [1] * 10, rows).metrics()["accuracy"] == 1


def test_numbered_labels_take_their_names_from_labels():
    rows = records(SCORES, names=["LABEL_0", "LABEL_1", "LABEL_2"])
    with pytest.raises(cl.InputError, match="Pass labels= with the name of each class under its number"):
        cl.evaluate(ACTUAL, rows)
    for given in (rows, [row[0] for row in rows]):
        ev = cl.evaluate(ACTUAL, given, labels=dict(enumerate(CLASSES)))
        assert ev.metrics()["accuracy"] == pytest.approx(ACCURACY)


def test_predicted_text_in_json_stays_text():
    for first in ('{"verdict": "a"}', '{"a": 1}', "{}"):
        ev = cl.evaluate(["a", "b", "a"], predicted=[first, "b", "a"], unknown="no_answer")
        assert ev.metrics()["coverage"] == pytest.approx(2 / 3)
    classes = ['{"a": 1}', '{"a": 2}']
    assert list(cl.evaluate(classes, predicted=classes).labels) == classes


def test_predicted_scores_by_name_are_not_taken_for_sets_of_labels():
    assert cl.evaluate(SETS, predicted=dicts(SCORES)).metrics()["f1_macro"] == pytest.approx(F1)


def test_labels_without_a_score_count_as_zero_with_a_warning():
    with pytest.warns(cl.CutlineWarning, match="top_k=None"):
        ev = cl.evaluate(SETS, records(SCORES, 2))
    assert ev.metrics()["f1_macro"] == pytest.approx(F1)
    with pytest.raises(cl.InputError, match="top_k=None"):
        cl.evaluate(SETS, records(np.log(SCORES), 2), logits=True)


@pytest.mark.parametrize("pack", [np.ndarray.tolist, records, lambda scores: records(scores, 1)])
def test_a_missing_row_is_refused_or_dropped(pack):
    rows = pd.Series([None, *pack(SCORES)[1:]], range(100, 130))
    with pytest.raises(cl.InputError, match="row 100 is missing"):
        cl.evaluate(ACTUAL, rows)
    assert cl.evaluate(ACTUAL, rows, missing="drop").dropped == 1


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ([0.2, 0.3, 0.5], r"row 1 is \[0.2, 0.3, 0.5\] .* the first row has 2 scores"),
        ([0.5] * 1000, r"row 1 is \[0.5, .{94}… \(1 such row\)"),
        (0.3, "row 1 is 0.3 .* not one score for each class"),
        ("[0.1 ... 0.2]", "row 1 .* not one score for each class"),
        ({"a": 1}, "row 1 .* not one score for each class"),
        ([0.1, "x"], "row 1 is 'x' .* not a number"),
        ("[nan 0.5]", "row 1 is missing"),
        ([{"label": "a", "score": 0.1}] * 2, "row 1 .* each once"),
    ],
)
def test_a_bad_row_is_named(bad, message):
    with pytest.raises(cl.InputError, match=message):
        cl.evaluate([0, 1], pd.Series([[0.8, 0.2], bad]))


def test_a_bad_row_of_a_file_is_named_by_its_line(tmp_path):
    with pytest.raises(cl.InputError, match="line 3, column 'p'"):
        cl.evaluate("y", "p", data=saved(tmp_path, "csv", y=[0, 1], p=["[0.9 0.1]", "[0.9]"]))


@pytest.mark.parametrize(
    ("classes", "names"),
    [
        (CLASSES, ["p_cat", "p_dog", "p_fox"]),
        (CLASSES, [".pred_cat", ".pred_dog", ".pred_fox"]),
        (CLASSES, ["probCat", "probDog", "probFox"]),
        (CLASSES, ["P(cat)", "P(dog)", "P(fox)"]),
        (CLASSES, ["cat_score", "dog_score", "fox_score"]),
        (CLASSES, ["p_cat", "prob_dog", "score.fox"]),
        (["cat", "wildcat", "wild cat"], ["p_cat", "p_wildcat", "p_wild_cat"]),
        (["pa", "pb", "pc"], ["p_pa", "p_pb", "p_pc"]),
        ([0, 1, 2], ["LABEL_0", "LABEL_1", "LABEL_2"]),
        ([1, 11, 111], ["p1", "p11", "p111"]),
        ([-1, 0, 1], ["p_-1", "p_0", "p_1"]),
    ],
)
def test_columns_are_matched_by_their_names_without_affixes(classes, names):
    scores = pd.DataFrame(SCORES, columns=names).iloc[:, [2, 0, 1]]
    assert cl.evaluate([classes[code] for code in CODES], scores).metrics()["roc_auc_macro"] == pytest.approx(AUC)
    marks = pd.DataFrame(MARKS, columns=classes)
    for actual in (marks, marks.add_prefix("true_"), [set(marks.columns[row == 1]) for row in MARKS]):
        assert cl.evaluate(actual, scores).metrics()["f1_macro"] == pytest.approx(F1)
    assert cl.evaluate(marks, predicted=(scores >= 0.5).astype(int)).metrics()["f1_macro"] == pytest.approx(F1)


@pytest.mark.parametrize(
    ("actual", "names"), [(["cat", "dog"], ["p_wildcat", "p_dog"]), ([0, 1], ["p10", "p11"]), ([0, 1], ["p1", "p2"])]
)
def test_a_name_that_only_ends_alike_is_not_matched(actual, names):
    with pytest.raises(cl.InputError, match="needs one column named after it"):
        cl.evaluate(actual, pd.DataFrame(np.eye(2), columns=names))


def test_a_prefixed_column_may_be_of_a_class_without_rows():
    ev = cl.evaluate([0, 2], pd.DataFrame([[0.1, 0.1, 0.8], [0.8, 0.1, 0.1]], columns=["p2", "p1", "p0"]))
    assert (list(ev.labels), ev.metrics()["accuracy"]) == ([0, 1, 2], 1)


def test_a_lazy_tables_columns_are_matched_by_their_endings():
    data = pl.LazyFrame({"y": ACTUAL} | {f"p_{name}": SCORES[:, code] for code, name in enumerate(CLASSES)})
    assert cl.evaluate("y", ["p_fox", "p_cat", "p_dog"], data=data).metrics()["accuracy"] == pytest.approx(ACCURACY)


def test_labels_that_are_matched_by_position_against_their_names_warn():
    marks = pd.DataFrame(MARKS, columns=CLASSES)
    assert cl.evaluate(marks, pd.DataFrame(SCORES, columns=["a", "p_dog", "c"])).metrics()["f1_macro"] == pytest.approx(
        F1
    )
    with pytest.warns(cl.CutlineWarning, match="'p_dog' is read as 'cat'"):
        cl.evaluate(marks, pd.DataFrame(SCORES, columns=["p_dog", "b", "c"]))


@pytest.mark.parametrize("kind", [list, set, tuple, np.array, lambda row: list(np.array(row))])
def test_lists_that_were_written_as_text_warn_and_are_read_when_the_task_is_stated(kind, tmp_path):
    actual, predicted = [["a", "b c"], ["it's"], []], [["b c", "a"], ["it's"], []]
    path = saved(tmp_path, "csv", y=[kind(row) for row in actual], p=[kind(row) for row in predicted])
    with pytest.warns(cl.CutlineWarning, match='task="multilabel"') as caught:
        cl.evaluate("y", predicted="p", data=path)
    assert len(caught) == 1
    for data in (path, pd.read_csv(path), pl.read_csv(path)):
        ev = cl.evaluate("y", predicted="p", data=data, task="multilabel")
        assert (list(ev.labels), ev.metrics()["exact_match"]) == (["a", "b c", "it's"], 1)


def test_lists_as_text_are_named_on_a_lazy_table_and_in_an_error():
    texts = [str(row) for row in SETS]
    with pytest.warns(cl.CutlineWarning, match='task="multilabel"'):
        cl.evaluate("y", predicted="y", data=pl.LazyFrame({"y": texts}))
    with pytest.raises(cl.InputError, match='task="multilabel"'):
        cl.evaluate(texts, SCORES)
    assert cl.evaluate(texts, SCORES, task="multilabel").metrics()["f1_macro"] == pytest.approx(F1)


@pytest.mark.parametrize("labels", [["[18, 25]", "[25, 40]"], ["(0, 1]", "(1, 2]"], ["[CLS]", "[SEP]"], ["(1)", "(2)"]])
def test_labels_in_brackets_are_no_lists(labels):
    assert list(cl.evaluate(labels, predicted=labels).labels) == labels


def test_a_dict_of_zeros_and_ones_holds_only_the_labels_with_a_one():
    ev = cl.evaluate([dict(zip(CLASSES, row, strict=True)) for row in MARKS.tolist()], SCORES)
    assert ev.metrics()["f1_macro"] == pytest.approx(F1)


def test_several_labels_warn_of_look_alikes_other_codings_and_saturation():
    with pytest.warns(cl.CutlineWarning, match="'Cat' and 'cat'"):
        cl.evaluate([["cat", "dog"], ["dog"]], predicted=[["Cat", "dog"], ["dog"]])
    with pytest.warns(cl.CutlineWarning, match="No predicted label"):
        cl.evaluate([["cat", "dog"], ["dog"]], predicted=[[0, 1], [1]])
    with pytest.warns(cl.CutlineWarning, match="saturated"):
        cl.evaluate(MARKS, 40 + SCORES, logits=True)
