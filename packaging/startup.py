"""Runs in a frozen build before Hushmark does."""

import os
import sys

if sys.platform == "linux":
    # The launcher points this at the build's libraries. A file manager or browser that Hushmark
    # starts must not load those, and Hushmark's own children set it again for themselves.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    if not os.environ["LD_LIBRARY_PATH"]:
        del os.environ["LD_LIBRARY_PATH"]
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
