import random
import shutil
import subprocess
from itertools import pairwise

import pytest

from eggsect import EggsectError, Search, find
from eggsect.inputs.doubts import MaybeHeader, NotBare, doubts_about
from eggsect.inputs.lists import read_list
from eggsect.inputs.ordering import disorder, in_order
from eggsect.inputs.sources import Listed

VALUES = ["v9", "v10", "café 2", "1,5"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("between", ["\n", "\r\n", "\r", " \t\n\n\u00a0", "\u200b\n\ufeff"])
def test_lists_however_they_are_saved(encoding, between):
    assert read_list("list", between.join(VALUES).encode(encoding)) == VALUES


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"a\n\nb\n a", "line 4: 'a' repeats line 1"),
        (b" \n\r\n", "empty"),
        (b"a\ncaf\xe9\n", "line 2: .* UTF-8"),
        (b"long enough\0line\n", "not text"),
    ],
)
def test_bad_lists(data, cause):
    with pytest.raises(EggsectError, match=cause):
        read_list("list", data)


@pytest.mark.parametrize(
    "text",
    [
        '["1.9", "1.10", "2.0"]',
        "[\n  1.9,\n  1.10,\n  2.0\n]\n",
        "1.9, 1.10, 2.0",
        "1.9,1.10,2.0,\n",
        "1.9 1.10\t2.0",
        "1.9; 1.10; 2.0",
        "```\n1.9\n1.10\n2.0\n```",
        '"1.9",\n"1.10",\n"2.0"',
        "demo (2.0)\nAvailable versions: 2.0, 1.10, 1.9\n  INSTALLED: 1.9\n  LATEST:    2.0",
        "# the releases\n1.9\n#\n1.10\n  # more\n2.0",
    ],
)
def test_other_layouts_give_the_clean_list(text):
    assert read_list("list", text.encode()) == ["1.9", "1.10", "2.0"]


@pytest.mark.parametrize(
    "text",
    [
        *["#ff0000\n#00ff00", "[::1]\n[::2]", "none\n1\n2", "low\nmid\nhigh", "8,8\n9,9\n9,10"],
        *["SELECT 1;\nSELECT 2;", "&lt;\n&gt;", ",\n;", "a,\na,,", "'a b'\n'c d'", "1,000"],
        *["[a-z]+\n[a-z0-9]", "[::1]:80\n[::2]", "Available versions:\na\nb"],
    ],
)
def test_values_that_only_look_like_layout_stay(text):
    values = read_list("list", text.encode())
    assert values == text.split("\n")
    assert not any(isinstance(it, MaybeHeader) for it in doubts_about(Listed(tuple(values))))


@pytest.mark.parametrize(
    "text",
    ["stable\n1.0\n1.1\n1.2", "batch size\n1\n2\n4", "name\nsmall\nlarge", "size,note\n1,a\n2,b"],
)
def test_a_first_line_that_may_be_a_header_is_a_value_with_a_warning(shell, text):
    state = shell.json("start --values - --eggs 1", input=text)
    assert state["next"] == text.split("\n")[0]
    assert "'# '" in state["warnings"][0]
    assert shell.json("start --values - --restart", input=f"# {text}")["warnings"] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,000,2,000", "thousands"),
        ('[{"a": 1}]', "JSON"),
        ("[1, 2, 1]", "value 3"),
    ],
)
def test_ambiguous_layouts_are_named(text, cause):
    with pytest.raises(EggsectError, match=cause):
        read_list("list", text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "v1.1 v1.2 v1.10rc1 v1.10 v2.0-beta.1 v2.0",
        "3.8 3.9 3.10 3.11",
        "-2 0.05 0.25 0.5 1e3",
        "8 16 128",
        "512M 1G 1.5G",
        "900ms 1s 1m30s",
        "REL_9_6 REL_10_1 REL_10_12",
    ],
)
def test_sorting_and_noticing_its_lack(text):
    values = text.split()
    jumbled = [*values[1:], values[0]]
    assert in_order("list", jumbled) == values
    assert disorder(values) is None
    assert values[-1] in disorder(jumbled)


