"""What the class sees: the heading, the landscape, the scoreboard and a side view."""
