"""Pages, new and saved, have the shape that the schema states, and the TypeScript types follow it."""

import json
import runpy
from pathlib import Path

import nbformat
import numpy as np
import pytest
from typeguard import CollectionCheckStrategy, TypeCheckError, check_type

import cutline as cl
from cutline.page import schema

ROOT = Path(__file__).parents[2]
MIME_TYPE = "application/vnd.cutline.page"
# JSON has no tuples, so these fields come back as lists.
TUPLES = {"aside", "bounds", "cell", "domain", "selection", "sides", "tallest", "threshold"}


def validate(text):
    def with_tuples(fields):
        return {key: tuple(one) if key in TUPLES and isinstance(one, list) else one for key, one in fields.items()}

    page = json.loads(text, object_hook=with_tuples)
    check_type(page, schema.Page, collection_check_strategy=CollectionCheckStrategy.ALL_ITEMS)
    for nested in page["subject"].get("nested", []):  # typeguard does not follow a reference to a later class.
        check_type(nested["subject"], schema.Subject, collection_check_strategy=CollectionCheckStrategy.ALL_ITEMS)


def page_of(subject, **options):
    return cl.show(subject, **options)._repr_mimebundle_()[MIME_TYPE]


def subjects():
    actual, score = np.arange(40) % 2, np.arange(40) % 2 * 0.3 + np.arange(40) / 60
    goal = cl.Goal({"roc_auc": 0.6}, costs={"fp": 1, "fn": "amount"}, confidence=0.9)
    weighted = cl.evaluate(actual, score, weight=score + 1, fold=np.arange(40) % 3)
    models = {"a model with a name that is long": cl.evaluate(actual, score), "b": cl.evaluate(actual, score**2)}
    tags = cl.examples.photo_tags(60)
    return {
        "counts": cl.examples.news(),
        "binary": cl.examples.fraud(200).at(goal=goal),
        "zone": weighted.at((0.3, 0.6)),
        "projected": weighted.at_prevalence(0.1),
        "no answer": cl.evaluate(list("aabb"), predicted=["a", "a", "b", cl.NO_ANSWER]),
        "hierarchy": cl.examples.animals(60),
        "multilabel": tags.at(tags.best()),
        "regression": cl.examples.house_prices(60),
        "comparison": cl.compare(models, secondary={name: {"ms": len(name)} for name in models}),
        "playground": cl.playground(),
    }


SUBJECTS = subjects()


@pytest.mark.parametrize("rows", [3, 0])
@pytest.mark.parametrize("name", SUBJECTS)
def test_a_new_page_fits_the_schema(name, rows):
    validate(page_of(SUBJECTS[name], rows=rows))


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/saved/*.ipynb")), ids=lambda path: path.name)
def test_a_saved_page_fits_the_schema(path):
    outputs = [output for cell in nbformat.read(path, 4).cells for output in cell.get("outputs", [])]
    pages = [output.data[MIME_TYPE] for output in outputs if MIME_TYPE in output.get("data", {})]
    assert pages
    for page in pages:
        validate(page)


@pytest.mark.parametrize(("old", "new"), [('"stated":', '"said":'), ('"indexName":""', '"indexName":3')])
def test_a_page_with_another_field_or_type_does_not_fit(old, new):
    with pytest.raises(TypeCheckError):
        validate(page_of(SUBJECTS["zone"]).replace(old, new))


def test_the_typescript_types_are_those_of_the_schema():
    generate = runpy.run_path(str(ROOT / "src/frontend/schema/generate.py"))
    expected = generate["typescript"](generate["SCHEMA"].read_text("utf-8"))
    assert generate["TARGET"].read_text("utf-8") == expected, "The schema has changed. Run `make format`."


def test_the_status_lines_of_the_page_are_those_of_python():
    generate = runpy.run_path(str(ROOT / "src/frontend/schema/generate.py"))
    assert generate["STATUS_TARGET"].read_text("utf-8") == generate["status_lines"](), "Run `make format`."