def test_falling_numbers_are_fine_but_falling_versions_are_not():
    assert disorder(["1.2", "1.15", "1.1"]) is disorder(["big", "bad"]) is None
    assert disorder(["3.11", "3.10", "3.9"]).falls
    for values, cause in [(["1.11", "1.9"], "numbers, .* or versions"), (["1", "x"], "'x'")]:
        with pytest.raises(EggsectError, match=cause):
            in_order("list", values)


def sort(values):
    notices = []
    return in_order("list", values, notices.append), notices


@pytest.mark.parametrize(
    "text",
    [
        "3.1c 3.2-rc 3.2 3.2a 3.3 3.10",
        "0.9.8 0.9.8z 0.9.8za 1.1.1-pre9 1.1.1 1.1.1a 1.1.1w 3.0.0-alpha1 3.0.0",
        "OpenSSL_1_0_2u OpenSSL_1_1_1 OpenSSL_1_1_1w",
        "2022a 2022g 2023c",
        "6.0.0 7.0.0-0 7.0.0-beta.2 7.0.0",
        "v6.0.0 v7.0.0-next.1 v7.0.0-next.10 v7.0.0",
        "1.2~rc1-1 1.2-2 1.2-10 1.2-10+deb12u1 1.2a-1 1.2.1-1 1:0.9-1",
        "9.6p1 9.6p2 9.10p1",
        "v2.6.11-tree v6.7-rc9 v6.7-rc10 v6.7",
        "6.1-rt9 6.1-rt12 6.2-rt1",
        "1.8.7-p72 1.8.7-p160 1.9.1-p0",
        "2.0.0-alpha9 2.0.0-alpha10 2.0.0-next.1 2.0",
        "9.0.0-M9 9.0.0-M10 9.0.0",
        "v6.0.0 v7.0.0-0 v7.0.0 v7.0.1",
        "1.0.dev1 1.0a1 1.0rc2 1.0rc10 1.0 1.0.post1 1!0.5",
    ],
)
def test_each_scheme_of_versions(text):
    values = text.split()
    assert disorder(values) is None
    assert disorder(values[::-1]).falls
    assert sort(values) == sort(values[::-1]) == (values, [])
    jumbled = [*values[1:], values[0]]
    assert sort(jumbled)[0] == values
    assert disorder(jumbled) == (values[-1], values[0], False)


@pytest.mark.parametrize("text", ["3.1 3.2a 3.2 3.3", "6.0.0 7.0.0-1 7.0.0 8.0.0"])
def test_where_schemes_disagree_the_file_decides_or_a_notice_tells(text):
    first, one, other, last = text.split()
    for values in [first, one, other, last], [first, other, one, last]:
        assert sort(values)[0] == sort(values[::-1])[0] == values
        assert disorder(values) is None
    ordered, [notice] = sort([last, first, one, other])
    assert ordered == [first, other, one, last]
    assert f"{other} before {one}" in notice


@pytest.mark.parametrize("mark", ["rc1", "-rc1", "a1", "-beta.1", ".dev1"])
def test_git_tags_order_is_not_taken_for_debians(mark):
    tags = ["1.0.0", f"1.0.0{mark}", "1.1.0"]
    assert disorder(tags)
    assert sort(tags) == ([tags[1], tags[0], tags[2]], [])


@pytest.mark.parametrize(
    "text", ["9fceb02 1a410ef 5d3e8f1", "512m 1g 2g", "1.2V 1.15V 1.1V", "1080p 720p", "500m 1.5b"]
)
def test_other_things_are_not_taken_for_versions(text):
    assert disorder(text.split()) is None
    with pytest.raises(EggsectError, match="can't read"):
        sort(text.split())


@pytest.mark.skipif(not shutil.which("dpkg"), reason="needs dpkg")
def test_debian_order_is_dpkgs():
    parts = [
        ["", "", "1:"],
        ["1.2", "1.02", "1.10", "1.2.1"],
        ["", "a", "~rc1", "~~", "+dfsg", ".a"],
        ["", "-1", "-10", "-2~bpo1", "-2+b1", "-2ubuntu0.1"],
    ]
    choose = random.Random(0).choice
    values = list(dict.fromkeys("".join(map(choose, parts)) for _ in range(80)))
    for low, high in pairwise(sort(values)[0]):
        subprocess.run(["dpkg", "--compare-versions", low, "le", high], check=True)


