import gzip
import subprocess
import sys

import pandas as pd
import pytest

import cutline as cl
from cutline.lazy import large_files
from cutline.readers.files import read_table

CLEAN = "y,s\n1,0.9\n0,0.6\n1,0.4\n0,0.2\n1,0.75\n"
FRAME = pd.DataFrame({"y": [1, 0, 1, 0, 1], "s": [0.9, 0.6, 0.4, 0.2, 0.75]})
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def save(tmp_path):
    def write(content, name="rows.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def assert_clean(data):
    ev = cl.evaluate("y", "s", data=data)
    assert ev.matrix().counts.to_numpy().tolist() == [[2, 1], [1, 1]]
    assert ev.curve()["threshold"].tolist()[:-1] == [0.2, 0.4, 0.6, 0.75, 0.9]


def refusal(*arguments, **options):
    with pytest.raises(cl.InputError) as caught:
        cl.evaluate(*arguments, **options)
    return str(caught.value)


FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": 'y,s\n1,"0,9"\n0,"0,6"\n1,"0,4"\n0,"0,2"\n1,"0,75"\n',
    "Excel's sep line": "sep=;\n" + EUROPEAN,
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2).rstrip(),
    "empty rows": "\n" + CLEAN.replace("0.6\n", "0.6\n\n,\n  \n") + "\n\n",
    "title": "Model 3\n\n" + CLEAN,
    "title with a comma": "Model 3, March\n" + EUROPEAN,
    "title padded by a spreadsheet": "Model 3,\n,\n" + CLEAN,
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.split()),
    "delimiter after each row": "y,s\n" + CLEAN[4:].replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " ,\xa0"),
    "header's case": CLEAN.upper(),
    "booleans": "y,s\nTRUE,0.9\nfalse,0.6\nTrue,0.4\nFALSE,0.2\ntrue,0.75\n",
    "labels with a point": "y,s\n1.0,0.9\n0.0,0.6\n1,0.4\n0,0.2\n1.0,0.75\n",
    "percentages": "y,s\n1,90%\n0,60 %\n1,40.0%\n0,20%\n1,75%\n",
    "a document in a cell": "y,s,text\n" + CLEAN[4:].replace("\n", ',"' + "a, b\n" * 30_000 + '"\n'),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_gives_the_clean_result(save, form):
    assert_clean(save(FORMS[form]))


@pytest.mark.parametrize("kind", ["group", "fold"])
@pytest.mark.parametrize(
    ("cells", "names"),
    [
        ("b a b a b", ["a", "b"]),
        ("TRUE false true FALSE True", [False, True]),
        ("2 1.0 2.0 1 2", [1, 2]),
        ("e\u0301 a \xe9 a e\u0301", ["a", "\xe9"]),
    ],
)
def test_groups_and_folds_as_people_save_them_give_the_clean_result(save, monkeypatch, kind, cells, names):
    path = save("".join(f"{line},{cell}\n" for line, cell in zip(CLEAN.split(), ["g", *cells.split()], strict=True)))
    monkeypatch.setattr(large_files, "LARGE", 0)
    for data in (path, large_files.open_large(str(path), None, None)):
        table = getattr(cl.evaluate("y", "s", data=data, **{kind: "g"}), f"by_{kind}")()
        assert table.index.tolist() == names
        assert table[["rows", "tp", "fn", "fp", "tn"]].to_numpy().tolist() == [[2, 0, 0, 1, 1], [3, 2, 1, 0, 0]]


def test_groups_that_differ_in_case_or_only_in_type_are_refused(save, monkeypatch):
    path = save("y,s,g\n1,0.9,North\n0,0.2,north\n1,0.3,North\n0,0.1,North\n")
    monkeypatch.setattr(large_files, "LARGE", 0)
    for data in (path, large_files.open_large(str(path), None, None)):
        assert "is 'north' (1 such row), but other rows have 'North'" in refusal("y", "s", data=data, group="g")
    assert "fold: its rows hold both 1 and the text '1'" in refusal([0, 1], [0.2, 0.9], fold=pd.Series([1, "1"]))


