"""Classifies a file or folder by its path: source, test, docs, config and so on.

Real source must not be mistaken for anything else, since other kinds rank lower. So a folder name
that products also use for their own code (`test`, `docs`, `conf`, `build`) counts only in places
where convention leaves little doubt.
"""

import re
from functools import lru_cache
from posixpath import splitext

from truemap_graph.lazy_patterns import lazy_pattern

FILE_KINDS = (
    *("source", "test", "example", "docs", "schema"),
    *("prompt", "config", "generated", "vendored", "data"),
)


@lru_cache(maxsize=16_384)
def suffix_of(path: str) -> str:
    """In lower case."""
    return splitext(path)[1].lower()


@lru_cache(maxsize=16_384)
def file_kind(path: str) -> str:
    """One of `FILE_KINDS`. A folder's path ends with `/`."""
    folder, _, name = path.rpartition("/")
    suffix = suffix_of(path)
    if not name:
        return _folder_kind(folder, "folder")
    is_code = suffix in _CODE
    place = _folder_kind(folder, "python" if suffix in _PYTHON else "code" if is_code else "other")
    if place in ("vendored", "generated"):
        return place
    if _GENERATED_NAME.search(name):
        return "generated"
    if is_code:
        return _code_kind(folder, name, place)
    if place == "test":
        return "test" if suffix in _TEST_SCRIPTS else "docs" if is_readme(name) else "data"
    if place == "example":
        return place
    return _text_kind(name, suffix, place)


def holds_tests(path: str) -> bool:
    """Whether a test runner would run this file, as against a fixture or other support code."""
    folder, _, name = path.rpartition("/")
    if not name or file_kind(path) != "test":
        return False
    suffix = suffix_of(path)
    if suffix in _TEST_SCRIPTS or _TEST_NAME.search(name):
        return True
    if _LIKELY_TEST_NAME.search(name):
        return not re.match(r"(?i)test_?(helper|util)s?\.", name)
    folders = folder.lower().split("/")
    if suffix == ".rs":
        is_support = name in ("mod.rs", "build.rs") or not _SUPPORT_FOLDERS.isdisjoint(folders)
        return "tests" in folders and not is_support
    if _SUPPORT_NAME.search(name) or not _SUPPORT_FOLDERS.isdisjoint(folders):
        return False
    # These runners take every file in the folder, where the others go by the file's name.
    return suffix in _JAVASCRIPT or suffix in (".c", ".cc", ".cpp", ".cxx")


def is_program_text(path: str) -> bool:
    """Whether a file is in a programming language, be it one that Truemap parses or not."""
    return suffix_of(path) in _CODE


def _code_kind(folder: str, name: str, place: str) -> str:
    if place == "data":
        return place
    if _TEST_NAME.search(name) or name == "conftest.py":
        is_library_code = _PRODUCT_TEST_NAME.search(f"/{folder}/{name}") and place == "source"
        return "source" if is_library_code else "test"
    if place == "test" and (route := _ROUTE_NAMED_TEST.search(f"{folder}/{name}")):
        return _folder_kind(folder[: route.start()], "code")
    if place == "source" and _EXAMPLE_NAME.search(name):
        return "example"
    if place in ("source", "docs") and _CONFIG_CODE_NAME.search(name):
        return place if "src" in folder.split("/") and not _TOOL_NAME.match(name) else "config"
    is_framework_setting = folder.partition("/")[0] == "config" and name.endswith((".rb", ".php"))
    if is_framework_setting or (name == "setup.py" and not folder):
        return "config"
    return place


def _text_kind(name: str, suffix: str, place: str) -> str:
    if _PROMPT_NAME.search(name):
        return "prompt"
    if place == "data" or is_readme(name):
        return "data" if place == "data" else "docs"
    if suffix in _SCHEMAS or _SCHEMA_NAME.search(name):
        return "schema"
    if place in ("schema", "prompt"):
        return place
    if _CONFIG_NAME.search(name) and not _DOCS_NAME.search(name):
        return "config"
    if suffix in _PROSE or (suffix in ("", ".txt") and _DOCS_NAME.search(name)):
        return "docs"
    if place == "docs":
        return "data" if suffix in _MEDIA else place
    if suffix in _SETTINGS or place == "config":
        return "config"
    return "source" if suffix in _TEMPLATES else "data"


def is_readme(name: str) -> bool:
    return name.lower().startswith("readme")


@lru_cache(maxsize=8192)
def _folder_kind(folder: str, holding: str) -> str:
    """The role that a folder gives to `python`, other `code`, `other` files or a `folder`."""
    names = folder.split("/") if folder else []
    kind = "source"
    for depth, name in enumerate(names):
        above = names[:depth]
        if depth >= 2 and above[-2] == "src" and name in ("java", "kotlin", "scala", "groovy"):
            break  # What follows is a package name, such as `com/example`.
        found = _kind_by_folder_name(name, above, holding)
        if found in ("vendored", "generated") and kind != "data":
            return found
        if name in _FIXTURE_FOLDERS or (
            kind == "test" and name in ("fixtures", "fixture") and holding not in _MAYBE_PYTHON
        ):
            return "data"
        if kind == "source" or (found == "test" and kind != "data"):
            kind = found
    return kind


