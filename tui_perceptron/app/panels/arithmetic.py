from ...render.cells import count, safe
from ...render.digits import weights_in_words
from ...render.explain import ROOMY, Explanation, Step
from ...render.lines import Line, framed, inset, wrap
from ..ascii import key_name
from ..session import Session
from .session_panel import ForeseenPanel


class ArithmeticPanel(ForeseenPanel):
    """This step's sum, decision and update, with the real numbers."""

    def lines_for(self, session: Session, width: int, height: int) -> list[Line]:
        if not session.cursor:
            return framed("Before step 1", inset(self._start(width - 4)), width, height)
        step = Step(session.run, session.cursor)
        for terms in (ROOMY, 6, 5, 4, 3, 2):
            groups = _groups(step.explain(terms), width - 4)
            if sum(map(len, groups)) <= height - 2:
                break
        airy = sum(map(len, groups)) + len(groups) - 1 <= height - 2
        body, more = self.window(
            [line for g in groups for line in g + [[]] * airy][: -1 if airy else None], height - 2
        )
        return framed(
            f"Step {session.cursor:,}: row {step.row + 1:,}", inset(body), width, height, more
        )

    def _start(self, width: int) -> list[Line]:
        run, data = self.session.run, self.session.run.data
        sizes = f"{count(len(data.train), 'row')} of {count(len(data.features), 'feature')}"
        if data.binary:
            sizes += f". The positive class is {safe(data.classes[data.positive])}."
        else:
            sizes += f" in {len(data.classes)} classes."
        if data.binary and not data.sparse:
            start = f"It starts at {weights_in_words(run.model_at(0))}."
        else:
            start = "All weights start at 0." if run.settings.init == "zeros" else ""
        prompt = [
            ("Press ", ""),
            (key_name(self.app, "→"), "key"),
            (" to take the first step.", ""),
        ]
        return [*wrap([(f"{sizes} {start}", "heading")], width), [], *wrap(prompt, width)]


def _groups(explanation: Explanation, width: int) -> list[list[Line]]:
    def with_result(text: str, role: str) -> list[Line]:
        work, equals, result = text.rpartition("= ")
        # No-break spaces keep a result on one line where it fits.
        kept = (
            (equals + result).replace(" ", "\xa0") if len(result) < width - 4 else equals + result
        )
        line = [(work, ""), (kept, role)] if equals else [(text, "")]
        return [[(t.replace("\xa0", " "), r) for t, r in part] for part in wrap(line, width, 2)]

    first, *rest = explanation.update
    update = with_result(first, "accent bold")
    for text in rest:
        update += with_result("  " + text if text.startswith("=") else text, "accent bold")
    decision = wrap([(explanation.decision, "good" if explanation.right else "bad")], width)
    return [with_result(explanation.sum, "bold"), decision, update]
