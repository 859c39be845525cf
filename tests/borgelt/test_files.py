"""Streams, passes over the file, and failures."""

import io
import os
import subprocess
import sys

import pytest

from basketry import InputError
from basketry.borgelt import loading
from basketry.reading import records

COMMAND = [sys.executable, "-c", "import sys; from basketry.borgelt import main; sys.exit(main())"]


@pytest.mark.parametrize("option", ["-q1", "-l", "-z"])
def test_standard_input_and_output(option):
    done = subprocess.run(
        [*COMMAND, option, "-ts", "-m2", "", "-"], input=b"a b\na\n", capture_output=True
    )
    assert (done.returncode, done.stdout) == (0, b"b a  (50.0%)\n")


@pytest.mark.parametrize("options", ["-c50 -x", "-ts -x", "-tc -n3", "-tm", "-th -c30"])
def test_passes_over_many_chunks_equal_one_load(apriori, monkeypatch, options):
    text = "".join(
        f"i{n % 2} j{n % 3} k{n % 4} late{n // 40} {'x' * (n % 2)}\n" for n in range(120)
    )
    expected = sorted(apriori(options, text))
    monkeypatch.setattr(
        records, "byte_blocks", lambda path: iter(path.read_bytes().splitlines(True))
    )
    assert (
        sorted(apriori(f"{options} -l", text)) == sorted(apriori(f"{options} -z", text)) == expected
    )
    assert len(expected) > 5


@pytest.fixture
def passes(monkeypatch):
    passes, chunks = [], loading.record_chunks
    monkeypatch.setattr(loading, "record_chunks", lambda *given: passes.append(1) or chunks(*given))
    return passes


def test_on_disk_reads_once_a_level_and_never_loads(apriori, monkeypatch, passes):
    monkeypatch.delattr(loading.RecordFile, "load")
    monkeypatch.delattr("basketry.borgelt.job.read_records")
    assert len(apriori("-l -ts", "a b c\na b c\n")) == 7
    assert len(passes) == 3


@pytest.mark.parametrize("options", ["-l -ts", "-z -tc -n2"])
def test_equal_transactions_take_one_more_pass(apriori, passes, options):
    apriori(options, text := "a b c\na b c\na b\na\n")
    without = len(passes)
    assert "b a  (75.0%, 25.0%)" in apriori(f"{options} -x", text)
    assert len(passes) - without == without + 1


@pytest.mark.parametrize("has_nameless_files", [True, False])
def test_the_copy_of_a_pipe_leaves_nothing(tmp_path, monkeypatch, has_nameless_files):
    if not has_nameless_files:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a b")))
    with loading.rereadable("-") as copy:
        assert copy.read_text() == copy.read_text() == "a b"
        assert list(tmp_path.iterdir()) == [copy] * (copy.parent == tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_file_that_changes_between_passes_is_refused(tmp_path):
    path = tmp_path / "in"
    path.write_text("a b\n")
    file = loading.RecordFile(path, records.Dialect())
    path.write_text("a b c\n")
    with pytest.raises(InputError, match="changed"):
        list(file.chunks())


@pytest.mark.parametrize("option", ["-q1", "-l", "-z"])
@pytest.mark.parametrize(
    ("infile", "cause"),
    [("missing", "missing"), ("empty", "no transactions"), (".", "folder|directory")],
)
def test_a_failed_run_leaves_the_output_alone(apriori, option, infile, cause):
    (apriori.folder / "empty").touch()
    (apriori.folder / "out").write_text("precious")
    assert apriori.run(option, infile, "out") == 1
    assert any(word in apriori.messages for word in cause.split("|"))
    assert apriori.messages.count("\n") == 1
    assert (apriori.folder / "out").read_text() == "precious"
    assert sorted(path.name for path in apriori.folder.iterdir()) == ["empty", "out"]


def test_a_result_that_no_disk_could_hold_is_refused(apriori):
    (apriori.folder / "in").write_text(" ".join(map(str, range(60))))
    assert apriori.run("-ts", "-n60", "in", "out") == 1
    assert "too many results" in apriori.messages
    assert not (apriori.folder / "out").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk(apriori):
    (apriori.folder / "in").write_text("a b")
    assert apriori.run("in", "/dev/full") == 1
    assert apriori.messages == "apriori: Cannot write the results: No space left on device.\n"


def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "-", "-"], input=b"a b", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (
        1,
        b"apriori: Cannot write the results: Broken pipe.\n",
    )


@pytest.mark.parametrize(
    ("options", "text"),
    [("-ts -n20", " ".join(f"item{n}" for n in range(18))), ("-l", "a b\n" * 600_000)],
    ids=["long results", "a copy of the input"],
)
def test_a_full_temporary_folder_is_named(tmp_path, options, text):
    resource = pytest.importorskip("resource")
    done = subprocess.run(
        [*COMMAND, *options.split(), "-", "-"],
        input=text,
        capture_output=True,
        text=True,
        env=os.environ | {"TMPDIR": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**21, 2**21)),
    )
    assert (done.returncode, done.stderr) == (
        1,
        f"apriori: Cannot write temporary files in {tmp_path}: File too large. "
        "Name a folder with room in TMPDIR.\n",
    )
