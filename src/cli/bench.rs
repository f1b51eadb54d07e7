//! The entry points for the benchmarks in `benches/`.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::json;

use super::service;
use crate::adapters::simulated_house::{Description, House, Outside, Sandbox, Totals};
use crate::adapters::sqlite::Store;
use crate::agent::{Agent, Input, Output, Record, Utterance};
use crate::app::ports::Storage;
use crate::app::settings::Settings;
use crate::app::{actions, now};
use crate::base::command::Command;
use crate::base::home::{EntityId, RoomId, Setting};
use crate::base::language::Languages;
use crate::base::units::{Time, Watts};
use crate::base::wish::{Intent, Property};
use crate::decisions::energy::planner::{self, Choice};
use crate::decisions::energy::{Direction, Request, Shift};
use crate::decisions::wishes::{Change, Condition, Context, Fact, Operator, Payload, Signifier};

/// A planning problem as the planner gets it.
pub struct Problem(Vec<Vec<Choice>>, planner::Goal);

impl Problem {
    /// The same problem for another solver: each load's choices as tenths of a watt and cost, and the goal.
    pub fn to_json(&self) -> serde_json::Value {
        let choices = |load: &Vec<Choice>| {
            load.iter().map(|choice| json!([choice.watts.tenths(), choice.cost])).collect::<Vec<_>>()
        };
        json!({"loads": self.0.iter().map(choices).collect::<Vec<_>>(), "least": self.1.least.tenths(), "most": self.1.most.map(Watts::tenths)})
    }

    /// The cheapest plan's cost, and whether it is proven optimal. `None` if the goal can't be met.
    pub fn solve(&self) -> Option<(u64, bool)> {
        planner::cheapest(&self.0, &self.1).map(|solution| (solution.cost, solution.proven))
    }
}

/// The work that the core has done. Times are in seconds.
#[derive(Default)]
pub struct Cost {
    pub commands: Vec<(Time, EntityId, Setting)>,
    pub inputs: usize,
    pub slowest: f64,
    /// The time for each change of the feeds, on which the day is always planned again.
    pub replans: Vec<f64>,
}

impl Outside for Cost {
    fn intercept(&mut self, output: &Output, now: Time) -> Option<Vec<Input>> {
        if let Output::Send(dispatch) = output
            && let Command::Set { entity, setting } = &dispatch.command
        {
            self.commands.push((now, entity.clone(), setting.clone()));
        }
        None
    }

    fn handle(&mut self, agent: &mut Agent, input: Input, now: Time) -> Vec<Output> {
        let (replans, began) = (matches!(input, Input::Feeds(_)), Instant::now());
        let outputs = agent.handle(input, now);
        let took = began.elapsed().as_secs_f64();
        (self.inputs, self.slowest) = (self.inputs + 1, self.slowest.max(took));
        self.replans.extend(replans.then_some(took));
        outputs
    }
}

/// The real core in a described home.
pub struct Home(Sandbox<Cost>);

impl Home {
    pub fn new(description: &serde_json::Value) -> Self {
        Self::starting(description, "1970-01-01T00:00:00Z")
    }

    /// `start` is in RFC 3339.
    pub fn starting(description: &serde_json::Value, start: &str) -> Self {
        static LANGUAGES: std::sync::LazyLock<Arc<Languages>> =
            std::sync::LazyLock::new(|| Arc::new(Languages::shipped().expect("the models are fresh")));
        let description = Description::parse("home", &description.to_string()).expect("the home is valid");
        let agent = Agent::new(description.household(&Settings::default()), LANGUAGES.clone(), Default::default());
        let start = Time::parse(start).expect("the start is a time");
        let mut home = Self(Sandbox::new(agent, House::new(description, start), Cost::default(), start));
        // Connecting is not counted.
        home.cost();
        home
    }

    /// The core's work since the last call.
    pub fn cost(&mut self) -> Cost {
        std::mem::take(&mut self.0.outside)
    }

    pub fn totals(&self) -> Totals {
        self.0.house.totals(self.0.now).expect("the home has `energy`")
    }

    /// Calls one of Steward's actions, and gives its response.
    pub fn act(&mut self, action: &str, fields: &serde_json::Value) -> serde_json::Value {
        let request = actions::request(action, fields.as_object().expect("the fields are an object"));
        let (report, message) = self.0.demand(request.expect("the request is valid"));
        actions::response(&report, &message)
    }

    /// Changes an entity's state, as something other than Steward would.
    pub fn set(&mut self, entity: &str, state: serde_json::Value) {
        let device = self.0.house.description.entities.get_mut(entity).expect("the home has the entity");
        device.state = Some(serde_json::from_value(state).expect("a state is a text or a number"));
        let changes = self.0.house.report(&[EntityId::parse(entity).expect("it is an id")], self.0.now);
        self.0.feed(changes);
    }

