"""The entry point. Child processes import it too, so it imports next to nothing."""

import multiprocessing
import sys


def main() -> None:
    multiprocessing.freeze_support()
    from app.cli.root import execute

    sys.exit(execute(sys.argv[1:]))


if __name__ == "__main__":
    main()
