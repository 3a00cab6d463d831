"""Rush Hour on one string of 36 letters."""

from rumbo import Problem


def slides(board):
    for car in sorted(set(board) - {"."}):
        first, last = board.index(car), board.rindex(car)
        step = 1 if board[first + 1] == car else 6
        for source, target in ((last, first - step), (first, last + step)):
            inside = 0 <= target < 36 and (step == 6 or target // 6 == first // 6)
            if inside and board[target] == ".":
                cells = list(board)
                cells[source], cells[target] = ".", car
                yield "".join(cells), 1, (car, target > source)


def build(large):
    start = "BB...CD..E.CDAAE.CD..E..F...GGF.HHH."
    if large:
        return Problem(
            start="BB.C.K.D.C.K.DAA..E..GG.E.F.HH..F.JJ", is_goal=lambda board: False, edges=slides
        )
    return Problem(start=start, is_goal=lambda board: board[16:18] == "AA", edges=slides)
