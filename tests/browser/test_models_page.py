"""The Models page, with the shipped models."""

from playwright.sync_api import expect

from tests.invented_labels import labelled_rows, write_rows

HOSTILE = "<img src=x onerror=alert(1)> **bold** `code` {{7*7}} <script>x</script>"


def test_a_pasted_story_is_highlighted_and_stays_text(visitor):
    visitor.open("models")
    story = f"A shop in the 900 block of Heron Street was robbed on Monday, police said. {HOSTILE}"
    visitor.page.get_by_label("Paste a news story").fill(story)
    visitor.page.get_by_role("button", name="Read it").click()
    marked = visitor.page.locator(".marked-text")
    expect(marked).to_contain_text(HOSTILE, timeout=60_000)
    assert marked.locator("mark").first.inner_text() == "900 block of Heron Street Scene · Robbery"
    assert marked.locator(":not(mark, small)").count() == 0


def test_taggers_are_compared_on_shipped_figures_and_on_an_upload(visitor, tmp_path):
    visitor.open("models?view=Compare+taggers")
    expect(visitor.page.get_by_test_id("stVegaLiteChart")).to_contain_text("XGBoost with PCA")
    visitor.page.get_by_text("My labelled file").click()
    visitor.settle()
    visitor.page.locator("input[type=file]").set_input_files(write_rows(tmp_path / "mine.jsonl", labelled_rows(3)))
    expect(visitor.page.get_by_text("On 3 articles with 6 addresses")).to_be_visible(timeout=60_000)
    visitor.page.locator("input[type=file]").set_input_files(write_rows(tmp_path / "bad.jsonl", [{"text": "x"}]))
    expect(visitor.page.get_by_text("line 1: it has neither")).to_be_visible(timeout=60_000)


def test_relevance_is_drawn_against_cutoff_and_rank(visitor):
    visitor.open("models?view=Relevance")
    charts = visitor.page.get_by_test_id("stVegaLiteChart")
    expect(charts).to_contain_text(["Cutoff", "Rank"])
    expect(charts.first).to_contain_text("Scaled utility")
