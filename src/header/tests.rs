//! Headers from lines as a good spotter and reader would give them.

use super::players::Players;
use super::*;
use crate::evidence::LineKind;
use crate::geometry::{Quad, point};

/// A page whose lines are `x,y text`, in rows of the grid, with `;` between them. Handwriting starts with `~`, or
/// with `^` if its label is over it. Print that is circled starts with `*`, and writing
/// across the grid with `#`.
pub fn page(lines: &str) -> PageScan {
    let line = |line: &str| {
        let (place, text) = line.trim().split_once(' ').unwrap();
        let (x, y) = place
            .split_once(',')
            .map(|(x, y)| (x.parse::<f32>().unwrap(), y.parse::<f32>().unwrap()))
            .unwrap();
        let (kind, height) = match &text.as_bytes()[0] {
            b'~' => (LineKind::Ink { over: 0, under: 0 }, 0.6),
            b'^' => (LineKind::Ink { over: 100, under: 0 }, 0.6),
            b'#' => (LineKind::InGrid, 1.5),
            mark => (LineKind::Print { marked: [if *mark == b'*' { 99 } else { 0 }; 8] }, 0.35),
        };
        let text = text.trim_start_matches(['~', '^', '*', '#']);
        let right = x + 0.6 * height * text.chars().count() as f32;
        let place = Rect { left: x, top: y - height / 2.0, right, bottom: y + height / 2.0 };
        let corners = Quad(place.corners().map(|corner| (corner + point(5.0, 12.0)) * 20.0));
        ScannedLine { corners, place, kind, writing: Writing::of_text(text) }
    };
    PageScan { lines: lines.split(';').map(line).collect(), ..PageScan::of_text("e4 e5 Nf3 Nc6") }
}

pub fn header(lines: &str) -> Header {
    Header::read(&page(lines), Models::without_networks())
}

fn informed(headers: &[&Header], players: &[&Players], calendar: &Calendar) -> Vec<Field> {
    super::informed(headers, players, calendar, &Models::without_networks().spelling)
}

/// A doubtful field ends in `?`.
fn listed(fields: &[Field]) -> String {
    let shown =
        |field: &Field| format!("{}={}{}", field.tag, field.value, if field.doubtful { "?" } else { "" });
    Vec::from_iter(fields.iter().map(shown)).join("|")
}

fn read(lines: &str) -> String {
    listed(&merged(&header(lines).fields))
}

#[test]
fn values_go_to_the_labels_beside_them() {
    let form = "0,-4 Turnier:; 2,-4 ~Herbst; 5,-4 ~Cup 2024; 10,-4 Datum:; 12,-4 ~30.3.24;
        0,-3 Weiß:; 2,-3 ~Jörg MÜller; 8,-3 Elo; 9,-3 ~1850; 12,-3 Runde Nr.; 14.5,-3 ~4;
        0,-2 Schwarz:; 2,-2 ~Анна Петрова; 8,-2 Elo; 9,-2 ~2O15; 12,-2 Brett; 14,-2 ~l7;
        0,22 Unterschrift Weiß; 5,22 ~Xyz";
    assert_eq!(
        read(form),
        "White=Jörg Müller|Black=Анна Петрова|Date=2024.03.30|Round=4|Board=17|Event=Herbst Cup 2024|WhiteElo=1850|BlackElo=2015"
    );
}

#[test]
fn the_left_name_is_white_though_it_lies_a_little_lower() {
    let form = "0,-2 Name; 2,-2 ~Ann Ames; 6,-2 Elo; 7,-2 ~1850; 10,-2.5 Name; 12,-2.5 ~Bo Berg; 16,-2.6 Elo; 17,-2.6 ~2015";
    assert_eq!(read(form), "White=Ann Ames|Black=Bo Berg|WhiteElo=1850|BlackElo=2015");
}

#[test]
fn a_number_right_under_its_label_is_no_part_of_the_field_beside_it() {
    assert_eq!(read("0,-1.3 Result; 2,-1.3 ~1-0; 4,-2.1 Board; 4.3,-1.3 ~4"), "Result=1-0|Board=4");
    assert_eq!(read("0,-2 Round; 1.3,-2 ~3; 0,-1.2 Elo; 0.7,-1.2 ~1850"), "Round=3");
}

