"""The marking page, from its command, in a browser and by keyboard alone."""

import base64
import io
import re
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from html.parser import HTMLParser

import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from labstaff.pages.prose import prose
from tests.staff.support import MASTERS, by_student, code, edit, key, run, save, type_in

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

HTML = '<script>document.title = "ran"</script><img src=x onerror="document.title = 1">'
NAMES = {"s1": "Ann Lee", "s2": "Bob <b>Roe</b>", "s3": "Cy Wu"}


def answer(label):
    picture = io.BytesIO()
    Image.new("RGB", (40, 30)).save(picture, "PNG")
    text = f"**Your answer (hold_out):** Text {label}: $\\frac1n$ {HTML} ![](attachment:a.png)"
    notebook = edit(key(), "**Your answer", text)
    data = base64.b64encode(picture.getvalue()).decode()
    notebook["cells"][-2]["attachments"] = {"a.png": {"image/png": data}}
    notebook["cells"].append(code("print(1 < 2)"))
    return notebook


@pytest.fixture
def marking(tmp_path):
    (tmp_path / "roster.csv").write_text(
        "id,name\n" + "".join(f"{i},{n}\n" for i, n in NAMES.items())
    )
    save(tmp_path / "in", {f"{student}.ipynb": answer(student[1]) for student in NAMES})
    run("grade", tmp_path / "in", "--roster", tmp_path / "roster.csv", "--out", tmp_path / "g.csv")
    command = ["-m", "labsupport", "mark", "demo", tmp_path / "g.csv", "--masters", MASTERS]
    with subprocess.Popen(
        [sys.executable, *command, "--no-browser"],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            yield server, server.stdout.readline().split()[-1]
        finally:
            server.kill()


@pytest.fixture
def page(chromium, marking):
    page, faults = chromium.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith(marking[1]) or faults.append(r.url))
    page.goto(marking[1])
    yield page
    page.close()
    assert faults == []


def settled(page):
    """The student whose answer is shown, once the page has acted on every key."""
    expect(page.locator("body")).to_have_attribute("aria-busy", "false", timeout=60_000)
    return "s" + re.search(r"Text (\d)", page.inner_text("#answer"))[1]


def test_a_class_is_marked_by_keyboard_with_a_reload_in_the_middle(page, marking, tmp_path):
    first = settled(page)
    assert not any(word in page.content() for word in ("Ann Lee", "Roe", "Cy Wu"))
    assert page.locator("#answer mfrac").count() == 1 and HTML in page.inner_text("#answer")
    assert page.locator("#answer img").evaluate("image => image.naturalWidth") == 40
    assert page.inner_text("#answer pre") == "print(1 < 2)" and page.title() == "Marking demo"
    assert Axe().run(page).violations_count == 0

    page.keyboard.type("121cSay <why> 1 of 2, j.")  # faster than the page can follow
    page.keyboard.press("Escape")
    page.keyboard.type("sj")
    second = settled(page)
    page.keyboard.type("fqc")
    settled(page)
    page.keyboard.type(" Half-typed")
    page.reload()
    assert settled(page) == second
    expect(page.locator("#comment")).to_have_value("Say <why> 1 of 2, j. Half-typed")
    expect(page.locator("#items [aria-pressed=true]")).to_have_count(2)
    expect(page.locator("#progress")).to_have_text("2 of 3 marked")

    page.keyboard.type("nm46\nj")
    third = settled(page)
    expect(page.get_by_role("alert")).to_have_text("A mark is a number from 0 to 4.")
    page.keyboard.type("m1,5\nh")
    assert settled(page) == third and NAMES[third] in page.inner_text("#who")
    expect(page.get_by_role("status")).to_have_text("Saved")

    marking[0].send_signal(signal.SIGINT)
    assert marking[0].wait(60) == 0
    totals = {student: row["total"] for student, row in by_student(tmp_path / "g.csv").items()}
    assert totals == {first: "8", second: "10", third: "7.5"}
    feedback = (tmp_path / f"g-feedback/{first}.html").read_text(encoding="utf-8")
    assert "Your total: 8 of 10" in feedback and "Say &lt;why&gt; 1 of 2, j." in feedback

    page.keyboard.type("0j")
    expect(page.get_by_role("alert")).to_contain_text("The command has stopped")
    expect(page.get_by_role("status")).to_have_text("Not saved")


def test_a_mark_typed_elsewhere_meanwhile_is_not_overwritten(page, tmp_path):
    student = settled(page)
    type_in(tmp_path / "g-written.csv", {student: {"mark": "3"}})
    page.keyboard.type("1j")
    expect(page.get_by_role("alert")).to_contain_text(
        re.compile("changed elsewhere.*typed:.2", re.S)
    )
    assert settled(page) == student
    expect(page.locator("#mark")).to_have_value("3")


def test_the_server_listens_on_loopback_only_and_needs_its_token(marking):
    server, address = marking
    assert {c.laddr.ip for c in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
    home = address.rsplit("/", 2)[0]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for path, data, status in [
        (f"{home}/", None, 403),
        (f"{home}/guess/questions", b"{}", 403),
        (f"{address}../g.csv", None, 404),
        (f"{address}save", b"[]", 400),
    ]:
        with pytest.raises(urllib.error.HTTPError) as refusal:
            direct.open(path, data)
        assert refusal.value.code == status


@pytest.mark.parametrize(
    "text",
    [
        HTML,
        f"$\\text{{{HTML}}}$",
        "$\\text{&#x3C;img src=x&#x3E;}$ and $<img>$",
        "$\\href{javascript:alert(1)}{x} \\style{position:fixed}{y}$",
        "[x](javascript:alert(1)) <http://example.edu> ![x](http://example.edu/x.png)",
        '$$x$$ (a"onclick="b)\n\n```"><img>\n<img>\n```',
        "$\\frac{$ $\\def\\a{\\a\\a}\\a$ $" + "{" * 3000 + "$",
    ],
)
def test_an_answers_markup_stays_text(text):
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag in ("p", "pre", "code") or re.fullmatch("m(?!eta)[a-z]+", tag)
            assert not any(re.match("href|src|style|on", name) for name, _ in attributes)

    Tags().feed(shown := prose(text))
    assert shown


def test_latexs_own_delimiters_work_and_prices_are_no_formulas():
    assert prose("\\(x_1\\), \\[y\\] and `\\(z\\)` cost $5 or $6").count("<math") == 2


def test_aligned_equations_become_a_table():
    shown = prose("$$\\begin{aligned}a&=\\mathbb E b\\\\&<c\\end{aligned}$$")
    assert shown.count("<mtr>") == 2 and "𝔼" in shown and "&lt;" in shown and "&amp;" not in shown
