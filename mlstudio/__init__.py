"""ML Studio: watch gradient descent fit your own data."""

__version__ = "1.0.0"
