"""Editing and what the browser keeps of it. None of this starts Python."""

import hashlib

import pytest
from playwright.sync_api import expect

from tools.pages import find
from tools.reader import Reader
from tools.reader import reader as new_reader
from tools.runtime import needs
from tools.serving import serve


@pytest.fixture(scope="module")
def address(site):
    with serve(site) as root:
        yield root


def test_an_edit_survives_a_reload_until_it_is_reset_and_a_reset_can_be_undone(reader):
    reader.open("01-risk")[1].edit("print('mine </textarea> é')")
    cells = reader.open("01-risk")
    assert [cell.editor.count() for cell in cells[:3]] == [0, 1, 0]
    expect(cells[1].editor).to_have_value("print('mine </textarea> é')")
    cells[1].button("Reset").click()
    expect(cells[1].root.locator("pre")).to_contain_text("NoisyCurve(noise=0.3)")
    cells[1].button("Undo").click()
    cell = reader.open("01-risk")[1]
    expect(cell.editor).to_have_value("print('mine </textarea> é')")
    cell.button("Reset").click()
    assert reader.open("01-risk")[1].editor.count() == 0


def test_a_reset_in_another_tab_leaves_an_edit_alone(reader):
    other = Reader(reader.page.context.new_page(), reader.address).open("01-risk")[1]
    reader.open("01-risk")[1].edit("mine = 1")
    other.button("Reset").click()
    expect(reader.open("01-risk")[1].editor).to_have_value("mine = 1")


def test_an_edit_stored_in_format_1_opens(reader):
    source = needs.code_cells(find("01"))[1].body
    key = f"wmg-edit:1:/book/01-risk:{hashlib.sha256(source.encode()).hexdigest()[:12]}-1"
    reader.page.add_init_script(f"localStorage[{key!r}] = 'kept = 1'")
    expect(reader.open("01-risk")[1].editor).to_have_value("kept = 1")


def test_an_edit_whose_cell_changed_is_kept_apart_and_other_edits_follow_their_cells(reader, site):
    cells = reader.open("01-risk")
    cells[1].edit("orphan = '<b>'")
    cells[2].edit("follower = 2")
    old = cells[1].root.locator(".cell-tools").get_attribute("data-hash")
    built = (site / "book" / "01-risk.html").read_text(encoding="utf-8")
    later = built.replace(old, "0123456789ab-1").replace('data-number="', 'data-number="1')
    reader.page.route("**/01-risk.html", lambda r: r.fulfill(body=later, content_type="text/html"))

    for _ in range(2):
        cells, notice = reader.open("01-risk"), reader.page.locator(".orphaned-edit")
        assert cells[1].editor.count() == 0
        expect(cells[2].editor).to_have_value("follower = 2")
        expect(notice.locator("pre")).to_have_text("orphan = '<b>'")
    notice.get_by_role("button").click()
    reader.open("01-risk")
    assert notice.count() == 0


def test_the_keyboard_alone_edits_and_leaves_the_editor(reader):
    cell, keyboard = reader.open("01-risk")[0], reader.page.keyboard
    cell.button("Edit").focus()
    keyboard.press("Enter")
    keyboard.press("ControlOrMeta+a")
    keyboard.type("for i in (1, 2):\nprint(i)\nprint('/')")
    expect(cell.editor).to_have_value("for i in (1, 2):\n    print(i)\n    print('/')")
    reader.page.context.route("**/worker.js*", lambda route: None)  # never answered
    keyboard.press("Shift+Enter")
    for name in ("Edit", "Run", "Stop"):
        keyboard.press("Tab")
        expect(cell.button(name)).to_be_focused()
    keyboard.press("Enter")
    expect(cell.status).to_contain_text("Stopped.")
    expect(cell.button("Run")).to_be_focused()


def test_edit_unfolds_hidden_code(reader):
    cells = reader.open("06-vc-dimension")
    cell = next(cell for cell in cells if "tag_hide-input" in cell.root.get_attribute("class"))
    cell.button("Edit").click()
    expect(cell.editor).to_be_focused()


def test_a_pytorch_cell_says_where_it_runs_and_downloads_nothing(reader):
    cells = reader.open("14-random-labels")
    cell = next(cell for cell in cells if "tag_needs-torch" in cell.root.get_attribute("class"))
    before = cell.output.inner_html()
    cell.run("run(epochs=1)")
    assert "PyTorch" in cell.wait() and cell.output.inner_html() == before and not reader.workers
    links = cell.root.locator(".cell-torch a")
    assert links.all_inner_texts() == ["Colab", "Binder", "a local install"]
    links.last.click()
    expect(reader.page.locator("h2", has_text="On your computer")).to_be_in_viewport()


def test_from_a_file_the_buttons_explain_and_a_notebook_still_downloads(chromium, site):
    with new_reader(chromium, site.as_uri()) as reader:
        cell = reader.open("01-risk")[1]
        cell.run()
        assert "make serve" in cell.wait()
        reader.page.get_by_role("link", name="Open in JupyterLite").click()
        expect(reader.page.locator(".launch-note")).to_contain_text("make serve")
        for page, link, name in [
            ("01-risk", "Download the notebook", "01-risk.ipynb"),
            ("assignments", "hw2.ipynb", "hw2.ipynb"),
        ]:
            reader.open(page)
            with reader.page.expect_download() as download:
                reader.page.get_by_role("link", name=link).click()
            assert download.value.suggested_filename == name
            assert download.value.path().read_bytes() == (site / "notebooks" / name).read_bytes()
        assert reader.faults == []
