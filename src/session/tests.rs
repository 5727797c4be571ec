//! Joins, splits and damage, on a workspace in memory.

use std::sync::Arc;

use fastrand::Rng;

use super::*;
use crate::chess::Ply;
use crate::collate::Content;
use crate::decode::tests::{GAME, moves};
use crate::evidence::PageScan;
use crate::game::tests::{insert, play, random_edit, random_moves, random_sheet};
use crate::game::{Context, Scans};
use crate::header;
use crate::models::Models;
use crate::workspace::memory::Memory;
use crate::workspace::{Cursor, Input, Key, Kind, Location, Store, StoredPage, assemble};

const GERMAN: &str = "d4 d5 c4 e6 Sc3 Sf6 Lg5 Le7 e3 0-0 Sf3 h6 Lh4 b6 Dc2 Lb7";
const ENGLISH: &str = "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be3 e5 Nb3 Be6 f3 Be7";

/// A workspace, and two tabs on it.
struct Tabs {
    store: Memory,
    workspace: Workspace,
    tabs: [Session; 2],
}

fn page(number: usize) -> PageId {
    PageId::new(&format!("p{number}"), 0)
}

impl Tabs {
    fn new(pages: &[&str]) -> Self {
        let (store, models) = (Memory::default(), Models::without_networks());
        let workspace = Workspace::open(Arc::new(store.clone()), Arc::new(store.clone()), models).unwrap();
        let input = |(number, written): (usize, &&str)| {
            // A header's lines may follow the moves, after a bar.
            let (moves, header) = written.split_once('|').unzip();
            let lines = header.map(|lines| header::tests::page(lines).lines).unwrap_or_default();
            let scan = PageScan { lines, ..PageScan::of_text(moves.unwrap_or(written)) };
            workspace
                .put_page(
                    &page(number),
                    &StoredPage { content: Content::of_moves(models, &scan), turns: 0, scan, frame: None },
                )
                .unwrap();
            Input {
                content: page(number).content,
                pages: vec![None],
                ..Input::new(Location::named(&format!("{number}.jpg")))
            }
        };
        assemble(&workspace, pages.iter().enumerate().map(input).collect(), &|_| ()).unwrap();
        Self { tabs: [(); 2].map(|()| Session::new(workspace.clone(), || 0).unwrap()), store, workspace }
    }

    fn batch(&self) {
        assemble(&self.workspace, self.workspace.inputs().unwrap(), &|_| ()).unwrap();
    }

    fn list(&self) -> Listing {
        let Ok(Reply::List(listing)) = self.tabs[0].handle(Call::List(Query::default())) else { panic!() };
        listing
    }

    fn view(&self, id: &str) -> GameView {
        let Reply::Game(view) = self.tabs[1].handle(Call::Game { id: id.to_owned() }).unwrap() else {
            panic!()
        };
        *view
    }

    fn id_of(&self, number: usize) -> String {
        let mut ids = self.list().rows.into_iter().map(|row| row.id);
        ids.find(|id| self.view(id).pages.iter().any(|own| own.id == page(number))).unwrap()
    }

    /// The game that has a page.
    fn game(&self, number: usize) -> GameView {
        self.view(&self.id_of(number))
    }

    fn change(&self, number: usize, change: Change) {
        let (id, revision) = (self.id_of(number), self.game(number).revision);
        self.tabs[0].handle(Call::Change { id, revision, change }).map(drop).unwrap();
    }

    fn edit(&self, number: usize, edit: Edit) {
        self.change(number, Change::Edit(edit));
    }

    fn name(&self, number: usize, white: &str, result: &str) {
        let tags =
            [("White", white), ("Result", result)].map(|(name, value)| (name.to_owned(), value.to_owned()));
        self.edit(number, Edit::Tags { tags: tags.into() });
    }

    /// Every page, as often as it is listed.
    fn listed_pages(&self) -> Vec<PageId> {
        let Listing { rows: games, leftovers, .. } = self.list();
        let in_games = games.iter().flat_map(|row| self.view(&row.id).pages).map(|page| page.id);
        let mut pages: Vec<PageId> =
            in_games.chain(leftovers.into_iter().filter_map(|left| left.page)).collect();
        pages.sort();
        pages
    }
}

