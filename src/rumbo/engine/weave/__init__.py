"""Weaving: the methods of many small parts become the source of one flat routine.

Calls are inlined, generators are fused with their loops, branches on constants go, and fields become
locals. CPython then runs it like a hand-written loop, and LLVM compiles it as a single function.
"""
