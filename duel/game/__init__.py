"""The game itself: rules, cards, scoring, what is seen, and a hand in play. It opens no file."""
