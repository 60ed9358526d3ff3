"""A large page is compressed in its file."""

import cutline as cl
from cutline.export import embed


def test_a_compressed_page_is_smaller_and_has_the_same_numbers_and_text(
    fraud, write_report, open_file, explorer_in, monkeypatch
):
    ev = cl.evaluate(["</script>", "schön"] * 50, [i / 100 for i in range(100)], positive="schön")
    plain = write_report([fraud, ev]).stat().st_size
    monkeypatch.setattr(embed, "LARGE_PAGE", 0)
    path = write_report([fraud, ev])
    assert path.stat().st_size < plain - 50_000
    page = open_file(path)
    for place, expected in enumerate([fraud, ev]):
        explorer_in(page, place).agrees_with(expected)
    assert explorer_in(page, 1).cell("schön", "</script>").is_visible()
