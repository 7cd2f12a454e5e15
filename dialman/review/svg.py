"""A chart as inline SVG. The page's style colours each mark by its class."""

from xml.etree.ElementTree import Element, SubElement

from dialman.review.charts import LIMITS, Chart, Layer, Mark
from dialman.text import one_line, rough

WIDTH, HEIGHT = 760, 400
LEFT, RIGHT, TOP, BOTTOM = 70, WIDTH - 14, 14, HEIGHT - 52
INSET = 24  # keeps marks at the extremes clear of the axes


def _ring(radius: float) -> str:
    return f"m{-radius} 0a{radius} {radius} 0 1 0 {2 * radius} 0a{radius} {radius} 0 1 0 {-2 * radius} 0"


# Each mark's outline from its centre, and whether it is filled.
_SHAPES: dict[Mark, tuple[str, bool]] = {
    "curve": (_ring(2), True),
    "costly": ("m-6 -4h12l-6 11z", True),
    "turning": (_ring(10), False),
    "package": (_ring(1), True),
    "frontier": ("m-2 -2h4v4h-4z", True),
    "mine": (_ring(5), False),
    "theirs": ("m-5 -5l10 10m0 -10l-10 10", False),
    "better": ("m0 -9l8 14h-16z", False),
    "nash": ("m-10 -10h20v20h-20z", False),
    "deal": ("m0 -8l8 8l-8 8l-8 -8z", True),
}


def chart_figure(chart: Chart) -> Element:
    figure = Element("figure")
    svg = SubElement(
        figure, "svg", width=str(WIDTH), height=str(HEIGHT), viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img"
    )
    SubElement(svg, "title").text = one_line(f"{chart.up} by {chart.across}")
    (least_x, most_x), (least_y, most_y) = chart.span(0), chart.span(1)

    def across(value: float) -> float:
        return round(LEFT + INSET + (value - least_x) / (most_x - least_x) * (RIGHT - LEFT - 2 * INSET), 1)

    def up(value: float) -> float:
        return round(BOTTOM - INSET - (value - least_y) / (most_y - least_y) * (BOTTOM - TOP - 2 * INSET), 1)

    caption = SubElement(figure, "figcaption")
    if chart.band:
        low, high = map(up, chart.band)
        _path(svg, "band", f"M{LEFT} {low}H{RIGHT}V{high}H{LEFT}z", filled=True)
        _path(_sample(caption, "zone of agreement"), "band", "M2 4h20v16h-20z", filled=True)
    for tick in chart.ticks(0, 10):
        _path(svg, "grid", f"M{across(tick)} {TOP}V{BOTTOM}", weight=1)
        _label(svg, rough(tick), across(tick), BOTTOM + 18)
    for tick in chart.ticks(1, 8):
        _path(svg, "grid", f"M{LEFT} {up(tick)}H{RIGHT}", weight=1)
        _label(svg, rough(tick), LEFT - 6, up(tick) + 4, "end")
    _label(svg, chart.across, (LEFT + RIGHT) / 2, HEIGHT - 10)
    _label(svg, chart.up, -(TOP + BOTTOM) / 2, 16).set("transform", "rotate(-90)")
    for layer in chart.layers:
        places = [(across(x), up(y)) for x, y in layer.points]
        _draw(svg, layer, places)
        for note, (x, y) in zip(layer.notes, places, strict=False):
            if note:
                _label(svg, note, x, y - 10).set("class", layer.mark)
        if layer.label:
            _draw(
                _sample(caption, layer.label),
                layer,
                [(0, 12), (24, 12)] if layer.mark in LIMITS else [(12, 12)],
            )
    return figure


def _sample(caption: Element, label: str) -> Element:
    sample = SubElement(SubElement(caption, "span"), "svg", width="24", height="24")
    sample.tail = f" {one_line(label)}"
    return sample


def _draw(svg: Element, layer: Layer, places: list[tuple[float, float]]) -> None:
    line = "M" + "L".join(f"{x} {y}" for x, y in places)
    if layer.mark in LIMITS:
        _path(svg, layer.mark, line).set("stroke-dasharray", "9 4" if layer.mark == LIMITS[0] else "2 4")
        return
    if layer.joined:
        _path(svg, layer.mark, line, weight=1.2)
    shape, filled = _SHAPES[layer.mark]
    _path(svg, layer.mark, "".join(f"M{x} {y}{shape}" for x, y in places), filled=filled)


def _path(svg: Element, name: str, outline: str, *, filled: bool = False, weight: float = 1.8) -> Element:
    looks = {"class": name, "stroke": "currentColor", "stroke-width": str(weight)}
    return SubElement(svg, "path", looks, d=outline, fill="currentColor" if filled else "none")


def _label(svg: Element, text: str, x: float, y: float, anchor: str = "middle") -> Element:
    label = SubElement(svg, "text", {"text-anchor": anchor}, x=f"{x:g}", y=f"{y:g}")
    label.text = one_line(text)
    return label
