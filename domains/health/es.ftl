ask-whose = ¿De quién: { $choices }?
motion = Hay movimiento en { $room }.
no-motion = No hay movimiento en { $room }.
occupied = Hay alguien en { $room }.
empty = No hay nadie en { $room }.
