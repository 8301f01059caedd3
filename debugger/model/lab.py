"""What a tuner keeps in the file."""

from debugger.model.fields import Name, Saved


class Lab(Saved, frozen=True):
    # Tunables shown in the tuning panel besides the usual three.
    pinned: tuple[Name, ...] = ()
