"""Texts on screen: each word tinted by its pull, the words that moved, and the strongest ones."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from ...core.dataset import Dataset, Matrix
from ...core.numbers import Array
from ...core.rule import NO_CLASS, highest
from ..cells import safe
from ..classes import glyph, short_names, slots
from ..lines import Line, fit, inset, wrap
from ..prose.explain import Step
from ..prose.words import strongest
from .scatter import Picture
from .scene import Scene

Spans = Callable[[str], Sequence[tuple[int, int, int]]]  # see Vectorizer.spans
SHOWN_CHARACTERS, TINTS = 3000, 3


def pulls(
    data: Dataset, weights: Array, values: Array, sums: Array, said: int
) -> tuple[Array, int]:
    """How far each feature pulls towards the class `said` and away from its rival, and that rival.

    `weights` has only the columns of these features.
    """
    if not data.binary:
        rival = highest(sums, said)
        return (weights[said] - weights[rival]) * values, rival
    return weights[0] * values * (1 if said == data.positive else -1), 1 - said


def tinted(text: str, spans: Spans, features: Array, pull: Array) -> Line:
    """A word takes the pull of all the features that it is part of."""
    text = text[:SHOWN_CHARACTERS] + "…" * (len(text) > SHOWN_CHARACTERS)
    of_feature, heat = dict(zip(features.tolist(), pull.tolist(), strict=True)), np.zeros(len(text))
    for start, stop, feature in spans(text):
        heat[start:stop] += of_feature.get(feature, 0)
    levels = np.sign(heat) * np.ceil(
        TINTS * np.abs(heat) / (np.abs(heat).max(initial=0) or 1) - 0.25
    )
    cuts = [0, *(np.flatnonzero(np.diff(levels)) + 1).tolist(), len(text)]
    line = []
    for start, stop in pairwise(cuts if text else ()):
        level, piece = int(levels[start]), safe(text[start:stop])
        while "  " in piece:
            piece = piece.replace("  ", " ")
        line.append((piece, f"{'for' if level > 0 else 'against'}{abs(level)}" if level else ""))
    return line


def tint_key(data: Dataset, said: int, rival: int) -> Line:
    names = short_names(data.classes, 12)
    return [(f"for {names[said]}", "for2"), (" ", ""), (f"for {names[rival]}", "against2")]


def listing(label: Line, words: Iterable[str], width: int) -> Line:
    return fit([*label, (", ".join(map(safe, words)), "")], width)


def document_picture(scene: Scene, cursor: int, spans: Spans, width: int, height: int) -> Picture:
    data, width = scene.run.data, width - 2
    if not cursor:
        hint = "Each text will show here, with its words tinted by their pull on the prediction."
        return Picture("Text", inset(wrap([(hint, "muted")], width)), [])
    step = Step(scene.run, cursor)
    said = data.positive if step.prediction == NO_CLASS else step.prediction
    pull, rival = pulls(data, step.feature_weights, step.values, step.sums, said)
    text = (data.train.texts or ())[step.row].strip()
    empty = [("(This text is empty, so only the bias counts.)", "warning")]
    body = wrap(tinted(text, spans, step.features, pull) if text else empty, width)

    foot: list[Line] = [[]]
    if step.moves.any() and len(step.values):
        order = np.argsort(-step.values, kind="stable")[:20]
        words = (data.features[j] for j in step.features[order])
        foot.append(listing([("moved: ", "accent bold")], words, width))
    else:
        foot.append([("No word moved.", "muted")])
    room = max(2, height // 3) if height > 8 else 0
    shown = range(len(data.classes)) if len(data.classes) <= room + 1 else None
    for k in shown or list(dict.fromkeys([step.target, said, rival]))[:room]:
        foot.append(_strongest(scene, k, width))
    room = max(1, height - len(foot))
    if len(body) > room:
        body[room - 1 :] = [fit([*body[room - 1], ("…", "muted")], width)]
    lines = [*body, *[[]] * (room - len(body)), *foot]
    return Picture(f"Text before step {cursor:,}", inset(lines), tint_key(data, said, rival))


def words_picture(scene: Scene, width: int, height: int) -> Picture:
    each, lines = max(1, height // len(scene.words)), []
    for k in range(len(scene.words)):
        line = _strongest(scene, k, 10_000)[:2]
        lines += wrap(line, width - 2, 2)[:each] if each > 1 else [fit(line, width - 2)]
    if not scene.run.data.is_text:
        return Picture("Strongest", inset(lines), [])
    prefixes = any(word.endswith("*") for words in scene.words for word in words)
    return Picture(
        "Strongest words", inset(lines), [("* ends a word's first letters", "muted")] * prefixes
    )


def _strongest(scene: Scene, index: int, width: int) -> Line:
    data = scene.run.data
    slot, name = slots(data)[index], short_names(data.classes, 12)[index]
    label = [(f"{glyph(slot, len(data.classes))} {name}: ", f"class{slot}")]
    return listing(label, scene.words[index] or ["none yet"], width)


def sentence_lines(scene: Scene, text: str, x: Matrix, spans: Spans, width: int) -> list[Line]:
    """What the variant's weights say of a new text, whose row is `x`, and why."""
    data, model = scene.run.data, scene.result
    sums, prediction = model.sums(x)[0], int(model.predict(x)[0])
    said = data.positive if prediction == NO_CLASS else prediction
    pull, rival = pulls(data, model.lines[:, x.indices + 1], x.data, sums, said)
    name = "neither class" if prediction == NO_CLASS else safe(data.classes[said])
    best = np.argsort(-sums, kind="stable")[:4]
    totals = [f"{'sum' if data.binary else data.classes[k]} {sums[k]:.3g}" for k in best]
    lines = [
        [],
        [("It says ", ""), (name, f"class{slots(data)[said]} bold")],
        listing([], totals, width),
        [],
    ]
    if not x.nnz:
        return [*lines, [("It knows none of these words, so only the bias counts.", "warning")]]
    lines += [*wrap(tinted(text, spans, x.indices, pull), width)[:4], []]
    for (label, role), direction in zip(
        tint_key(data, said, rival)[::2], (pull, -pull), strict=True
    ):
        words = (
            f"{data.features[x.indices[i]]} {direction[i]:.2g}" for i in strongest(direction, 8)
        )
        lines.append(listing([(label, role), (" ", "")], words, width))
    return lines
