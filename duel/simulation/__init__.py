"""What happens when cards are dealt. It checks the engines, so it shares no code with them."""
