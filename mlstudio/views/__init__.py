"""Views draw state and emit intents; they compute nothing."""
