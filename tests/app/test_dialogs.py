from pathlib import Path
from unittest.mock import patch

import pytest
from driver import opened, sync

import tui_perceptron
from tui_perceptron.app.against import mark_against
from tui_perceptron.app.panels.board import Board
from tui_perceptron.app.session import Session
from tui_perceptron.core.run import Run
from tui_perceptron.core.settings import PRESETS, SOURCES
from tui_perceptron.data.problem import load


async def fill(app, text):
    await app.press("ctrl+shift+a")
    await app.type(text)


def rows(session):
    data = session.run.data
    return [(*x, data.classes[y]) for x, y in zip(data.train.x.tolist(), data.train.y, strict=True)]


@sync
async def test_settings_keep_the_place_and_explain_a_rate_that_changes_nothing():
    async with opened() as app:
        await app.press("] s down")
        await fill(app, "0")
        assert "--rate must be above 0" in await app.press("enter")
        await fill(app, "0.5")
        text = await app.press("enter")
        assert "the rate only scales" in text
        assert app.session.scene.model.lines.tolist() == [[0, -0.25, -0.4]]
        assert "tui-perceptron kittens --rate 0.5" in await app.press("w")


@sync
async def test_the_remark_on_new_settings_outlasts_a_long_way_back_to_the_place():
    async with opened("xor", epochs=5000) as app:
        await app.press("g")
        await app.type("8000")
        await app.press("enter s down")
        await fill(app, "0.5")
        with patch.object(Run, "is_quick", return_value=False):
            assert "the rate only scales" in await app.press("enter")
        assert app.session.cursor == 8000


@sync
async def test_a_preset_fills_the_form():
    async with opened("and") as app:
        await app.press("s right right enter")
        assert app.session.problem.options == {"preset": "negnevitsky"}
        assert app.session.run.settings.bias is None


@sync
async def test_a_file_is_previewed_and_a_failed_load_keeps_the_run():
    Path("two.csv").write_text("a,b,c\n" + "1,0.5,7.5\n0,1.5,2.5\n" * 10)
    async with opened() as app:
        await app.press("n o")
        await app.type("missing.csv")
        assert "missing.csv" in (await app.press("enter")).split("path")[1].split("\n", 1)[1]
        await app.press("escape")
        assert (app.session.problem.name, app.session.cursor) == ("kittens", 1)
        await app.press("o")
        await app.type("two.csv")
        assert "20 rows, 2 features. 2 classes: 0, 1" in await app.press("enter")
        await app.press("down down")
        await app.type("c")
        assert "20 rows, 1 feature." in app.text
        await app.press("enter")
        assert (app.dialog, list(app.session.run.data.features)) == (None, ["c"])


@sync
async def test_a_built_in_opens_from_the_list():
    async with opened() as app:
        await app.press("o down enter")
        assert app.session.problem.name == "and"


@sync
async def test_texts_are_chosen_watched_and_tried():
    async with opened() as app:
        assert "Text before step 1" in await app.press("t enter n")
        await app.press("r slash")
        await app.type("the goalie stopped the puck")
        assert "It says hockey" in app.text
        await app.press("escape t down enter")
        assert "20news-bydate.tar.gz" in await app.press("enter")  # offline: how to use a copy
        await app.press("escape escape")
        assert app.session.problem.name == "posts"


@sync
async def test_points_are_edited_by_keyboard_saved_and_reopened():
    async with opened() as app:
        before = rows(app.session)
        await app.press("e tab space")
        point = app.app.screen.query_one(Board).crosshair
        assert "Stopped at the limit of 10 epochs" in app.text
        await app.press("l enter shift+left enter x u u escape")
        assert rows(app.session) == [*before, (*point, "kitten")]
        await app.press("q")
        assert app.dialog == "Confirm"
        await app.press("n w enter")
        assert not app.session.unsaved
        assert rows(Session.of(load("kittens.toml", {}))) == rows(app.session)
        Path("kittens.toml").write_text("mine")
        assert "Replace it?" in await app.press("w enter")
        await app.press("n")
        assert Path("kittens.toml").read_text() == "mine"


