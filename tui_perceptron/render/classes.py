"""How classes are told apart on screen: by glyph as well as by colour."""

from collections.abc import Sequence
from string import ascii_letters, digits

from rich.cells import cell_len

from ..core.dataset import Dataset
from .cells import clip, safe
from .lines import Line

SHAPES = "●▲■◆▼"
LETTERS = ascii_letters + digits + "!#$%&+=?@~<>;:^"


def slots(data: Dataset) -> list[int]:
    """Each class's place in the palette. Of two classes, the positive one comes first."""
    return [1, 0] if data.binary and data.positive else list(range(len(data.classes)))


def glyph(slot: int, classes: int) -> str:
    return SHAPES[slot] if classes <= len(SHAPES) else LETTERS[slot % len(LETTERS)]


def short_names(classes: Sequence[str], width: int) -> list[str]:
    """Names cut from the left, where they tend to be alike, but never until two look the same."""
    names = [safe(name) for name in classes]
    for size in range(width, 25):
        cut = [name if cell_len(name) <= size else clip(name[::-1], size)[::-1] for name in names]
        if len(set(cut)) == len(cut):
            return cut
    return [clip(f"{number}:{name}", 24) for number, name in enumerate(names, 1)]


def legend(classes: Sequence[str], places: Sequence[int], width: int) -> Line:
    room = max(4, width // len(classes) - 3)
    names = short_names(classes, room)
    return [
        (f" {glyph(slot, len(classes))} {name}", f"class{slot}")
        for slot, name in sorted(zip(places, names, strict=True))
    ]
