//! Parses the rows of one file of facts, laid out as its `.input` says.

use super::EMPTY_ROW;
use super::record::read_record;
use crate::error::{Error, Result};
use crate::facts::{Cell, Symbols, Table};
use crate::lang::{Column, Kind, Program, Relation};

pub struct TableText<'r> {
    relation: &'r Relation,
    file_name: String,
    rows: Rows,
}

enum Rows {
    Lines(String),
    Quoted(Vec<csv::StringRecord>),
}

impl<'r> TableText<'r> {
    pub fn new(relation: &'r Relation, file_name: String, text: String) -> Result<Self> {
        let rows = if relation.input_file.is_quoted {
            let mut reader = csv::ReaderBuilder::new();
            let delimiter = relation.input_file.delimiter().as_bytes()[0];
            reader.delimiter(delimiter).has_headers(false).flexible(true);
            let records = reader.from_reader(text.as_bytes()).into_records();
            let fault = |error: csv::Error| Error::input(error.to_string()).about(&file_name);
            Rows::Quoted(records.collect::<Result<_, _>>().map_err(fault)?)
        } else {
            Rows::Lines(text)
        };
        Ok(Self { relation, file_name, rows })
    }

    /// Calls `visit` with each row's line and fields.
    fn for_each_row<'a>(
        &'a self,
        mut visit: impl FnMut(u64, &[&'a str]) -> Result<()>,
    ) -> Result<()> {
        let Relation { columns, input_file, .. } = self.relation;
        let (delimiter, mut fields) = (input_file.delimiter(), Vec::new());
        let has_records = columns.iter().any(|column| matches!(column.kind, Kind::Record(_)));
        match &self.rows {
            Rows::Quoted(records) => records.iter().try_for_each(|record| {
                visit(record.position().map_or(0, csv::Position::line), &Vec::from_iter(record))
            }),
            Rows::Lines(text) => (1..).zip(text.lines()).try_for_each(|(number, line)| {
                fields.clear();
                match delimiter {
                    "\t" => fields.extend(line.split('\t')),
                    _ if has_records && delimiter.contains(',') => {
                        split_outside_records(line, delimiter, &mut fields)
                    }
                    _ => fields.extend(line.split(delimiter)),
                }
                visit(number, &fields)
            }),
        }
    }

    /// `symbol` gives the cell for a field that is neither a number nor a record.
    pub fn parse<'a>(
        &'a self,
        program: &Program,
        symbols: &mut Symbols,
        mut symbol: impl FnMut(&'a str, Kind, &mut Symbols) -> Cell,
    ) -> Result<Table> {
        let Relation { columns, input_file: file, .. } = self.relation;
        let places = if file.columns.is_empty() {
            (0..columns.len()).collect()
        } else {
            file.columns.clone()
        };
        let expected = places.iter().max().map_or(0, |last| last.saturating_add(1));
        // As in Soufflé, a blank line is a row where it can be one of blank symbols, even the last.
        let takes_blanks = columns.iter().all(|column| column.kind == Kind::Symbol);
        let (mut table, mut row, mut awaits_header) =
            (Table::new(columns.len()), Vec::new(), file.has_header);
        self.for_each_row(|line, fields| {
            let is_blank = |fields: &[&str]| fields.iter().all(|field| field.trim().is_empty());
            let is_skipped =
                is_blank(fields) && (awaits_header || !takes_blanks || fields.len() != expected);
            if is_skipped || std::mem::take(&mut awaits_header) {
                return Ok(());
            }
            let fault =
                |cause: String| Error::input(cause).about(format!("{}:{line}", self.file_name));
            let used =
                if columns.is_empty() && fields[0].trim() == EMPTY_ROW { 1 } else { expected };
            if fields.len() < used || file.columns.is_empty() && !is_blank(&fields[used..]) {
                let between = if file.delimiter() == "\t" {
                    "tabs".into()
                } else {
                    format!("`{}`", file.delimiter())
                };
                return Err(fault(format!(
                    "expected {expected} columns between {between}, found {}",
                    fields.len()
                )));
            }
            row.clear();
            for (Column { name, kind, type_name, .. }, field) in
                columns.iter().zip(places.iter().map(|&it| fields[it]))
            {
                let cell = match *kind {
                    Kind::Number => field.trim().parse().ok().map(|number| symbols.number(number)),
                    Kind::Record(of) => read_record(field, of, program, symbols),
                    kind => Some(symbol(field, kind, symbols)),
                };
                row.push(cell.ok_or_else(|| {
                    let wanted = if *kind == Kind::Number { "64-bit number" } else { type_name };
                    fault(format!("`{name}` must be a {wanted}, not `{field}`"))
                })?);
            }
            table.push(&row);
            Ok(())
        })?;
        Ok(table)
    }
}

fn split_outside_records<'a>(line: &'a str, delimiter: &str, fields: &mut Vec<&'a str>) {
    let (mut start, mut depth) = (0, 0usize);
    for (at, character) in line.char_indices() {
        match character {
            _ if depth == 0 && at >= start && line[at..].starts_with(delimiter) => {
                fields.push(&line[start..at]);
                start = at + delimiter.len();
            }
            '[' | '(' => depth += 1,
            ']' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    fields.push(&line[start..]);
}
