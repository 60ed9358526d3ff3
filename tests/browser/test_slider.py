"""Every way to move the threshold in a report, and the numbers that follow."""


def test_the_numbers_equal_pythons_wherever_the_slider_goes(open_report, fraud_report, fraud):
    shown = open_report(fraud_report).tab("All metrics")
    visited = []
    for share in (0.001, 0.07, 0.21, 0.35, 0.62, 0.8, 0.93, 0.999):
        numbers = shown.slide(0.5, share).agrees_with(fraud)
        assert set(numbers) == set(fraud.metrics().index)
        assert abs(shown.threshold - share) < 0.02
        visited.append(shown.threshold)
    assert visited == sorted(set(visited))
