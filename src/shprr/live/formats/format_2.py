"""Format 2: times, rounds and their totals, users, and the record of changes and corrections.

All that an older file holds becomes round 0, at an unknown time. Its open assignments get the time
of the upgrade, so that `close` never takes one for older than it is.
"""

import json
import sqlite3
import time

import numpy as np

from shprr.core.contract import TICKS
from shprr.core.ticks import RewardRange

SCHEMA = """
ALTER TABLE experiment ADD stock TEXT NOT NULL DEFAULT '{}';
ALTER TABLE experiment ADD latest_failure INTEGER NOT NULL DEFAULT 0;
ALTER TABLE assignments ADD round INTEGER NOT NULL DEFAULT 0;
ALTER TABLE assignments ADD time REAL;
ALTER TABLE results ADD time REAL;
CREATE TABLE rounds (round INTEGER PRIMARY KEY, first INTEGER NOT NULL, time REAL,
    baseline REAL NOT NULL, budget REAL NOT NULL, by_counts INTEGER NOT NULL,
    has_results INTEGER NOT NULL, is_over INTEGER NOT NULL);
CREATE TABLE totals (round INTEGER, row INTEGER, served INTEGER, charge INTEGER,
    written_off INTEGER, told INTEGER, told_ticks INTEGER, told_squares INTEGER,
    up_to_baseline INTEGER, counted INTEGER, counted_ticks INTEGER, counted_squares INTEGER,
    told_total REAL, total REAL, squares REAL, without_squares INTEGER,
    PRIMARY KEY (round, row)) WITHOUT ROWID;
CREATE TABLE early (number INTEGER PRIMARY KEY, round INTEGER NOT NULL);
CREATE INDEX early_by_round ON early (round);
CREATE TABLE users (key BLOB PRIMARY KEY, number INTEGER) WITHOUT ROWID;
CREATE TABLE changes (round INTEGER NOT NULL, time REAL NOT NULL, text TEXT NOT NULL);
CREATE TABLE corrections (time REAL NOT NULL, round INTEGER NOT NULL, row INTEGER NOT NULL,
    number INTEGER, results INTEGER NOT NULL, total REAL)
"""

TOTALS = """
INSERT INTO totals SELECT 0, row, count(*), count(*) * :baseline,
    count(results.number) - count(reward), count(reward), 0, 0,
    ifnull(sum(min(ticks(reward), :baseline)), 0), count(reward), ifnull(sum(ticks(reward)), 0),
    ifnull(sum(ticks(reward) * ticks(reward) / :whole), 0), 0, total(reward),
    total(reward * reward), 0
FROM assignments LEFT JOIN results USING (number) GROUP BY row
"""


def upgrade(connection: sqlite3.Connection) -> None:
    for statement in SCHEMA.split(";"):
        connection.execute(statement)
    query = "SELECT settings FROM experiment, assignments WHERE json_valid(settings) LIMIT 1"
    for (text,) in connection.execute(query).fetchall():
        settings = json.loads(text)
        span = RewardRange(settings["lowest_reward"], settings["highest_reward"])
        amounts = settings["baseline"], settings["regret_budget"]
        paid = connection.execute("SELECT DISTINCT reward FROM results WHERE reward IS NOT NULL")
        rewards = [reward for (reward,) in paid]
        ticks = dict(zip(rewards, span.rewards(np.array(rewards)).tolist(), strict=True))
        connection.create_function("ticks", 1, ticks.get)
        connection.execute(TOTALS, {"baseline": span.limits(*amounts, 0).baseline, "whole": TICKS})
        connection.execute(
            "UPDATE totals SET told_ticks = counted_ticks, told_squares = counted_squares, "
            "told_total = total"
        )
        connection.execute("INSERT INTO rounds VALUES (0, 1, NULL, ?, ?, 0, 1, 1)", amounts)
        connection.execute(
            "UPDATE assignments SET time = ? WHERE number NOT IN (SELECT number FROM results)",
            [time.time()],
        )
