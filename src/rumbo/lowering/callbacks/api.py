"""The table through which compiled code reaches Python: functions of its C API, and then the objects that it needs."""

import ctypes
from array import array
from collections.abc import Iterable
from typing import Any

SERVE, KEYBOARD_INTERRUPT, A_DOUBLE = range(3)
TAKE_GIL, GIVE_GIL, HOLD, RELEASE, CALL, TYPE, LENGTH, APPEND, SET_SLICE, NEW_TUPLE, SET_ITEM = range(3, 14)
NEW_INTEGER, INTEGER_VALUE, READ_MEMBER, NEW_BYTES, DATA_OF_BYTES, NEW_TEXT, UTF8 = range(14, 21)
ERROR, ERROR_MATCHES, CLEAR_ERROR, INTERRUPT, FIRST_OBJECT = range(21, 26)
_FUNCTIONS = """
    PyGILState_Ensure PyGILState_Release Py_IncRef Py_DecRef PyObject_CallObject PyObject_Type PyObject_Size
    PyList_Append PyList_SetSlice PyTuple_New PyTuple_SetItem
    PyLong_FromLongLong PyLong_AsLongLong PyMember_GetOne PyBytes_FromStringAndSize PyBytes_AsString
    PyUnicode_FromKindAndData PyUnicode_AsUTF8AndSize
    PyErr_Occurred PyErr_ExceptionMatches PyErr_Clear PyErr_SetInterrupt
"""


class _Member(ctypes.Structure):
    """A PyMemberDef. Compiled code passes only integers, so it makes a float by having one read from memory."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("type", ctypes.c_int),
        ("offset", ctypes.c_ssize_t),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


_DOUBLE = _Member(b"value", 4, 0, 0, None)  # 4 is Py_T_DOUBLE


def _address(function: Any) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def table(serve: Any, objects: Iterable[Any]) -> "array[int]":
    """The caller keeps the objects alive."""
    functions = [_address(getattr(ctypes.pythonapi, name)) for name in _FUNCTIONS.split()]
    return array(
        "q",
        [_address(serve), id(KeyboardInterrupt), ctypes.addressof(_DOUBLE), *functions, *map(id, objects)],
    )
