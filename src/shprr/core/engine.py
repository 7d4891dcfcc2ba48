"""The loops that drive a policy, in simulation and live.

`binding` makes one copy of this module for each policy and sets the functions below, so that
Numba inlines them and caches each policy on its own.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from shprr.core.ahead import MIN_PULLS, Lanes, pull_ahead, pull_one_arm
from shprr.core.chance import POLICY, seed_key
from shprr.core.contract import BrokenContractError, FloatArray, IntArray, Limits, Plan, Sums, Tally
from shprr.core.cursor import CHOOSE, PULL, Cursor, adopt, next_step, safe_pulls, take, take_many
from shprr.core.kernel import index, kernel
from shprr.core.ledger import charge, count_in, post, refund, settle, sums_of
from shprr.core.phases import end_phases, note_phase
from shprr.core.rounds import Due, arriving, draw_batch, take_all
from shprr.core.world import World, begin_round, reseed, reward

choose: Callable[[Any, Tally, IntArray], Plan] = NotImplemented
observe: Callable[[Any, Tally, int], None] = NotImplemented
observe_round: Callable[[Any, Tally, int, int, int, Sums], None] = NotImplemented
recommend: Callable[[Any, Tally], int] = NotImplemented

ENTRY_POINTS = ("simulate", "simulate_rounds", "ask", "tell", "recommendation")

# The columns of an outcome.
RECOMMENDED, PULLS, FINAL_REGRET, PEAK_REGRET, ROUNDS_USED = range(5)


class Run(NamedTuple):
    """All that changes as a policy runs."""

    state: Any
    tally: Tally
    cursor: Cursor


def simulate(
    run: Run,
    memory: IntArray,
    fresh: IntArray,
    world: World,
    sweep: IntArray,
    seeds: IntArray,
    outcomes: IntArray,
    lanes: Lanes | None,
    phases: FloatArray | None,
) -> None:
    """Run each seed with feedback after every pull, through the rising limits in `sweep`.

    `phases` gets, for the first plans of each seed and then for its end: the mean of their arms,
    and the pulls and regret before them. Without `lanes`, long plans too go a pull at a time.
    """
    state, tally, cursor = run
    for number in range(len(seeds)):
        _begin(run, memory, fresh, world, seeds, number)
        plans = 0
        for cell in range(len(sweep)):
            limits = _limits(sweep, cell)
            while True:
                step = next_step(cursor, tally, limits)
                if step == CHOOSE:
                    if world.run.is_called_off:
                        return
                    plan = choose(state, tally, cursor.arms)
                    adopt(cursor, tally, plan)
                    if not plan.same_phase:
                        plans += note_phase(phases, number, plans, cursor, tally, world)
                elif step != PULL:
                    break
                elif not _pull_many(lanes, run, world, limits):
                    arm = take(cursor)
                    charge(tally, limits, arm, 1)
                    _pay(run, world, limits, arm)
            _record(run, world, outcomes[cell, number], tally.ledger.pulls)
        end_phases(phases, number, plans, tally, world, outcomes[0, number, RECOMMENDED])


def simulate_rounds(
    run: Run,
    memory: IntArray,
    fresh: IntArray,
    world: World,
    sweep: IntArray,
    seeds: IntArray,
    outcomes: IntArray,
    due: Due,
    rounds: int,
) -> None:
    """Run each seed as a live experiment with at most `rounds` equal rounds."""
    limits, tally = _limits(sweep, 0), run.tally
    size = -(-limits.horizon // rounds)
    for number in range(len(seeds)):
        _begin(run, memory, fresh, world, seeds, number)
        round = used = regret = 0
        while not world.run.is_called_off:
            # Past the last round, rewards come in, and halving makes the cuts that need no pull.
            pulls, room = tally.ledger.pulls, size if round < rounds else 0
            if room:
                begin_round(world, world.changes, number, round)
            regret = _serve(run, world, limits, due, round, room, regret)
            if tally.ledger.pulls > pulls:
                used = round + 1
            elif not tally.ledger.open:
                break
            _deliver(run, due, round)
            round += 1
        _record(run, world, outcomes[0, number], used)


def ask(run: Run, limits: Limits, batch: IntArray, round: int) -> int:
    """Issue into `batch` as many pulls as are safe whatever comes back, and say how many."""
    return _issue(run, limits, batch, len(batch), round)


def tell(run: Run, postings: Any) -> None:
    """Enter POSTING records. A fresh run that is told all of them so far resumes the run."""
    state, tally, _ = run
    for posting in postings:
        post(tally, posting)
    for posting in postings:
        pulls = posting.served - posting.written_off
        told = Sums(posting.told, posting.told_ticks, posting.told_squares, posting.up_to_baseline)
        if posting.arm >= 0 and (pulls or told.rewards or told.total):
            observe_round(state, tally, posting.arm, posting["round"], pulls, told)
    for posting in postings:
        if posting.arm >= 0:
            observe(state, tally, posting.arm)


def recommendation(run: Run) -> int:
    return _recommended(run)


@kernel
def _issue(run: Run, limits: Limits, batch: IntArray, room: int, round: int) -> int:
    state, tally, cursor = run
    size = 0
    # A full batch must not choose ahead: that choice would miss the batch's own rewards.
    while size < room or room == 0:
        step = next_step(cursor, tally, limits)
        if step == CHOOSE:
            if not adopt(cursor, tally, choose(state, tally, cursor.arms)):
                break
        elif step == PULL and room > 0:
            pulls, length = safe_pulls(cursor, tally, limits, room - size), cursor.place.length
            take_many(cursor, batch[size : size + pulls])
            each = pulls // length if pulls > length else 0
            for position in range(min(pulls, length)):
                arm, count = (
                    index(batch[size + position]),
                    each + (position < pulls - each * length),
                )
                charge(tally, limits, arm, count)
                observe_round(state, tally, arm, round, count, Sums(0, 0, 0, 0))
                observe(state, tally, arm)
            size += pulls
        else:
            break
    return size


@kernel
def _serve(
    run: Run, world: World, limits: Limits, due: Due, round: int, room: int, regret: int
) -> int:
    """Issue up to `room` pulls, and return the true regret after them."""
    while not world.run.is_called_off:
        size = _issue(run, limits, due.batch, min(room, len(due.batch)), round)
        regret = draw_batch(due, world, run.tally, limits, round % len(due.pulled), size, regret)
        room -= size
        if size < len(due.batch) or room == 0:
            break
    return regret


@kernel
def _deliver(run: Run, due: Due, now: int) -> None:
    """Tell what is due at the end of round `now`."""
    delay = len(due.pulled) - 1
    for round in range(max(now - delay, 0), now + 1):
        slot, is_over = round % (delay + 1), now - round == delay
        for position in range(due.pulled[slot]):
            arm = index(due.arms[slot, position])
            told = arriving(due, slot, arm, now - round)
            refund(run.tally, told)
            if is_over:
                count_in(run.tally, arm, take_all(due, slot, arm))
            if told.rewards:
                observe_round(run.state, run.tally, arm, round, 0, told)
            if is_over:
                observe(run.state, run.tally, arm)
        if is_over:
            due.pulled[slot] = 0


@kernel
def _pull_many(lanes: Lanes | None, run: Run, world: World, limits: Limits) -> bool:
    """Follow a long plan to its first limit. False if this one is not long."""
    if lanes is None:
        return False
    state, tally, cursor = run
    if not cursor.place.refunds:
        return False
    if cursor.place.length == 1:
        observe(state, tally, pull_one_arm(world, world.varied, cursor, tally, limits))
        return True
    if cursor.place.pull_limit - tally.ledger.pulls < MIN_PULLS:
        return False
    for lane in range(pull_ahead(lanes, world, world.varied, cursor, tally, limits)):
        observe(state, tally, index(lanes.arm[lane]))
    return True


@kernel
def _begin(
    run: Run, memory: IntArray, fresh: IntArray, world: World, seeds: IntArray, number: int
) -> None:
    for word in range(len(memory)):
        memory[word] = fresh[word]
    run.tally.ledger.key = seed_key(seeds[number], POLICY)
    reseed(world, world.changes, seeds[number], number)


@kernel
def _limits(sweep: IntArray, cell: int) -> Limits:
    return Limits(sweep[cell, 0], sweep[cell, 1], sweep[cell, 2], sweep[cell, 3])


@kernel
def _pay(run: Run, world: World, limits: Limits, arm: int) -> None:
    tally = run.tally
    settle(tally, arm, sums_of(limits, 1, 1, reward(world, world.varied, arm, tally.observed[arm])))
    world.run.peak_regret = max(world.run.peak_regret, tally.ledger.regret)
    observe(run.state, tally, arm)


@kernel
def _recommended(run: Run) -> int:
    arm = recommend(run.state, run.tally) if run.tally.ledger.pulls else 0
    if not 0 <= arm < len(run.tally.issued):
        raise BrokenContractError("recommend returned an arm that does not exist")
    return arm


@kernel
def _record(run: Run, world: World, outcome: IntArray, rounds: int) -> None:
    outcome[RECOMMENDED] = world.row[_recommended(run)]
    outcome[PULLS], outcome[ROUNDS_USED] = run.tally.ledger.pulls, rounds
    outcome[FINAL_REGRET], outcome[PEAK_REGRET] = run.tally.ledger.regret, world.run.peak_regret
