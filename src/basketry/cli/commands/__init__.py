"""One function for each command. `cli/app.py` lists them."""
