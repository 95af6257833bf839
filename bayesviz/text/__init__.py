"""Numbers, notation and the words of a story, as text."""
