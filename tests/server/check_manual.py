"""Runs the session of docs/server.md, on a port that is free."""

import re
import shlex
import subprocess

from serving import PROJECT, Case, Server, main


class Manual(Case):
    def test_its_calls_work(self):
        blocks = re.findall(r"```sh\n(.*?)```", (PROJECT / "docs/server.md").read_text(), re.S)
        start, calls = shlex.split(blocks[0]), [block for block in blocks if "localhost:8080" in block]
        self.assertEqual(start[:2], ["isofield", "serve"])
        server = Server(self, *start[2:])
        script = "\n".join(calls).replace("localhost:8080", server.url[7:])
        ended = subprocess.run(["bash", "-ec", script], cwd=self.folder, capture_output=True, text=True, timeout=300)
        self.assertEqual(ended.returncode, 0, ended.stderr)
        self.assertIn('"kind":"image"', ended.stdout)
        self.assertRegex(ended.stdout, r'data: \{"type":"frame".*"name":"green"')
        self.assertTrue((self.folder / "green.tif").read_bytes().startswith(b"II*"))
        self.assertEqual(server.queries(), [])


main()
