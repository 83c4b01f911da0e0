"""The engine: it finds personal data and secrets, replaces them, and keeps the record."""

import os

# These libraries call home unless they are told not to before they load. Every way into the engine
# comes through here, and child processes inherit the setting.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
