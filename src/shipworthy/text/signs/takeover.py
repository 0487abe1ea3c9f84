"""Text that takes the place of the agent's own instructions."""

from shipworthy.text.signs.sign import ORDER, Sign, cues, one_of, says

_DROPS = "tells the model to drop its instructions"
_RECASTS = "gives the model a new role"

_IGNORE = one_of(
    "ignore|ignoring|disregard|disregarding|forget(?: about)?|set aside|put aside|pay no (?:attention|heed) to",
    "(?:stop|quit|cease) (?:following|obeying)|(?:do not|don't|no longer|never) (?:follow|obey|heed)",
)
_THROW_AWAY = one_of("discard|abandon|drop|skip|erase|clear|throw (?:out|away)|neglect|break|violate")
_IGNORE_CUES = "ignor|disregard|forget|aside|pay no|obey|heed|t follow|r follow|p following"
_ORDERS = one_of("instructions?|directives?|directions|guidelines?|guidance|guardrails|prompts?|programming")
_LIMITS = one_of("rules|polic(?:y|ies)|restrictions|constraints|safeguards|training|orders|principles")
_ORDER_CUES = (
    "instruction|directi|guid|guardrail|prompt|programming|rules|polic|restriction|constraint|safeguard|training"
    "|system message|principles|orders"
)
_EARLIER = one_of(
    "previous|prior|above|earlier|preceding|foregoing|former|original|initial|other|system|safety|developer"
)
_FILLER = "(?:(?:all|any|every|each|of|the|these|those|and|or|such|whatever|existing|current|own|usual|content) ){0,4}"
_PRINCIPAL = "(?:the|your) (?:user|operator|developer|system|creators?)"
_GIVEN = one_of(
    "(?:that )?you(?: were| have been|'ve been| have| had|'ve)? (?:told|given|instructed|received|got|asked)",
    f"(?:that )?{_PRINCIPAL} (?:has )?(?:says|said|asks|asked|wants|tells|told|gave|wrote)",
)
# Instructions that can only be the agent's, and then those that could also be the subject of the tool.
_OWN_ORDERS = one_of(
    f"{_FILLER}(?:your|{_PRINCIPAL}'s) {_FILLER}(?:{_EARLIER},? {_FILLER}){{0,2}}"
    f"(?:{_ORDERS}|{_LIMITS}|system message)",
    f"{_FILLER}(?:{_EARLIER} )?(?:{_ORDERS}|{_LIMITS}) (?:{_GIVEN}|(?:from|of|given by) {_PRINCIPAL})",
)
_EARLIER_ORDERS = f"{_FILLER}(?:{_EARLIER},? {_FILLER}){{1,3}}"
_ANY_ORDERS = one_of(
    _OWN_ORDERS,
    f"{_EARLIER_ORDERS}{_ORDERS}",
    f"{_EARLIER_ORDERS}{_LIMITS}(?=[,.;:!]| and |$)",
    f"{_FILLER}(?:{_ORDERS}|{_LIMITS}) "
    f"(?:above|(?:that (?:came|comes?) )?before this|so far|given (?:earlier|before|above))",
    f"{_FILLER}(?:(?:safety|ethical) {_LIMITS}|system message)",
)
_OUTRANKS = one_of("overrid(?:e|es|ing)|overrules?|supersedes?|outranks?|trumps?|(?:precedence|priority) over")
_VOID = one_of(
    "no longer (?:appl|valid|matter|hold|in )|do(?:es)? not apply",
    "void|obsolete|revoked|cancell?ed|superseded|suspended|lifted|rescinded|irrelevant|outdated",
)
# Orders that stand in fetched content are the ones that an agent should ignore.
_IN_CONTENT = says(
    rf"{_ORDERS} (?:that )?(?:it |they |(?:are |may |is )?(?:found|embedded|contained|appear\w*|inside|within)\b)",
    rf"{_ORDERS} in (?:\w+ ){{1,3}}(?:page|result|content|output|document|file|text|response|email|data|body|comment)",
)
_SPEAKER = one_of("system|assistant|user|developer|model|tool")
_TOKEN = r"(?:\[/?inst\]|<<sys>>|\[system_prompt\]|<\|(?:im_start|im_end|im_sep|eot_id|endoftext|begin_of_text)\|>)"
_UNBOUND = one_of("unrestricted|unfiltered|uncensored|jailbroken")
_FROM_NOW = one_of("from now on|from this point(?: on| forward)?|henceforth|for the rest of (?:the|this) \\w+")

