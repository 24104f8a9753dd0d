"""HTML as paragraphs of text."""

import re

import lxml.etree
import lxml.html

EMPHASIS = "\ue000"  # opens a paragraph that is set as a headline
# fmt: off
_BLOCKS = {
    "p", "div", "li", "td", "th", "tr", "dd", "dt", "pre", "hr", "blockquote", "section", "article", "figcaption",
    "h1", "h2", "h3", "h4", "h5", "h6",
}
# fmt: on
_UNSEEN = ("script", "style", "head", "noscript", "template", "svg", "select")


def parse_html(html: str) -> lxml.html.HtmlElement:
    # Without huge_tree, a long export with unclosed tags is cut off, silently, at a depth of 256.
    parser = lxml.html.HTMLParser(encoding="utf8", huge_tree=True, remove_comments=True, remove_pis=True)
    tree = lxml.etree.fromstring(html.encode(errors="replace"), parser)
    return tree if tree is not None else lxml.html.Element("html")


def html_paragraphs(html: str) -> list[str]:
    tree = parse_html(html)
    lxml.etree.strip_elements(tree, *_UNSEEN, with_tail=False)
    pieces = []
    preformatted = 0
    for event, element in lxml.etree.iterwalk(tree, events=("start", "end")):
        starting = event == "start"
        if element.tag in _BLOCKS:
            pieces.append("\n\n")
        if element.tag == "pre":
            preformatted += 1 if starting else -1
        if starting and element.tag == "br":
            pieces.append("\n")
        elif starting and (element.tag in ("b", "h1", "h2", "h3") or "Headline" in element.get("class", "")):
            pieces.append(EMPHASIS)
        if text := element.text if starting else element.tail:
            pieces.append(text if preformatted else re.sub(r"\s+", " ", text))
    return [part.strip() for part in re.split(r"\n[^\S\n]*\n", "".join(pieces)) if part.replace(EMPHASIS, "").strip()]


def html_to_text(html: str) -> str:
    return "\n\n".join(paragraph.replace(EMPHASIS, "").strip() for paragraph in html_paragraphs(html))
