"""Which instructions fit a remembered one."""

import pytest

from console_app.memory.instructions import Template, refers_back, similar

TEA = Template("Search for tea", ["tea"], {})
SWITCH = Template("turn on Bluetooth", [], {"Bluetooth": ["Wi-Fi", "Bluetooth", "Dark theme"]})
NOTE = Template('write a note "buy the milk"', ["buy the milk"], {})
CHINESE = Template("搜索绿茶", ["绿茶"], {})
PAY = Template("send 5 to Bob", ["5", "Bob"], {})


@pytest.mark.parametrize(
    ("template", "instruction", "changed"),
    [
        (TEA, "  search  for tea.", {}),
        (TEA, "search for coffee", {"tea": "coffee"}),
        (TEA, "Search for Earl Grey", {"tea": "Earl Grey"}),
        (SWITCH, "Turn on dark theme", {"Bluetooth": "dark theme"}),
        (NOTE, 'write a note "do not call, and wait"', {"buy the milk": "do not call, and wait"}),
        (NOTE, 'write a note "eggs\nham  x"', {"buy the milk": "eggs\nham  x"}),
        (CHINESE, "搜索咖啡豆。", {"绿茶": "咖啡豆"}),
        (PAY, "send 7.50 to Alice", {"5": "7.50", "Bob": "Alice"}),
    ],
)
def test_only_values_may_differ(template, instruction, changed):
    assert template.fit(instruction).changed == changed


@pytest.mark.parametrize(
    ("template", "instruction"),
    [
        *((TEA, f"search for {rest}") for rest in (
            "tea and buy it", "tea, not coffee", "the cheapest tea", "cheapest tea", "it", "nothing",
            "my order", "tea twice", "tea in Notes", "Bob's order", "tea then stop", "${PIN}", '"coffee"',
        )),
        (TEA, "do not search for tea"),
        (TEA, "search for tea before noon"),
        (TEA, "search for milk three times"),
        (CHINESE, "搜索红茶购买"),
        (CHINESE, "搜索结果"),
        (SWITCH, "turn off Bluetooth"),
        (SWITCH, "don't turn on Bluetooth"),
        (SWITCH, "turn on the torch"),
        (NOTE, 'write a note "a" and delete "b"'),
        (CHINESE, "不要搜索绿茶"),
        (CHINESE, "搜索绿茶并下单"),
        (CHINESE, "搜索最便宜的茶"),
        (PAY, "send half to Bob"),
        (Template("Share Alice", [], {"Share": ["Share", "Delete"]}), "Delete Alice"),
        (Template("tea", ["tea"], {}), "coffee"),
        (Template("send 5 to room 5", ["5"], {}), "send 6 to room 5"),
    ],
)  # fmt: skip
def test_anything_else_is_another_instruction(template, instruction):
    assert template.fit(instruction) is None


def test_values_are_exchanged_at_once_and_only_as_whole_words():
    request = Template("move tea to jam", ["tea", "jam"], {}).fit("move jam to tea")
    assert request.rewritten("Tea, jam and steam") == "jam, tea and steam"


def test_a_typed_value_says_nothing_of_what_the_task_depends_on():
    request = NOTE.fit('write a note "all for tomorrow"')
    assert not (request.depends_on_data or request.depends_on_day)
    assert Template("book it for tomorrow", [], {}).fit("book it for tomorrow").depends_on_day
    assert Template("买最便宜的", [], {}).fit("买最便宜的").depends_on_data


def test_references_and_likeness():
    assert [refers_back(text) for text in ("Now change that to Saturday", "改成周六", "open Notes")] == [
        True,
        True,
        False,
    ]
    assert [similar("add Matcha to the cart", text) for text in ("add Assam to the cart", "open Notes")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("learned", "value", "fits", "others"),
    [
        ("{} suchen", "Tee", ["Kaffee"], ["Nicht Tee", "Keinen Kaffee", "Billigsten Kaffee", "Nichts"]),
        ("suche {}", "Tee", ["Kaffee", "Earl Grey"], ["morgen", "es", "irgendwas"]),
        ("busca {}", "té verde", ["café"], ["café barato", "eso", "café mañana", "sin azúcar"]),
        ("{}を検索して", "ジャスミン茶", ["紅茶"], ["一番安い紅茶", "紅茶以外", "それ", "格安紅茶"]),
        ("{} 검색해 줘", "유기농 녹차", ["커피"], ["최저가 커피", "커피 말고", "그거", "내일 커피"]),
        ("搜尋{}", "茉莉花茶", ["紅茶"], ["紅茶後結帳", "這個", "便宜紅茶", "紅茶並購買"]),
        ("search for {}", "green tea", ["coffee"], ["cheap coffee"]),
        ("cherche {}", "thé", [], ["rien", "ça"]),
        ("cherche «{}»", "thé", ["rien"], []),
    ],
)
def test_a_negation_a_day_or_a_comparison_is_no_value_in_any_language(learned, value, fits, others):
    template = Template(learned.format(value), [value], {})
    assert [new for new in (*fits, *others) if template.fit(learned.format(new))] == fits


@pytest.mark.parametrize(
    ("leaning", "standing"),
    [
        ("それを削除して", "メモを作成して"),
        ("그거 삭제해 줘", "메모를 만들어 줘"),
        ("lösche das wieder", "erstelle eine Notiz"),
        ("ahora bórrala", "crea una nota"),
        ("刪除剛才的筆記", "新增筆記"),
        ("supprime-la", "turn on Bluetooth"),
    ],
)
def test_a_reference_is_heard_in_any_language(leaning, standing):
    assert (refers_back(leaning), refers_back(standing)) == (True, False)
