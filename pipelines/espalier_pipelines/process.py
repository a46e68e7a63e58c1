"""What a command, a stage or a pod sets before it works."""

import gc
import signal


def prepare_process() -> None:
    # Being told to stop unwinds as Ctrl-C does, so that no stage is left running and no file half written.
    # SIGINT too, which passes that on to the stages: a script's background job starts with it ignored.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.default_int_handler)
    # The libraries make millions of lasting objects. Searching them for garbage at the usual rate takes seconds.
    gc.set_threshold(100_000)
