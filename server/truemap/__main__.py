"""Runs the command line as `python -m truemap`."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the working folder first, where a repository's `json.py` would stand in for ours.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]
    from truemap.cli.main import script

    raise SystemExit(script())
