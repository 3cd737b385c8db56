"""Disjoint sets."""

from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class DisjointSets(Generic[T]):
    """Unlike SciPy's, it needs no list of members, and the caller chooses which root survives."""

    def __init__(self) -> None:
        self._parent: dict[T, T] = {}

    def find(self, member: T) -> T:
        root = member
        while root in self._parent:
            root = self._parent[root]
        while member != root:
            self._parent[member], member = root, self._parent[member]
        return root

    def join(self, keeps_root: T, other: T) -> None:
        root, joining = self.find(keeps_root), self.find(other)
        if root != joining:
            self._parent[joining] = root
