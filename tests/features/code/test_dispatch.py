"""Calls through interfaces. In overrides.txt, a `//>` or `#>` comment lists all that the method on
its line overrides, and a method without one overrides nothing."""

import re
from pathlib import Path

from truemap.features.code.dispatch import dispatched_edges, hierarchy_of
from truemap.features.code.missing_callers import why_callers_may_be_missing
from truemap.features.code.ranking import corpus_of
from truemap.features.explain.neighbours import neighbours_of
from truemap.features.notes.code_search import bodies_of, overrides_of
from truemap.workspace.workspace import Workspace
from truemap_graph.refs import Ref
from truemap_graph.search.bm25 import Bm25Scorer
from truemap_graph.search.edge_votes import along_edges
from truemap_graph.search.passage_signals import passages_of

SAMPLE = Path(__file__).with_name("overrides.txt").read_text("utf-8")
PURE_VIRTUAL = Ref("ui/widget.hpp", "Widget.draw")
"""A note finds the body of what overrides it in a later step, from the prototype."""
DISPATCHED_CALLERS = {
    "disk/save.go::Disk.Save": ["Flush"],
    "disk/disk.go::base.Load": ["Flush"],
    "shapes.py::Cube.area": ["Shape.describe", "measure"],
    "shapes.py::Bucket.put": ["measure"],
    "src/plain.rs::String.encode": ["by_object", "by_bound"],
    "web/cache.ts::Logged.read": ["lookUp"],
    "jvm/Job.java::Worker.run": ["Scheduler.tick"],
    "jvm/Greeter.kt::Polite.greet": ["welcome"],
    "net/Mail.cs::Relay.Send": ["Signup.Finish"],
    "ui/button.cpp::Button.draw": ["paint"],
    "board/drivers/uart/tx.c::put": ["main"],
    "php/Log.php::Buffered.write": ["report"],
    "lib/animal.rb::Dog.sound": ["Animal.speak"],
}


def marked_overrides(repo, index):
    marked = {}
    for file in index.files():
        lines = repo.read(file.path).split("\n")
        for each in index.symbols(file.path):
            if mark := re.search(r"(?://|#)> (.*)", lines[each.name_line - 1]):
                marked[Ref(file.path, each.name)] = mark[1].split()
    return marked


def test_overrides_and_dispatched_calls_in_every_language(repo):
    repo.write(SAMPLE)
    snapshot = Workspace(repo.root).indexed_snapshot()
    index = snapshot.index
    hierarchy = hierarchy_of(index)
    refs = {
        Ref(file.path, each.name) for file in index.files() for each in index.symbols(file.path)
    }
    found = {ref: [each.name for each in hierarchy.overridden(ref)] for ref in refs}
    assert {ref: names for ref, names in found.items() if names} == marked_overrides(repo, index)

    upwards = {(ref, declared) for ref in refs for declared in hierarchy.overridden(ref)}
    assert upwards == {(method, ref) for ref in refs for method in hierarchy.overriding(ref)}

    # Notes find the same by searching, with no index.
    searched = {(method, ref) for ref in refs for method in overrides_of(snapshot.files, ref)}
    prototype = Ref("board/include/hal.h", "put")
    searched |= {(body, prototype) for body in bodies_of(snapshot.files, prototype)}
    assert searched == upwards - {(Ref("ui/button.cpp", "Button.draw"), PURE_VIRTUAL)}

    around_prototype = neighbours_of(index, prototype)
    assert (len(around_prototype["overridden_by"]), around_prototype["subtypes"]) == (2, ())

    assert {
        text: [edge.source.name for edge, _ in dispatched_edges(index, Ref(*text.split("::")))]
        for text in DISPATCHED_CALLERS
    } == DISPATCHED_CALLERS

    scorer = Bm25Scorer(corpus_of(index), "source")
    voters, candidates = {Ref("web/cache.ts", "lookUp"): 1}, passages_of(scorer, scorer.files)
    votes = along_edges(scorer, voters, candidates)
    by_name = {target.name: vote for (_, target), vote in votes.items()}
    assert by_name["Memory.read"] == by_name["Cache.read"] / 3


