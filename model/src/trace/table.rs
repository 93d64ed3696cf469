//! Laying a [`Trace`] out as text.

use super::{Row, Trace};
use std::fmt::{self, Write};
use unicode_width::UnicodeWidthStr;

const WIDTH: usize = 100;
const GAP: usize = 2;

/// Lanes closer together than this could not be told apart.
const NARROWEST_LANE: usize = 6;

/// The text of an action is wrapped rather than given less room than this.
const NARROWEST_ACTION: usize = 24;

/// Where each thread's text begins. Only one thread acts in a row, so lanes may overlap.
struct Layout {
    number_width: usize,
    /// By thread. `None` if there is no room for lanes, and each row names its thread instead.
    lanes: Option<Vec<usize>>,
    /// The threads that have a row.
    shown: Vec<usize>,
    name_width: usize,
    pool_column: usize,
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layout = Layout::of(self);
        let mut header = Line::numbered("#", &layout);
        match &layout.lanes {
            Some(lanes) => layout
                .shown
                .iter()
                .for_each(|&thread| header.put(lanes[thread], &self.threads[thread])),
            None => header.put(layout.start(), "thread"),
        }
        header.put(layout.pool_column, "pool");
        writeln!(f, "{}", header.0)?;

        for (place, row) in self.rows.iter().enumerate() {
            if self.cycle_start == Some(place) {
                writeln!(f, "{:1$}-- the rest repeats for ever --", "", layout.start())?;
            }
            self.write_row(f, place + 1, row, &layout)?;
        }
        if self.cycle_start == Some(self.rows.len()) {
            writeln!(
                f,
                "{:1$}-- from here inner steps repeat for ever; -v shows them --",
                "",
                layout.start()
            )?;
        }
        if self.truncated {
            writeln!(f, "{:1$}-- the run goes on --", "", layout.start())?;
        }
        Ok(())
    }
}

impl Trace {
    fn write_row(
        &self,
        f: &mut fmt::Formatter<'_>,
        number: usize,
        row: &Row,
        layout: &Layout,
    ) -> fmt::Result {
        let mut line = Line::numbered(&number.to_string(), layout);
        let column = match (&layout.lanes, row.thread) {
            (Some(lanes), Some(thread)) => lanes[thread],
            (None, Some(thread)) => {
                line.put(layout.start(), &self.threads[thread]);
                layout.start() + layout.name_width + GAP
            }
            (_, None) => layout.start(),
        };
        let room = layout.pool_column.saturating_sub(column + GAP).max(NARROWEST_ACTION);
        let mut pieces =
            textwrap::wrap(&row.action, textwrap::Options::new(room).subsequent_indent("    "))
                .into_iter();
        line.put(column, &pieces.next().unwrap_or_default());
        line.put(layout.pool_column, &row.pool);
        writeln!(f, "{}", line.0)?;
        pieces.try_for_each(|piece| writeln!(f, "{:column$}{piece}", ""))
    }
}

impl Layout {
    fn of(trace: &Trace) -> Self {
        let mut widths = vec![None; trace.threads.len()];
        for row in &trace.rows {
            if let Some(thread) = row.thread {
                widths[thread] = widths[thread].max(Some(row.action.width()));
            }
        }
        let shown: Vec<_> = (0..widths.len()).filter(|&thread| widths[thread].is_some()).collect();
        let name = |thread: usize| trace.threads[thread].width();
        let width = |thread: usize| widths[thread].unwrap_or(0).max(name(thread));
        let pool_width =
            trace.rows.iter().map(|row| row.pool.width()).fold("pool".len(), usize::max);
        let last_column = WIDTH.saturating_sub(pool_width);
        let mut layout = Self {
            number_width: trace.rows.len().to_string().len() + GAP,
            lanes: None,
            name_width: shown.iter().map(|&thread| name(thread)).fold("thread".len(), usize::max),
            shown,
            pool_column: 0,
        };

        let widest = layout.shown.iter().map(|&thread| width(thread)).max().unwrap_or(0);
        for most in (NARROWEST_LANE..=WIDTH).rev() {
            let (mut lanes, mut column, mut end) =
                (vec![0; widths.len()], layout.start(), layout.start());
            for &thread in &layout.shown {
                lanes[thread] = column;
                end = end.max(column + width(thread) + GAP);
                column += width(thread).min(most).max(name(thread)) + GAP;
            }
            if end <= last_column {
                (layout.lanes, layout.pool_column) = (Some(lanes), end);
                return layout;
            }
        }
        layout.pool_column = last_column.min(layout.start() + layout.name_width + widest + 2 * GAP);
        layout
    }

    fn start(&self) -> usize {
        self.number_width + GAP
    }
}

struct Line(String);

impl Line {
    fn numbered(number: &str, layout: &Layout) -> Self {
        Self(format!("{number:>0$}", layout.number_width))
    }

    fn put(&mut self, column: usize, text: &str) {
        if !text.is_empty() {
            let padding = column.saturating_sub(self.0.width()).max(1);
            let _ = write!(self.0, "{:padding$}{text}", "");
        }
    }
}
