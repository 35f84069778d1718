"""Columns as they travel, and as lists, pandas series and Arrow arrays.

A column is its form, whether it has NULLs, the sizes of its marks and of its data, and then those.
A row's mark is -1 for NULL, and otherwise the length of its text. The forms of the data are 64-bit
integers, doubles, texts that each end in a zero byte, and JSON for all else.
"""

import json
import struct
import typing
from array import array

from skep_values import Refusal

HEAD = struct.Struct("<c?ii")
WHOLE, REAL, TEXT, JSON = b"q", b"d", b"s", b"j"
NONE = type(None)

# For each type with a form of its own: that, the classes that need no check, and what stands for NULL.
PLAIN = {
    "int": (WHOLE, {int, NONE}, 0),
    "bigint": (WHOLE, {int, NONE}, 0),
    "double": (REAL, {float, NONE}, 0.0),
    "string": (TEXT, {str, NONE}, ""),
}


class Column(typing.NamedTuple):
    form: bytes
    has_nulls: bool
    marks: memoryview
    data: bytearray


def receive(stream):
    form, has_nulls, marks, size = HEAD.unpack(stream.read(HEAD.size))
    column = Column(form, has_nulls, memoryview(stream.read(marks)).cast("i"), bytearray(size))
    stream.readinto(column.data)
    return column


def pack(form, data, marks=b""):
    return [HEAD.pack(form, bool(marks), len(marks), len(data)), marks, data]


def read(column, sql_type):
    """The list of a column's values."""
    if column.form == JSON:
        return list(map(sql_type.read, json.loads(b"[%s]" % column.data[:-1])))
    values = texts(column) if column.form == TEXT else memoryview(column.data).cast(column.form.decode()).tolist()
    if column.has_nulls:
        return [None if mark < 0 else value for mark, value in zip(column.marks, values)]
    return values


def texts(column):
    values = column.data.decode(errors="replace").split("\0")
    values.pop()
    if len(values) > len(column.marks):  # A text has a zero byte of its own.
        values, start = [], 0
        for mark in column.marks:
            end = start + max(mark, 0)
            values.append(column.data[start:end].decode(errors="replace"))
            start = end + 1
    return values


def write(values, sql_type, checked=False):
    """The column of a list. A checked list holds what the type's `write` gave."""
    form, plain, blank = PLAIN.get(sql_type.kind, (JSON, set(), None))
    classes = set(map(type, values))
    if not checked and not classes <= plain:
        values = list(map(sql_type.write, values))
    if form != JSON:
        marks, dense = b"", values
        if NONE in classes:
            marks = array("i", [-(value is None) for value in values]).tobytes()
            dense = [blank if value is None else value for value in values]
        if form == WHOLE and dense:
            sql_type.write(min(dense)), sql_type.write(max(dense))
        if form != TEXT:
            return pack(form, array(form.decode(), dense).tobytes(), marks)
        data = ("\0".join(dense) + "\0").encode()
        if data.count(0) == len(dense):
            return pack(form, data, marks)
    return pack(JSON, json.dumps(values, ensure_ascii=False).encode())


def write_numbers(numbers, sql_type, nan_is_null):
    """The column of a NumPy array, or None if it must go value by value."""
    kind = numbers.dtype.kind
    if sql_type.kind == "double" and kind in "fiu":
        numbers = numbers.astype("<f8", copy=False)
        missing = numbers != numbers
        marks = (-missing.astype("<i4")).tobytes() if nan_is_null and missing.any() else b""
        return pack(REAL, numbers.tobytes(), marks)
    if sql_type.kind in ("int", "bigint") and kind in "iu":
        sql_type.write(int(numbers.min())), sql_type.write(int(numbers.max()))
        return pack(WHOLE, numbers.astype("<i8", copy=False).tobytes())
    return None


def check_column(whole, classes, rows):
    if not isinstance(whole, classes):
        raise Refusal("it must return a %s, not %s" % (classes[0].__name__, type(whole).__name__))
    if len(whole) != rows:
        raise Refusal("it returned %d values for %d rows" % (len(whole), rows))


class Pandas:
    def __init__(self):
        import numpy
        import pandas

        self.numpy, self.pandas = numpy, pandas
        self.text = pandas.Series([""]).dtype
        self.arrow = Arrow() if getattr(self.text, "storage", None) == "pyarrow" else None

    def read(self, column, sql_type):
        if column.form in (WHOLE, REAL) and not column.has_nulls:
            return self.pandas.Series(self.numpy.frombuffer(column.data, column.form.decode()), copy=False)
        if column.form == TEXT and self.arrow:
            return self.pandas.Series(self.text.__from_arrow__(self.arrow.read(column, sql_type)), copy=False)
        values = read(column, sql_type)
        # Left to itself, pandas makes floats of whole numbers that stand beside a None.
        return self.pandas.Series(values, dtype="Int64" if sql_type.bits and None in values else None)

    def write(self, whole, sql_type, rows):
        check_column(whole, (self.pandas.Series, self.numpy.ndarray), rows)
        if isinstance(whole.dtype, self.numpy.dtype):
            if written := write_numbers(self.numpy.asarray(whole), sql_type, nan_is_null=True):
                return written
        elif self.arrow and getattr(whole.dtype, "storage", None) == "pyarrow":
            return self.arrow.write(self.arrow.arrow.array(whole.array), sql_type, rows)
        values = self.numpy.asarray(whole.astype(object)).tolist()
        missing = self.numpy.asarray(self.pandas.isna(whole))
        if missing.any():
            values = [None if gone else value for gone, value in zip(missing.tolist(), values)]
            if sql_type.bits and whole.dtype.kind == "f":
                values = [int(each) if each is not None and each.is_integer() else each for each in values]
        return write(values, sql_type)


