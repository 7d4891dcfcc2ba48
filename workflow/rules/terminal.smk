# What a run shows: its progress, warnings and errors, and at the end what it found. Snakemake's
# log file still gets everything, and so does the terminal under --dry-run, --verbose or -p.

import csv
import logging
import signal
import threading
from collections import Counter
from contextlib import suppress

import psutil
from snakemake.workflow import Workflow
from snakemake_interface_logger_plugins.common import LogEvent

from shprr.errors import exit_interrupted


class Terminal(logging.Filter):
    """Stands between Snakemake's messages and its handler for the screen."""

    def __init__(self, screen):
        self.screen = screen
        self.bar = None
        self.tenths = 0
        self.interrupted = False

    def filter(self, record):
        event = getattr(record, "event", None)
        if event == LogEvent.RUN_INFO:
            self.begin(len(workflow.dag))
        elif event == LogEvent.PROGRESS:
            self.advance(record.done, record.total)
        is_news = record.levelno >= logging.WARNING or str(record.msg).startswith("Nothing to be")
        return is_news and not self.interrupted  # the jobs that Ctrl-C stops have not failed

    def say(self, text):
        print(text, file=self.screen.stream, flush=True)

    def begin(self, total):
        for path in workflow.logger_manager.get_logfile():
            self.say(f"{total:,} {'job' if total == 1 else 'jobs'} to run. Full log: {path}")
        if self.screen.stream is sys.stderr and self.screen.can_color_tty():
            from rich import console, progress

            self.bar = progress.Progress(
                progress.BarColumn(),
                "{task.completed:,} of {task.total:,} jobs",
                progress.TimeElapsedColumn(),
                console=console.Console(stderr=True, soft_wrap=True),
                refresh_per_second=2,
                redirect_stdout=False,
            )
            self.bar.add_task("", total=total)
            self.bar.start()
            self.screen.setStream(sys.stderr)  # now rich's, which prints above the bar

    def advance(self, done, total):
        if self.bar:
            self.bar.update(self.bar.task_ids[0], completed=done, total=total)
        elif 10 * done // total > self.tenths:
            self.tenths = 10 * done // total
            self.say(f"{done:,} of {total:,} jobs done")

    def end(self):
        if self.bar:
            self.bar.stop()
            self.screen.setStream(sys.stderr)

    def interrupt(self, *_):
        """Snakemake would wait for the jobs that the signal missed, and report those that it hit."""
        self.interrupted = True
        signal_jobs(signal.SIGINT)
        last_resort = threading.Timer(1, signal_jobs, [signal.SIGKILL])
        last_resort.daemon = True
        last_resort.start()
        raise KeyboardInterrupt


def signal_jobs(number):
    """Not every child: another may be cancelling a cluster's jobs."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if any(word.endswith(("launch.py", "keep_warm.py")) for word in child.cmdline()):
                child.send_signal(number)


def verdict(claims):
    """A line for each kind of claim, unless the run bears on none."""
    with open(claims, encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    if not any(row["ours"] for row in rows):
        return
    counts = Counter((row["kind"], row["verdict"]) for row in rows)
    words = {"differs": "different"}
    for kind, title in {"number": "numbers", "statement": "statements"}.items():
        tally = [
            f"{counts[kind, name]} {words.get(name, name)}"
            for name in ("reproduced", "inconclusive", "differs", "not run")
            if counts[kind, name]
        ]
        yield f"The paper's {title}: {', '.join(tally)}."


def summing_up(target):
    if target.claims:
        yield from verdict(target.claims)
    for path in target.findings:
        with open(path, encoding="utf-8") as file:
            yield from (row[0] for row in list(csv.reader(file))[1:])


def findings():
    """What each target found that has a report, and the figure of each that has none."""
    for job in sorted(workflow.dag.targetjobs, key=str):
        for path in map(Path, (job.output or job.input)[:1]):
            if (target := REPORTS.get(str(path))) and all(map(os.path.exists, target.shown)):
                yield from summing_up(target)
                yield f"Report: {path.absolute()}"
            elif path.suffix == ".png":
                yield f"Figure: {path.absolute()}"


@around(Workflow, "execute")
def execute_calmly(execute, *arguments, **options):
    shown = workflow.output_settings
    screen = next((each for each in logger.handlers if each.name == "DefaultStreamHandler"), None)
    if not screen or not workflow.is_main_process or shown.dryrun:
        return execute(*arguments, **options)
    terminal = Terminal(screen)
    if not (shown.verbose or shown.printshellcmds or shown.debug_dag):
        screen.addFilter(terminal)
    on_ctrl_c(terminal.interrupt)
    try:
        execute(*arguments, **options)
    except BaseException:
        if not terminal.interrupted:
            raise
    finally:
        terminal.end()
    if terminal.interrupted:
        exit_interrupted()
    for line in [] if shown.quiet else findings():
        terminal.say(line)
