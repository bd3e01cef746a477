"""What every kind of input offers."""

from typing import Protocol

from tmvacv._root.trees import ALL, Columns, Named


class Source(Protocol):
    """`title` names it in messages. `tree` is its name within a ROOT file."""

    title: str
    tree: str | None

    @property
    def entries(self) -> int: ...

    def numbers(self) -> list[str]:
        """The columns that hold one number for each entry."""

    def read(
        self, cuts: list[Named], columns: list[Named], *, last_is_id: bool, start: int = 0, stop: int = ALL
    ) -> Columns:
        """The values of `columns` for the entries that pass `cuts`."""
