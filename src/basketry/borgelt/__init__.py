"""The `apriori` command: a drop-in for Christian Borgelt's classic program."""

import os
import sys

from basketry.borgelt.arguments import parse
from basketry.borgelt.usage import text_asked_for
from basketry.common.errors import BasketryError, TooManyResults
from basketry.common.process import prepare_process


def main() -> int:
    prepare_process()
    status = run(sys.argv[1:])
    if status:  # Python would try once more to flush a broken output, and complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return status


def run(arguments: list[str]) -> int:
    """Run the command, and return its exit status."""
    try:
        settings = parse(arguments)
        if text := text_asked_for(settings):
            print(text, flush=True)
            return 0
        from basketry.borgelt.job import carry_out  # Loads the libraries, which takes a while.

        for message in carry_out(settings):
            _say(message)
    except (TooManyResults, MemoryError):
        _say("There are too many results for this machine. Raise -s or lower -n.")
    except BasketryError as error:
        _say(str(error))
    except OSError as error:
        _say(f"Cannot write the results: {error.strerror or error}.")
    except KeyboardInterrupt:
        _say("Interrupted.")
        return 130
    else:
        return 0
    return 1


def _say(message: str) -> None:
    visible = (letter if letter.isprintable() else repr(letter)[1:-1] for letter in message)
    print(f"apriori: {''.join(visible)}", file=sys.stderr)
