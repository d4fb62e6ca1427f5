"""Gets packets from another installed Truemap, such as the last release, to compare with."""

import json
import os
import subprocess
from hashlib import sha256
from tempfile import TemporaryDirectory

from truemap_graph.documents.packet import Packet

from .scores import answer_of


class Release:
    """Runs `truemap context` at its default budget. It keeps one project's cache at a time."""

    def __init__(self, program, saved=None):
        """With the folder `saved`, each packet is written there, and read back by later runs."""
        self._program, self._saved = program, saved
        self._project = self._scratch = None

    def answer(self, task, root):
        return answer_of(Packet.model_validate(json.loads(self._packet(task, root))))

    def _packet(self, task, root):
        if not self._saved:
            return self._run(task, root)
        path = self._saved / f"{task.tree}-{sha256(task.query.encode()).hexdigest()[:12]}.json"
        if not path.exists():
            self._saved.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self._run(task, root))
        return path.read_bytes()

    def _run(self, task, root):
        if task.project != self._project:
            if self._scratch:
                self._scratch.cleanup()
            self._project, self._scratch = task.project, TemporaryDirectory()
        folders = {
            f"TRUEMAP_{each}_DIR": os.path.join(self._scratch.name, each)
            for each in ("CACHE", "DATA", "CONFIG")
        }
        command = [self._program, "context", "-", "--json", "-C", root]
        # PYTHONPATH could make the other program import this checkout.
        environment = os.environ | folders | {"PYTHONPATH": ""}
        run = subprocess.run(
            command, input=task.query.encode(), env=environment, capture_output=True, check=False
        )
        if run.returncode:
            raise SystemExit(f"{self._program} failed in {root}: {run.stderr.decode()}")
        return run.stdout
