"""C: queries and rules for the shared engine."""

from truemap_analyzers.queried import language

_C = language("c", (".c", ".h"), f"{__name__}.rules:C")
LANGUAGES = (_C._replace(analyzer=f"{__name__}.constant_tables:analyze"),)
