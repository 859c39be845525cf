"""From XML to the columns of text that an association model consists of."""

from collections import defaultdict
from itertools import chain
from typing import BinaryIO
from xml.parsers import expat

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, quoted, series
from basketry.common.files import FilePath
from basketry.data.arrow import from_items
from basketry.kernels.arrays import Offsets
from basketry.results.files.description import KEY

Attributes = dict[str, str]

FIGURES = ("support", "confidence", "lift", "leverage", "affinity")

_BLOCK = 1 << 20
_MODEL = "AssociationModel"
_NOT_MODELS = {
    "Header",
    "MiningBuildTask",
    "DataDictionary",
    "TransformationDictionary",
    "Extension",
}
_CUT_SHORT = {
    expat.errors.codes[fault]
    for fault in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_PARTIAL_CHAR,
    )
}


class Columns:
    """Some attributes of many elements, packed to save memory. One that is missing is empty."""

    def __init__(self, *names: str) -> None:
        self.pending: list[Attributes] = []
        self._chunks: dict[str, list[pa.Array]] = {name: [] for name in names}
        self._packed = 0

    def __len__(self) -> int:
        return self._packed + len(self.pending)

    def __getitem__(self, name: str) -> pa.Array:
        return pa.chunked_array(self._chunks[name], pa.string()).combine_chunks()

    def pack(self) -> None:
        if not self.pending:
            return
        for name, chunks in self._chunks.items():
            chunks.append(from_items([one.get(name, "") for one in self.pending], pa.string()))
        self._packed += len(self.pending)
        self.pending.clear()


class Document:
    """A file's one AssociationModel. Tags count by their place, whatever their namespace.

    Attributes:
        description: Basketry's own, as JSON, if it wrote the file.
        extensions: In such a file, the added columns of the rules or itemsets.
        first_members: For each set, where its ItemRef elements start among `members`.
    """

    def __init__(self, file: BinaryIO, path: FilePath) -> None:
        self.path = path
        self.model: Attributes = {}
        self.description: str | None = None
        self.data_types: dict[str, str] = {}
        self.mining_fields: list[Attributes] = []
        self.items: list[Attributes] = []
        self.sets = Columns("id", "support")
        self.members = Columns("itemRef")
        self.first_members: list[int] = []
        self.rules = Columns("antecedent", "consequent", *FIGURES)
        self.extensions = defaultdict[str, Columns](lambda: Columns("value"))
        self._models: list[str] = []
        self._open: list[str] = []
        self._parse(file)
        if _MODEL not in self._models:
            found = series([quoted([tag]) for tag in self._models[:3]], "and") or "no model"
            raise InputError(f"{path} holds {found}. Of PMML, only an {_MODEL} can be loaded.")

    @property
    def offsets(self) -> Offsets:
        return np.array([*self.first_members, len(self.members)], np.int64)

    def _parse(self, file: BinaryIO) -> None:
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = self._refuse_doctype  # Only there can entities be defined.
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _: self._open.pop()
        try:
            for block in chain(iter(lambda: file.read(_BLOCK), b""), [b""]):
                parser.Parse(block, not block)
                for columns in (self.sets, self.members, self.rules, *self.extensions.values()):
                    columns.pack()
        except expat.ExpatError as error:
            if error.code in _CUT_SHORT:
                raise ValueError(f"it is cut short at line {error.lineno:,}") from error
            raise ValueError(f"its XML is faulty: {error}") from error
        except InputError:
            raise
        except (LookupError, ValueError) as error:  # Expat asks Python for other encodings.
            raise InputError(f"Cannot read {self.path}: {error}. Save it as UTF-8.") from error

    def _refuse_doctype(self, *_: object) -> None:
        raise InputError(
            f"{self.path} has a DOCTYPE, whose entities could read other files or fill the memory. "
            "PMML needs none: remove it, if you trust the file."
        )

    def _start(self, name: str, attributes: Attributes) -> None:
        self._open.append(tag := name.rpartition(":")[2])
        match self._open:
            case [_, "AssociationModel", "Itemset", "ItemRef"]:
                self.members.pending.append(attributes)
            case [_, "AssociationModel", "AssociationRule"]:
                self.rules.pending.append(attributes)
            case [_, "AssociationModel", "Itemset"]:
                self.sets.pending.append(attributes)
                self.first_members.append(len(self.members))
            case [_, "AssociationModel", "Itemset" | "AssociationRule", "Extension"]:
                if self.description is not None:
                    self.extensions[attributes.get("name", "")].pending.append(attributes)
            case [_, "AssociationModel", "Item"]:
                self.items.append(attributes)
            case [_, "AssociationModel", "MiningSchema", "MiningField"]:
                self.mining_fields.append(attributes)
            case [_, "AssociationModel", "Extension"] if attributes.get("extender") == KEY:
                self.description = attributes.get("value", "")
            case [_, "DataDictionary", "DataField"]:
                self.data_types[attributes.get("name", "")] = attributes.get("dataType", "")
            case [_, "AssociationModel"]:
                if _MODEL in self._models:
                    raise InputError(f"{self.path} holds several models. Give each its own file.")
                self.model = attributes
                self._models.append(tag)
            case [_, _] if tag not in _NOT_MODELS:
                self._models.append(tag)
            case [_] if tag != "PMML":
                raise InputError(
                    f"{self.path} is XML, but not PMML: it starts with {quoted([tag])}."
                )
