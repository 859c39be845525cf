"""Fail on an import cycle, counting imports in functions and for typing, or on a crowded folder."""

import sys
from collections import Counter
from graphlib import CycleError, TopologicalSorter

import grimp

MOST_MODULES = 15

graph = grimp.build_graph("basketry", cache_dir=None)
imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
try:
    TopologicalSorter(imports).prepare()
except CycleError as error:
    sys.exit(f"These import each other: {' <- '.join(error.args[1])}")

files = (module for module in graph.modules if not graph.find_children(module))
for folder, count in Counter(module.rpartition(".")[0] for module in files).items():
    if count > MOST_MODULES:
        sys.exit(
            f"{folder} has {count} modules. Group them, so that at most {MOST_MODULES} remain."
        )
