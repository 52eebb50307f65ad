"""Finds every template in the source."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).parents[2]
PACKAGES = ("kiosk", "tasks", "device", "scoring", "store")

# A language that is for slips alone needs all of the slip's own words...
SLIP_FILES = ("kiosk/reports/slip.py", "kiosk/wording.py")
# ...and what is made with `say` where results get their reasons, and the consent script.
SPOKEN_FILES = (
    "kiosk/batteries/*.py",
    "kiosk/engine/acuity.py",
    "kiosk/engine/grading.py",
    "kiosk/engine/red_flags.py",
    "kiosk/engine/rescoring.py",
    "kiosk/engine/triage.py",
    "kiosk/engine/visit.py",
    "kiosk/tui/day/consent.py",
    "kiosk/tui/screening/examine.py",
    "scoring/*/measure.py",
    "scoring/model/*.py",
    "scoring/*.py",
)


@dataclass(frozen=True)
class Use:
    template: str
    path: PurePosixPath
    marker: str

    @property
    def for_parents(self) -> bool:
        return any(map(self.path.match, SLIP_FILES + SPOKEN_FILES * (self.marker == "say")))


def uses(root: Path = ROOT) -> list[Use]:
    """Babel's own extractor is given a list of names, and would miss each new kind of `UserError`."""
    modules = {
        PurePosixPath(path.relative_to(root).as_posix()): ast.parse(path.read_bytes())
        for package in PACKAGES
        for path in sorted((root / package).rglob("*.py"))
    }
    errors = _user_errors([node for module in modules.values() for node in ast.walk(module)])
    markers = {"_", "say", "UserError", *(error.name for error in errors)}
    found: list[Use] = []
    for path, module in modules.items():
        found += _marked(module, markers, path)
        for error in errors.intersection(module.body):
            found += _marked(error, {"super().__init__"}, path)
    return found


def _user_errors(nodes: list[ast.AST]) -> set[ast.ClassDef]:
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    errors: set[ast.ClassDef] = set()
    parents = {"UserError"}
    while children := {each for each in classes if parents.intersection(map(ast.unparse, each.bases))}:
        errors |= children
        parents = {child.name for child in children}
    return errors


def _marked(tree: ast.AST, markers: set[str], path: PurePosixPath) -> Iterator[Use]:
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if (marker := ast.unparse(call.func)) in markers:
            match call.args[0]:
                case ast.Constant(str(template)):
                    yield Use(template, path, marker)
                case ast.JoinedStr() | ast.BinOp() | ast.IfExp():
                    raise ValueError(f"{path}:{call.lineno}: a template must be one plain literal")
