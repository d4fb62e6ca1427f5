"""Which files an edit resolves again: all whose links it changes, and hardly any others."""

import re
from array import array
from pathlib import PurePosixPath

import pytest
from tests.support.fixtures import MemoryRepository

from truemap.workspace.index import dependencies
from truemap_analyzers.registry import language_of

RUST = """
--- Cargo.toml
[package]
name = "shop"
edition = "2021"
--- src/lib.rs
mod db; mod prelude; mod more; mod early; mod globbed; mod methods; mod provided; mod other;
--- src/db.rs
pub struct Pool { size: u8 }
impl Pool { pub fn get(&self) {} /*method*/ }
pub trait Sized2 { /*provided*/ }
impl Sized2 for Pool {}
pub trait Close { fn close(&self) {} }
pub fn open() {}
/*db*/
--- src/prelude.rs
pub use crate::db::*;
/*prelude*/
--- src/more.rs
use crate::db::Pool;
pub fn open() {}
pub fn extra() {}
/*more*/
--- src/early.rs
fn run() { crate::db::drain(); crate::prelude::extra(); crate::log!(); }
--- src/globbed.rs
use crate::prelude::*;
fn run() { open(); }
--- src/methods.rs
fn run(pool: crate::db::Pool) { pool.get(); }
--- src/provided.rs
fn run(pool: crate::db::Pool) { pool.put(); pool.close(); }
--- src/other.rs
fn run() { crate::db::open(); }
"""
C = """
--- include/base.h
void open_pool(void);
/*base*/
--- include/pool.h
#include "base.h"
/*pool*/
--- include/late.h
void drain(void);
--- src/pool.c
#include <pool.h>
/*body*/
--- app/early.c
#include <pool.h>
void run(void) { drain(); }
--- app/user.c
#include <pool.h>
void use(void) { open_pool(); }
--- tool/apart.c
void apart(void) { drain(); }
"""
CPP = """
--- pool.h
namespace db { struct Pool { void get(); /*member*/ }; void open(); }
#include "app.h"
--- app.h
namespace app { /*app*/ }
--- pool.cc
#include "pool.h"
using namespace db;
/*body*/
--- user.cc
#include "pool.h"
void use(db::Pool pool) { pool.get(); }
--- opener.cc
#include "pool.h"
using namespace db;
namespace app { void run() { open(); } }
"""
JAVA = """
--- db/Base.java
package db; public class Base { public void close() {} }
--- db/Pool.java
package db; /*import*/ public class Pool extends Base { public void get() {} /*member*/ }
--- app/Closer.java
package app; import db.*; class Closer { void run(Pool pool) { pool.close(); } }
--- app/Other.java
package app; class Other { void run(db.Base base) { base.close(); } } /*class*/
--- app/User.java
package app; import db.Pool; class User { void run(Pool pool) { pool.get(); new Helper(); } }
"""
KOTLIN = """
--- db/Pool.kt
package db
class Pool
fun connect() {}
/*db*/
--- app/Early.kt
package app
import db.*
fun early(pool: Pool) { pool.drain() }
--- app/User.kt
package app
import db.*
fun use() { connect() }
--- app/Other.kt
package app
/*app*/
"""
CSHARP = """
--- App.csproj
--- Usings.cs
/*using*/
--- Db/Pool.cs
namespace Db; public class Pool { public void Get() {} /*member*/ }
--- Db/Extensions.cs
namespace Db; public static class Extensions { /*extension*/ }
--- Web/Early.cs
using Db; class Early { void Run(Pool pool) { pool.Drain(); } }
--- Web/User.cs
class User { void Run(Db.Pool pool) { pool.Get(); } }
--- Web/Bare.cs
class Bare { void Run(Pool pool) { pool.Get(); } }
"""
RUBY = """
--- lib/pool.rb
class Pool
  def self.open; end
  /*member*/
end
--- lib/patch.rb
class Pool
  /*patch*/
end
--- lib/early.rb
require "patch"
require "pool"
Pool.drain
--- lib/user.rb
Pool.open
"""
PHP = """
--- composer.json
{"autoload": {"files": ["helpers.php"]}}
--- helpers.php
<?php function open() {} /*global*/
--- local.php
<?php namespace App; /*local*/
--- early.php
<?php drain();
--- user.php
<?php namespace App; require "local.php"; open();
"""
FIXTURES = {
    "rust": RUST, "c": C, "cpp": CPP, "java": JAVA,
    "kotlin": KOTLIN, "csharp": CSHARP, "ruby": RUBY, "php": PHP,
}  # fmt: skip

