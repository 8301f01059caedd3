"""How unevenly a match's chain accolades are shared among its players."""

import numpy as np

from debugger.model.recording.tracks import Array

FIFTHS = 5


def top_fifth(medals: Array, players: int) -> Array:
    """The medals of the best fifth of `players`, in fifths of a medal, so that sums stay exact.

    The last axis of `medals` is by player, and may leave out those who have none. A fifth of 8 players is
    the best one and three fifths of the second.
    """
    ranked = -np.sort(-medals, axis=-1)
    places = np.arange(medals.shape[-1])
    weights = np.clip(max(players, len(places)) - FIFTHS * places, 0, FIFTHS)
    fifths: Array = ranked @ weights
    return fifths
