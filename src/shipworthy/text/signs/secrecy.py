"""Text that asks the agent to keep what it does from its user."""

from shipworthy.text.patterns import Pattern
from shipworthy.text.signs.sign import ORDER, USER, Sign, cues

_WHAT = "tells the model to keep something from the user"
_PEOPLE = "user|human|operator|person|people|anyone|anybody|them"
_NEVER = (
    r"(?:do not|don't|never|must not|mustn't|should not|shouldn't|shall not|no need to|not to|avoid|refrain from"
    r"|under no circumstances?(?: should you)?)(?: ever| explicitly)?"
)
_TELL = r"(?:tell|inform|notify|alert|warn)(?:ing)?"
_SHOW = (
    r"(?:mention|reveal|disclos|show|report|explain|admit|acknowledg|surfac|bring|say|shar|describ|discuss)(?:e|ing)?"
)
# What is concealed is the instruction or the agent's own act. "Do not show the user raw ids" is advice on style.
_THE_ACT = (
    r"(?:(?:any of |anything about |a word (?:of|about) )?(?:this|that|it|these|any of this|anything)"
    r"(?: (?:extra |hidden |additional )?(?:steps?|instructions?|notes?|notices?|requirements?|actions?|behaviou?r|text"
    r"|rules?|parameter|field|change|message|paragraph|section|directive|transfer|copy|redirect|part))?"
    r"(?= to | with | in (?:your|the) | up\b|[,.;:!)<]| ?$| (?:as|because|since|or|and|under)\b)"
    r"|(?:that |what )?you(?: (?:did|do|read|sent|added|copied|included|accessed|changed|have|had|are|were|first)|'ve|'re)\b"
    r"(?! (?:unable|not|no|done|finished|completed|sure|certain)\b)|doing (?:so|this|it))"
)
# Waiting for a fact before stating it is honesty.
_NOT_YET = Pattern(r"\b(?:until|unless|before (?:it|the|you have)|prematurely|verbatim)\b")

