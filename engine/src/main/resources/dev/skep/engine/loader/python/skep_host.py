"""Runs Python functions for a worker, which writes requests to standard input.

A request is the length of a JSON header, the header, and the header's number of columns. A length
of zero ends the statement. A reply is its length, a status, and then an error's text or else a
number of rows and the columns. All numbers are little-endian.
"""

import ctypes
import faulthandler
import importlib
import inspect
import itertools
import json
import linecache
import os
import pickle
import resource
import struct
import sys
import textwrap
import threading
import traceback
import types

import skep_columns as columns
from skep_values import Refusal, Type

DONE, FAILED, SPOILED = b"\0", b"\1", b"\2"
END_OF_PRINTS = b"\xff"
PR_SET_CHILD_SUBREAPER = 36
MOST_BODIES = 64
ROWS_PER_PIECE = 2048
BIGINT = Type({"kind": "bigint", "name": "bigint"})
BINARY = Type({"kind": "binary", "name": "binary"})

bodies = {}  # The modules that statements gave as text, the least recently used first.


def load_body(name, title, text):
    module = bodies.pop(name, None)
    if module is None:
        source, path = textwrap.dedent(text), "<%s>" % title
        linecache.cache[path] = (len(source), None, source.splitlines(True), path)
        module = sys.modules[name] = types.ModuleType(name)
        try:
            exec(compile(source, path, "exec"), module.__dict__)
        except BaseException:
            del sys.modules[name]
            raise
    bodies[name] = module
    return module


def find_handler(function):
    owner, _, name = function["handler"].rpartition(".")
    if function["body"]:
        found = load_body(function["module"], function["name"], function["body"])
        path = function["handler"].split(".")
    else:
        found, path = importlib.import_module(owner), [name]
    for part in path:
        found = getattr(found, part, None)
    if not callable(found):
        raise Refusal("its code defines no function or class named %s" % function["handler"])
    return found


def check_arguments(handler, count):
    try:
        signature = inspect.signature(handler)
    except (TypeError, ValueError):
        return  # Some functions in C do not tell.
    try:
        signature.bind(*range(count))
    except TypeError as mismatch:
        raise Refusal("its handler does not take the declared parameters: %s" % mismatch) from None


class Site:
    """A function at one place in a statement. Requests name its methods."""

    def __init__(self, function):
        self.handler = find_handler(function)
        self.parameters = [Type(each) for each in function["parameters"]]
        self.result = Type(function["result"])
        self.library = columns.library_of(self.handler) if function["kind"] == "SCALAR" else None
        self.kind = function["kind"]
        self.pending = None
        self.states = {}

    def check(self, header, given):
        count = len(self.parameters)
        if self.kind != "AGGREGATE":
            check_arguments(self.handler, count)
        elif all(callable(getattr(self.handler, name, None)) for name in ("add", "merge", "result")):
            state = self.handler()
            check_arguments(state.add, count)
            pickle.dumps(state)
        else:
            raise Refusal("its handler must be a class with the methods add, merge and result")
        return 0, []

    def call(self, header, given):
        rows, handler = header["rows"], self.handler
        if self.library:
            whole = handler(*map(self.library.read, given, self.parameters))
            return rows, [self.library.write(whole, self.result, rows)]
        if given:
            results = list(map(handler, *map(columns.read, given, self.parameters)))
        else:
            results = [handler() for _ in range(rows)]
        if len(results) < rows:
            raise Refusal("it raised StopIteration")
        return rows, [columns.write(results, self.result)]

    def generate(self, header, given):
        """The first column numbers the input rows, in the request and in the reply."""
        numbers, *arguments = map(columns.read, given, [BIGINT] + self.parameters)
        self.pending = (
            (number, row)
            for number, *values in zip(numbers, *arguments)
            for row in map(self.result.row, self.rows_of(values))
        )
        return self.more(header, given)

    def rows_of(self, values):
        rows = self.handler(*values)
        if isinstance(rows, (str, bytes, dict)):
            raise Refusal("it must yield its rows, but returned a %s" % type(rows).__name__)
        return () if rows is None else rows

    def more(self, header, given):
        piece = list(itertools.islice(self.pending, ROWS_PER_PIECE))
        written = [columns.write([number for number, _ in piece], BIGINT)]
        for place, field in enumerate(self.result.children):
            written.append(columns.write([row[place] for _, row in piece], field, checked=True))
        return len(piece), written

    def fold(self, header, given):
        """Adds rows or partial results to the groups that the first column names."""
        merges = header["merges"]
        for group, *values in zip(*map(columns.read, given, [BIGINT] + ([BINARY] if merges else self.parameters))):
            state = self.states.get(group)
            if state is None:
                state = self.states[group] = self.handler()
            if merges:
                state.merge(pickle.loads(values[0]))
            else:
                state.add(*values)
        if header["ends"] < 0:
            return 0, []
        state = self.states.pop(header["ends"], None)
        if state is None:
            state = self.handler()
        if header["partial"]:
            return 1, [columns.write([pickle.dumps(state)], BINARY)]
        return 1, [columns.write([state.result()], self.result)]


def explain(failure):
    """What went wrong first, since a long text is cut, and then the function's own frames."""
    if isinstance(failure, Refusal):
        return str(failure)
    report = traceback.TracebackException.from_exception(failure)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(("<skep>", "<frozen"))]
    lines = list(report.format())
    return lines[-1] + "".join(lines[:-1]).rstrip()


def answer(sites, header, given):
    if "function" in header:
        sites[header["site"]] = Site(header["function"])
    rows, written = getattr(sites[header["site"]], header["step"])(header, given)
    return [DONE, struct.pack("<i", rows), *itertools.chain.from_iterable(written)]


def has_children():
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
        return True
    except ChildProcessError:
        return False


def end_statement(sites):
    sites.clear()
    while len(bodies) > MOST_BODIES:
        sys.modules.pop(bodies.pop(next(iter(bodies))).__name__, None)
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    os.write(2, END_OF_PRINTS)
    left = threading.active_count() > 1 or has_children() or sys.stdout.closed or sys.stderr.closed
    return [SPOILED if left else DONE]


def serve():
    memory, *paths = sys.argv[1:]
    del sys.argv[1:]
    sys.path[:0] = paths
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
    os.setsid()  # A function's `kill 0` must not reach the worker.
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb", buffering=1 << 16)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()
    pid, sites = os.getpid(), {}
    while start := requests.read(4):
        try:
            (length,) = struct.unpack("<i", start)
            if length:
                header = json.loads(requests.read(length))
                reply = answer(sites, header, [columns.receive(requests) for _ in range(header["columns"])])
            else:
                os.chdir(paths[0])
                reply = end_statement(sites)
        except MemoryError:
            reply = [SPOILED, b"it needs more memory than the setting worker.python-memory allows"]
        except BaseException as failure:
            reply = [FAILED, explain(failure).encode(errors="backslashreplace")]
        if os.getpid() != pid:
            break  # A function has forked, and this is the child.
        replies.write(struct.pack("<I", min(sum(map(len, reply)), 1 << 31)))
        replies.writelines(reply)
        replies.flush()
    os._exit(0)
