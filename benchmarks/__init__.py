"""Measurements of speed, beside a baseline."""
