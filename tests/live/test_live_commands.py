import csv
import io
import json
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from shprr.cli.live import printing
from shprr.cli.main import app
from shprr.cli.output import Format, show
from shprr.errors import InputError
from shprr.live import Experiment

ARMS = ["007", "7", "=1+1", "NA", "a,b"]


def shprr(line):
    return CliRunner().invoke(app, line, catch_exceptions=False)


def tell(text, options=""):
    Path("results.csv").write_bytes(text.encode())
    result = shprr(f"live tell e.db results.csv --format json {options}")
    return list(json.loads(result.stdout)[0].values()), result.stderr


@pytest.fixture
def live(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("arms.csv").write_text('Arm\n007\n7\n=1+1\nNA\n"a,b"\n')
    shprr(
        "live init e.db arms.csv --baseline-mean 0 --regret-budget 300 --horizon 60 "
        "--reward-range -10 2000 --algorithm shprr"
    )
    return Experiment.open("e.db")


def test_names_stay_text_and_an_asks_output_can_be_told_with_a_column_added(live):
    asked = shprr("live ask e.db 5").stdout
    assert {row["arm"] for row in csv.DictReader(io.StringIO(asked))} == {
        *ARMS[:2],
        "'=1+1",
        *ARMS[3:],
    }
    assert shprr("live open e.db").stdout == asked
    exact = json.loads(shprr("live open e.db --format json").stdout)
    assert sorted(row["arm"] for row in exact) == sorted(ARMS)
    header, *rows = asked.splitlines()
    lines = [f"{row},{9 if '007' in row.partition(',')[2] else -1}" for row in rows]
    assert tell("\n".join([f"{header},reward", *lines]))[0] == [5, 0, 0, 0]
    assert json.loads(shprr("live status e.db --format json").stdout)[0]["recommendation"] == "007"
    assert "\n007,1,0,9," in shprr("live status e.db --arms --format csv").stdout


def test_results_as_a_spreadsheet_saves_them(live):
    a, b, c, d, e = dict(live.ask(5))
    receipt, remark = tell(
        f"\ufeffMonday\r\n ID ;Reward (€)\r\n{a};1.234,50 €\r\n\r\n{b}; -2,5\r\n{c};Lost\r\n"
        f"{d};\r\n{e};TRUE\r\n"
    )
    assert receipt == [3, 1, 0, 0]
    assert "empty reward: 1" in remark
    assert list(dict(live.open_assignments())) == [d]
    assert live.status().regret == pytest.approx(-1234.5 + 2.5 + 10 - 1, abs=1e-4)
    assert tell("id,reward\n")[0] == tell(f"id,reward\n{d},\n")[0] == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{b},,2001", "from -10 to 2000"),
        ("{b},,NaN", "not a number"),
        ("{a},,2", "earlier in this batch"),
        ("bcdfgh-1,,1", "not an id of this experiment"),
        (",,1", "is empty"),
        ('{b},"{arm_of_a}",1', "not the arm that this id was for"),
    ],
)
def test_a_wrong_row_is_named_and_nothing_is_recorded(live, row, cause):
    (a, arm_of_a), (b, _), (c, _) = live.ask(3)
    with pytest.raises(InputError, match=f"results.csv, row 4.*{cause}"):
        tell(f"id,arm,reward\n{c},,\n{a},,1\n" + row.format(a=a, b=b, arm_of_a=arm_of_a))
    assert live.status().open == 3


def test_waiting_then_writing_off_until_finished(live):
    shprr("live ask e.db 99 --out first.csv")
    waiting = shprr("live ask e.db 99")
    assert (waiting.stdout, waiting.stderr[:7]) == ("id,arm\n", "Waiting")
    late = f"id,reward\n{live.open_assignments()[0].id},3\n"
    Path("paid.csv").write_text(late)
    with pytest.raises(InputError, match="would throw away"):
        shprr("live write-off e.db paid.csv")
    shprr("live write-off e.db first.csv")
    assert tell(late, "--ignore-late")[0] == [0, 0, 0, 1]
    while batch := live.ask(99):
        live.write_off(batch)
    assert shprr("live ask e.db 1").stderr.startswith("Finished")
    assert live.recommend() is None


def test_assignments_that_cannot_be_written_are_not_lost(live, monkeypatch):
    for out in ("arms.csv", "arms.csv/batch.csv"):
        with pytest.raises(InputError, match="Nothing was handed out"):
            shprr(f"live ask e.db 3 --out {out}")
    assert live.status().assigned == 0

    def full_disk(*_, **__):
        raise OSError("No space left on device")

    monkeypatch.setattr(csv, "writer", full_disk)
    with pytest.raises(InputError, match="3 were handed out all the same: `shprr live open`"):
        shprr("live ask e.db 3 --out batch.csv")
    assert len(live.open_assignments()) == 3
    assert not Path("batch.csv").exists()


