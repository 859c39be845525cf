import subprocess
import sys

# In a process of its own, where no other test has called a kernel.
SCRIPT = """
import importlib, pkgutil, re, sys
from pathlib import Path
from basketry import kernels
from basketry.cli import main

sys.argv = ["basketry", "warmup"]
try:
    main()
except SystemExit as end:
    assert not end.code
for found in pkgutil.walk_packages(kernels.__path__, "basketry.kernels."):
    module = importlib.import_module(found.name)
    for name in re.findall(r"^@kernel\\ndef (\\w+)", Path(module.__file__).read_text(), re.M):
        kernel = getattr(module, name)
        dispatcher = kernel if hasattr(kernel, "stats") else kernel.__wrapped__
        signatures = dispatcher.nopython_signatures
        print(found.name, name, bool(signatures))
        # Returning a named tuple runs Python code, in which Ctrl-C would crash the process.
        assert not any(hasattr(one.return_type, "fields") for one in signatures), name
"""


def test_warmup_misses_no_kernel():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "find_subsets True" in done.stdout
    assert [line for line in done.stdout.splitlines() if line.endswith("False")] == []
