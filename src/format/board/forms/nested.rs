//! Nested lists as Python, NumPy, C and others write them, turned into JSON's values.

use serde_json::Value;

const MOST_DEPTH: usize = 8;

/// The lists in `text`. What stands outside all brackets is an assignment or a comment, and is dropped.
pub(super) fn parse(text: &str) -> Option<Value> {
    // The brackets of a declaration such as `int grid[3][5] =` hold no cells.
    let mut rest = text
        .split_once('=')
        .filter(|(before, _)| !before.contains([',', '"', '\'']))
        .map_or(text, |(_, after)| after);
    let mut open: Vec<Vec<Value>> = vec![Vec::new()];
    while let Some(first) = rest.chars().next() {
        let is_inside = open.len() > 1;
        let (length, value) = match first {
            '[' | '{' | '(' if open.len() < MOST_DEPTH => {
                open.push(Vec::new());
                (1, None)
            }
            '[' | '{' | '(' => return None,
            ']' | '}' | ')' => (1, open.pop().map(Value::Array)),
            '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), None),
            '"' | '\'' if is_inside => rest[1..]
                .split_once(first)
                .map(|(quoted, _)| (quoted.len() + 2, Some(quoted.into())))?,
            _ if !is_inside || first.is_whitespace() || first == ',' => (first.len_utf8(), None),
            _ => {
                let word = rest
                    .split(|c: char| c.is_whitespace() || ",[]{}()".contains(c))
                    .next()?;
                // Such as `array(` and `dtype=int8`.
                let is_syntax = rest[word.len()..].starts_with('(')
                    || word.starts_with("dtype=")
                    || word.ends_with('!');
                (
                    word.len(),
                    (!is_syntax).then(|| {
                        if ["None", "null", "nil", "nan", "NaN"].contains(&word) {
                            Value::Null
                        } else {
                            word.into()
                        }
                    }),
                )
            }
        };
        open.last_mut()?.extend(value);
        rest = &rest[length..];
    }
    // A list with nothing in it is a type, as in `int[][]`.
    let top = open.pop().filter(|_| open.is_empty())?;
    Some(
        top.into_iter()
            .filter(|list| list.as_array().is_some_and(|list| !list.is_empty()))
            .collect(),
    )
}
