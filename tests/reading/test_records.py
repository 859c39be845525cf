import csv
import io
import re

from hypothesis import given
from hypothesis import strategies as st

from basketry.reading.records import Dialect, read_records, record_chunks, record_fields
from basketry.reading.text.tokens import token_blocks

DIALECTS = [
    Dialect(),
    Dialect(blanks=b" ", field_separators=b",", record_separators=b"\n;", comments=b"#"),
    Dialect(blanks=b"", field_separators=b",;"),
]


def naive_records(content, dialect):
    records = re.split(b"[%s]" % dialect.record_separators, content)
    if not records[-1]:
        records.pop()
    kept = [record for record in records if not record or record[0] not in dialect.comments]
    fields = (re.split(b"[%s]" % dialect.field_separators, record) for record in kept)
    return [[name for field in row if (name := field.strip(dialect.blanks))] for row in fields]


@given(
    content=st.lists(st.sampled_from(b'ab\xff ,;#"\t\r\n\n'), max_size=300).map(bytes),
    dialect=st.sampled_from(DIALECTS),
)
def test_records_equal_splitting_by_hand(write, tiny_blocks, content, dialect):
    path, expected = write(b"\xef\xbb\xbf" + content), naive_records(content, dialect)
    assert list(record_fields(path, dialect)) == list(enumerate(expected, 1))
    rows = [list(dict.fromkeys(row)) for row in expected]
    whole, chunks = read_records(path, dialect), list(record_chunks(path, dialect))
    assert whole.to_arrow().to_pylist() == rows
    assert [row for chunk in chunks for row in chunk.to_arrow().to_pylist()] == rows
    names = list(dict.fromkeys(name for row in rows for name in row))
    assert whole.names.to_pylist() == names
    assert all(chunk.names.to_pylist() == names[: len(chunk.names)] for chunk in chunks)


@given(st.lists(st.lists(st.text('a,"\n'), min_size=1)), st.integers(1, 40))
def test_quoting_is_undone_wherever_blocks_end(rows, size):
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    content = text.getvalue().encode()
    blocks = (content[start : start + size] for start in range(0, len(content), size))
    found = token_blocks(blocks, Dialect(b" ", b",", quote=b'"'), "the text")
    assert [[cell.decode() for cell in row] for some in found for row in some.to_pylist()] == rows