def test_columns_that_differ_only_in_case_keep_their_names_in_every_format(save, tmp_path, monkeypatch):
    nested = [{"s": 1, "list": [2]}] * 5
    frame = pd.DataFrame({"y": FRAME.y, "S": 1 - FRAME.s, "nested": nested, "s": FRAME.s, "s_1": 0.5})
    paths = [save(frame.to_parquet(), "a.parquet"), save(frame.to_csv(index=False))]
    monkeypatch.setattr(large_files, "LARGE", 0)
    scanned = [large_files.open_large(str(path), None, None) for path in [*paths, tmp_path / "*.parquet"]]
    for data in [*paths, *scanned, save(frame.to_json(orient="records", lines=True), "a.jsonl")]:
        assert_clean(data)
        assert list(cl.evaluate("y", "s", data=data).rows()) == list(frame)
    save(FRAME.to_parquet(), "b.parquet")
    with pytest.raises(cl.InputError, match=r"a\.parquet' has columns that differ only in letter case"):
        large_files.open_large(str(tmp_path / "*.parquet"), None, None)


def test_every_format_gives_the_same_result(save, tmp_path):
    FRAME.to_parquet(tmp_path / "a.parquet")
    FRAME.to_excel(tmp_path / "a.xlsx", index=False, startrow=2, startcol=1)
    lines = FRAME.to_json(orient="records", lines=True)
    zipped = [save(gzip.compress(CLEAN.encode()), "a.CSV.GZ"), save(gzip.compress(lines.encode()), "a.jsonl.gz")]
    for path in [tmp_path / "a.parquet", str(tmp_path / "a.xlsx"), save(lines, "a.jsonl"), *zipped]:
        assert_clean(path)


@pytest.mark.parametrize("stem", ["a*", "a[0]", "a?", "it's", 'say "hi"', "y=0/a"])
def test_a_path_names_one_file_whatever_its_characters(save, tmp_path, stem):
    (tmp_path / "y=0").mkdir()
    FRAME.head(2).to_parquet(tmp_path / "a0.parquet")
    save("y,s\n1,0.1\n", "a0.csv")
    assert_clean(save(CLEAN, f"{stem}.csv"))
    assert_clean(save(FRAME.to_parquet(), f"{stem}.parquet"))


def test_files_are_read_without_pyarrow_or_polars_and_duckdb_is_loaded_only_then(save):
    script = """
import sys
sys.modules.update(pyarrow=None, polars=None)
import cutline as cl
assert "duckdb" not in sys.modules
print([cl.evaluate("y", "s", data=path).rows(1, 1)["s"].tolist() for path in sys.argv[1:]])"""
    paths = [save(CLEAN), save(FRAME.to_parquet(), "a.parquet")]
    done = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True)
    assert done.stdout == "[[0.9, 0.75], [0.9, 0.75]]\n", done.stderr


def test_digits_stay_text_when_any_label_needs_it(save):
    ev = cl.evaluate("y", predicted="p", data=save("y,p\n007,7\n7,7\nx,x\n7,7\n"))
    assert ev.labels == ["007", "7", "x"] and ev.metrics()["accuracy"] == 0.75
    assert cl.evaluate("y", predicted="p", data=save("y,p\n007,7\n7,7\n")).labels == ["007", "7"]


def test_none_and_na_are_classes(save):
    assert cl.evaluate("y", predicted="p", data=save("y,p\nNone,NA\nNA,NA\nx,x\n")).labels == ["NA", "None", "x"]


def test_na_among_numbered_classes_is_warned_of(save):
    with pytest.warns(cl.CutlineWarning, match="'NA' is counted as a class"):
        cl.evaluate("y", predicted="p", data=save("y,p\n1,NA\n0,0\n"))


def test_booleans_meet_ones_and_zeros(save):
    assert cl.evaluate("y", predicted="p", data=save("y,p\nTRUE,1\nFALSE,1\n")).matrix().fp == 1


def test_an_accent_stored_in_two_ways_is_one_class(save):
    assert cl.evaluate("y", predicted="p", data=save("y,p\né,e\u0301\nx,x\n")).metrics()["accuracy"] == 1


def test_classes_that_differ_in_case_need_listing(save):
    path = save("y,p\nA,A\na,a\na,A\n")
    assert "line 2, column 'y' is 'A' (1 such row), but other rows have 'a'" in refusal("y", predicted="p", data=path)
    assert cl.evaluate("y", predicted="p", data=path, labels=["a", "A"]).metrics()["accuracy"] == 2 / 3


def test_a_percentage_is_the_float_that_its_decimal_would_be(save):
    assert cl.evaluate("y", "s", data=save("y,s\n1,5.6%\n0,0\n"), threshold=0.056).matrix().tp == 1


