"""The tokeniser's rules as regular expressions, for the scanner to be checked against."""

import re
import unicodedata
from functools import cache
from itertools import product

from wordmote.text.rules import PLACEHOLDERS, RUN_TOGETHER

_APOSTROPHE = r"(?:['’‘`´ʼ]|&\#0?39;|&apos;|&\#x27;)"
_CLITIC = rf"(?:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|re|ve|ll|d|m))"
_ENDING = rf"(?ix){_CLITIC}$"
# An apostrophe that was escaped, decoded wrongly or mistyped. The last kinds count only in "n't".
_DAMAGED = r"""(?xi) (?<=[a-z]) (?:
    (?: â€[™˜] | â\x80\x99 | Ã¢â‚¬â„¢ | ‚Äô | вЂ™ | \ufffd{1,3} | ï¿½ | [\x92′＇] | '' | \\+['’]
      | \\u(?:2019|0027) | &(?:amp;)?(?:rsquo|\#8217|\#x2019); | &amp;\#0?39; | %27
    ) (?=(?:[tsdm]|re|ve|ll)\b)
  | (?<=n) (?: \?{1,3} | [";*_Õ] ) (?=t\b) )
"""
_LETTERS = r"(?:[^\W_]++|[\u0300-\u036f\xad])++"
_PIECE = rf"""(?xi)
    (?P<markup> </?(?:br|p|b|i|u|div|span|em|strong|li|ul)/?> | <br(?!\S) | (?<!\S)/>
      | &nbsp; | _+ )
  | (?P<url> (?:https?://|www\.)\S+ )
  | (?P<email> [\w.+-]{{1,64}}+@[\w-]{{1,64}}\.[\w.-]*\w )
  | (?P<mention> @\w+ )
  | (?P<face> (?: [:;=]['-]?(?:\)+|\(+|[dp/|\]\[]) | (?:<|&lt;)/?3+ ) (?!\w) )
  | (?P<word> (?:[a-z]\.){{2,}}(?!\w) | \d++(?:[.,:/]\d++)+ | (?<!\S){_CLITIC}\b
      | \#?{_LETTERS}(?:(?:-|{_APOSTROPHE}){_LETTERS})* )
  | (?P<mark> &\#?\w{{2,8}}; | \.{{2,}} | !+ | \?+ | -+ | \*+ | `` | '' | \S )
"""
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana and Chinese characters
_PAST_LATIN = "[^\0-\u036f\u1e00-\u1eff]"
_STRETCHED = re.compile(r"([a-z])\1\1+")
_compiled = cache(re.compile)
_MARKS = {"``": '"', "''": '"', "“": '"', "”": '"', "‘": "'", "’": "'", "`": "'"}
_MARKS |= {"–": "--", "—": "--"}


def words(text, known):
    for piece in _compiled(_PIECE).finditer(_mended(text)):
        if found := _of_kind(piece.lastgroup, piece[0], known):
            yield piece.start(), piece.end(), found


def own_words(token):
    """What training may learn of a token that the word list lacks, and so what is looked up.

    A number gives only its rough length, and a script without spaces gives its characters.
    """
    if token.isascii() and token.isalpha():
        return [token]
    if not is_word(token):
        return []
    if re.fullmatch(r"[\d.,:/]+", token):
        return [f"@{min((sum(map(str.isdecimal, token)) + 1) // 2, 4)}"]
    masked = re.sub(r"\d{3,}", "@", token)
    return [masked] if masked.isascii() else re.findall(f"[{_UNSPACED}]|[^{_UNSPACED}]+", masked)


def is_word(token):
    """Whether a token is ground for an answer, as punctuation and an address are not."""
    return token[0] != "@" and (any(map(str.isalnum, token)) or is_emoji(token))


def is_emoji(token):
    if len(token) == 1:
        return unicodedata.category(token) in ("So", "Cn")  # Cn: newer than this Python
    return token[0] in ":;<"


def is_latin(text):
    return text.isascii() or not any(map(str.isalpha, _compiled(_PAST_LATIN).findall(text)))


def _mended(text):
    """With whole apostrophes. Soft hyphens, which words ignore, keep each character in place."""
    return _compiled(_DAMAGED).sub(lambda damaged: "'".ljust(len(damaged[0]), "\xad"), text)


def _of_kind(kind, typed, known):
    if kind == "word":
        return _word(typed, known)
    if kind == "mark":
        return _mark(typed)
    if kind == "face":
        face = typed.lower().replace("-", "").replace("=", ":").replace("&lt;", "<")
        return (re.sub(r"(.)\1+", r"\1", face),)
    return (PLACEHOLDERS[kind],) if kind in PLACEHOLDERS else ()


def _mark(typed):
    if typed[0] == "&":
        import html

        typed = html.unescape(typed)
    mark = _MARKS.get(typed) or unicodedata.normalize("NFKC", typed).strip()
    # Joiners, variation selectors and skin tones change how an emoji looks, not what it says.
    if not mark or unicodedata.category(mark[0]) in ("Cc", "Cf", "Cs", "Mn", "Mc", "Me", "Sk"):
        return ()
    if len(mark) > 1 and len(set(mark)) == 1:
        mark = {".": "...", "-": "--"}.get(mark[0], mark[0])
    return (mark.lower(),)


def _word(typed, known):
    if typed.isalnum() and typed.isascii():
        return _stem(typed, known)
    word = typed
    if not word.isascii() or "&" in word or "`" in word:
        word = _compiled(_APOSTROPHE).sub("'", word).replace("\xad", "")
        word = unicodedata.normalize("NFKC", word)
    if word.startswith("#"):
        word = word[1:]
        if word.lower() not in known:
            word = _compiled(r"(?<=[a-z])(?=[A-Z\d])").sub("-", word)
    if word.lower().endswith("'nt") and word.lower() not in known:
        word = word[:-3] + "n't"
    ending = ()
    while "'" in word and len(ending) < 2 and (clitic := _compiled(_ENDING).search(word[-3:])):
        word, ending = word[: -len(clitic[0])], (clitic[0].lower(), *ending)
    if word.isalnum() or word.lower() in known:
        return _stem(word, known) + ending
    if _compiled(r"[\d.,:]+").fullmatch(word):
        return (word,)  # the parts of "3.75" say nothing about it
    parts = _compiled(r"[^-'./\s]+").findall(word)
    return (*[token for part in parts for token in _stem(part, known)], *ending)


def _stem(typed, known):
    word = typed.lower()
    if word in RUN_TOGETHER:
        return RUN_TOGETHER[word]
    if word in known:
        return (word,)
    for spelling in _spellings(typed):
        if spelling in known:
            return (spelling,)
    return (word,)


def _spellings(typed):
    """Other forms to try: as typed, without accents, and with stretched letters shortened."""
    word = typed.lower()
    if typed != word:
        yield typed
    if not word.isascii():
        word = "".join(
            c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c)
        )
        yield word
    parts = _STRETCHED.split(word)
    if 1 < len(parts) <= 9:
        choices = [(part * 2, part) if i % 2 else (part,) for i, part in enumerate(parts)]
        yield from map("".join, product(*choices))
