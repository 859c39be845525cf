"""A progress bar for long work. It shows only on a terminal or in a notebook."""

import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 1.0


def has_audience() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class ProgressBar:
    """Appears once the work has taken a second, unless another shows. It leaves nothing behind."""

    _showing: "ProgressBar | None" = None

    def __init__(self, label: str, wanted: bool = True) -> None:
        self._label = label
        self._due = time.monotonic() + QUIET_SECONDS if wanted else float("inf")
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.stop()
            ProgressBar._showing = None

    def update(self, share: float) -> None:
        """Show that `share` of the work, from 0 to 1, is done."""
        if not ProgressBar._showing and time.monotonic() >= self._due and has_audience():
            self._bar, ProgressBar._showing = self._start(), self
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=share)

    def _start(self) -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

        bar = Progress(
            "{task.description}",
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        bar.add_task(self._label, total=1.0)
        bar.tasks[0].start_time = bar.get_time() - (time.monotonic() - self._due + QUIET_SECONDS)
        bar.start()
        return bar
