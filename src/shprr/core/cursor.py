"""Where a run stands in its policy's plan, and the one guard on both budgets."""

from typing import Any, NamedTuple

import numpy as np

from shprr.core.contract import UNLIMITED, BrokenContractError, IntArray, Limits, Plan, Tally
from shprr.core.kernel import index, kernel
from shprr.core.records import record

PULL, CHOOSE, PAUSE = 0, 1, 2

_MIN_PLAN_ROOM = 256
_MAX_IDLE_PLANS = 1000

PLACE = np.dtype(
    [
        ("length", np.int64),
        ("position", np.int64),
        ("pull_limit", np.int64),  # on the whole run's pulls
        ("regret_limit", np.int64),
        ("refunds", np.int64),
        ("done", np.int64),
        ("idle_plans", np.int64),  # since the last pull
    ]
)


class Cursor(NamedTuple):
    arms: IntArray
    place: Any  # a PLACE record


def new_cursor(arms: int) -> Cursor:
    return Cursor(np.zeros(max(arms, _MIN_PLAN_ROOM), np.int64), record(PLACE))


@kernel
def next_step(cursor: Cursor, tally: Tally, limits: Limits) -> int:
    """PULL, CHOOSE a new plan, or PAUSE, which with no pull open is the end of the run."""
    place, ledger = cursor.place, tally.ledger
    if place.done or len(tally.issued) == 1:
        return PAUSE
    safe = ledger.regret <= limits.regret_budget - limits.margin and ledger.pulls < limits.horizon
    if ledger.pulls < place.pull_limit:
        spent = ledger.regret if place.refunds else ledger.shortfall
        if spent <= place.regret_limit - limits.margin:
            return PULL if safe else PAUSE
        if ledger.open:
            return PAUSE  # refunds may bring the plan back under its limit
    # A policy that rations its own budget may still have steps to take that need no pull.
    return CHOOSE if safe or place.regret_limit != UNLIMITED else PAUSE


@kernel
def adopt(cursor: Cursor, tally: Tally, plan: Plan) -> bool:
    """Make `plan` the current one. False means that the policy waits for rewards."""
    place = cursor.place
    if plan.length < 0:
        if not tally.ledger.open:
            raise BrokenContractError("choose returned WAIT, but no pull is open")
        return False
    if plan.length > len(cursor.arms):
        raise BrokenContractError("choose returned a plan that is longer than `arms`")
    for position in range(plan.length):
        if not 0 <= cursor.arms[position] < len(tally.issued):
            raise BrokenContractError("choose listed an arm that does not exist")
    place.idle_plans += 1
    if place.idle_plans > _MAX_IDLE_PLANS:
        raise BrokenContractError(
            "choose keeps returning plans that allow no pull; return DONE to stop"
        )
    place.done = plan.length == 0
    place.length, place.position = plan.length, 0
    place.pull_limit = tally.ledger.pulls + min(plan.pulls, UNLIMITED - tally.ledger.pulls)
    place.regret_limit, place.refunds = plan.regret_limit, plan.refunds
    return True


@kernel
def take(cursor: Cursor) -> int:
    """The plan's next arm."""
    place = cursor.place
    arm = index(cursor.arms[index(place.position)])
    place.position = place.position + 1 if place.position + 1 < place.length else 0
    place.idle_plans = 0
    return arm


@kernel
def take_many(cursor: Cursor, arms: IntArray) -> None:
    """Fill `arms` with the plan's next ones. After one turn of the plan, they repeat."""
    place = cursor.place
    turn, position = min(len(arms), place.length), place.position
    for at in range(turn):
        arms[at] = take(cursor)
    if turn < len(arms):
        for at in range(len(arms) - turn):
            arms[index(at + turn)] = arms[at]
        place.position = (position + len(arms)) % turn


@kernel
def safe_pulls(cursor: Cursor, tally: Tally, limits: Limits, room: int) -> int:
    """After a PULL: how many in a row would each get one, with no reward in between."""
    place, ledger = cursor.place, tally.ledger
    pulls = min(room, min(place.pull_limit, limits.horizon) - ledger.pulls)
    if pulls > 1 and limits.baseline:
        spent = ledger.regret if place.refunds else ledger.shortfall
        own = min(place.regret_limit, limits.regret_budget + spent - ledger.regret)
        pulls = min(pulls, (own - limits.margin - spent) // limits.baseline + 1)
    return int(pulls)
