//! Orders moves that are meant to happen all at once, as at a jump or before a call.
//!
//! A move is safe once no other still reads its destination. When none is safe, those that are left
//! form cycles, and one value steps aside into a spare register.

use super::code::Operand;
use super::target::Register;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A destination and a source.
pub type Move = (Operand, Operand);

pub type Moves = SmallVec<[Move; 6]>;

pub fn is_needed(&(to, from): &Move) -> bool {
    to != from && from != Operand::Undefined
}

/// Calls `emit` for each move, in an order that is safe. No two have the same destination.
pub fn sequence(mut moves: Moves, spare: Register, emit: &mut dyn FnMut(Operand, Operand)) {
    /// So few moves are quicker to compare with each other than to index.
    const FEW: usize = 16;

    moves.retain(|it| is_needed(it));
    let is_independent = |it: &Move| moves.iter().all(|other| other.1 != it.0);
    if moves.len() <= FEW && moves.iter().all(is_independent) {
        return moves.into_iter().for_each(|(to, from)| emit(to, from));
    }
    let writers: FxHashMap<Operand, usize> = moves.iter().map(|it| it.0).zip(0..).collect();
    let writer_of = |source: Operand| writers.get(&source).copied();
    // For each move, how many others have yet to read its destination.
    let mut readers = vec![0; moves.len()];
    moves.iter().filter_map(|it| writer_of(it.1)).for_each(|writer| readers[writer] += 1);

    let mut is_done = vec![false; moves.len()];
    for start in 0..moves.len() {
        let mut next = Some(start);
        while let Some(index) = next.filter(|&index| readers[index] == 0 && !is_done[index]) {
            emit(moves[index].0, moves[index].1);
            is_done[index] = true;
            next = writer_of(moves[index].1);
            next.into_iter().for_each(|writer| readers[writer] -= 1);
        }
    }
    for start in 0..moves.len() {
        if is_done[start] {
            continue;
        }
        let (aside, mut index) = (moves[start].0, start);
        emit(Operand::Register(spare), aside);
        while !std::mem::replace(&mut is_done[index], true) {
            let (to, from) = moves[index];
            emit(to, if from == aside { Operand::Register(spare) } else { from });
            index = writer_of(from).expect("the moves that are left form cycles");
        }
    }
}
