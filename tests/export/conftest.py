import json

import pytest
from bs4 import BeautifulSoup
from nbconvert import get_exporter
from nbformat import v4


@pytest.fixture
def export(tmp_path):
    """`export(*cells)` is the export of a saved notebook. A string is Markdown, and a dict is one output's forms."""

    def cell(given):
        if isinstance(given, str):
            return v4.new_markdown_cell(given)
        output = {"output_type": "display_data", "data": given, "metadata": {}}
        return given if "cell_type" in given else v4.new_code_cell() | {"outputs": [output]}

    def exported(*cells, metadata=None, **options):
        path = tmp_path / "saved.ipynb"
        # Unchecked, as JupyterLab saves it.
        path.write_text(json.dumps(v4.new_notebook(metadata=metadata or {}) | {"cells": list(map(cell, cells))}))
        return BeautifulSoup(get_exporter("cutline")(**options).from_filename(str(path))[0], "html.parser")

    return exported