def test_explain_and_impact_follow_an_interface_and_edits_to_it(repo):
    repo.write(SAMPLE[: SAMPLE.index("--- Cargo.toml")])
    found = repo.json("explain", "Disk.Save")
    assert [each["ref"] for each in found["overrides"]] == ["keep/keep.go::Saver.Save"]
    assert [(each["ref"], each["line"], each["via"]) for each in found["callers"]] == [
        ("keep/keep.go::Flush", 15, "keep/keep.go::Saver.Save")
    ]
    assert "keep/keep.go::Flush (line 15, via Saver.Save)" in repo.run("explain", "Disk.Save").out
    assert [each["ref"] for each in repo.json("explain", "Store")["subtypes"]] == [
        "disk/disk.go::Disk"
    ]
    found = repo.json("explain", "Bucket.put")
    assert [each["ref"] for each in found["impact"]["dependents"]] == ["shapes.py::measure"]
    assert [each["tests"] for each in found["tests"]] == [["test_measure"]]
    assert [
        (e["ref"], e["kind"]) for e in repo.json("explain", "Sink.put")["impact"]["dependents"]
    ] == [
        ("shapes.py::measure", "calls"),
        ("shapes.py::Bucket.put", "overrides"),
    ]

    # The alias is in neither the type's file nor the interface's.
    repo.replace("blob/blob.go", "Blob = keep.Blob", "Blob keep.Blob")
    updated = repo.json("explain", "Disk.Save")
    assert (updated["overrides"], updated["callers"]) == ([], [])
    repo.run("index", "--rebuild")
    assert repo.json("explain", "Disk.Save") == updated


DOUBTS = {
    "app.py::Job.run": "`run` is called on receivers of unknown type, at app.py:10",
    "app.py::Job.__eq__": "calls `__eq__` without naming it",
    "app.py::Encoder.default": "it may override a method of `JSONEncoder`",
    "app.py::run": "No caller is known",
    "app.go::Page.ServeHTTP": "it implements `net/http.Handler`",
    "lib.rs::Id.fmt": "it implements `Display`",
    "lib.rs::Id.unused": "No caller is known",
    "Task.java::Task.run": "it may override a method of `Runnable`",
    "Task.java::Task.rest": "on receivers of unknown type, at Task.java:4",
    "Task.java::Task.each": "No caller is known",
    "tool.c::unused": "macros, generated code",
}


def test_a_folder_too_large_for_dispatched_calls_says_so(repo, monkeypatch):
    repo.write(SAMPLE[: SAMPLE.index("--- Cargo.toml")])
    assert repo.json("explain", "disk/")["impact"]["warnings"] == []
    monkeypatch.setattr("truemap.features.code.dispatch._MOST_FILES", 0)
    [warning] = repo.json("explain", "disk/")["impact"]["warnings"]
    assert "disk/ through an interface are left out" in warning


def test_missing_callers_are_admitted_and_impl_blocks_define_nothing(repo):
    repo.write("""
        --- app.py
        import json
        class Job:
            def run(self): ...
            def stop(self): ...
            def __eq__(self, other): ...
        class Encoder(json.JSONEncoder):
            def default(self, value): ...
        def run(): ...
        def first(thing, job: Job):
            thing.run()
            job.stop()
            job.stop()
        def second():
            Job().stop()
        --- app.go
        package app
        import "net/http"
        type Page struct{}
        func (Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
        --- lib.rs
        impl std::fmt::Display for Id { fn fmt(&self) {} }
        impl Id { fn unused(&self) {} }
        pub struct Id;
        impl Named for String {}
        --- more.rs
        impl Clone for Id {}
        impl Shown for String {}
        pub fn other() {}
        --- Task.java
        class Task implements Runnable {
          @Override public void run() {}
          void rest() {}
          void each(Outside all) { all.forEach(task -> task.rest()); }
        }
        --- tool.c
        void unused(void) {}
    """)
    snapshot = Workspace(repo.root).indexed_snapshot()
    for text, wanted in DOUBTS.items():
        said = why_callers_may_be_missing(snapshot, Ref(*text.split("::")), has_dependents=False)
        assert wanted in " ".join(said), text
    assert "app.py:10" in repo.json("explain", "Job.run")["warnings"][0]
    assert "app.py:10" in repo.run("explain", "Job.run").out

    found = repo.json("explain", "Job.stop", "--limit", "1")
    assert [(each["ref"], each["lines"]) for each in found["callers"]] == [
        ("app.py::first", [11, 12])
    ]
    assert (found["left_out"], found["warnings"]) == ({"callers": 1}, [])
    text = repo.run("explain", "Job.stop", "--limit", "1").out
    assert "Called by (2)\n  app.py::first (lines 11, 12)\n  and 1 more (raise --limit)" in text

    found = repo.json("explain", "Id")
    assert (found["ref"], found["kind"]) == ("lib.rs::Id", "struct")
    assert repo.json("explain", "more.rs")["summary"]["public_names"] == ["other"]
    assert "but is defined elsewhere" in repo.run("explain", "String").err
