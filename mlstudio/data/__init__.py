"""Tables: read, paste, edit and generate them."""
