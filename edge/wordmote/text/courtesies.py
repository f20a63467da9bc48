"""What a letter says only to be polite. It names no subject, and it is no opinion."""
# ruff: noqa: SIM905

import re

# A courtesy has one of these, ...
_MARKS = frozenset(
    """hi hello hey dear greetings morning afternoon evening hope hoping trust thank thanks
    thankyou grateful thankful appreciate appreciated appreciation forward regards wishes wishing
    sincerely faithfully cheers sorry apologies apologise apologize pardon have customer chance
    convenience possible obliged assistance keep""".split()
)
# ... and no word but these. So "I would be grateful for a refund" is not one.
_WORDS = _MARKS | frozenset(
    """i i'm i'd i've we we're we'd we've you you're you've your yours my our me us it this that
    these a an the all any and or to for in of on at as with from into about if when so very much
    many most really truly greatly again always ever once too also just am is are be been being do
    doing does having had has would will could can may might get getting go going goes keep keeping
    find finds take taking look looking hear hearing read reading let know sort sorting resolve
    resolving give please kindly kind warm warmest best good great lovely nice wonderful pleasant
    happy fantastic excellent amazing well safe fine enjoy enjoyed enjoying day week weekend
    holiday holidays summer new year years months time today rest email message note letter reply
    response answer help helping assistance support attention patience understanding consideration
    cooperation efforts hard work matter advance quick prompt speedy swift soon earliest back
    bother bothering trouble team everyone everybody somebody someone there sir madam sirs folks
    guys family friends colleagues loyal long since now recommend recommended recommending care
    one two three four five six seven eight nine ten over several first up service spirits earlier
    previous last quickly promptly fast was were advanced coming responding replying
    answering writing reach reaching out contact contacting follow following touch anything
    everything further chase what super awesome brilliant marvellous splendid blessed
    ahead christmas""".split()
)
# A note with no words but these, and the ones above, only hands a message on.
_HANDING_ON = frozenset(
    """fyi fw fwd see below attached forward forwarded forwarding passing deal handle check advise
    thoughts pls info information came received sent here what client""".split()
)
_FAREWELLS = frozenset("regards wishes sincerely faithfully respectfully cordially".split())
_CLOSINGS = _FAREWELLS | frozenset("thanks thank cheers best yours warmly rgds br thx".split())
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
# A line that was wrapped goes on in lower case.
_CLAUSE = re.compile(r"[^\s.!?,;](?:[^.!?,;\n]|\n(?=[a-z]))*[.!?,;]*")
_SALUTATION = re.compile(r"(?i:hi|hello|hey|dear)( +(?:[A-Z][\w'-]*\.?))+ *(?:[,!:]|\r?$)", re.M)
_SALUTING = re.compile(r"(?i)(hi|hello|hey|dear|good)\b")
_REQUEST = re.compile(
    r"(?i)\b(?:I|we)(?: would|['’]d) (?:be )?(?:\w+ ){0,2}"
    r"(?:grateful|thankful|obliged|appreciate(?: it)?)(?: for| if)?\b"
)


def without_courtesies(text: str) -> str:
    """With spaces in their place, unless they are all that the text says."""
    plain = _SALUTATION.sub(_blank, text)
    plain = _CLAUSE.sub(lambda said: _blank(said) if _is_courtesy(said[0]) else said[0], plain)
    plain = _REQUEST.sub(_blank, plain)
    return plain if _WORD.search(plain) else text


def is_sign_off(line: str) -> bool:
    """Whether a line is like "Best wishes," or "Many thanks, Tom"."""
    closing, _, name = line.partition(",")
    words = set(_words(closing))
    return bool(words & _CLOSINGS) and words <= _WORDS | _CLOSINGS and _is_name(name.split())


def is_salutation(line: str) -> bool:
    return _SALUTING.match(line) is not None and not says_something(line)


def is_farewell(line: str) -> bool:
    """A sign-off that can start no sentence, as "Thanks," can."""
    return len(line) < 60 and not _FAREWELLS.isdisjoint(_words(line)) and is_sign_off(line)


def says_something(text: str) -> bool:
    """Whether it has a word that could name a subject."""
    words = _words(_SALUTATION.sub(_blank, text))
    return not all(word in _WORDS or word in _HANDING_ON for word in words)


def _is_name(words: list[str]) -> bool:
    return len(words) <= 2 and all(word.istitle() for word in words)


def _is_courtesy(clause: str) -> bool:
    words = _words(clause)
    marks = _MARKS.intersection(words)
    if marks <= {"have", "keep"}:  # "have a nice day", but not "I have had a great time"
        marks = marks if words[:2] in (["have", "a"], ["keep", "up"]) else frozenset()
    return bool(marks) and _WORDS.issuperset(words)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