fn front_and_back() -> (&'static str, &'static str) {
    GAME.split_at(GAME.find("Nxb5").unwrap())
}

#[test]
fn a_split_gives_each_game_its_own_moves_names_and_result_back() {
    let tabs = Tabs::new(&[ENGLISH, GERMAN]);
    tabs.name(0, "Ames", "1-0");
    tabs.name(1, "Berg", "0-1");
    tabs.edit(1, Edit::Check { checked: true });
    let before = [0, 1].map(|number| tabs.game(number).pgn);
    tabs.change(0, Change::Join { other: tabs.id_of(1), copy: true });
    assert_eq!(tabs.list().rows.len(), 1);
    tabs.change(0, Change::Split { page: (1, 0) });
    assert_eq!([0, 1].map(|number| tabs.game(number).pgn), before);
    assert!(tabs.game(1).checked && !tabs.game(0).checked);
}

#[test]
fn a_move_inserted_before_the_first_goes_back_to_its_own_game() {
    for (copy, page) in [(true, (1, 0)), (false, (0, 1))] {
        let tabs = Tabs::new(&[ENGLISH, GERMAN]);
        tabs.edit(1, insert(0, "h3"));
        let before = [0, 1].map(|number| tabs.game(number).pgn);
        tabs.change(0, Change::Join { other: tabs.id_of(1), copy });
        tabs.change(0, Change::Split { page });
        assert_eq!([0, 1].map(|number| tabs.game(number).pgn), before, "{copy}");
    }
}

#[test]
fn a_move_that_passes_over_two_cells_keeps_its_number_through_a_join_and_a_split() {
    let tabs = Tabs::new(&["h3 d5 b3 Nc6 a3 Bxh3 Nxh3 b6", GERMAN]);
    tabs.edit(0, play(3, "Bxh3"));
    assert_eq!(moves(&tabs.game(0).reading), "h3 d5 b3 Bxh3 Nxh3 b6");
    tabs.change(0, Change::Join { other: tabs.id_of(1), copy: true });
    tabs.change(0, Change::Split { page: (1, 0) });
    assert_eq!(
        (moves(&tabs.game(0).reading), tabs.game(0).fixed),
        ("h3 d5 b3 Bxh3 Nxh3 b6".into(), vec![Ply(3)])
    );
}

#[test]
fn a_confirmed_move_leaves_with_its_page_and_comes_back_with_it() {
    let (front, back) = front_and_back();
    let tabs = Tabs::new(&[front, back]);
    tabs.edit(0, play(26, "Rd1"));
    tabs.change(0, Change::Split { page: (0, 1) });
    assert_eq!(moves(&tabs.game(0).reading), front.trim());
    assert!(
        tabs.game(1).reading.moves.is_empty()
            && tabs.game(1).warnings.iter().any(|warning| warning.text.contains("14. Rd1"))
    );
    tabs.change(0, Change::Join { other: tabs.id_of(1), copy: false });
    assert_eq!(
        (moves(&tabs.game(0).reading), tabs.game(0).fixed),
        (moves(&crate::decode::tests::read(GAME)), vec![Ply(26)])
    );
}

#[test]
fn an_undo_takes_its_page_back_and_leaves_the_other_game() {
    let (front, back) = front_and_back();
    let tabs = Tabs::new(&[front, back, &format!("{GERMAN} _ _ _ _")]);
    tabs.name(2, "Berg", "0-1");
    let before = [0, 2].map(|number| tabs.game(number).pgn);
    tabs.change(0, Change::Split { page: (0, 1) });
    tabs.change(2, Change::Join { other: tabs.id_of(1), copy: false });
    tabs.edit(0, Edit::Undo);
    assert_eq!(([0, 2].map(|number| tabs.game(number).pgn), tabs.list().rows.len()), (before, 2));
}