# What the tools printed, with fewer versions and another host.
NPM = "[\n  '0.0.0', '0.0.1', '0.0.2',\n  '1.1.3', '1.2.0', '1.3.0'\n]\n"
PIP_JSON = '{"name": "semver", "versions": ["3.2.2", "3.2.1", "3.2.0"], "latest": "3.2.2"}'
MADISON = """\
   openssl | 3.0.20-1~deb12u2 | http://example.org/debian bookworm/main amd64 Packages
   openssl | 3.0.17-1~deb12u2 | http://example.org/debian bookworm-updates/main amd64 Packages
"""


@pytest.mark.parametrize(
    "text",
    [
        *["- 1.1\n- 1.2", "* a\n* b", "\u2022 a\n\u2022 b", "1. a\n2. b", "  dev\n* main"],
        *["|a|\n|b|", "a\t1\nb\t2", "a  1\nb  2", "`a`\n`b`", "'a', 'b',\n'c'"],
        *[PIP_JSON, MADISON, "// saved\n[1, 2]", 'saved\n["a", "b"]'],
    ],
)
def test_layout_that_stays_in_the_values_is_noticed(text):
    values = read_list("list", text.encode())
    assert isinstance(doubts_about(Listed(tuple(values)))[0], NotBare)


@pytest.mark.parametrize("text", [NPM, "[ '1.0.0', '1.0.1' ]", MADISON.splitlines()[0]])
def test_layout_that_gives_no_list_is_refused(text):
    with pytest.raises(EggsectError, match="line"):
        read_list("list", text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "-O1 -g\n-O2 -g",
        "-2\n-1\n0",
        "-\n+",
        "f(1)\nf(2)",
        "a|b\na|c",
        "it's\nits",
        "(1, 2)\n(3, 4)",
    ],
)
def test_plain_values_raise_no_doubt(text):
    assert doubts_about(Listed(tuple(read_list("list", text.encode())))) == []


def test_a_pasted_list_is_searched_with_a_warning_before_and_after(shell):
    done = shell("run --values - -- test {} = 1.1", input="- 1.1\n- 1.2\n", code=1)
    assert "'- 1.1', '- 1.2'" in done.stderr.partition("#1 ")[0]
    assert "'- 1.1', '- 1.2'" in done.stdout


@pytest.mark.parametrize(
    "value", ["\\ud800", "a\\udfff", "\\u0000", "\u00e9" * 2**16], ids=lambda it: ascii(it[:9])
)
def test_a_value_that_no_command_can_be_given_is_refused_first(shell, value):
    done = shell("run --values - -- true", input=f'["a", "{value}"]', code=2)
    assert "command can be given" in done.stderr
    assert not shell.journal.exists()


def test_the_oddest_values_that_a_command_can_be_given(shell):
    values = f'["\\udc80", "\\ud83e\\udd5a", "{"a" * (2**17 - 15)}"]'
    result = shell.json("run --values - --eggs 1 -- true", input=values, code=1)
    assert (result["status"], result["trials"]) == ("all_pass", 3)


def test_versions_sorted_as_text_are_warned_of_in_python_too(tmp_path):
    versions = [f"v1.{minor}" for minor in range(1, 21)]

    def works(version):
        return int(version[3:]) < 7

    search = Search(sorted(versions))
    while not search.done:
        search.tell(search.ask(), works(search.ask()))
    [warning] = search.result.warnings
    assert "v1.19 comes before v1.2" in warning
    assert "--sort" not in warning
    assert find(works, sorted(versions)).warnings == [warning]
    assert find(works, sorted(versions), state=tmp_path).warnings == [warning]
    assert find(works, versions).warnings == []
    assert find(lambda version: not works(version), versions[::-1]).warnings == []
