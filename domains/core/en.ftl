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
at-end = { $what } won't go any further.
range = { $what } can be set from { $least } to { $most }.
choices = { $what } can be set to { $most }.
unavailable = { $what } { $count ->
    [one] is
   *[other] are
} unavailable.
no-response = { $what } didn't respond.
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
