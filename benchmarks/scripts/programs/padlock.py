"""Turn the wheels of a padlock to its code, avoiding the codes that jam it. Breadth-first, on strings."""

import random


def searches(size=44321):
    code = str(size)
    rng = random.Random(1)
    jammed = {"".join(rng.choice("0123456789") for _ in code) for _ in range(500)} - {code}

    def turns(wheels):
        for i, digit in enumerate(wheels):
            for step in (1, -1):
                turned = wheels[:i] + str((int(digit) + step) % 10) + wheels[i + 1 :]
                if turned not in jammed:
                    yield turned

    yield dict(start="0" * len(code), is_goal=lambda wheels: wheels == code, successors=turns)
