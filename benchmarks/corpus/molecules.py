"""Rewrite a string by rules until it is one symbol."""

import random

from rumbo import Problem

RULES = [("H", "HO"), ("H", "OH"), ("O", "HH"), ("O", "CaO"), ("e", "H"), ("e", "O")]


def reductions(molecule):
    found = set()
    for short, long in RULES:
        start = molecule.find(long)
        while start != -1:
            found.add(molecule[:start] + molecule[start:].replace(long, short, 1))
            start = molecule.find(long, start + 1)
    return sorted((each for each in found if each == "e" or "e" not in each), key=lambda s: (len(s), s))


def build(large):
    rng, molecule = random.Random(16), "H"
    while len(molecule) < (32 if large else 9):
        at = rng.choice([at for at, atom in enumerate(molecule) if atom in "HO"])
        grown = rng.choice([long for short, long in RULES if short == molecule[at]])
        molecule = molecule[:at] + grown + molecule[at + 1 :]
    return Problem(start=molecule, goal="e", successors=reductions)
