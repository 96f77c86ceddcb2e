import re

import numpy as np
import pytest
from driver import opened, sync

from tui_perceptron.app.keys import KEYS
from tui_perceptron.app.session import Session
from tui_perceptron.data.problem import from_arrays, from_table_text


def step(text):
    return int(re.search(r"step (\d+)", text.split("\n")[0])[1])


@sync
async def test_keys_move_one_cursor():
    moves = "right:1 n:2 left:1 ]:4 ]:8 [:4 m:5 m:8 M:5 M:4 home:0 left:0 end:8 r:24 right:24 M:18"
    async with opened() as app:
        for key, expected in (move.split(":") for move in moves.split()):
            assert step(await app.press([key])) == int(expected), key


@sync
async def test_the_start_gives_nothing_away():
    async with opened() as app:
        text = await app.press("n")
        assert "1.14" not in text
        assert "onverged" not in text


@sync
async def test_clicks_go_to_a_row_and_to_an_epoch():
    async with opened(size=(140, 40)) as app:
        await app.press("] ]")
        await app.click("1.12")
        assert app.session.cursor == 3
        await app.click("─2───", past=1)
        assert app.session.cursor == 8


@sync
async def test_play_runs_to_the_end_and_stops():
    async with opened() as app:
        await app.press(["plus"] * 6)
        await app.tap("space")
        while app.app.tracer.navigator.playing:
            await app.pilot.pause(0.01)
        assert "Converged after 6 epochs" in await app.press("end")


@sync
async def test_resizing_keeps_the_place():
    async with opened() as app:
        await app.press("] ] left")
        for size in (20, 5), (200, 60), (80, 24):
            await app.pilot.resize_terminal(*size)
            await app.settle()
            assert step(app.text) == 7
        assert re.search(r"▶ +2 +3", app.text)


@sync
async def test_running_stops_at_a_cycle_then_the_limit_and_can_go_on():
    async with opened("xor") as app:
        assert "the weights after epoch 2 come back every epoch" in await app.press("r")
        assert [step(await app.press("r")) for _ in range(2)] == [80, 160]


@sync
async def test_goto_and_breakpoints():
    async with opened("cs188") as app:
        assert step(await app.press("g e 1 2 enter")) == 60
        assert "A step, such as" in await app.press("g x enter")
        text = await app.press("escape b right enter 5 enter escape home r")
        assert (step(text), "breakpoint: an update on row 5" in text) == (5, True)
        await app.press("b tab tab enter escape")  # removes it
        assert step(await app.press("b right right right enter 9 9 enter escape r")) == 99 * 5


@sync
async def test_escape_stops_an_endless_run():
    rng = np.random.default_rng(0)
    problem = from_arrays(rng.normal(size=(500, 3)), rng.integers(2, size=500), {"epochs": 10**9})
    async with opened(Session.of(problem)) as app:
        await app.tap("r")
        while app.session.cursor < 10**6:
            await app.pilot.pause(0.02)
        reached = step(await app.press("escape"))
        assert step(await app.press("left")) == reached - 1 >= 10**6 - 1


@pytest.mark.parametrize(
    ("init", "caption"),
    [
        ("0,0,0", "zero weights: all is adult"),
        ("2,0,0", "bias alone: all is kitten"),
        ("-50,1,0", "line is off the right"),
        ("50,0,1", "line is off the bottom"),
    ],
)
@sync
async def test_a_boundary_that_cannot_be_seen_is_told(init, caption):
    async with opened(init=init) as app:
        assert caption in app.text
        assert not re.search("[\u2801-\u28ff]", app.text)


@sync
async def test_users_text_stays_text():
    rows = "[/url],b\x1b[31m,label\n1,2,[/b]\n2,1,猫\x07\n"
    async with opened(Session.of(from_table_text("[red]x", rows, {})), size=(140, 40)) as app:
        for keys in "n n", "i", "escape e", "escape s", "escape z", "escape k":
            text = await app.press(keys)
            assert not re.search("[\x00-\x09\x0b-\x1f]", text)
            assert {strip.cell_length for strip in app.strips} == {140}
        assert "[/url]" in text
        assert "[/b]" in text


@sync
async def test_ascii_reaches_every_dialog():
    async with opened("trio", ascii_only=True) as app:
        for keys in [
            "] l",
            "k",
            "k v",
            *(f"escape {key}" for key in "?sgboitxwze"),
            "escape c enter",
        ]:
            assert (await app.press(keys)).isascii(), keys


@sync
async def test_no_color_leaves_no_hue_and_dots_the_positive_side(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened() as app:
        assert ". . . ." in await app.press("n")
        styles = {segment.style for strip in app.strips for segment in strip if segment.style}
        colours = {c.triplet for s in styles for c in (s.color, s.bgcolor) if c and c.triplet}
        assert colours
        assert all(red == green == blue for red, green, blue in colours)


@sync
async def test_help_lists_every_key_and_the_palette_runs_them():
    async with opened(size=(140, 50)) as app:
        text = await app.press("?")
        assert [key.help for key in KEYS if key.help not in text] == []
        await app.press("escape ctrl+p")
        await app.type("next epoch")
        await app.pilot.pause(0.5)
        await app.app.workers.wait_for_complete()
        assert step(await app.press("enter")) == 4
