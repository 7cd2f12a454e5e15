from dialman.core.dialogue import OfferTable
from dialman.tui.panels import offer_table

ROWS = [
    ("price", "$8,500", "$6,200", "500/2,800"),
    ("day", "saturday", "sunday", "300/600"),
    ("in all", "", "", "800/3,400"),
]


def test_a_narrow_table_keeps_one_line_for_each_issue_and_every_figure_of_the_total():
    for width in range(24, 40):
        _, *lines = (line.plain for line in offer_table("Offers", OfferTable(ROWS, []), width))
        assert len(lines) == 1 + len(ROWS) and max(map(len, lines)) <= width
        assert "$8,500" in lines[1] and "$6,200" in lines[1] and lines[3].endswith(" 800/3,400")


def test_values_of_several_words_are_wrapped_so_that_they_can_be_told_apart():
    rows = [("position", "team manager", "project manager", "16/22"), ("salary", "60,000", "120,000", "0/26")]
    _, _, first, second, _ = (line.plain.split() for line in offer_table("Offers", OfferTable(rows, []), 30))
    assert first[1:] == ["team", "project", "16/22"] and second == ["manager", "manager"]
