//! What C programmers mean by a name.

const LENGTHS: &str =
    "n l len length size sz count cnt num number nb nr nbytes bytes nmemb nelem nelems nitems argc used";
const ROWS: &str = "rows row nrows height h m r v vertices";
const COLUMNS: &str = "cols col columns ncols width w c dim dims";
const CAPACITIES: &str = "cap capacity alloc allocated reserved max limit";
const POSITIONS: &str = "i j k l r p q m lo hi low high lower upper left right mid middle start begin end first last \
    from to index idx pos position offset top front rear head tail cursor";
const OUTPUTS: &str = "out output dst dest destination result res buf buffer";
const BUFFERS: &str = "data buf buffer bytes ptr str string chars text contents items elements";
const BACK_LINKS: &str = "prev previous pred back parent par up father";
const LAST_LINKS: &str = "tail last rear back end";

/// The words of `numsSize`, `nums_size` or `len2`, in lower case.
pub(super) fn words(name: &str) -> Vec<String> {
    let (characters, mut words) = (name.chars().collect::<Vec<_>>(), vec![String::new()]);
    for (index, &character) in characters.iter().enumerate() {
        let before = index.checked_sub(1).map_or('_', |index| characters[index]);
        let ends_capitals = characters.get(index + 1).is_some_and(|after| after.is_lowercase());
        if character == '_'
            || character.is_uppercase() && (!before.is_uppercase() || ends_capitals)
            || character.is_numeric() != before.is_numeric()
        {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| character != '_') {
            word.extend(character.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn has_word(list: &str, name: &str) -> bool {
    words(name).iter().any(|word| is_among(list, word))
}

/// If the name is that of a length, what it is the length of: `nums` for `numsSize`, and nothing for `n`.
pub(crate) fn measured(name: &str) -> Option<String> {
    let words = words(name);
    let is_measure = |word: &String| is_among(LENGTHS, word) || is_among(CAPACITIES, word);
    if words.iter().any(is_measure) && !words.iter().any(|word| word == "index" || word == "idx") {
        return Some(words.into_iter().filter(|word| !is_measure(word) && word != "of").collect());
    }
    let [word] = &words[..] else { return None };
    ["length", "len", "size", "count"].iter().find_map(|end| word.strip_suffix(end)).map(String::from)
}

/// `len` measures `data`, but `len_key` and `n2` measure only `key` and `text2`.
pub(crate) fn names_length_of(length: &str, array: &str) -> bool {
    let (whole, words) = (words(array).concat(), words(array));
    let is_it = |stem: &str| {
        !stem.is_empty()
            && (whole.trim_end_matches('s') == stem.trim_end_matches('s')
                || words.last().is_some_and(|last| last == stem))
    };
    match measured(length) {
        Some(stem) => is_it(&stem),
        None => length.strip_prefix('n').is_some_and(|rest| rest.len() > 1 && is_it(rest)),
    }
}

/// It says so without naming what it measures, as `size` and `num_items` do, and `item_size` does not.
pub(super) fn is_general_length(name: &str) -> bool {
    let is_plain = |stem: String| stem.is_empty() || is_among(BUFFERS, &stem) || stem.starts_with("arr");
    measured(name).is_some_and(is_plain) || is_count(name)
}

pub(super) fn is_count(name: &str) -> bool {
    has_word("n num number count cnt nb nr len length used", name)
}

pub(super) fn counts_rows(name: &str) -> bool {
    is_among(ROWS, &name.to_lowercase()) || has_word("rows", name)
}

pub(super) fn counts_columns(name: &str) -> bool {
    is_among(COLUMNS, &name.to_lowercase()) || has_word("cols columns col column", name)
}

pub(super) fn is_capacity(name: &str) -> bool {
    has_word(CAPACITIES, name)
        && (measured(name).is_some_and(|stem| stem.is_empty()) || !has_word("max limit", name))
}

pub(super) fn is_position(name: &str) -> bool {
    has_word(POSITIONS, name)
}

pub(super) fn is_output(name: &str) -> bool {
    has_word(OUTPUTS, name)
}

pub(super) fn is_buffer(name: &str) -> bool {
    has_word(BUFFERS, name)
}

pub(super) fn is_back_link(name: &str) -> bool {
    has_word(BACK_LINKS, name)
}

pub(super) fn is_last_link(name: &str) -> bool {
    has_word(LAST_LINKS, name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_names_its_array_in_any_style() {
        for (length, array) in [("numsSize", "nums"), ("ASize", "A"), ("len_key", "key"), ("keylen", "key")] {
            assert!(names_length_of(length, array), "{length}");
            assert!(!names_length_of(length, "other"), "{length}");
        }
        assert!(names_length_of("n2", "text2") && !names_length_of("n2", "text1"));
        assert!(names_length_of("nitems_total", "total") && names_length_of("item_count", "items"));
        assert!(is_general_length("size") && !is_general_length("item_size") && !is_general_length("target"));
    }
}