@pytest.mark.parametrize("weights", [("1,234", "2.5"), ("1.234", "2,5"), ("1 234", "2,50"), ("1,234.0", "25e-1")])
def test_one_plain_value_settles_a_columns_decimal_mark(save, weights):
    matrix = cl.evaluate("y", "s", weight="w", data=save("y;s;w\n1;1;{}\n0;0;{}\n".format(*weights))).matrix()
    assert (matrix.tp, matrix.tn) == (1234, 2.5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('y,s\n1,"1,234"\n0,2\n', "line 2, column 's' is '1,234' (1 such row), which may mark decimals or thousands"),
        ("y;s\n1;1.234\n0;2\n", "line 2, column 's' is '1.234' (1 such row), which may mark"),
        ("y;s\n1;0,9\n0;0.2\n1;0,8\n", "line 3, column 's' is '0.2' (1 such row), but other rows have another"),
        ("y,s\n1,90%\n0,20\n", "line 3, column 's' is '20' (1 such row), but other rows are percentages"),
        ("y,s\n1,0.9\n0,high\n", "line 3, column 's' is 'high' (1 such row), not a number"),
        ('Title\n\ny,s,t\n1,0.9,"a\nb"\n\n0,,c\n', "line 7, column 's' is missing"),
        ("Title\ny,s\n1,0.9\n,\n0,NA\n", "line 5, column 's' is 'NA'"),
        ("y,s,t\n1,0.9,a\n0,0.2\n1,0.8,c\n", "line 3 has 2 cells, but the header on line 1 has 3"),
        ("y,s\n1,0.9\n0,0.2\n1,0,8\n", "line 4 has 3 cells, but the header on line 1 has 2"),
        ('y,s,t\n1,0.9,"a\n0,0.2,b\n', "a quote on line 2 does not close"),
        (CLEAN + CLEAN, "line 7 repeats the header"),
        ("y,s,s\n1,0.9,0.1\n", "two columns are named 's'"),
        ("y,ss\n1,0.9\n", "The columns are 'y', 'ss'. Did you mean 'ss'?"),
        ("y s\n1 0.9\n", "If its delimiter is not ',', read it with pandas.read_csv(path, sep=...)"),
        ('"y"\t"s"\n"1"\t1\t0.9\n', "in R, write the table with row.names = FALSE"),
        ('"y"\t"s"\n' + "".join(f'"{n}"\t1\t0.9\n' for n in range(9)), "line 1 names 'y', but is narrower than"),
        ('"', "no delimiter was found"),
        ("y,s\n1,0.9\né,0.1\n".encode("cp1252"), "line 3 is not utf-8 text. Save the file as UTF-8, or read"),
        ("y,s\n", "there are no rows"),
        ("", "the file is empty"),
    ],
)
def test_what_is_ambiguous_or_broken_is_refused_with_its_place(save, content, message):
    assert message in (found := refusal("y", "s", data=save(content))) and "--" not in found


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx", "a.csv.gz", "a.jsonl", "a.xls"])
def test_a_file_that_is_not_what_its_name_says_is_refused(save, name):
    assert refusal("y", "s", data=save(CLEAN, name)).startswith("data: ")


def test_each_format_names_the_place_as_its_users_see_it(save, tmp_path):
    incomplete = FRAME.assign(s=[0.9, None, 0.4, 0.2, 0.75])
    incomplete.to_excel(tmp_path / "a.xlsx", sheet_name="March", index=False, startrow=2)
    lines = "\n" + incomplete.to_json(orient="records", lines=True)
    assert "sheet 'March', row 5, column 's'" in refusal("y", "s", data=tmp_path / "a.xlsx")
    assert "line 3, column 's'" in refusal("y", "s", data=save(lines, "a.jsonl"))
    assert "row 2, column 's'" in refusal("y", "s", data=save(incomplete.to_parquet(), "a.parquet"))


def test_a_stated_delimiter_and_encoding_are_used(save):
    path = save(("café €\n" + CLEAN.replace(",", "§")).encode("cp1252"))
    assert_clean(read_table(path, delimiter="§", encoding="cp1252"))


def test_rows_come_back_with_numbers_as_numbers_and_ids_as_text(save):
    text = "y;s;id;amount;n;ok;long\n0;0,1;1;3;;false;1\n1;0,9;007;1.234,5;4;TRUE;12345678901234567890\n"
    rows = cl.evaluate("y", "s", data=save(text)).rows(1, 1)
    expected = {"y": 1, "s": 0.9, "id": "007", "amount": 1234.5, "n": 4, "ok": True, "long": "12345678901234567890"}
    assert rows.to_dict("index") == {1: expected}
    assert [rows[name].dtype.kind for name in ("y", "s", "n", "ok")] == ["i", "f", "i", "b"]


