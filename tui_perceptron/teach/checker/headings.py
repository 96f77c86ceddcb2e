"""From a table's headings to what each column can stand for."""

import re
import unicodedata
from collections.abc import Sequence

from ...core.dataset import Dataset
from ...core.settings import Settings
from .senses import Kind, Sense

_SPELLINGS = {
    "step": "step|steps|timestep",
    "counter": "iter|iteration|iterations|it|k|n|time|trial|round|no|nr|num|#|count",
    "epoch": "epoch|epochs|ep|pass|sweep|cycle",
    "row": "row|sample|example|instance|point|pattern|item|misclassifiedpoint",
    "index": "i|idx|index|id",
    "sum": "sum|weightedsum|net|netinput|yin|z|s|v|u|score|dot|dotproduct|wx|wtx|wxb|wtxb|xw|"
    "preactivation|logit|total|σ|linear|linearoutput",
    "prediction": "prediction|predicted|pred|predict|yhat|haty|ypred|ypredicted|yout|guess|p|yp|"
    "predictedlabel|predictedclass|predictedoutput|actualoutput|sign|sgn|hx",
    "output": "output|out|o|fx|fnet|h",
    "activation": "activation|act|a",
    "target": "target|label|desired|desiredoutput|expected|expectedoutput|d|yd|ytrue|true|truth|"
    "truelabel|trueclass|class|gold|targetoutput",
    "y": "y|actual",
    "t": "t",
    "error": "error|err|e|ty|dy|δ|delta",
    "wrong": "mistake|wrong|misclassified|incorrect",
    "right": "correct|right|ok|iscorrect",
    "updated": "updated|changed|change",
    "update": "update",
    "updates": "updates|errors|mistakes|misclassifications|totalerrors|totalupdates",
}
_ROLES = {word: role for role, words in _SPELLINGS.items() for word in words.split("|")}
_BEFORE, _AFTER = (
    "before|old|initial|previous|prev|current|start",
    "after|new|final|next|updated|end",
)
WHEN = f"{_BEFORE}|{_AFTER}|delta|δ"
_WEIGHT = re.compile(
    rf"(?:(?P<before>{_BEFORE})|(?P<after>{_AFTER})|(?P<delta>delta|δ|d|change(?:in)?))?"
    r"(?:(?P<bias>bias(?:weight)?|b|wb|wbias|intercept)|(?P<theta>theta|θ|threshold)"
    r"|(?:weights?|wx?|theta|θ|coef|beta)(?P<number>\d{1,9}))"
    rf"(?:(?P<before2>{_BEFORE})|(?P<after2>{_AFTER}|′|t1|k1)|(?P<delta2>delta|change)|t|k)?"
)
_INPUT = re.compile(r"(?:x|input|feature|f)(\d{1,9})")
_NUMBERED = re.compile(r"\s*((?:\w*_)?[xwΔ]+\d+\w*) \(.*\)", re.DOTALL)


def squeezed(heading: str) -> str:
    """Lower case, with no spaces or punctuation: `W_1 (new)` is `w1new`."""
    text = unicodedata.normalize("NFKD", heading.strip().lstrip("'").replace("′", "'"))
    text = text.replace("\u0302", "hat").replace("^", "hat").replace("∆", "δ").replace("'", "′")
    return "".join(c for c in text.lower() if c.isalnum() or c in "#′")


