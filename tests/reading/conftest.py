import pytest

from basketry.reading.text import files


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file, untouched, and give its path."""

    def write(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def tiny_blocks(monkeypatch):
    monkeypatch.setattr(files, "BLOCK_SIZE", 64)