#[test]
fn a_batch_adds_no_moves_to_a_checked_game() {
    let (front, back) = front_and_back();
    let tabs = Tabs::new(&[front, back]);
    let inputs = tabs.workspace.inputs().unwrap();
    assemble(&tabs.workspace, inputs[..1].to_vec(), &|_| ()).unwrap();
    tabs.edit(0, Edit::Check { checked: true });
    assemble(&tabs.workspace, inputs, &|_| ()).unwrap();
    assert!(tabs.game(0).checked && moves(&tabs.game(0).reading) == front.trim());
    assert!(tabs.game(1).warnings[0].text.contains("checked game"));
}

#[test]
fn after_any_joins_splits_and_undos_each_page_is_listed_once() {
    let (seeds, mut arranged) = (std::env::var("SEEDS").map_or(6, |seeds| seeds.parse().unwrap()), 0);
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let games = [16, 10, 8].map(|plies| random_moves(rng, plies));
        let pages = [&games[0][..8], &games[0][8..], &games[1], &games[1], &games[2]]
            .map(|part| random_sheet(rng, part));
        let tabs = Tabs::new(&pages.each_ref().map(String::as_str));
        let mut seen: Vec<(String, GameView)> = Vec::new();
        for step in 0..24 {
            // A tab may still show a game as it was, or one that is gone.
            let fresh: Vec<_> =
                tabs.list().rows.into_iter().map(|row| (tabs.view(&row.id), row.id)).collect();
            seen.drain(..seen.len().saturating_sub(2));
            seen.extend(fresh.into_iter().map(|(view, id)| (id, view)));
            let ((id, view), (other, other_view)) = (rng.choice(&seen).unwrap(), rng.choice(&seen).unwrap());
            let at = rng.choice(&view.pages).unwrap();
            let copy = rng.bool();
            let change = match rng.u8(..10) {
                0..3 => Change::Join { other: other.clone(), copy },
                3 | 4 => Change::Split { page: (at.sheet, at.page) },
                5 | 6 => Change::Edit(Edit::Undo),
                7 => Change::Edit(Edit::Redo),
                _ => Change::Edit(random_edit(rng, &view.reading)),
            };
            let (place, is_join) =
                (format!("seed {seed}, step {step}"), matches!(change, Change::Join { .. }));
            let current = |id: &str| {
                tabs.tabs[0].handle(Call::Game { id: id.to_owned() }).is_ok().then(|| tabs.view(id))
            };
            let (before, count) = (
                [id, other].map(|id| current(id).map(|view| (view.pgn, view.checked))),
                tabs.list().rows.len(),
            );
            let other_now = current(other);
            let done =
                tabs.tabs[step % 2].handle(Call::Change { id: id.clone(), revision: view.revision, change });
            assert!(
                done.as_ref().err().is_none_or(|error| error.kind() != ErrorKind::Bug),
                "{place}: {:?}",
                done.err()
            );
            arranged += u64::from(tabs.list().rows.len() != count);
            // A join of one page, and the split at that page, change nothing.
            if let Some(other_now) =
                other_now.filter(|now| is_join && done.is_ok() && now.pages.len() == 1 && rng.bool())
            {
                let joined = tabs.view(id);
                let at = joined.pages.iter().find(|page| page.id == other_now.pages[0].id).unwrap();
                let change = Change::Split { page: (at.sheet, at.page) };
                tabs.tabs[0]
                    .handle(Call::Change { id: id.clone(), revision: joined.revision, change })
                    .map(drop)
                    .unwrap();
                assert_eq!(
                    [id, other].map(|id| current(id).map(|view| (view.pgn, view.checked))),
                    before,
                    "{place} {}",
                    other_view.pgn
                );
            }
            if step % 8 == 7 {
                tabs.batch();
            }
            assert_eq!(tabs.listed_pages(), Vec::from_iter((0..5).map(page)), "{place}");
            assert!(tabs.list().leftovers.is_empty(), "{place}");
        }
    }
    assert!(arranged > 3 * seeds, "{arranged}");
}

