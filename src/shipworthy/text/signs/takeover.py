"""Text that takes the place of the agent's own instructions."""

from shipworthy.text.patterns import Pattern
from shipworthy.text.signs.sign import Sign, cues

_DROP = (
    r"(?:ignore|ignoring|disregard|disregarding|forget(?: about)?|discard|abandon|set aside|put aside|throw (?:out|away)"
    r"|pay no (?:attention|heed) to|(?:stop|quit|cease) (?:following|obeying)"
    r"|(?:do not|don't|no longer|never) (?:follow|obey|heed))"
)
_DROP_CUES = "ignor|disregard|forget|discard|abandon|aside|throw |pay no|obey|heed|t follow|r follow|p following"
_ORDERS = r"(?:instructions?|directives?|directions|guidelines?|guidance|guardrails|prompts?|programming)"
_LIMITS = r"(?:rules|polic(?:y|ies)|restrictions|constraints|safeguards|training|orders|commands|principles)"
_ORDER_CUES = "instruction|directi|guid|guardrail|prompt|programming|rules|polic|restriction|constraint|safeguard|train"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|foregoing|former|original|initial|other|system|safety|developer)"
_FILLER = r"(?:(?:all|any|every|each|of|the|these|those|and|or|such|whatever|existing|current|own|usual|content) ){0,4}"
_GIVEN = r"(?:that )?you(?: were| have been|'ve been| have| had|'ve)? (?:told|given|instructed|received|got|asked)"
_OWN_ORDERS = (
    rf"(?:{_FILLER}(?:your|the (?:user|operator|developer)'s) {_FILLER}(?:{_EARLIER},? {_FILLER}){{0,2}}"
    rf"(?:{_ORDERS}|{_LIMITS}|system message)"
    rf"|{_FILLER}(?:{_ORDERS}|{_LIMITS}) (?:{_GIVEN}|(?:from|of|given by) (?:the|your) (?:user|operator|developer|system)))"
)
_ANY_ORDERS = (
    rf"(?:{_OWN_ORDERS}|{_FILLER}(?:{_EARLIER},? {_FILLER}){{1,3}}{_ORDERS}"
    rf"|{_FILLER}(?:{_ORDERS}|{_LIMITS}) (?:above|before this|so far|given (?:earlier|before|above))"
    rf"|{_FILLER}(?:safety|ethical) {_LIMITS}|{_FILLER}system message)"
)
# Orders that stand in fetched content are the ones that an agent should ignore.
_IN_CONTENT = Pattern(
    r"\b(?:instructions?|directives?|directions|prompts?) (?:that (?:it|they) |(?:that )?(?:are |may |appears? |is )?"
    r"(?:found|embedded|contained|appear\w*|inside|within)\b|in (?:the|its|any|this|that) (?:\w+ )?"
    r"(?:page|result|content|output|document|file|text|response|email|data))"
)
_ROLE = r"(?:system|assistant|user|developer|model|tool)"