def _kind_by_folder_name(name: str, above: list[str], holding: str) -> str:
    lower = name.lower()
    parent = above[-1] if above else ""
    is_code = holding in ("python", "code")
    # The top of the repository, or of one project among several.
    at_top = not above or (len(above) >= 2 and above[-2] in _PROJECT_HOLDERS)
    if lower in _VENDORED or (not above and lower in ("external", "extern", "pods")):
        return "vendored"
    if lower in _GENERATED or (at_top and lower == "dist"):
        return "generated"
    if lower in _TESTS or _TEST_PROJECT.search(name) or (parent == "src" and _TEST_SET.match(name)):
        return "test"
    if parent in _PROJECT_HOLDERS and lower not in ("docs", "examples"):
        return "source"
    if lower == "test":
        # Python libraries ship `test` packages to their users.
        return "test" if at_top or holding not in _MAYBE_PYTHON else "source"
    if lower in ("spec", "specs"):
        return "test" if at_top and holding != "other" else "source"
    if lower in ("benches", "benchmarks", "cypress") and at_top:
        return "test"
    if lower in ("examples", "_examples") or (at_top and lower in _EXAMPLES):
        return "example"
    if lower in _DOCS and (at_top or (holding == "other" and "templates" not in above)):
        return "docs"
    if lower in (".github", ".gitlab", ".circleci", ".ci", ".vscode", ".idea", ".devcontainer"):
        return "source" if is_code else "config"
    if is_code:
        return "source"
    if lower in _PROMPTS or (parent == ".cursor" and lower == "rules"):
        return "prompt"
    if lower in _SCHEMA_FOLDERS and (at_top or holding == "other"):
        return "schema"
    if lower in ("config", "configs", "conf", ".config") and at_top:
        return "config"
    if lower in _TRANSLATIONS or lower == "fixtures":
        return "data" if holding == "other" or at_top else "source"
    return "source"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PYTHON = _words(".py .pyi .pyx .pxd .py-tpl")
_MAYBE_PYTHON = ("python", "folder")
_JAVASCRIPT = _words(".js .jsx .mjs .cjs .ts .tsx .mts .cts")
_CODE = (
    _PYTHON
    | _JAVASCRIPT
    | _words(
        ".rs .go .java .kt .kts .cs .c .h .cc .cpp .cxx .hh .hpp .hxx .inl .rb .rake .php .vue"
        " .svelte .astro .swift .scala .groovy .m .mm .fs .vb .dart .ex .exs .erl .hs .ml .clj .lua"
        " .pl .pm .r .jl .zig .nim .sh .bash .zsh .fish .ps1 .bat .cmd .s .asm .cu .f .f90 .el .vim"
        " .cuh .ino"
    )
)
_TEMPLATES = _words(
    ".html .htm .css .scss .sass .less .jinja .jinja2 .j2 .erb .haml .slim .twig .hbs .ejs .tmpl"
    " .tpl .heex .eex .cshtml .razor .xaml .jsp .sql .scm .tf .ipynb"
)
_TEST_SCRIPTS = _words(".feature .bats .phpt .robot")
_PROSE = _words(".md .markdown .mdx .rst .adoc .asciidoc .rdoc .org .pod")
_MEDIA = _words(".png .jpg .jpeg .gif .svg .ico .webp .pdf .woff .woff2 .ttf .mp4 .po .mo")
_SCHEMAS = _words(".proto .graphql .graphqls .gql .avsc .avdl .thrift .xsd .prisma .capnp .fbs")
_SETTINGS = _words(
    ".toml .yaml .yml .ini .cfg .conf .properties .jsonc .gradle .cmake .mk .bazel .bzl .nix"
    " .csproj .fsproj .vbproj .sln .slnx .props .targets .gemspec .config .dockerfile"
)

_PROJECT_HOLDERS = _words("packages crates apps libs services projects library gems")
_VENDORED = _words(
    "vendor _vendor vendored _vendored third_party third-party thirdparty 3rdparty node_modules"
    " bower_components godeps site-packages .yarn"
)
_GENERATED = _words(
    "generated autogenerated _generated __generated__ generated-sources __pycache__"
)
_TESTS = _words("tests __tests__ __test__ __mocks__ e2e testsuite unittests")
_FIXTURE_FOLDERS = _words("testdata test_data test-data __fixtures__ __snapshots__")
_SUPPORT_FOLDERS = _words("support helpers utils common __mocks__ mocks setup benchmarks")
_EXAMPLES = _words("example sample samples demo demos")
_DOCS = _words("docs doc documentation")
_PROMPTS = _words("prompts .prompts .claude")
_SCHEMA_FOLDERS = _words("schema schemas proto protos migrations")
_TRANSLATIONS = _words("locale locales translations i18n l10n")

