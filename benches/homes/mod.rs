use serde_json::{Value, json};

pub const ENTITIES: usize = 2_000;

/// The nine-room test home, with more rooms of twenty entities each.
pub fn large_home(entities: usize) -> Value {
    let mut home: Value = serde_json::from_str(include_str!("../../tests/homes/nine-rooms.json")).unwrap();
    let kinds = [
        ("light", "Lamp"),
        ("light", "Spot"),
        ("switch", "Plug"),
        ("sensor", "Battery"),
        ("sensor", "Voltage"),
        ("binary_sensor", "Contact"),
        ("cover", "Shutter"),
        ("fan", "Fan"),
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word = || (0..7).map(|_| rng.lowercase()).collect::<String>();
    for index in 0..entities - home["entities"].as_object().unwrap().len() {
        let (room, (domain, noun)) = (format!("room{}", index / 20), kinds[index % kinds.len()]);
        if index % 20 == 0 {
            home["areas"][&room] = json!({"name": word(), "floor": format!("Wing {}", index / 400)});
        }
        home["entities"][format!("{domain}.e{index}")] = json!({"name": format!("{} {noun}", word()), "area": room});
    }
    home
}
