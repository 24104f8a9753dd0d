import pytest

from extraction.dates.clock import find_clocks


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("about 2:15 a.m. Sunday", "02:15"),
        ("at 12:05 AM", "00:05"),
        ("around 9pm", "21:00"),
        ("at 825pm", "20:25"),
        ("at noon", "12:00"),
        ("2:30-3 p.m.", "14:30"),
        ("11 to 1 p.m.", "11:00"),
        ("at 1747 hrs in the", "17:47"),
        ("at 0138hrs", "01:38"),
        ("between 0210 and 0450 hours", "02:10"),
        ("at about 0138, a man", "01:38"),
        ("On 03-09-2022 14:45:00, a", "14:45"),
        ("On 03-09-2022 10:45:00, a", "10:45"),
        ("at 18:44, officers", "18:44"),
        ("about 9:30 Tuesday night", "21:30"),
        ("at 6 o'clock this morning", "06:00"),
        ("shortly before midnight", "23:50"),
        ("just after midnight", "00:10"),
    ],
)
def test_clock_times(text, time):
    assert [clock.time for clock in find_clocks(text)] == [time]


@pytest.mark.parametrize(
    "text",
    ["in the afternoon", "for 24 hours", "1200 hours of service", "call 555 0123", "won in 3:45", "at 1400 Harbor Way"],
)
def test_what_is_no_time(text):
    assert find_clocks(text) == []
