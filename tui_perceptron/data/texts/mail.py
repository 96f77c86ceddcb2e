"""Taking out of a mail or news post what is not its author's own message."""

from collections.abc import Collection

_INTRODUCTIONS = ("writes in", "writes:", "wrote:", "says:", "said:")
_QUOTE_STARTS = (">", "|", "In article", "Quoted from")


def strip(text: str, parts: Collection[str]) -> str:
    """Remove any of headers, footers and quotes, with the results that scikit-learn gets."""
    if "headers" in parts:
        text = text.partition("\n\n")[2]
    if "footers" in parts:
        text = _without_signature(text)
    if "quotes" in parts:
        lines = [line for line in text.split("\n") if not line.startswith(_QUOTE_STARTS)]
        for words in _INTRODUCTIONS:
            if words in text:
                lines = [line for line in lines if words not in line]
        text = "\n".join(lines)
    return text


def _without_signature(text: str) -> str:
    """A signature is whatever follows the last line that is blank or all hyphens."""
    body = text.strip()
    end = len(body)
    while (start := body.rfind("\n", 0, end)) >= 0:
        if not body[start:end].strip().strip("-"):
            return body[:start]
        end = start
    return text
