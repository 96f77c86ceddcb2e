"""The 20 newsgroups (Ken Lang; split by date by Jason Rennie), downloaded once."""

import logging
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import InputError
from ..wording import Progress, quietly

URL = "https://ndownloader.figshare.com/files/5975967"
SHA256 = "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610"
FILE = "20news-bydate.tar.gz"
TIMEOUT = 3, 20  # seconds to connect, and of silence after that
GROUPS = (
    "alt.atheism",
    "comp.graphics",
    "comp.os.ms-windows.misc",
    "comp.sys.ibm.pc.hardware",
    "comp.sys.mac.hardware",
    "comp.windows.x",
    "misc.forsale",
    "rec.autos",
    "rec.motorcycles",
    "rec.sport.baseball",
    "rec.sport.hockey",
    "sci.crypt",
    "sci.electronics",
    "sci.med",
    "sci.space",
    "soc.religion.christian",
    "talk.politics.guns",
    "talk.politics.mideast",
    "talk.politics.misc",
    "talk.religion.misc",
)
_LOCAL_COPY = (
    f"With a local copy, give its path instead: tui-perceptron {FILE} "
    "--classes rec.autos,rec.sport.baseball,rec.sport.hockey --strip headers,footers,quotes"
)


@dataclass
class _Bar:
    """Progress in the form that pooch expects."""

    show: Progress
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        share = min(1, self.done / self.total) if self.total else None
        self.show("Downloading the 20 newsgroups", share)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass


def fetch(progress: Progress = quietly) -> Path:
    """The archive in the user's cache, downloaded first if it is missing or damaged."""
    import pooch

    pooch.get_logger().setLevel(logging.ERROR)
    cache = pooch.os_cache("tui-perceptron")
    download = pooch.HTTPDownloader(_Bar(progress), chunk_size=1 << 16, timeout=TIMEOUT)
    try:
        return Path(pooch.retrieve(URL, f"sha256:{SHA256}", FILE, cache, downloader=download))
    except OSError as error:  # the errors of requests are among these, and have no strerror
        cause = f"{cache}: {error.strerror}" if error.strerror else f"{URL} is out of reach"
    except ValueError:
        cause = f"what came from {URL} has the wrong checksum"
    raise InputError(f"Cannot download the 20 newsgroups: {cause}.\n{_LOCAL_COPY}")
