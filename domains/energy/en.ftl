ask-set_brightness-percent = How bright, in percent?
ask-glow = Brighter or dimmer?
ask-degrees = To what temperature?
ask-warmth = Warmer or cooler?
ask-mode = Which mode: cooling, heating, auto, dry or fan?
ask-set_fan_speed-level = Which speed: low, medium, high or auto?
ask-watts = By how many watts?

do-fan-speed = Set the fan of { $what } to { $value }.
    .ask = set the fan of { $what } to { $value }
do-set-while-off = Set { $what } to { $value }, but { $count ->
    [one] it is
   *[other] they are
} off.
    .ask = set { $what } to { $value }

temperature-is = It is { $value } in { $room }.
humidity-is = The humidity in { $room } is { $value }.
word-cool = cooling
word-heat = heating
word-heat_cool = heating and cooling
word-fan_only = fan only

options = I can control lights, heating and cooling, fans, blinds, locks and players, read out room and health sensors, and reduce or increase power consumption. You can say several things at once.
rooms = { $count ->
    [0] I don't know any rooms with exposed devices.
   *[other] The rooms are { $rooms }.
}

## Demand response

reduced = Reduced consumption by { $watts } for { $duration }, with { $what }.
    .ask = reduce consumption by { $watts }
increased = Increased consumption by { $watts } for { $duration }, with { $what }.
    .ask = increase consumption by { $watts }
would-reduce = I would reduce consumption by { $watts }, with { $what }.
would-increase = I would increase consumption by { $watts }, with { $what }.
nearest = That is the nearest I can get to { $asked }.
nothing-to-reduce = Nothing that I may turn down comes near { $asked } right now.
nothing-to-increase = Nothing that I may turn up fits into { $asked } right now.
already-within-band = Consumption is already within the tolerance, so nothing needs to change.
no-band = There is no meter reading, so the tolerance was not used.
unproven = The home is too large to prove that this plan is the least disturbing.
restored = Put { $what } back.
    .ask = end the event and put everything back
nothing-to-restore = There is nothing to put back.
not-back-yet = I'll keep trying to put { $what } back.
by-how-much = Please tell me by how many watts, not the total.
cannot-spare = I can't spare "{ $text }": there is no such area, device, label or entity.
watts-range = The watts must be above 0 and at most 1,000,000.
duration-range = The duration must be above zero and at most 24 hours.
tolerance-range = The tolerance must be from 0 to 100 percent.
start-range = The start must be within 31 days, and the event must not be over already.
window-range = The window must be 15 or 60 minutes.
too-many-scheduled = There are 100 scheduled events already.
replaces = That replaces the request for { $watts }.
will-reduce = In { $wait } I'll reduce consumption by { $asked } for { $duration }.
will-increase = In { $wait } I'll increase consumption by { $asked } for { $duration }.
cancelled = { $count ->
    [0] There is no such event.
    [one] Cancelled the event.
   *[other] Cancelled { $count } events.
}
back-soon = { $what } will come back as soon as that is safe.
lasting = { $words } for { $duration }
sparing = { $words }, leaving { $what } alone

ask-limit_consumption-watts = To how many watts?
limited = I'll keep consumption under { $asked }.
    .ask = keep consumption under { $watts }
limit-holds = For now I have turned down { $what }.
limit-out-of-reach = I can't get under { $asked } right now.
would-not-limit = Consumption is under { $asked } already.
limit-binds = An automation has set a limit of { $watts }, and I can't loosen that by voice.
lifted = Lifted the limit.
    .ask = lift the limit
lifted-to = Lifted that limit. Another limit of { $watts } still stands.
no-limit = There is no limit.
no-meter = A limit needs the home's power meter, and Steward has no reading from one.
too-many-claims = There are 100 such requests already. End some, or use the same tag again.
within-reduction = A reduction by { $watts } is running already. I'll keep at least { $asked } of it for { $duration }.
within-increase = An increase by { $watts } is running already. I'll keep at least { $asked } of it for { $duration }.
after-reduction = A reduction by { $watts } is running. The increase by { $asked } waits until that has ended.
gets-only = At the moment I get only { $watts }.
tighter-limit = A limit of { $watts } counts for now.
meter-absurd = The meter's reading can't be right, so I'll hold still until it makes sense.
meter-frozen = The meter's reading has stopped moving, so I'll hold still until it does.
meter-away = The meter is unavailable, so I'll hold still until it is back.

paused = Steward is paused, and changes no loads.
in-trial = Steward is in trial mode, and changes nothing.
would-do = I would { $deeds }.
resumed = Steward takes requests again.
is-paused = Steward is paused, so it changed nothing.
idle = No event is running, and there is no limit.
forgot-overrides = Forgot the overrides of { $count } { $count ->
    [one] load
   *[other] loads
}.
can-reduce = I could shed up to { $watts }.
can-increase = I could add up to { $watts }.
drawing = The home is drawing { $watts }.
exporting = The home is exporting { $watts }.
no-meter-reading = I have no reading from a meter that is exposed to Assist.
why-reduce = I turned down { $what } to save { $watts }. That ends in { $duration }, or when you say "restore".
why-increase = I turned up { $what } to use { $watts } more. That ends in { $duration }, or when you say "restore".
why-limit = I turned down { $what } to stay under the limit of { $watts }, until there is room again.
why-not-me = That isn't to save power: I'm not holding { $what }.
cannot-store = Steward can't write to its database, so it changes nothing that it couldn't put back.