class Headings:
    """Short names such as `y` and `w0` mean different things, depending on the other columns."""

    def __init__(self, names: Sequence[str], data: Dataset, settings: Settings) -> None:
        self._data, self._settings = data, settings
        self._width = 0 if data.sparse else len(data.features)
        named = () if data.sparse else enumerate(data.features, 1)
        self._features = {squeezed(name) or name: j for j, name in named}
        self._lines = {} if data.binary else {name: k for k, name in enumerate(data.classes)}
        self._keys = [self._key(name) for name in names]
        words = [word for word, _ in self._keys]
        self._roles = {_ROLES.get(re.sub("(number|no|#)$", "", word) or word) for word in words}
        weights = [match for word in words if (match := _WEIGHT.fullmatch(word))]
        self._has_bias = any(match["bias"] or match["theta"] for match in weights)
        self._weight_numbers = {int(match["number"]) for match in weights if match["number"]}
        self._input_numbers = {int(m[1]) for word in words if (m := _INPUT.fullmatch(word))}

    def senses(self) -> list[list[Sense]]:
        """For each column, the likeliest first. None at all means that it was not understood."""
        return [self._senses(word, line) for word, line in self._keys]

    def _key(self, name: str) -> tuple[str, int | None]:
        """The squeezed heading, and the line of weights that it names."""
        line = 0 if self._data.binary else None
        if self._lines and name.endswith(("]", ")")):
            for bracket in re.finditer(r"[\[(]", name):
                if name[bracket.end() : -1] in self._lines:
                    name, line = name[: bracket.start()], self._lines[name[bracket.end() : -1]]
                    break
        numbered = _NUMBERED.fullmatch(name)
        if numbered and not _WEIGHT.fullmatch(squeezed(name)):  # x1 (asleep), but not w1 (new)
            name = numbered[1]
        word = squeezed(name) or name
        if not _WEIGHT.fullmatch(word) and word not in _ROLES and word not in self._features:
            named = re.fullmatch(rf"(delta|δ|)(?:weight|w)(.+?)({_BEFORE}|{_AFTER}|)", word)
            if named and named[2] in self._features:
                word = f"{named[1]}w{self._features[named[2]]}{named[3]}"
            elif "(" in name[1:] and squeezed(name.partition("(")[0]) in _ROLES:
                word = squeezed(name.partition("(")[0])
        return word, line

    def _senses(self, word: str, line: int | None) -> list[Sense]:
        role = _ROLES.get(word) or _ROLES.get(re.sub("(number|no|#)$", "", word), "")
        senses = self._of_role(role, line)
        if (weight := _WEIGHT.fullmatch(word)) and line is not None:
            senses += self._of_weight(weight, line)
        if (numbered := _INPUT.fullmatch(word)) and self._width:
            indices = self._indices(int(numbered[1]), self._input_numbers, has_bias=False)
            senses += [Sense(Kind.INPUT, nth=j) for j in indices]
        if index := self._features.get(word):
            senses.insert(0, Sense(Kind.INPUT, nth=index))
            # Beside a bias and no other weights, a feature's name may head its weight.
            if line is not None and not self._weight_numbers and (self._has_bias or not role):
                senses.append(Sense(Kind.WEIGHT, "", line, index))
        return list(dict.fromkeys(senses))

    def _of_role(self, role: str, line: int | None) -> list[Sense]:
        roles, binary = self._roles, self._data.binary
        sums = [] if line is None else [Sense(Kind.SUM, "", line)]
        if sums and self._settings.threshold:
            sums.append(Sense(Kind.SUM, "less threshold", line or 0))
        codes = [self._settings.labels, "01", "pm1"] if binary else ["index"]
        said = [Sense(Kind.PREDICTION, style) for style in ["name", *codes]]
        targets = [Sense(Kind.TARGET, style) for style in ["name", *codes]]
        rows = [Sense(Kind.ROW, nth=first) for first in (1, 0)]
        counts = ("step", "step in epoch", "update", "update in epoch", "epoch")
        counters = [Sense(Kind.COUNTER, style, 0, first) for style in counts for first in (1, 0)]
        errors = [Sense(Kind.ERROR, style) for style in (*codes, "move") if binary]
        if binary and self._weight_numbers:  # they show whether it was then subtracted
            errors.append(Sense(Kind.ERROR, "reversed"))
        wrong, updated = Sense(Kind.ERROR, "wrong"), Sense(Kind.UPDATED)
        moves = [Sense(Kind.UPDATED, "move"), Sense(Kind.DELTA, "amount")] if binary else []
        totals = [Sense(Kind.UPDATES), Sense(Kind.UPDATES, "so far")]
        says = roles & {"prediction", "output"}
        return {
            "step": counters[:-2],
            "counter": counters,
            "epoch": [Sense(Kind.EPOCH, "epoch", 0, first) for first in (1, 0)],
            "row": rows,
            "index": (rows if "row" not in roles else []) + counters,
            "sum": sums,
            "prediction": said,
            "output": sums if "prediction" in roles and "sum" not in roles else said,
            "activation": said if "sum" in roles else sums if says else sums + said,
            "target": targets,
            "y": said if "target" in roles else targets if says else targets + said,
            "t": counters if "target" in roles else targets + counters,
            "error": [*errors, wrong, totals[0]],
            "wrong": [wrong, updated, totals[0]],
            "right": [Sense(Kind.ERROR, "right")],
            "updated": [updated],
            "update": [updated, *moves, *counters[4:8]],
            "updates": totals,
        }.get(role, [])

    def _of_weight(self, match: re.Match[str], line: int) -> list[Sense]:
        kinds = {"before": Kind.BEFORE, "after": Kind.AFTER, "delta": Kind.DELTA}
        kind = next((k for when, k in kinds.items() if match[when] or match[when + "2"]), None)
        kind = kind or Kind.WEIGHT
        if match["number"]:
            indices = self._indices(int(match["number"]), self._weight_numbers, self._has_bias)
            return [Sense(kind, "", line, j) for j in indices]
        bias, threshold = Sense(kind, "", line), Sense(kind, "threshold", line)
        if match["bias"]:
            return [bias]
        return [threshold, bias] if match["theta"] == "threshold" else [bias, threshold]

    def _indices(self, number: int, numbers: set[int], has_bias: bool) -> list[int]:
        """Whether `w0` is the bias or the first feature, and whether `w3` of two is the bias."""
        width = self._width
        if 0 in numbers and width not in numbers:
            indices = [number + 1] if has_bias else [number, number + 1]
        elif 0 not in numbers and width + 1 in numbers and not has_bias:
            indices = [number if number != width + 1 else 0, number - 1]
        else:
            indices = [number]
        return [j for j in indices if j <= width and width]
