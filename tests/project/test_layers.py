"""Which part of the package may import which."""

import ast

from helpers import PROJECT

# A module may import from its own package and from the layers below.
LAYERS = [
    "__init__ __main__",
    "cli",
    "deploy plot",
    "study",
    "report",
    "sensitivity",
    "run",
    "evaluation",
    "training",
    "execution",
    "jobs methods toys",
    "engines",
    "splits models",
    "options",
    "events",
    "stats",
    "tasks sources",
    "_root",
    "support",
    "errors version",
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer.split()}


def imports():
    for path in (PROJECT / "tmvacv").rglob("*.py"):
        owner = path.relative_to(PROJECT / "tmvacv").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = [node.module] if isinstance(node, ast.ImportFrom) else []
                yield from ((path, owner, ".".join([*start, alias.name]).split(".")) for alias in node.names)


def test_imports_point_down():
    for path, owner, (package, *rest) in imports():
        if package == "tmvacv" and rest[0] != owner:
            assert DEPTH[rest[0]] > DEPTH[owner], f"{path} imports {rest[0]}"
        assert package != "ROOT" or owner == "_root", path


def test_no_function_uses_numbas_own_cache():
    for path in (PROJECT / "tmvacv").rglob("*.py"):
        assert "cache=True" not in path.read_text(encoding="utf-8"), f"{path} should use tmvacv.support.jit.njit"