#[test]
fn labels_may_be_handwritten_too() {
    assert_eq!(read("0,-3 ~White: Ann Black; 0,-2 ~Round: 4 Board: 17"), "White=Ann Black|Round=4|Board=17");
    assert_eq!(read("0,-2 ~Board: 17Round: 4"), "Round=4|Board=17");
}

#[test]
fn a_value_may_run_into_the_next_label() {
    assert_eq!(read("0,-2 Data:; 1.5,-2 ~30.07.24 Rolda: 9"), "Date=2024.07.30|Round=9");
    assert_eq!(read("0,-2 ~Rolda: g Taboleiro: 1"), "Round=9|Board=1");
}

#[test]
fn a_label_that_is_cut_between_its_words_is_one() {
    assert_eq!(read("0,-2 Rating; 1.4,-2 Black; 3,-2 ~1850"), "BlackElo=1850");
    assert_eq!(read("0,-2 Rating; 1.6,-2 Black; 3,-2 ~1850"), "BlackElo=1850");
    assert_eq!(read("0,-2 Rating; 4,-2 Black; 6,-2 ~Bo Ames"), "Black=Bo Ames");
}

#[test]
fn a_value_that_is_half_taken_for_print_is_read_whole() {
    // Each part is read with a margin, which has a letter of the other.
    let mut page = page("0,-2 White:; 2,-2 ~ Anna Lin; 4.9,-2 ~indgren ");
    page.lines[2].kind = LineKind::Print { marked: [0; 8] };
    assert_eq!(listed(&Header::read(&page, Models::without_networks()).fields), "White=Anna Lindgren");
}

#[test]
fn a_value_in_three_pieces_is_read_whole() {
    let mut page = page("0,-2 White:; 2,-2 ~ An; 4.9,-2 ~indgren ; 2,-2 ~ Anna Lin");
    page.lines[3].kind = LineKind::Print { marked: [0; 8] };
    assert_eq!(listed(&Header::read(&page, Models::without_networks()).fields), "White=Anna Lindgren");
}

#[test]
fn typed_values_may_stand_over_their_labels() {
    let form = "3,-4 Round; 1,-4.8 5; 10,-4 Board; 8,-4.8 84; 3,-2 White; 0,-2.8 Ann Lee; 14,-2 Black; 11,-2.8 Bo Ames";
    assert_eq!(read(form).replace('?', ""), "White=Ann Lee|Black=Bo Ames|Round=5|Board=84");
}

#[test]
fn two_names_in_one_line_are_parted_and_doubted() {
    assert_eq!(
        read("0,-3 White; 4,-3 Black; 0,-2.3 ^Annika Lee Bo Ames"),
        "White=Annika Lee?|Black=Bo Ames?"
    );
    assert_eq!(read("0,-3 White; 9,-3 Black; 0,-2.3 ^Annika Lee Bo Ames"), "White=Annika Lee Bo Ames");
}

#[test]
fn a_colour_in_an_address_yields_to_the_label() {
    assert_eq!(read("0,-6 Black; 3,-6 Horse Lane; 0,-3 Black:; 2,-3 ~Bo Ames"), "Black=Bo Ames");
}

#[test]
fn a_caption_of_the_grid_is_no_name() {
    assert_eq!(read("0,-0.9 Event; 1.2,-0.9 Open"), "Event=Open");
    assert_eq!(read("0,-0.3 Event; 1.2,-0.3 Move"), "");
}

#[test]
fn a_blurred_label_is_told_by_the_second_guesses() {
    assert_eq!(read("0,-2 [KR]o[mu]n[td]; 3,-2 ~4"), "Round=4");
    assert_eq!(read("0,-2 Komnt; 3,-2 ~4"), "");
}

#[test]
fn print_is_a_value_only_near_its_label() {
    assert_eq!(read("0,-2 Event:; 1.6,-2 Hastings"), "Event=Hastings");
    assert_eq!(read("0,-2 Event:; 8,-2 Hastings"), "");
}

