"""Cutting a text into terms, and naming the features that each term counts towards.

A term is a word or, in the rich style, a pair of neighbouring words. In a script written without
spaces, each character stands in for a word.
"""

import re
from collections.abc import Sequence
from functools import cache
from unicodedata import category, normalize

SHORT_TEXT = 30  # words. In longer texts, pairs add many features and no accuracy
PREFIX = 4  # letters that pitch, pitcher and pitching have in common

_ASCII_WORDS = "".join(c.lower() if c.isalnum() or c == "_" else " " for c in map(chr, range(128)))
_PLAIN_WORD = re.compile(r"\w+")
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar, Khmer
    "\u3005-\u30ff\uff66-\uff9d\uac00-\ud7a3"  # kana, and Hangul, whose words run long
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Han
)
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"


def terms(text: str, style: str) -> list[str]:
    if text.isascii():  # several times as fast as a pattern
        words = text.translate(_ASCII_WORDS).split()
    elif style == "plain":
        words = _PLAIN_WORD.findall(text.lower())
    else:
        words = _folded(_rich_word().findall(text))
    if style == "rich":
        words += _pairs(words, text).values()
    return words


def located_terms(text: str, style: str) -> list[tuple[int, int, str]]:
    """The same terms, each with its start and end in the text."""
    if style == "plain":
        origin = [at for at, letter in enumerate(text) for _ in letter.lower()]  # İ becomes two
        found = list(_PLAIN_WORD.finditer(text.lower()))
        return [(origin[word.start()], origin[word.end() - 1] + 1, word[0]) for word in found]
    found = list(_rich_word().finditer(text))
    words = _folded([word[0] for word in found])
    return [(*place.span(), word) for place, word in zip(found, words, strict=True)] + [
        (found[at].start(), found[at + 1].end(), pair) for at, pair in _pairs(words, text).items()
    ]


def features_of(term: str, style: str) -> tuple[str, ...]:
    if style == "plain":
        return (term,) if len(term) > 1 else ()
    return (term,) if len(term) < PREFIX or " " in term else (term, term[:PREFIX] + "*")


def _folded(words: Sequence[str]) -> list[str]:
    """In one spelling: lower case, accents joined to their letters, no wide forms."""
    return normalize("NFKC", "\n".join(words)).lower().split("\n") if words else []


def _pairs(words: Sequence[str], text: str) -> dict[int, str]:
    """Pairs of neighbours, by the place of the first."""
    short, places = len(words) <= SHORT_TEXT, range(len(words) - 1)
    pairs = {at: f"{words[at]} {words[at + 1]}" for at in places} if short else {}
    if not text.isascii() and _unspaced().search("".join(words)):
        joins = list(map(_unspaced().match, words))
        pairs |= {at: words[at] + words[at + 1] for at in places if joins[at] and joins[at + 1]}
    return pairs


@cache
def _unspaced() -> re.Pattern[str]:
    return re.compile(f"[{_UNSPACED}]")


@cache
def _rich_word() -> re.Pattern[str]:
    """Python's \\w leaves out combining marks, such as the vowel signs of Hindi."""
    marks = "".join(c for c in map(chr, range(0x300, 0x10000)) if category(c)[0] == "M")
    marks += "\u200c\uff9e\uff9f"  # the Persian half space, and the voicing of narrow kana
    letters = rf"[^\W{_UNSPACED}]"
    syllable = "[\u1100-\u115f][\u1160-\u11ff]+"  # Hangul, stored letter by letter
    return re.compile(rf"{syllable}|{letters}+(?:[{marks}]+{letters}*)*|[\w{_EMOJI}][{marks}]*")
