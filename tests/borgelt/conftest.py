import pytest

from basketry.borgelt import run

SHOP = "tea milk\ntea milk jam\ntea\n\nmilk bun\ntea milk milk\n"


class Command:
    """Runs `apriori` in this process, in a folder of its own."""

    def __init__(self, folder, capture):
        self.folder, self._capture = folder, capture

    def __call__(self, options="", text=SHOP, appearances=None):
        """The output's lines. `options` is a list, or text to split."""
        arguments = options.split() if isinstance(options, str) else options
        for name, content in (("in", text), ("app", appearances or "")):
            (self.folder / name).write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        status = self.run(*arguments, "in", "-", *["app"] * (appearances is not None))
        assert status == 0, self.messages
        return self.output.decode(errors="surrogateescape").split("\n")[:-1]

    def run(self, *arguments):
        status = run(list(arguments))
        self.output, messages = self._capture.readouterr()
        self.messages = messages.decode()
        return status


@pytest.fixture
def apriori(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    return Command(tmp_path, capsysbinary)