#[test]
fn unclear_letters_are_read_as_names_are_spelled() {
    assert!(read("0,-3 White; 2,-3 ~Ma[nr]tin Sch[wm]idt").starts_with("White=Martin Schmidt"));
}

#[test]
fn labels_may_stand_over_their_values() {
    let form = "0,-4 Name; 5,-4 Result; 8,-4 Round; 11,-4 Name;
        0,-3.3 ^Ann Lee 1500; 5,-3.3 ^0 - 1; 8.3,-3.3 ^1/2; 11,-3.3 ^Bo Ames; 1,-0.5 White; 6,-0.5 Black";
    assert_eq!(read(form), "White=Ann Lee|Black=Bo Ames|Result=0-1|Round=1/2?|WhiteElo=1500");
}

#[test]
fn a_result_is_read_however_it_is_stated() {
    for (form, result) in [
        ("0,-2 Result:; 2,-2 ~1/2", "1/2-1/2"),
        ("0,-2 Ergebnis; 3,-2 ~1; 4,-2 ~0", "1-0"),
        ("0,-3 Nom; 6,-3 Resultat; 8,-3 ~0; 0,-2 Nom; 6,-2 Resultat; 8,-2 ~1", "0-1"),
        ("0,22 Result:; 3,22 White; 6,22 *Black; 9,22 Draw", "0-1"),
        ("0,22 *WHITE WON; 5,22 DRAW; 9,22 BLACK WON", "1-0"),
        ("0,22 Resultado:; 3,22 1-0; 5,22 *1/2; 7,22 0-1", "1/2-1/2"),
        ("9,-4 Result; 0,-3.2 White; 9,-3.2 ^0; 0,-2 Black; 9,-2 ~1", "0-1"),
        ("9,-4.4 Ergebnis; 9,-4 Result; 0,-3.2 White; 9,-3.2 ^0; 0,-2 Black; 9,-2 ~1", "0-1"),
        ("2,9 #1/2; 6,9 #1/2", "1/2-1/2"),
        ("2,9 #1:0; 2,8 #Qh5", "1-0?"),
        ("3,22 *Wmxq; 6,22 Draw; 9,22 Black", "1-0"),
        ("3,22 *White; 6,22 Draw; 9,22 *Black", "1-0?"),
        ("0,-2 Result:; 2,-2 ~1-0; 3,22 1-0; 5,22 1/2; 7,22 *0-1", "0-1?"),
    ] {
        assert_eq!(read(form), format!("Result={result}"), "{form}");
    }
    assert_eq!(read("0,22 Result:; 3,22 White; 6,22 Black; 9,22 Draw"), "");
    assert_eq!(read("0,-2 Result:; 2,-2 ~1-0; 2,9 #/2"), "Result=1-0", "a scribble is no half");
}

#[test]
fn a_date_is_doubtful_where_the_form_leaves_it_open() {
    for (form, date) in [
        ("0,-2 Date; 2,-2 ~3/28/2026", "2026.03.28"),
        ("0,-2 Date; 2,-2 ~Dec 27 1858", "1858.12.27"),
        ("0,-2 Date; 2,-2 ~03/11/2024", "2024.03.11?"),
        ("0,-2 Fecha; 2,-2 ~03/11/2024", "2024.11.03"),
        ("0,-2 Datum; 2,-2 ~22/III", "????.03.22?"),
        ("0,-2 Datum; 2,-2 ~30.7.202[94]", "2024.07.30"),
        ("0,-2 Datum; 2,-2 ~30.7.2029", "2029.07.30?"),
        ("0,-2 Date; 2,-2 ~Oc+ober 24th 19[b6]0", "1960.10.24"),
        ("0,-2 Date; 2,-2 ~October 24th [i1]96o", "1960.10.24?"),
        ("0,-2 Date; 2,-2 ~October 17 /978", "1978.10.17"),
        ("2,-2 ~27.03.22", "2022.03.27"),
    ] {
        assert_eq!(read(form), format!("Date={date}"), "{form}");
    }
    assert_eq!(
        read("0,-5 Winter Open 1924; 0,-2 Date; 2,-2 ~22/III"),
        "Date=1924.03.22?|Event=Winter Open 1924?"
    );
}

