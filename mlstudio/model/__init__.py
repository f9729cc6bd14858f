"""What the studio works on: experiments, their runs, and what is saved."""
