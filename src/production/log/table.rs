//! The tables of a log, of which a workbook may have several, and their rows put together by call.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use base::Result;
use format::sheet::{DateOrder, Row, Sheet, Worksheet, date_order_shown, parse_moment};

use super::columns::{Columns, Entry};
use super::names;
use super::shape::{Shape, Survey};

/// More calls than a centre has in progress at once.
const MOST_OPEN_CALLS: usize = 50_000;

pub(crate) struct Table {
    pub(crate) worksheet: Worksheet,
    pub(super) columns: Columns,
}

impl Table {
    /// At least one item. A worksheet is passed over only if it has no words, or is named as notes and is no log.
    pub(crate) fn all(path: &Path) -> Result<Vec<Result<Self>>> {
        let (mut tables, mut passed_over) = (Vec::new(), None);
        for worksheet in Worksheet::all(path, &names::all())? {
            let survey = Survey::of(&worksheet)?;
            let shape = survey.shape();
            let has_replies = !matches!(shape, Err(_) | Ok(Shape::Exchange { bot: None, .. }));
            let is_notes = worksheet.name.as_deref().is_some_and(names::is_notes);
            let is_aside = worksheet.is_hidden && shape.is_err() || !has_replies && (is_notes || !survey.has_words());
            let table = shape.and_then(|shape| Self::of(worksheet, shape, path));
            if !is_aside {
                tables.push(table);
            } else if !matches!(passed_over, Some(Ok(_))) {
                passed_over = Some(table);
            }
        }
        Ok(if tables.is_empty() { Vec::from_iter(passed_over) } else { tables })
    }

    fn of(worksheet: Worksheet, shape: Shape, path: &Path) -> Result<Self> {
        let sheet = worksheet.open()?;
        if worksheet.is_hidden {
            return Err(sheet.error("this worksheet is hidden, and was not read; show it, or delete it"));
        }
        Ok(Self { columns: Columns::find(&sheet, shape, path)?, worksheet })
    }

    /// Whether its rows say which call they are of.
    pub(crate) fn has_calls(&self) -> bool {
        self.columns.call.is_some() || matches!(self.columns.shape, Shape::Call { .. })
    }
}

/// What a reader needs of a log.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Wanted {
    /// A date or another detail that cannot be read is then no error.
    Words,
    /// Without an order, that of day and month is taken from any date in the table that proves it.
    Details(Option<DateOrder>),
}

/// A call's id and rows, in the order spoken.
pub(crate) type Rows = (String, Vec<Entry>);

/// Gives each call once its last row has been read, so the rows of several calls may be mixed. What cannot be read is
/// an error in its place, and the rest goes on.
pub(crate) struct Calls {
    pub(crate) count: usize,
    columns: Columns,
    /// `None` once it has ended.
    sheet: Option<Sheet>,
    dates: Option<DateOrder>,
    wants_details: bool,
    /// By a hash of the call's id, which keeps this to a few bytes a call.
    last_lines: HashMap<u64, usize>,
    hasher: RandomState,
    open: HashMap<String, Vec<Entry>>,
    ready: VecDeque<Result<Rows>>,
}

impl Calls {
    pub(crate) fn of(table: &Table, wanted: Wanted) -> Result<Self> {
        let (columns, hasher, mut last_lines) = (table.columns.clone(), RandomState::new(), HashMap::new());
        let (mut dates, wants_details) =
            if let Wanted::Details(dates) = wanted { (dates, true) } else { (None, false) };
        let (mut unnamed, mut ambiguous) = (0, None);
        for row in table.worksheet.open()?.flatten() {
            match id(&columns, &row) {
                Some(id) => drop(last_lines.insert(hasher.hash_one(id), row.line)),
                None => unnamed += 1,
            }
            let Some(typed) = dates.is_none().then(|| columns.moment(&row)).flatten() else { continue };
            dates = date_order_shown(&typed);
            if ambiguous.is_none() && parse_moment(&typed, Some(DateOrder::DayFirst)).is_ok() {
                ambiguous = parse_moment(&typed, None).err().map(|cause| row.error(cause));
            }
        }
        if let Some(error) = ambiguous.filter(|_| dates.is_none() && wants_details) {
            return Err(error);
        }
        Ok(Self {
            count: last_lines.len() + unnamed,
            columns,
            sheet: Some(table.worksheet.open()?),
            dates: dates.or(Some(DateOrder::DayFirst)),
            wants_details,
            last_lines,
            hasher,
            open: HashMap::new(),
            ready: VecDeque::new(),
        })
    }

