"""The .rumbo file, whose format is in docs/streets.md. Every later release must open what this one writes."""
