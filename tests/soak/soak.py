"""Soaks the window or the server. scripts/soak.sh starts it, and docs/performance.md says what it checks."""

from __future__ import annotations

import argparse
import os
import random
import re
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from pathlib import Path

import verdict
from users import Clients, Operator
from verdict import Finding, Sample
from world import HOST, SPEED, TICK, TICKS_A_CYCLE, TICKS_A_SCAN, Broker, Sensors, Webhook, eventually, scan

PROJECT = """format = 1
queries = ["SELECT ST-IDW(loc, val) AS dose FROM sensors", "SELECT heat FROM heat"]

[streams]
sensors = ["mqtt://{host}:{broker}/soak/#", "tcp://{host}:{listener}", "{pages}"]
heat = ["scans"]

[options]
follow = true
group = "soak"
extent = "139.9,36.9,141.1,38.1"
size = 256
radius = "12km"
window = "2min"
slide = "1min"
above = 100
stale = "10s"
poll = "500ms"

[[rule]]
name = "hazard"
layer = "dose"
above = 100
clear = 80
"""


class Soak:
    def __init__(self, program: Path, face: str, folder: Path, stack: ExitStack) -> None:
        self.folder, self.done, self.dice = folder, threading.Event(), random.Random(4)
        self.samples: list[Sample] = []
        self.restarts = self.acts = 0
        (folder / "scans").mkdir(parents=True)
        scan(folder / "scans", 0)
        self.broker, self.webhook = Broker(folder), Webhook()
        stack.callback(self.broker.stop)
        self.sensors = Sensors(self.broker)
        self.user = Operator(folder) if face == "window" else Clients(folder)
        stack.callback(self.user.close)
        (folder / "soak.isofield").write_text(PROJECT.format(host=HOST, broker=self.broker.port, listener=self.sensors.port, pages=self.sensors.pages.url))
        self.process = subprocess.Popen(
            [program, *self.user.command, "soak.isofield", "--record=recording.sqlite", "--journal=journal.sqlite"]
            + ["--notify", self.webhook.url],
            cwd=folder,
            env=os.environ | self.user.environment | {"no_proxy": HOST, "XDG_STATE_HOME": str(folder)},
            stdout=stack.enter_context((folder / "isofield.log").open("w")),
            stderr=subprocess.STDOUT,
        )
        stack.callback(self.process.kill)
        eventually("isofield to subscribe", lambda: self.check_alive() or self.broker.has_subscriber())
        eventually("isofield to listen", lambda: f"{HOST}:{self.sensors.port}" in (folder / "isofield.log").read_text())
        self.start = time.monotonic()

    def feed(self, ticks: int) -> None:
        while self.sensors.ticks < ticks and not self.done.wait(self.start + self.sensors.ticks * TICK / SPEED - time.monotonic()):
            self.sensors.report()
            if self.sensors.ticks % TICKS_A_SCAN == 0:
                scan(self.folder / "scans", self.sensors.ticks)
        self.done.set()

    def restart_broker(self, ticks: int) -> None:
        """Every third outage is long enough to make the source stale.

        None starts in the feed's last 30 s. Only readings in a window clear an alert, so the last hazard's would stay open.
        """
        if self.sensors.ticks > ticks - TICKS_A_CYCLE // 2:
            return
        self.broker.stop()
        self.restarts += 1
        self.done.wait(14 if self.restarts % 3 == 0 else 2)
        self.broker.start()

    def read_recording(self) -> None:
        """As a slow report does, it keeps a transaction open."""
        with closing(sqlite3.connect(self.folder / "recording.sqlite")) as file:
            file.execute("BEGIN")
            file.execute("SELECT count(*) FROM batches").fetchall()
            self.done.wait(12)

    def act(self) -> None:
        self.user.act()
        self.acts += 1

    def check_alive(self) -> None:
        assert self.process.poll() is None, f"isofield has ended with {self.process.returncode}; see isofield.log"

    def sample(self) -> None:
        self.check_alive()
        own = Path(f"/proc/{self.process.pid}")
        status = dict(re.findall(r"(\w+):\s+(\d+)", (own / "status").read_text()))
        seconds, files = int(time.monotonic() - self.start), len(os.listdir(own / "fd"))
        self.samples.append(Sample(seconds, int(status["VmRSS"]) // 1024, files, int(status["Threads"])))
        with (self.folder / "samples.txt").open("a") as log:
            print(*self.samples[-1], file=log)

    def repeat(self, action: Callable[[], None], seconds: float) -> None:
        while not self.done.wait(self.dice.uniform(0.5, 1.5) * seconds):
            action()

    def run(self, minutes: int) -> list[Finding]:
        # It ends a quarter of a cycle after the last hazard has gone.
        ticks = minutes * 60 * SPEED // TICK // TICKS_A_CYCLE * TICKS_A_CYCLE + TICKS_A_CYCLE // 4
        with ThreadPoolExecutor(5) as pool:
            chores = ((lambda: self.restart_broker(ticks), 45), (self.read_recording, 60), (self.act, 2), (self.sample, 2))
            tasks = [pool.submit(self.feed, ticks), *(pool.submit(self.repeat, *chore) for chore in chores)]
            try:
                for task in wait(tasks, return_when=FIRST_EXCEPTION).done:
                    task.result()
            finally:
                self.done.set()
        self.sensors.flush()
        recording, journal = self.folder / "recording.sqlite", self.folder / "journal.sqlite"
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline and not (
            verdict.readings(recording, ticks).passes and verdict.alerts(journal, self.webhook, ticks).passes
        ):
            time.sleep(3)
        own = self.user.findings(self.sensors.junk)
        self.process.terminate()
        status = self.process.wait(60)
        faults = f"{self.restarts} restarts of the broker, {self.sensors.cuts} cut sensors, {self.sensors.pages.refusals} refused polls"
        faults += f" and {self.acts} turns of its users"
        # The window shows an impairment to its operator, and only a command without one tells of it in its status.
        expected = isinstance(self.user, Clients) and verdict.was_impaired(journal)
        return [
            Finding(status == expected, f"after {faults}, SIGTERM gives the exit status {status}"),
            verdict.readings(recording, ticks),
            *own,
            verdict.alerts(journal, self.webhook, ticks),
            verdict.level(self.samples, "megabytes", 4),
            verdict.level(self.samples, "files", 2),
            verdict.level(self.samples, "threads", 2),
        ]


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("program", type=Path)
    parser.add_argument("face", choices=["window", "server"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("minutes", type=int, nargs="?", default=30)
    given = parser.parse_args()
    if given.folder.exists() or given.minutes < 1:
        parser.error("give a folder that does not exist yet, and at least a minute")
    with ExitStack() as stack:
        findings = Soak(given.program.resolve(), given.face, given.folder.resolve(), stack).run(given.minutes)
    for finding in findings:
        print("ok  " if finding.passes else "FAIL", finding.text)
    return int(not all(finding.passes for finding in findings))


if __name__ == "__main__":
    sys.exit(main())
