import pytest

from eggsect import EggsectError
from eggsect.inputs.ranges import TextRange, read_range, typed


@pytest.mark.parametrize(
    ("text", "step", "first_two_and_last"),
    [
        ("512M..64G", None, "512M 513M 65536M"),
        ("512M..64G", "x2", "512M 1024M 65536M"),
        ("1.5G..4G", "0.5G", "1536M 2048M 4096M"),
        ("1G..8G", "5%", "1024M 1075M 8192M"),
        ("0..2 GiB", "512MiB", "0MiB 512MiB 2048MiB"),
        ("500kB..2MB", "0.5MB", "500kB 1000kB 2000kB"),
        ("512B..4K", "2x", "512 1024 4096"),
        ("100ms..5s", None, "0.100s 0.101s 5.000s"),
        ("5s..100ms", "100ms", "5.000s 4.900s 0.100s"),
        ("1s..1min", "50%", "1.00s 1.50s 60.00s"),
        ("90s..1h30m", "1m", "90s 150s 5400s"),
        ("500us..1m500ms", "1m1ms", "0.000500s 60.001500s 60.500000s"),
        ("30m..2h", "15m", "30m 45m 120m"),
        ("0x100..0xffff", "0x10", "0x100 0x110 0xffff"),
        ("0x00..0xFF", "16", "0x00 0x10 0xFF"),
        ("2024-02-28..2024-06-30", None, "2024-02-28 2024-02-29 2024-06-30"),
        ("2024-06-30..2024-01-01", "1w", "2024-06-30 2024-06-23 2024-01-01"),
        ("1e-5..1e-1", "x10", "0.00001 0.00010 0.10000"),
    ],
)
def test_the_values_of_a_range(text, step, first_two_and_last):
    source = read_range(text, step)
    values = TextRange(source)
    indexes = [0, 1, values.count - 1]
    assert [*map(values.at, indexes)] == first_two_and_last.split()
    assert [*map(values.index, first_two_and_last.split())] == indexes
    assert [*map(TextRange(read_range(*typed(source))).at, indexes)] == first_two_and_last.split()


@pytest.mark.parametrize(
    ("text", "step", "remedy"),
    [
        ("1m..30m", None, "1min for minutes, or 1M"),
        ("1k..64k", None, "1K to count in 1024s, or 1kB"),
        ("1KB..64KB", None, "1K to count in 1024s, or 1kB"),
        ("512m..4g", None, "512M"),
        ("512..64G", None, "write 512G"),
        ("1M..9M", "2", "write 2M"),
        ("1MB..9G", None, "keep to one kind"),
        ("1s..9G", None, "all as sizes"),
        ("1V..9V", None, "{}V"),
        ("01/02/2024..03/04/2024", None, "2024-06-30"),
        ("1.2.10..1.4.10", None, "--values"),
        ("2024-02-30..2024-06-30", None, "as a date"),
        ("2024-01-01..2024-06-30", "1mo", "7d"),
        ("2024-01-01..2024-06-30", "5%", "7d"),
        ("0..100", "5%", "zero"),
        ("1..100", "x0.5", "x2"),
    ],
)
def test_what_is_ambiguous_is_refused_with_a_spelling_that_works(text, step, remedy):
    with pytest.raises(EggsectError) as caught:
        TextRange(read_range(text, step))
    assert remedy in str(caught.value)
