import pytest

from wordmote.cli import main

LEXICON = "8f14bc84"


def test_the_lexicon_does_not_change_unnoticed(capsys):
    """Another lexicon changes stored bundles' answers on misspelt and foreign text.

    So whoever updates `LEXICON` also tells users in the changelog.
    """
    with pytest.raises(SystemExit):
        main(["--version"])
    assert f" with lexicon {LEXICON} (" in capsys.readouterr().out
