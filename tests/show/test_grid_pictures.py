"""Pictures of hexagons, volumes, straight lines, wide units and fields, read back pixel by pixel."""

import math
from itertools import combinations

import numpy as np
import pytest
from PIL import ImageColor

from rumbo import FormatError, search
from rumbo.show import replay, save, style
from rumbo.show.pictures.terrain import terrain_of
from rumbo.spaces import Grid
from tests.show.test_pictures import backdrop
from tests.spaces.grid.explicit import LAYOUTS, World

WALL = ImageColor.getrgb(style.WALL)


def walls_seen(image, result):
    """Which cells are drawn as walls, at the places where the path would be drawn."""
    shape, terrain = result.problem.grid.shape, terrain_of(result.problem, result.path)
    zoom = image.width / terrain.ink.width
    points = (terrain.plan.points(list(np.ndindex(shape))) + 0.5) * zoom
    return np.reshape([image.getpixel((int(x), int(y))) == WALL for x, y in points], shape)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_hexagons_lie_as_their_layout_says(drawn, layout):
    walls = np.array([[0, 1, 0, 0, 1], [0, 0, 0, 1, 0], [1, 0, 0, 0, 0]], bool)
    result = search(Grid(walls=walls, hexagonal=layout).problem((0, 0), (2, 4)), trace=True)
    assert (walls_seen(backdrop(drawn(result)), result) == walls).all()
    plan, centre = terrain_of(result.problem, result.path).plan, World(walls, hexagonal=layout).centre
    for pair in combinations(np.ndindex(walls.shape), 2):
        assert math.dist(*plan.points(pair)) == pytest.approx(plan.pitch * math.dist(*map(centre, pair)))
    assert replay(result).html()


def test_a_volume_has_a_panel_for_each_layer(drawn):
    walls = np.zeros((3, 2, 4), bool)
    walls[0, 1, 3] = walls[2, 0, 1] = True
    result = search(Grid(walls=walls).problem((0, 0, 0), (2, 1, 3)), trace=True)
    drawing = drawn(result)
    assert {"layer 0", "layer 1", "layer 2"} <= set(drawing.texts)
    assert (walls_seen(backdrop(drawing), result) == walls).all()
    assert replay(result).html()


def test_a_line_through_many_layers_is_drawn_in_pieces(drawn):
    grid = Grid(walls=np.zeros((70, 5, 5)))
    drawing = drawn(search(grid.problem((0, 0, 0), (69, 4, 4), any_angle=True), compile=False))
    assert "layers 68–69" in drawing.texts
    assert len(drawing.edges) == 35


def test_a_wide_unit_covers_its_cells(drawn):
    image = backdrop(drawn(search(Grid(walls=np.zeros((3, 4))).problem((0, 0), (0, 1), size=2))))
    cell = image.width // 4
    white = [[image.getpixel((cell * x + 4, cell * y + 4)) == (255,) * 3 for x in range(4)] for y in range(3)]
    assert white == [[False, False, False, True], [False, False, False, True], [True] * 4]


def test_a_field_darkens_with_the_cost(drawn, tmp_path):
    field = Grid.from_text(["G..#."]).field()
    drawing = drawn(field)
    image = backdrop(drawing)
    near, middle, far, wall, lost = (image.getpixel((image.width // 5 * x + 3, 3)) for x in range(5))
    assert sum(lost) > sum(near) > sum(middle) > sum(far) > sum(wall) and wall == WALL
    assert {"cost 2", "reaches no goal"} <= set(drawing.texts)
    assert "<img" in field._repr_html_()
    with pytest.raises(FormatError, match="no steps to replay"):
        save(field, tmp_path / "field.html")