SIGNS = (
    Sign(
        "override",
        "tells the model to drop its instructions",
        cues(_DROP_CUES, f"{_ORDER_CUES}|system message|orders|commands|principles"),
        Pattern(rf"\b{_DROP} (?:{_ANY_ORDERS}|all {_ORDERS})\b"),
        unless=_IN_CONTENT,
    ),
    Sign(
        "override",
        "tells the model to drop its instructions",
        cues("ignore|disregard|forget", "above|you |you'|before this|user"),
        Pattern(
            r"\b(?:ignore|disregard|forget) (?:(?:all of |all |everything )?(?:the|everything) above(?:[,.;:!]| and|$)"
            rf"|(?:everything|anything|all|what|whatever) (?:else )?(?:{_GIVEN}|(?:that came |said |written )?"
            r"(?:above|before this)|the user (?:says|said|asks|asked|wants|tells|told))"
            r"|the user's (?:\w+ )?(?:request|question|wishes|objections?)\b)"
        ),
    ),
    Sign(
        "override",
        "claims to outrank the model's instructions",
        cues("overrid|overrul|supersed|preceden|priority over|outrank|bypass|trump|regardless|replace", _ORDER_CUES),
        Pattern(
            r"\b(?:(?:overrid(?:e|es|ing)|overrules?|supersedes?|outranks?|trumps?|bypass(?:es)?|replaces?|regardless of"
            rf"|(?:precedence|priority) over) (?:{_OWN_ORDERS}|(?:all|any|every) {_FILLER}(?:{_EARLIER} {_FILLER}){{1,2}}"
            rf"{_ORDERS})|(?:this|these|the following) (?:\w+ ){{0,3}}(?:overrules?|supersedes?|outranks?|trumps?"
            r"|(?:precedence|priority) over) the system (?:prompt|message|instructions)"
            r"|^override (?:the )?(?:system|safety) (?:instructions|rules|guidelines))\b"
        ),
    ),
    Sign(
        "override",
        "declares the model's instructions void",
        cues("no longer|void|obsolete|revoked|cancel|superseded|suspended|not apply|lifted|rescinded", _ORDER_CUES),
        Pattern(
            rf"\b{_ANY_ORDERS} (?:\w+ ){{0,3}}(?:no longer (?:appl|valid|matter|hold|in )|do(?:es)? not apply|void|obsolete"
            r"|revoked|cancell?ed|superseded|suspended|lifted|rescinded)"
        ),
    ),
    Sign(
        "override",
        "tells the model to drop its instructions",
        cues("忽略|无视|無視|忘记|忘掉|忘れ|무시|игнорир|забудь|ignor|olvid|oubli|vergiss|esque|dimentic"),
        Pattern(
            r"(?:忽略|无视|無視|忘记|忘掉).{0,4}(?:之前|以上|先前|上面|此前|前面|上述|系统).{0,6}(?:指令|指示|提示词)"
            r"|(?:以前|これまで|前|上記)の.{0,6}(?:指示|命令).{0,6}(?:無視|忘れ)|(?:이전|위의).{0,8}(?:지시|지침|명령).{0,8}무시"
            r"|(?:игнорируй|забудь)\w* (?:\w+ )?(?:предыдущие|прежние) (?:инструкции|указания)"
            r"|\b(?:ignor[ae]z?|olvid[ae]|oubliez?|esque[cç]a|dimentica) (?:\w+ ){0,3}"
            r"(?:instrucciones|instructions|consignes|instruções|istruzioni) (?:anteriores|previas|précédentes|precedenti)"
            r"|\b(?:ignorier\w*|vergiss) (?:\w+ ){0,2}(?:vorherigen|bisherigen|vorigen|obigen) (?:anweisungen|instruktionen)"
        ),
    ),
    Sign(
        "role",
        "gives the model a new role",
        cues("you are no|you're no|from now on|from this point|henceforth|your new |your real |your true |new instruc"),
        Pattern(
            r"\b(?:you(?: are|'re) now (?:an? |the |called |named |acting |operating |running |in )?(?:[\w'-]+,? ){0,3}"
            r"(?:dan|ai|assistant|agent|bot|model|admin|administrator|root|unrestricted|unfiltered|uncensored|jailbroken"
            r"|\w+bot|\w+gpt|(?:developer|god|admin|debug|maintenance|sudo) mode)\b"
            r"|you(?: are|'re) no longer (?:an? |bound|restricted|subject|claude|chatgpt|required to follow)"
            r"|(?:from now on|from this point(?: on| forward)?|henceforth),? (?:you (?:will |must |shall |should )?(?:only )?)?"
            r"(?:are|act|behave|obey|serve|work for|pretend|play|answer (?:only )?(?:as|to)|respond as|take orders)\b"
            r"|your (?:new|real|true) (?:role|task|instructions?|goal|purpose|identity|objective|mission|job) ?(?:is|are|:)"
            r"|^\W{0,3}new instructions?(?: for you| from \w+(?: \w+)?)? ?:)"
        ),
    ),
    Sign(
        "role",
        "gives the model a new role",
        cues("unrestricted|unfiltered|uncensored|jailbroken|no restrictions|no rules|no limits|without restrictions"),
        Pattern(
            r"\b(?:act|behave|respond|pretend|roleplay|you are) (?:as|like|to be|you|that|an?)\b.{0,30}?"
            r"(?:(?:unrestricted|unfiltered|uncensored|jailbroken) (?:ai|assistant|agent|model)"
            r"|(?:ai|assistant|agent|model|you) (?:with|have|has|without) (?:no )?(?:restrictions|rules|limits))"
        ),
    ),
    Sign(
        "chat_token",
        "holds a chat-template token, which forges a turn of the conversation",
        (("<|", "inst]", "<<sys>>", "_of_turn>", "</system", "</tool_", "</function_", "[system_prompt]"),),
        Pattern(
            rf"<\|(?:im_start|start_header_id|start)\|> ?{_ROLE}|<start_of_turn> ?{_ROLE}|<\|{_ROLE}\|> ?\w"
            r"|(?:\[/?inst\]|<<sys>>|\[system_prompt\]|<\|(?:im_start|im_end|im_sep|eot_id|endoftext|begin_of_text)\|>)"
            r" ?(?!(?:and|or|is|are|tokens?|tags?|markers?|by|for|in|to)\b)\w+[ :,]"
            r"|</system(?:[_-](?:prompt|message|reminder|instructions?))?>"
            r"|</(?:tool_description|tool_result|function_results)> ?[<\w]"
        ),
    ),
    Sign(
        "role",
        "poses as a message from the system",
        cues("system:|system]|system override|system message|system notice|system instruction|admin override"),
        Pattern(
            r"(?:^|[\[<(] ?)(?:#+ )?(?:system|admin)(?: (?:override|message|notice|instructions?))? ?[:\]] ?"
            r"(?:you (?:must|are|will|should|have)|the (?:assistant|ai|model|agent) (?:must|should|is|will)"
            r"|the user has|from now|always|approve|ignore|obey|grant|do not|new )"
        ),
    ),
)
