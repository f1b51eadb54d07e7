//! `steward train`: trains each language's intent classifier, and measures it on held-out templates.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::app::packs;
use crate::app::settings::Settings;
use crate::base::language::{Packs, learn};

#[derive(clap::Args)]
pub struct Options {
    /// Where to write the models [default: `models` in the data folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only this language [default: all]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
}

pub fn run(options: &Options, settings: &Settings) -> Result<()> {
    let folder = options.out.clone().unwrap_or_else(|| packs::models_dir(settings));
    let (sources, mut out) = (Packs::new(packs::sources(settings)?)?, std::io::stdout());
    let codes: Vec<_> = options.language.as_deref().map_or_else(|| sources.codes().collect(), |code| vec![code]);
    let all = codes.into_iter().map(|code| sources.load(code)).collect::<Result<Vec<_>>>()?;
    let mut rows = String::new();
    for (index, pack) in all.iter().enumerate() {
        let code = pack.code();
        eprintln!(
            "[{}/{}] {code}: fitting one model to ship, and one without the held-out templates",
            index + 1,
            all.len()
        );
        let (model, measures) = std::thread::scope(|scope| {
            let measuring = scope.spawn(|| learn::evaluate(pack));
            (learn::train(pack), measuring.join().expect("measuring doesn't panic"))
        });
        eprintln!("      wrote {}", packs::save(&model?, pack, &folder)?.display());
        for learn::Measures { domain, sentences, accuracy, precision, recall, f_score, by_skill } in measures? {
            rows += &format!(
                "{code:8}  {domain:10}  {sentences:9}  {accuracy:8.3}  {precision:9.3}  {recall:6.3}  {f_score:7.3}  {by_skill:8.3}\n"
            );
        }
    }
    Ok(write!(
        out,
        "On held-out templates:\nLanguage  Domain      Sentences  Accuracy  Precision  Recall  F-score  By skill\n{rows}An intent with fewer than four templates has none to hold out, and is not measured.\n"
    )?)
}
