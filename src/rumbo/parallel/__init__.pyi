from .batch import search_many as search_many
from .counting import count_solutions as count_solutions
from .crew import WorkersLost as WorkersLost
