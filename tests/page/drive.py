"""Uses the pages that tests/cli/report.sh has written, as a reader would."""

from pathlib import Path

from browser import BACKSPACE, DOWN, END, ENTER, TAB, Browser, browser

VIEWS = ["overview", "source", "paths", "tree", "effort"]
CONDITIONS = ".rows .row > :last-child"


def from_a_bug_to_its_source_and_from_a_line_to_its_test(page: Browser) -> None:
    page.open(Path("small/report.html"))
    assert page.text("h1") == "Complete: every path explored, 1 bug found"
    assert page.text(".bug .input") == 'text = "bb!"'
    assert page.texts(".bug ol.steps code") == ["text[0] == 'b'", "text[1] == 'b'", "text[2] == '!'"]
    page.click(".bug a.place")
    assert "overrun" in page.text(".chosen") and "index 4" in page.text(".panel")
    assert ["never" in line for line in page.texts(".line.impossible")] == [True]
    page.click(".line.impossible")
    assert page.text(".panel").startswith("Impossible")
    page.click('[data-line="6"]')
    test = page.text(".panel a.test")
    page.click(".panel a.test")
    assert page.text("h2").startswith(test) and "a" in page.text(".input").split("=")[1]
    assert b"a" in Path(f"small/{test}.ktest").read_bytes()[-3:-1]
    page.call("/back", {})
    page.settle()
    assert "return 1" in page.text(".chosen")


def by_keyboard_alone(page: Browser) -> None:
    page.open(Path("small/report.html"))
    page.press(TAB * 2 + ENTER)
    page.press(TAB + DOWN + ENTER)
    assert "return 1" in page.text(".chosen")
    page.press(TAB + ENTER)
    assert page.text("h2").startswith("test0")


def searching_and_sorting(page: Browser) -> None:
    page.open(Path("many/report.html"), "#view=paths")
    assert page.text(".search span") == "4,096 paths" and len(page.texts(".rows .row")) < 200
    page.click(".search input")
    query = "bytes[0] > && bytes[11] <="
    page.press(query)
    assert page.text(".search span") == "1,024 of 4,096 paths"
    assert all("bytes[0] >" in text and "bytes[11] <=" in text for text in page.texts(CONDITIONS))
    page.press(BACKSPACE * len(query))
    page.click(".headings > :nth-child(4) button")
    assert page.texts(CONDITIONS) == sorted(page.texts(CONDITIONS))
    page.click(".headings > :nth-child(3) button")
    page.click(".headings > :nth-child(3) button")
    assert page.texts(".rows .result")[:2] == ["returns 12", "returns 11"]
    page.evaluate("document.querySelector('.grid').focus()")
    page.press(END)
    assert page.text('.row[aria-selected="true"] .result') == "returns 0"
    page.press(ENTER)
    assert page.text(".result") == "returns 0"
    page.click('nav a[href*="tree"]')
    assert [text.strip() for text in page.texts(".tree summary .end")[:2]] == ["4,096 paths", "2,048 paths"]


def markup_stays_text(page: Browser) -> None:
    page.open(Path("odd/report.html"))
    assert page.text(".bug .input").startswith("</script><img src=x>")
    assert "<b>" in page.text(".bug a.place")
    page.click(".bug a.place")
    assert "/* </script><!-- <img src=x> é" in page.text(".listing")
    assert page.text(".listing mark") == "/"
    assert page.texts("img, main b:not(.figure b)") == []


def a_stopped_run_rules_nothing_out(page: Browser) -> None:
    page.open(Path("stopped/report.html"), "#view=source")
    assert page.text("h1").startswith("Incomplete") and "--max-paths" in page.text(".reasons")
    assert page.texts(".line.impossible") == [] and page.texts(".line.unexplored")


