"""A review's session grade as a picture for a chat. It holds only our own words and numbers."""

import io

from PIL import Image, ImageDraw, ImageFont

from shipworthy.risk.session import UNMEASURED, Experiments, Summary

_WIDTH, _HEIGHT = 680, 250  # the units of every position below
_DRAWN_AT, _SHOWN_AT = 3, 1.5  # drawn larger and scaled down, which smooths the curves
_PAPER, _PANEL, _INK, _FAINT = "#12161f", "#222938", "#f2f4f8", "#9aa5b8"
_GOOD, _FAIR, _POOR = "#4cd295", "#f2c14e", "#f27070"

Box = tuple[float, float, float, float]


class _Card:
    def __init__(self) -> None:
        self.image = Image.new("RGB", (_WIDTH * _DRAWN_AT, _HEIGHT * _DRAWN_AT), _PAPER)
        self._draw = ImageDraw.Draw(self.image)

    def write(self, x: float, y: float, text: str, size: int, colour: str = _INK, anchor: str = "ls") -> None:
        font = ImageFont.load_default(size * _DRAWN_AT)
        self._draw.text((x * _DRAWN_AT, y * _DRAWN_AT), text, fill=colour, font=font, anchor=anchor)

    def panel(self, box: Box) -> None:
        self._draw.rounded_rectangle([edge * _DRAWN_AT for edge in box], 10 * _DRAWN_AT, fill=_PANEL)

    def ring(self, box: Box, share: float, colour: str) -> None:
        self._draw.arc([edge * _DRAWN_AT for edge in box], -90, 360 * share - 90, fill=colour, width=13 * _DRAWN_AT)


def render_scorecard(summary: Summary, experiments: Experiments, *, is_verified: bool = True) -> bytes:
    card = _Card()
    _draw_grade(card, summary)
    card.write(250, 62, "Session grade", 28)
    card.write(250, 92, _caption(summary, is_verified), 15, _FAINT)
    scored = f"{summary.measured} of {summary.total}"
    tiles = (("Functions scored", scored), ("QA", experiments.qa), ("Benchmarks", experiments.benchmarks))
    for left, (title, value) in zip((250, 387, 524), tiles, strict=True):
        card.panel((left, 116, left + 127, 190))
        card.write(left + 12, 142, title, 13, _FAINT)
        card.write(left + 12, 173, value, 18 if len(value) < 13 else 14, _FAINT if value == UNMEASURED else _INK)
    card.write(250, 218, "Shipworthy rates changed functions; this is no proof of correctness.", 12, _FAINT)
    picture = io.BytesIO()
    size = round(_WIDTH * _SHOWN_AT), round(_HEIGHT * _SHOWN_AT)
    card.image.resize(size, Image.Resampling.LANCZOS).save(picture, "PNG")
    return picture.getvalue()


def _draw_grade(card: _Card, summary: Summary) -> None:
    ring = (35, 35, 215, 215)
    card.ring(ring, 1, _PANEL)
    if summary.grade is None:
        card.write(125, 125, summary.rating.partition(" · ")[0], 20, _FAINT, "mm")
        return
    card.ring(ring, summary.grade / 10, _GOOD if summary.grade >= 8 else _FAIR if summary.grade >= 5 else _POOR)
    figure = summary.rating.partition("/")[0].replace("\N{EN DASH}", "-")  # the built-in font has few glyphs
    card.write(125, 117, figure, 52 if len(figure) < 5 else 32, _INK, "mm")
    card.write(125, 158, "out of 10", 15, _FAINT, "mm")


def _caption(summary: Summary, is_verified: bool) -> str:
    if summary.grade is None:
        return summary.rating.partition(" · ")[2].capitalize()
    caption = "Provisional: some have no score" if summary.measured < summary.total else "Higher is better"
    return caption if is_verified else f"{caption}; coverage unverified"
