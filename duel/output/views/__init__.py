"""What is said about each question's result: its blocks, its JSON and its files."""
