"""Handouts: a lecture, or one chart, as an HTML file that needs no server and no network."""
