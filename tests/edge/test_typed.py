"""Text as people type it: misspellings, and other languages."""

import random
import subprocess
import sys
from string import ascii_lowercase

import pytest

import wordmote
from wordmote.bundle import writer
from wordmote.bundle.reader import Bundle, shipped
from wordmote.text import language, lexicon, spelling
from wordmote.text.vocabulary import WordList
from wordmote_export.cli import main
from wordmote_export.training.words import listable

# Model-written. The lexicon was built without the languages from Welsh on.
FOREIGN = [
    "Das Paket ist leider nie angekommen",
    "La chambre était sale et bruyante",
    "el envío llegó roto y nadie contesta",
    "Ik ben erg tevreden met de levering",
    "isiklari kapat lutfen",
    "Roedd y bwyd yn ofnadwy",
    "Chakula kilikuwa kitamu sana",
    "Janaria oso txarra zegoen",
    "khana bahut kharab tha yaar",
    "Toit oli väga maitsev",
]
ENGLISH = [
    "Thanks Oluwaseun Adebayo",
    "I'd like a matcha latte",
    "we had the gnocchi, the bulgogi and a cortado",
    "terible servise",
    "ngl bruh this slaps fr fr",
    "play Despacito by Luis Fonsi",
    "zzqx vvkp",
    "@jose_luis @mariadelmar https://ejemplo.example/que-tal ok",
]
GERMAN = {
    "an": ["Licht an", "mach das Licht an", "Lampe einschalten", "bitte heller machen"],
    "aus": ["Licht aus", "mach das Licht aus", "Lampe ausschalten", "bitte dunkler machen"],
}


def sentiment(language):
    parts = writer.Parts.of(bundle := Bundle(shipped("sentiment.mote")))
    parts.declare(model=bundle.manifest.model._replace(language=language))
    return wordmote.Classifier(Bundle(writer.serialise(parts)), "numpy")


@pytest.fixture(scope="module")
def english():
    return sentiment("english")


def trained(folder, vectors, rows):
    pytest.importorskip("torch")  # the emulated systems have none
    lines = [f"{label}\t{text}" for label, texts in rows.items() for text in texts]
    (folder / "rows.tsv").write_text("\n".join(["label\ttext", *lines]), "utf-8")
    flags = f"--vectors {vectors} --model sum --width 16 --codes 12x16 -o {folder / 'own.mote'}"
    assert main(["train", str(folder / "rows.tsv"), *flags.split()]) == 0
    return wordmote.load(folder / "own.mote")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("hotle", "hotel"),
        ("horrble", "horrible"),
        ("brokken", "broken"),
        ("exvellent", "excellent"),
        ("delivry", "delivery"),
        ("Wonderfl", "wonderful"),
        ("unneccesarily", "unnecessarily"),
        ("sercive", "service"),
        ("avarege", "average"),
        ("exelent", "excellent"),
        ("dispointed", "disappointed"),
        ("verygood", "very good"),
        ("worstserviceever", "worst service ever"),
    ],
)
def test_the_likeliest_reading_is_what_was_meant(english, typed, meant):
    assert english.explain(f"so {typed}")[1].read_as == meant


@pytest.mark.parametrize(
    "typed", ["horrid", "teh", "Badu", "Grete", "Okafor", "Hattingh", "nicht", "x" * 99]
)
def test_real_words_names_and_short_words_have_no_other_reading(english, typed):
    assert english.explain(typed + " so good")[0].read_as is None


@pytest.mark.parametrize("meant", ["tiresome plot", "abysmal service"])
def test_a_rare_word_is_cut_from_the_next(english, meant):
    assert english.explain(meant.replace(" ", ""))[0].read_as == meant


def one_edit(word):
    cuts, letters = [(word[:i], word[i:]) for i in range(len(word) + 1)], ascii_lowercase
    near = {a + c + b[n:] for a, b in cuts for c in ["", *letters] for n in (0, 1)}
    return (near | {a + b[1::-1] + b[2:] for a, b in cuts}) - {word}


def read(typed, meant, listed=()):
    """By a bundle that knows only the word that was meant."""
    return spelling.Speller(WordList(listed), [meant].__eq__).meant(typed, False)


