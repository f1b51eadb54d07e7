## Pieces

list-and = { $most } and { $last }
list-or = { $most } or { $last }
others = { $count } more
in-room = { $what } in { $room }
about = about { $value }
devices = { $count } { $domain ->
    [light] lights
    [climate] thermostats
    [cover] covers
    [fan] fans
    [lock] locks
   *[other] devices
}
percent = { $value } percent
degrees = { $value } { $count ->
    [one] degree
   *[other] degrees
}
watts = { $value } { $count ->
    [one] watt
   *[other] watts
}
seconds = { $count ->
    [one] a second
   *[other] { $value } seconds
}
minutes = { $count ->
    [one] a minute
   *[other] { $value } minutes
}
hours = { $count ->
    [one] an hour
   *[other] { $value } hours
}
days = { $count ->
    [one] a day
   *[other] { $value } days
}

## Questions back

ask-room = In which room?
ask-device = Which device?
ask-which = Which one: { $choices }?
ask-confirm = Shall I { $deeds }?
ask-again = Sorry, I can't use that. { $question }
ask-power = On or off?
ask-direction = Up or down?
ask-percent = To how many percent?
ask-level = Low, medium or high?
ask-number = To what value?

## What was done. The `ask` form goes into "Shall I …?"

do-on = Turned on { $what }.
    .ask = turn on { $what }
do-off = Turned off { $what }.
    .ask = turn off { $what }
do-start = Started { $what }.
    .ask = start { $what }
do-set = Set { $what } to { $value }.
    .ask = set { $what } to { $value }
do-undo = Put { $what } back.
    .ask = put { $what } back
do-it = Done.
    .ask = do that
changed = Changed { $what }.

## What was not done

not-understood = Sorry, I didn't understand that.
part-not-understood = I didn't understand "{ $text }".
too-long = That is too long for me. Please say it in a shorter sentence.
unknown = I don't know "{ $text }".
unknown-exception = I don't know "{ $text }", so I changed nothing.
none-there = I can't find "{ $text }".
nothing-left = That leaves nothing to change.
left-as-is = Okay, I'll leave it.
only-now = I can only do things right now, so I didn't do "{ $text }". An automation can.
nothing-asked = I haven't changed anything. Tell me if you want me to.
already-done = That is done already. Say "undo" to take it back.
welcome = You're welcome.
nothing-to-undo = There is nothing to undo.
cannot = { $what } can't do that.
is-off = { $what } { $count ->
    [one] is
   *[other] are
} off.
is-on = { $what } { $count ->
    [one] is
   *[other] are
} on already.
at-end = { $what } won't go any further.
stopped-at-end = That is as far as it goes.
range = { $what } can be set from { $least } to { $most }.
choices = { $what } can be set to { $most }.
unavailable = { $what } { $count ->
    [one] is
   *[other] are
} unavailable.
no-response = { $what } didn't respond.
unconfirmed = { $what } { $count ->
    [one] hasn't
   *[other] haven't
} confirmed that yet.
jammed = { $what } { $count ->
    [one] is
   *[other] are
} jammed.
word-jammed = jammed
too-much = That would take too many commands at once, so I changed nothing.
action-failed = That didn't work.
not-connected = Steward isn't connected to Home Assistant right now.
busy = Steward has too many requests right now. Please try again shortly.

## How things stand

yes = Yes.
no = No.
none = None.
all-are = All of them.
count = { $count }.
and-more = And { $count } more.
is = { $what } is { $value }.
is-set-to = { $what } is set to { $value }.
are = { $what } { $count ->
    [one] is
   *[other] are
} { $state }.
so-many-are = { $count } { $count ->
    [one] is
   *[other] are
} { $state }: { $what }.
state-at = { $state }, at { $value }
reading-age = That reading is from { $age } ago.
with-unit = { $value } { $key ->
    [percent] percent
    [lx] lux
    [bpm] beats per minute
   *[other] { $unit }
}
word-unknown = unknown

## The checklist, which like the panel is in English only

check-running = Steward is running
    .advice = Nothing answers at { $address }. Start the add-on, or `steward run`.
check-connected = Connected to Home Assistant
    .advice = Steward waits for one that is down, and stops if its token is refused. { $fault }
check-actions = The actions are installed
    .advice = Steward installs them as it starts, unless it has been prepared for uninstalling. { $fault }
check-agent = Home Assistant knows the conversation agent
    .advice = Under Settings, Devices & services, { $addon ->
        [true] add the discovered Steward.
       *[false] add the Wyoming Protocol integration with Steward's host and port { $port }.
    }
check-pipeline = A voice assistant uses Steward
    .advice = Under Settings, Voice assistants, open an assistant and choose Steward as its conversation agent.
check-first = Steward hears each sentence first
    .advice = In that assistant, turn off "Prefer handling commands locally".
check-exposed = Devices are exposed to Assist
    .advice = Under Settings, Voice assistants, Expose, add the devices that you want to talk to.
check-active = Steward is neither paused nor in trial mode
    .advice = Choose Active on the panel's Setup page.
check-loads = More than lights take part
    .advice = The watts are in heaters and chargers. Opt some in on the panel's Loads page.
check-meter = The home's power is known
    .advice = Pick the meter on the panel's Loads page, or set the grid power in the energy dashboard. Limits need it.
check-presence = Rooms have presence or motion sensors
    .advice = Put such sensors into their areas. A room without one counts as occupied, so its lights stay on.
check-strangers = The settings name only entities that exist
    .advice = { $strangers }
check-broker = An MQTT broker shows Steward as a device
    .advice = { $addon ->
        [true] Install the Mosquitto broker add-on and the MQTT integration.
       *[false] Set `mqtt.url`.
    } Everything else works without one.
check-broker-away = The MQTT broker answers
    .advice = The log says why it doesn't.

demo-invitation =
    Now talk to it. Try "restore", "decrease consumption by 200 watts", "which lights are on?",
    "it's dark in the playroom" or "turn on the playroom light and set the temperature to 21".
check-safety-net = The safety net can be set
    .advice = There is no safety net, so a load stays off if Steward stops while it is shed. { $net }.
check-alone = No other Steward serves this Home Assistant
    .advice = A second Steward answers too, and both will act on every request. Stop one of them.
check-meter-works = The meter's reading can be believed
    .advice = It is absurd, or has stayed the same while loads were switched. Limits hold still until it works again.
check-feeds = The day plan has its prices and forecasts
check-battery = The day plan can use the battery
check-planned-loads = The day plan knows its loads
gap-feed = { $what }
gap-prices = There are no prices, so every run starts at once. Pick the price sensor on the panel's Loads page, or in the energy dashboard.
gap-coming-prices = The price feed has no coming prices, so runs are planned on estimates.
gap-forecast = The solar panels have no forecast. Choose one in the energy dashboard, or on the panel's Loads page.
gap-battery-level = Its level is not known: set `battery.level` to a sensor that shows percent.
gap-battery-kwh = Its capacity is not known: set `battery.kwh`.
gap-battery-power = Its power is not known, so following the surplus may drain it. Pick that sensor on the panel's Loads page.
gap-battery-modes = It is counted and never commanded. To have it held or charged for the dear hours, set `battery.modes`.
gap-battery-mode = `battery.modes` names "{ $what }", and there is no such option or script.
gap-watts = The watts of { $what } are only a guess. Give them on the panel's Loads page.
gap-pause-switch = { $what } can't be stopped without a pause switch. Name one on the panel's Loads page.
gap-car = To charge a car up to a level with { $what }, name the car's plug sensor, level sensor and kWh on the panel's Loads page.
