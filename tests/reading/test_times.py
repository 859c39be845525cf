import random
import re
import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest

from basketry import InputError
from basketry.data.times import is_time, parse_times

DAY, MOMENT = datetime(2024, 3, 17), datetime(2024, 3, 17, 14, 5)
SPELLINGS = {
    DAY: "2024-03-17|2024/3/17|2024.03.17|17/3/24|3/17/2024|17-03-2024|17.3.2024|17.03.24"
    "|17. 3. 2024|17 Mar 2024|17-MAR-24|17MAR2024|March 17th, 2024|Sunday, March 17, 2024"
    "|17. März 2024|17 mars 2024|17 de marzo de 2024|17 de março de 2024|17 mrt. 2024"
    "|2024年3月17日|2024년 3월 17일|2024-Mar-17| 2024-03-17\xa0",
    MOMENT: "2024-03-17T14:05|2024-03-17 14:05:00.000|2024-03-17T14:05:00Z|20240317T140500Z"
    "|2024-03-17 14:05:00+05:30|2024-03-17 14:05:00 UTC|3/17/24 2:05\u202fPM|17/3/2024 2:05 p. m."
    "|Mar 17, 2024 2:05:00 PM PDT|17.03.2024, 14:05 Uhr|17/Mar/2024:14:05:00 -0700"
    "|2024年3月17日14时05分|2024/3/17 下午2:05|Sun, 17 Mar 2024 14:05:00 GMT",
    datetime(1970, 1, 1, 0, 7): "0:07|00:07:00|12:07 am",
}
FORMATS = [
    "%Y-%m-%dT%H:%M:%S.%f",
    "%d/%m/%Y %H:%M",
    "%m/%d/%y %I:%M:%S %p",
    "%d.%m.%Y",
    "%d-%b-%y",
    "%A, %B %d, %Y %I:%M %p",
    "%Y%m%d",
    "%Y%m%d%H%M%S",
]


def parsed(values, time_format=None, kind=None):
    return parse_times(pa.array(values, kind), "when", time_format).to_pylist()


@pytest.mark.parametrize("moment", SPELLINGS)
def test_spellings(moment):
    for text in SPELLINGS[moment].split("|"):
        assert is_time(text), text
        assert parsed([text]) == [moment], text


def test_what_is_not_a_time():
    texts = (
        "|7|20240317|1.5|1/2|3-4|10x20x30|1.2.10|10.15.7|2024.1.5|1-2-10|16:9|25:00|12:75|85123A"
        "|12DEC25|4711-10-12|45/13/2020|10.0.0.1|May|3 mars|2024-03|555-12-3456|Order 2024-03-17"
        "|Mon|T10:30|20240317T|1/2/202410:30"
    )
    assert list(filter(is_time, texts.split("|"))) == []


@pytest.mark.parametrize("time_format", [*FORMATS, "%H%M on day %j of %Y", "%y%m%d", "%Y-%m"])
def test_what_strftime_writes_is_read_as_strptime_reads_it(time_format):
    rng = random.Random(0)
    moments = [datetime(1970, 1, 1) + timedelta(rng.uniform(0, 35_000)) for _ in range(500)]
    texts = [moment.strftime(time_format) for moment in moments]
    expected = [datetime.strptime(text, time_format) for text in texts]
    unpadded = [re.sub(r"(?<![^/ ])0(?=\d[-/.:,])", "", text) for text in texts]
    for column in (texts, unpadded):
        assert parsed(column, time_format) == expected
        assert time_format not in FORMATS or parsed(column) == expected


def test_nulls_and_several_spellings():
    texts = ["?", "2024-03-17 00:00:00", None, "17/03/2024", " ", "NULL", "NaT", "20240317"]
    expected = [None, DAY, None, DAY, None, None, None, DAY]
    for kind in (pa.string(), pa.string_view(), pa.dictionary(pa.int8(), pa.string())):
        assert parsed(texts, kind=kind) == expected
    assert parse_times(pa.array(texts)[3:], 0, None).to_pylist() == expected[3:]
    for nothing in ([], [None], [""], [float("nan")]):
        times = parse_times(pa.array(nothing), 0, None)
        assert (times.type, times.null_count) == (pa.timestamp("us"), len(nothing))


def test_one_date_settles_the_order_of_all():
    assert parsed(["4/3/2024", "17/3/2024"])[0] == datetime(2024, 3, 4)
    assert parsed(["4/3/2024", "3/17/2024"])[0] == datetime(2024, 4, 3)
    assert parsed(["4.3.2024", "5/5/2024"]) == [datetime(2024, 3, 4), datetime(2024, 5, 5)]
    with pytest.raises(InputError, match=r"'17/3/2024' has the day first.*'3/17/2024'"):
        parsed(["4/3/2024", "3/17/2024", "17/3/2024"])


