//! Words in names that show what an entity is for, from `domains/clues.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Clues {
    pub outdoors: Vec<String>,
    pub meter: Vec<String>,
    pub not_meter: Vec<String>,
    pub indicator: Vec<String>,
    pub purifier: Vec<String>,
    pub not_room: Vec<String>,
    pub not_draw: Vec<String>,
    fan_speeds: Vec<Vec<String>>,
}

pub static CLUES: LazyLock<Clues> =
    LazyLock::new(|| toml::from_str(include_str!("../../../domains/clues.toml")).expect("the shipped clues parse"));

fn spaced(name: &str) -> String {
    let name = name.to_lowercase();
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Whether one of the clues stands in one of the names, as whole words.
pub fn hints(names: &[&str], clues: &[String]) -> bool {
    let text = format!(" {} ", spaced(&names.join(" ")));
    let whole = |clue: &String| {
        text.match_indices(clue.as_str())
            .any(|(at, _)| text[..at].ends_with(' ') && text[at + clue.len()..].starts_with(' '))
    };
    clues.iter().any(whole)
}

/// The fan modes that are speeds, slowest first. `auto` and the like are left out.
pub fn fan_speeds(modes: &[String]) -> Vec<&String> {
    let rank = |mode: &str| {
        let name = spaced(mode);
        // Numbered speeds ("3", "level 3") sit between the quiet modes and the boosts.
        let numbered = || name.trim_matches(|c: char| !c.is_ascii_digit()).parse::<u32>().ok().map(|n| (4, n));
        CLUES.fan_speeds.iter().position(|row| row.contains(&name)).map(|row| (row, 0)).or_else(numbered)
    };
    let mut ranked: Vec<_> = modes.iter().filter_map(|mode| Some((rank(mode)?, mode))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, mode)| mode).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ordered(modes: &str) -> String {
        let modes: Vec<_> = modes.split(',').map(String::from).collect();
        fan_speeds(&modes).into_iter().cloned().collect::<Vec<_>>().join(",")
    }

    #[test]
    fn fan_speeds_are_ordered_by_meaning() {
        assert_eq!(ordered("High,auto,Medium_Low,turbo,low,diffuse"), "low,Medium_Low,High,turbo");
        assert_eq!(ordered("level 10,level 2,Auto,Quiet,powerful"), "Quiet,level 2,level 10,powerful");
    }

    #[test]
    fn a_clue_is_a_whole_word() {
        assert!(hints(&["Grid power"], &CLUES.meter));
        assert!(!hints(&["Greenhouse power"], &CLUES.meter));
    }
}
