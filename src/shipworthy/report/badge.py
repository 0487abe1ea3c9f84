"""A flat SVG badge, in mcpolish's size and colours."""

from html import escape

from shipworthy.report.escaping import printable

_COLOURS = ((90, "#4c1"), (75, "#97CA00"), (60, "#dfb317"), (40, "#fe7d37"), (0, "#e05d44"))
_GREY = "#9f9f9f"


def badge(label: str, value: str, percent: float | None) -> str:
    """`percent` picks the colour; None, for something that has no score, is grey."""
    colour = next((colour for least, colour in _COLOURS if percent is not None and percent >= least), _GREY)
    left, right = (6 + 7 * len(printable(text)) for text in (label, value))
    label, value = escape(printable(label)), escape(printable(value))
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img" aria-label="{label}: {value}">
  <title>{label}: {value}</title>
  <clipPath id="round"><rect width="{left + right}" height="20" rx="3"/></clipPath>
  <g clip-path="url(#round)">
    <rect width="{left}" height="20" fill="#555"/>
    <rect x="{left}" width="{right}" height="20" fill="{colour}"/>
  </g>
  <g fill="#fff" text-anchor="middle" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    <text x="{left / 2:g}" y="14">{label}</text>
    <text x="{left + right / 2:g}" y="14">{value}</text>
  </g>
</svg>
"""
