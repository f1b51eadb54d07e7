//! Follows the feeds over one connection, and tells the core of each change.

use std::cell::RefCell;
use std::convert::Infallible;
use std::time::Duration;

use anyhow::Result;
use foldhash::HashMap;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde_json::json;
use serde_json::value::RawValue;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

use super::assembly::{Assembly, Matches, Readings};
use super::calls::{Answer, Call};
use super::fault::Fault;
use super::reading::Reading;
use super::sources::Sources;
use super::table::Quantity;
use crate::adapters::hass::socket::{Client, rows};
use crate::adapters::hass::states::Row;
use crate::agent::Input;
use crate::app::{Inbox, now};
use crate::base::feeds::{Feed, Feeds};
use crate::base::home::EntityId;
use crate::base::units::{minutes, seconds};

/// How long the feeds are held back for a call's first answer.
const FIRST_ANSWER: Duration = seconds(4);
/// The feeds are made anew this often without any change, since the times that they keep move on.
const REVIEW: Duration = minutes(60);

/// What an entity is read for, and whether it is named.
type Uses = Vec<(Quantity, bool)>;

#[derive(Default)]
struct Known {
    sources: Sources,
    watched: HashMap<EntityId, Uses>,
    /// Entities that are newly watched, and have not been seen yet.
    unseen: Vec<EntityId>,
    readings: Readings,
    /// The core has the states, so feeds may be sent.
    has_states: bool,
    /// The feeds that the core has had since it last got the states.
    sent: Option<Feeds>,
}

impl Known {
    /// Returns whether a reading has changed.
    fn note(&mut self, id: &EntityId, row: Option<&Row>) -> bool {
        let Some(uses) = self.watched.get(id) else { return false };
        self.unseen.retain(|unseen| unseen != id);
        let mut has_changed = false;
        for &(quantity, is_named) in uses {
            let reading =
                row.map_or(Reading::failed(Fault::Missing), |row| Reading::of(quantity, row, &self.sources.zone));
            let key = (quantity, id.clone());
            if !is_named && reading.periods.is_err() {
                has_changed |= self.readings.remove(&key).is_some();
            } else if self.readings.get(&key) != Some(&reading) {
                self.readings.insert(key, reading);
                has_changed = true;
            }
        }
        has_changed
    }
}

/// The calls made so far, and when each is due again.
#[derive(Default)]
struct Schedule {
    answers: Vec<(Call, Answer)>,
    /// In the order of `answers`. `None` while the call is under way.
    due: Vec<Option<Instant>>,
}

impl Schedule {
    fn index(&mut self, call: &Call, now: Instant) -> usize {
        self.answers.iter().position(|(own, _)| own == call).unwrap_or_else(|| {
            self.answers.push((call.clone(), Answer::default()));
            self.due.push(Some(now));
            self.due.len() - 1
        })
    }

    fn is_unanswered(&self, index: usize) -> bool {
        let (_, answer) = &self.answers[index];
        answer.lists.is_none() && answer.fault.is_none()
    }
}

#[derive(Default)]
pub struct Follower {
    known: RefCell<Known>,
    changed: Notify,
}

fn summary(feed: &Feed) -> String {
    let Feed { sources, series, present, fault, .. } = feed;
    let end = series.end().map(|end| format!(" until {end}")).unwrap_or_default();
    format!("{} periods{end} from {sources:?}, now {present:?}, fault {fault:?}", series.periods().len())
}

impl Follower {
    /// Takes in a state. For an entity that is no feed, it costs one look-up.
    pub fn note(&self, id: &EntityId, row: Option<&Row>) {
        if self.known.borrow_mut().note(id, row) {
            self.changed.notify_one();
        }
    }

    /// To be called once every state has been noted, and sent to the core.
    pub fn states_were_sent(&self) {
        let mut known = self.known.borrow_mut();
        (known.has_states, known.sent) = (true, None);
        known.unseen.clear();
        self.changed.notify_one();
    }

