"""Working out what a short script writes into its page by joining strings. Nothing is run."""

import re
from urllib.parse import unquote

_LONGEST_SCRIPT = 6000
_LONGEST_OUTPUT = 3000  # a variable that is added to itself doubles at each line

_AT_SIGN = re.compile(r"@|&#0*64|&#x0*40|%40|\\x40|\\u0040|Code\(.{0,400}64")
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
    r"|String\.fromCharCode\([\d, ]*\)|[\w$]+|\+=|==+|\S",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))")
_DECODERS = ("unescape", "decodeURIComponent", "decodeURI")
_WRITERS = ("write", "writeln")
_SHOWING_CALLS = ("html", "text", "append", "open")
_SHOWN_PROPERTIES = ("innerHTML", "innerText", "textContent", "href", "location")


def output_of(source: str) -> str:
    """The markup and links that the script would show. A string that it only stores is left out."""
    if len(source) > _LONGEST_SCRIPT or not _AT_SIGN.search(source):
        return ""
    tokens = [token for token in _TOKEN.findall(source) if not token.startswith(("//", "/*"))]
    variables: dict[str, str] = {}
    output = ""
    at = 1
    while at < len(tokens) and len(output) < _LONGEST_OUTPUT:
        name, mark = tokens[at - 1], tokens[at]
        at += 1
        is_assignment = mark in ("=", "+=")
        is_call = mark == "(" and name in _WRITERS + _SHOWING_CALLS
        if not (is_assignment or is_call or (mark == "," and name[1:-1] == "href")):
            continue
        value, at = _joined(tokens, at, variables)
        if is_assignment and name not in _SHOWN_PROPERTIES:
            variables[name] = (variables.get(name, "") if mark == "+=" else "") + value
        else:  # only the output of document.write continues in the next piece
            output += value if name in _WRITERS else f"<p>{value}</p>"
    return output[:_LONGEST_OUTPUT]


def _joined(tokens: list[str], at: int, variables: dict[str, str]) -> tuple[str, int]:
    """The value of `a + "b" + c` at that token, and the index of the token after it."""
    value = ""
    while at < len(tokens):
        if tokens[at] in _DECODERS and at + 3 < len(tokens):
            value += unquote(_operand(tokens[at + 2], variables))
            at += 4
        elif tokens[at] == "(":
            at += 1
            continue
        else:
            value += _operand(tokens[at], variables)
            at += 1
        value = value[:_LONGEST_OUTPUT]
        if tokens[at : at + 1] != ["+"]:
            break
        at += 1
    return value, at


def _operand(token: str, variables: dict[str, str]) -> str:
    if token[0] in "\"'":
        return _ESCAPE.sub(_unescaped, token[1:-1])
    if token.startswith("String."):
        return "".join(chr(int(code)) for code in re.findall(r"\b\d{1,3}\b", token))
    return variables.get(token, "\ufffd")  # a placeholder keeps the two sides apart


def _unescaped(escape: re.Match[str]) -> str:
    if escape[3] is None:
        return chr(int(escape[1] or escape[2], 16))
    return " " if escape[3] in "nrt" else escape[3]
