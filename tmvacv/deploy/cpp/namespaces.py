"""The name of a header's namespace."""

import re

from tmvacv.errors import InputError

_KEYWORDS = """
alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const const_cast
consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum explicit export extern
false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq
private protected public register reinterpret_cast requires return short signed sizeof static static_assert static_cast
struct switch template this thread_local throw true try typedef typeid typename union unsigned using virtual void
volatile wchar_t while xor xor_eq
"""
# A namespace cannot share its name with a function, and these are the C library's that a model might be called.
_GLOBALS = """
abs clock cos div erf exp floor free gamma index j0 j1 jn link linux log main nan pow rand random read remove round
select signal sin sqrt std system tan tanh time unix write y0 y1 yn
"""
_RESERVED = frozenset((_KEYWORDS + _GLOBALS).split())


def _is_usable(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII)) and name not in _RESERVED


def check_namespace(name: str) -> None:
    if not _is_usable(name):
        raise InputError(
            f'expected a C++ name of letters, digits and _ that the language leaves free, got "{name}"', "namespace"
        )


def namespace_for(stem: str) -> str:
    name = re.sub(r"\W", "_", stem, flags=re.ASCII)
    return name if _is_usable(name) else f"model_{name}"
