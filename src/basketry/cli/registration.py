"""How a function becomes a command: groups of options, open-ended bounds, and plain refusals."""

import errno
import inspect
import re
import sys
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any

import typer
from typer.core import TyperCommand

from basketry.cli.options import options_from, parameters_of
from basketry.cli.wording import CommandWording
from basketry.common.checks import several
from basketry.common.errors import BasketryError, wording

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

_FILES = ("files", "saved", "item_weights", "categories", "stop_words")


def register(app: typer.Typer, panel: str, function: Callable[..., None]) -> None:
    """Add a command. A parameter whose type is `Options` stands for all of those."""
    parameters = inspect.signature(function).parameters
    groups: dict[str, Any] = {
        name: one.annotation for name, one in parameters.items() if is_dataclass(one.annotation)
    }

    @wraps(function)
    def command(**typed: Any) -> None:
        def run() -> None:
            inputs = [file for name in _FILES for file in several(typed.get(name))]
            attributes = [name for name in several(typed.get("given")) if name != "none"]
            values: Any = {name: options_from(group, typed) for name, group in groups.items()}
            if "output" in values:
                values["output"].check(*inputs)
            if "reading" in values:
                values["reading"] = values["reading"].keeping(*attributes)
            function(**values, **typed)

        _refusing_plainly(run)

    spread = [
        option.replace(kind=option.KEYWORD_ONLY)
        for name, one in parameters.items()
        for option in (parameters_of(groups[name]) if name in groups else [one])
    ]
    vars(command)["__signature__"] = inspect.Signature(spread)
    command.__annotations__ = {option.name: option.annotation for option in spread}
    app.command(cls=_Command, rich_help_panel=panel)(command)


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        """Typer's help would mark each flag as <bool>, which reads as if it took a value."""
        parameters: list[Any] = super().get_params(ctx)
        for flag in (one for one in parameters if getattr(one, "is_flag", False)):
            flag.metavar = ""
        return parameters

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        declared = {name for parameter in self.params for name in parameter.opts}
        words, rewritten = iter(args), []
        for word in words:
            bound = re.fullmatch(r"--((?:min|max)-[\w-]+)(?:=(.*))?", word)
            if bound and "--bound" in declared and f"--{bound[1]}" not in declared:
                word = f"--bound={bound[1].replace('-', '_')}={bound[2] or next(words, '')}"
            rewritten.append(word)
        return super().parse_args(ctx, rewritten)


def _refusing_plainly(run: Callable[[], None]) -> None:
    token = wording.set(CommandWording())
    try:
        if sys.stdout is None:
            raise BasketryError("Standard output is closed. Redirect it to /dev/null instead.")
        run()
        sys.stdout.flush()
    except BrokenPipeError:
        raise  # Typer ends quietly on this.
    except (BasketryError, OSError, MemoryError) as error:
        from basketry.cli.terminal import printable_lines

        message = str(error) or "Out of memory. Raise the threshold, or ask for the --top few."
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            message = f"Cannot write the result: {error.strerror}."
        print(printable_lines(f"Error: {message}"), file=sys.stderr)
        raise typer.Exit(1) from error
    finally:
        wording.reset(token)
