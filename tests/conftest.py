import os
import shlex

import pytest
from hypothesis import HealthCheck, settings

from tui_perceptron.cli import main
from tui_perceptron.data.texts import newsgroups

os.environ["TEXTUAL_COLOR_SYSTEM"] = "truecolor"
os.environ["TEXTUAL_FPS"] = "500"  # tests press keys faster than 60 a second

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """Each test writes to a folder of its own, in colour, and can download nothing."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(newsgroups, "URL", "http://127.0.0.1:1/nothing-listens-here")
    monkeypatch.setattr(newsgroups, "FILE", "never-cached-20news-bydate.tar.gz")


@pytest.fixture
def call(capsys):
    """Runs a command line, and gives its exit status, output and errors."""

    def call(line):
        with pytest.raises(SystemExit) as stopped:
            main(shlex.split(line) if isinstance(line, str) else line)
        return stopped.value.code, *capsys.readouterr()

    return call
