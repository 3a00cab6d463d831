"""Each module is one problem or game, runnable as `rumbo solve NAME`.

It has `problem` (or `game`), and may have `build(...)`, whose parameters the command line can set, and
`strategy`, to use when none is given.
"""
