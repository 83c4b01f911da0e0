"""The entry point. Child processes import it too, so it imports next to nothing."""

import io
import multiprocessing
import os
import sys


def main() -> None:
    prepare_streams()
    multiprocessing.freeze_support()
    try:
        from app.cli.root import execute

        sys.exit(execute(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Cancelled.")


def prepare_streams() -> None:
    """On Windows a program without a console has none, and a pipe gets a legacy code page."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
        elif sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


if __name__ == "__main__":
    main()
