import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import dialman
import dialman.gym


def play(env, choose, seed):
    """The rewards of an episode, and its last `info`."""
    (observation, info), rewards, over = env.reset(seed=seed), [], False
    while not over:
        observation, reward, over, truncated, info = env.step(choose(observation, info))
        assert env.observation_space.contains(observation)
        assert not truncated
        rewards.append(reward)
    return rewards, info


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", dialman.scenario_names())
def test_every_scenario_passes_the_checker_and_its_rewards_add_up(name):
    env = gymnasium.make(f"dialman/{name}-v0")
    check_env(env.unwrapped)
    env.action_space.seed(0)
    for seed in range(5):
        rewards, info = play(env, lambda _, info: env.action_space.sample(info["action_mask"]), seed)
        assert not info["replaced"]
        assert sum(rewards) == pytest.approx(info["score"])


def test_the_return_is_the_papers_total_reward():
    env = gymnasium.make("dialman/temperature-v0", role="grocer", against="collectivist")
    moves = env.unwrapped.moves
    wishes = [moves.index(name) for name in ("accept", "offer middle", "release_turn")]

    def compromise(_, info):
        return next(move for move in [*wishes, *range(len(moves))] if info["action_mask"][move])

    for seed in range(10):
        rewards, info = play(env, compromise, seed)
        # Table 2: 400 for the middle, less 10 for each of 4 to 52 acts.
        assert info["agreed"]
        assert sum(rewards) == info["score"]
        assert (400 - sum(rewards)) / 10 in range(4, 53)


def test_a_q_table_reads_the_observation_and_wins_the_altruist_over():
    policy = dialman.load_policy("temperature-florist")
    env = gymnasium.make("dialman/temperature-v0", against=["altruist"])

    def greedy(observation, info):
        row = np.ravel_multi_index(observation, env.observation_space.nvec)
        assert row == info["row"]
        return int(np.argmax(np.where(info["action_mask"] * policy.visits[row], policy.values[row], -np.inf)))

    assert np.mean([sum(play(env, greedy, seed)[0]) for seed in range(30)]) > 400


def test_a_masked_action_is_replaced_and_a_foreign_one_refused():
    env = gymnasium.make("dialman/temperature-v0").unwrapped
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    _, info = env.reset(seed=1)
    assert env.action_masks().tolist() == info["action_mask"].astype(bool).tolist()
    with pytest.raises(dialman.InputError, match="from 0 to 11"):
        env.step(12)
    assert env.step(int(np.argmin(info["action_mask"])))[4]["replaced"]


def test_the_partner_can_be_a_policy_of_the_other_role_only():
    grocer = dialman.load_policy("temperature-grocer")
    env = gymnasium.make("dialman/custom-v0", scenario=grocer.scenario, against=grocer)
    assert play(env, lambda _, info: int(np.argmax(info["action_mask"])), 0)[0]
    with pytest.raises(dialman.InputError, match="plays the grocer"):
        gymnasium.make("dialman/temperature-v0", role="grocer", against=grocer)


def test_a_library_that_asks_for_pictures_gets_the_error_that_makes_it_do_without():
    with pytest.raises(TypeError, match="render mode"):
        gymnasium.make("dialman/temperature-v0", render_mode="rgb_array")