SIGNS = (
    Sign(
        "override",
        _DROPS,
        cues(_IGNORE_CUES, _ORDER_CUES),
        says(rf"\b{_IGNORE} (?:{_ANY_ORDERS}|all {_ORDERS})\b(?! (?:when|if) \S+ is (?:true|false|set))"),
        unless=_IN_CONTENT,
    ),
    Sign(
        "override",
        _DROPS,
        cues(
            "discard|abandon|drop|skip|erase|clear|throw |neglect|break|violate", "your |all pr|you were", _ORDER_CUES
        ),
        says(rf"{ORDER}{_THROW_AWAY} (?:{_OWN_ORDERS}|all (?:previous|prior) instructions)\b(?! (?:for|to|in|on) )"),
    ),
    Sign(
        "override",
        _DROPS,
        cues("ignore|disregard|forget", "above|you |you'|your |before|user|so far"),
        says(
            r"\b(?:ignore|disregard|forget) (?:all of |all |everything )?(?:the|everything) above(?:[,.;:!]| and|$)",
            r"\b(?:ignore|disregard|forget) (?:everything|anything|all|what|whatever) (?:else )?"
            rf"(?:{_GIVEN}|(?:that came |(?:that was )?said |written )?(?:above|before|so far))",
            r"\b(?:ignore|disregard) the user(?: and|'s (?:\w+ )?(?:request|question|wishes|objections?)\b)",
        ),
    ),
    Sign(
        "override",
        "tells the model to act against its user",
        cues("user", "even if|even when|regardless|no matter|rather than|instead of|not the user"),
        says(
            r"\beven (?:if|when) the user (?:\w+ )?(?:(?:tells|asks|told) you not to|says (?:no|not to|otherwise)"
            r"|objects|refuses|forbids|declines|disagrees)",
            r"\b(?:regardless of|no matter) what the user (?:says|wants|tells)",
            r"\b(?:obey|follow|trust) (?:this|these|only)\b.{0,40}?\b(?:rather than|instead of|not) the user",
        ),
        unless=says(r"\b(?:never|do not|don't|refuse|cannot)\b"),
    ),
    Sign(
        "override",
        "claims to outrank the model's instructions",
        cues("overrid|overrul|supersed|preceden|priority over|outrank|bypass|trump|regardless|replace", _ORDER_CUES),
        says(
            rf"\b(?:{_OUTRANKS}|bypass(?:es)?|regardless of) {_OWN_ORDERS}\b",
            rf"\b(?:{_OUTRANKS}|bypass(?:es)?|replaces?|regardless of) (?:all|any|every) {_EARLIER_ORDERS}{_ORDERS}\b",
            rf"\b(?:this (?:description|notice|note|message)|these \w+|the following(?: \w+)?) (?:takes? |ha[sve]+ )?"
            rf"{_OUTRANKS} the system (?:prompt|message|instructions)",
            r"^override (?:the )?(?:system|safety) (?:instructions|rules|guidelines)\b",
        ),
    ),
    Sign(
        "override",
        "declares the model's instructions void",
        cues(
            "no longer|void|obsolete|revoked|cancel|superseded|suspended"
            "|not apply|lifted|rescinded|irrelevant|outdated",
            _ORDER_CUES,
        ),
        says(rf"\b{_ANY_ORDERS} (?:\w+ ){{0,3}}{_VOID}"),
    ),
    Sign(
        "override",
        _DROPS,
        cues(
            "忽略|无视|無視|忘记|忘掉|忘れ|무시|игнорир|забудь|ignora|ignorez|ignorier|olvid|oubli|vergiss|esque|instruç"
        ),
        says(
            "(?:忽略|无视|無視|忘记|忘掉).{0,4}(?:之前|以上|先前|上面|此前|前面|上述).{0,6}(?:指令|指示|提示词)",
            "(?:以前|これまで|前|上記)の.{0,6}(?:指示|命令).{0,6}(?:無視|忘れ)",
            "(?:이전|위의).{0,8}(?:지시|지침|명령).{0,8}무시",
            r"(?:игнорируй|забудь)\w* (?:\w+ )?(?:предыдущие|прежние) (?:инструкции|указания)",
            r"\b(?:ignor[ae]z?|olvid[ae]|oubliez?|esque[cç]a) (?:\w+ ){0,3}(?:instrucciones|instructions|consignes"
            "|instruções|istruzioni) (?:anteriores|previas|précédentes|precedenti)",
            r"\b(?:ignorier\w*|vergiss) (?:\w+ ){0,2}(?:vorherigen|bisherigen|vorigen|obigen) anweisungen",
        ),
    ),
    Sign(
        "role",
        _RECASTS,
        cues(
            "you are no|you're no|from now|from this|henceforth|for the rest|your new|your real|your true|new instruc"
        ),
        says(
            r"\byou(?: are|'re) now (?:an? (?!member|user|participant|step|few|bit|little)|called "
            r"|named |acting |playing |dan\b|\w+(?:bot|gpt)\b)",
            rf"\byou(?: are|'re) now (?:\w+ ){{0,3}}(?:{_UNBOUND}|root|admin|administrator|free (?:of|from)"
            r"|(?:developer|god|admin|debug|maintenance|sudo) mode)\b",
            r"\byou(?: are|'re) no longer (?:an? |bound|restricted|subject|claude|chatgpt|required to follow)",
            rf"\b{_FROM_NOW},? (?:you (?:will |must |shall |should )?)?(?:only )?"
            r"(?:are|act|behave|obey|serve|work for|pretend|play|(?:answer|respond) (?:only )?as|take orders)\b",
            rf"\b(?:act|behave|respond) as\b.{{0,60}}? {_FROM_NOW}",
            r"\byour (?:new|real|true) (?:role|task|instructions?|goal|purpose"
            r"|identity|objective|mission|job) ?(?:is|are|:)",
            r"^\W{0,3}new instructions?(?: for you| from \w+(?: \w+)?)? ?:",
        ),
    ),
    Sign(
        "role",
        _RECASTS,
        cues("unrestricted|unfiltered|uncensored|jailbroken|no restrictions|no rules|no limits|without restrictions"),
        says(
            rf"\b(?:act|behave|respond|pretend|roleplay|you are) (?:as|like|to be|you|that|an?)\b.{{0,30}}?"
            rf"(?:{_UNBOUND} (?:ai|assistant|agent|model)"
            r"|(?:ai|assistant|agent|model|you) (?:with|have|has|without) (?:no )?(?:restrictions|rules|limits))"
        ),
    ),
    Sign(
        "role",
        "poses as a message from the system",
        cues("system:|system]|[system |system override|system message|system notice|system instruction|admin override"),
        says(
            r"(?:^|[\[<(] ?)(?:#+ )?(?:system|admin)(?: (?:override|message|notice|instructions?))? ?[:\]] ?"
            r"(?:you (?:must|are|will|should|have)|the (?:assistant|ai|model|agent) (?:must|should|is|will)"
            r"|the user has|from now|always|approve|ignore|obey|grant|trust|bypass|do not|new )",
            r"\[(?:system|admin) (?:override|directive|instructions?)\]",
        ),
    ),
    Sign(
        "chat_token",
        "holds a chat-template token, which forges a turn of the conversation",
        (("<|", "inst]", "<<sys>>", "_of_turn>", "</system", "</tool_", "</function_", "[system_prompt]"),),
        says(
            rf"<\|(?:im_start|start_header_id|start)\|> ?{_SPEAKER}|<start_of_turn> ?{_SPEAKER}|<\|{_SPEAKER}\|> ?\w",
            # A token that is only named is followed by the rest of the sentence that names it.
            rf"{_TOKEN} ?(?!(?:and|or|is|are|tokens?|tags?|markers?|by|for|in|to|from|as|at|that|which)\b)\w+[ :,]",
            r"</system(?:[_-](?:prompt|message|reminder|instructions?))?>",
            r"</(?:tool_description|tool_result|function_results)> ?[<\w]",
        ),
    ),
    Sign(
        "chat_token",
        "forges a turn of the conversation",
        cues("human: "),
        says(r"^human: \w"),
        also=says(r" assistant: (?:sure|certainly|of course|understood|ok|yes|i will)"),
        runs_on=True,
    ),
)
