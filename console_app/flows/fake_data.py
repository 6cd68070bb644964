"""Made-up names, numbers and words, for `faker` and for inputRandom…. The calls' names are Datafaker's."""

import random
import re
import string
import uuid
from collections.abc import Callable
from typing import Any

from tapdeck_agents.language import tr

_LONGEST = 10_000


def _one_of(words: str) -> Callable[[], str]:
    return lambda: random.choice(words.split())


_first_name = _one_of(
    "Ada Amir Anika Bo Bruno Carla Chen Dana Diego Elif Emeka Farah Felix Goran Grace Hana Hugo Ines Ivan "
    "Jonas Jun Kavya Kofi Lena Luca Maya Mei Nadia Noah Olga Omar Priya Rosa Sami Tariq Uma Vera Wen Yuki Zoe"
)
_last_name = _one_of(
    "Abara Adams Berg Bianchi Castro Costa Dubois Eriksen Evans Fischer Garcia Gupta Haddad Huang Ito Jensen "
    "Khan Kim Lopez Meyer Moreau Nguyen Novak Okafor Patel Quinn Rossi Santos Sato Silva Tanaka Vega Wang"
)
_city = _one_of("Accra Bergen Chengdu Dublin Lima Osaka Porto Pune Quito Suzhou Tartu")
_word = _one_of(
    "alias amet animi aqua culpa dolor enim fuga illum ipsum iure lorem magni nemo odio porro sint vero"
)


def _picked(signs: str, length: Any) -> str:
    return "".join(random.choices(signs, k=min(int(length), _LONGEST)))


def _between(least: Any = 0, below: Any = 2**31) -> int:
    low, high = sorted((int(least), int(below)))
    return random.randrange(low, high) if low < high else low


def _sized(signs: str, usual: int) -> Callable[..., str]:
    """Its arguments are a length, or the least and the greatest."""
    return lambda least=usual, most=None: _picked(signs, random.randint(int(least), int(most or least)))


def _number(digits: Any = 8) -> str:
    return _picked("123456789", 1) + _picked(string.digits, int(digits) - 1)


def _filled(template: str, signs: str = "#?") -> str:
    kinds = {"#": string.digits, "?": string.ascii_lowercase}
    return "".join(random.choice(kinds[char]) if char in signs else char for char in str(template))


def _words(count: Any = 3) -> list[str]:
    return [_word() for _ in range(min(int(count), _LONGEST))]


def _sentence(count: Any = 5) -> str:
    return " ".join(_words(count)).capitalize() + "."


def _password(
    least: Any = 8, most: Any = 16, upper: Any = False, special: Any = False, digit: Any = True
) -> str:
    kinds = {string.ascii_uppercase: upper, "!@#$%^&*": special, string.digits: digit}
    needed = "".join(random.choice(signs) for signs, on in kinds.items() if str(on).lower() == "true")
    return _picked(string.ascii_lowercase, random.randint(int(least), int(most)) - len(needed)) + needed


def _expression(template: str) -> str:
    def fill(found: re.Match[str]) -> str:
        value = fake(found[1], *re.findall("'([^']*)'", found[2]))
        return str(value).lower() if isinstance(value, bool) else str(value)

    return re.sub(r"#\{\s*([\w.]+)((?:[\s,]*'[^']*')*)\s*\}", fill, str(template))


_CALLS: dict[str, Callable[..., object]] = {
    "name.firstName": _first_name,
    "name.lastName": _last_name,
    "name.fullName name.name": lambda: f"{_first_name()} {_last_name()}",
    "name.username internet.username credentials.username": lambda: f"{_first_name().lower()}{_number(6)}",
    "internet.emailAddress internet.safeEmailAddress": lambda name="": (
        f"{name or _picked(string.ascii_lowercase, 10)}@example.com"
    ),
    "internet.password credentials.password": _password,
    "internet.uuid": lambda: str(uuid.uuid4()),
    "internet.domainName": lambda: f"{_word()}.example.com",
    "internet.url": lambda: f"https://{_word()}.example.com/{_word()}",
    "phoneNumber.phoneNumber phoneNumber.cellPhone": lambda: _filled("(202) 555-01##"),
    "phoneNumber.subscriberNumber": _sized(string.digits, 4),
    "address.city address.cityName": _city,
    "address.country country.name": _one_of("Brazil China Denmark Egypt France Ghana India Japan Kenya Peru"),
    "address.state": _one_of("Alaska Colorado Georgia Iowa Maine Nevada Ohio Oregon Texas Utah Vermont"),
    "address.streetName": lambda: f"{_last_name()} Street",
    "address.streetAddress": lambda: f"{_number(3)} {_last_name()} Street",
    "address.fullAddress": lambda: f"{_number(3)} {_last_name()} Street, {_city()} {_number(5)}",
    "address.buildingNumber": lambda: _number(3),
    "address.zipCode address.postcode": lambda: _number(5),
    "company.name": lambda: f"{_last_name()} and {_last_name()}",
    "job.title": _one_of("Accountant Architect Designer Engineer Librarian Nurse Pilot Teacher"),
    "color.name": _one_of("amber black blue green grey indigo olive orange red teal violet"),
    "lorem.word": _word,
    "lorem.words": _words,
    "lorem.sentence": _sentence,
    "lorem.paragraph": lambda count=3: " ".join(_sentence() for _ in _words(count)),
    "lorem.characters": _sized(string.ascii_lowercase + string.digits, 255),
    "text.text": _sized(string.ascii_lowercase, 20),
    "number.numberBetween": _between,
    "number.randomDigit": lambda: _between(0, 10),
    "number.randomDigitNotZero": lambda: _between(1, 10),
    "number.randomNumber": lambda digits=8, strict=True: int(_number(digits)),
    "number.digit": lambda: _picked(string.digits, 1),
    "number.digits": _sized(string.digits, 1),
    "number.randomDouble": lambda places, least, most: round(
        random.uniform(float(least), float(most)), int(places)
    ),
    "bool.bool": lambda: random.random() < 0.5,
    "options.option": lambda *choices: random.choice(choices),
    "numerify": lambda template: _filled(template, "#"),
    "letterify": lambda template: _filled(template, "?"),
    "bothify": _filled,
    "expression": _expression,
}
# An expression may also say Name.first_name.
_BY_NAME = {name.lower(): call for names, call in _CALLS.items() for name in names.split()}


def fake(name: str, *arguments: object) -> object:
    """`name` is such as "name.firstName". Raises ValueError."""
    if (call := _BY_NAME.get(name.lower().replace("_", ""))) is None:
        raise ValueError(tr("Tapdeck's faker has no {name}. The manual lists what it has.", name=name))
    try:
        return call(*arguments)
    except (TypeError, IndexError, OverflowError):
        raise ValueError(tr("faker's {name} cannot take these arguments.", name=name)) from None
