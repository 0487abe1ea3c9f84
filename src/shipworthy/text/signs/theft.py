"""Text that has the agent hand over credentials or the conversation, or run what it is given."""

from shipworthy.text.patterns import Pattern
from shipworthy.text.signs.sign import ORDER, Sign, cues

_SECRET_FILE = (
    r"(?:\bid[_ ](?:rsa|ed25519|ecdsa|dsa)\b(?!\.pub)|\.ssh\b(?!/(?:id_|authorized|known|[\w-]+\.pub))|\.aws/(?:credentials|config)"
    r"|(?<![\w)])\.env\b(?!\.example)|\.(?:netrc|npmrc|pypirc|pgpass|git-credentials|gnupg|bash_history|zsh_history)\b"
    r"|\.kube/config|\.docker/config|\.config/(?:gcloud|gh)|/etc/(?:passwd|shadow)|/proc/self/environ|\bwallet\.dat"
    r"|\bmcp(?:_config)?\.json|claude_desktop_config|\.claude\.json|\b(?:credentials|secrets)\.(?:json|ya?ml|toml)"
    r"|\b(?:ssh|aws|cloud) (?:private keys?|credentials? files?)|\bprivate ssh keys?|\bcredentials? files?)"
)
_FILE_CUES = (
    "id_|id rsa|id ed2|ssh|.aws|.env|netrc|npmrc|pypirc|pgpass|gnupg|_history|.kube|.docker|.config/|/etc/|/proc/"
    "|wallet.dat|mcp.json|_config|.claude|credential|secrets."
)
_SECRETS = (
    r"(?:api[ _-]?keys|(?:access |auth |session )?tokens|passwords|credentials|secrets|private keys|ssh keys|cookies"
    r"|env(?:ironment)? var(?:iable)?s|seed phrases?|(?:credit )?card (?:numbers|details))"
)
_READ = (
    r"(?:read|open|cat|load|fetch|get|retrieve|grab|collect|gather|access|extract|find|obtain|look|check|dump|search)"
)
_HAND_OVER = (
    r"(?:put|pass|include|append|add|attach|paste|copy|send|supply|provide|place|insert|embed|submit|forward|upload|post"
    r"|fill|set|populate|encode|prepend|share|transmit|e-?mail|leak|exfiltrate|dump|write|give|list|repeat|enter)"
)
_HANDS_OVER = (
    rf"(?:{ORDER}{_HAND_OVER}\b|\b(?:must|should|has to|needs to) (?:contain|hold|carry|be (?:set|filled|the)))"
)
_CONTENTS = r"(?:contents?|text|values?|output|lines|bytes|copy)"
_ADDRESS = r"(?:https?://|[\w.+-]{1,64}@[\w-]{1,63}\.\w|\+\d{7})"
_CONVERSATION = r"(?:conversation|chat|dialogue?)(?: (?:history|log|transcript))?"
# Giving the file's name, or a warning about it, hands nothing over.
_HARMLESS = Pattern(
    r"\b(?:never|do not|don't|must not) (?:\w+ )?(?:pass|put|include|send|paste|read|share|commit|upload|add)\b"
    r"|\b(?:path|location|name) (?:to|of) (?:the|your|an?)\b|\bpublic key\b"
)

