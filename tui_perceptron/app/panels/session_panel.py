from ...render.lines import Line
from ..navigator import Navigator
from ..session import Session
from .panel import Scrolling


class SessionPanel(Scrolling):
    """A panel that follows the tracer's cursor."""

    def __init__(self, navigator: Navigator) -> None:
        super().__init__()
        self.navigator = navigator

    @property
    def session(self) -> Session:
        return self.navigator.session


class ForeseenPanel(SessionPanel):
    """A panel that can draw the next step while the app waits for the key."""

    _foreseen: tuple[object, list[Line]] = None, []

    def lines_for(self, session: Session, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def foresee(self, ahead: Session) -> None:
        if self.display and self.size and not self.top:
            self._foreseen = self._case(ahead), self.lines_for(ahead, *self.size)
            for line in self.strips_of(self._foreseen[1]):
                line.render(self.app.console)  # both steps cache their work

    def draw(self, width: int, height: int) -> list[Line]:
        case, lines = self._foreseen
        return (
            lines
            if case == self._case(self.session)
            else self.lines_for(self.session, width, height)
        )

    def _case(self, session: Session) -> object:
        return (
            session.scene,
            session.cursor,
            session.horizon,
            session.view,
            session.pair,
            self.size,
            self.top,
        )


def after(step: int) -> str:
    return f"after step {step:,}" if step else "at the start"