    fn take(&mut self, row: &Row) {
        let mut unread = Vec::new();
        let details = self.columns.details(row, self.dates, &mut unread);
        unread.retain(|_| self.wants_details);
        let entry =
            Entry { said: self.columns.said(row).map_err(|error| unread.push(error)).unwrap_or_default(), ..details };
        self.ready.extend(unread.into_iter().map(Err));
        let Some(id) = id(&self.columns, row) else {
            if self.columns.call.is_none() || matches!(self.columns.shape, Shape::Call { .. }) {
                self.ready.push_back(Ok((format!("line-{}", row.line), vec![entry])));
            } else if !entry.said.is_empty() {
                self.ready.push_back(Err(row.error("this row does not say which call it belongs to")));
            }
            return;
        };
        self.open.entry(id.into()).or_default().push(entry);
        if self.last_lines.get(&self.hasher.hash_one(id)).is_none_or(|&last| last <= row.line) {
            let mut entries = self.open.remove(id).unwrap_or_default();
            // With no column for it, the rows may be of many calls, whose turns must not be mixed.
            if self.columns.call.is_some() {
                put_in_order(&mut entries);
            }
            self.ready.push_back(Ok((id.into(), entries)));
        } else if self.open.len() > MOST_OPEN_CALLS {
            let advice = "the rest was not read; sort the log by call";
            self.ready
                .push_back(Err(row.error(format!("over {MOST_OPEN_CALLS} calls are unfinished here, and {advice}"))));
            self.sheet = None;
        }
    }
}

impl Iterator for Calls {
    type Item = Result<Rows>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.sheet.as_mut()?.next() {
                Some(Ok(row)) => self.take(&row),
                Some(Err(error)) => return Some(Err(error)),
                None => {
                    let sheet = self.sheet.take().filter(|_| !self.open.is_empty());
                    return sheet.map(|sheet| Err(sheet.error("it changed while it was read")));
                }
            }
        }
        self.ready.pop_front()
    }
}

/// Utterances with no column for their call are all of one.
fn id<'a>(columns: &Columns, row: &'a Row) -> Option<&'a str> {
    let is_one_call = columns.call.is_none() && matches!(columns.shape, Shape::Utterance { .. });
    row.text(columns.call).or(is_one_call.then_some("all"))
}

/// By number or by time, whichever more rows have. A row with neither stays beside its neighbour in the file.
fn put_in_order(entries: &mut Vec<Entry>) {
    let numbers = entries.iter().map(|entry| entry.number);
    let times = entries.iter().map(|entry| entry.at.map(|at| at.and_utc().timestamp_millis() as f64));
    let is_dated_alike = entries.iter().all(|entry| entry.at == entries[0].at);
    let by_number = is_dated_alike || numbers.clone().flatten().count() >= times.clone().flatten().count();
    let mut keys: Vec<Option<f64>> = if by_number { numbers.collect() } else { times.collect() };
    // Exports often put the newest row first. Rows of one turn number are in the order spoken even then.
    let is_reversed = keys.iter().flatten().next() > keys.iter().flatten().next_back();
    if is_reversed && (!by_number || keys.contains(&None)) {
        keys.reverse();
        entries.reverse();
    }
    let mut last = f64::MIN;
    let keys = keys.into_iter().map(|key| {
        last = key.unwrap_or(last);
        last
    });
    let mut keyed: Vec<(f64, Entry)> = keys.zip(entries.drain(..)).collect();
    keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
    entries.extend(keyed.into_iter().map(|(_, entry)| entry));
}
