"""What a soak must show. Each check gives its figures, and whether they will do."""

from __future__ import annotations

import re
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from world import FAST_CLOCKS, SENSORS, START, TICK, TICKS_A_CYCLE, TICKS_A_WINDOW, Webhook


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
    """Each reading is recorded once. Those of a wrong clock get other times, so they are only counted."""
    seen, strange, counts = np.zeros((ticks + 1, SENSORS), int), 0, np.zeros(SENSORS, int)
    for codes, times in rows_of(recording, "SELECT sensor, time FROM batches"):
        sensor = np.frombuffer(codes, "<u4")
        tick, rest = np.divmod(np.frombuffer(times, "<i8") - START * 10**6, TICK * 10**6)
        fast = np.isin(sensor, list(FAST_CLOCKS))
        known = (sensor < SENSORS) & (tick >= 1) & (tick <= ticks) & (rest == 0)
        np.add.at(seen, (tick[known], sensor[known]), 1)
        np.add.at(counts, sensor[fast], 1)
        strange += (~known & ~fast).sum()
    for (sensor,) in rows_of(recording, "SELECT code FROM retractions"):
        counts[sensor] -= 1
    seen[:, list(FAST_CLOCKS)] = 1
    surplus = counts[list(FAST_CLOCKS)] - ticks
    lost = (seen[1:] == 0).sum() + np.maximum(-surplus, 0).sum()
    strange += np.maximum(seen - 1, 0).sum() + np.maximum(surplus, 0).sum()
    return Finding(lost == strange == 0, f"{ticks * SENSORS:,} readings sent: {lost:,} not recorded, {strange:,} recorded twice or not sent")


def alerts(journal: Path, webhook: Webhook, ticks: int) -> Finding:
    """Each hazard has one alert until it has gone, and nothing else has one."""

    def ticks_of(state: str, field: str) -> dict[str, int]:
        changes = [each for each in webhook.messages.values() if (each["rule"], each["state"]) == ("hazard", state)]
        return {each["id"]: int(datetime.fromisoformat(each[field]).timestamp() - START) // TICK for each in changes}

    raised, cleared = ticks_of("raised", "raised"), ticks_of("cleared", "time")
    # While windows wait for a source, an alert has the time of the windows, and says how far ahead its reading is.
    for each in webhook.messages.values():
        if each["id"] in raised and each["raised"] == each["time"] and (ahead := re.search(r"stamped (\d+) (min|s) ahead", each["text"])):
            raised[each["id"]] += ((int(ahead[1]) + 1) * 60 if ahead[2] == "min" else int(ahead[1])) // TICK
    half, ends = TICKS_A_CYCLE // 2, range(TICKS_A_CYCLE, ticks, TICKS_A_CYCLE)
    missed = sum(not any(end - half <= raised[id] < end <= cleared.get(id, 0) for id in raised) for end in ends)
    false = sum(not any(end - half <= tick < end + TICKS_A_WINDOW for end in ends) for tick in raised.values())
    ((waiting,),) = rows_of(journal, "SELECT count(*) FROM outbox")
    return Finding(
        missed == false == waiting == 0 and raised.keys() == cleared.keys() and len(raised) == len(ends),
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
