//! The decoder's numbers, as `models/train/fit_costs.py` fits them on held-out sheets.

use serde::Deserialize;

/// How many things a move's confidence is worked out from.
pub const CLUES: usize = 6;

/// Each is a chance, unless it says otherwise.
#[derive(Clone, Deserialize)]
pub struct Costs {
    /// The reader's log probabilities are divided by this, as it is too sure of a stranger's hand.
    pub temperature: f32,
    /// A spelling counts by this power of its cell's clarity. Else vague ink would fit any move for nothing.
    pub vagueness: f32,
    /// The reader saw a shape that is not there, missed one, or took it for any other.
    pub invented: f32,
    pub missed: f32,
    pub mistaken: f32,
    /// Any move at all is behind a cell that reads as another, is illegible, or is empty.
    pub under_move: f32,
    pub under_scribble: f32,
    pub under_nothing: f32,
    /// A factor on all of a writer's slips, such as a mirrored rank.
    pub slips: f32,
    /// The prior's scores are multiplied by this.
    pub prior: f32,
    /// A cell inside the game holds no move of it, and is empty, a scribble, or a move.
    pub skip_empty: f32,
    pub skip_scribble: f32,
    pub skip_move: f32,
    /// A scribble, or something like a move, stands after the end.
    pub late_scribble: f32,
    pub late_move: f32,
    /// The game ends with moves left, a move is in the wrong column, or one is left out.
    pub giving_up: f32,
    pub wrong_column: f32,
    pub left_out: f32,
    /// The players went on from a certain move that left the king in check.
    pub illegal: f32,
    /// The weight of each clue in the log odds that a move is right.
    pub confidence: [f32; CLUES],
    /// A move is flagged below this confidence. It is chosen, not fitted: one error is worth looking at 30 moves.
    pub doubtful: f32,
}
