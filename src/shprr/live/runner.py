"""One run of a policy in memory, a batch at a time. Arms are rows and rewards are ticks."""

from functools import partial
from typing import Any

import numpy as np

from shprr.core.chance import ARM_ORDER, POLICY, seed_key, shuffle
from shprr.core.contract import IntArray, Limits
from shprr.core.cursor import new_cursor
from shprr.core.ledger import new_tally
from shprr.core.records import packed
from shprr.live import fields, totals
from shprr.live.history import REMAINDER
from shprr.live.reports import State
from shprr.live.totals import Totals
from shprr.loading.algorithm import Algorithm
from shprr.loading.faults import explained
from shprr.loading.threads import in_threads

_NOTHING = np.zeros(0, np.int64)
_BRIEF = 50_000  # arms and pulls

# The engine's entry points that each kind of work needs.
TELLING = ("tell",)
ASKING = (*TELLING, "ask")
LOOKING = (*ASKING, "recommendation")


def arm_order(arms: int, seed: int) -> IntArray:
    """The row of each of the policy's arms, as in the simulator's run of this seed."""
    rows = np.arange(arms)
    with np.errstate(over="ignore"):
        shuffle(rows, seed_key(seed, ARM_ORDER))
    return rows


def can_resume(algorithm: Algorithm) -> bool:
    return getattr(algorithm.policy.module, "RESUMES", False) is True


class Runner:
    def __init__(
        self, algorithm: Algorithm, rows: IntArray, limits: Limits, seed: int, compiled: bool
    ) -> None:
        self.algorithm, self.rows, self.limits = algorithm, rows, limits
        # The last place answers for every row beyond it, and for the remainder's row of -1.
        self._arm_of_row = np.full(rows.max() + 2, -1)
        self._arm_of_row[rows] = np.arange(len(rows))
        self._compiled, self._warm = compiled, set[str]()
        state = algorithm.start(len(rows), limits)
        engine = algorithm.policy.engine(compiled)
        run = engine.Run(state, new_tally(len(rows)), new_cursor(len(rows)))
        self.run, self.memory = packed(run)
        with np.errstate(over="ignore"):
            self.run.tally.ledger.key = seed_key(seed, POLICY)
        self._views = fields.views_of(self.run)
        self._fresh, self._before = self.memory.copy(), self.memory.copy()

    def arms_of(self, rows: IntArray) -> IntArray:
        """The policy's number for each row, or -1 for one that was dropped."""
        return self._arm_of_row[np.minimum(rows, len(self._arm_of_row) - 1)]

    def warm_up(self, needs: tuple[str, ...] = LOOKING) -> bool:
        """Compile now, and not later while the file is locked. True if that reset the run."""
        if not (cold := [each for each in needs if each not in self._warm]):
            return False
        self.memory[:] = self._fresh
        idle = {"tell": (totals.blank(0, _NOTHING),), "ask": (self.limits, _NOTHING, 0)}
        for entry_point in cold:
            self._call(entry_point, *idle.get(entry_point, ()))
            self._undo()
        self._warm.update(cold)
        return True

    def save(self) -> list[fields.Field]:
        return fields.encode(self._views)

    def load(self, stored: list[fields.Field]) -> None:
        self.memory[:] = self._fresh
        fields.decode(stored, self._views)

    def fits(self, stored: list[fields.Field]) -> bool:
        return not fields.differing(stored, self._views)

    def resume(self, so_far: Totals) -> None:
        """Start afresh, and take up the run that these totals sum up."""
        self.memory[:] = self._fresh
        self.post(totals.summed(so_far, totals.blank(0, self.rows)))  # so that it observes all

    def ask(self, count: int, round: int) -> IntArray:
        """Up to `count` safe pulls. An ask that gets none leaves no trace, so polling is free."""
        batch = np.zeros(count, np.int64)
        size = self._call("ask", self.limits, batch, round)
        if size == 0:
            self._undo()
        return self.rows[batch[:size]]

    def post(self, changes: Totals) -> None:
        postings = changes[changes["arm"] != REMAINDER]
        postings["arm"] = self.arms_of(postings["arm"])
        self._call("tell", postings)

    def state(self, round: int) -> State:
        size = self._call("ask", self.limits, np.zeros(1, np.int64), round)
        self._undo()
        return "ready" if size else "waiting" if self.run.tally.ledger.open else "finished"

    def recommend(self, round: int) -> int:
        kept = self.memory.copy()
        try:
            self._call("ask", self.limits, _NOTHING, round)  # steps with no pull, such as a cut
            return int(self.rows[self._call("recommendation")])
        finally:
            self.memory[:] = kept

    def _undo(self) -> None:
        self.memory[:] = self._before

    def _call(self, entry_point: str, *arguments: Any) -> Any:
        def call(compiled: bool) -> Any:
            with np.errstate(over="ignore"):
                engine = self.algorithm.policy.engine(compiled)
                return getattr(engine, entry_point)(self.run, *arguments)

        def replay() -> None:
            self._undo()
            call(compiled=False)

        self._before[:] = self.memory
        with explained(self.algorithm.policy.name, replay if self._compiled else None):
            # A thread would cost more than a brief call does.
            size = len(self.rows) + sum(map(np.size, arguments))
            is_brief = entry_point in self._warm and size < _BRIEF
            if not self._compiled or (is_brief and self.algorithm.policy.is_built_in):
                return call(self._compiled)
            return in_threads([partial(call, True)])[0]
