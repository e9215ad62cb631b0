"""What the Play screen needs: its bots, the faces of its cards, and what a browser may see."""
