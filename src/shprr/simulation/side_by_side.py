"""Compiling several policies at once, in other processes, since Numba compiles on one core."""

import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from threading import get_ident
from typing import Any

import numpy as np

from shprr.arms import ArmTable
from shprr.loading.algorithm import Algorithm
from shprr.loading.policy import Policy
from shprr.problem import Problem
from shprr.simulation.player import Player

_CHILD = "import gc; gc.disable(); from shprr.simulation.side_by_side import _compile; _compile()"


def compile_all(
    algorithms: Sequence[Algorithm], problem: Problem, cores: int, tell: Callable[[str], None]
) -> None:
    """Make each algorithm ready for problems like this one. `tell` gets each that needs work."""
    likeness = _likeness(problem)
    built_in = {each.policy: each for each in algorithms if each.policy.is_built_in}
    cold = [each for each in built_in.values() if not Player(each, True).is_compiled(likeness)]
    # This process takes the first, and the last if it is free before another has begun that.
    with _elsewhere(cold[1:], likeness, cores - 1) as others:
        for algorithm in [*cold[:1], *reversed(cold[1:])]:
            tell(f"compiling {algorithm.name}, which its first use needs")
            if algorithm in others and not others[algorithm].cancel():
                others[algorithm].exception()  # waits; after a failure it is compiled here
            Player(algorithm, True).compile(likeness)


def _likeness(problem: Problem) -> Problem:
    """A tiny problem that needs the same compiled code."""
    arms = replace(ArmTable.of([0.4, 0.6]), trials=np.full(2, 9.0))
    is_varied = problem.arms.amounts is not None or problem.units.low != 0
    changes = {"drift": "rise" * bool(problem.drift), "rates": problem.rates}
    ends = (-1.0 if is_varied else 0.0, 1.0)
    return Problem(arms, 0.5, 9, 9, rounds=min(problem.rounds, 1), reward_range=ends, **changes)  # type: ignore[arg-type]


@contextmanager
def _elsewhere(
    algorithms: Sequence[Algorithm], problem: Problem, processes: int
) -> Iterator[dict[Algorithm, Future[None]]]:
    children: dict[int, Popen[bytes]] = {}

    def run(algorithm: Algorithm) -> None:
        """Compile in this thread's child, which is kept because policies share many kernels."""
        if get_ident() not in children:
            command = [sys.executable, "-P", "-c", _CHILD]
            children[get_ident()] = Popen(
                command, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
            )
        child: Any = children[get_ident()]
        child.stdin.write(pickle.dumps((algorithm.policy.path, algorithm.parameters, problem)))
        child.stdout.readline()

    pool = ThreadPoolExecutor(max(processes, 1))
    try:
        yield {each: pool.submit(run, each) for each in algorithms if processes}
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for child in list(children.values()):
            with child:
                child.kill()


def _compile() -> None:
    """The child: compile each policy that stdin names. Its end raises, and so ends the child."""
    while True:
        path, parameters, problem = pickle.load(sys.stdin.buffer)
        policy = Policy.at(Path(path).stem, path)
        Player(Algorithm(policy.name, policy, parameters), True).compile(problem)
        print("compiled", flush=True)
