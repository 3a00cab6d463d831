"""The compiled engine: containers in raw memory, and the way from woven routines to machine code."""
