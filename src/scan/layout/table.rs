//! Which columns are the table's. Stripes under the sheet, a header's boxes and stray words pass for columns too.

use super::columns::Column;
use super::region::Region;
use crate::error::Result;
use crate::geometry::point;

/// Neighbouring columns of one sheet differ less in their slope, though it be bent.
const ASKEW: f32 = 0.1;
/// Rows that are read to judge a column.
const ROWS: usize = 6;

/// The table's columns from left to right. `count` says how many of some cells hold a move.
pub fn among(columns: Vec<Column>, count: impl Fn(&[Region]) -> Result<usize>) -> Result<Vec<Column>> {
    let mut columns = side_by_side(without_patterns(columns));
    columns.drain(..first_column(&columns, &count)?);
    let white = columns.first().map_or(Ok(None), |first| missed_white(first, count))?;
    Ok(white.into_iter().chain(columns).collect())
}

fn top(rows: &[Region]) -> &[Region] {
    &rows[..rows.len().min(ROWS)]
}

/// The column to the left of the first, if that is Black's and has moves beside it. The finder can miss a narrow one.
fn missed_white(first: &Column, count: impl Fn(&[Region]) -> Result<usize>) -> Result<Option<Column>> {
    let beside = |region: &Region| Region {
        centre: region.centre - point(1.0, region.slope) * region.width,
        black: 0.0,
        ..*region
    };
    let white = Column(first.0.iter().map(beside).collect());
    Ok((first.mean(|region| region.black) > 0.5 && 2 * count(top(&white.0))? > ROWS).then_some(white))
}

/// The heaviest and those that go with it, from left to right.
fn side_by_side(mut columns: Vec<Column>) -> Vec<Column> {
    // Stripes beside the sheet can be longer than its columns, but nothing is written in them.
    let worth = |column: &Column| column.weight() * (1.0 + 2.0 * column.mean(|region| region.written));
    columns.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let mut kept: Vec<Column> = Vec::new();
    // The first to be kept may be far off and odd, so each column is tried again beside its true neighbour.
    for _ in 0..2 {
        for column in std::mem::take(&mut columns) {
            if belongs(&column, &kept) { &mut kept } else { &mut columns }.push(column);
        }
    }
    let middle = kept.first().map_or(0.0, |main| main.mean(|region| region.centre.y));
    kept.sort_by(|a, b| a.x_at(middle).total_cmp(&b.x_at(middle)));
    // A game fills its columns from the left, so a short one between two long ones is a stray word.
    let lengths: Vec<usize> = kept.iter().map(|column| column.0.len()).collect();
    let is_stray = |at: usize| {
        at > 0 && lengths.get(at + 1).is_some_and(|&next| 2 * lengths[at] < next.min(lengths[at - 1]).min(8))
    };
    kept.into_iter().enumerate().filter(|(at, _)| !is_stray(*at)).map(|(_, column)| column).collect()
}

fn is_alike(own: f32, other: f32) -> bool {
    (own / other).ln().abs() < 0.35
}

/// Stripes on the table can pass for a long column, beside which the sheet's own would seem the odd ones.
/// They show by having no partner, and by a slope that the nearest column with one does not share.
fn without_patterns(columns: Vec<Column>) -> Vec<Column> {
    let are_partners = |a: &Column, b: &Column| {
        let (own, other) = (a.0[0], b.0[0]);
        let drop = own.drop_to(other.centre).abs().max(other.drop_to(own.centre).abs());
        let apart = (own.centre.x - other.centre.x).abs() / own.width;
        drop < 0.8 * own.height && (0.6..2.0).contains(&apart) && is_alike(a.weight(), b.weight())
    };
    let lie = |column: &Column| (column.mean(|region| region.centre.x), column.mean(|region| region.slope));
    let heaviest = columns.iter().map(Column::weight).fold(0.0, f32::max);
    let is_paired =
        |own: &&Column| own.weight() > 0.3 * heaviest && columns.iter().any(|other| are_partners(own, other));
    let paired = Vec::from_iter(columns.iter().filter(is_paired).map(lie));
    let is_pattern = |column: &Column| {
        let (x, slope) = lie(column);
        let is_outside = paired.iter().all(|other| other.0 < x) || paired.iter().all(|other| other.0 > x);
        let nearest = paired.iter().min_by(|a, b| (a.0 - x).abs().total_cmp(&(b.0 - x).abs()));
        is_outside && nearest.is_some_and(|other| (other.1 - slope).abs() > ASKEW)
    };
    columns.into_iter().filter(|column| !is_pattern(column)).collect()
}

/// Whether a column is part of the same table as the heavier ones kept so far.
fn belongs(column: &Column, kept: &[Column]) -> bool {
    let Some(main) = kept.first() else { return true };
    let middle = column.0[column.0.len() / 2];
    let distance = |other: &Column| (other.x_at(middle.centre.y) - middle.centre.x).abs();
    let nearest = kept.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(main);
    let top = nearest.0[0];
    let starts_level = top.drop_to(column.0[0].centre).abs() < 0.8 * top.height;
    // Where nothing marks the rows, the finder only guesses their height.
    let same_rows = is_alike(column.mean(|s| s.height), nearest.mean(|s| s.height))
        || starts_level && is_alike(column.0[0].height, top.height);
    let is_long = column.weight() > 0.3 * main.weight();
    let is_sure = column.mean(|region| region.strength) > 0.55 && starts_level;
    same_rows && distance(nearest) > 0.6 * middle.width && (is_long || is_sure)
}

