ask-whose = Pour qui : { $choices } ?
motion = Il y a du mouvement dans { $room }.
no-motion = Il n'y a pas de mouvement dans { $room }.
occupied = Il y a quelqu'un dans { $room }.
empty = Il n'y a personne dans { $room }.
