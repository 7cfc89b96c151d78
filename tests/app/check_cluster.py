"""Runs two workers on a real three-node NATS JetStream cluster, while a node and then a worker are killed.

The one argument is the program.
"""

import json
import math
import os
import random
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
import unittest
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np
from harness import ProcessCase, call, free_port, until
from osgeo import gdal
from paho.mqtt.client import Client

gdal.UseExceptions()
PROGRAM = sys.argv.pop(1)
ZOOM, START, MINUTES = 9, 1_700_000_460, 30
JOB = ["--crs=EPSG:32654", "--cell=4km", "--radius=20km", "--window=3min", "--above=100", "--write=field"]
EXTENTS = {"west": "300000,4100000,460000,4200000", "east": "460000,4100000,620000,4200000"}
WHOLE = "300000,4100000,620000,4200000"
DICE = random.Random(1)
# The last two stand on either side of the border, at 140.55°.
PLACES = [(round(DICE.uniform(138.7, 142.4), 4), round(DICE.uniform(37, 38), 4)) for _ in range(200)] + [(140.5, 37.5), (140.6, 37.5)]
HOT = range(len(PLACES) - 2, len(PLACES))


def topic_at(lon, lat):
    """The manual's formula."""
    x = math.floor((lon + 180) / 360 * 2**ZOOM)
    y = math.floor((1 - math.asinh(math.tan(math.radians(lat))) / math.pi) / 2 * 2**ZOOM)
    return f"readings/{ZOOM}-{x}-{y}"


def rows_at(minute):
    """Each sensor reports in one minute of a window, so that no lost reading is hidden by a later one."""
    return {
        sensor: f"{sensor},{START + 60 * minute},{lon},{lat},{500 if sensor in HOT and minute > 12 else (7 * sensor + 13 * minute) % 90}\n"
        for sensor, (lon, lat) in enumerate(PLACES)
        if sensor % 3 == minute % 3
    }


def side_of(alert):
    """The worker that raised an alert. A preview may give one worker several, whose origin is a sensor or a position."""
    origin = alert["labels"]["origin"]
    lon = float(origin.split(",")[0]) if "," in origin else PLACES[int(origin)][0]
    return "west" if lon < 140.55 else "east"