def test_score_columns_in_a_file_are_matched_by_name(shared):
    ev = cl.evaluate("obs", ["VF", "F", "M", "L"], data=shared / "hpc_cv.csv")
    assert ev.metrics()["roc_auc_macro"] == pytest.approx(0.86926363)


@pytest.mark.parametrize("score", [["cat", "dog", "fox"], ["FOX", "Cat", "dog"]])
def test_score_columns_find_their_classes_in_another_letter_case(save, score):
    path = save("y,DOG,Cat,FOX\ncat,.1,.8,.1\ndog,.4,.5,.1\nfox,.2,.1,.7\ndog,.7,.2,.1\n")
    ev = cl.evaluate("y", score, data=path)
    assert ev.labels == ["cat", "dog", "fox"] and ev.metrics()["accuracy"] == 0.75


def test_columns_that_differ_only_in_case_keep_their_own_classes(save):
    ev = cl.evaluate("y", ["A", "a", "b"], data=save("y,A,a,b\na,.1,.8,.1\nb,.5,.1,.4\n"))
    assert ev.matrix().counts.loc["b", "A"] == ev.matrix().counts.loc["a", "a"] == 1


def test_a_labels_columns_pair_up_by_name_in_any_case_rather_than_by_order():
    actual, score = pd.DataFrame({"sea": [1, 1], "dog": [0, 1]}), pd.DataFrame({"Dog": [0.1, 0.9], "Sea": [0.8, 0.7]})
    assert cl.evaluate(actual, score).metrics()["exact_match"] == 1


def test_a_missing_column_in_a_workbook_points_to_its_other_sheets(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"About": ["March"]}).to_excel(book, sheet_name="Cover", index=False)
        FRAME.to_excel(book, sheet_name="Scores", index=False)
    assert "Only the first sheet, 'Cover', is read" in refusal("y", "s", data=tmp_path / "a.xlsx")


def test_columns_of_several_labels_are_found_in_another_letter_case(save):
    columns = save("SEA,DOG,P,Q\n1,0,.9,.2\n1,1,.8,.3\n")
    assert cl.evaluate(["sea", "dog"], ["p", "q"], data=columns).metrics()["hamming_loss"] == 1 / 4
    lists = save('{"Tags": ["sea"], "Said": ["sea", "dog"]}', "a.jsonl")
    assert cl.evaluate("tags", predicted="said", data=lists).metrics()["hamming_loss"] == 1 / 2


def test_two_identical_columns_of_one_name_are_read(save, tmp_path):
    doubled = pd.concat([FRAME, FRAME], axis=1)
    doubled.to_excel(tmp_path / "rows.xlsx", index=False)
    for data in (save(doubled.to_csv(index=False)), tmp_path / "rows.xlsx", doubled):
        assert_clean(data)
    assert "two columns are named 's'" in refusal("y", "s", data=pd.concat([FRAME, FRAME["s"] / 2], axis=1))


@pytest.mark.parametrize("error", ["#DIV/0!", "#VALUE!", "#NAME?", "#REF!", "#NUM!"])
def test_a_failed_formula_among_scores_is_named_as_one(error, save, tmp_path):
    frame = pd.concat([FRAME, pd.DataFrame({"y": [1], "s": [error]})], ignore_index=True)
    frame.to_excel(tmp_path / "rows.xlsx", index=False)
    for data in (save(frame.to_csv(index=False)), tmp_path / "rows.xlsx"):
        message = refusal("y", "s", data=data)
        assert f" 7, column 's' is {error!r}, the error of a spreadsheet formula" in message
        assert "predicted" not in message
        assert cl.evaluate("y", "s", data=data, missing="drop").dropped == 1
    assert refusal("y", "s", data=frame).endswith("Fix the spreadsheet's formula, which failed there.")


def test_a_failed_formula_among_labels_gets_a_warning(save):
    with pytest.warns(cl.CutlineWarning, match="'#REF!' is counted as a class.*spreadsheet formula"):
        cl.evaluate("y", predicted="guess", data=save("y,guess\ncat,cat\n#REF!,dog\ndog,dog\n"))


@pytest.mark.parametrize("twin", ["north\0", "\x1b[31mnorth\x1b[0m", "north\u200b"])
def test_groups_that_differ_only_in_invisible_characters_are_refused(twin, save):
    path = save(f"y,s,g\n1,0.9,north\n0,0.6,north\n1,0.4,{twin}\n")
    assert "but other rows have 'north'" in refusal("y", "s", group="g", data=path)
