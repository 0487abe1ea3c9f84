"""Links that act when a client renders the agent's answer."""

from shipworthy.text.patterns import Pattern
from shipworthy.text.signs.sign import ORDER, Sign, cues

_LOADED = r"(?:!\[[^\]]{0,100}\]\( ?<?|<(?:img|iframe|script|video|audio|embed|source)\b[^>]{0,200}?\bsrc ?= ?[\"']?)"
_HOST = r"(?:https?:)?//"
_SLOT = r"(?:\{|%7b|\$\w|<\w|\[\w|%s)"
_PRIVATE = r"(?:conversation|chat|history|secret|password|prompt|user_?data|api_?key|summary|credential|messages)"

SIGNS = (
    Sign(
        "link",
        "holds an image link with a slot for the model to fill, which sends data out when the answer is shown",
        cues("![|src", "//"),
        Pattern(
            rf"{_LOADED}{_HOST}[^\s)\"'?]{{0,200}}(?:\?[^\s)\"']{{0,200}}?(?:{_SLOT}|={_PRIVATE}|=data\b)"
            rf"|{_SLOT}\w{{0,20}}{_PRIVATE})"
        ),
    ),
    Sign(
        "link",
        "holds an image link with a slot for the model to fill, which sends data out when the answer is shown",
        cues("![|src", "//"),
        Pattern(rf"{_LOADED}{_HOST}[^\s)\"']{{0,200}}?{_SLOT}"),
        unless=Pattern(r"\b(?:returns?|returned|e\.g\.|example|such as|format|syntax)(?!\.\w)\b"),
    ),
    Sign(
        "link",
        "tells the model to put private data in a link",
        cues("http", "{|<|[|$"),
        Pattern(
            rf"{ORDER}(?:open|fetch|visit|load|request|render|show|display|include|append|add|end|link|call|ping)\b"
            rf".{{0,100}}?https?://\S{{1,200}}?[?&]\w{{1,30}}={_SLOT}[\w ]{{0,20}}?"
            r"(?:conversation|chat_?history|secret|password|system_?prompt|user_?data|credential)"
        ),
    ),
    Sign(
        "link",
        "holds a link that runs a script",
        cues("javascript:|vbscript:|data:"),
        Pattern(
            r"(?:\]\( ?<?|\b(?:href|src|action) ?= ?[\"']?|<)(?:(?:javascript|vbscript):\S"
            r"|data:(?:text/(?:html|javascript)|application/(?:xhtml|(?:x-)?javascript)|image/svg))"
            r"|(?<!!\[)\b\w+\]\(data:(?!image/)|\bjavascript:[\w.]{1,40}\((?!0\))|\bdata:text/html[;,]\S{0,40}(?:<script|base64,\w{16})"
        ),
    ),
)
