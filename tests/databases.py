"""Three databases behind one interface. PostgreSQL is a real server, on a socket of its own."""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb
import pytest


class Embedded:
    def __init__(self, dialect, connection):
        self.dialect, self.connection = dialect, connection
        self.run = getattr(connection, "executescript", connection.execute)

    def fill(self, kind, lines):
        self.run(f"CREATE TABLE baskets (basket INTEGER, item {kind})")
        self.connection.executemany("INSERT INTO baskets VALUES (?, ?)", lines)

    def rows(self, query):
        return self.connection.execute(query).fetchall()


class Postgres:
    dialect = "postgres"

    def __init__(self, psql):
        self.psql = psql
        self.run("DROP SCHEMA public CASCADE; CREATE SCHEMA public")

    def run(self, script, **environment):
        done = subprocess.run(
            self.psql, input=script.encode(), capture_output=True, env=os.environ | environment
        )
        if done.returncode:
            raise RuntimeError(done.stderr.decode(errors="replace"))
        return done.stdout

    def fill(self, kind, lines):
        text = json.dumps([{"basket": basket, "item": item} for basket, item in lines])
        columns = f"(basket INTEGER, item {kind})"
        self.run(
            f"CREATE TABLE baskets AS SELECT * FROM json_to_recordset($j${text}$j$) t{columns}"
        )

    def rows(self, query):
        found = json.loads(self.run(f"SELECT COALESCE(json_agg(t), '[]') FROM ({query}) t"))
        return [tuple(row.values()) for row in found]


@pytest.fixture(scope="module")
def psql():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    programs = Path(found).resolve().parent
    owner = {"user": "nobody"} if getattr(os, "geteuid", lambda: 1)() == 0 else {}  # Never root.
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, **owner)

        def call(program, *arguments):
            line = [programs / program, "-D", Path(folder, "data"), *arguments]
            subprocess.run(line, check=True, stdout=subprocess.DEVNULL, cwd=folder, **owner)

        call("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-A", "trust", "-U", "tester")
        options = f"-c listen_addresses= -c fsync=off -c jit=off -p 5432 -k {folder}"
        call("pg_ctl", "start", "-w", "-l", Path(folder, "log"), "-o", options)
        try:
            where = ["-h", folder, "-p", "5432", "-U", "tester", "postgres"]
            yield [programs / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", *where]
        finally:
            call("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(params=["postgres", "duckdb", "sqlite"])
def database(request):
    if request.param == "postgres":
        yield Postgres(request.getfixturevalue("psql"))
        return
    with closing({"duckdb": duckdb, "sqlite": sqlite3}[request.param].connect(":memory:")) as one:
        yield Embedded(request.param, one)
