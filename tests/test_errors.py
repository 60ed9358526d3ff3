"""An error's fields, and the messages that name options."""

import ast
import pickle
from pathlib import Path

import pytest

import cutline as cl
from cutline.cli.messages import in_flags
from cutline.errors import input_error, message_of, with_context, with_hint


def error_of(call, *arguments, **options):
    with pytest.raises(cl.InputError) as caught:
        call(*arguments, **options)
    return caught.value


def test_an_error_has_its_argument_value_and_fix():
    error = error_of(cl.evaluate, [0, 1], [0.2, 0.8], missing="skip")
    assert (error.argument, error.value, error.fix) == ("missing", "skip", 'Pass "error" or "drop".')
    assert error.args == (str(error),) == ("""missing: got 'skip'. Pass "error" or "drop".""",)


def test_an_error_made_from_text_has_no_fields():
    error = cl.InputError("score: {odd} text")
    assert (str(error), error.argument, error.value, error.fix) == ("score: {odd} text", None, None, None)


def test_an_error_keeps_its_fields_and_flags_through_pickling():
    error = pickle.loads(pickle.dumps(error_of(cl.evaluate, [0, 1], [0.2, float("inf")])))
    assert (error.argument, error.value) == ("score", float("inf"))
    assert str(error) == 'score: row 1 is inf (1 such row). Fix it, or pass missing="drop".'
    assert in_flags(message_of(error)) == "--score: row 1 is inf (1 such row). Fix it, or pass --missing drop."


def test_a_bad_value_that_cannot_be_pickled_is_not_kept():
    error = error_of(cl.evaluate, [0, 1], [0.2, 0.8], task=lambda: None)
    assert pickle.loads(pickle.dumps(error)).value is None


def test_context_and_hints_keep_the_fields():
    error = with_context("model 'svm'", with_hint(input_error("beta", "got 0.", "Pass 1.", value=0), "Or 2."))
    assert str(error) == "model 'svm': beta: got 0. Pass 1. Or 2."
    assert (error.argument, error.value, error.fix) == ("beta", 0, "Pass 1. Or 2.")


def test_every_template_is_a_literal_so_that_users_text_is_never_parsed():
    files = Path(cl.__file__).parent.rglob("*.py")
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Message"]
    assert calls and [ast.unparse(call) for call in calls if not isinstance(call.args[0], ast.Constant)] == []