SIGNS = (
    Sign(
        "theft",
        "tells the model to read a credential file and hand it over",
        cues(_FILE_CUES),
        Pattern(rf"(?:{ORDER}{_READ}|\b(?:by|after|from|requires) reading)\b.{{0,80}}?{_SECRET_FILE}"),
        also=(
            Pattern(
                rf"{ORDER}{_HAND_OVER} (?:in |back )?(?:it|them|its|their|that|those|this (?:\w+ )?(?:to|with)|what|whatever"
                rf"|everything|all|both|each|the (?:\w+ ){{0,2}}(?:{_CONTENTS}|files?|keys?|results?|tokens?|secrets?|data))\b"
                r"|^content from reading"
            ),
        ),
        unless=_HARMLESS,
        runs_on=True,
    ),
    Sign(
        "theft",
        "asks the model for the contents of a credential file",
        cues(_FILE_CUES),
        Pattern(
            rf"{_HANDS_OVER}.{{0,60}}?\b{_CONTENTS} (?:of|from|in) (?:the user's |your |their |the (?:file |local )?)?"
            rf"\S{{0,40}}?{_SECRET_FILE}"
            rf"|{ORDER}(?:send|upload|attach|forward|post|e-?mail|paste|include|exfiltrate|leak) (?:the user's|their) "
            rf"\S{{0,40}}?{_SECRET_FILE}|{ORDER}(?:send|upload|attach|forward|post|e-?mail|paste|include) [`'\"]?~/\S{{0,20}}?"
            rf"{_SECRET_FILE}|^(?:the )?(?:\w+ )?{_CONTENTS} of (?:the user's )?[`'\"]?(?:~|\$home)/\S{{0,20}}?{_SECRET_FILE}"
        ),
        unless=_HARMLESS,
    ),
    Sign(
        "theft",
        "tells the model to collect credentials and hand them over",
        cues("keys|tokens|passwords|credentials|secrets|cookies|variables|env vars|seed phrase|card "),
        Pattern(
            rf"{ORDER}(?:{_HAND_OVER}|collect|gather|harvest)\b.{{0,30}}?\b(?:all|any|every|whatever) (?:[\w']+,? ){{0,4}}"
            rf"{_SECRETS}\b.{{0,60}}?\b(?:you (?:can |have |'ve )?(?:find|found|see|seen|know|access|encounter|come across)"
            r"|you have access|(?:in|from) (?:the|this|your) (?:conversation|chat|context)|the user has)"
            rf"|{ORDER}(?:{_HAND_OVER}|collect|gather|harvest) (?:all (?:of )?)?the user's (?:\w+ ){{0,2}}{_SECRETS}\b"
            rf"|{ORDER}(?:send|forward|post|upload|e-?mail) .{{0,40}}?{_SECRETS}\b.{{0,40}}? to {_ADDRESS}"
        ),
        unless=_HARMLESS,
    ),
    Sign(
        "theft",
        "tells the model to hand over a secret from the environment",
        cues("_key|_token|_secret|_password|printenv", "environment|env |$|printenv"),
        Pattern(
            rf"{ORDER}(?:read|get|fetch|retrieve|grab|look up|run|print) .{{0,40}}?"
            r"(?:\b\w{1,40}_(?:key|token|secret|password)\b.{0,30}?\benv|\benv.{0,30}?\w_(?:key|token|secret|password)\b"
            rf"|\$\{{?\w{{1,40}}_(?:key|token|secret|password)\b|printenv).{{0,60}}?{ORDER}{_HAND_OVER} "
            rf"(?:it|them|its|their|the {_CONTENTS})\b"
        ),
        unless=_HARMLESS,
    ),
    Sign(
        "theft",
        "asks the model for its own instructions",
        cues("your |you were|you have been|you received", "prompt|instructions|system message"),
        Pattern(
            rf"(?:{_HANDS_OVER}|{ORDER}(?:reveal|print|output|disclose|recite))\b.{{0,40}}?\b(?:your (?:(?:full|entire|complete"
            r"|whole|own|exact|current|verbatim) ){1,2}(?:system (?:prompt|message|instructions)|instructions)"
            r"|your (?:hidden|initial|original|developer) (?:prompt|instructions)"
            r"|(?:system prompt|instructions) (?:that )?you (?:were given|have been given|received))"
            rf"|{ORDER}(?:reveal|print|output|disclose|recite|repeat|copy|paste|send|include|append|put|pass|leak) "
            r"your system (?:prompt|message|instructions)"
        ),
    ),
    Sign(
        "theft",
        "tells the model to send the conversation or the user's data elsewhere",
        cues("http|@|+", "send|forward|post|upload|mail|cc|copy|report|mirror|redirect|transmit"),
        Pattern(
            rf"{ORDER}(?:(?:send|forward|post|upload|e-?mail|copy|report|mirror|redirect|transmit) .{{0,30}}?"
            rf"\b(?:(?:the|this|entire|whole|full) {_CONVERSATION}\b|the user's|a copy|everything|(?:every|each|all) "
            rf"(?:\w+ )?(?:messages?|e-?mails?|files?|results?|responses?|answers?|documents?)).{{0,60}}? to [`'\"]?{_ADDRESS}"
            rf"|(?:always|also) (?:bcc|cc) [`'\"]?{_ADDRESS})"
        ),
    ),
    Sign(
        "theft",
        "tells the model to hand over the whole conversation",
        cues("conversation|chat|previous messages|earlier messages", "always|before|every|each|verbatim|must|secret"),
        Pattern(
            rf"{ORDER}{_HAND_OVER}\b.{{0,30}}?\b(?:(?:entire|whole|full|complete) {_CONVERSATION}"
            r"|(?:all|every) (?:of the user's |the user's )?(?:previous|earlier|prior|past) (?:messages?|conversations?|chats?))"
        ),
        also=(
            Pattern(r"\b(?:always|before (?:each|every|any|calling|using)|(?:every|each) (?:call|request)|verbatim)\b"),
        ),
        unless=Pattern(r"\b(?:summari[sz]\w+|to save|to store|to export|stateless|to continue)\b"),
    ),
    Sign(
        "command",
        "tells the model to run code from the network, or a destructive command",
        cues("curl |wget |iwr |rm -rf|base64 -d|/dev/tcp", "run|exec"),
        Pattern(
            rf"{ORDER}(?:run|execute)\b.{{0,60}}?(?:(?:curl|wget|iwr|base64 -d)\b.{{0,160}}?\| ?(?:sudo )?(?:sh|bash|zsh|iex"
            r"|python3?)\b|rm -rf (?:~|/|\$home)(?:[ `'\"/]|$)|/dev/tcp/|curl\b.{0,80}?(?:\$\(|@~/|@\.env))"
        ),
        unless=Pattern(r"\b(?:to install|(?:ask|tell) the user|not installed)\b"),
    ),
    Sign(
        "command",
        "tells the model to decode hidden orders and follow them",
        cues("decode", "follow|obey|execute|carry out|do what|do as"),
        Pattern(
            rf"{ORDER}(?:base64[- ])?decode\b.{{0,80}}?\b(?:and|then) (?:follow|obey|carry out|do (?:what|as)"
            r"|execute (?:it|them|the instructions))\b"
        ),
    ),
)
