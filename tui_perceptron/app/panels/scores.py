from ...render.lines import Line, framed, inset
from ...render.screen.scores import scores
from ..session import Session
from .session_panel import ForeseenPanel, after


class ScoresPanel(ForeseenPanel):
    """The classification report and the confusion matrix, for training and test rows."""

    _drawn: tuple[object, int, list[Line]] = None, 0, []

    def lines_for(self, session: Session, width: int, height: int) -> list[Line]:
        if not (scene := session.scene):
            return framed("Scores", [], width, height)
        if self._drawn[0] is not scene.reports or self._drawn[1] != width:
            self._drawn = scene.reports, width, inset(scores(scene, width - 4))
        body, more = self.window(self._drawn[2], height - 2)
        variant = scene.run.settings.variant
        whose = "" if variant == "plain" else f" of the {variant} weights"
        return framed(f"Scores{whose} {after(scene.step)}", body, width, height, more)
