"""One exercise with its key, and what each family of strategies must do to set one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from rumbo.core.errors import ProblemError
from rumbo.exercises.dice import Dice
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.text.tables import Table

MOST_STEPS = 200
Model = TypeVar("Model")


@dataclass(eq=False, repr=False)
class Exercise:
    """A question and its key. All of its text is plain, and each format escapes it."""

    title: str
    task: str
    rules: list[str]
    """All that is needed to get the one right trace, the rule for ties too."""
    figure: Diagram
    steps: Table
    """The right trace. The question has a table with the same headers, and empty rows."""
    answers: dict[str, str]
    """For each thing that the student is asked for at the end, the answer."""
    worked_figure: Diagram
    source: str
    """The text of the exercise's own file, which `rumbo solve` and `rumbo exercise` read."""
    ending: str
    """The ending that this file must have."""
    facts: Table | None = None
    """What the figure cannot show for certain, such as the order of successors."""
    remarks: list[str] = field(default_factory=list)
    """For the teacher. Only the key has them."""
    student: str | None = None

    def __repr__(self) -> str:
        return f"<Exercise: {self.title}, {len(self.steps.rows)} steps>"

    def _repr_html_(self) -> str:
        from rumbo.exercises.writing.html import framed

        return framed(self)


class Setter(ABC, Generic[Model]):
    """Sets exercises for one strategy. A model is a problem that is written out whole, with names for its parts."""

    sizes: ClassVar[range]
    usual_size: ClassVar[int]
    unit: ClassVar[str]
    """What the size counts."""

    @abstractmethod
    def invented(self, dice: Dice, size: int, inconsistent: bool) -> Model | None:
        """A random problem, or None if this one is not worth doing."""

    @abstractmethod
    def written_out(self, problem: Any) -> Model:
        """The model of a teacher's own problem."""

    @abstractmethod
    def varied(self, model: Model, dice: Dice) -> Model:
        """The same shape with other numbers, for one student."""

    @abstractmethod
    def exercise(self, model: Model) -> Exercise: ...

    @property
    def uses_heuristic(self) -> bool:
        return False


def too_large(limit: int, unit: str) -> ProblemError:
    return ProblemError(
        f"this is too large to do by hand: an exercise has at most {limit} {unit}. To see it solved, use `rumbo show`"
    )
