"""One module for each question about casino blackjack."""
