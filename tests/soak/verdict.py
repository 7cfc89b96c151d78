"""What a soak must show. Each check gives its figures, and whether they will do."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from world import SENSORS, START, TICK, TICKS_A_CYCLE, TICKS_A_WINDOW, Webhook


class Finding(NamedTuple):
    passes: bool
    text: str


class Sample(NamedTuple):
    seconds: int
    megabytes: int
    files: int
    threads: int


def rows_of(path: Path, query: str) -> list[tuple]:
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True, timeout=30)) as file:
        return file.execute(query).fetchall()


def readings(recording: Path, ticks: int) -> Finding:
    """Only a broker may deliver a reading again."""
    seen, strange = np.zeros((ticks + 1, SENSORS), int), 0
    for codes, times in rows_of(recording, "SELECT sensor, time FROM batches"):
        sensor = np.frombuffer(codes, "<u4")
        tick, rest = np.divmod(np.frombuffer(times, "<i8") - START * 10**6, TICK * 10**6)
        known = (sensor < SENSORS) & (tick >= 1) & (tick <= ticks) & (rest == 0)
        np.add.at(seen, (tick[known], sensor[known]), 1)
        strange += (~known).sum()
    again = np.maximum(seen - 1, 0)
    cut_short = again[:, 0] > again[:, 1]  # the half rows are all of sensor 0
    lost, strange = (seen[1:] == 0).sum(), strange + again[:, SENSORS // 2 :].sum() + cut_short.sum()
    return Finding(
        lost == strange == 0,
        f"{ticks * SENSORS:,} readings sent: {lost:,} not recorded, {strange:,} recorded but not sent, "
        f"{again.sum():,} delivered again by the broker",
    )


def alerts(journal: Path, webhook: Webhook, ticks: int) -> Finding:
    """Each hazard has an alert until it has gone, and nothing else has one.

    While half the sensors are cut off, a hazard that comes or goes can be mapped in parts, which have one each.
    """

    def ticks_of(state: str, field: str) -> dict[str, int]:
        changes = [each for each in webhook.messages.values() if (each["rule"], each["state"]) == ("hazard", state)]
        return {each["id"]: int(datetime.fromisoformat(each[field]).timestamp() - START) // TICK for each in changes}

    raised, cleared = ticks_of("raised", "raised"), ticks_of("cleared", "time")
    for each in sorted(webhook.messages.values(), key=lambda message: message["id"]):
        if each["state"] == "merged" and each["into"] in cleared:
            cleared[each["id"]] = cleared[each["into"]]
    half, ends = TICKS_A_CYCLE // 2, range(TICKS_A_CYCLE, ticks, TICKS_A_CYCLE)
    missed = sum(not any(end - half <= raised[id] < end <= cleared.get(id, 0) for id in raised) for end in ends)
    false = sum(not any(end - half <= tick < end + TICKS_A_WINDOW for end in ends) for tick in raised.values())
    ((waiting,),) = rows_of(journal, "SELECT count(*) FROM outbox")
    return Finding(
        missed == false == waiting == 0 and raised.keys() == cleared.keys() and len(raised) <= 1.25 * len(ends) + 3,
        f"{len(ends)} hazards, {missed} of them missed or cleared early: {len(raised)} alerts raised at the webhook, "
        f"{false} of them false, and {len(cleared)} cleared; {waiting} messages undelivered",
    )


def was_impaired(journal: Path) -> bool:
    """The webhook's random failures may last long enough to count, which makes the exit status 1."""
    return bool(rows_of(journal, "SELECT id FROM alerts WHERE rule = 'delivery failing'"))


def level(samples: list[Sample], measure: str, slack: int) -> Finding:
    """The first third is the warm-up. The last may be 5% and `slack` above the second."""
    values, third = [getattr(sample, measure) for sample in samples], len(samples) // 3
    before, after = median(values[third : 2 * third]), median(values[2 * third :])
    return Finding(
        after <= 1.05 * before + slack,
        f"{measure}: a median of {before:.0f} in the second third and {after:.0f} in the last, at most {max(values)}",
    )
