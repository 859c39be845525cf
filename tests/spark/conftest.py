import os
import shutil
import sys
from importlib.util import find_spec

import pytest

SETTINGS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "50",
    "spark.default.parallelism": "3",
}


@pytest.fixture(scope="module")
def spark(request, tmp_path_factory):
    """A session on the module's MASTER."""
    if not (find_spec("pyspark") and shutil.which("java")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Needs PySpark and Java 17.")
    from pyspark.find_spark_home import _find_spark_home
    from pyspark.sql import SparkSession

    # A local cluster's workers keep their logs under Spark's home, so give them one of their own.
    home = tmp_path_factory.mktemp("spark")
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(os.path.join(_find_spark_home(), part))  # noqa: PTH118
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder.master(request.module.MASTER).config(map=SETTINGS)
        with builder.getOrCreate() as session:
            yield session
