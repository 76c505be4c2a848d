"""Shapes, the alerts on them and notes all follow a split."""

from tests.splits.stock import DAYS, history, prices_in, restated, statuses, then, write


async def test_every_shape_and_note_follows_a_split(app, folder):
    ends = [{"time": DAYS[5], "price": 900}, {"time": DAYS[90], "price": 1_000}]
    third = {"time": DAYS[50], "price": 1_050}
    shapes = {"zone": ends, "ray": ends, "channel": [*ends, third], "ruler": ends}
    for kind, points in (shapes | {"vertical": [third], "text": [third]}).items():
        await app.call("draw_shape", type=kind, points=points, label="mine")
    await app.call("create_alert", drawing="d1")
    await app.call("add_note", text="bought at 1200")
    write(folder, then(restated(history(), 10), 121))
    assert await statuses(app) == ["armed"]
    chart = await app.chart()
    assert prices_in(chart) == [[90, 100], [90, 100], [90, 100, 105], [90, 100], [105], [105]]
    assert chart["announcements"][0].endswith("I moved 6 drawings, 1 alert and 1 note to match.")
    (note,) = (await app.call("list_notes"))["result"]["notes"]
    assert (note["price"], note["text"]) == (120, "bought at 1200")
