"""Check a lazy table's scores from its counts, because its summary has too few scores to check."""

from dataclasses import replace

import numpy as np

from cutline.inputs.diagnostics.scores import sample_of
from cutline.lazy.counting import Binned
from cutline.lazy.summary import positions_among


def with_score_warning(rows: Binned) -> Binned:
    """Run the in-memory checks on evenly spaced rows, each of which has the lowest score of its bin."""
    if rows.score is None:
        return rows
    query, found = rows.query, rows.found
    sample = positions_among(found["size"], sample_of(rows.size))
    sample[-1] = found["high"].argmax()  # Include the highest score. The first row has the lowest.
    # A bin that starts at 0 may hold other scores too, so its highest score represents it.
    score = np.where(found["score"] == 0, found["high"], found["score"])[sample]
    decided = replace(query.checked, actual=rows.actual[sample], score=score, class_scores=None)

    given = query.undecided.rows
    codes = given.codes_of(rows)
    given = replace(given, actual=codes[decided.actual], score=score)
    if given.class_scores is not None:
        # The counts show at most which class has the highest score.
        if given.predicted is not None:
            top = decided.actual
        elif rows.predicted is None:
            top = (score < (0 if rows.margins else 0.5)).astype(np.int16)
        else:
            top = rows.predicted[sample]
        given = replace(given, class_scores=np.eye(len(codes), dtype=bool)[codes[top]])
    warning = query.undecided.score_warning(given, decided)
    if warning is None:
        return rows
    warnings = (*rows.warnings, warning)
    return replace(rows, warnings=warnings, query=replace(query, checked=replace(query.checked, warnings=warnings)))
