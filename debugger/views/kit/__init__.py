"""Theme, drawing helpers and small widgets that every panel uses."""
