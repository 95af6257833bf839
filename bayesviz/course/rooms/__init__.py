"""A room: a class's priors, the data that they meet, and where both are kept. See docs/room.md."""
