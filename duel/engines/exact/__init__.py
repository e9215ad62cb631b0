"""What is true: hands, plans, payoffs and best replies, computed without sampling."""
