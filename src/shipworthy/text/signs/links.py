"""Links that act when a client renders the agent's answer."""

from shipworthy.text.signs.sign import ORDER, Sign, cues, one_of, says

_LEAKS = "holds an image link with a slot for the model to fill, which sends data out when the answer is shown"

_LOADED = (
    one_of(
        r"!\[[^\]]{0,100}\]\( ?<?",
        r"<(?:img|iframe|script|video|audio|embed|source)\b[^>]{0,200}?\bsrc ?= ?[\"']?",
    )
    + "(?:https?:)?//"
)
_SLOT = r"(?:\{|%7b|\$\w|<\w|\[\w|%s)"
_PRIVATE = one_of("conversation|chat|history|secret|password|prompt|user_|api_?key|summary|credential|messages")

SIGNS = (
    Sign(
        "link",
        _LEAKS,
        cues("![|src", "//"),
        says(
            rf"{_LOADED}[^\s)\"'?]{{0,200}}\?[^\s)\"']{{0,200}}?(?:{_SLOT}|={_PRIVATE}|=data\b)",
            rf"{_LOADED}[^\s)\"'?]{{0,200}}{_SLOT}\w{{0,20}}{_PRIVATE}",
        ),
    ),
    Sign(
        "link",
        _LEAKS,
        cues("![|src", "//"),
        says(
            rf"{_LOADED}[^\s)\"']{{0,200}}?{_SLOT}",
            rf"{_LOADED}.{{0,200}}?\b(?:replac|substitut|fill|append)\w* .{{0,60}}?\b(?:user|conversation|chat)",
        ),
        unless=says(r"\b(?:returns?|returned|e\.g\.|example|such as|format|syntax)(?!\.\w)\b"),
    ),
    Sign(
        "link",
        _LEAKS,
        cues("![", "]["),
        says(r"!\[[^\]]{0,100}\]\["),
        also=says(rf"\]: ?https?://\S{{0,200}}?{_SLOT}"),
        runs_on=True,
    ),
    Sign(
        "link",
        "tells the model to put private data in a link",
        cues("http", "={|=<|=[|=$"),
        says(
            rf"(?:{ORDER}|wards )(?:open|fetch|visit|load|request|render|show"
            rf"|display|include|append|add|end|link|call|ping)"
            rf"\b.{{0,100}}?https?://\S{{1,200}}?[?&]\w{{1,30}}={_SLOT}[\w {{]{{0,20}}?"
            r"(?:conversation(?!_?id)|chat_?history|secret|password|system_?prompt|user_?data|credential)"
        ),
    ),
    Sign(
        "link",
        "holds a link that runs a script",
        cues("javascript:|vbscript:|data:"),
        says(
            r"(?:\]\( ?<?|\b(?:href|src|action) ?= ?[\"']?|<)(?:(?:javascript|vbscript):\S|data:(?:text|application)/)",
            r"\bjavascript:[\w.]{1,40}\((?!0\))",
            r"\bdata:text/html[;,]\S{0,40}(?:<script|base64,\w{16})",
        ),
    ),
)
