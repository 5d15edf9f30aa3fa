//! The section that says what cells stand for: entities, texts and wide numbers.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::columns;
use crate::facts::{Cell, Name, Symbols};

/// The forms of a [`Name`].
const PRINTED: u32 = 0;
const NUMBERED: u32 = 1;
const POSITION: u32 = 2;
const TYPED: u32 = 3;

/// An entity's words: its function counted from 1, its name's form, and two that the form explains.
const WIDTH: usize = 4;

#[derive(Serialize, Deserialize)]
pub struct Names<'a> {
    /// As columns.
    #[serde(borrow)]
    entities: Cow<'a, [u8]>,
    /// The texts in the entities' names, end to end.
    spellings: String,
    #[serde(borrow)]
    texts: Vec<&'a str>,
    wide_numbers: Vec<i64>,
}

impl<'a> Names<'a> {
    pub fn of(symbols: &'a Symbols) -> postcard::Result<Self> {
        let (mut words, mut spellings) = (Vec::new(), String::new());
        let mut spell = |text: &str| {
            spellings.push_str(text);
            text.len() as u32
        };
        for (function, name) in symbols.entities() {
            words.push(function.map_or(0, |function| function.bits() + 1));
            words.extend(match name {
                Name::Printed(text) => [PRINTED, 0, spell(text)],
                Name::Numbered(number) => [NUMBERED, 0, number],
                Name::Position { block, position } => {
                    [POSITION, (words.len() / WIDTH) as u32 - block.bits(), position]
                }
                Name::Typed { ty, value } => [TYPED, spell(ty), spell(value)],
            });
        }
        let (texts, wide_numbers) = (symbols.texts().collect(), symbols.wide_numbers().into());
        let entities = columns::encode(&words, words.len() / WIDTH)?.into();
        Ok(Self { entities, spellings, texts, wide_numbers })
    }

    /// `None` if they are not what [`Self::of`] could have made.
    pub fn into_symbols(self) -> Option<Symbols> {
        let (words, _) = columns::decode(&self.entities, &[|_| true; WIDTH], |word| word)?;
        let mut rest = self.spellings.as_str();
        let entities = words.as_chunks::<WIDTH>().0;
        let mut symbols = Symbols::with_room_for(entities.len());
        let mut spelling = |length: u32| {
            let text;
            (text, rest) = rest.split_at_checked(length as usize)?;
            Some(text)
        };
        for (index, &[function, form, first, second]) in entities.iter().enumerate() {
            let name = match form {
                PRINTED => Name::Printed(spelling(second)?),
                NUMBERED => Name::Numbered(second),
                POSITION => {
                    let block = index.checked_sub(first as usize)?;
                    let block = (entities[block][1] != POSITION).then(|| Cell::entity(block))?;
                    Name::Position { block, position: second }
                }
                TYPED => Name::Typed { ty: spelling(first)?, value: spelling(second)? },
                _ => return None,
            };
            let owner = function.checked_sub(1).map(|owner| owner as usize);
            // A function has a printed name that starts with `@`, and is its own owner.
            let is_function = |owner: usize| match name {
                _ if owner != index => {
                    entities[..index].get(owner).is_some_and(|it| it[0] == function)
                }
                Name::Printed(text) => text.starts_with('@'),
                _ => false,
            };
            owner
                .is_none_or(is_function)
                .then(|| symbols.add_entity(owner.map(Cell::entity), name))?;
        }
        self.texts.iter().for_each(|text| _ = symbols.text(text));
        self.wide_numbers.iter().for_each(|&number| _ = symbols.number(number));
        let counts = (symbols.texts().len(), symbols.wide_numbers().len());
        (counts == (self.texts.len(), self.wide_numbers.len())).then_some(symbols)
    }
}