@sync
async def test_points_are_edited_by_mouse_from_nothing():
    async with opened() as app:
        await app.press("e n")
        for offset in (20, 5), (60, 15), (40, 10):
            await app.pilot.click(offset=offset)
        await app.pilot.click(offset=(60, 15))  # relabels
        await app.pilot.click(offset=(40, 10), button=3)
        assert "Converged" in await app.press("left")
        await app.press("escape")
        (x1, y1, first), (x2, y2, second) = rows(app.session)
        assert (x1 < 0 < x2, y2 < 0 < y1, first, second) == (True, True, "1", "0")


@sync
async def test_a_homework_table_is_typed():
    async with opened(preset="lihang") as app:
        await app.press("e t ctrl+l")
        await app.tap(*(key for row in ("3 3 1", "4 3 1", "1 1 -1") for key in (*row, "enter")))
        assert "bias -3, weights (1, 1)" in await app.press("ctrl+s escape r")


@sync
async def test_a_feature_named_like_an_id_survives_the_typed_table():
    Path("t.csv").write_text("index,b,y\n1,2,no\n3,5,yes\n4,1,no\n")
    async with opened("t.csv", features="1,2") as app:
        await app.press("e t")
        await app.tap(*"7,7,yes", "enter")
        await app.press("ctrl+s escape")
        assert (7, 7, "yes") in rows(app.session)


@sync
async def test_exports():
    async with opened() as app:
        await app.press("] x right down right down right right enter")
        assert Path("kittens.csv").read_text().splitlines()[-1].endswith(",0,-0.5,-0.8")
        await app.press("x right down right down right right down right enter")
        assert app.app.clipboard == Path("kittens.csv").read_text()
        await app.press("escape x enter")
        assert Path("kittens.png").read_bytes().startswith(b"\x89PNG")


@sync
async def test_a_comparison_names_where_the_runs_part():
    async with opened("and") as app:
        await app.press("c")
        await fill(app, "tie=negative,positive")
        assert "The runs part at step 1 " in await app.press("enter")
        assert "step 5" in await app.press("] n")


@sync
async def test_the_quiz_marks_and_keeps_score():
    async with opened() as app:
        await app.press("z 0 enter a enter")
        await app.type("0, 0.2, 0.1")
        text = await app.press("enter")
        assert "Score: 0 of 1" in text
        assert "bias" in text.split("new weights")[1]
        await app.press("enter")
        await app.type("1.14")
        assert "Score: 1 of 2" in await app.press("enter k enter enter")


@pytest.mark.parametrize(("last", "step"), [("0,-0.5,-0.8", 0), ("0,-0.5,-0.7", 4)])
@sync
async def test_against_opens_on_the_first_difference(last, step):
    Path("mine.csv").write_text("bias,w1,w2\n" + "1,0.2,0.1\n" * 3 + last)
    session = Session.of(tui_perceptron.train("kittens").problem)
    mark_against(session, "mine.csv")
    async with opened(session) as app:
        assert app.session.cursor == step
        assert ("▶!" in app.text, "The table is right" in app.text) == (bool(step), not step)


@sync
async def test_the_preview_takes_the_label_column_that_it_names():
    Path("frame.csv").write_text("0,1,2,size\n" + "0.5,a,x,1.5\n1.5,b,x,2.5\n2.5,a,y,0.5\n" * 9)
    async with opened() as app:
        await app.press("o")
        await app.type("frame.csv")
        assert "[1]" in await app.press("enter right")
        await app.press("enter")
        assert app.session.run.data.classes == ("a", "b")


@sync
async def test_a_preset_keeps_what_it_does_not_set():
    async with opened(order="4,3,2,1") as app:
        await app.press("s down")
        await fill(app, "0.5")
        await app.press("up left left enter")  # past sklearn, which shuffles, to lihang
        settings = app.session.run.settings
        assert (settings.tie, settings.rate, settings.order) == ("mistake", 0.5, (4, 3, 2, 1))


