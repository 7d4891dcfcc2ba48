"""A policy's file: loading it, and what it declares."""

import hashlib
import importlib
import inspect
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from shprr.errors import InputError
from shprr.loading import binding
from shprr.loading.faults import ChanceError, at_function, explained
from shprr.loading.fingerprint import source_fingerprint
from shprr.loading.own_file import load_module, own_helpers
from shprr.loading.reach import reach
from shprr.loading.reads import Reads

Parameter = bool | int | float | str

BUILT_IN = Path(__file__).resolve().parents[1] / "policies"

_NEEDED = {"start": "arms, ...", "choose": "state, tally, arms"}
_OPTIONAL = {
    "observe": "state, tally, arm",
    "observe_round": "state, tally, arm, round, pulls, sums",
    "recommend": "state, tally",
}
DECLARATIONS = (*_NEEDED, *_OPTIONAL, "phases", "LABEL", "RESUMES")
_COMPILED = ("choose", "observe", "observe_round", "recommend")
_LIBRARY_CHANCE = ("random.", "_random.", "numpy.random", "secrets.")
_METHODS_OF_CHANCE = (".random", ".rvs", ".sample", ".shuffle", ".default_rng", ".fit", ".urandom")
_CLOCKS = ("time.", "datetime.", "uuid.")


@dataclass(frozen=True, eq=False)
class Policy:
    name: str  # a built-in file's name, or a user's path as they wrote it
    fingerprint: str  # of its text, its helpers', the engine's, and every value that it can reach
    module: ModuleType
    files: tuple[Path, ...]  # its own, then the user's modules that it imports
    reads: Reads = field(default_factory=Reads)  # every file that it has opened so far

    @staticmethod
    def at(name: str, path: Path) -> "Policy":
        if path.resolve().parent == BUILT_IN:
            return _built_in(path.stem)
        try:
            policy = _run(name, path.resolve())
        except (OSError, SyntaxError) as error:
            raise InputError(f"Cannot read the policy {name}: {error}") from error
        known = _loaded.get(key := (name, policy.path, policy.fingerprint))
        if known is None or known.reads.changed():
            _loaded[key] = _checked(policy, _run(name, policy.path))
        return _loaded[key]

    @property
    def path(self) -> Path:
        return self.files[0]

    @property
    def values(self) -> str:
        """The part of the fingerprint that is not text."""
        return self.fingerprint.partition("_")[2]

    @property
    def slug(self) -> str:
        return slug_of(self.name)

    @cached_property
    def is_built_in(self) -> bool:
        return self.path.parent == BUILT_IN

    @cached_property
    def defaults(self) -> dict[str, Parameter]:
        """Its parameters: the arguments of `start` that have a default."""
        arguments = inspect.signature(self.module.start).parameters.values()
        return {each.name: each.default for each in arguments if each.default is not each.empty}

    @cached_property
    def anytime(self) -> bool:
        """Whether it never learns the baseline or either budget."""
        return "limits" not in inspect.signature(self.module.start).parameters

    @property
    def label(self) -> str:
        """What figures call a user's policy: its LABEL, or else its file's name."""
        label = getattr(self.module, "LABEL", None)
        return label if isinstance(label, str) and label else self.path.stem

    @property
    def has_phases(self) -> bool:
        phases = getattr(self.module, "phases", None)
        return inspect.isfunction(phases) and phases.__code__.co_argcount == 1

    @cached_property
    def makes_long_plans(self) -> bool:
        """If not, the code that draws many rewards at once need not be compiled."""
        return "cycle" in vars(self.module) or ".cycle" in reach(*self.steps).names

    @property
    def steps(self) -> list[Any]:
        """Those of its functions that the engine calls."""
        return [getattr(self.module, name) for name in _COMPILED if hasattr(self.module, name)]

    @cached_property
    def may_draw_in_start(self) -> bool:
        signs = _LIBRARY_CHANCE + _METHODS_OF_CHANCE + _CLOCKS
        return any(name.startswith(signs) for name in reach(self.module.start).names)

    def phases(self, arms: int) -> int:
        with self.reads.watching():
            return int(self.module.phases(arms))

    def spare(self) -> "Policy":
        """Another run of a user's file, whose globals no simulation shares."""
        return _run(self.name, self.path)

    def engine(self, compiled: bool = True) -> Any:
        """The module `core.engine`, joined to this policy."""
        return binding.bind(self.name, self.module, self._own_functions, self.fingerprint, compiled)

    @cached_property
    def _own_functions(self) -> tuple[FunctionType, ...]:
        return () if self.is_built_in else tuple(reach(*self.steps).functions)


_loaded: dict[tuple[str, Path, str], Policy] = {}


def slug_of(name: str) -> str:
    """A name that is safe in a path and in a shell, and that no other name shares."""
    slug = "".join(c if c.isascii() and (c.isalnum() or c in "-.") else "_" for c in name)
    if ".py" in name:
        return f"{slug.lstrip('._-')[-60:]}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return slug


@cache
def _built_in(file: str) -> Policy:
    """Fingerprinted once, since this process goes on running the code that it first imported."""
    path, module = BUILT_IN / f"{file}.py", importlib.import_module(f"shprr.policies.{file}")
    return Policy(file, source_fingerprint(path, Path(binding.__file__)), module, (path,))


def _run(name: str, path: Path) -> Policy:
    module_name, reads = f"shprr_policy_{source_fingerprint(path)}", Reads()
    with own_helpers(path.parent) as helpers:
        with explained(name), reads.watching():
            module = load_module(module_name, path)
        held = reach(*(getattr(module, each, None) for each in [*_NEEDED, *_OPTIONAL, "phases"]))
    reads.add_named(held.words, path.parent)
    text = source_fingerprint(path, *helpers, Path(binding.__file__))
    return Policy(name, f"{text}_{held.digest}", module, (path, *helpers), reads)


def _checked(trial: Policy, policy: Policy) -> Policy:
    """`policy` is a second run of the same file."""
    for name, signature in (_NEEDED | _OPTIONAL).items():
        function = getattr(policy.module, name, None)
        if (function is not None or name in _NEEDED) and (
            not inspect.isfunction(function)
            or (name != "start" and function.__code__.co_argcount != len(signature.split(",")))
        ):
            raise InputError(
                f"The policy {policy.name} needs `def {name}({signature})`, with no decorator "
                "other than @kernel."
            )
    cure = "so no two runs would agree. Draw with `random(tally, stream)` of shprr.core.contract."
    for function in reversed(reach(*policy.steps).functions):
        if any(name.startswith(_LIBRARY_CHANCE) for name in reach(function).names):
            cause = f"It uses a library's random numbers, {cure}"
            raise ChanceError(f"The policy {policy.name} fails{at_function(function)}\n{cause}")
    if trial.fingerprint != policy.fingerprint:
        raise ChanceError(f"The globals of {policy.name} differ each time that it loads, {cure}")
    return policy
