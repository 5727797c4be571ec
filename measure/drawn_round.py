"""Draws both players' sheets for a round, and counts the joined copies and the games with their players."""

import argparse
import gzip
import tempfile
from pathlib import Path
from random import Random

import drawing
import forms
import sheets
import spelling
from hand import Hand
from program import DATA, conclude, report, run

BOARDS = 100
# Half of the games share their first plies with others, and one in ten is a draw that ends with them.
SHARED = 20


def games_of(rng: Random) -> list[list[str]]:
    with gzip.open(DATA / "games/over_the_board.tsv.gz", "rt") as table:
        played = [game for line in table if 30 <= len(game := line.split("\t")[-1].split()) <= 100]
    openings: dict[str, list[list[str]]] = {}
    for game in played:
        openings.setdefault(" ".join(game[:SHARED]), []).append(game)
    groups = rng.sample([group for group in openings.values() if len(group) >= 5], BOARDS // 10)
    games = [game for group in groups for game in [group[0][:SHARED], *rng.sample(group, 4)]]
    return rng.sample(games + rng.sample(played, BOARDS - len(games)), BOARDS)


def draw(seed: int, folder: Path) -> dict[str, tuple[str, str]]:
    """Writes the scans and the pairings, and returns each scan's players."""
    rng = Random(f"round {seed}")
    form = forms.draw(rng, drawing.ROW, least=100)
    # As in a real club, some players share a family name or a first name.
    family, first = ([spelling.name(rng) for _ in range(count)] for count in (170, 80))
    players = rng.sample([(a, b) for a in family for b in first], 2 * BOARDS)
    games = games_of(rng)
    names, lines, truth = rng.sample(range(1000), 2 * BOARDS), ["Board;White;Black"], {}
    (folder / "scans").mkdir(parents=True)
    for board, game in enumerate(games, 1):
        pair = players[2 * board - 2 : 2 * board]
        white, black = (", ".join(player) for player in pair)
        lines.append(f"{board};{white};{black}")
        for _ in pair:
            habits, style = (
                spelling.Habits(rng, rng.choice(["en", "de"]), plain=True),
                rng.choice(["{1} {0}", "{0} {1}", "{0}"]),
            )
            written = [style.format(*player) for player in pair]
            written = [name.upper() for name in written] if rng.random() < 0.25 else written
            header = {"White": written[0], "Black": written[1], "Round": "3", "Board": str(board)}
            pen = sheets.Pen(Hand(rng, held_out=True), form.paper, drawing.ROW, neat=True)
            name = f"{names.pop()}.jpg"
            sheet = sheets.on_form(form, pen, [habits.spell(san).drawn for san in game], header)
            drawing.save(rng, sheet, folder / "scans" / name, 0.05, rng.choice([0, 0, 2]))
            truth[name] = (white, black)
    (folder / "pairings.csv").write_text("\n".join(lines), "utf-8")
    return truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=101, help="those up to 100 are for tuning")
    parser.add_argument("--keep", type=Path, help="a new folder for the round")
    parser.add_argument("--no-pairings", action="store_true", help="sort by the sheets alone")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        truth = draw(args.seed, folder)
        pairings = [] if args.no_pairings else ["--pairings", str(folder / "pairings.csv")]
        run("batch", folder / "scans", "-o", folder / "out", *pairings)
        rows = [(truth[Path(row["file"]).name], row) for row in report(folder / "out")]
    right = {players for players, row in rows if players == (row["white"], row["black"])}
    wrong = {players for players, row in rows if row["white"] and players != (row["white"], row["black"])}
    games: dict[str, list[tuple[str, str]]] = {}
    for players, row in rows:
        games.setdefault(row["game"] or row["file"], []).append(players)
    joins = [len(set(pages)) == 1 for pages in games.values() if len(pages) > 1]
    print(f"round: {len(right)} of {BOARDS} with the right players, {len(wrong)} with wrong ones")
    figures = f"round: {sum(joins)} of {BOARDS} copies joined, {joins.count(False)} wrong joins"
    conclude(figures, sum(joins) >= 0.97 * BOARDS and all(joins) and not wrong)


if __name__ == "__main__":
    main()
