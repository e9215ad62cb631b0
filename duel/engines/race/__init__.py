"""Races: hands are banked in turn, up to a goal. The method is in docs/background/races.md."""
