//! A schedule as a line of text, such as `0x5 tick 1 =2`.

use crate::sim::{Choice, Move, ThreadId};

/// A schedule with more decisions is refused, as a few bytes can claim any number.
const MOST_CHOICES: usize = 100_000_000;

pub(crate) fn spell(schedule: &[Choice]) -> String {
    let word = |run: &[Choice]| {
        let choice = match run[0] {
            Choice::Move(Move::Thread(thread)) => thread.0.to_string(),
            Choice::Move(Move::Tick) => "tick".to_owned(),
            Choice::Number(number) => format!("={number}"),
        };
        if run.len() == 1 { choice } else { format!("{choice}x{}", run.len()) }
    };
    schedule.chunk_by(|one, next| one == next).map(word).collect::<Vec<_>>().join(" ")
}

/// The error is the first word that is no decision.
pub(crate) fn read(words: &str) -> Result<Vec<Choice>, String> {
    let mut schedule = Vec::new();
    for word in words.split_whitespace() {
        let (choice, times) = word.split_once('x').unwrap_or((word, "1"));
        let choice = match choice.strip_prefix('=') {
            _ if choice == "tick" => Some(Choice::Move(Move::Tick)),
            Some(number) => number.parse().ok().map(Choice::Number),
            None => choice.parse().ok().map(|thread| Choice::Move(Move::Thread(ThreadId(thread)))),
        };
        let times =
            times.parse::<usize>().ok().filter(|&times| times <= MOST_CHOICES - schedule.len());
        let (choice, times) = choice.zip(times).ok_or_else(|| word.to_owned())?;
        schedule.extend(std::iter::repeat_n(choice, times));
    }
    Ok(schedule)
}
