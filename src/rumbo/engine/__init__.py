"""Runs one text two ways: parts and their containers, the driver, and the policy of when to compile."""
