import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import wordmote
from wordmote.bundle import writer

SCRIPT = Path(__file__).parents[2] / "docs" / "examples" / "private_sum.py"
example = runpy.run_path(str(SCRIPT))
Device, add_encrypted = example["Device"], example["add_encrypted"]


@pytest.mark.parametrize(("key_bits", "one_piece"), [(128, False), (768, True)])
@pytest.mark.parametrize("kind", ["integers", "codes"])
def test_the_decrypted_sum_is_exact(bundles, kind, key_bits, one_piece):
    vectors = wordmote.load_vectors(bundles[kind])
    device, words = Device(vectors, key_bits), ["king", "red", "wine", "red"]
    sent = device.encrypt(words)
    assert (len(sent[0]) == 1) == one_piece
    assert sent[1][0].ciphertext() != sent[3][0].ciphertext()
    expected = np.sum([vectors[word].fixed() for word in words], axis=0)
    assert device.decrypt(add_encrypted(sent)) == expected.tolist()


@pytest.mark.parametrize(("room", "limit"), [(40, "the moduli"), (5000, "the key")])
def test_the_longest_sum_is_exact_and_one_more_word_is_refused(tmp_path, room, limit):
    codebooks = np.array([[[9, -9] * 8, [0] * 16]], np.float32)
    parts = writer.coded_parts(["a"], np.zeros((1, 1), np.uint8), codebooks, 0, room)
    writer.write(tmp_path / "v.mote", parts)
    device = Device(wordmote.load_vectors(tmp_path / "v.mote"), 128)
    with pytest.raises(wordmote.LimitError, match=limit) as caught:
        device.encrypt(["a"] * 9999)
    most = int(str(caught.value).split()[-4])
    assert device.decrypt(add_encrypted(device.encrypt(["a"] * most))) == [9 * most, -9 * most] * 8
    with pytest.raises(wordmote.LimitError, match=limit):
        device.encrypt(["a"] * (most + 1))


def test_the_script_reports_the_saving(bundles):
    command = [sys.executable, SCRIPT, "Red wine", bundles["integers"]]
    shown = subprocess.check_output(command, text=True)
    assert "in the clear: True" in shown and "24 times fewer" in shown
