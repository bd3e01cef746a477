"""What TTreeFormula takes without a word, and not as it was meant."""

import re
from collections.abc import Iterator
from typing import Any

from tmvacv._root.session import LOCK, compiled
from tmvacv.errors import InputError, suggest

_LOOPS = ("Sum$", "Min$", "Max$", "MinIf$", "MaxIf$", "Length$")


def refuse_misread(text: str, culprit: str, known: list[str]) -> None:
    bare = re.sub(r'"[^"]*"', '""', text)
    if re.search(r"\s(and|or)\s|\bnot\s", bare, re.IGNORECASE):
        raise InputError(f"{culprit} is not valid; write &&, || and ! for and, or and not")
    if re.search(r"(?<![=!<>])=(?!=)", bare):
        raise InputError(f"{culprit} has a lone =; compare with ==, >= or <=, and name a variable with :=")
    if mark := re.search("['‘’“”−–]", bare):
        raise InputError(f'{culprit} has the character {mark[0]}; ROOT knows only the plain " and -')
    if ";" in bare or re.search(r"\w\s+\w", bare):  # it would stop at the semicolon, and join the words
        remedy = "give each variable as an item of a list"
        if any(" " in name for name in known):
            remedy = f"in an expression, write a column's name without its spaces. As a name, {suggest(text, known)}"
        raise InputError(f"{culprit} has two terms with no operator between them; {remedy}")
    bare = re.sub("<<|>>|->", "+", bare)
    levels = []
    while inner := re.search(r"[(\[]([^()\[\]]*)[)\]]", bare):
        levels.append(inner[1])
        bare = f"{bare[: inner.start()]}_{bare[inner.end() :]}"
    for term in re.split(r"[&|?,]|[=!]=|(?<!:):(?!:)", ",".join([*levels, bare])):
        if len(re.findall("[<>]", term)) > 1:
            raise InputError(f"{culprit} chains comparisons, which ROOT misreads; write a<x && x<b")


def computes_with_text(text: str, tree: Any) -> bool:
    """TTreeFormula would use the code of its first letter, or for a list of texts their addresses."""
    summed = re.findall(r"(?:Sum|Min|Max)(?:If)?\$\(([\w.]+)[,)]", text.replace(" ", ""))
    if any(
        leaf.GetTypeName() in ("vector<string>", "vector<TString>") for leaf in filter(None, map(tree.GetLeaf, summed))
    ):
        return True
    rest = re.sub(
        r"strstr\([^()]*\)|\(?[\w.]+\)?[=!]=[\w.\"]*|\"[=!]=[\w.]+", "", re.sub(r'"[^"]*"', '"', text).replace(" ", "")
    )
    leaves = filter(None, map(tree.GetLeaf, names_in(rest)))
    return any(leaf.ClassName() == "TLeafC" or leaf.GetTypeName() in ("string", "TString") for leaf in leaves)


def with_sound_logs(text: str, tree: Any) -> str:
    return text if tree.GetBranch(text) else re.sub(r"(?<![\w.:])(?=log(10)?\s*\()", "tmvacv_", text)


def names_in(text: str) -> list[str]:
    return re.findall(r"[A-Za-z_][\w.]*", text)


def first_leaves(tree: Any, text: str) -> Iterator[str]:
    """A branch with a list of leaves stands for the first of them."""
    for name in names_in(_without_aliases(tree, text)):
        branch = tree.GetBranch(name)
        if branch and branch.ClassName() == "TBranch" and branch.GetNleaves() > 1 and not branch.GetLeaf(name):
            first = branch.GetListOfLeaves()[0].GetName()
            yield f'reads only the first leaf of the branch "{name}"; name the leaf, as in {name}.{first}'


def unlooped_lists(tree: Any, text: str) -> Iterator[tuple[str, str]]:
    """For each list of which only the first element may be read: a cut for the entries where it has more, and a remedy.

    Alt$ starts no loop over a list, and only follows one that another list has started. Neither does the index of an
    array of fixed size.
    """
    text = _without_aliases(tree, text)
    groups = list(_groups(text))
    for name, start, end in groups:
        if name and text[start - 1] == "[" and _is_list(tree, index := text[start:end]):
            yield f"Length$({index})>max(1,Length$({name}[{index}]))", f"as the index, use {_indexed(tree, index)}"
        if name != "Alt$":
            continue
        part, _, rest = _split_arguments(text[start:end])
        loops = [text[first:last] for outer, first, last in groups if outer in _LOOPS and first < start < last]
        # Sum$(a*Alt$(b,1)) is what Alt$ is for.
        is_looped = loops and any(_is_list(tree, piece) for piece in _split_arguments(loops[0])[::2])
        if not is_looped and _is_list(tree, part):
            yield f"Length$({part})>1", f"use Alt$({_indexed(tree, part)},{rest}) or Sum$({part})"


def _groups(text: str) -> Iterator[tuple[str, int, int]]:
    """Each pair of brackets, inner ones first: the name before it, and where its content starts and ends."""
    opened = []
    for found in re.finditer(r'"[^"]*"|([\w.$]*)\s*[(\[]|([)\]])', text):
        if found[1] is not None:
            opened.append((found[1], found.end()))
        elif found[2] and opened:
            yield *opened.pop(), found.start()


def _split_arguments(text: str) -> tuple[str, str, str]:
    """As str.partition, at the first comma outside all brackets."""
    inner = [range(start, end) for _, start, end in _groups(text)]
    for comma in re.finditer(",", text):
        if not any(comma.start() in span for span in inner):
            return text[: comma.start()].strip(), ",", text[comma.end() :].strip()
    return text.strip(), "", ""


def _indexed(tree: Any, text: str) -> str:
    """The expression with [0] after each list."""
    operand = r"[A-Za-z_][\w.]*(\[\d+\])*(?![\w.(:$])|[A-Za-z_][\w.]*(?=\.\w+\()"
    return re.sub(operand, lambda word: f"{word[0]}[0]" if _is_list(tree, word[0]) else word[0], text)


def _is_list(tree: Any, text: str) -> bool:
    if not names_in(text):
        return False
    with LOCK:
        return bool(compiled("expressions.h").IsList(tree, text))


def _without_aliases(tree: Any, text: str) -> str:
    def expanded(word: re.Match[str]) -> str:
        alias = None if word[0].startswith('"') or tree.FindLeaf(word[0]) else tree.GetAlias(word[0])
        if not alias:
            return word[0]
        inner = _without_aliases(tree, str(alias))
        return inner if re.fullmatch(r"[\w.]+", inner) else f"({inner})"

    return re.sub(r'"[^"]*"|[A-Za-z_][\w.]*', expanded, text)
