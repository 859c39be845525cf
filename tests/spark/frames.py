"""To and from Spark's frames."""

from importlib import import_module


def miners():
    """Imported late, so that the tests can skip without PySpark."""
    return import_module("basketry.spark")


def frame_of(spark, oracle):
    return spark.createDataFrame([(sorted(one),) for one in oracle.baskets], "items array<bigint>")


def rows_in(result):
    """Every column of a frame or of a local result, in an order that does not depend on either."""
    table = result.toArrow() if hasattr(result, "toArrow") else result.to_arrow()
    return table.column_names, sorted(tuple(row.values()) for row in table.to_pylist())
