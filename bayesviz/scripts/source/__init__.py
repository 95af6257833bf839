"""The code that scripts are cut from. As it stands, it is the script for a coin.

A script copies the definitions that it needs, with their comments and without their types. Its own
settings replace `settings`, and its model's file in `models` replaces the coin's. `helpers.R` is
the twin of `helpers.py`, and everything else is translated.
"""
