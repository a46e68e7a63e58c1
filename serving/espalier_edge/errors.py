"""The one error that a user can mend, and how a command reports it."""

import sys
from collections.abc import Callable

BAD_INPUT_STATUS = 2


class InputError(Exception):
    """Bad input or settings. The message names the file or setting, the fault and the remedy."""


def run_command[Result](command: Callable[[], Result]) -> Result:
    """Run a command line, turning an `InputError` into its message and exit status 2."""
    try:
        return command()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(BAD_INPUT_STATUS) from None
