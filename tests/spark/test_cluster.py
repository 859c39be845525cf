"""Two executors, each a process of its own."""

import pytest

import basketry as bk
from tests.mining.oracle import make
from tests.spark.frames import frame_of, miners, rows_in

pytestmark = pytest.mark.xdist_group("spark")
MASTER = "local-cluster[2,1,1024]"


def failing_once(frame, folder):
    """The same rows, but the first attempt at partition 0 dies after it has passed them all on."""
    folder.mkdir()

    def copy(batches):
        from pyspark import TaskContext

        yield from batches
        task = TaskContext.get()
        if task.partitionId() == 0 and task.attemptNumber() == 0:
            (folder / str(task.stageId())).touch()
            raise RuntimeError("This attempt was meant to fail.")

    return frame.mapInArrow(copy, frame.schema)


def test_executors_find_the_rows_in_memory_even_when_tasks_are_retried(spark, tmp_path):
    oracle = make(3, 500, 9, 0.5)
    frame = failing_once(frame_of(spark, oracle), tmp_path / "input")
    found = miners().mine_rules(frame, item="items", min_count=20, shards=3)
    expected = rows_in(bk.mine_rules(oracle.data, min_count=20))
    assert rows_in(failing_once(found, tmp_path / "output")) == expected
    failures = [len(list((tmp_path / name).iterdir())) for name in ("input", "output")]
    assert failures == [2, 1]  # While counting, dealing and searching.
