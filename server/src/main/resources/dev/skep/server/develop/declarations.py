"""Declares the public functions and aggregate classes of a file by their type hints, for skep try."""

import collections.abc
import datetime
import decimal
import importlib.util
import inspect
import sys
import typing

SIMPLE = {
    bool: "boolean",
    int: "bigint",
    float: "double",
    str: "string",
    bytes: "binary",
    decimal.Decimal: "decimal(38,18)",
    datetime.date: "date",
    datetime.datetime: "timestamp",
}

# The body of each function. What has no hint is shown as text.
BODY = """
import importlib.util, sys
if "tried" not in sys.modules:
    spec = importlib.util.spec_from_file_location("tried", %r)
    sys.modules["tried"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["tried"])
handler = own = getattr(sys.modules["tried"], %r)
text = lambda value: None if value is None else str(value)
"""
AS_TEXT = {
    "scalar": "handler = lambda *values: text(own(*values))",
    "table": "handler = lambda *values: map(text, own(*values))",
    "aggregate": "class handler(own):\n    def result(self): return text(super().result())",
}


def sql_type(hint):
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if hint in SIMPLE:
        return SIMPLE[hint]
    if type(None) in parts and len(parts) == 2:
        return sql_type(next(part for part in parts if part is not type(None)))
    if origin is list and parts:
        return "array<%s>" % sql_type(parts[0])
    if origin is dict and parts:
        return "map<%s,%s>" % tuple(map(sql_type, parts))
    if origin is None and typing.get_type_hints(hint):
        return "struct<%s>" % ",".join("`%s`:%s" % field for field in fields(hint))
    raise TypeError("its hint %s names no SQL type" % inspect.formatannotation(hint))


def fields(row):
    if typing.get_origin(row) is tuple:
        return [("c%d" % place, sql_type(part)) for place, part in enumerate(typing.get_args(row), 1)]
    named = typing.get_type_hints(row) if isinstance(row, type) else {}
    return [(name, sql_type(part)) for name, part in named.items()] or [("col", sql_type(row))]


def declaration(name, code):
    """The beginning of its CREATE statement, and what its body must add."""
    aggregates = inspect.isclass(code)
    taker, giver = (code.add, code.result) if aggregates else (code, code)
    hints, result = typing.get_type_hints(taker), typing.get_type_hints(giver).get("return")
    names = list(inspect.signature(taker).parameters)[aggregates:]
    parameters = ", ".join("`%s` %s" % (each, sql_type(hints.get(each, str))) for each in names)
    yields = typing.get_origin(result) in (collections.abc.Iterator, collections.abc.Iterable, collections.abc.Generator)
    kind = "aggregate" if aggregates else "table" if yields or inspect.isgeneratorfunction(code) else "scalar"
    if kind == "table":
        returns = "TABLE (%s)" % ", ".join("`%s` %s" % each for each in fields(typing.get_args(result)[0] if yields else str))
    else:
        returns = sql_type(result or str)
    head = "%sFUNCTION `%s`(%s) RETURNS %s" % ("AGGREGATE " * aggregates, name, parameters, returns)
    return head, "" if result else AS_TEXT[kind]


def declare(file):
    spec = importlib.util.spec_from_file_location("tried", file)
    module = sys.modules["tried"] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules["tried"]
        raise
    for name, code in list(vars(module).items()):
        own = getattr(code, "__module__", None) == "tried" and not name.startswith("_")
        if own and (inspect.isfunction(code) or all(hasattr(code, step) for step in ("add", "merge", "result"))):
            try:
                head, added = declaration(name, code)
                yield head, " LANGUAGE PYTHON HANDLER 'handler' AS $$%s$$" % (BODY % (file, name) + added)
            except (TypeError, NameError) as reason:
                yield "Warning: %s needs a CREATE FUNCTION of its own, since %s" % (name, reason), None
