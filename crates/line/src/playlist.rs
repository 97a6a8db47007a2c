//! The clips that wait to go out on a line, and where each one went.

use std::collections::VecDeque;

use audio::{Rate, Span};

/// Counts samples as they leave, to tell the stretch of the caller track that each clip took.
pub(crate) struct Playlist {
    rate: Rate,
    /// Samples still to leave, for each clip.
    remaining: VecDeque<usize>,
    position: usize,
    started: Option<usize>,
}

impl Playlist {
    pub(crate) fn new(rate: Rate) -> Self {
        Self { rate, remaining: VecDeque::new(), position: 0, started: None }
    }

    pub(crate) fn add(&mut self, length: usize) {
        self.remaining.push_back(length);
    }

    /// Samples that have left, silence included.
    pub(crate) fn position(&self) -> usize {
        self.position
    }

    pub(crate) fn is_within_clip(&self) -> bool {
        self.started.is_some()
    }

    /// One sample has left, of a clip or of idle silence. Gives the clip's span if that was its last.
    pub(crate) fn advance(&mut self, of_clip: bool) -> Option<Span> {
        if of_clip {
            return self.advance_by(1).pop();
        }
        self.position += 1;
        None
    }

    /// `count` samples have left: those of any clips, and then silence. Gives the spans of the clips that ended.
    pub(crate) fn advance_by(&mut self, count: usize) -> Vec<Span> {
        let (end, mut finished) = (self.position + count, Vec::new());
        while let Some(remaining) = self.remaining.front_mut().filter(|_| self.position < end) {
            let start = *self.started.get_or_insert(self.position);
            let taken = (*remaining).min(end - self.position);
            (*remaining, self.position) = (*remaining - taken, self.position + taken);
            if *remaining == 0 {
                self.remaining.pop_front();
                self.started = None;
                finished.push(self.rate.span_of(start..self.position));
            }
        }
        self.position = end;
        finished
    }

    /// Forgets every clip. Gives the span of the one that was cut short.
    pub(crate) fn cancel(&mut self) -> Option<Span> {
        self.remaining.clear();
        self.started.take().map(|start| self.rate.span_of(start..self.position))
    }
}
