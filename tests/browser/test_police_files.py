"""A PDF log's preview, and a correction that follows the next export."""

from tests.darkfigure.readers.police.printing import log, table


def drop(visitor, path):
    zone = visitor.page.locator(".st-key-drop-police")
    zone.locator("input[type=file]").set_input_files(path)
    zone.get_by_text(path.name).wait_for()
    visitor.settle()


def test_a_pdf_is_previewed_and_its_correction_reaches_the_next(new_visitor, serve, tmp_path):
    visitor = new_visitor(serve())  # the unbuilt study would stay on a shared server
    page = visitor.page
    for name, start in ("march.pdf", 0), ("april.pdf", 48):
        (tmp_path / name).write_bytes(table(log(12, start=start)))
    visitor.open("data")
    drop(visitor, tmp_path / "march.pdf")
    page.get_by_text("12 rows, 13 March 2024 to 21 March 2024").wait_for()
    page.get_by_text("Correct the columns, dates or coordinates").click()
    date = page.get_by_role("combobox", name="Date", exact=True)
    # A list closes when the page scrolls, so let the scrolling end before opening it.
    date.evaluate("box => box.scrollIntoView({block: 'center'})")
    visitor.settle()
    date.click()
    page.get_by_role("option", name="Date/Time Reported").click(timeout=15_000)
    page.get_by_text("Date: Date/Time Reported").wait_for()
    drop(visitor, tmp_path / "april.pdf")
    page.get_by_text("It has the same columns as march.pdf").wait_for()
    page.get_by_text("Date: Date/Time Reported").nth(1).wait_for()
