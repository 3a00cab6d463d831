"""The replay of an AND/OR search: a step for each expansion, with the labels that follow from it."""

from dataclasses import dataclass
from operator import attrgetter

from rumbo.andor.explored import Option, Subproblem
from rumbo.andor.result import PlanResult
from rumbo.show.pictures.plan_trees import LABEL_NAMES, chosen_option, described, explored_of, priced
from rumbo.show.replays.script import Card, Script
from rumbo.show.words import failure, headline, namer

_LEGEND = {
    "current": "now",
    "open": LABEL_NAMES[None],
    "solved": LABEL_NAMES["S"],
    "pruned": LABEL_NAMES["N"],
    "solution": "plan",
}


@dataclass(eq=False, slots=True)
class _Place:
    """A subproblem or an option, at one of its places in the tree."""

    of: Subproblem | Option
    parent: "_Place | None"
    born: int
    in_plan: bool


class PlanReplay:
    """The tree grows as the search did, so a shared subproblem is unfolded at a place that is already drawn."""

    def __init__(self, result: PlanResult):
        self.result, self.explored, self.name = result, explored_of(result), namer(result.problem)
        self.script = script = Script(headline(result), _LEGEND, ["subproblem or option"])
        script.outcome = headline(result) if result else failure(result, "plan")
        self.choices = self._choices()
        self.places: dict[Subproblem | Option, list[_Place]] = {}
        self.homes: dict[Subproblem, _Place] = {}  # where each was expanded
        self.settled: set[Subproblem | Option] = set()
        self.order = 0  # that of the latest expansion
        root = _Place(self.explored[0], None, 0, bool(result))
        script.step(root)
        self._add(root)
        expanded = sorted((one for one in self.explored if one.order), key=attrgetter("order"))
        for subproblem in expanded:
            self._expand(subproblem)
        if not expanded:
            script.say("Nothing was expanded. The start is", self._called(root.of))
        # What a cycle or a dead end decides is known only at the end.
        for of, places in self.places.items():
            if of.label and of not in self.settled:
                self._label(places)
        script.solution = [place for places in self.places.values() for place in places if place.in_plan]

    def _choices(self) -> dict[Subproblem, Option | None]:
        """For each subproblem of the plan, the option that the plan takes."""
        choices: dict[Subproblem, Option | None] = {}
        waiting = [(self.explored[0], self.result.tree)] if self.result.tree else []
        for subproblem, plan in waiting:
            if subproblem not in choices:
                option = choices[subproblem] = chosen_option(self.result, subproblem, plan)
                if option is not None:
                    waiting += zip((self.explored[at] for at in option.parts), plan.parts, strict=True)
        return choices

    def _expand(self, subproblem: Subproblem) -> None:
        script = self.script
        home = self.homes[subproblem] = max(self.places[subproblem], key=attrgetter("in_plan", "born"))
        if home.parent is not None:  # The root's step has begun already.
            script.step(home)
        self.order, home.in_plan = subproblem.order or 0, subproblem in self.choices
        for place in self.places[subproblem]:
            script.redraw(place, **self._expansion_marks(place))
        born = []
        for option in subproblem.options:
            joint = _Place(option, home, self.order, option is self.choices.get(subproblem))
            born += [
                joint,
                *(_Place(self.explored[at], joint, self.order, joint.in_plan) for at in option.parts),
            ]
        for place in born:
            self._add(place)
        finished = [place for place in born if place.of in self.settled]
        due = [*born, home]
        for place in due:
            if place.of not in self.settled and self._follows(place.of):
                self.settled.add(place.of)
                finished += self.places[place.of]
                due += [one.parent for one in self.places[place.of] if one.parent is not None]
        self._label(finished)
        labelled = dict.fromkeys(place.of for place in finished if isinstance(place.of, Subproblem))
        script.say("Expand", self._called(subproblem))
        script.say("Options", *(described(option, self.explored, self.name) for option in subproblem.options))
        script.say("Labelled", *(f"{self._called(of)} {of.label}" for of in labelled))

    def _add(self, place: _Place) -> None:
        self.places.setdefault(place.of, []).append(place)
        called = self._called(place.of)
        if isinstance(place.of, Option):
            self.script.add(place, place.parent, Card("open", heading=called, cells=[called]), "arc")
        else:
            card = Card("open", state=called, cells=[called], **self._expansion_marks(place))
            self.script.add(place, place.parent, card)

    def _expansion_marks(self, place: _Place) -> dict[str, str]:
        assert isinstance(place.of, Subproblem)
        if place.of not in self.homes:
            return {}
        elsewhere = self.homes[place.of] is not place and place.of.options
        return {"order": f"#{place.of.order}", "why": "drawn elsewhere" if elsewhere else ""}

    def _label(self, places: list[_Place]) -> None:
        for place in places:
            status = "solved" if place.of.label == "S" else "pruned"
            self.script.redraw(place, status=status, mark=f"[{place.of.label}]")

    def _follows(self, of: Subproblem | Option) -> bool:
        """Whether the label can be told by now, from the labels below it that are already settled."""
        if isinstance(of, Subproblem) and of not in self.homes:
            return of.given
        below = of.options if isinstance(of, Subproblem) else [self.explored[at] for at in of.parts]
        agreeing = (one in self.settled and one.label == of.label for one in below)
        needs_all = (of.label == "S") == isinstance(of, Option)
        return of.label is not None and (all(agreeing) if needs_all else any(agreeing))

    def _called(self, of: Subproblem | Option) -> str:
        return priced(of) if isinstance(of, Option) else self.name(of.problem)
