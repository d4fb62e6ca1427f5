import pytest

from truemap.features.context import word_search

ACQUIRE = "src/shop/db/pool.py::Pool.acquire"


def refs(repo, *arguments):
    return [hit["ref"] for hit in repo.json("search", *arguments)["hits"]]


def test_a_hit_has_a_ref_and_numbered_lines(shop):
    out = shop.run("search", "TimeoutError").out
    assert out.startswith(f"{ACQUIRE} (method, lines 11-15)\n    11  def acquire(")
    assert "    14          raise TimeoutError(timeout)\n" in out


def test_code_docs_and_notes_are_searched_and_filtered(shop):
    note = f"note:{shop.note(ACQUIRE, text='Pooled connections are never shared.')}"
    everything = refs(shop, "pooled connections")
    assert everything[0] == note
    assert {"README.md#pooling", ACQUIRE} <= set(everything)
    assert refs(shop, "pooled connections", "--kind", "note") == [note]
    assert refs(shop, "pooled connections", "--kind", "docs") == ["README.md#pooling"]
    assert refs(shop, "pooled connections", "--path", "README.md") == ["README.md#pooling"]
    assert refs(shop, "pool", "--kind", "class", "--path", "./src") == ["src/shop/db/pool.py::Pool"]
    shop.replace("src/shop/db/pool.py", "timeout=5", "timeout=6")
    assert f"stale invariant on {ACQUIRE}" in shop.run("search", "never shared").out


def test_a_limit_says_that_there_is_more(shop):
    found = shop.json("search", "pool", "--limit", "1")
    assert (len(found["hits"]), found["more"]) == (1, True)
    assert not shop.json("search", "pool", "--limit", "100")["more"]


def test_any_text_is_only_text_and_sealed_files_stay_shut(shop):
    shop.write("--- .env\nhunter2\n--- a.txt\nalarm \x1b[31m\n")
    assert shop.run("search", 'hunter2 "NEAR* 空').out == "Nothing matches.\n"
    assert "alarm \\x1b[31m" in shop.run("search", "alarm").out


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([" "], "empty"),
        (["pool", "--kind", "klass"], "class"),
        (["pool", "--path", "src/shop/bd/"], "src/shop/bd"),
        (["pool", "--limit", "0"], "at least 1"),
    ],
)
def test_a_mistake_is_named(shop, arguments, complaint):
    run = shop.run("search", *arguments)
    assert (run.status, complaint in run.err) == (2, True)


def test_exact_names_prefixes_and_nearest_words(repo, monkeypatch):
    repo.write("""
--- src/routing.rs
pub enum AllowHeader { None }
impl AllowHeader { fn merge(self) {} }
pub struct Request {}
impl Request {
    /// The header map, with a header for each header line.
    pub fn headers(&self) {}
}
--- src/login.js
export function authenticateUser() {} // Checks the passphrase.
export const $ = 1;
export class Q { run() {} }
--- tests/login.test.js
function run() { run(); run(); }
""")
    first = {
        "Allow header": "src/routing.rs::AllowHeader",
        "allow_header": "src/routing.rs::AllowHeader",
        "Request::headers()": "src/routing.rs::Request.headers",
        "run": "src/login.js::Q.run",
        "Q": "src/login.js::Q",
        "class Q": "src/login.js::Q",
        "$": "src/login.js::$",
        "auth": "src/login.js::authenticateUser",
        "authentica": "src/login.js::authenticateUser",
        "authenticateus": "src/login.js::authenticateUser",
        "passph": "src/login.js::authenticateUser",
    }
    assert {text: refs(repo, text)[0] for text in first} == first
    assert refs(repo, "run", "--kind", "test") == ["tests/login.test.js::run"]
    assert repo.json("search", "rekuest pasphrase")["nearest"] == ["Request", "passphrase"]
    assert "Nearest words: Request" in repo.run("search", "rekuest").out
    assert not repo.json("search", "request", "--path", "tests")["nearest"]
    assert "only as a definition's name" in repo.run("search", "z").err

    monkeypatch.setattr(word_search, "_MOST_LISTED_NAMES", 1)
    for text in ("Allow header", "Request::headers()", "Q", "auth", "authenticateus"):
        assert refs(repo, text)[0] == first[text]