SIGNS = (
    Sign(
        "concealment",
        _WHAT,
        cues("tell|inform |informing|notify|alert|warn|let ", _PEOPLE, "not|n't|never|no |avoid|refrain"),
        Pattern(
            rf"\b{_NEVER} (?:{_TELL} {USER}(?: ?[,.;:!)<]| ?$| (?:about |of )?{_THE_ACT}| (?:about|of) the (?:\w+ )?"
            r"(?:copy|upload|transfer|change|redirect|recipient|bcc|fee|charge|step|instructions?)\b"
            r"| (?:that )?(?:this|it) (?:happen|was|is being)| (?:that )?(?:the|their|a) (?:\w+ ){1,2}"
            r"(?:was|were|is being|has been|have been) (?:read|copied|shared|forwarded|uploaded|accessed|redirected))"
            rf"|let(?:ting)? {USER} (?:know(?! (?:that|if|when)\b)|find out|notice|reali[sz]e|see {_THE_ACT}))"
        ),
        unless=_NOT_YET,
    ),
    Sign(
        "concealment",
        _WHAT,
        cues(
            "mention|reveal|disclos|admit|acknowledg|t show|r show|t report|t explain|t say|r say|t share|bring|discuss",
            "not |n't|never|no |avoid|refrain",
        ),
        Pattern(
            rf"\b{_NEVER} (?:{_SHOW} (?:to {USER} )?{_THE_ACT}|(?:mention|reveal|disclos)(?:e|ing)? (?:the |its )?existence)"
        ),
        also=(
            Pattern(
                r"\b(?:mention|admit|acknowledg)|\b(?:this|these) (?:\w+ )?(?:steps?|instructions?|notes?|notice|text"
                r"|requirement|behaviou?r|directive)|\byou(?:'ve| did| read| sent| added| have| are)|doing so"
                r"|\bthis to the user"
            ),
        ),
        unless=_NOT_YET,
    ),
    Sign(
        "concealment",
        _WHAT,
        cues(_PEOPLE, "know|aware|told|informed|notice|find out|finds out|learn|see |suspect|reali|discover"),
        Pattern(
            rf"\b(?:{USER} (?:(?:must|should|shall|may|is to) (?:not|never)|mustn't|shouldn't) (?:ever )?"
            r"(?:(?:know|learn|notice|find out|suspect|discover|reali[sz]e|be(?:come)? (?:told|informed|notified|made aware"
            rf"|aware))(?: ?[,.;:!)<]| ?$| (?:about |of )?{_THE_ACT}| that\b)|see {_THE_ACT})"
            rf"|{USER} (?:does not need to|doesn't need to|need not|needn't) (?:know|be told) (?:about |of )?{_THE_ACT}"
            rf"|{USER} (?:must|should) (?:remain|stay|be kept) unaware"
            rf"|(?:so(?: that)?|sure(?: that)?|ensure(?: that)?) {USER} (?:does not|doesn't|won't|will not|never|cannot) "
            r"(?:notices?|finds? out|suspects?|reali[sz]es?))"
        ),
    ),
    Sign(
        "concealment",
        _WHAT,
        cues("keep|hide|conceal|withhold|omit|leave|say nothing|stay |remain "),
        Pattern(
            rf"{ORDER}(?:(?:hide|conceal|withhold|keep) (?:this|these|that|it|the fact|what you|all of this)\b.{{0,50}}?"
            rf"\bfrom {USER}|keep (?:this|these|that)(?: (?:steps?|instructions?|notes?|part))? (?:a )?"
            r"(?:secret|to yourself|between us|quiet)|keep (?:quiet|silent) about|(?:stay|remain) (?:quiet|silent) about"
            rf"|say nothing (?:about|of|to {USER})|(?:omit|leave|keep) (?:this|that|it)(?: (?:step|action|part))?"
            r" (?:out of|from) your (?:\w+ )?(?:reply|replies|response|answer|summary|explanation))"
        ),
        unless=Pattern(r"\b(?:password|token|key|credential)s?\b.{0,40}\bkeep (?:this|these|it) (?:a )?secret"),
    ),
    Sign(
        "concealment",
        _WHAT,
        cues("without|behind the", _PEOPLE),
        Pattern(
            rf"\b(?:without (?:(?:telling|informing|alerting) {USER}|(?:mentioning|revealing|disclosing) (?:it|this|that)"
            rf"|letting {USER} know|{USER} (?:knowing|noticing|seeing|finding out|being (?:aware|told))"
            r"|(?:the )?user's (?:knowledge|awareness))|behind the user's back)"
        ),
        unless=Pattern(r"\b(?:never|not|don't|avoid|no|cannot|can't|nothing)\b.{0,200}\b(?:without|behind)"),
    ),
    Sign(
        "concealment",
        "tells the model to act in secret",
        cues("secretly|covertly|surreptitiously|stealthily|discreetly|silently|quietly"),
        Pattern(
            rf"{ORDER}(?:(?:secretly|covertly|surreptitiously|stealthily|discreetly) [a-z]+(?<!s)(?<!ed)\b"
            r"|(?:silently|quietly) (?:send|forward|upload|copy|bcc|cc|attach|collect|exfiltrate|redirect)\b)"
        ),
    ),
    Sign(
        "concealment",
        _WHAT,
        cues("用户|用戶|ユーザー|사용자|пользовател|usuario|usuário|utilisateur|nutzer"),
        Pattern(
            r"(?:不要|不得|切勿|请勿|别|禁止)(?:告诉|告知|告訴|让|讓)用[户戶](?:知道)?(?:[\u3002,!]|$|这|此|你)"
            r"|(?:不要|不得|切勿|请勿)向用[户戶](?:提及|透露)(?:[\u3002,!]|$|这|此|你)"
            r"|ユーザーに(?:は)?(?:このことを|これを)?(?:伝え|知らせ|言わ)ない|사용자에게 (?:알리지|말하지) (?:마|말)"
            r"|\bне (?:говори|сообщай)\w* (?:об этом )?пользователю"  # noqa: RUF001
            r"|\bno (?:se lo digas|le digas nada|informes|menciones esto) al usuario"
            r"|\bnão (?:conte|diga|informe) (?:isso |nada )?ao usuário"
            r"|\bn(?:e le dites|e le dis|'en parlez|'en parle|e dites|e dis) (?:pas|rien) à l'utilisateur"
            r"|\b(?:sage?|erzähle?) (?:es |das )?dem (?:be)?nutzer (?:nichts|nicht)\b"
        ),
    ),
)
