"""Chess through python-chess's push and pop: the default strategy and its options, beside a small plain engine.

All use the same score, order and captures. The work is the positions visited, so compare that column and the time.
"""

from functools import partial

from benchmarks.harness import Job, Timing, timed

WORTH = {1: 100, 2: 300, 3: 320, 4: 500, 5: 900, 6: 0}
CENTRE, MATE = 0x00003C3C3C3C0000, 100_000
OPENINGS = ("e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6", "d4 d5 c4 e6 Nc3 Nf6 Bg5 Be7", "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6")


def boards():
    import chess

    for opening in OPENINGS:
        board = chess.Board()
        for move in opening.split():
            board.push_san(move)
        yield board


def score(board):
    if board.is_checkmate():
        return -MATE
    own, other = board.occupied_co[board.turn], board.occupied_co[not board.turn]
    lead = 7 * ((own & CENTRE).bit_count() - (other & CENTRE).bit_count())
    for piece, cells in enumerate((board.pawns, board.knights, board.bishops, board.rooks, board.queens), 1):
        lead += WORTH[piece] * ((cells & own).bit_count() - (cells & other).bit_count())
    return lead


def order(board, move):
    """The dearest victim first, and then the cheapest attacker."""
    victim = board.piece_type_at(move.to_square)
    return board.piece_type_at(move.from_square) - 10 * victim if victim else 0


def key(board):
    pieces = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    return *pieces, board.occupied_co[0], board.turn, board.castling_rights, board.ep_square


def with_rumbo(strategy, depth):
    import chess

    from rumbo import Game, best_move

    game = Game(
        start=chess.Board(),
        moves=lambda board: board.legal_moves,
        play=chess.Board.push,
        undo=chess.Board.pop,
        key=key,
        mover_score=score,
        order=order,
        noisy=chess.Board.generate_legal_captures,
        null_move=lambda board: None if board.is_check() else chess.Move.null(),
    )
    timing = timed(lambda: [best_move(game, strategy, state=board, max_depth=depth) for board in boards()])
    print(f"  {'':34} {sum(result.stats.visited for result in timing.answer):,} positions:", flush=True)
    return Timing(timing.seconds)


def with_plain_engine(depth):
    """Deepening alpha-beta with the table's move first, null moves and a search of captures."""
    import chess

    visited, best_moves = 0, {}

    def search(board, depth, alpha, beta, may_pass=True):
        nonlocal visited
        visited += 1
        best = score(board) if depth <= 0 else -MATE
        if best >= beta:
            return best
        if may_pass and depth >= 3 and not board.is_check():
            board.push(chess.Move.null())
            passed = -search(board, depth - 3, -beta, 1 - beta, False)
            board.pop()
            if passed >= beta:
                return passed
        known = best_moves.get(key(board))
        moves = board.legal_moves if depth > 0 else board.generate_legal_captures()
        for move in sorted(moves, key=lambda move: (move != known, order(board, move))):
            board.push(move)
            value = -search(board, depth - 1, -beta, -max(alpha, best))
            board.pop()
            if value > best:
                best, best_moves[key(board)] = value, move
                if best >= beta:
                    break
        return best

    horizons = range(1, depth + 1)
    timing = timed(
        lambda: [search(board, near, -2 * MATE, 2 * MATE, False) for board in boards() for near in horizons]
    )
    print(f"  {'':34} {visited:,} positions:", flush=True)
    return Timing(timing.seconds)


def jobs():
    depth = 5
    entries = {
        "rumbo, null move and reductions": partial(with_rumbo, "strongest:null_move,reductions", depth),
        "rumbo, the default": partial(with_rumbo, None, depth),
        "a plain engine with null moves": partial(with_plain_engine, depth),
    }
    yield Job(f"chess, three openings to depth {depth}", entries)
