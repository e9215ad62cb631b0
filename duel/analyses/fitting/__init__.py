"""From a log of hands to a model of the player, and a reply."""
