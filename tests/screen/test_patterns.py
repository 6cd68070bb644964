import pytest

from console_app.screen.patterns import matches, matches_id


@pytest.mark.parametrize(
    ("pattern", "fits", "misses"),
    [
        (r"\w+", "milk_2", "牛奶"),
        (r"[\w ]+\d", "a 1", "a １"),
        (r"[^\W]\W", "a牛", "牛a"),
        (r"9:30\sAM", "9:30 am", "9:30\u202fAM"),
        (r"\p{Alpha}+", "Tea", "Thé"),
        (r"(?U)\w+", "牛奶", "牛 奶"),
        (r"\p{IsHan}\x{1F375}\uD83C\uDF75", "茶🍵🍵", "a🍵🍵"),
        ("THÉ", "thé", "the"),
        ("Straße", "STRAßE", "STRASSE"),
        ("[a-z&&[^b]]", "a", "b"),
        ("[a|b~:-]+", "|~:-", "c"),
        ("[[:alpha:]]", ":", "z"),
        ("[]a]", "]", "b"),
        (r"(?<x>a|b)\k<x>", "aa", "ab"),
        ("(?-i)Tea", "Tea", "tea"),
        ("(?i:a{2,3})", "AA", "a"),
        # Java refuses these, so Maestro reads them as text.
        ("Hi {name}.", "hi {name}.", "Hi {name}!"),
        ("tea{e}", "tea{e}", "sea"),
        ("a{,2}", "a{,2}", "a"),
        ("(?P<x>a)", "(?P<x>a)", "a"),
    ],
)
def test_a_pattern_means_what_it_means_in_java(pattern, fits, misses):
    assert (matches(pattern, fits), matches(pattern, misses)) == (True, False)


def test_only_a_text_is_also_compared_as_it_is_written():
    assert (matches("row[0]", "row[0]"), matches_id("row[0]", "a.b:id/row[0]")) == (True, False)
    assert (matches_id("row[0]", "a.b:id/row0"), matches_id("row[", "a.b:id/row[")) == (True, True)
