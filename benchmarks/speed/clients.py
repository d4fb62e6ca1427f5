"""The least that an editor and an agent must do to drive the servers, so that the client takes
almost none of the processors' time. Each starts its server, and ends it on leaving a `with`."""

import json
import subprocess
import threading
import time
from itertools import count
from queue import SimpleQueue

import psutil

from .processes import Family


class _Client:
    def __init__(self, command, root, env):
        self.root, self.launched = root, time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, cwd=root, env=env, **pipes)
        self.family = Family(self.process.pid)
        self._ids, self._messages = count(1), SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.family.stop_watching()
        workers = self.family.parent.children(recursive=True)
        self.process.stdin.close()
        self.process.wait()
        psutil.wait_procs(workers, timeout=10)

    def age(self):
        return time.perf_counter() - self.launched

    def notify(self, method, **params):
        self._write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def request(self, method, **params):
        id = next(self._ids)
        message = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
        self._write(json.dumps(message).encode())
        answer = self.wait_for(lambda each: each.get("id") == id and "method" not in each)
        assert "error" not in answer, answer
        return answer["result"]

    def wait_for(self, is_wanted):
        """The first message that is wanted. Those before it are dropped."""
        while message := self._messages.get():
            if is_wanted(message):
                return message
        raise SystemExit(f"{self.process.args} ended early")

    def _listen(self):
        while body := self._read():
            self._messages.put(json.loads(body))
        self._messages.put(None)


class Editor(_Client):
    """It opens one file, is pushed its diagnostics, and leaves watching the disk to the server."""

    def __init__(self, program, root, env, path):
        super().__init__([program, "lsp", "--stdio"], root, env)
        self.file, self._version = root / path, 1
        capabilities = {"experimental": {"truemapStatus": True}}
        self.request("initialize", processId=None, rootUri=root.as_uri(), capabilities=capabilities)
        self.notify("initialized")
        document = self._document(languageId="text", text=self.file.read_text())
        self.notify("textDocument/didOpen", textDocument=document)

    def packet(self, task):
        return self.request("truemap/context", uri=self.root.as_uri(), task=task)

    def wait_for_index(self):
        self.wait_for(lambda message: message.get("params", {}).get("state") == "ready")

    def append(self, text):
        """Edit the buffer, and wait for its diagnostics."""
        self._version += 1
        self._text = self.file.read_text() + text
        changes = [{"text": self._text}]
        self.notify("textDocument/didChange", textDocument=self._document(), contentChanges=changes)
        self.wait_for(lambda message: message.get("params", {}).get("version") == self._version)

    def save(self):
        self.file.write_text(self._text)
        self.notify("textDocument/didSave", textDocument={"uri": self.file.as_uri()})

    def wait_for_rest(self):
        before = -1
        while self.family.cpu_seconds() - before > 0.02:
            before = self.family.cpu_seconds()
            time.sleep(2)

    def _document(self, **fields):
        return {"uri": self.file.as_uri(), "version": self._version, **fields}

    def _write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _read(self):
        length = 0
        while header := self.process.stdout.readline().strip():
            name, _, value = header.partition(b":")
            length = int(value) if name == b"Content-Length" else length
        return self.process.stdout.read(length)


class Agent(_Client):
    def __init__(self, program, root, env):
        super().__init__([program, "mcp"], root, env)
        about = {"name": "benchmark", "version": "1"}
        self.request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=about)
        self.notify("notifications/initialized")
        self.request("tools/list")

    def packet(self, task):
        """Asks again for as long as the server says that it is still indexing."""
        while True:
            result = self.request("tools/call", name="context", arguments={"task": task})
            if "still being built" not in result["content"][0]["text"][:200]:
                return result["structuredContent"]

    def _write(self, body):
        self.process.stdin.write(body + b"\n")
        self.process.stdin.flush()

    def _read(self):
        return self.process.stdout.readline()
