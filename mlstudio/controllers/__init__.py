"""Controllers turn intents into undoable changes and run the workers."""
