"""A new note is told how often its anchor would have alarmed, and what would be quieter."""

import pytest

from truemap.features.review.alarm_rates import alarm_rates
from truemap.workspace.workspace import Workspace
from truemap_graph.refs import Ref

POOL = """
--- db/pool.py
class Pool:
    def acquire(self, timeout):
        free = self.idle.pop()
        return free.open(timeout)

    def release(self, connection):
        self.idle.append(connection)

    def size(self):
        return 1
--- db/notes.txt
One.
"""
CLASS = "db/pool.py::Pool"


@pytest.fixture
def busy(repo):
    """Five commits after the first: three change the class, and one of those `acquire`."""
    repo.write(POOL).commit()
    for path, old, new in [
        ("db/pool.py", "return 1", "return 2"),
        ("db/pool.py", "pop()", "pop(0)"),
        ("db/pool.py", "pop(0)", "pop( 0 )  # The oldest."),
        ("db/pool.py", "size(self)", "size(self, deep)"),
        ("db/notes.txt", "One", "Two"),
    ]:
        repo.replace(path, old, new)
        repo.commit()
    return repo


def add(repo, ref, text="It must hold."):
    return repo.json("note", "add", ref, "--kind", "invariant", "--text", text)["anchor_advice"]


def counts(rate):
    return rate["ref"], rate["watch"], rate["alarms"], rate["commits"]


def test_a_class_is_offered_the_member_that_its_note_names_and_a_lighter_watch(busy):
    [advice] = add(busy, CLASS, "Acquire never waits.")
    assert counts(advice["rate"]) == (CLASS, "code", 3, 5)
    assert list(map(counts, advice["alternatives"])) == [
        (f"{CLASS}.acquire", "code", 1, 5),
        (CLASS, "signature", 1, 5),
    ]


def test_the_text_says_the_period_and_how_to_switch(busy):
    flags = ("--kind", "invariant", "--text", "`release` is safe.", "--accept")
    out = busy.run("note", "add", "db/", *flags).out
    today = busy.git("log", "-1", "--skip=4", "--format=%cs")
    assert f"db/ would have gone stale in 4 of the last 5 commits (since {today})" in out
    assert f"Narrower anchor: {CLASS}.release, stale in 0 of those commits." in out
    assert "To use one: truemap note revise" in out


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Call pool.release() once.", ["Pool.release"]),
        ("The size is kept by `Pool.acquire`.", ["Pool.acquire"]),
        ("Other.release is not ours.", []),
        ("Nothing is named here.", []),
    ],
)
def test_which_words_name_a_member(repo, text, named):
    repo.write(POOL)
    offered = [each["ref"] for a in add(repo, "db/pool.py", text) for each in a["alternatives"]]
    assert offered == [f"db/pool.py::{name}" for name in named]


def test_a_period_starts_when_the_code_was_added(busy):
    busy.replace("db/pool.py", "def release", "def give_back")
    busy.commit()
    busy.commit()
    busy.replace("db/pool.py", "def size", "def length")
    refs = [Ref("db/pool.py", "Pool.give_back"), Ref("db/pool.py", "Pool.length"), Ref("db/")]
    rates = Workspace(busy.root).query(alarm_rates, [(ref, "code") for ref in refs])
    assert [(each.alarms, each.commits) for each in rates] == [(0, 1), (0, 0), (5, 7)]


def test_nothing_is_claimed_without_history(busy, tmp_path):
    busy.git("clone", "--quiet", "--depth=1", busy.root.as_uri(), str(tmp_path / "shallow"))
    assert add(type(busy)(tmp_path / "shallow"), CLASS) == []
    assert add(type(busy)(tmp_path / "no git").write(POOL), CLASS) == []


def test_a_long_history_is_cut_short_and_says_so(repo):
    for number in range(6):
        repo.write(f"--- big.py\nX = {number}\n# {'padding ' * 1500}\n").commit()
    [rate] = Workspace(repo.root).query(alarm_rates, [(Ref("big.py", "X"), "code")], 0)
    assert 0 < rate.alarms == rate.commits < 5


@pytest.mark.parametrize(
    ("name", "edit", "alarms"),
    [
        ("A", ("a.py", "total", "result"), 0),
        ("A.pick", ("a.py", "(self, x)", "(self, x: int)"), 0),
        ("A", ("a.py", "from random", "from secrets"), 1),
        ("A", ("base.py", "id = 0", "id = 0\n    password = ''"), 1),
        ("A", ("base.py", "return 1", "return 2"), 0),
        (
            "A",
            ("a.py", "from base import Base, one", "from base import Base\nfrom b import one"),
            0,
        ),
    ],
    ids=["local", "annotation", "import", "base's field", "dependency", "same code, other import"],
)
def test_an_alarm_is_what_check_fails_on(repo, name, edit, alarms):
    repo.write("""
        --- a.py
        from random import choice
        from base import Base, one
        class A(Base):
            def pick(self, x):
                total = choice(x) + one()
                return total
        --- b.py
        from base import one
        --- base.py
        class Base:
            id = 0
        def one():
            return 1
    """).note(f"a.py::{name}")
    repo.commit()
    repo.replace(*edit)
    repo.commit()
    [rate] = Workspace(repo.root).query(alarm_rates, [(Ref("a.py", name), "code")])
    assert rate.alarms == repo.run("check").status == alarms
