"""Tables in files."""

from os import PathLike

import pandas as pd

from cutline.inputs.table import Table


def read_table(path: str | PathLike[str]) -> Table:
    return Table(pd.read_csv(path))
