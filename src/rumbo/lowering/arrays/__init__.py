"""NumPy's arrays, and other buffers, in compiled code.

`views`, `indexing` and `packing` serve any buffer. The other files import NumPy, so they are loaded only if it is.
`primitives` has the few operations in which `making`, `rearranging`, `elementwise` and `reductions` are written, as
plain Python that is lowered like the prelude.
"""
