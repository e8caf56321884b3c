"""The Gymnasium environment."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

KINDS = [
    {"size": 5},
    {"size": (7, 5), "bridges": 2},
    {"size": 6, "walls": 3, "holes": 2, "warps": 2},
    {"size": (5, 6), "hexes": True, "bridges": 1},
    {"size": 5, "covers_board": False, "no_zigzag": False},
]


def make(**keywords):
    return gymnasium.make("flowsat.gym:FlowSat-v0", **keywords).unwrapped


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
def test_it_passes_the_checker(kind):
    check_env(make(**kind, render_mode="ansi"))


@pytest.mark.parametrize("kind", KINDS)
def test_moves_that_can_be_completed_draw_the_solution(kind):
    env = make(**kind, stop_early=True, render_mode="ansi")
    _, info = env.reset(seed=2)
    reward = 0
    while not reward:
        for action in np.flatnonzero(info["action_mask"]):
            trial = copy.deepcopy(env)
            observation, reward, is_over, _, after = trial.step(action)
            if reward or not is_over:
                env, info = trial, after
                break
        else:
            pytest.fail("no move leads on")
        assert observation in env.observation_space
    assert is_over and info["is_success"]
    assert env.render() == str(env.solution)


def test_a_masked_action_changes_nothing_until_time_is_up():
    env = make(size=5)
    start, info = env.reset(seed=1)
    action = np.flatnonzero(info["action_mask"] == 0)[0]
    for step in range(1, 101):
        observation, reward, is_over, is_late, _ = env.step(action)
        assert (observation == start).all()
        assert (reward, is_over, is_late) == (0, False, step == 100)


def test_resets_differ_and_take_a_board():
    env, keys = make(size=7), set()
    for seed in range(10):
        env.reset(seed=seed)
        keys.add(env.board.key)
    assert len(keys) == 10
    env = make(size=(3, 2))
    observation, _ = env.reset(options={"board": "A.A\nB.B"})
    assert observation[..., 0].tolist() == [[1, 0, 1], [2, 0, 2]]
    with pytest.raises(ValueError, match="size"):
        env.reset(options={"board": "A.A"})


def test_a_bare_board_takes_the_environments_rules():
    env = gymnasium.make("flowsat.gym:FlowSat-v0", size=3).unwrapped
    for rules, reward in [("", 0), ("rules: none\n", 1)]:
        env.reset(options={"board": rules + "A.A\n...\nB.B"})
        assert [env.step(action)[1] for action in (0, 4, 24, 28)][-1] == reward
    with pytest.raises(ValueError, match="size"):
        env.reset(options={"size": 7})
