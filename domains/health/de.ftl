ask-whose = Von wem: { $choices }?
motion = { $room }: Es gibt Bewegung.
no-motion = { $room }: keine Bewegung.
occupied = { $room }: Es ist jemand da.
empty = { $room }: Es ist niemand da.
