import ast
import subprocess
import sys
import tomllib

from support import ROOT

FOLDERS = ["tasks", "flows", "deployments", "cli"]
STEPS = ["ingest", "spelling", "embed", "kb", "decisions", "names", "link", "cluster", "score", "merge", "review"]
STEPS += ["report", "publish", "evaluate", "workspace", "definitions"]
SOURCES = [path.relative_to(ROOT) for folder in FOLDERS for path in (ROOT / folder).rglob("*.py")]


def imports(path):
    """As tuples of names, from the repository's root where they are relative."""
    for node in ast.walk(ast.parse((ROOT / path).read_text())):
        if isinstance(node, ast.ImportFrom):
            base = path.parts[: -node.level] if node.level else ()
            yield from ((*base, *(node.module.split(".") if node.module else ()), alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)


def layer(parts):
    folder, inner, *_ = *parts, None
    return FOLDERS.index(folder), STEPS.index(inner) if folder == "tasks" and inner in STEPS else -1


def test_every_package_is_listed_and_has_an_init():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent for path in SOURCES}
    assert sorted(listed) == sorted(".".join(["sameware", *folder.parts]) for folder in folders)
    assert all((ROOT / folder / "__init__.py").exists() for folder in folders)


def test_imports_run_one_way():
    upward = [(p, name) for p in SOURCES for name in imports(p) if name[0] in FOLDERS and layer(name) > layer(p.parts)]
    assert upward == []


def test_only_the_task_modules_of_a_step_import_prefect():
    using = {p.name for p in SOURCES if p.parts[0] == "tasks" and any(name[0] == "prefect" for name in imports(p))}
    assert using == {"step.py", "tasks.py"}


def modules_after(code):
    done = subprocess.run(
        [sys.executable, "-c", f"import sys; {code}; print(*sys.modules)"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


def test_the_command_line_starts_without_heavy_libraries():
    assert not modules_after("import sameware.cli") & {"polars", "prefect", "torch", "numpy"}


def test_the_mention_flow_loads_neither_umap_nor_torch_into_its_own_process(kb):
    code = f"from sameware.flows import resolve; resolve('{ROOT}/data/sample/mentions.jsonl', kb='{kb}')"
    assert not modules_after(code) & {"umap", "torch"}


def test_telemetry_is_off_unless_the_user_turned_it_on():
    code = "import os, sameware.flows; print(*map(os.getenv, ['DO_NOT_TRACK', 'PREFECT_SERVER_ANALYTICS_ENABLED']))"
    for given, expected in (({}, "1 false"), ({"PREFECT_SERVER_ANALYTICS_ENABLED": "true"}, "None true")):
        assert subprocess.check_output([sys.executable, "-c", code], env=given, text=True).strip() == expected
