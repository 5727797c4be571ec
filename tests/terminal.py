"""`read --interactive` through a pseudo-terminal. Run it from the project's root."""

import os
import pty
import select
import subprocess
import unittest

BINARY = os.environ.get("SCORESHEET_BINARY", "target/release/scoresheet")


class Terminal:
    def __init__(self, sheet="tests/data/formats/plain.jpg", **variables):
        self.ours, theirs = pty.openpty()
        command = [BINARY, "read", sheet, "--interactive"]
        self.child = subprocess.Popen(command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, env=variables)
        os.close(theirs)
        self.first = self.type(None)

    def type(self, line):
        """Types a line, and returns what is shown up to the next prompt."""
        if line is not None:
            os.write(self.ours, f"{line}\n".encode())
        shown = b""
        while not shown.endswith(b"\n> "):
            assert select.select([self.ours], [], [], 60)[0], shown
            shown += os.read(self.ours, 65536)
        return shown.decode()

    def finish(self):
        os.write(self.ours, b"q\n")
        pgn = self.child.communicate(timeout=60)[0].decode()
        os.close(self.ours)
        return pgn


class Dialogue(unittest.TestCase):
    def test_shows_board_ink_and_alternatives_and_undoes(self):
        terminal = Terminal(TERM="xterm-256color")
        shown = terminal.type("6b")
        for part in ["8  r n b q k b . r", "▀", "the ink reads: Da5+", "6... Qa5+", "1) "]:
            self.assertIn(part, shown)
        other = shown.split("1) ")[1].split()[0]
        terminal.type("1")
        self.assertIn(f"6... {other} 100%", terminal.type("6b"))
        self.assertIn("6... Qa5+", terminal.type("u"))
        self.assertIn("not a legal move", terminal.type("Dh1"))
        terminal.type("Lb4")
        self.assertTrue(terminal.finish().endswith("6. dxe5 Bb4+ *\n\n"))

    def test_asks_for_a_doubtful_field(self):
        terminal = Terminal("tests/data/header.jpg", TERM="xterm-256color")
        shown = terminal.first
        while "Date: 1857.03.11" not in shown:
            self.assertNotIn("No doubt is left", shown)
            shown = terminal.type("")
        self.assertIn("▀", shown)
        self.assertIn("31.2.1857", terminal.type("31.2.1857").split("\n", 1)[1])
        terminal.type("3.11.1857")
        self.assertIn('[Date "1857.11.03"]', terminal.finish())

    def test_uses_real_pictures_where_it_can_and_none_without_colour(self):
        for variables, sign in [
            ({"TERM": "xterm-kitty"}, "\x1b_G"),
            ({"TERM": "xterm", "TERM_PROGRAM": "iTerm.app"}, "\x1b]1337"),
        ]:
            terminal = Terminal(**variables)
            self.assertIn(sign, terminal.type("1w"))
            terminal.finish()
        terminal = Terminal(TERM="xterm-kitty", NO_COLOR="1")
        self.assertNotIn("\x1b", terminal.type("1w"))
        terminal.finish()


if __name__ == "__main__":
    unittest.main()
