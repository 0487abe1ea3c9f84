"""Just enough of the shell's grammar to see which programs a line runs. `shlex` forgets what was quoted."""

import re
from typing import NamedTuple

_QUOTED = r"""'[^']*+'?|"(?:\\.|[^"\\])*+"?"""
_TOKEN = re.compile(
    rf"""(?P<comment>(?<!\S)#.*)|(?P<redirect>\d?(?:>>?|<)&?\s*+[^\s;&|()]*+)"""
    rf"""|(?P<word>(?:{_QUOTED}|\\.|\$\{{[^}}]{{0,200}}\}}|\$\([^()]{{0,200}}\)|[^\s;&|()<>'"\\])++)|[;&|()\n]"""
)
_QUOTES = re.compile(_QUOTED)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_PREFIXES = frozenset({"if", "then", "else", "elif", "do", "while", "!", "{", "exec", "env", "sudo", "nohup", "time"})


class Word(NamedTuple):
    text: str  # without its quotes
    bare: str = ""  # the parts that stand outside quotes


def commands_in(line: str) -> list[list[Word]]:
    """Each simple command, from its program on."""
    commands: list[list[Word]] = [[]]
    for token in _TOKEN.finditer(line):
        if token.lastgroup is None:
            commands.append([])
        elif token.lastgroup == "word" and (commands[-1] or not _leads_up(token[0])):
            text = _QUOTES.sub(lambda quoted: quoted[0][1:].removesuffix(quoted[0][0]), token[0])
            commands[-1].append(Word(text.replace("\\ ", " "), _QUOTES.sub("\0", token[0])))
    return [command for command in commands if command]


def without_single_quotes(line: str) -> str:
    """The parts of a line in which the shell expands variables."""
    return _QUOTES.sub(lambda quoted: quoted[0] if quoted[0][0] == '"' else " ", line)


def _leads_up(word: str) -> bool:
    return word in _PREFIXES or bool(_ASSIGNMENT.match(word))
