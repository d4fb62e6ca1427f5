"""A header of constants is read without the grammar, and gives the facts that the grammar gives."""

import pytest

from truemap_analyzers.languages.c import constant_tables
from truemap_analyzers.languages.c.rules import C

REGISTERS = b"".join(b"#define REG_%d 0x%x\n" % (number, number) for number in range(40))
LINES = [
    b"// The block\n// of timers\n#define TIMER\t(1 << 4) /* bit 4 */\n#define NEXT -1 // none\n",
    b"/** @brief A mask.\n *\n * More. */\n#define MASK ~0UL\n",
    b"/* far */\n\n#define ALONE 1\n/* a */ /* b */\n#define AFTER_TWO 2\n",
    b"/* block */\n// line\n#define MIXED 1\n",
    b"/*\n#define COMMENTED_OUT 1\n*/\n",
    b"#define LONG \\\n#define NOT_ONE 1\n",
    b"#define WRAPPED 1 /* goes\n on */\n#define THEN 2\n",
    b'#include "other.h"\n/* Shifts. */\n#define BIT(n) (1 << (n))\n#define TEXT "a/*b"\n',
    b"#ifdef WIDE\n#define SIZE 64\n#else\n#define SIZE 32\n#endif\n#undef SIZE\n",
    b"#define EMPTY\n#define BLANK   \n  #define INDENTED 1\n# define SPACED 2\n",
    b"// caf\xc3\xa9 \xff\n#define ACCENT 1\n#define LAST 1",
]
NOT_TABLES = [
    b"#if 0\n#define DEAD 1\n#endif\n",
    b"static inline int f(void) {\n#define INSIDE 1\n  return INSIDE; }\n",
    b"#define REG_7(n) n\n",
]


@pytest.mark.parametrize("lines", LINES + NOT_TABLES)
@pytest.mark.parametrize("opening", [b"", b"/* The chip. */\n\n#pragma once\n"])
def test_the_facts_are_those_of_the_grammar(opening, lines, monkeypatch):
    source = opening + REGISTERS + lines
    expected, parsed, analyze = C.analyze(source), [], C.analyze
    monkeypatch.setattr(C, "analyze", lambda text: parsed.append(text) or analyze(text))
    assert constant_tables.analyze(source) == expected
    assert (source in parsed) == (lines in NOT_TABLES)
