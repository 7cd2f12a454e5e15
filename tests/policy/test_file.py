import hashlib

import msgpack
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialman.errors import InputError
from dialman.files import shipped_folder, shipped_names
from dialman.policy.agent import NO_MOVE, QTable, best_move
from dialman.policy.file import load_policy, pack
from dialman.scenarios import load_scenario

RAW = (shipped_folder("policies") / "temperature-florist.msgpack").read_bytes()


def resealed(**changes):
    envelope = msgpack.unpackb(RAW)
    content = msgpack.packb(msgpack.unpackb(envelope["content"]) | changes)
    return msgpack.packb(envelope | {"content": content, "checksum": hashlib.sha256(content).hexdigest()})


@pytest.mark.parametrize("name", shipped_names("policies", ".msgpack"))
def test_a_shipped_policy_is_for_todays_scenario_and_packs_to_the_same_bytes(name):
    policy = load_policy(name)
    assert policy.scenario.fingerprint == load_scenario(policy.scenario.name).fingerprint
    assert pack(policy)[0] == (shipped_folder("policies") / f"{name}.msgpack").read_bytes()


ROWS = len(msgpack.unpackb(msgpack.unpackb(RAW)["content"])["rows"]) // 4
DAMAGE = {
    "truncated": RAW[:-100],
    "altered": RAW[:-1] + bytes([RAW[-1] ^ 1]),
    "not a dialman policy": b"dialogue,role,act\n",
    "newer format version 2": msgpack.packb(msgpack.unpackb(RAW) | {"version": 2}),
    "wrong shape": resealed(rows=np.full(ROWS, 10**9, "<u4").tobytes()),
    "bad numbers": resealed(values=np.full((ROWS, 12), np.nan, "<f4").tobytes()),
    "features or moves": resealed(moves=["dance"]),
    "no role": resealed(role="baker"),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_bad_policy_gets_one_line_with_the_cause(tmp_path, cause):
    (path := tmp_path / "bad.msgpack").write_bytes(DAMAGE[cause])
    with pytest.raises(InputError, match=cause) as refused:
        load_policy(path)
    assert str(path) in str(refused.value)
    assert "\n" not in str(refused.value)


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(0, 4), st.booleans()), min_size=1, max_size=12))
def test_the_best_move_is_the_highest_that_is_allowed_and_trusted(moves):
    values, visits, allowed = zip(*moves, strict=True)
    table = QTable(np.array([values], float), np.array([visits], np.uint32), experience=2)
    usable = [move for move in range(len(moves)) if allowed[move] and visits[move] >= 2]
    mask = sum(flag << move for move, flag in enumerate(allowed))
    assert best_move(table, 0, mask) == max(usable, key=values.__getitem__, default=NO_MOVE)