def readings_in(recording):
    with closing(sqlite3.connect(recording)) as file:
        return [
            (int(sensor), (int(micros) // 10**6 - START) // 60)
            for codes, times in file.execute("SELECT sensor, time FROM batches")
            for sensor, micros in zip(np.frombuffer(codes, "<u4"), np.frombuffer(times, "<i8"))
        ]


class Cluster(ProcessCase):
    def start_nodes(self):
        self.ports = [[free_port() for _ in range(4)] for _ in range(3)]
        routes = ", ".join(f'"nats://127.0.0.1:{ports[1]}"' for ports in self.ports)
        self.nodes = []
        for number, (client, cluster, mqtt, monitor) in enumerate(self.ports):
            (settings := self.folder / f"n{number}.conf").write_text(
                f'server_name: n{number}\nlisten: "127.0.0.1:{client}"\nhttp: "127.0.0.1:{monitor}"\nlog_file: "{self.folder}/n{number}.log"\n'
                f'jetstream {{ store_dir: "{self.folder}/n{number}" }}\n'
                f'cluster {{ name: hazards, listen: "127.0.0.1:{cluster}", routes: [{routes}] }}\n'
                f'mqtt {{ listen: "127.0.0.1:{mqtt}" }}\n'
            )
            self.nodes.append(self.spawn(shutil.which("nats-server") or "/usr/sbin/nats-server", "-c", settings))
        until(lambda: all(call(f"http://127.0.0.1:{ports[3]}/healthz")[0] == 200 for ports in self.ports))
        until(self.create_stream)
        self.url = "mqtt://" + ",".join(f"127.0.0.1:{ports[2]}" for ports in self.ports) + f"/readings/{{tile:{ZOOM}}}"

    def create_stream(self):
        """Sends the manual's request. The stream that NATS would make by itself loses messages."""
        manual = (Path(__file__).parents[2] / "docs/server.md").read_text()
        subject, stream = re.search(r"nats request '(.+)' \\\s+'(.+)'", manual).groups()
        with socket.create_connection(("127.0.0.1", self.ports[0][0]), 60) as link, link.makefile() as answers:
            link.sendall(f"CONNECT {{}}\r\nSUB reply 1\r\nPUB {subject} reply {len(stream)}\r\n{stream}\r\n".encode())
            return "error" not in json.loads(next(line for line in answers if line.startswith("{")))

    def start_worker(self, name):
        own = self.folder / name
        own.mkdir(exist_ok=True)
        with (own / "out").open("a") as out, (own / "err").open("w") as err:
            worker = self.spawn(
                *[PROGRAM, "run", self.url, *JOB, f"--extent={EXTENTS[name]}", f"--group={name}", f"--sender={name}", "--alert"],
                *["--stale=10min", "--out=maps", "--record=recording", "--journal=journal", f"--notify={self.target}"],
                cwd=own,
                env=os.environ | {"XDG_STATE_HOME": str(own)},
                stdout=out,
                stderr=err,
            )
        until(lambda: "subscribed" in (own / "err").read_text())
        return worker

    def lines(self, name, kind):
        lines = (self.folder / name / "out").read_text().split("\n")[:-1]
        return [line for line in map(json.loads, lines) if line["type"] == kind and not line.get("preview")]

    def publish(self, minutes):
        """As a publisher should, it sends again what has no receipt."""
        for minute in minutes:
            texts = defaultdict(str)
            for sensor, row in rows_at(minute).items():
                texts[topic_at(*PLACES[sensor])] += row
            until(lambda: self.deliver(texts))

    def deliver(self, texts):
        """Takes the messages that the cluster has accepted out of `texts`."""
        client = Client(f"sensors{DICE.random()}")
        client.max_inflight_messages_set(0)
        client.connect("127.0.0.1", self.ports[2][2])
        receipts = {topic: client.publish(topic, text, qos=1) for topic, text in texts.items()}
        deadline = time.monotonic() + 10
        while client.loop(0.05) == 0 and time.monotonic() < deadline and not all(each.is_published() for each in receipts.values()):
            pass
        client.disconnect()
        for topic in (topic for topic, receipt in receipts.items() if receipt.is_published()):
            del texts[topic]
        return not texts

    def await_windows(self, minute, *names):
        until(lambda: all(self.lines(name, "frame")[-1:] and self.lines(name, "frame")[-1]["end"] >= self.stamp(minute) for name in names))

    def stamp(self, minute):
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(START + 60 * minute))

    def test_two_workers_lose_nothing_when_a_node_and_a_worker_are_killed(self):
        pager, port = self.webhook(), free_port()
        self.start_alertmanager(port, pager)
        self.target = f"alertmanager://127.0.0.1:{port}"
        self.start_nodes()
        workers = {name: self.start_worker(name) for name in EXTENTS}
        self.publish(range(1, 8))
        self.nodes[0].kill()  # both workers are connected to it
        self.publish(range(8, 18))
        self.await_windows(15, "west", "east")
        workers["west"].kill()  # it has taken the readings of the open window, and the cluster has forgotten them
        self.publish(range(18, 24))
        workers["west"] = self.start_worker("west")
        self.publish(range(24, MINUTES + 8))
        self.await_windows(MINUTES, "west", "east")

        until(lambda: any(set(map(side_of, page["alerts"])) == set(EXTENTS) for page in self.hazard_pages(pager)))
        self.assertEqual(len({page["groupKey"] for page in self.hazard_pages(pager)}), 1)
        self.assertEqual({alert["status"] for page in self.hazard_pages(pager) for alert in page["alerts"]}, {"firing"})
        for name, worker in workers.items():
            worker.terminate()
            worker.wait(60)
            self.check_readings(name)
        self.check_mosaic()

    def hazard_pages(self, pager):
        return [page for page in pager.taken if page["groupLabels"]["alertname"] == "alert"]

    def check_readings(self, name):
        topics = subprocess.check_output([PROGRAM, "topics", self.url, *JOB[:3], f"--extent={EXTENTS[name]}"], text=True).split()
        sent = [(sensor, minute) for minute in range(1, MINUTES + 8) for sensor in rows_at(minute)]
        own = [(sensor, minute) for sensor, minute in sent if topic_at(*PLACES[sensor]) in topics]
        self.assertLess(len(own), 0.8 * len(sent))
        self.assertEqual(set(readings_in(self.folder / name / "recording")), set(own))  # the publisher may have sent some twice

    def check_mosaic(self):
        (feed := self.folder / "feed.csv").write_text(
            "id,time,lon,lat,value\n" + "".join(row for minute in range(1, MINUTES + 1) for row in rows_at(minute).values())
        )
        (own := self.folder / "whole").mkdir()
        (own / "out").write_bytes(subprocess.check_output([PROGRAM, "run", feed, *JOB, f"--extent={WHOLE}", "--interpolator=idw", "--out=maps"], cwd=own))

        def maps_of(name, end):
            numbers = [frame["frame"] for frame in self.lines(name, "frame") if frame["end"] == end]
            self.assertTrue(numbers, f"{name} has no window that ends at {end}")
            return [gdal.Open(str(self.folder / name / f"maps/field-{number:06}.tif")).ReadAsArray() for number in numbers]

        self.assertEqual(len(self.lines("whole", "frame")), MINUTES // 3)
        for end in (frame["end"] for frame in self.lines("whole", "frame")):
            for west in maps_of("west", end):
                np.testing.assert_allclose(np.hstack([west, *maps_of("east", end)]), maps_of("whole", end)[0], 1e-4, 1e-3, err_msg=end)


if __name__ == "__main__":
    unittest.main()
