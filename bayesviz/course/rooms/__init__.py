"""A room: a class's priors, and the data that they meet. See docs/reference/room.md."""