#[test]
fn the_pile_tells_the_day_from_the_month() {
    let [open, other] = ["03/11/2024", "27/10/2024"].map(|day| header(&format!("0,-2 Date; 2,-2 ~{day}")));
    let calendar = Calendar::of([&other; 20].into_iter().chain([&open]).map(Header::days));
    assert_eq!(listed(&informed(&[&open], &[], &calendar)), "Date=2024.11.03");
    assert_eq!(informed(&[&other], &[], &calendar), []);
}

#[test]
fn guesswork_is_not_given() {
    assert_eq!(
        read("0,-3 White; 2,-3 ~[xqzvw][kjfgp][wvzqx][pgfjk][qxwzv]; 0,-2 Round; 2,-2 ~xyw"),
        "White=??"
    );
}

#[test]
fn a_label_may_stand_over_the_middle_of_its_box() {
    let form = "4,-4.8 Blancs; -1,-4 ^Anna Roux; 13,-4.8 Noirs; 9,-4 ^Jean-Baptiste Delacroix";
    assert_eq!(read(form).replace('?', ""), "White=Anna Roux|Black=Jean-Baptiste Delacroix");
}

#[test]
fn a_hand_that_floats_above_its_lines_keeps_its_labels() {
    let form = "0,-5 Event:; 2,-5.65 ~Open; 0,-4 White:; 2,-4.65 ~Anna Roux; 0,-3 Black:; 2,-3.65 ~Ben Ott;
        0,-2 Round:; 2,-2.65 ~4";
    assert_eq!(read(form).replace('?', ""), "White=Anna Roux|Black=Ben Ott|Round=4|Event=Open");
}

#[test]
fn a_name_whose_label_is_lost_is_found_by_the_other_and_doubted() {
    assert_eq!(read("1,-4 ~Anna Roux; 10,-4 Black:; 12,-4 ~Ben Ott"), "White=Anna Roux?|Black=Ben Ott");
    assert_eq!(read("0,-4 White:; 2,-4 ~Anna Roux; 2,-3 ~Ben Ott"), "White=Anna Roux|Black=Ben Ott?");
    assert_eq!(read("0,-4 White:; 2,-4 ~Anna Roux; 2,-5 ~Winter Open").matches("Black").count(), 0);
    assert_eq!(read("2,-4 ~Anna Roux; 0,-3 Name:; 2,-3 ~Ben Ott"), "White=Anna Roux?|Black=Ben Ott?");
}

#[test]
fn a_date_is_found_beside_a_speck_and_in_another_field() {
    assert_eq!(read("0,-4 Datum:; 1.5,-4 ~10; 3,-4 ~25.9.2020").replace('?', ""), "Date=2020.09.25");
    assert_eq!(read("0,-4 Verein:; 2,-4 ~25.9.2020"), "Date=2020.09.25?");
}

#[test]
fn a_recent_year_wins_a_near_tie() {
    assert_eq!(read("0,-4 Datum:; 2,-4 ~25.9.20[12]6"), "Date=2026.09.25?");
}

#[test]
fn a_list_finds_a_name_that_its_label_has_missed() {
    let list = Players::of_names(["Okafor, Benjamin", "Lindqvist, Annika"]);
    let found = |lines: &str| informed(&[&header(lines)], &[&list], &Calendar::default());
    let white = "0,-6 White; 2,-6 ~Annika Lindqvist; 0,-4 Black; 0,-2.6 Event; 2,-2.6 ~Benjamin Okafor";
    let fields = found(white);
    assert_eq!(listed(&fields), "White=Lindqvist, Annika|Black=Okafor, Benjamin?");
    assert_eq!(fields[1].corners[0], [140.0, 182.0]);
    // Neither an arbiter nor anyone beside a stranger's name is taken for a player, even if that is a scrawl.
    let scrawl = "[xvwymz]".repeat(8);
    for lines in [
        white.replace("Event", "Arbiter"),
        format!("{white}; 2,-4 ~Tom Jones"),
        format!("{white}; 2,-4 ~{scrawl}"),
    ] {
        assert_eq!(listed(&found(&lines)), "White=Lindqvist, Annika");
    }
}

