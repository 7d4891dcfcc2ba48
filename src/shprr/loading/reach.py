"""All that a user's functions can reach: their helpers, and the values that those hold.

Numba freezes such values into compiled code, so they are as much a part of a policy as its text.
"""

import dis
import hashlib
import inspect
import os
import site
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np

PACKAGE = Path(__file__).parents[1]
_FOLDERS = PACKAGE, sysconfig.get_path("stdlib"), site.getusersitepackages()
_LIBRARIES = tuple(f"{folder}{os.sep}" for folder in (*_FOLDERS, *site.getsitepackages()))


def is_users(file: str | None) -> bool:
    """Whether this is a file, and of no installed library."""
    return not (file or "<").startswith(("<", *_LIBRARIES))


@dataclass
class Reach:
    digest: str = ""  # of every value, whatever its type, and of no code and no path
    functions: list[FunctionType] = field(default_factory=list)  # the user's own
    words: set[str] = field(default_factory=set)  # any of which may name a file
    names: set[str] = field(default_factory=set)  # such as numpy.sqrt, and .argmax for a method


def reach(*roots: Any) -> Reach:
    found, digest = Reach(), hashlib.sha256()
    seen: dict[int, tuple[int, Any]] = {}  # holds each thing, so that no id is used again
    pending: list[Any] = [roots]
    while pending:
        thing = pending.pop()
        if isinstance(thing, str | Path):
            found.words.add(str(thing))
        if isinstance(thing, int | float | complex | str | bytes | np.generic | None):
            text = repr(thing)
        elif id(thing) in seen:
            text = f"again {seen[id(thing)][0]}"
        else:
            seen[id(thing)] = len(seen), thing
            members = _members(thing, found)
            text = f"{type(thing).__name__} {len(members)}"
            pending += members
        digest.update(text.encode(errors="backslashreplace") + b"\0")
    if any(name.endswith((".environ", ".getenv")) for name in found.names):
        variables = sorted(word for word in found.words if len(word) > 1 and word in os.environ)
        digest.update(ascii([(name, os.environ[name]) for name in variables]).encode())
    found.digest = digest.hexdigest()[:16]
    return found


def _members(thing: Any, found: Reach) -> list[Any]:
    """What `thing` is made of."""
    if isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
        return [str(thing.dtype), thing.shape, hashlib.sha256(thing.tobytes()).digest()]
    if type(thing) in (tuple, list):
        return list(thing)
    if type(thing) is dict:
        return [*thing, *thing.values()]
    if isinstance(thing, set | frozenset):
        return sorted(thing, key=lambda member: reach(member).digest)
    if isinstance(thing, Path) or thing is os.environ:
        return []
    if _is_users_function(thing):
        found.functions.append(thing)
        used = dict(_globals_in(thing.__code__, thing.__globals__, found))
        closed = inspect.getclosurevars(thing).nonlocals
        return [thing.__defaults__, thing.__kwdefaults__, closed, *map(used.get, sorted(used))]
    if inspect.isclass(thing) or inspect.ismodule(thing):
        if not is_users(getattr(inspect.getmodule(thing), "__file__", None)):
            found.names.add(f"{getattr(thing, '__module__', '')}.{thing.__name__}".lstrip("."))
            return [thing.__name__]
        own = [x for key, x in vars(thing).items() if key[:2] != "__" or _is_users_function(x)]
        return [*getattr(thing, "__bases__", ()), *own]
    # A decorator, a method or a property holds a function.
    for holder in ("__wrapped__", "__func__", "fget"):
        if _is_users_function(inner := getattr(thing, holder, None)):
            return [inner]
    if inspect.isroutine(thing):
        home = getattr(thing, "__module__", None) or type(getattr(thing, "__self__", 0)).__module__
        found.names.add(f"{home}.{thing.__name__}")
        return [thing.__name__]
    # Anything else is what pickle would make it from.
    with suppress(Exception):
        parts = thing.__reduce_ex__(4)
        return [list(part) if isinstance(part, Iterator) else part for part in parts]
    return []


def _is_users_function(thing: Any) -> bool:
    """In a file of the user's, or typed at a prompt."""
    file = thing.__code__.co_filename if inspect.isfunction(thing) else "<frozen"
    is_typed = file[0] == "<" and not file.startswith("<frozen") and thing.__name__[:2] != "__"
    return is_typed or is_users(file)


def _globals_in(code: CodeType, space: dict[str, Any], found: Reach) -> Iterator[tuple[str, Any]]:
    """The globals that the code uses, with `module.member` followed to the member."""
    found.names.update(f".{name}" for name in code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_in(constant, space, found)
        else:
            found.words |= reach(constant).words
    name, thing = "", None
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD") and inspect.ismodule(thing):
            name, thing = f"{thing.__name__}.{step.argval}", getattr(thing, step.argval, None)
            found.names.add(name)
        elif step.opname != "EXTENDED_ARG":
            if name and not name.endswith("__"):
                yield name, thing
            name = step.argval if step.opname == "LOAD_GLOBAL" else ""
            thing = space.get(name)
