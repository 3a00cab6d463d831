"""The .rumbo file, whose format is in docs/rumbo-format.md. Every later release must open what this one writes."""
