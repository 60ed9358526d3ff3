import pytest
from scipy import stats

from cutline.intervals.student import t_for, two_sided_p


@pytest.mark.parametrize("freedom", [1, 2, 4.5, 29, 999, 100_000])
def test_students_t_equals_scipys(freedom):
    for statistic in (0, 1e-9, -0.3, 1.7, 1.8, 4, 30):
        assert two_sided_p(statistic, freedom) == pytest.approx(2 * stats.t.sf(abs(statistic), freedom), rel=1e-7)
    for level in (0.1, 0.95, 0.9999):
        assert t_for(level, freedom) == pytest.approx(stats.t.ppf((1 + level) / 2, freedom), rel=1e-7)
