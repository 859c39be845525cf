"""How the command's users are spoken to."""

import shlex
from collections.abc import Mapping
from typing import ClassVar

from basketry.common.errors import Wording


class CommandWording(Wording):
    phrases: ClassVar[Mapping[str, str]] = {
        "as_data": "to basketry evaluate",
        "evaluate_call": "basketry evaluate",
        "documents_call": "--documents",
        "sequences_call": "basketry sequences or basketry sequence-rules",
        "baskets_call": "basketry rules or basketry itemsets",
        "scan_instead": "Add --scan",
        "give_several": "repeat the option for each",
        "report_call": "",
    }

    def option(self, name: str) -> str:
        return "--" + name.replace("_", "-")

    def call(self, options: Mapping[str, object]) -> str:
        return " ".join(
            self.option(name if one else f"no_{name}")
            if isinstance(one, bool)
            else f"{self.option(name)} {shlex.quote('none' if one is None else str(one))}"
            for name, value in options.items()
            for one in (value if isinstance(value, list) else [value])
        )
