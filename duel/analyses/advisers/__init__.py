"""What a total stands for."""
