"""PDDL as it is written: reading it, and replaying a plan against it."""
