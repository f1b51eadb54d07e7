## Commands for later. `$deeds` is a command's `ask` form.

later-at = at { $clock }
later-in = in { $count ->
    [one] { $unit ->
        [seconds] a second
       *[minutes] a minute
    }
   *[other] { $count } { $unit }
}
later-once = once { $condition }
later-is = { $what } is { $state }
later-above = above { $value }
later-below = below { $value }
later-deeds = { $deeds } { $when }
later-deeds-once = { $deeds } { $when }
later-for = { $deeds } for { $duration }
later-until = { $deeds }, and undo that { $when }
later-will = I'll { $deeds }.
later-cancelled = Okay, I won't { $deeds }.
later-none = Nothing is planned.
later-none-for = Nothing is planned for { $what }.

later-unclear = I can't tell when you mean, so I didn't do "{ $text }". Say a time such as "at seven" or "in ten minutes".
later-unknown = I can only wait for a device's state or a reading, and not for "{ $text }". So I haven't planned anything.
later-already = { $condition } already, so I haven't planned anything.
later-past = That time has passed, so I haven't planned anything.
later-far = I can plan up to a week ahead, and no further.
later-repeats = I don't repeat commands, so I haven't planned that. An automation can. Only a run by a deadline can be daily.
later-no-sun = I don't know when the sun rises and sets here.
later-opens = I never unlock or open { $what } later, so I haven't planned that.
later-no-end = I can't take that back afterwards, so I haven't done it.
later-not-for-that = I can only do that right now, so I haven't planned it.
later-full = Too much is planned already. Please cancel something first.

later-late = Steward was away when it was to { $deeds }, and has dropped that.
later-expired = Steward has waited a day to { $deeds }, and has dropped that.
later-failed = Steward could not { $deeds }.

## Runs, prices and savings

ask-duration = For how long?
run-ask = plan { $what } to be done by { $by }
run-no-car = I know of no car here. Name its charger's level sensor and kWh on the panel's Loads page.
run-which-car = Please name the charger: { $choices }.
cheapest = Power is cheapest from { $start } to { $end }, at { $price } a kilowatt hour.
cheapest-unknown = I have no prices for that time.
saved-month = This month, planned runs have saved { $money }, against starting each at once.
saved-only-month = I only keep this month's savings, and the total of { $total }.

## The past

past-at = { $days ->
    [0] at { $time }
    [1] yesterday at { $time }
   *[other] { $days } days ago at { $time }
}
past-when = { $what } { $state ->
    [open] was last opened
    [closed] was last closed
    [locked] was last locked
    [unlocked] was last unlocked
    [on] last came on
    [off] last went off
   *[other] last changed
} { $when }.
past-since = { $what } has been { $word } for { $duration }.
past-since-long = { $what } has been { $word } for as far back as I can see, which is { $duration }.
past-never = I find no such change of { $what } in the last { $duration }.
past-who = { $by ->
    [resident] I did, { $when }, because I was asked to.
    [later] I did, { $when }, as was planned.
    [energy] I did, { $when }, to manage consumption.
    [person] That was { $name }, { $when }.
    [automation] That was the automation or script { $name }, { $when }.
   *[other] That was { $when }, at the device itself or in its own app.
}
past-used = { $kwh } came from the grid in that time.
past-no-recorder = Home Assistant keeps no history here, so I can't tell.
past-no-energy = The energy dashboard has no figures for that time.
past-which-days = I can tell that for today, yesterday, and this or last week or month.