    pub fn reading(&self, sensor: &str) -> f64 {
        self.0.house.description.entities[sensor].number().expect("the sensor shows a number")
    }

    /// Plans from the home's states. The returned closure gives the problem that the planner solved.
    pub fn plan(&mut self, increase: bool, watts: f64, tolerance: Option<f64>) -> impl FnOnce() -> Problem + use<> {
        let direction = if increase { Direction::Increase } else { Direction::Reduce };
        let shift =
            Shift::new(direction, watts).and_then(|shift| shift.within(tolerance)).expect("the request is valid");
        let (plan, _) = self.0.agent.preview(shift, self.0.now);
        move || Problem(plan.choices(), plan.goal)
    }

    /// Handles a sentence up to its first command or its reply. The returned closure does the rest.
    pub fn understand(&mut self, text: &str, room: &str, conversation: &str) -> impl FnOnce(&mut Self) + use<> {
        let utterance = Utterance {
            text: text.into(),
            conversation: conversation.into(),
            device: Some(room.into()),
            ..Utterance::default()
        };
        let outputs = self.0.agent.handle(Input::Say { ticket: 0, utterance }, self.0.now);
        move |home| {
            let inputs = home.0.carry_out(outputs);
            home.0.feed(inputs);
        }
    }

    /// Remembers `levels` brightness levels for each light in a dark room. Returns the number of signifiers.
    pub fn remember(&mut self, levels: u8) -> usize {
        let lights = self.0.agent.home().entities().filter(|entity| entity.id.domain() == "light");
        let lights: Vec<_> = lights.filter_map(|light| Some((light.id.clone(), light.listing.room.clone()?))).collect();
        let signifier = |((entity, room), level): (&(_, _), u8)| Signifier {
            id: 0,
            room: RoomId::clone(room),
            intent: Intent::Increase(Property::Brightness),
            entity: EntityId::clone(entity),
            payload: Payload { level: Some(level.into()), ..Payload::default() },
            contexts: vec![Context {
                conditions: vec![Condition {
                    fact: Fact::OF_ROOMS[2].clone(),
                    operator: Operator::Equals,
                    threshold: 0.0,
                }],
                amended: false,
                plan: level.into(),
            }],
        };
        let all: Vec<_> =
            lights.iter().flat_map(|light| (1..=levels).map(move |level| (light, level))).map(signifier).collect();
        let count = all.len();
        self.0.feed([Input::WishMemory(Change::Import(all))]);
        count
    }

    /// Switches a light by hand. The returned closure tells the core, and lets a millisecond pass.
    pub fn flick(&mut self, light: &str, on: bool) -> impl FnOnce(&mut Self) + use<> {
        let command =
            Command::Set { entity: EntityId::parse(light).expect("it is an id"), setting: Setting::power(on) };
        let changes = self.0.house.obey(&command, self.0.now);
        move |home| {
            home.0.feed(changes.unwrap_or_default());
            home.wait(Duration::from_millis(1));
        }
    }

    pub fn wait(&mut self, time: Duration) {
        self.0.advance(time);
    }

    /// Starts an event, and gives the watts that it planned.
    pub fn reduce(&mut self, watts: f64) -> f64 {
        let shift = Shift::new(Direction::Reduce, watts).expect("the request is valid");
        self.0.demand(Request::Shift(shift)).0.planned().get()
    }
}

/// Serves the panel for a described home, with `rows` rows of history stored in `folder`, until `visit` returns.
pub fn with_panel(
    description: &serde_json::Value,
    rows: i64,
    folder: &Path,
    visit: impl FnOnce(SocketAddr) + Send + 'static,
) -> anyhow::Result<()> {
    let (mut store, _) = Store::open(folder, 30)?;
    let at = |row: i64| Time::from_millis(now().millis() - rows + row);
    let message = |row: i64| Record::Message {
        missed: row % 10 == 0,
        at: at(row),
        conversation: row.to_string(),
        language: "en".into(),
        text: "turn on the kitchen light".into(),
        reply: "Turned on Kitchen Light.".into(),
        worked: row % 1000 != 0,
    };
    store.record(&(0..rows).map(message).collect::<Vec<_>>())?;
    (0..rows).try_for_each(|row| {
        store.record_event(at(row), &json!({"status": "met", "message": "Reduced consumption."}))
    })?;
    let description = Description::parse("home", &description.to_string())?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let http = service::listen(([127, 0, 0, 1], 0).into(), "http.listen").await?;
        let address = http.local_addr()?;
        let visit = async |_: &_, _: &_| Ok(tokio::task::spawn_blocking(move || visit(address)).await?);
        service::simulate(Settings::default(), description, store, http, visit).await
    })
}
