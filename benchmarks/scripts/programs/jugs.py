"""Measure out an amount with four jugs and a tap. Breadth-first, on tuples."""


def searches(size=31):
    capacities = (size, size + 7, size + 14, size + 23)
    wanted = (size // 2, size // 3, size + 14, 0)

    def moves(jugs):
        result = []
        for i, amount in enumerate(jugs):
            result.append(jugs[:i] + (capacities[i],) + jugs[i + 1 :])
            result.append(jugs[:i] + (0,) + jugs[i + 1 :])
            for j in range(len(jugs)):
                if i != j and amount:
                    poured = min(amount, capacities[j] - jugs[j])
                    after = list(jugs)
                    after[i] -= poured
                    after[j] += poured
                    result.append(tuple(after))
        return result

    yield dict(start=(0, 0, 0, 0), is_goal=lambda jugs: jugs == wanted, successors=moves)
