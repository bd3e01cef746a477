"""What every kind of input offers."""

from typing import Protocol

from tmvacv._root.leaves import Offer
from tmvacv._root.trees import ALL, BY_ENTRY, Columns, Lists, Named


class Source(Protocol):
    """`title` names it in messages. `tree` is its name within a ROOT file.

    `notes` has what the user should know about how it is read, and grows with each `read`.
    """

    title: str
    tree: str | None
    notes: list[str]

    @property
    def entries(self) -> int: ...

    def offers(self) -> list[Offer]:
        """What could be a variable, going by the columns' types."""

    def read(
        self,
        cuts: list[Named],
        columns: list[Named],
        *,
        last_is_id: bool,
        start: int = 0,
        stop: int = ALL,
        inputs: int = 0,
        lists: Lists = BY_ENTRY,
    ) -> Columns:
        """The values of `columns` for the entries that pass `cuts`.

        inputs: so many of the columns, from the first, go into the result's `inputs`, and not into its `values`.
        """


def noted(source: Source, read: Columns) -> Columns:
    """`read`, once the source has its notes."""
    source.notes += [note for note in dict.fromkeys(read.notes) if note not in source.notes]
    return read
