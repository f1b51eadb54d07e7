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
cannot-spare = I can't spare "{ $text }": there is no such area or entity.
watts-range = The watts must be above 0 and at most 1,000,000.
duration-range = The duration must be above zero and at most 24 hours.
tolerance-range = The tolerance must be from 0 to 100 percent.
cannot-store = Steward can't write to its database, so it changes nothing that it couldn't put back.
