"""Numerical integration of a density that is known only point by point."""
