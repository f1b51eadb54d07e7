//! `steward chat`, and the prompt that it shares with the demo.

use std::io::{BufRead, Read, Write};

use anyhow::Result;

use super::process;
use crate::agent::{Reply, Utterance};
use crate::app::settings::Settings;
use crate::base::text::printable;

/// In bytes. The rest of a longer line is skipped; the core refuses a sentence of this length anyway.
const LONGEST_LINE: u64 = 8_192;

#[derive(Clone, clap::Args)]
pub struct Options {
    /// Say this and end, instead of reading sentences from standard input
    sentence: Vec<String>,
    /// Show how each sentence was read
    #[arg(long)]
    explain: bool,
    /// The language spoken [default: the home's]
    #[arg(long, value_name = "CODE")]
    pub language: Option<String>,
    /// Where it is said: the id of an area, such as `kitchen`, or of a voice satellite's device
    #[arg(long, value_name = "ID")]
    pub device: Option<String>,
}

/// Answers each sentence until the input ends.
pub fn converse(options: &Options, mut answer: impl FnMut(Utterance) -> Result<Reply>) -> Result<()> {
    let (mut input, mut out) = (std::io::stdin().lock(), std::io::stdout());
    let conversation = format!("chat {}-{}", std::process::id(), crate::app::now().millis());
    let mut turn = |text: &str, out: &mut std::io::Stdout| -> Result<()> {
        let (language, device) = (options.language.clone().unwrap_or_default(), options.device.clone());
        let reply = answer(Utterance {
            text: text.into(),
            language,
            conversation: conversation.clone(),
            device,
            satellite: None,
        })?;
        for line in reply.reading.iter().filter(|_| options.explain) {
            writeln!(out, "  {}", printable(line))?;
        }
        Ok(writeln!(out, "{}", printable(&reply.text))?)
    };
    if !options.sentence.is_empty() {
        return turn(&options.sentence.join(" "), &mut out);
    }
    loop {
        if process::is_interactive() {
            write!(out, "> ")?;
            out.flush()?;
        }
        let mut line = Vec::new();
        if (&mut input).take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let line = String::from_utf8_lossy(&line);
        let sentence = line.trim_start_matches('\u{feff}').trim();
        if !sentence.is_empty() {
            if !process::is_interactive() {
                writeln!(out, "> {}", printable(sentence))?;
            }
            turn(sentence, &mut out)?;
        }
    }
}

pub fn run(options: &Options, settings: &Settings) -> Result<()> {
    let address = process::reachable(settings.wyoming.listen);
    converse(options, |utterance| process::block_on(crate::adapters::wyoming::say(address, &utterance)))
}
