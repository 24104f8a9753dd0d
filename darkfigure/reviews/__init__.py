"""The verdicts of people who have looked at an incident. No rebuild touches them."""