    /// Switches to these sources, and fetches the states of any entities that are new among them.
    pub async fn follow(&self, sources: Sources, client: &Client) -> Result<()> {
        let must_fetch = {
            let known = &mut *self.known.borrow_mut();
            if known.sources == sources {
                return Ok(());
            }
            let mut watched = HashMap::<_, Uses>::default();
            for (quantity, id, is_named) in sources.watched() {
                let uses = watched.entry(id).or_default();
                uses.retain(|(own, _)| *own != quantity);
                uses.push((quantity, is_named));
            }
            let is_kept = |id: &EntityId| known.watched.get(id) == watched.get(id);
            known.unseen = watched.keys().filter(|id| !is_kept(id)).cloned().collect();
            known.readings.retain(|(_, id), _| is_kept(id));
            (known.sources, known.watched) = (sources, watched);
            known.has_states && !known.unseen.is_empty()
        };
        if must_fetch {
            let states: Box<RawValue> = client.call(json!({"type": "get_states"})).await?;
            let mut known = self.known.borrow_mut();
            // An entity that has changed meanwhile has been seen, and in a state that is no older.
            for row in rows::<Row>(&states) {
                if known.unseen.contains(&row.entity_id) {
                    known.note(&row.entity_id, Some(&row));
                }
            }
            known.unseen.clear();
        }
        self.changed.notify_one();
        Ok(())
    }

    /// The feeds and the calls that they need. `None` while states are still to come.
    fn assemble(&self, schedule: &Schedule, matches: &mut Matches) -> Option<(Feeds, Vec<Call>)> {
        let (known, mut needed) = (self.known.borrow(), Vec::new());
        let Known { sources, readings, has_states: true, unseen, .. } = &*known else { return None };
        let mut assembly =
            Assembly { sources, readings, answers: &schedule.answers, matches, needed: &mut needed, now: now() };
        let feeds = unseen.is_empty().then(|| assembly.feeds())?;
        Some((feeds, needed))
    }

    async fn send(&self, feeds: Feeds, inbox: &Inbox) {
        if self.known.borrow_mut().sent.replace(feeds.clone()).as_ref() == Some(&feeds) {
            return;
        }
        let Feeds { price, export_price, solar, currency } = &feeds;
        tracing::debug!(
            "feeds in {currency}: price: {}; export: {}; solar: {}",
            summary(price),
            summary(export_price),
            summary(solar)
        );
        inbox.tell(Input::Feeds(Box::new(feeds))).await;
    }

    /// Makes the calls that are due, and sends the feeds whenever they change.
    pub async fn run(&self, client: &Client, inbox: &Inbox) -> Infallible {
        let (mut schedule, mut matches) = (Schedule::default(), Matches::default());
        let (mut under_way, mut held_until) = (FuturesUnordered::new(), Instant::now());
        loop {
            let began = Instant::now();
            let mut wake = began + REVIEW;
            if let Some((feeds, needed)) = self.assemble(&schedule, &mut matches) {
                let mut is_waiting = false;
                for call in needed {
                    let index = schedule.index(&call, began);
                    if schedule.due[index].take_if(|due| *due <= began).is_some() {
                        if schedule.is_unanswered(index) {
                            held_until = began + FIRST_ANSWER;
                        }
                        let zone = self.known.borrow().sources.zone.clone();
                        under_way.push(async move { (index, call.send(client, &zone, now()).await) });
                    }
                    is_waiting |= schedule.is_unanswered(index);
                    wake = schedule.due[index].map_or(wake, |due| wake.min(due));
                }
                if is_waiting && began < held_until {
                    wake = wake.min(held_until);
                } else {
                    self.send(feeds, inbox).await;
                }
            }
            tokio::select! {
                () = self.changed.notified() => {}
                () = sleep_until(wake) => {}
                Some((index, result)) = under_way.next() => {
                    let (call, answer) = &mut schedule.answers[index];
                    schedule.due[index] = Some(Instant::now() + answer.note(call, result, now()));
                }
            }
        }
    }
}