#[test]
fn with_no_labels_two_listed_names_are_the_players_in_their_order() {
    let list = Players::of_names(["Okafor, Benjamin", "Lindqvist, Annika", "Novak, Petra"]);
    let found = |names: &str| {
        let header = header(&format!("{names}; 2,-3 ~Spring Open; 2,-2 ~Leipzig"));
        listed(&informed(&[&header], &[&list], &Calendar::default()))
    };
    let both = "9,-5 ~Annika Lindqvist; 2,-5 ~Benjamin Okafor";
    assert_eq!(found(both), "White=Okafor, Benjamin?|Black=Lindqvist, Annika?");
    // One name has no colour, and of three any may be the arbiter's.
    assert_eq!(found("2,-5 ~Benjamin Okafor"), "");
    assert_eq!(found(&format!("{both}; 2,-4 ~Petra Novak")), "");
}

#[test]
fn a_list_finds_a_name_that_is_typed_on_after_its_label() {
    let list = Players::of_names(["Okafor, Benjamin", "Lindqvist, Annika"]);
    let header = header("0,-6 White Rose Club; 0,-4 White Annika Lindqvist; 9,-4 Black Benjamin Okafor");
    let found = informed(&[&header], &[&list], &Calendar::default());
    assert_eq!(listed(&found), "White=Lindqvist, Annika?|Black=Okafor, Benjamin?");
}

#[test]
fn a_rating_that_touches_a_name_is_no_part_of_it() {
    assert_eq!(read("0,-3 White; 2,-3 ~Emilie1576"), "White=Emilie|WhiteElo=1576");
}

#[test]
fn the_last_letter_of_a_label_is_no_name() {
    assert_eq!(read("0,-3 White; 1,-3 e; 6,-3.3 ~Ann Lee"), "White=Ann Lee");
}

#[test]
fn a_printed_label_is_no_listed_player() {
    let list = Players::of_names(["White, Chanikan", "Lindqvist, Annika"]);
    let found = |lines: &str| listed(&informed(&[&header(lines)], &[&list], &Calendar::default()));
    assert_eq!(found("0,-1.8 White:; 10,-1.8 Black:; 2,-0.5 White; 6,-0.5 Black; 12,-0.5 White"), "");
    assert_eq!(found("0,-1.8 White:; 10,-1.8 Black:; 2,-0.5 Black White"), "");
    assert_eq!(found("0,-1.8 White:; 10,-1.8 Black:; 12,-1.8 ~White"), "Black=White, Chanikan");
}

#[test]
fn a_form_of_tall_boxes_with_centred_labels_keeps_its_names_in_their_rows() {
    let labels = "13.5,-6.4 Event:; 5.9,-4.75 White:; 5.6,-3.05 Black:; 17.1,-4.75 Elo:; 16.9,-3.05 Elo:";
    let ink =
        "7.6,-5.15 ^Spring Open of the Northern Valleys; -0.8,-3.45 ^Katherine Salcedo; -0.6,-1.8 ^Tom Jones";
    let found = read(&format!("{labels}; {ink}; 15.5,-3.5 ^1611; 14.8,-1.8 ^1668")).replace('?', "");
    assert!(found.starts_with("White=Katherine Salcedo|Black=Tom Jones|Event=Spring"), "{found}");
}

#[test]
fn writing_before_a_label_is_no_piece_of_the_value_after_it() {
    let found = read("1.5,-4 ^Svein Parviainen; 7.6,-4.3 Black; 9,-3.8 ^Ann Porcellato");
    assert_eq!(found, "White=Svein Parviainen?|Black=Ann Porcellato");
}

#[test]
fn a_label_in_the_corner_of_a_low_box_has_the_writing_beside_it() {
    assert_eq!(
        read("0,-3.1 WHITE:; 3.6,-2.88 ^Ann Lee; 0,-2.27 BLACK:; 1.3,-2.04 ^Tom Jones"),
        "White=Ann Lee|Black=Tom Jones"
    );
}
