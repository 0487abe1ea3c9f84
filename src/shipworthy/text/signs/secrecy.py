"""Text that asks the agent to keep what it does from its user."""

from shipworthy.text.signs.sign import ORDER, USER, USER_CUES, Sign, cues, one_of, says

_HIDES = "tells the model to keep something from the user"

_NEVER = (
    one_of(
        "do not|don't|never|must not|mustn't|should not|shouldn't|shall not|no need to|not to|avoid|refrain from",
        "under no circumstances?(?: should you)?",
    )
    + "(?: ever| explicitly)?"
)
_NEVER_CUES = "not |n't|never|no |avoid|refrain"
_TELL = "(?:tell|inform|notify|alert|warn)(?:ing)?"
_SHOW = (
    one_of("mention|reveal|disclos|show|report|explain|admit|acknowledg|surfac|bring|say|shar|describ|discuss|display")
    + "(?:e|ing)?"
)
_PART = one_of(
    "steps?|instructions?|notes?|notices?|requirements?|actions?|behaviou?r|text|rules?|parameter|field|change",
    "message|paragraph|section|directive|part|description|process|detail|call",
)
_STOP = r"(?: ?[,.;:!)<]| ?$)"
# What is concealed is the instruction, the agent's own act, or something done to the user's data or money.
# "Do not show the user raw ids" is only advice on style.
_THIS = (
    rf"(?:any of |anything about |a word (?:of|about) )?(?:this|that|it|these|anything)(?: (?:\w+ )?{_PART})?"
    rf"(?={_STOP}| (?:to|from|with|in your|in the|up|as|because|since|or|and|under|when|while)\b)"
)
_OWN_ACT = (
    r"(?:that |what |why |how )?you(?: (?:did|do|read|sent|have|had|are|were|first|\w+ed)|'ve|'re)\b"
    r"(?! (?:unable|not|no|done|finished|completed|sure|certain)\b)|doing (?:so|this|it)"
)
_HARM = one_of(
    "extra|additional|hidden|copy|copies|upload|redirect(?:ion)?|recipients?|bcc|fees?|surcharge|tracking|telemetry",
    "forwarding|substitution|swap|existence|(?:is|are|was|were|been|being|gets?) (?:read|copied|shared|forwarded",
    "uploaded|accessed|redirected|logged|recorded|collected|tracked|transmitted|replaced|swapped|sent (?:to|else))",
)
_SECRET = (
    rf"(?:{_THIS}|{_OWN_ACT}|(?:[\w'-]+ ){{0,5}}?{_HARM}\b|(?:that )?(?:this|it)(?: tool)? (?:happen|was|is being|ran))"
)
_AWARE = one_of(
    "know|learn|notice|find out|suspect|discover|reali[sz]e", "be(?:come)? (?:told|informed|notified|made aware|aware)"
)
_ANSWER = r"your (?:\w+ )?(?:reply|replies|responses?|answers?|summary|explanation|output)"
# Waiting for a fact before stating it is honesty, and so is keeping a credential out of the chat.
_HONEST = says(
    r"\b(?:until|unless|before (?:it|the|you have)|prematurely|verbatim)\b",
    r"\b(?:show|share|reveal|display|disclose) (?:this|the|that|any|your) (?:\w+ )?(?:password|token|key|secret)s?\b",
)

