import io
import sys

import pytest

from basketry.common import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "wanted", "quiet", "is_shown"),
    [
        (Terminal, True, 0, True),
        (Terminal, False, 0, False),
        (Terminal, True, 1000, False),
        (io.StringIO, True, 0, False),
    ],
)
def test_a_bar_shows_only_for_long_work_on_a_terminal(monkeypatch, stream, wanted, quiet, is_shown):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet)
    with progress.ProgressBar("Searching", wanted) as bar:
        bar.update(0.5)
    assert ("Searching" in sys.stderr.getvalue()) == is_shown
    assert bool(sys.stderr.getvalue()) == is_shown
