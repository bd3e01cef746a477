"""The branches of a TTree that hold one number for each entry, by way of uproot or of ROOT.

uproot spares the seconds that ROOT takes to start. But it parses every branch of every file, where ROOT is 30 times as
fast. So ROOT takes over the wide trees, once it runs or once uproot has lost about the time of its start.
"""

import bisect
import contextlib
import functools
from collections.abc import Callable
from typing import Any

from tmvacv._root import branches, session
from tmvacv.errors import Error
from tmvacv.support.values import Array

_WIDE = 100  # branches
_BYTES_OF_A_BRANCH = 400  # at least, in the header of its tree
_WORTH_STARTING_ROOT = 4000  # branches


class PlainBranches:
    """`by_root` and `by_uproot` give the same tree, the latter None if it cannot. `header` is its size in bytes."""

    parsed = 0  # the branches of wide trees that uproot has parsed in this process

    def __init__(self, by_root: Callable[[], Any], by_uproot: Callable[[], Any], header: int) -> None:
        self._by_root, self._by_uproot, self._header = by_root, by_uproot, header
        self._rests: dict[str, tuple[int, Array]] = {}

    @functools.cached_property
    def _root_tree(self) -> Any:
        """None if this is one for uproot, as is whatever ROOT refuses."""
        may_be_wide = self._header > _WIDE * _BYTES_OF_A_BRANCH  # or it lists many baskets
        if may_be_wide and (session.is_imported() or PlainBranches.parsed > _WORTH_STARTING_ROOT):
            with contextlib.suppress(Error):
                if (tree := self._by_root()).GetNbranches() > _WIDE:
                    return tree
        return None

    @functools.cached_property
    def _uproot_tree(self) -> Any:
        tree = self._by_uproot()
        if tree is not None and len(tree.branches) > _WIDE:
            PlainBranches.parsed += len(tree.branches)
        return tree

    @functools.cached_property
    def _uproot_branches(self) -> dict[str, Any]:
        return {} if self._uproot_tree is None else {branch.name: branch for branch in self._uproot_tree.branches}

    @property
    def entries(self) -> int:
        if self._root_tree is None and self._uproot_tree is not None:
            return int(self._uproot_tree.num_entries)
        if (tree := self._by_root()).GetReadEntry() < 0:
            tree.LoadTree(0)  # in ROOT 6.30, a chain that is counted first loses the branches of an indexed friend
        return int(tree.GetEntries())

    def has(self, name: str) -> bool:
        if self._root_tree is not None:
            return branches.plain_leaf(self._root_tree, name) is not None
        branch = self._uproot_branches.get(name)
        if branch is None or branch.classname != "TBranch" or branch.num_entries != self.entries:
            return False
        if len(leaves := branch.member("fLeaves")) != 1 or leaves[0].classname not in branches.NUMBERS:
            return False
        return leaves[0].member("fLen") == 1 and leaves[0].member("fLeafCount") is None

    def read(self, name: str, start: int, stop: int) -> Array:
        """Raises uproot's error for a damaged branch."""
        if self._root_tree is not None:
            numbers = branches.copied(branches.plain_leaf(self._root_tree, name), start, stop)
            if numbers is not None:
                return numbers
            if self._uproot_tree is None:
                raise OSError(f'the branch "{name}" is damaged')
        # A basket is unpacked whole, and may hold millions of entries. So its rest is kept for the next stretch.
        first, numbers = self._rests.pop(name, (start, None))
        if numbers is None or not first <= start <= stop <= first + len(numbers):
            branch = self._uproot_branches[name]
            ends = [*branch.entry_offsets, stop]
            end = ends[bisect.bisect_left(ends, stop, hi=len(ends) - 1)]
            first, numbers = start, branch.array(entry_start=start, entry_stop=end, library="np")
        if stop < first + len(numbers):
            self._rests[name] = first, numbers
        return numbers[start - first : stop - first]