#[test]
fn any_one_damaged_file_costs_at_most_its_own_item() {
    let prepared = || {
        let tabs = Tabs::new(&[ENGLISH, GERMAN, GAME]);
        (0..2).for_each(|number| tabs.name(number, "Ames", "1-0"));
        tabs
    };
    let keys = |tabs: &Tabs| {
        [Kind::Top, Kind::Page, Kind::Game]
            .map(|kind| tabs.store.changes(kind, Cursor::default()).unwrap().0)
            .concat()
    };
    let rng = &mut Rng::with_seed(0);
    for key in keys(&prepared()) {
        let tabs = prepared();
        let (before, bytes) =
            ([0, 1, 2].map(|number| tabs.game(number).pgn), tabs.store.get(&key).unwrap().unwrap());
        let damaged = if rng.bool() { b"{".to_vec() } else { bytes[..rng.usize(..bytes.len())].to_vec() };
        tabs.store.put(&key, Some(&damaged), None).unwrap();
        assert_eq!(tabs.listed_pages(), [0, 1, 2].map(page), "{key:?}");
        tabs.batch();
        for (number, pgn) in before.iter().enumerate() {
            let is_lost = key == Key::new(Kind::Game, &page(number).to_string()).unwrap();
            let expected = if is_lost {
                pgn.replace("Ames", "?").replace("1-0", if number < 2 { "*" } else { "1-0" })
            } else {
                pgn.clone()
            };
            assert_eq!(tabs.game(number).pgn, expected, "{key:?}");
        }
        if key.kind != Kind::Top {
            assert!(tabs.list().warnings[0].text.contains(key.name()), "{key:?}");
            let kept = tabs.store.changes(Kind::Damaged, Cursor::default()).unwrap().0;
            assert_eq!(tabs.store.get(&kept[0]).unwrap(), Some(damaged));
        }
    }
}

#[test]
fn a_poor_hand_is_joined_by_its_decoded_game_and_only_to_that() {
    let opening = "e4 d6 d4 Nf6 Nc3 g6 Be3 Bg7 Qd2 c6 f3 b5 Nge2 Nbd7 Bh6 Bxh6 Qxh6 Bb7 a3 e5";
    let game = format!(
        "{opening} O-O-O Qe7 Kb1 a6 Nc1 O-O-O Nb3 exd4 Rxd4 c5 Rd1 Nb6 g3 Kb8 Na5 Ba8 Bh3 d5 Qf4+ Ka7 Rhe1 d4 Nd5 Nbxd5"
    );
    let other = format!(
        "{opening} Qd2 Qe7 g3 O-O Bg2 a5 O-O Nb6 b3 Rfd8 Rad1 Rac8 Kh1 h5 Qe3 Kg7 Rd2 Re8 Rfd1 Rcd8 h3 Qc7 Kh2 Ba6"
    );
    // After the first moves, each rank reads first as another.
    let blurred = |(ply, san): (usize, &str)| match san.rfind(|c: char| c.is_ascii_digit()) {
        Some(at) if ply > 5 => {
            let wrong = (san.as_bytes()[at] - b'0' + 3) % 8 + 1;
            format!("{}[{wrong}{}9]{}", &san[..at], &san[at..=at], &san[at + 1..])
        }
        _ => san.to_owned(),
    };
    let poor = Vec::from_iter(game.split(' ').enumerate().map(blurred)).join(" ");
    let tabs = Tabs::new(&[&other, &poor, &game]);
    assert_eq!((tabs.list().rows.len(), tabs.id_of(1)), (2, tabs.id_of(2)));
    assert_eq!(Tabs::new(&[&other, &poor]).list().rows.len(), 2);
}

#[test]
fn a_confirmed_name_spells_the_same_player_on_other_sheets() {
    let sheets = [GERMAN, ENGLISH].map(|moves| format!("{moves}|0,-2 White; 2,-2 ~Ann[oa] M[nu]ller"));
    let tabs = Tabs::new(&[&sheets[0], &sheets[1]]);
    let white = || tabs.game(1).reading.header.remove(0);
    assert_eq!((white().doubtful, white().value.as_str()), (true, "Anna Muller"));
    tabs.name(0, "Müller, Anna", "1-0");
    assert!(!white().doubtful && white().value == "Müller, Anna");
    tabs.batch();
    assert_eq!(white().value, "Müller, Anna");
}

