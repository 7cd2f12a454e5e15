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