/// A pattern on the table can pass for columns beside the sheet. They hold no moves, and White's follows them.
fn first_column(columns: &[Column], count: impl Fn(&[Region]) -> Result<usize>) -> Result<usize> {
    for (index, column) in columns.iter().enumerate().take(3) {
        let own = top(&column.0);
        if index == 0 && own.iter().all(|region| region.written > 0.9) {
            break;
        }
        let moves = count(own)?;
        if moves > 1 {
            let is_white = 2 * moves > ROWS && column.mean(|region| region.black) < 0.5;
            // A block that runs up into the header has its moves further down.
            let first = &columns[0].0;
            let above = first.iter().take_while(|region| region.centre.y < own[0].centre.y).count();
            let is_first = is_white && index > 0 && 2 * count(top(&first[above..]))? <= ROWS;
            return Ok(if is_first { index } else { 0 });
        }
    }
    Ok(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The places of those that are kept of some columns, each with its place, its rows and their slope.
    fn kept(columns: &[(f32, u8, f32)]) -> Vec<f32> {
        let of = |&(x, rows, slope): &(f32, u8, f32)| column(x, rows, Region { slope, ..Region::default() });
        places(&without_patterns(columns.iter().map(of).collect()))
    }

    #[test]
    fn stripes_beside_a_sheet_are_no_columns_of_it() {
        let striped = [(30.0, 46, -0.22), (120.0, 30, 0.0), (175.0, 30, 0.0), (300.0, 61, -0.24)];
        assert_eq!(kept(&striped), [120.0, 175.0]);
        let bent =
            [(50.0, 30, -0.15), (105.0, 30, -0.1), (180.0, 30, 0.05), (235.0, 30, 0.1), (310.0, 4, 0.15)];
        assert_eq!(kept(&bent).len(), 5);
        assert_eq!(kept(&[(50.0, 30, 0.2)]), [50.0]);
    }

    #[test]
    fn a_heavy_column_with_wrong_rows_does_not_keep_the_others_out() {
        let column = |(x, height, strength): (f32, f32, f32)| {
            let cell = |row: u8| Region {
                centre: point(x, height * f32::from(row)),
                width: 50.0,
                height,
                strength,
                ..Region::default()
            };
            Column((0..30).map(cell).collect())
        };
        let columns = [(50.0, 16.0, 0.9), (110.0, 13.5, 0.8), (170.0, 10.5, 1.0)];
        assert_eq!(side_by_side(columns.map(column).into()).len(), 3);
    }

    /// An even column that is 500 high and 50 wide.
    fn column(x: f32, rows: u8, cell: Region) -> Column {
        let height = 500.0 / f32::from(rows);
        let cell = Region { width: 50.0, height, strength: 1.0, ..cell };
        Column(Vec::from_iter(
            (0..rows).map(|row| Region { centre: point(x, height * f32::from(row)), ..cell }),
        ))
    }

    fn places(columns: &[Column]) -> Vec<f32> {
        columns.iter().map(|it| it.0[0].centre.x).collect()
    }

    #[test]
    fn level_stripes_give_way_to_written_columns() {
        let of = |(x, rows, written)| column(x, rows, Region { written, ..Region::default() });
        let columns = [(30.0, 70, 0.0), (120.0, 40, 0.7), (175.0, 40, 0.7), (300.0, 68, 0.0)];
        assert_eq!(places(&side_by_side(columns.map(of).into())), [120.0, 175.0]);
    }

    #[test]
    fn moves_to_the_left_of_blacks_column_are_whites() {
        let found = |black, moves_beside| {
            let first = column(120.0, 30, Region { black, written: 1.0, ..Region::default() });
            places(&among(vec![first], |_| Ok(moves_beside)).unwrap())
        };
        assert_eq!(found(0.8, 5), [70.0, 120.0]);
        assert_eq!([found(0.8, 1), found(0.1, 5)], [[120.0], [120.0]]);
    }

    /// The first of some columns, each with the finder's belief that it is Black's and the moves in its top rows.
    fn first(columns: &[(f32, usize)]) -> usize {
        let column = |(at, &(black, _)): (u8, &(f32, usize))| {
            let centre = |row: u8| point(50.0 + 100.0 * f32::from(at), 15.0 * f32::from(row));
            Column(Vec::from_iter((1..20).map(|row| Region {
                centre: centre(row),
                black,
                ..Region::default()
            })))
        };
        let count = |cells: &[Region]| Ok(columns[cells[0].centre.x as usize / 100].1);
        first_column(&Vec::from_iter((0..).zip(columns).map(column)), count).unwrap()
    }

    #[test]
    fn a_block_that_runs_up_into_the_header_stays_the_first() {
        let mut columns = [50.0, 110.0, 180.0, 240.0].map(|x| column(x, 30, Region::default()));
        columns[2..].iter_mut().for_each(|column| drop(column.0.drain(..10)));
        let moves = |cells: &[Region]| Ok(cells.iter().filter(|cell| cell.centre.y > 160.0).count());
        assert_eq!(first_column(&columns, moves).unwrap(), 0);
    }

    #[test]
    fn a_column_with_no_moves_is_left_out_only_before_whites() {
        assert_eq!(first(&[(0.2, 0), (0.1, 5), (0.9, 6)]), 1);
        assert_eq!(first(&[(0.1, 0), (0.9, 6), (0.1, 6)]), 0, "White's is illegible");
        assert_eq!(first(&[(0.1, 2), (0.1, 6), (0.9, 6)]), 0);
    }
}