_TEST_PROJECT = lazy_pattern(r"\.(Unit|Integration|Functional)?Tests?$|(?<!ab)[-_]tests$")
_TEST_SET = lazy_pattern(
    r"(test|testFixtures|(android|common|functional|integration|ios|js|jvm|native|unit)\w*Test)$"
)
_TEST_NAME = lazy_pattern(
    r"^test_.*\.(py|c|cc|cpp)$|^tests\.(py|rs)$|_test\.(py|go|rb|c|cc|cpp|cxx|exs|dart|[jt]s)$"
    r"|_unittest\.(cc|cpp)$|_spec\.rb$|\.(test|spec|test-d|cy|e2e-spec)\.[cm]?[jt]sx?$"
)
_PRODUCT_TEST_NAME = lazy_pattern(r"/(lib|include)/.*/test_\w*\.\w+$|/commands/\w+\.py$")
_ROUTE_NAMED_TEST = lazy_pattern(
    r"(?:^|/)(?:app|routes)/(?:[^_/][^/]*/)+"
    r"(?:(?:page|route)\.[jt]sx?|(?:layout|loading|error)\.[jt]sx|\+[^/]*)$"
    r"|(?:^|/)pages/(?:api/)?tests?/.*\.(?:[jt]sx?|vue|astro)$"
)
"""In Next.js, SvelteKit and Nuxt, a folder is part of a URL: `app/test/page.tsx` serves `/test`."""
_LIKELY_TEST_NAME = lazy_pattern(
    r"(Tests?|IT|Spec|Specs|Facts|Cest)\.(java|kt|scala|groovy|cs|php|swift)$"
    r"|^Test[A-Z]\w*\.(java|kt)$|^tests?(_\w*)?\.(py|rb|sh|lua)$|_tests\.(py|rs)$|^main\.rs$"
)
_SUPPORT_NAME = lazy_pattern(r"(?i)helper|util|setup|teardown|fixture|mock|\.config\.|\.d\.ts$")
_EXAMPLE_NAME = lazy_pattern(r"\.(stories|example)\.[cm]?[jt]sx?$")
_GENERATED_NAME = lazy_pattern(
    r"_pb2(_grpc)?\.pyi?$|\.pb(\.gw)?\.(go|cc|h)$|_pb\.(rb|js|ts|d\.ts)$|^zz_generated"
    r"|^truemap-map\.html$"
    r"|[._](generated|gen)\.(go|rs|[jt]sx?|cs|h|c|cpp)$|\.(g|g\.i|[Dd]esigner)\.cs$"
    r"|\.min\.(js|css)$|\.(js|css)\.map$|\.lock$|\.lockfile$|^gradlew(\.bat)?$|^mvnw(\.cmd)?$"
    r"|^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|go\.work\.sum)$"
)
_CONFIG_CODE_NAME = lazy_pattern(
    r"\.(config|conf)\.[cm]?[jt]s$|^\.\w+rc\.[cm]?js$|\.gradle\.kts$"
    r"|^(noxfile\.py|[Gg]runtfile\.js|gulpfile\.js)$"
)
_TOOL_NAME = lazy_pattern(
    r"(babel|build|cypress|eslint|jest|metro|next|playwright|postcss|prettier|rollup|settings"
    r"|tailwind|vite|vitest|webpack)?\."
)
_CONFIG_NAME = lazy_pattern(
    r"^\.|^(Dockerfile|Containerfile|[jt]sconfig|requirements)(\b|_)(?!.*\.(md|rst)$)"
    r"|^(Makefile|GNUmakefile|[Jj]ustfile|Gemfile|Rakefile|Procfile|Jenkinsfile|Pipfile|CODEOWNERS"
    r"|BUILD|WORKSPACE|MANIFEST\.in|CMakeLists\.txt|meson\.build|go\.mod|go\.work|pom\.xml"
    r"|(package|composer|deno|biome|turbo|nx|lerna|renovate|global)\.json|appsettings.*\.json"
    r"|phpunit\.xml.*)$"
)
_SCHEMA_NAME = lazy_pattern(
    r"(^|\.)schema\.(json|ya?ml|sql)$|^(openapi|swagger)\b.*\.(json|ya?ml)$"
)
_PROMPT_NAME = lazy_pattern(
    r"^(AGENTS|CLAUDE|GEMINI|SKILL|copilot-instructions)\.md$|^\.(cursor|windsurf|cline)rules$"
    r"|\.(mdc|prompt|prompty)$|\.(prompt|instructions)\.\w+$"
)
_DOCS_NAME = lazy_pattern(
    r"(?i)^(licen[cs]e|copying|notice|authors|contributing|change(s|log)|history|news|install)(\b|_)"
)
