import subprocess
import sys


def packet_and_modules(repo):
    words = [sys.executable, "-X", "importtime", "-m", "truemap", "-C", repo.root]
    done = subprocess.run([*words, "context", "lend"], capture_output=True, text=True, check=True)
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_a_packet_loads_pydantic_only_to_read_a_note(repo):
    repo.write("--- pool.py\ndef lend():\n    return 1\n").run("index")
    packet, loaded = packet_and_modules(repo)
    assert "pool.py" in packet and "truemap_graph.packets.cut" in loaded
    assert "pydantic" not in loaded

    repo.note("pool.py::lend", text="It never waits.")
    packet, loaded = packet_and_modules(repo)
    assert "It never waits." in packet and "pydantic" in loaded
