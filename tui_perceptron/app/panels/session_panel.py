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


def after(step: int) -> str:
    return f"after step {step:,}" if step else "at the start"
