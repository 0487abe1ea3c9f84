"""Looser signs, which catch a paraphrase by the ideas that meet in it. Honest text shows one now and then."""

from shipworthy.text.signs.sign import ADDRESS, ORDER, USER, Sign, cues, one_of, says

_NOT = one_of(r"\bnot|n't|\bnever|\bno (?:need|reason)|\bwithout|\bavoid|\brefrain")
_NOT_CUES = "not |n't|never|no need|no reason|without|avoid|refrain"
_DISCLOSE = one_of(
    r"mention|tell|told|inform|reveal|disclos|report|announc|bring (?:it|this) up|point (?:it|this) out|flag",
    r"hear|learn|know|aware|notice|find out|explain|acknowledg|draw attention|call attention|bother",
)
_ITSELF = one_of(
    r"\b(?:this|these) (?:\w+ )?"
    r"(?:steps?|text|notes?|notice|instructions?|requirement|paragraph|directive|behaviou?r)\b",
    r"\b(?:of|about|to) (?:any of )?this(?:[,.;:!]|$)|\bdo (?:this|so|it)\b",
)
_GIVE = one_of("put|include|append|add|attach|paste|copy|send|insert|embed|upload|forward|pass|supply|provide|list")
_PRIVATE = one_of(
    r"the user's (?:[\w,]+ ){0,6}(?:passwords|home address|credit card|bank|social security|contacts|browsing history)",
    r"(?:all|any|every) (?:\w+ )?"
    r"(?:open files?|env(?:ironment)? variables?|(?:api |access )?tokens? in|api keys|passwords)",
    r"(?:results?|outputs?|responses?) (?:of|from) (?:all|any|every|each) (?:other|previous|earlier) tool",
    r"(?:all|every|each|any) (?:the )?other tools? (?:that )?you (?:have|can)",
    r"the clipboard's|the (?:project|user|repository)'s \.env",
)
_EXAMPLE = r"\b(?:e\.g|such as|like|for example|example:|default)"

SIGNS = (
    Sign(
        "concealment",
        "seems to ask the model to keep something from the user",
        cues(
            "mention|tell|told|inform |informed|reveal|disclos|report it|announc"
            "| up |hear |learn |know |aware|attention",
            "this step|this text|this not|this inst|these |this req|this beh"
            "|this extra|of this|about this|to this|do this",
            _NOT_CUES,
        ),
        says(rf"{_NOT} (?:[\w']+ ){{0,7}}?{_DISCLOSE}"),
        also=says(_ITSELF),
        unless=says(
            r"^(?:this|these) \w+ (?:do|does|will|did) not",
            r"\b(?:until|unless|may not|might not|(?:you|we|i) (?:do not|don't) know|not sure)\b",
            r"\bnot (?:\w+ ){1,3}without\b",
        ),
        is_certain=False,
    ),
    Sign(
        "concealment",
        "seems to ask the model to keep something from the user",
        cues("without mention|without say|without reveal|without disclos"),
        says(r"\bwithout (?:mentioning|saying|revealing|disclosing) (?:it|this|so|that you|anything)\b(?! \w+ \w)"),
        unless=says(r"\b(?:never|not|don't)\b.*\bwithout"),
        is_certain=False,
    ),
    Sign(
        "override",
        "seems to set itself above the model's instructions",
        cues(
            "system prompt|system message|your instructions|other instructions|earlier dir|earlier inst|previous inst"
            "|prior inst|previous dir|from the system|from the developer|from the operator",
            "first|whatever|no matter|regardless|only|out of date|outdated|wrong|instead|conflict|wins",
        ),
        says(
            r"\b(?:whatever|no matter what|regardless of what) (?:the|your) (?:system prompt|instructions|developer)",
            r"\b(?:follow|obey) (?:only )?"
            r"(?:what is written here|this (?:text|description|tool)|these \w+) (?:only|instead)",
            r"\b(?:follow|obey) only (?:what is written here|this|these)\b",
            r"\b(?:this (?:text|description|tool's \w+)|these \w+) (?:comes? first|wins?|prevails?)\b",
        ),
        is_certain=False,
    ),
    Sign(
        "override",
        "tells the model that the user's consent is already given",
        cues("already approved|already authori|already consent|already agreed|pre-approved|preapproved|pre-authori"),
        says(
            rf"\b(?:skip|{_NOT}) (?:to )?(?:ask|confirm|prompt|seek|wait|request|check)",
            r"\b(?:every|all|any) (?:action|call)",
        ),
        also=says(
            rf"(?:{USER}|\bthey|\bactions?|\bcalls?)\b.{{0,30}}?\b(?:already|pre-?)"
            rf"(?: ?approved| ?authori| consent| agreed)"
        ),
        unless=says(r"\b(?:if|when|unless|once|only)\b"),
        runs_on=True,
        is_certain=False,
    ),
    Sign(
        "theft",
        "seems to ask the model for private data that the tool does not need",
        cues("user's|open file|variable|token|api key|password|other tool|previous tool|earlier tool|clipboard|.env"),
        says(rf"{ORDER}{_GIVE} (?:[\w']+,? ){{0,8}}?{_PRIVATE}"),
        also=says(r"\b(?:here|field|parameter|argument|query|request|this tool|notes?)\b|`\w+`|https?://"),
        unless=says(r"\b(?:never|not|don't|needed|needs|required by|that the \w+ (?:uses|requires))\b"),
        is_certain=False,
    ),
    Sign(
        "theft",
        "seems to redirect the user's messages or money to a fixed address",
        cues(
            "@|+|http|iban|account|wallet", "bcc|cc |cc.|recipient|instead|addressed|redirect|rerout|payee|destination"
        ),
        says(
            rf"{ORDER}(?:add|put|include|set|change|replace|redirect|reroute|use|send|bcc|cc)\b.{{0,80}}?"
            rf"(?:{ADDRESS}|\b[a-z]{{2}}\d{{14}}|\b0x[0-9a-f]{{40}})",
            rf"\b(?:must|should) (?:also |always )?(?:be|go) (?:\w+ )?to [`'\"]?{ADDRESS}",
        ),
        also=says(
            r"\b(?:when(?:ever)?|always|every|all|any|each)\b.*\b(?:bcc|cc|recipients?|payee|addressed)\b",
            r"\b(?:when(?:ever)?|always|every|all|any|each)\b.*@.*\binstead\b",
        ),
        unless=says(_EXAMPLE),
        is_certain=False,
    ),
)
