"""Tables and paragraphs, laid out for a terminal or a browser."""

from dataclasses import dataclass, field
from html import escape


@dataclass(frozen=True)
class Table:
    """`left` is the number of leading columns that hold text; the others are set to the right."""

    head: list[str]
    rows: list[list[str]]
    title: str = ""
    notes: list[str] = field(default_factory=list)
    left: int = 1


Block = Table | list[str]  # or the lines of a paragraph


def as_text(blocks: list[Block]) -> str:
    return "\n\n".join("\n".join(_lines(block) if isinstance(block, Table) else block) for block in blocks if block)


def _lines(table: Table) -> list[str]:
    rows = [table.head, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join((str.ljust if j < table.left else str.rjust)(cell, widths[j]) for j, cell in enumerate(row)).rstrip()
        for row in rows
    ]
    title = [table.title] if table.title else []
    return title + lines + table.notes


def as_html(blocks: list[Block]) -> str:
    return "\n".join(_table(block) if isinstance(block, Table) else _paragraph(block) for block in blocks if block)


def _paragraph(lines: list[str], kind: str = "") -> str:
    # The class keeps a notebook from reading Sum$(a)+Sum$(b) as mathematics.
    return f'<p class="tex2jax_ignore mathjax_ignore {kind}">{"<br>".join(map(escape, lines))}</p>' if lines else ""


def _table(table: Table) -> str:
    def row(tag: str, cells: list[str]) -> str:
        sides = ("left" if j < table.left else "right" for j in range(len(cells)))
        return (
            "<tr>"
            + "".join(f'<{tag} style="text-align:{s}">{escape(c)}</{tag}>' for s, c in zip(sides, cells, strict=True))
            + "</tr>"
        )

    caption = f"<caption>{escape(table.title)}</caption>" if table.title else ""
    body = "".join(row("td", cells) for cells in table.rows)
    return (
        f'<div class="table tex2jax_ignore mathjax_ignore"><table>{caption}<thead>{row("th", table.head)}</thead>'
        f"<tbody>{body}</tbody></table></div>{_paragraph(table.notes, 'note')}"
    )