# The mark that is replaced, the new code, and the other files whose links then change.
EDITS = [
    ("rust", "db", "pub fn unused() {}", ""),
    ("rust", "db", "pub struct Unused; impl Unused { fn new() {} }", ""),
    ("rust", "db", "#[cfg(test)] mod tests { use super::*; fn works() {} }", ""),
    ("rust", "more", "use std::fmt; fn unused(_: fmt::Error) {}", ""),
    ("rust", "method", "pub fn unused(&self) {}", ""),
    ("rust", "db", "pub fn drain() {}", "early"),
    ("rust", "prelude", "pub use crate::more::extra;", "early"),
    ("rust", "prelude", "pub fn open() {}", "globbed"),
    ("rust", "prelude", "pub use crate::more::open;", "globbed"),
    ("rust", "method", "pub fn put(&self) {}", "provided"),
    ("rust", "more", "impl Pool { pub fn put(&self) {} }", "provided"),
    ("c", "base", "void unused(void);", ""),
    ("c", "body", "void unused(void) {}", ""),
    ("c", "base", "void drain(void);", "early"),
    ("c", "body", "void open_pool(void) {}", "user"),
    ("cpp", "member", "void unused();", ""),
    ("cpp", "body", "void Pool::get() {}", "user"),
    ("cpp", "app", "void open();", "opener"),
    ("java", "member", "void unused() {}", ""),
    ("java", "member", "public void close() {}", "Closer"),
    ("java", "class", "class Helper {}", "User"),
    ("kotlin", "db", "fun unused() {}", ""),
    ("kotlin", "db", "fun Pool.drain() {}", "Early"),
    ("kotlin", "app", "fun connect() {}", "User"),
    ("csharp", "member", "public void Unused() {}", ""),
    ("csharp", "extension", "public static void Unused(this Pool pool) {}", ""),
    ("csharp", "extension", "public static void Drain(this Pool pool) {}", "Early"),
    ("ruby", "member", "def unused; end", ""),
    ("ruby", "patch", "def self.drain; end", "early"),
    ("php", "global", "function unused() {}", ""),
    ("php", "global", "function drain() {}", "early"),
    ("php", "local", "function open() {}", "user"),
]
# These may change what any name means, so files whose links stay are resolved again too.
WIDE_EDITS = [
    ("rust", "prelude", "pub use crate::more::*;", "early"),
    ("rust", "more", "impl crate::db::Close for Pool {}", "provided"),
    ("rust", "provided", "fn put(&self) {}", "provided"),
    ("rust", "more", "#[macro_export] macro_rules! log { () => {} }", "early"),
    ("c", "pool", '#include "late.h"', "early"),
    ("java", "import", "import outside.Base;", "Closer"),
    ("csharp", "using", "global using Db;", "Bare"),
]


@pytest.mark.parametrize(("language", "mark", "code", "expected"), EDITS + WIDE_EDITS)
def test_an_edit_resolves_again_the_files_that_it_concerns(language, mark, code, expected):
    versions = [version(FIXTURES[language], mark, each) for each in ("", code)]
    (edited,) = (
        path for path, text in versions[0].files.items() if text != versions[1].files[path]
    )
    results = [resolve_all(each) for each in versions]
    for before, after in ((0, 1), (1, 0)):
        old, new = versions[before].interface(edited), versions[after].interface(edited)
        changed = set(dependencies.about_edit(edited, old, new, ()))
        asked = [(path, questions) for path, (_, questions) in results[before].items()]
        again = set(dependencies.files_that_asked(changed, asked)) - {edited}
        differing = {path for path, _ in asked if results[0][path][0] != results[1][path][0]}
        assert stems(differing - {edited}) == set(expected.split())
        assert again >= differing - {edited}
        if (language, mark, code, expected) in EDITS:
            assert stems(again) == set(expected.split())


def test_questions_grow_with_names_plus_headers():
    def count(headers, names):
        files = "".join(f"--- h{each}.h\nvoid f{each}(void);\n" for each in range(headers))
        includes = "".join(f'#include "h{each}.h"\n' for each in range(headers))
        calls = "".join(f"g{each}();" for each in range(names))
        repository = MemoryRepository(f"{files}--- a.c\n{includes}void run(void) {{ {calls} }}\n")
        return len(array("I", resolve_all(repository)["a.c"][1]))

    assert count(20, 20) - count(20, 1) == count(1, 20) - count(1, 1) == 19


def version(fixture, mark, code):
    return MemoryRepository(re.sub(r"/\*\w+\*/", "", fixture.replace(f"/*{mark}*/", code)))


def resolve_all(repository):
    """Each source file's links and questions. Files share one memo, as they do in an update."""
    recording, found = dependencies.RecordingRepository(repository), {}
    for path in repository.files:
        if (language := language_of(path)) and language.resolver:
            resolution = language.resolve(path, repository.facts(path), recording)
            found[path] = resolution, recording.take_questions()
    return found


def stems(paths):
    return {PurePosixPath(path).stem for path in paths}
