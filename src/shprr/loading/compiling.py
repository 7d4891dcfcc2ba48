"""Compiling a bound engine with Numba, and naming the line that it cannot compile."""

import gc
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba.core import event
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target
from numba.extending import register_jitable

from shprr.core.engine import ENTRY_POINTS
from shprr.core.kernel import KERNELS
from shprr.loading.cache import CheckedCache
from shprr.loading.faults import PolicyError, at_function, at_line
from shprr.loading.inlining import InlineOnly
from shprr.loading.reach import PACKAGE, is_users, reach

# Without Numba's runtime a kernel cannot allocate, and pays nothing to count references.
_BARE = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = {**_BARE, "forceinline": True}
_CHECKED = {"_nrt": True, "error_model": "numpy", "boundscheck": True}

_registered: set[Callable[..., Any]] = set()


def start_numba() -> None:
    """Do now what its first compilation would."""
    cpu_target.target_context.refresh()


def compile_engine(
    name: str, bound: ModuleType, own: Sequence[FunctionType], fingerprint: str
) -> None:
    """Make `bound`'s entry points compile on first use."""
    if numba.config.DISABLE_JIT:
        raise PolicyError("Unset NUMBA_DISABLE_JIT. For plain Python, use --no-compile instead.")
    for entry_point in ENTRY_POINTS:
        compiled = compile_loop(getattr(bound, entry_point), fingerprint, own)
        compiled._compile_for_args = _explaining(compiled._compile_for_args, name, own)
        compiled.is_compiled_for = partial(_is_compiled_for, compiled)
        setattr(bound, entry_point, compiled)


def compile_loop(
    loop: Callable[..., Any], fingerprint: str, own: Sequence[FunctionType] = ()
) -> Any:
    """`loop` may call any kernel, and `own`, which are a user's functions."""
    installed = {x for x in set(KERNELS) - _registered if not is_users(x.__code__.co_filename)}
    for kernel in installed - set(own):
        is_ours = Path(kernel.__code__.co_filename).is_relative_to(PACKAGE)
        register_jitable(**_INLINED, pipeline_class=InlineOnly if is_ours else Compiler)(kernel)
    for function in set(own) - _registered:
        # A kernel would never free an array that an unmarked function returns to it.
        is_kernel = set(reach(function).functions) <= set(KERNELS)
        function.__qualname__ += f"_{fingerprint}"  # or two versions would be one symbol
        register_jitable(**(_INLINED if is_kernel else _CHECKED))(function)
    _registered.update(installed, own)
    compiled = numba.njit(nogil=True, **_BARE)(loop)
    compiled._cache = CheckedCache(fingerprint, loop.__name__, needs_runtime=bool(own))
    return compiled


def _is_compiled_for(compiled: Any, arguments: Sequence[Any]) -> bool:
    types = tuple(map(numba.typeof, arguments))
    return types in compiled.overloads or bool(compiled._cache.path(types).exists())


def _explaining(compile: Callable[..., Any], name: str, own: Sequence[FunctionType]) -> Any:
    def explained(*arguments: Any) -> Any:
        attempts = event.RecordingListener()
        try:
            with event.install_listener("numba:compile", attempts), _garbage_left():
                return compile(*arguments)
        except Exception as error:
            # An error is wrapped in each of its callers', so the first to end is the cause.
            failed = [
                (each.data["dispatcher"].py_func, each._exc_details[1])
                for _, each in attempts.buffer
                if each.is_end and each._exc_details and each.data["dispatcher"].py_func in own
            ]
            function, cause = failed[0] if failed else (None, error)
            raise PolicyError(_message(name, function, cause)) from error

    return explained


@contextmanager
def _garbage_left() -> Iterator[None]:
    """Searching for it would take a seventh of the time to compile."""
    was_enabled = gc.isenabled()
    if was_enabled:  # or else it could undo the `enable` of another thread
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _message(name: str, function: Any, error: Exception) -> str:
    from rich.text import Text

    place, where = ":" if function is None else at_function(function), getattr(error, "loc", None)
    if function is not None and getattr(where, "filename", None) == function.__code__.co_filename:
        place = at_line(function.__code__.co_filename, getattr(where, "line", 0))
    report = Text.from_ansi(str(getattr(error, "msg", error))).plain
    cause = textwrap.shorten(report.partition("\n\n")[0], 400)
    cure = "Outside `start`, use only numbers, NumPy arrays and `math`."
    if function in KERNELS:
        cure = "A function marked @kernel cannot make arrays or lists. Remove the mark if it does."
    return (
        f"Numba cannot compile the policy {name}{place}\n{cause}\n{cure} To debug it as plain "
        "Python, use --no-compile (compiled=False)."
    )