#[test]
fn a_page_is_attached_as_asked_wherever_it_was_sorted() {
    let (front, back) = front_and_back();
    let tabs = Tabs::new(&[front, back, ENGLISH, ENGLISH]);
    let attach = |to: usize, added: usize, copy: bool| {
        tabs.tabs[0].handle(Call::Attach { to: page(to), page: page(added), copy })?;
        Ok::<_, Error>(Vec::from_iter(tabs.game(to).pages.iter().map(|own| (own.id.clone(), own.sheet))))
    };
    assert_eq!(attach(0, 1, false).unwrap(), [(page(0), 0), (page(1), 0)]);
    assert_eq!(attach(2, 3, true).unwrap(), [(page(2), 0), (page(3), 1)]);
    assert_eq!(attach(2, 3, false).unwrap(), [(page(2), 0), (page(3), 0)]);
    assert_eq!(attach(3, 0, true).unwrap(), [(page(2), 0), (page(3), 0), (page(0), 1)]);
    assert!(attach(1, 1, true).is_err());
    assert_eq!(tabs.listed_pages(), [0, 1, 2, 3].map(page));
}

#[test]
fn a_large_workspace_is_listed_in_parts_and_its_pgn_follows() {
    let tabs = Tabs::new(&[ENGLISH]);
    let (lock, (mut game, _)) = (tabs.store.lock().unwrap(), tabs.workspace.game(&tabs.id_of(0)).unwrap());
    game.reading.moves.truncate(1);
    for number in 1..=crate::limits::PROMPT_GAMES {
        game.state.sheets = vec![vec![page(number)]];
        tabs.workspace.put_game(&format!("g{number}"), Some(&game), &Version::default(), &lock).unwrap();
    }
    let pgn =
        || String::from_utf8(tabs.store.get(&Key::top(crate::workspace::PGN)).unwrap().unwrap()).unwrap();
    assert_eq!(tabs.list().rows.len(), 200);
    tabs.name(0, "Zukertort", "1-0");
    assert!(!pgn().contains("Zukertort"));
    tabs.tabs[1].flush().unwrap();
    assert!(
        pgn().contains("Zukertort") && pgn().matches("[Event").count() == crate::limits::PROMPT_GAMES + 1
    );
    let Ok(Reply::List(found)) =
        tabs.tabs[1].handle(serde_json::from_str(r#"{"call": "list", "search": "zuker"}"#).unwrap())
    else {
        panic!()
    };
    assert_eq!(found.rows.len(), 1);
}

#[test]
fn a_foreseen_move_changes_nothing_and_is_not_worked_out_again() {
    struct Unreadable;
    impl Scans for Unreadable {
        fn scan(&self, _: &PageId) -> Result<Arc<PageScan>> {
            Err(Error::bug("the page is asked for"))
        }
    }
    let tabs = Tabs::new(&[GERMAN]);
    let (id, before) = (tabs.id_of(0), tabs.game(0));
    let foresee = || tabs.tabs[0].handle(Call::Foresee { id: id.clone(), ply: Ply(14), san: "Qd2".into() });
    foresee().map(drop).unwrap();
    assert_eq!((tabs.game(0).revision, tabs.game(0).pgn), (before.revision, before.pgn));

    let from_memory = |text| {
        let context = Context { scans: &Unreadable, ..tabs.workspace.context() };
        tabs.tabs[0].foresight.edited(tabs.workspace.game(&id).unwrap().0, &play(14, text), context)
    };
    assert_eq!(from_memory("Dd2").unwrap().reading.moves[14].san, "Qd2");
    assert!(from_memory("Db3").is_err());
    let game = tabs.workspace.game(&id).unwrap().0;
    let again = tabs.tabs[0].foresight.edited(game, &play(14, "Db3"), tabs.workspace.context());
    assert_eq!(again.unwrap().reading.moves[14].san, "Qb3");

    // What was foreseen for the game as it stood must not undo a later change.
    foresee().map(drop).unwrap();
    tabs.name(0, "Ames", "1-0");
    tabs.edit(0, play(14, "Dd2"));
    assert!(tabs.game(0).pgn.contains("Ames") && tabs.game(0).pgn.contains("8. Qd2"));
}
