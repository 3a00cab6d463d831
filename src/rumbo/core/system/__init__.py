"""What Rumbo asks of the operating system and the interpreter: memory, cores, files and Ctrl-C."""
