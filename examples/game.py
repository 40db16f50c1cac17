#!/usr/bin/env python3
"""A small game with a home-made quadtree, and a switch for each of seven common bugs.

    python3 examples/game.py --bug straddle | quadrille check -
    python3 examples/game.py --fps 60 --frames 3600 | quadrille view -

Only `record` is there for Quadrille's sake.
"""

from __future__ import annotations

import argparse
import itertools
import json
import random
import sys
import time
from dataclasses import dataclass
from typing import NamedTuple

BUGS = ["none", "straddle", "touch", "cross", "outside", "overfull", "stale", "tunnel"]
SPLIT_ABOVE = 4
MOST_DEPTH = 3
CELL_ROOM = 8


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


ROOT = Box(0, 0, 256, 256)
FIELD = Box(-24, -24, 280, 280)  # things roam a little past the root
HIVE = Box(60, 60, 100, 100)
CAST = [  # kind, count, width, height, pen
    ("bee", 24, 4, 4, HIVE),
    ("beam", 6, 40, 3, FIELD),
    ("beam", 6, 3, 40, FIELD),
    ("rock", 84, 9, 9, FIELD),
]


@dataclass
class Thing:
    id: int
    kind: str
    box: Box
    pen: Box  # it turns back at these edges
    dx: int
    dy: int

    def move(self) -> None:
        left, top, right, bottom = self.box
        if left + self.dx < self.pen.left or right + self.dx > self.pen.right:
            self.dx = -self.dx
        if top + self.dy < self.pen.top or bottom + self.dy > self.pen.bottom:
            self.dy = -self.dy
        self.box = Box(left + self.dx, top + self.dy, right + self.dx, bottom + self.dy)


def has_corner_in(a: Box, b: Box) -> bool:
    return any(b.left <= x <= b.right and b.top <= y <= b.bottom
               for x in (a.left, a.right) for y in (a.top, a.bottom))


class Game:
    def __init__(self, bug: str) -> None:
        self.bug = bug
        self.things: list[Thing] = []
        self.cells: list[tuple[Box, int]] = []
        self.pairs: set[tuple[int, int]] = set()
        roll = random.Random(1).randint
        for kind, count, width, height, pen in CAST:
            for _ in range(count):
                x, y = roll(pen.left, pen.right - width), roll(pen.top, pen.bottom - height)
                box, dx, dy = Box(x, y, x + width, y + height), roll(-2, 2), roll(-2, 2)
                self.things.append(Thing(len(self.things), kind, box, pen, dx, dy))
        if bug == "tunnel":
            self.things.append(Thing(len(self.things), "bullet", Box(0, 120, 2, 122), FIELD, 25, 0))

    def overlap(self, a: Box, b: Box) -> bool:
        if self.bug == "touch":
            return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom
        if self.bug == "cross":
            return has_corner_in(a, b) or has_corner_in(b, a)
        return a.left <= b.right and b.left <= a.right and a.top <= b.bottom and b.top <= a.bottom

    def reaches(self, box: Box, x: int, y: int, east: bool, south: bool) -> bool:
        """Only the middle lines count, so the outer cells also take what lies beyond the root."""
        left, top, right, bottom = box
        if self.bug == "straddle":
            left = right = (left + right) // 2
            top = bottom = (top + bottom) // 2
        return (right >= x if east else left < x) and (bottom >= y if south else top < y)

    def search(self, cell: Box, depth: int, things: list[Thing]) -> None:
        self.cells.append((cell, depth))
        if len(things) <= SPLIT_ABOVE or depth == MOST_DEPTH:
            kept = things[:CELL_ROOM] if self.bug == "overfull" else things
            self.pairs.update((a.id, b.id) for a, b in itertools.combinations(kept, 2)
                              if self.overlap(a.box, b.box))
            return
        x, y = (cell.left + cell.right) // 2, (cell.top + cell.bottom) // 2
        for south, east in itertools.product((False, True), repeat=2):
            child = Box(x if east else cell.left, y if south else cell.top,
                        cell.right if east else x, cell.bottom if south else y)
            inside = [it for it in things if self.reaches(it.box, x, y, east, south)]
            self.search(child, depth + 1, inside)

    def find_pairs(self) -> None:
        self.cells, self.pairs = [], set()
        self.search(ROOT, 0, [it for it in self.things
                              if self.bug != "outside" or self.overlap(it.box, ROOT)])

    def move(self) -> None:
        for thing in self.things:
            thing.move()

    def play_frame(self) -> None:
        if self.bug == "stale":
            self.find_pairs()
            self.move()
        else:
            self.move()
            self.find_pairs()


def record(game: Game, ms: float) -> None:
    print(json.dumps({
        "boxes": [[it.id, *it.box, it.kind] for it in game.things],
        "cells": [[*cell, depth] for cell, depth in game.cells],
        "pairs": list(game.pairs),
        "ms": ms,
    }), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Plays a small game, and prints its recording.")
    parser.add_argument("--bug", choices=BUGS, default="none")
    parser.add_argument("--frames", type=int, default=120)
    parser.add_argument("--fps", type=float, default=0, help="the default is as fast as it can")
    options = parser.parse_args()
    game = Game(options.bug)
    for _ in range(options.frames):
        start = time.perf_counter()
        game.play_frame()
        record(game, 1000 * (time.perf_counter() - start))
        if options.fps > 0:
            time.sleep(max(0, start + 1 / options.fps - time.perf_counter()))


if __name__ == "__main__":
    try:
        main()
    except BrokenPipeError:  # the reader has gone, so there is nobody to flush to
        sys.stdout = sys.stderr
