"""The benchmark's Python functions, which Skep and PySpark both run."""

import pandas as pd


def score(amount, quantity):
    return amount * quantity / (1 + quantity)


def strip(name):
    return None if name is None else name.strip("ha")


def scores(amount: pd.Series, quantity: pd.Series) -> pd.Series:
    return amount * quantity / (1 + quantity)


def strips(name: pd.Series) -> pd.Series:
    return name.str.strip("ha")
