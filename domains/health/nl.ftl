ask-whose = Van wie: { $choices }?
motion = Er is beweging in { $room }.
no-motion = Er is geen beweging in { $room }.
occupied = Er is iemand in { $room }.
empty = Er is niemand in { $room }.