def a_schedule_has_a_column_for_each_thread(page: Browser) -> None:
    page.open(Path("race/report.html"))
    assert page.texts(".schedule th") == ["Thread 0", "Thread 1", "Thread 2"]
    assert page.texts(".failing:nth-child(2)") == ["data-race: a write <b>race.c:8"]
    assert page.texts(".failing:nth-child(3)") == ["data-race: a read <b>race.c:14"]
    assert page.texts(".schedule .missed") == ["lock lock (fails) <b>race.c:13"]
    assert {"Thread 1", "Thread 2"} < set(page.texts(".bug dt")) and not page.texts(".bug b")
    drawn = page.texts(".schedule td")
    page.click(".bug a.test")
    assert page.texts(".schedule td") == drawn
    page.click(".failing:nth-child(3) a")
    assert "seen = value" in page.text(".chosen")


def a_long_schedule_is_folded(page: Browser) -> None:
    page.open(Path("relay/report.html"))
    assert page.texts(".schedule th") == ["Thread", "Operation"]
    assert len(page.texts(".schedule tr")) < 40 and len(page.texts(".failing")) == 2
    page.click(".schedule button")
    assert len(page.texts(".schedule tr")) > 1000 and len(page.texts(".failing")) == 2
    assert ["left out" in gap for gap in page.texts(".gap")] == [True, True]


def arrows_run_between_the_lines_of_their_nodes(page: Browser) -> None:
    page.open(Path("lossy/report.html"))
    assert page.texts(".sequence th span") == ["outside", "node 0", "node 1"]
    assert page.text(".sequence .words").startswith('<img src=x> "go"') and not page.texts("img")
    assert page.texts(".injected .words") == ["message 1 is lost"]
    assert page.texts(".sequence tr")[-1].startswith("assertion at")
    edges = "[...document.querySelectorAll(arguments[0])].map((node) => node.getBoundingClientRect())"
    middles = [(box["left"] + box["right"]) / 2 for box in page.evaluate(edges, ".sequence th span")]
    arrows = [(box["left"], box["right"]) for box in page.evaluate(edges, ".lanes span")]
    for (left, right), (first, last) in zip(arrows, [(0, 1), (1, 2), (1, 2), (1, 2), (2, 2)], strict=True):
        assert abs(left - middles[first]) < 2 and abs(right - middles[last]) < 2
    assert page.texts("tr:has(.leftward) .words") == ["answer 2"]
    page.click(".injected a")
    assert "everypath_fault" in page.text(".chosen")
    page.click('nav a[href*="paths"]')
    assert {"any input", "any input; message 2 is lost"} < set(page.texts(CONDITIONS))


def a_long_chart_is_folded_around_its_fault(page: Browser) -> None:
    page.open(Path("ring/report.html"))
    assert len(page.texts(".sequence th span")) == 20 and len(page.texts(".sequence tr")) < 40
    assert page.texts(".injected .words") == ["a bit flips"]
    page.click(".sequence button")
    assert {"hop 0", "hop 1499", "hop 1500", "hop 2999"} < set(page.texts(".words"))
    assert ["left out" in gap for gap in page.texts(".gap")] == [True, True]


def every_view_fits_a_narrow_screen(page: Browser) -> None:
    page.resize(360, 700)
    page.prefer("dark")
    page.open(Path("proofs/report.html"))
    assert page.text("h1").startswith("Refuted") and len(page.texts("option")) == 2
    for view in VIEWS:
        page.click(f'nav a[href*="{view}"]')
        assert page.text("main")
        assert view != "source" or "int twice" in page.text(".listing")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view
    for folder in ["race", "ring"]:
        page.open(Path(folder) / "report.html")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


if __name__ == "__main__":
    with browser() as opened:
        for use in [
            from_a_bug_to_its_source_and_from_a_line_to_its_test,
            by_keyboard_alone,
            searching_and_sorting,
            markup_stays_text,
            a_stopped_run_rules_nothing_out,
            a_schedule_has_a_column_for_each_thread,
            a_long_schedule_is_folded,
            arrows_run_between_the_lines_of_their_nodes,
            a_long_chart_is_folded_around_its_fault,
            every_view_fits_a_narrow_screen,
        ]:
            use(opened)
            complaints = opened.complaints()
            assert not complaints, (use.__name__, complaints)
