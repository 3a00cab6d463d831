"""One module for each command. Its function `command` gives the exit status."""
