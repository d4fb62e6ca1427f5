"""Searching all names as one text gives what folding them one by one gives."""

import pytest

from truemap_graph.search.folded_names import BETWEEN_NAMES, FoldedNames, folded

NAMES = ["Allow_Header", "AllowHeader", "_", "allow", "disallow_allow", "Ärger", "größeÄrger", "x"]


@pytest.mark.parametrize("text", ["allowheader", "allow", "a", "x", "ärger", "sse", "wdis", "none"])
def test_against_one_by_one(text):
    names = FoldedNames(BETWEEN_NAMES.join(NAMES))
    assert list(names.containing(text)) == [each for each in NAMES if text in folded(each)]
    assert list(names.equal_to(text)) == [each for each in NAMES if text == folded(each)]