class Arrow:
    def __init__(self):
        import pyarrow
        import pyarrow.compute

        self.arrow, self.compute = pyarrow, pyarrow.compute
        self.zero, self.one = pyarrow.array([0], pyarrow.int64()), pyarrow.scalar(1, pyarrow.int64())

    def read(self, column, sql_type):
        arrow = self.arrow
        if column.form in (WHOLE, REAL) and not column.has_nulls:
            kind = arrow.int64() if column.form == WHOLE else arrow.float64()
            return arrow.Array.from_buffers(kind, len(column.marks), [None, arrow.py_buffer(column.data)])
        if column.form == TEXT:
            try:
                return self.read_texts(column)
            except arrow.ArrowInvalid:
                pass  # Bytes that are not UTF-8 are replaced below.
        return arrow.array(read(column, sql_type), self.type_of(sql_type))

    def read_texts(self, column):
        """Makes no Python object of any text: the marks say where each one ends."""
        arrow, compute, rows = self.arrow, self.compute, len(column.marks)
        marks = arrow.Array.from_buffers(arrow.int32(), rows, [None, arrow.py_buffer(column.marks)]).cast(arrow.int64())
        sizes = compute.add(compute.max_element_wise(marks, self.zero[0]), self.one)
        starts = compute.cumulative_sum(arrow.concat_arrays([self.zero, sizes]))
        present = compute.greater_equal(marks, self.zero[0]).buffers()[1] if column.has_nulls else None
        buffers = [present, starts.buffers()[1], arrow.py_buffer(column.data)]
        ended = arrow.Array.from_buffers(arrow.large_binary(), rows, buffers)
        return compute.binary_slice(ended, 0, -1).cast(arrow.large_string())

    def write_texts(self, texts):
        """None if a text has a zero byte of its own."""
        arrow, large = self.arrow, self.arrow.large_string()
        marks = b""
        if texts.null_count:
            marks = self.compute.negate(texts.is_null().cast(arrow.int32())).buffers()[1][: 4 * len(texts)].to_pybytes()
            texts = texts.fill_null("")
        row = arrow.LargeListArray.from_arrays([0, len(texts)], texts.cast(large))
        data = self.compute.binary_join(row, arrow.scalar("\0", large))[0].as_buffer().to_pybytes() + b"\0"
        return pack(TEXT, data, marks) if data.count(0) == len(texts) else None

    def type_of(self, sql_type):
        arrow, kind = self.arrow, sql_type.kind
        parts = list(map(self.type_of, sql_type.children))
        if sql_type.bits:
            return arrow.int64()
        if kind == "decimal":
            return arrow.decimal128(sql_type.size, sql_type.scale)
        if kind == "array":
            return arrow.list_(*parts)
        if kind == "map":
            return arrow.map_(*parts)
        if kind == "struct":
            return arrow.struct(list(zip(sql_type.fields, parts)))
        if kind == "timestamp with local time zone":
            return arrow.timestamp("us", "UTC")
        if kind == "uniontype":
            raise Refusal("an Arrow array cannot hold a uniontype")
        aliases = dict.fromkeys(("string", "char", "varchar"), "large_string") | {"float": "double", "date": "date32"}
        aliases.update(timestamp="timestamp[us]", interval_day_time="duration[us]")
        return arrow.type_for_alias(aliases.get(kind, kind))

    def write(self, whole, sql_type, rows):
        check_column(whole, (self.arrow.Array, self.arrow.ChunkedArray), rows)
        if isinstance(whole, self.arrow.ChunkedArray):
            whole = whole.combine_chunks()
        if sql_type.kind == "string" and whole.type in (self.arrow.string(), self.arrow.large_string()):
            if written := self.write_texts(whole):
                return written
        if not whole.null_count:
            form = PLAIN.get(sql_type.kind, (JSON,))[0]
            if (form, whole.type) == (REAL, self.arrow.float64()) or (sql_type.kind, whole.type) == ("bigint", self.arrow.int64()):
                return pack(form, whole.buffers()[1].slice(8 * whole.offset, 8 * rows).to_pybytes())
        return write(whole.to_pylist(), sql_type)


def library_of(handler):
    """How a handler whose type hints ask for whole columns gets them, or None."""
    for name, hint in getattr(handler, "__annotations__", {}).items():
        if isinstance(hint, str) and hint.partition("[")[0].endswith(("Series", "Array")):
            hint = eval(hint.partition("[")[0], handler.__globals__)
        package = getattr(hint, "__module__", "").partition(".")[0]
        if name != "return" and package == "pandas" and getattr(hint, "__name__", "") == "Series":
            return Pandas()
        if name != "return" and package == "pyarrow":
            return Arrow()
    return None
