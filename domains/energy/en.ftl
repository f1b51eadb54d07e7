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
runs-ended = That ends the running plan for { $what }.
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
limit-ends = That ends at { $clock }.
limit-holds = For now I have turned down { $what }.
limit-out-of-reach = I can't get under { $asked } right now.
would-not-limit = Consumption is under { $asked } already.
limit-binds = An automation has set a limit of { $watts }, and I can't loosen that by voice.
lifted = Lifted the limit.
    .ask = lift the limit
lifted-to = Lifted that limit. Another limit of { $watts } still stands.
no-limit = There is no limit.
no-meter = That needs the home's power meter, and Steward has no reading from one.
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

## The day plan

clock = { $days ->
    [0] { $time }
    [1] { $time } tomorrow
   *[other] { $time } in { $days } days
}
money = { $value } { $currency ->
    [EUR] euros
    [GBP] pounds
    [USD] dollars
    [AUD] dollars
    [CHF] francs
   *[other] { $currency }
}
kwh = { $value } { $count ->
    [one] kilowatt hour
   *[other] kilowatt hours
}
run-now = { $what } runs from now until { $end }{ $count ->
    [one] {""}
   *[other] , in { $count } periods
}.
run-later = { $what } will start at { $start } and be done at { $end }.
run-would = { $what } would start at { $start } and be done at { $end }.
run-shared = { $what } gets what it needs by { $by } from another of its runs.
run-too-late = { $what } can't finish by { $by }: it needs { $needed }, and can get { $kwh }. It runs whenever it can.
run-costs = The { $kwh } cost { $money }.
run-saves = That is { $saving } less than starting at once.
run-away = { $what } is unplugged or unavailable, so its run waits for it.
run-no-level = The car's `level` sensor shows no percentage, so I take the car to be empty until it does.
run-done = { $what } has all that it needs by { $by }.
run-taken = Someone has switched { $what }, so I leave it alone until { $by }.
run-suspended = This run moves nothing until Steward is active again.
run-ended = The run of { $what } is over.
run-ended-short = The run of { $what } is over, and { $needed } short.
run-saved = It saved { $saving } against starting at once.
prices-missing = Prices are missing for some of that time, so the plan rests on estimates.
day-costs = Until { $end }, the plan costs { $money }.
following = I'll use the surplus for the loads that may absorb it.
would-follow = I would use the surplus for the loads that may absorb it.
following-leaves = The home goes on exporting { $asked }.
following-imports = The home may import up to { $asked } for that.
absorbing = For now { $watts } go to { $what }.
would-absorb = For now { $watts } would go to { $what }.
nothing-absorbs = No load may absorb yet: give one the label steward_absorbs, or tick "May turn up" in the panel.
why-surplus = I turned up { $what } to use the surplus, for as long as that lasts.
why-running = I'm running { $what } until { $end }, so that it is ready by { $by }.
why-waiting = { $what } waits for cheaper power, and starts at { $start } to be ready by { $by }.
why-no-room = { $what } has a run until { $by }, but a limit or a reduction leaves no room for it.
why-done = { $what } has all that it needs, so I keep it paused.
why-price = A kilowatt hour costs { $price } now.
why-price-then = Then it costs { $then }.
deadline-past = The deadline (`by`) is in the past.
deadline-far = The deadline (`by`) must be within 7 days.
after-range = The earliest start (`after`) must come before the deadline (`by`).
run-duration-range = A run's `duration` must be from a second to 7 days.
kwh-range = A run's `kwh` must be above 0 and at most 1,000.
level-range = A run's `level` must be from 1 to 100 percent.
leave-range = The watts to `leave` must be from -1,000,000 to 1,000,000.
peak-needs-window = Following the peak (`follow_peak`) needs a `window` of 15 or 60 minutes.
plan-outdated = The home has changed since the preview, so I did nothing.
too-many-runs = There are 32 runs already. End some, or use the same load and tag again.
unfit-unknown = The home has no entity { $what }.
unfit-no-load = { $what } is no load. Groups, selects, signed set points and a battery's own settings can't be run.
unfit-not-opted-in = { $what } is not opted in, or is protected. A run needs a load that is `flexible` or `absorbs`.
unfit-always-on = { $what } can't be switched off. Give it a `setpoint_offset`, so that a run can pause it.
unfit-no-level = To run { $what } up to a level, set its `level` sensor and its `kwh` first.
unfit-no-watts = I don't know what { $what } draws. Set its `watts`, or ask for a `duration`.
