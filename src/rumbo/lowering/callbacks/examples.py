"""The results that calls back into Python have given, from which their kinds are found."""

from collections.abc import Hashable
from typing import Any

_MOST_EXAMPLES, _MOST_SITES = 12, 1000


class Examples:
    """Results that one call has been seen to give. They outlast a lowering, so the next need not learn them again."""

    def __init__(self) -> None:
        self.results: list[Any] = []
        self.is_tried = False
        self.seconds = 0.0

    def add(self, result: Any) -> bool:
        if len(self.results) < _MOST_EXAMPLES:
            self.results.append(result)
        return len(self.results) < _MOST_EXAMPLES


_examples: dict[Hashable, Examples] = {}


def examples_at(site: Hashable) -> Examples:
    if site not in _examples and len(_examples) >= _MOST_SITES:
        del _examples[next(iter(_examples))]
    return _examples.setdefault(site, Examples())
