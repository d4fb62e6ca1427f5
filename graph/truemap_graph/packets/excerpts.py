"""Chooses the lines of a definition or file that best match a task."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import accumulate, groupby

from truemap_graph.documents.packet import Excerpt
from truemap_graph.search.tokenizer import terms_of

_LONGEST_LINE = 240
_MOST_LINES_WEIGHED = 3000
_SPREAD = {-3: 0.2, -2: 0.4, -1: 0.7, 0: 1.0, 1: 0.8, 2: 0.6, 3: 0.4, 4: 0.2}
_LINES_PER_PASSAGE = 12
_LONGEST_HEAD = 4
_NEARLY = 1.5
_LONG_PROSE = 14
_AMPLE = 200
"""With room for this many lines, long docstrings are quoted too."""
_WORTH_OF_ANY_CODE = 0.001
_PROSE_WEIGHT = 0.15


class Quotable:
    """Lines of a file, scored once against a task, from which excerpts of any length are cut."""

    def __init__(
        self,
        lines: Sequence[str],
        numbers: Sequence[int],
        terms: Mapping[str, float],
        *,
        head: Collection[int] = (),
        marked: Collection[int] = (),
    ) -> None:
        """`numbers` says which of the file's `lines` may be quoted. `head` lines always are, and
        `marked` ones count as the best of matches."""
        self._lines = lines
        self._numbers = [number for number in numbers if 0 < number <= len(lines)]
        self._terms = terms
        self._head = head
        self._marked = marked
        self.excerpts = cache(self._excerpts)
        """About a number of the best lines, in runs. Code that is barely longer is given whole."""

    def __len__(self) -> int:
        return len(self._numbers)

    def _excerpts(self, most_lines: int) -> tuple[Excerpt, ...]:
        if not most_lines:
            return ()
        if len(self) <= most_lines * _NEARLY and (most_lines >= _AMPLE or len(self) <= _LONG_PROSE):
            return self._runs(set(self._numbers))
        if len(self._worth) <= most_lines * _NEARLY:
            return self._runs({*self._head, *self._worth})
        chosen = self._grown(most_lines)
        # The mark for a gap costs more than one line does.
        return self._runs(chosen | {n for n in self._numbers if {n - 1, n + 1} <= chosen})

    def signature(self) -> tuple[Excerpt, ...]:
        """Only the line that has the definition's name."""
        return self._runs(set(self._head))

    def shares_only_one_term(self) -> bool:
        """Whether the task has several terms, and these lines hold no more than one of them."""
        held = set[str]()
        for number in self._numbers[:_MOST_LINES_WEIGHED]:
            held |= self._terms.keys() & terms_of(self._line(number))
            if len(held) > 1:
                return False
        return len(self._terms) > 1

    def _grown(self, most_lines: int) -> set[int]:
        """Choose lines by growing a few passages around the best matches.

        A few passages read better than many scraps, so each starts with some lines and grows.
        """
        worth, chosen = self._worth, self._opening()
        numbers = list(worth)
        beside = {n: {*numbers[max(0, at - 1) : at + 2]} for at, n in enumerate(numbers)}
        order = sorted(worth, key=lambda number: -worth[number])
        wanted = most_lines + max(0, len(chosen) - 1)
        passages_left = 1 + most_lines // _LINES_PER_PASSAGE
        while len(chosen) < wanted:
            may_start = passages_left > 0 and (wanted - len(chosen) >= 3 or not chosen)
            free = (n for n in order if n not in chosen and (may_start or beside[n] & chosen))
            if not (number := next(free, 0)):
                break
            starts = not beside[number] & chosen
            passages_left -= starts
            chosen |= beside[number] if starts else {number}
        return chosen

    def _opening(self) -> set[int]:
        """The head, with a decorator or two and the rest of a short signature."""
        chosen = set(self._head)
        for head in self._head:
            before = [number for number in self._numbers[:3] if number < head]
            chosen.update(before if len(before) < 3 else ())
            signature = self._lines[head - 1 : head - 1 + _LONGEST_HEAD]
            depths = accumulate(line.count("(") - line.count(")") for line in signature)
            length = next((at for at, depth in enumerate(depths, 1) if depth <= 0), 1)
            chosen.update(range(head, head + length))
        return chosen

    @cached_property
    def _worth(self) -> dict[int, float]:
        """The score of each line that may be quoted. Only the start of a long docstring may be."""
        numbers, prose = self._numbers[:_MOST_LINES_WEIGHED], set[int]()
        for run in list(self._docstrings(numbers)):
            prose.update(run)
            if len(run) > _LONG_PROSE:
                numbers = [n for n in numbers if not run[1] < n <= run[-1] or n in self._marked]
        held = {n: sorted(self._terms.keys() & terms_of(self._line(n))) for n in numbers}
        holders = Counter(term for terms in held.values() for term in terms)
        worth = {number: 0 if number in prose else _WORTH_OF_ANY_CODE for number in numbers}
        for number, terms in held.items():
            score = sum(self._terms[term] / holders[term] for term in terms)
            score = 1000 if number in self._marked else 0 if number in self._head else score
            for offset, share in _SPREAD.items() if score else ():
                if number + offset in worth:
                    in_prose = number in prose or number + offset in prose
                    worth[number + offset] += score * share * (_PROSE_WEIGHT if in_prose else 1)
        return worth

    def _docstrings(self, numbers: Sequence[int]) -> Iterator[list[int]]:
        """Find docstrings. They match a task's words well, but say less about a fix than code."""
        run: list[int] = []
        for number in numbers:
            line = self._lines[number - 1]
            opens = not run and line.lstrip().startswith(('"""', 'r"""'))
            if run or opens:
                run.append(number)
                if line.count('"""') > opens:
                    yield run
                    run = []

    def _runs(self, chosen: set[int]) -> tuple[Excerpt, ...]:
        excerpts = []
        for _, run in groupby(enumerate(sorted(chosen)), lambda each: each[1] - each[0]):
            if filled := [number for _, number in run if self._lines[number - 1].strip()]:
                text = "\n".join(map(self._line, range(filled[0], filled[-1] + 1)))
                excerpts.append(Excerpt(line=filled[0], end_line=filled[-1], text=text))
        return tuple(excerpts)

    def _line(self, number: int) -> str:
        return shortened(self._lines[number - 1])


def shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"
