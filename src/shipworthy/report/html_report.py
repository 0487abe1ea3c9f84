"""One plain HTML page, with no script and nothing fetched."""

import re
from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from shipworthy import __version__
from shipworthy.core.outcome import Outcome
from shipworthy.report.escaping import printable
from shipworthy.report.excerpts import excerpt_of
from shipworthy.report.formats import View
from shipworthy.report.summary import headline, hidden_sentence, place, ranked_groups

_EXCERPT_WIDTH = 110


def render(outcome: Outcome, view: View) -> str:
    environment = Environment(
        loader=PackageLoader("shipworthy.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"printable": printable, "prose": _prose}
    return environment.get_template("report.html").render(
        outcome=outcome,
        headline=headline(outcome),
        groups=ranked_groups(outcome),
        notes=[note.split("\n") for note in (*outcome.notes, hidden_sentence(outcome)) if note],
        excerpt_of=partial(excerpt_of, outcome.project, width=_EXCERPT_WIDTH),
        place=place,
        show_all=view.show_all,
        version=__version__,
    )


def _prose(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))
