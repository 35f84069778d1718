"""Converts single values between Python's own types and the JSON in which they travel."""

import base64
import decimal
import numbers
import reprlib
from collections.abc import Mapping
from datetime import date, datetime, timedelta, timezone

MICROSECOND = timedelta(microseconds=1)
EPOCHS = {
    "timestamp": datetime(1970, 1, 1),
    "timestamp with local time zone": datetime(1970, 1, 1, tzinfo=timezone.utc),
    "interval_day_time": timedelta(0),
}
FIRST_DAY = date(1970, 1, 1).toordinal()
BITS = {"tinyint": 8, "smallint": 16, "int": 32, "bigint": 64, "interval_year_month": 32}
LARGEST_FLOAT = 3.4028235e38


class Refusal(Exception):
    """A mistake in how a function meets SQL, for which a traceback would say nothing."""


class Type:
    """One of Hive's types."""

    def __init__(self, description):
        self.kind, self.name = description["kind"], description["name"]
        self.size, self.scale = description.get("size"), description.get("scale")
        self.fields = description.get("fields")
        self.children = [Type(child) for child in description.get("children", ())]
        self.bits = BITS.get(self.kind)

    def read(self, value):
        kind, children = self.kind, self.children
        if value is None:
            return None
        if kind in EPOCHS:
            return EPOCHS[kind] + value * MICROSECOND
        if kind == "date":
            return date.fromordinal(FIRST_DAY + value)
        if kind == "decimal":
            return decimal.Decimal(value)
        if kind == "binary":
            return base64.b64decode(value)
        if kind == "array":
            return list(map(children[0].read, value))
        if kind == "map":
            return {children[0].read(key): children[1].read(item) for key, item in value}
        if kind == "struct":
            return {name: child.read(item) for name, child, item in zip(self.fields, children, value)}
        if kind == "uniontype":
            return value[0], children[value[0]].read(value[1])
        return value

    def write(self, value):
        """Raises a Refusal unless the value is of this type."""
        if value is None:
            return None
        written = self.convert(value)
        if written is None and type(value).__module__ == "numpy":
            return self.write(value.tolist())
        if written is None:
            raise Refusal("it returned the %s %s, which is no %s" % (type(value).__name__, reprlib.repr(value), self.name))
        return written

    def row(self, value):
        """The fields of a table function's row. With one column, the value may stand alone."""
        if len(self.children) == 1 and not isinstance(value, tuple):
            value = (value,)
        return self.write(value) or [None] * len(self.children)

    def convert(self, value):
        """None if the value does not fit."""
        kind = self.kind
        if isinstance(value, bool):
            return value if kind == "boolean" else None
        if self.bits and isinstance(value, numbers.Integral):
            return int(value) if int(value) >> (self.bits - 1) in (0, -1) else None
        if kind in ("float", "double") and isinstance(value, (numbers.Real, decimal.Decimal)):
            return None if kind == "float" and LARGEST_FLOAT < abs(value) < float("inf") else float(value)
        if kind in ("string", "varchar", "char") and isinstance(value, str):
            return None if self.size and len(value) > self.size else str.__str__(value)
        if kind == "decimal" and isinstance(value, (decimal.Decimal, int)):
            return format(decimal.Decimal(value), "f") if decimal.Decimal(value).is_finite() else None
        if kind == "binary" and isinstance(value, (bytes, bytearray, memoryview)):
            return base64.b64encode(value).decode()
        if kind == "date" and isinstance(value, date) and not isinstance(value, datetime):
            return value.toordinal() - FIRST_DAY
        if kind in EPOCHS and isinstance(value, type(EPOCHS[kind])):
            same_kind = (getattr(value, "tzinfo", None) is None) == (getattr(EPOCHS[kind], "tzinfo", None) is None)
            return (value - EPOCHS[kind]) // MICROSECOND if same_kind else None
        return self.convert_nested(value) if self.children else None

    def convert_nested(self, value):
        kind, children, listed = self.kind, self.children, isinstance(value, (list, tuple))
        if kind == "array" and listed:
            return list(map(children[0].write, value))
        if kind == "map" and (isinstance(value, Mapping) or listed and all(isinstance(each, tuple) for each in value)):
            return [(children[0].write(key), children[1].write(item)) for key, item in dict(value).items()]
        if kind == "uniontype" and listed and len(value) == 2 and value[0] in range(len(children)):
            return value[0], children[value[0]].write(value[1])
        if kind == "struct" and not listed:
            named = value if isinstance(value, Mapping) else getattr(value, "__dict__", {})
            named = {str(name).lower(): item for name, item in named.items()}
            names = [name.lower() for name in self.fields]
            return self.convert_nested([named[name] for name in names]) if named.keys() == set(names) else None
        if kind == "struct" and len(value) == len(children):
            return [child.write(item) for child, item in zip(children, value)]
        return None
