ask-whose = Whose: { $choices }?
motion = There is motion in { $room }.
no-motion = There is no motion in { $room }.
occupied = Someone is in { $room }.
empty = Nobody is in { $room }.
