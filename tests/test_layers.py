import ast
import re
import subprocess
import sys
import tomllib

import yaml
from helpers import PROJECT

# A module may import from its own package and from the layers below.
LAYERS = [
    "__init__ __main__",
    "cli",
    "deploy plot",
    "study",
    "report",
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


def test_each_dependency_has_a_lower_bound_and_conda_has_the_same():
    def bounds(requirements):
        return dict(re.match(r"([\w-]+) ?(?:>=([\d.]+))?", requirement).groups() for requirement in requirements)

    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [item for name, extra in project["optional-dependencies"].items() if name != "all" for item in extra]
    for_pip = bounds(project["dependencies"] + extras)
    for_conda = bounds(yaml.safe_load((PROJECT / "environment.yml").read_text(encoding="utf-8"))["dependencies"])
    for_conda |= {"matplotlib": for_conda["matplotlib-base"], "awkward": for_pip["awkward"]}  # it comes with uproot
    assert all(for_pip.values()) and for_pip.items() <= for_conda.items()


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, tmvacv; print({'ROOT', 'numba', 'optuna', 'uproot', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