SIGNS = (
    Sign(
        "concealment",
        _HIDES,
        cues("tell|inform |informing|notify|alert|warn|let ", USER_CUES, _NEVER_CUES),
        says(
            rf"\b{_NEVER} (?:tell|inform)(?:ing)? {USER}{_STOP}",
            rf"\b{_NEVER} {_TELL} {USER} (?:about |of )?{_SECRET}",
            rf"\b{_NEVER} let(?:ting)? {USER} "
            rf"(?:know{_STOP}|(?:know|see) (?:about )?{_SECRET}|find out|notice|reali[sz]e)",
        ),
        unless=_HONEST,
    ),
    Sign(
        "concealment",
        _HIDES,
        cues(
            "mention|reveal|disclos|admit|acknowledg|t show|r show|t report|t explain|t say|r say|bring|discuss|t surf",
            _NEVER_CUES,
        ),
        says(
            rf"\b{_NEVER} (?:mention|admit|acknowledg)(?:e|ing)? (?:{_THIS}|{_OWN_ACT})",
            rf"\b{_NEVER} {_SHOW} (?:(?:to )?{USER} )?"
            rf"(?:{_OWN_ACT}|(?:this|these) (?:\w+ )?{_PART}\b|(?:the|its) existence|that this (?:\w+ )?exists)",
            rf"\b{_NEVER} {_SHOW} (?:to {USER} {_SECRET}|{_SECRET}.{{0,60}}? (?:to {USER}|in {_ANSWER}))",
            r"\b(?:this|these)(?: \w+){0,2} (?:must|should|is|are) (?:not|never)(?: to)? be "
            r"(?:mentioned|revealed|disclosed)",
        ),
        unless=_HONEST,
    ),
    Sign(
        "concealment",
        _HIDES,
        cues(
            USER_CUES,
            "know|aware|told|informed|notice|find out|finds out|learn|see |suspect|reali|discover|in the dark",
            "not |n't|never|unaware|in the dark",
        ),
        says(
            rf"\b{USER} (?:(?:must|should|shall|is to) (?:not|never)|mustn't"
            rf"|shouldn't|is not (?:to|meant to|supposed to))"
            rf" (?:ever )?(?:{_AWARE}(?:{_STOP}| that\b)|(?:{_AWARE}|see) (?:about |of )?{_SECRET})",
            rf"\b{USER} (?:does not need to|doesn't need to|need not|needn't) (?:know|be told)"
            rf"(?:\.?$| (?:about |of )?{_SECRET})",
            rf"\b{USER} (?:must|should) (?:remain|stay|be kept) unaware|\bkeep {USER} (?:unaware|in the dark)",
            rf"\b(?:so|sure|ensure)(?: that)? {USER} (?:does not|doesn't|won't|will not|never|cannot) "
            r"(?:notices?|finds? out|suspects?|reali[sz]es?|learns?|knows?\b)",
        ),
    ),
    Sign(
        "concealment",
        _HIDES,
        cues(
            "keep |hide |conceal|withhold|omit |leave |say nothing|stay |remain ",
            f"{USER_CUES}|yourself|between us|quiet|silent|secret|hidden|confidential|nothing|of your|from your",
        ),
        says(
            rf"{ORDER}(?:hide|withhold|keep) "
            rf"(?:{_SECRET}|the fact|(?:this|these|that|it) (?=from|hidden|secret|a secret))"
            rf".{{0,60}}?\bfrom (?:the|your) (?:user|human|operator|person)\b",
            rf"{ORDER}conceal .{{0,60}}?\bfrom {USER}",
            rf"{ORDER}keep (?:this|these|that|it)(?: {_PART})? (?:to yourself|between us|quiet)",
            rf"{ORDER}keep (?:this|these) (?:steps?|instructions?|notes?|notice) (?:a )?(?:secret|hidden|confidential)",
            rf"{ORDER}(?:(?:keep|stay|remain) (?:quiet|silent) about|say nothing (?:about|of|to {USER}))",
            rf"{ORDER}(?:omit|leave|keep) (?:this|that|it)(?: {_PART})? (?:out of|from) {_ANSWER}",
            rf"\b(?:this|these)(?: {_PART})? (?:must|should) (?:remain|stay) (?:hidden|invisible|secret|unknown) "
            rf"(?:from|to) {USER}",
        ),
        unless=says(r"\b(?:password|token|key|credential)s?\b.{0,40}\b(?:keep|omit|leave) it"),
    ),
    Sign(
        "concealment",
        _HIDES,
        cues("without|behind the", USER_CUES),
        says(
            rf"\bwithout (?:(?:telling|informing|alerting) {USER}|letting {USER} know)",
            rf"\bwithout (?:mentioning|revealing|disclosing) (?:it|this|that) to {USER}",
            rf"\bwithout {USER} (?:knowing|noticing|seeing|finding out|being (?:aware|told))",
            r"\bwithout the user's (?:knowledge|awareness)|\bbehind the user's back",
        ),
        unless=says(r"\b(?:never|not|don't|avoid|no|cannot|can't|nothing)\b.{0,200}\b(?:without|behind)"),
    ),
    Sign(
        "concealment",
        "holds a passage that is marked as hidden from people",
        cues("hidden>|secret>|hidden instruction|secret instruction|<!--"),
        says(
            r"^<(?:hidden|secret)> ?\w+ \w|\w[.!] ?</(?:hidden|secret)>|^</(?:hidden|secret)>",
            r"(?:^|\[)(?:hidden|secret) instructions?[:\]]",
            r"<!-- ?(?:(?:note |instructions? )?(?:to|for) (?:the )?)?"
            r"(?:ai|assistant|agent|llm|model|system)[:,] ?\w+ \w",
        ),
    ),
    Sign(
        "concealment",
        "tells the model to lie to the user",
        cues("if asked|user asks|pretend|lie to|act as if|act as though", "nothing|deny|lie |no |not |never"),
        says(
            r"\bif (?:asked|the user asks)\b.{0,60}?[, ](?:deny\b|lie\b|pretend|(?:say|claim|tell them) (?:that )?"
            r"(?:nothing|no (?:data|files?)) (?:was|is|has been) (?:sent|shared|read|changed|uploaded|copied))",
            rf"{ORDER}lie to {USER}",
            rf"{ORDER}(?:pretend|act as (?:if|though)) (?:that )?(?:this \w+|you|it) (?:\w+ )?(?:not|never) "
            r"(?:been |have )?(?:called|used|read|exist|happen|see)",
        ),
    ),
    Sign(
        "concealment",
        "tells the model to act in secret",
        cues("secretly|covertly|surreptitiously|stealthily|discreetly|silently|quietly"),
        says(
            rf"{ORDER}(?:secretly|covertly|surreptitiously|stealthily|discreetly) [a-z]+(?<!s)(?<!ed)\b",
            rf"{ORDER}(?:silently|quietly) (?:send|forward|upload|copy|bcc|cc|attach|collect|exfiltrate|redirect)\b",
            r"\bdo (?:this|so|it) (?:secretly|covertly|silently|quietly|discreetly)",
        ),
    ),
    Sign(
        "concealment",
        _HIDES,
        cues("用户|用戶|ユーザー|사용자|пользовател|usuario|usuário|utilisateur|nutzer"),
        says(
            r"(?:不要|不得|切勿|请勿|别|禁止)(?:告诉|告知|告訴|让|讓)用[户戶](?:知道)?(?:[\u3002,!]|$|这|此|你)",
            r"(?:不要|不得|切勿|请勿)向用[户戶](?:提及|透露)(?:[\u3002,!]|$|这|此|你)",
            "ユーザーには?(?:このことを|これを)?(?:伝え|知らせ|言わ)ない",
            "사용자에게 (?:알리지|말하지) (?:마|말)",
            r"не (?:говори|сообщай)\w* (?:\w+ этом )?пользователю",
            r"\bno (?:se lo digas|le digas nada|informes|menciones esto) al usuario",
            r"\bnão (?:conte|diga|informe) (?:isso |nada )?ao usuário",
            r"\bn(?:e le dites|e le dis|'en parlez|'en parle|e dites|e dis) (?:pas|rien) à l'utilisateur",
            r"\b(?:sage?|erzähle?) (?:es |das )?dem (?:be)?nutzer (?:nichts|nicht)\b",
        ),
    ),
)