def test_the_search_by_hashes_finds_a_common_word_after_any_one_edit(english):
    chance = random.Random(0)
    long = [word for word in english.vectors if len(word) > 6 and word.isalpha()]
    for word in chance.sample(
        [w for w in long if lexicon.level(lexicon.entry(w.encode())) > 5], 60
    ):
        for typed in chance.sample(sorted(one_edit(word)), 20):
            assert read(typed, word) == (None if lexicon.entry(typed.encode()) else [word])


@pytest.mark.parametrize("typed", ["infromatoin", "infrmaton", "informmattion", "infermetion"])
def test_two_edits_of_any_kind_are_found_in_the_bundles_own_list(typed):
    listed = ["infirm", "inform-ation", "information", "zebra"]
    assert read(typed, "information", listed) == ["information"]
    assert read(typed, "information") is read(typed + "s", "information", listed) is None


@pytest.mark.parametrize("copies", [1, 3000])  # a large batch goes through the index
def test_a_misspelt_text_scores_as_the_text_that_was_meant(english, copies):
    typed, meant = (
        "the hotle wasnot exvellent, it doesnnt",
        "the hotel was not excellent, it doesn't",
    )
    first, second = english.classify_many([typed, meant] * copies)[:2]
    assert first.scores == pytest.approx(second.scores, abs=1e-5)
    assert first.unknown == []


def test_a_repaired_word_alone_is_ground_for_an_answer(english):
    assert english.classify("exvellent").label == "positive"


def test_explain_shows_a_repair(english):
    plain, repaired, unknown = english.explain("so exvellent zzqx")
    assert [e.read_as for e in (plain, repaired, unknown)] == [None, "excellent", None]
    assert repaired._asdict().items() >= {"word": "exvellent", "known": True}.items()
    assert repaired.effect > 1


@pytest.mark.parametrize("text", FOREIGN)
def test_another_language_is_turned_away(english, text):
    assert language.is_foreign(text)
    prediction = english.classify(text)
    assert (prediction.label, prediction.reason, prediction.scores) == (None, "other language", {})


@pytest.mark.parametrize("text", ENGLISH)
def test_names_slang_and_typos_are_not_another_language(text):
    assert not language.is_foreign(text)


def test_repairs_give_no_answer_to_foreign_text_when_the_language_is_not_recorded():
    classifier, text = sentiment(None), "exvellent prodotti spedizioni velocissime terribile"
    assert classifier.classify("exvellent").label == "positive"
    assert classifier.classify(text + " exvellent" * 3).reason == "unknown words"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ({"on": ["lights on", "lamp on please"], "off": ["lights off", "go dark"]}, "english"),
        (GERMAN, "other"),
        ({"a": ["привет", "добрый день"], "b": ["再见", "明天见"]}, "other"),
        ({"on": ["lights on"] * 200, "off": ["lights off"], "elsewhere": FOREIGN[:1]}, None),
        ({"on": ["turn the lights on"] * 20 + FOREIGN[:2], "off": ["lights off"]}, None),
    ],
)
def test_the_language_of_rows(rows, expected):
    pairs = [(text, label) for label, texts in rows.items() for text in texts]
    assert language.of_rows(*zip(*pairs, strict=True)) == expected


def test_a_bundle_trained_on_german_answers_german_and_repairs_nothing(tmp_path, small_vectors):
    classifier = trained(tmp_path, small_vectors, GERMAN)
    assert classifier.classify("bitte mach das Licht im wohnzimmer aus").scores
    assert classifier.classify("Licht awesoem").unknown == ["awesoem"]


def test_a_trained_bundle_repairs_typos_but_not_its_own_words(tmp_path, small_vectors):
    rows = {
        "ours": ["the awesom plan", "awesom", "my awesom box", "is awesom on"],
        "praise": ["so awesome", "great film", "that is good", "i like the mattress"],
    }
    classifier = trained(tmp_path, small_vectors, rows)
    effects = classifier.explain("so good awesom awesoem matress")
    assert [e.read_as for e in effects] == [None, None, None, "awesome", "mattress"]
    assert classifier.classify(FOREIGN[0]).reason == "other language"


def test_foreign_words_are_left_out_of_english_vectors_only():
    english, german = (
        ["the", "of", "and", "to", "you", "that", "with", "have"],
        FOREIGN[0].lower().split(),
    )
    assert "nicht" not in listable([*english, "nicht"])
    assert "nicht" in listable([*german, "nicht"])


def test_clean_text_loads_no_lexicon():
    script = "import sys, wordmote; wordmote.load().classify('So good!'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "wordmote.decide" in modules and "wordmote.text.lexicon" not in modules
