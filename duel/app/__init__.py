"""The app in the browser. Only `duel serve` loads it."""
