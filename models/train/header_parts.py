"""The parts of a drawn header or footer: fields, results to choose from, titles and signatures."""

from itertools import pairwise

import cv2
import numpy as np

import fonts
import phrases
from filling import ROOM, Field, Filler
from forms import Box
from hand import Picture, ink, scribble
from lettering import Type


class Drawer(Filler):
    """Each part returns where it ends."""

    def emblem(self, box: Box) -> None:
        """Chessmen in a row, which are no writing."""
        rng, paper = self.rng, self.page.paper
        men = fonts.render(
            rng.choice(fonts.FIGURINES), "".join(rng.choices("♔♕♖♗♘♙♚♛♜♝♞♟", k=rng.choice([1, 1, 2, 6])))
        )
        if men is None:
            return
        scale = min((box.bottom - box.top) / len(men), (box.right - box.left) / men.shape[1])
        if scale * len(men) > 4:
            cover = cv2.resize(men, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            area = paper[int(box.top) :, int(box.left) :][: len(cover), : cover.shape[1]]
            area[:] = area * (1 - cover[: len(area), : area.shape[1]] / 255 * rng.uniform(0.4, 1))

    def field(self, what: Field, box: Box, style: str) -> None:
        rng, row, printer = self.rng, self.row, self.printer
        label = self.words.label("Result" if what.meaning == "Score" else what.meaning)
        inner = Box(box.left + 0.15 * row, box.top, box.right - 0.15 * row, box.bottom)
        strip = self.small * 1.7
        if style in ("rule", "left"):
            low = box.bottom - strip * 0.9 if style == "rule" else box.top
            right = inner.right - min(ROOM.get(what.meaning, 4) * 0.7 * row, (box.right - box.left) * 0.6)
            room = inner._replace(left=self.print(label, inner._replace(top=low, right=right)).right + 0.15 * row)
            if self.is_tight and what.meaning in ("Round", "Board", "Score"):
                room = room._replace(right=min(room.right, room.left + row * rng.uniform(0.8, 1.4)))
                printer.frame(room._replace(top=max(room.top, room.bottom - row)))
            elif style == "left":
                printer.frame(box if self.dash == 0 else room._replace(top=box.top + 0.1 * row))
            elif self.band != 210:
                printer.rule(room._replace(top=box.bottom), self.dash)
        elif style == "corner":
            taken = self.print(label, inner._replace(bottom=box.top + strip))
            beside = box.right - taken.right > ROOM.get(what.meaning, 6) * row * 0.7 and rng.random() < 0.7
            room = inner._replace(left=taken.right) if beside else inner._replace(top=taken.bottom)
            printer.frame(box)
        elif style == "above":
            head, room = box._replace(bottom=box.top + strip), inner._replace(top=box.top + strip)
            printer.fill(head, self.band)
            self.print(label, inner._replace(bottom=head.bottom), 0.5 * (self.dash != 2), self.band)
            for part in [box, head] if self.dash == 0 else [room]:
                printer.frame(part)
        else:
            room = inner._replace(bottom=box.bottom - strip)
            printer.rule(room._replace(top=room.bottom), self.dash)
            self.print(label, inner._replace(top=room.bottom), 0.5 * (self.dash == 0))
        if what.meaning in ("Date", "Result") and rng.random() < 0.12:
            for x in np.linspace(room.left, room.right, rng.choice([3, 4, 7]))[1:-1]:
                printer.rule(Box(x, room.bottom - row * 0.25, x, room.bottom))
        count = len(self.page.lines)
        self.fill(what, room)
        self.page.lines[count:] = [line._replace(style=style) for line in self.page.lines[count:]]

    def fields(self, lines: list[list[Field]], area: Box) -> float:
        rng, y = self.rng, area.top
        stacked = self.style in ("above", "below")
        pitch = self.row * rng.uniform(0.7, 1.5) + self.small * (1.7 if stacked else (self.style == "corner") / 2)
        gap = rng.choice([0, 0, 0.25]) * self.row
        for line in lines:
            beside = 2.2 * (self.style in ("rule", "left"))
            needs = np.array([0, *((ROOM.get(what.meaning, 7) + beside) * rng.uniform(0.9, 1.2) for what in line)])
            most = self.row * (rng.uniform(0.8, 1.2) if self.is_tight else 2.2)
            edges = area.left + needs.cumsum() * min((area.right - area.left) / needs.sum(), most)
            for what, left, right in zip(line, edges, edges[1:], strict=False):
                style = rng.choice(["rule", "corner"]) if self.style == "above" and rng.random() < 0.15 else self.style
                self.field(what, Box(left, y, right - gap, y + pitch), style)
            y += pitch + gap
        return y

    def choices(self, area: Box) -> float:
        """The three results in print, of which one may be marked."""
        rng, row, words = self.rng, self.row, self.words
        figures = ["1-0", rng.choice(["½-½", "1/2", "½", "1/2-1/2"]), "0-1"]
        meanings = rng.choice([["WhiteWon", "Draw", "BlackWon"], ["White", "Draw", "Black"]])
        dash = rng.choice(["-", "-", ":", " - "])
        texts = (
            [f.replace("-", dash) for f in figures] if rng.random() < 0.4 else [words.label(m, False) for m in meanings]
        )
        line = area._replace(bottom=area.top + row * rng.uniform(1, 2))
        x = (
            self.print(words.label("Result"), line._replace(right=line.left + 4 * row)).right
            if rng.random() < 0.8
            else line.left
        )
        boxes, share = rng.choice(["", "", "before", "before", "after"]), (line.right - x) / 3
        side, middle = self.small * rng.uniform(1.1, 1.7), (line.top + line.bottom) / 2
        gap = rng.choice([rng.uniform(0.6, 1.2) * row, share]) if boxes else rng.choice([0.5 * row, 1.5 * row, share])
        marked = rng.random() < 0.75
        x += min(gap, share * 0.25)
        for index in rng.choice([(0, 1, 2), (0, 1, 2), (0, 2, 1)]):
            start = x + side * 1.5 * (boxes == "before")
            box = self.print(texts[index], line._replace(left=start, right=x + share * 0.7))
            left = x if boxes == "before" else box.right + side * 0.5
            square = Box(left, middle - side / 2, left + side, middle + side / 2)
            if boxes:
                self.printer.frame(square)
            elif self.dash == 3 and x > line.left:
                self.printer.rule(Box(x - gap / 2, square.top, x - gap / 2, square.bottom))
            if marked and phrases.RESULTS[(0, 2, 1)[index]] == self.result:
                self.page.lines[-1] = self.page.lines[-1]._replace(is_chosen=True)
                self.page.tags["Result"] = self.result
                if rng.random() < (0.85 if boxes else 0.12):
                    self.tick(square if boxes else box)
                else:
                    self.ring(box)
            x = min(x + share * 0.92, (square.right if boxes == "after" else box.right) + gap)
        if rng.random() < 0.3:
            self.printer.frame(line)
        return line.bottom

    def across_rows(self, area: Box) -> float:
        """Empty rows of a grid, and a large result across them."""
        rng, row, column = self.rng, self.row, self.row * self.rng.uniform(2.2, 4.5)
        edges = area.left + rng.uniform(0, 3) * row + np.array([0, row, row + column, row + 2 * column])
        for top in area.top + row * np.arange(4):
            for left, right in pairwise(edges):
                self.printer.frame(Box(left, top, right, top + row))
        height, middle = row * rng.uniform(0.8, 2.4), area.top + row * rng.uniform(1.2, 2.6)
        room = Box(edges[1], middle, edges[3], middle)
        if rng.random() < 0.6:
            self.put(self.writer.write(self.words.result(self.result)), room, height, rng.random())
        else:
            for side in (0, 1):
                score = self.writer.write(phrases.score(rng, self.result, side))
                self.put(score, room._replace(right=edges[2]).moved(side * column, 0), height, rng.random())
        return area.top + 4 * row

    def banner(self, area: Box, count: int) -> float:
        """Titles, addresses and logos."""
        rng, y, left = self.rng, area.top, area.left
        if count and rng.random() < 0.5:
            side = self.row * rng.uniform(0.7, 1) * count
            logo = self.emblem if self.rarely(0.6) else self.printer.logo
            logo(Box(left, y, left + side * rng.uniform(0.8, 2), y + side))
            left += 2.2 * side
        for index in range(count):
            is_title = index == 0 and rng.random() < 0.7
            height = self.row * (rng.uniform(0.4, 1.0) if is_title else rng.uniform(0.2, 0.45))
            height *= rng.uniform(1, 2.2) if is_title and self.rarely(0.3) else 1
            text = self.words.event() if is_title and self.page.grid.bottom else self.words.prose()
            text = rng.choice(["Score Sheet", self.words.name() + " Club"]) if is_title and rng.random() < 0.6 else text
            line = Box(left, y, area.right, y + height * rng.uniform(1.5, 2))
            shown = Type(rng, self.held_out).write(text.upper() if rng.random() < 0.25 else text)
            self.put(shown, line, height, rng.choice([0, 0.5, 0.5, 1]), self.shade)
            y = line.bottom
        return max(y, area.top + count * self.row * (left > area.left))

    def signatures(self, area: Box) -> float:
        rng, half = self.rng, (area.right - area.left) / 2
        for side, left in (("White", area.left), ("Black", area.left + half)):
            line = Box(left, area.top + 0.7 * self.row, left + half * 0.9, area.top + 1.4 * self.row)
            word = phrases.LABELS[self.words.language]["Other"][0]
            label = f"{word} {self.words.label(side, False)}" if self.dash else word
            start = self.print(label, line._replace(right=left + half / 2)).right
            self.printer.rule(Box(start, line.bottom, line.right, line.bottom), self.dash)
            if rng.random() < 0.3:
                size = rng.uniform(2, 4) * self.row, rng.uniform(1, 3) * self.row
                ink(self.layer, [scribble(rng)], (start + 10, area.top + 0.3 * self.row), size, self.pen)
        return area.top + 1.6 * self.row

    def grid(self, picture: Picture, area: Box, columns: list[Box]) -> float:
        y = area.top
        if self.rng.random() < 0.8:
            y += self.row * self.rng.uniform(0.6, 1.1)
            sides, has_men = [self.words.label(side, False) for side in ("White", "Black")], self.rarely(0.12)
            for index, column in enumerate(columns):
                head = Box(area.left + column.left, area.top, area.left + column.right, y)
                self.printer.fill(head, self.band)
                self.printer.frame(head)
                if has_men:
                    self.emblem(Box((head.left + head.right) / 2 - 10, head.top + 3, head.right, head.bottom - 3))
                else:
                    self.print(
                        sides[index % 2], head._replace(left=head.left + 5, right=head.right - 5), 0.5, self.band
                    )
        self.page.grid = Box(int(area.left), int(y), int(area.left) + picture.shape[1], int(y) + len(picture))
        left, top, right, bottom = map(int, self.page.grid)
        self.page.paper[top:bottom, left:right] = picture
        return bottom
