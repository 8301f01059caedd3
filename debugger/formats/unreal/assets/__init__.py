"""The bytes of uncooked packages (*.uasset). Nothing here knows about match rules."""
