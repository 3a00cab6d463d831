from .batch import WorkersLost as WorkersLost, search_many as search_many
from .counting import count_solutions as count_solutions
