"""Checking a batch of results against what was handed out and told before."""

import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any, Final, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shprr.core.contract import FloatArray, IntArray
from shprr.errors import InputError
from shprr.live.reports import Receipt
from shprr.live.settings import Settings
from shprr.live.store import Store

LOST: Final = "lost"  # in place of a reward, writes the assignment off

USE_CORRECT = "If the new one is right, use --correct (correct=True)"

_NUMBERS = int, float, Decimal, np.bool_, Real

Reward = float | Literal["lost"]
Results = Mapping[str, Reward] | Iterable[tuple[str, Reward]]


class RefusedError(InputError):
    """A batch was refused for the result at `position`, counted from 0."""

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


class Options(NamedTuple):
    ignore_late: bool = False
    correct: bool = False
    cap: bool = False


class Told(NamedTuple):
    """Results that are new or corrected, by rising number. A write-off's reward is NaN."""

    numbers: IntArray
    rewards: FloatArray
    receipt: Receipt


def split(results: Any, key: str = "id", value: str = "reward") -> tuple[list[Any], list[Any]]:
    try:
        pairs = list(results.items() if hasattr(results, "items") else results)
        return [id_ for id_, _ in pairs], [reward for _, reward in pairs]
    except (TypeError, ValueError) as error:
        raise InputError(f"Give results as {{{key}: {value}}}, or as such pairs.") from error


def numbers_of(ids: list[str], tag: str, store: Store) -> IntArray:
    """The number in each id, which is the experiment's tag, a hyphen and a count from 1."""
    prefix = f"{tag}-"
    counts = [id_[len(prefix) :] if _has_prefix(id_, prefix) else "" for id_ in ids]
    numbers = np.array([int(n) if n.isdecimal() and len(n) < 12 else 0 for n in counts], np.int64)
    cause = f"is not an id of this experiment, whose ids look like {prefix}1. Is it another's?"
    refuse(ids, numbers == 0, cause)
    refuse(ids, numbers > store.assigned(), "was never handed out. Correct or remove it.")
    return numbers


def new_results(
    ids: list[str],
    numbers: IntArray,
    told: list[Any],
    settings: Settings,
    store: Store,
    options: Options,
) -> Told:
    """`ids` name the assignments of these `numbers` in a refusal."""
    rewards = _rewards(ids, told, settings, options.cap)
    unique, first, inverse = np.unique(numbers, return_index=True, return_inverse=True)

    # What each assignment stands at: its stored result, or else its first in this batch.
    standing, is_new = rewards[first], np.ones(len(unique), bool)
    known, stored = store.results_of(unique)
    if options.correct:
        stays = _same(standing[known], stored) | (np.isnan(stored) & options.ignore_late)
        known, stored = known[stays], stored[stays]
    standing[known], is_new[known] = stored, False
    earlier = standing[inverse]
    late = np.isnan(earlier) & ~np.isnan(rewards) & ~is_new[inverse]
    if not options.ignore_late:
        cause = "was written off. Use --ignore-late (ignore_late) or --correct (correct)."
        refuse(ids, late, cause)
    conflicts = ~_same(rewards, earlier) & ~late
    if conflicts.any():
        at = conflicts.argmax()
        is_twice = is_new[inverse[at]] or options.correct
        when = "earlier in this batch" if is_twice else f"before. {USE_CORRECT}"
        cause = f"is told as {spelled(rewards[at])}, but as {spelled(earlier[at])} {when}."
        refuse(ids, conflicts, cause)

    lost, new, ignored = int(np.isnan(standing[is_new]).sum()), int(is_new.sum()), int(late.sum())
    receipt = Receipt(new - lost, lost, len(ids) - new - ignored, ignored)
    return Told(unique[is_new], standing[is_new], receipt)


def refuse(ids: list[str], wrong: NDArray[np.bool_], cause: str) -> None:
    if wrong.any():
        first, others = int(wrong.argmax()), int(wrong.sum()) - 1
        more = f" The batch has {others:,} more like it." if others else ""
        raise RefusedError(f"{ids[first]!r:.80} {cause}{more} Nothing was recorded.", first)


def _same(rewards: FloatArray, others: FloatArray) -> NDArray[np.bool_]:
    same: NDArray[np.bool_] = (rewards == others) | (np.isnan(rewards) & np.isnan(others))
    return same


def _has_prefix(id_: object, prefix: str) -> bool:
    return isinstance(id_, str) and id_.startswith(prefix)


def _rewards(ids: list[str], told: list[Any], settings: Settings, cap: bool) -> FloatArray:
    is_plain = set(map(type, told)) <= {float, bool, np.float64}
    rewards = np.array(told if is_plain else [number_of(reward) for reward in told], np.float64)
    low, high = settings.lowest_reward, settings.highest_reward
    if cap:
        rewards[np.isfinite(rewards) & (rewards > high)] = high
    wrong = ~((rewards >= low) & (rewards <= high))
    odd = (told[position] for position in np.flatnonzero(wrong).tolist())
    wrong[wrong] = [not (isinstance(each, str) and each == LOST) for each in odd]
    if wrong.any():
        cause = (
            f"has the reward {told[wrong.argmax()]!r:.40}. A reward is a number from "
            f"{spelled(low)} to {spelled(high)}, or {LOST!r} to write it off."
        )
        if high < rewards[wrong.argmax()] < math.inf:
            cause += " --cap (cap=True) counts a higher one as the highest."
        refuse(ids, wrong, cause)
    return rewards


def number_of(reward: object) -> float:
    if isinstance(reward, str):  # as each write-off is, and `Real` is slow to say so
        return math.nan
    try:
        return float(reward) if isinstance(reward, _NUMBERS) else math.nan
    except OverflowError:
        return math.inf


def spelled(reward: float) -> str:
    return LOST if math.isnan(reward) else repr(float(reward)).removesuffix(".0")
