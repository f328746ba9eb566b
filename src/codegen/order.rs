//! Orders blocks so that the likely path falls through.
//!
//! A block is ready once the blocks that lead forward to it are placed. The next one is the ready
//! block in the deepest loop that became ready last, which keeps loops whole and follows a branch
//! to its likelier target. Cold blocks come after all the others.

use super::code::{Code, Label};
use cranelift_entity::SecondaryMap;

pub fn order_for_speed(code: &mut Code) {
    let ranks = code.ranks();
    let hot_successors = |from: Label| {
        let is_hot_and_later = |&to: &Label| ranks[to] > ranks[from] && !code[to].heat.is_cold;
        code[from].successors.iter().copied().filter(is_hot_and_later).collect::<Vec<_>>()
    };
    let mut waiting_for: SecondaryMap<Label, u32> = SecondaryMap::new();
    for &from in code.flow.iter().filter(|&&from| !code[from].heat.is_cold) {
        hot_successors(from).into_iter().for_each(|to| waiting_for[to] += 1);
    }

    let mut is_placed: SecondaryMap<Label, bool> = SecondaryMap::new();
    let mut layout = Vec::with_capacity(code.flow.len());
    let mut ready_by_depth = vec![vec![code.entry()]];
    while let Some(deepest) = ready_by_depth.last_mut() {
        let Some(label) = deepest.pop() else {
            ready_by_depth.pop();
            continue;
        };
        layout.push(label);
        is_placed[label] = true;
        let mut successors = hot_successors(label);
        if let [first, second] = *successors
            && code[second].heat.frequency > code[first].heat.frequency
        {
            successors.swap(0, 1);
        }
        for &next in successors.iter().rev() {
            waiting_for[next] -= 1;
            if waiting_for[next] == 0 {
                let depth = code[next].heat.loop_depth as usize;
                ready_by_depth.resize(ready_by_depth.len().max(depth + 1), Vec::new());
                ready_by_depth[depth].push(next);
            }
        }
    }

    // Each cold block takes along those that only it leads to, so that a call returns into its sequel.
    for &start in &code.flow {
        let mut next = Some(start).filter(|&start| !is_placed[start]);
        while let Some(label) = next {
            layout.push(label);
            is_placed[label] = true;
            let is_sequel = |&to: &Label| !is_placed[to] && code[to].predecessors.len() == 1;
            next = code[label].successors.iter().copied().find(is_sequel);
        }
    }
    code.layout = layout;
}
