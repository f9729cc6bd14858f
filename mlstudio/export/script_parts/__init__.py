"""The sections of an exported script. Each function returns lines of Python."""