def test_check_fails_with_the_line_of_the_fault(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bad.py").write_text(
        "def start(arms):\n    return ()\ndef choose(state, tally, arms):\n    arms[999] = 0\n"
    )
    result = shprr("check bad.py --no-compile")
    assert result.exit_code == 1
    assert "bad.py, line 4:\n    arms[999] = 0\nIndexError" in result.stderr


def status():
    return json.loads(shprr("live status e.db --format json").stdout)[0]


def test_an_allocation_comes_back_as_a_spreadsheet_of_totals(live):
    allocated = shprr("live allocate e.db 100").stdout
    assert shprr("live open e.db --rounds").stdout == allocated
    rows = list(csv.DictReader(io.StringIO(allocated)))
    assert [row["arm"] for row in rows] == ["007", "7", "'=1+1", "NA", "a,b", "(incumbent)"]
    assert sum(int(row["count"]) for row in rows) == 100
    sums = ["2;1.234,50 €;", "3;4,5;12,25", "1;7;", "0;Lost;", "4;;", "1.200;90;"]
    lines = [f"0;{row['arm']};{cells}" for row, cells in zip(rows, sums, strict=True)]
    Path("totals.csv").write_text("\n".join(["Round;Arm;Visitors;Total (€);Squares", *lines]))
    assert "empty reward: 1" in shprr("live tell-totals e.db totals.csv").stderr
    assert [each.mean for each in live.arm_results()] == [617.25, 1.5, 7, None, None]

    Path("totals.csv").write_text("round,arm,visitors,total\n0,007,2,5\n0,8,1,1\n")
    with pytest.raises(InputError, match="row 3: '8' in round 0 is not an arm"):
        shprr("live tell-totals e.db totals.csv --correct")
    assert live.arm_results()[0].mean == 617.25


def test_results_by_user_capped_and_corrected(live):
    given = json.loads(shprr("live assign e.db 007 ann --format json").stdout)
    assert given == [{"user": user, "arm": live.assign(user)} for user in ("007", "ann")]
    assert "Closed 2 " in shprr("live close e.db --hours 0").stderr
    with pytest.raises(InputError, match="row 3: '007' is told as 5, but as -10 before"):
        tell("User ID,reward\n7,1\n007,5\n", "--by-user")
    assert tell("user,reward\n7,1\n007,9999\n", "--by-user --correct --cap")[0] == [1, 0, 0, 0, 1]
    assert status()["regret"] == pytest.approx(10 - 2000)


def test_changes_and_the_report(live):
    with pytest.raises(InputError, match="Say what to change"):
        shprr("live change e.db")
    shprr("live change e.db --algorithm banker --regret-budget 400 --incumbent 007")
    shprr("live drop e.db 7 NA")
    shprr("live add e.db -- -10%")
    assert [status()[key] for key in ("algorithm", "regret_budget", "arms")] == ["banker", 400, 4]
    assert status()["reason"] in shprr("live status e.db").stdout
    assert shprr("live report e.db").stdout == "e.html\n"
    assert "<!doctype html>" in Path("e.html").read_text().lower()
    with pytest.raises(InputError, match="name of its own"):
        shprr("live report e.db --out e.db")


def test_a_table_lines_up_wide_letters_numbers_and_gaps(capsys):
    printing.show_rows([("字", 1500, None), ("x\ny", 7, 0.25)], ["arm", "n", "mean"], Format.TABLE)
    heading, rule, *rows = capsys.readouterr().out.splitlines()
    assert [heading, *rows] == ["arm       n  mean", "字    1,500      ", "x\\ny      7  0.25"]
    assert len(rule) == len(heading)


@pytest.mark.parametrize("format", Format)
def test_rows_print_as_the_same_frame_would(capsys, format):
    columns = ["arm", "count", "mean", "unknown"]
    names = ["-10%", "'=x", 'a,"b"', "字", "x\ny", "007", "\tq"]
    rows = [(name, 1000 * at, 1e5 / 3**at if at else None, None) for at, name in enumerate(names)]
    show(pd.DataFrame(rows, columns=columns), format)
    expected = capsys.readouterr().out
    printing.show_rows(rows, columns, format)
    assert capsys.readouterr().out == expected
