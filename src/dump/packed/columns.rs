//! Rows of 32-bit words: their number, and then column after column. Each word is stored as its
//! difference from the one above, which in sorted rows about densely numbered entities mostly takes one byte.

use serde::Deserialize;

/// `words` holds `rows` rows, end to end.
pub fn encode(words: &[u32], rows: usize) -> postcard::Result<Vec<u8>> {
    let (width, mut bytes) = (words.len() / rows.max(1), postcard::to_stdvec(&rows)?);
    for column in 0..width {
        let mut above = 0u32;
        for &word in words[column..].iter().step_by(width) {
            bytes = postcard::to_extend(&word.wrapping_sub(above).cast_signed(), bytes)?;
            above = word;
        }
    }
    Ok(bytes)
}

/// The words again, and the number of rows. There is a test for each column's words.
pub fn decode<Word: Copy + Default>(
    bytes: &[u8],
    tests: &[impl Fn(Word) -> bool],
    word_of: impl Fn(u32) -> Word,
) -> Option<(Vec<Word>, usize)> {
    let mut decoder = postcard::Deserializer::from_bytes(bytes);
    let rows = usize::deserialize(&mut decoder).ok().filter(|&rows| rows <= bytes.len())?;
    let count = rows.checked_mul(tests.len()).filter(|&count| count <= bytes.len())?;
    let (mut words, mut all_pass) = (vec![Word::default(); count], true);
    for (column, passes) in tests.iter().enumerate() {
        let mut bits = 0u32;
        for row in words.chunks_exact_mut(tests.len()) {
            bits = bits.wrapping_add_signed(i32::deserialize(&mut decoder).ok()?);
            row[column] = word_of(bits);
            all_pass &= passes(row[column]);
        }
    }
    (all_pass && decoder.finalize().ok()?.is_empty()).then_some((words, rows))
}
