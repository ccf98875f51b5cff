"""Runs chDB as a ClickHouse server, with the config.xml of the working directory."""

import os
import sys
import threading


def exit_with_parent():
    sys.stdin.buffer.read()
    os._exit(0)


# Ctrl-C must reach only the parent, which stops its stages before it lets the engine go.
os.setsid()
os.environ["TZ"] = "UTC"
threading.Thread(target=exit_with_parent, daemon=True).start()
sys.path.insert(0, sys.argv[1])
import chdb  # noqa: E402

# Only this private function can open the listeners, and they stay open while its query runs.
result = chdb._chdb.query(
    "SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP;"
    " SELECT count() FROM numbers(1e12) WHERE sleepEachRow(1) SETTINGS max_block_size = 1",
    "TabSeparated",
)
sys.exit(result.error_message())
