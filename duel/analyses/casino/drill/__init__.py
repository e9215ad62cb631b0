"""Practice for the casino. `session` chooses and marks; `plays` and `counts` set the questions."""