@pytest.mark.parametrize("text", ["4/3/2024", "04-03-24 2:05:09.5 PM", "Mon 4/3/24 9:00 +01:00"])
def test_an_open_order_is_refused_with_formats_that_work(text):
    with pytest.raises(InputError, match="4 March 2024 or 3 April 2024") as refusal:
        parsed([text])
    formats = re.findall("time_format='(.*?)'", str(refusal.value))
    assert [parsed([text], one)[0].date() for one in formats] == [
        date(2024, 3, 4),
        date(2024, 4, 3),
    ]


def test_a_short_year_that_may_come_first_is_refused():
    with pytest.raises(InputError, match="time_format='%y/%m/%d'"):
        parsed([f"24/03/{day:02}" for day in range(1, 20)])


def test_dates_that_a_spreadsheet_swapped_are_refused():
    texts = [f"2024-{day:02}-03" if day <= 12 else f"{day}/03/2024" for day in range(1, 32)]
    with pytest.raises(InputError, match="swapped"):
        parsed(texts)


@pytest.mark.parametrize(
    "text",
    ["2023-02-29", "31/4/2024", "13/13/2024", "3.17.2024", "2024-03-17 25:00", "soon", "7", "9:30"],
)
def test_an_unreadable_value_is_named(text):
    with pytest.raises(InputError, match=f"'when'.*'{text}'"):
        parsed(["2024-03-17", text])


def test_formats():
    assert parsed([4032024, 17032024], "%d%m%Y") == [datetime(2024, 3, 4), DAY]
    for text in ("31/02/2024 00h", "17/03/2024 01h", "2024-03-17"):
        with pytest.raises(InputError, match=f"'{text}', which does not fit"):
            parsed(["17/03/2024 00h", text], "%d/%m/%Y 00h")
    for faulty in ("dd/mm/yyyy", "%d/%d", "%Q", 7):
        with pytest.raises(InputError, match=r"time_format (takes|does not take)"):
            parsed(["17/03/2024"], faulty)
    with pytest.raises(InputError, match="does not apply"):
        parsed([DAY], "%F")


def test_the_wall_clock_is_kept_unless_offsets_differ():
    texts = ["2024-03-17T14:05+01:00", "2024-03-17T09:35-0330", "2024-03-17T13:05Z"]
    assert parsed(texts[:1]) == [MOMENT]
    assert parsed(texts) == [MOMENT - timedelta(hours=1)] * 3
    winter, summer = MOMENT.replace(tzinfo=UTC), datetime(2024, 7, 1, tzinfo=UTC)
    paris = pa.timestamp("ns", "Europe/Paris")
    assert parsed([winter, None], kind=paris) == [MOMENT + timedelta(hours=1), None]
    assert parsed([winter, summer], kind=paris) == [MOMENT, datetime(2024, 7, 1)]


def test_arrows_own_times():
    assert parsed([DAY.date(), None]) == [DAY, None]
    assert parsed([1_001], kind=pa.timestamp("ns")) == [datetime(1970, 1, 1, microsecond=1)]
    assert parsed([time(9, 30)], kind=pa.time32("s")) == [datetime(1970, 1, 1, 9, 30)]


def test_numbers_are_dates_only_if_they_spell_them():
    for values in ([20240317, None], [20240317.0, float("nan")], ["20240317.0", ""]):
        assert parsed(values) == [DAY, None]
    assert parsed([202403171405.0]) == [MOMENT]
    with pytest.raises(InputError, match="20240231"):
        parsed([20240317, 20240231])
    for numbers in ([1, -2, None], [1710684300], [1710684300000], [45368.5, 3.0], [10010101]):
        for values in (numbers, [None if one is None else str(one) for one in numbers]):
            assert parse_times(pa.array(values), 0, None) == pa.array(numbers)
    assert parsed([Decimal("1.5")]) == [1.5]


def test_pandas_is_not_imported():
    program = """
import sys, pyarrow as pa
from basketry.data.times import parse_times
from basketry.data.arrow import from_items
times = parse_times(from_items(["17/3/2024", ""], pa.string()), 0, None)
parse_times(times.view(pa.timestamp("us", "+01:00")), 0, None)
parse_times(parse_times(from_items(["1.5", ""], pa.string()), 0, None), 0, None)
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
