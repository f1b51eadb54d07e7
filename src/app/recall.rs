//! Answers a question about the past from the recorder and from Steward's own history.

use anyhow::Result;

use super::ports::HomeConnection;
use super::store_writer::StoreWriter;
use crate::base::units::{Time, seconds};
use crate::decisions::past::{About, Actor, Recall, Recalled, SEARCHED, last_change};

/// A change within this time of one of Steward's own commands is that command's doing.
const NEAR: std::time::Duration = seconds(20);

pub async fn recall(recall: &Recall, home: &dyn HomeConnection, store: &StoreWriter, now: Time) -> Result<Recalled> {
    let (asked, about) = match recall {
        Recall::Energy(from, to) => {
            return Ok(home.imported(*from, *to).await?.map_or(Recalled::Nothing, Recalled::Energy));
        }
        Recall::Change(asked, about) => (asked, about),
    };
    for span in SEARCHED {
        let mut changes = Vec::new();
        for (id, wanted) in asked {
            let states = home.states_since(id, now - span).await?;
            changes.extend(last_change(&states, wanted).map(|(at, setting)| (*at, id.clone(), setting.clone())));
        }
        let Some((at, entity, setting)) = changes.into_iter().max_by_key(|change| change.0) else { continue };
        let mut by = None;
        if *about == About::Who {
            // Steward's token is a person's, so the logbook would name that person for what Steward did.
            let (id, wanted) = (entity.clone(), setting.clone());
            let commands = store.ask(move |store| store.commands(&id, at - NEAR, at + NEAR)).await.unwrap_or_default();
            let own = commands.into_iter().find(|(_, sent)| sent.as_ref().is_none_or(|sent| wanted.fulfils(sent)));
            by = match own {
                Some((cause, _)) => Some(Actor::Steward(cause)),
                None => home.who_changed(&entity, at).await?,
            };
        }
        return Ok(Recalled::Change { entity, at, setting: setting.into(), by });
    }
    Ok(Recalled::Nothing)
}