@sync
async def test_epochs_added_by_running_on_are_saved():
    async with opened(epochs=2) as app:
        assert "tui-perceptron kittens --epochs 8" in await app.press("r r r w")


@sync
async def test_edits_keep_the_test_rows_and_outgrow_a_listed_order():
    async with opened("blobs", order="200,1") as app:
        await app.press("e t enter ctrl+s space escape")
        data = app.session.run.data
        assert (len(data.train), len(data.test), app.session.run.settings.order) == (
            201,
            200,
            "fixed",
        )


@sync
async def test_the_verdict_gives_no_later_step_away():
    async with opened() as app:
        assert "1 step and 1 update so far" in await app.press("n i")


@sync
async def test_standardized_points_are_edited_and_saved_in_their_own_units():
    async with opened(standardize=True) as app:
        await app.press("e space escape e u escape w enter")  # undo reaches back past leaving
        again = load("kittens.toml", {})
        assert "0.7,0.9,adult" in Path("kittens.toml").read_text()
        assert (
            again.data.train.x.tolist()
            == load("kittens", {"standardize": True}).data.train.x.tolist()
        )


@sync
async def test_no_preset_undoes_the_last_one():
    async with opened() as app:
        await app.press("s right right enter s left left enter")
        assert app.session.run.settings == load("kittens", {}).settings


@sync
async def test_keys_typed_ahead_reach_the_dialog_that_they_open():
    async with opened() as app:
        app.post(*"g12", "enter", *"b3", "enter", "escape", "r")
        await app.settle()
        assert app.session.cursor == 15


@sync
async def test_a_new_holdout_after_an_edit_splits_all_the_rows():
    async with opened("iris", features="3,4", holdout=0.3, epochs=2) as app:
        await app.press("e space escape e tab space escape")
        problem = app.session.problem
        assert (len(problem.data.train), len(problem.data.test)) == (107, 45)
        data = problem.with_options({**problem.options, "holdout": 0.5}).data
        assert (len(data.train), len(data.test)) == (76, 76)


@sync
async def test_an_order_that_an_edit_resets_is_said():
    async with opened(order="4,3,1,2") as app:
        for key in "e space", "escape":
            assert "The listed order no longer fits" in await app.press(key)


@pytest.mark.parametrize(("options", "epochs"), [({}, 1000), ({"epochs": 7}, 7)])
@sync
async def test_new_rows_keep_only_a_limit_that_the_user_chose(options, epochs):
    async with opened(**options) as app:
        await app.press("e t ctrl+l")
        await app.tap(*"1 1 a", "enter", *"3 2 b")
        await app.press("ctrl+s escape")
        assert app.session.run.settings.epochs == epochs


@sync
async def test_saving_again_offers_the_same_file():
    Path("mine.toml").write_text('name = "Homework"\nrows = "1,1,a\\n2,3,b"')
    async with opened("mine.toml") as app:
        assert "mine.toml is already there" in await app.press("e space escape w enter")
        await app.press("y")
        assert load("mine.toml", {}).name == "Homework"
        await app.press("w")
        await fill(app, "other")
        assert "other.toml is already there" in await app.press("enter s enter w enter")


@sync
async def test_a_problem_started_from_nothing_is_not_offered_the_old_file():
    Path("mine.toml").write_text('rows = "1,1,a\\n2,3,b"')
    async with opened("mine.toml") as app:
        assert "new-problem.toml" in await app.press("e n space tab shift+right space escape w")


@sync
async def test_the_preview_shows_more_notes_where_there_is_room():
    Path("t.csv").write_text("id,a,b,c,y\n" + "1,p,r,t,no\n2,q,s,u,yes\n" * 9)
    for size, cut in ((80, 24), True), ((140, 40), False):
        async with opened(size=size) as app:
            await app.press("o")
            await app.type("t.csv")
            text = await app.press("enter")
            assert ("i shows all the notes" in text, "'c' became" in text) == (cut, not cut)


@sync
async def test_each_preset_names_its_source():
    async with opened() as app:
        await app.press("s")
        for name in PRESETS:
            assert SOURCES[name] in await app.press("right")
