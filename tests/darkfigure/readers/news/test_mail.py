from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from darkfigure.errors import InputError

ALERT = "A café was robbed tonight in the 300 block of Tallow Lane."
POLICE = "Campus Police <alerts@wickham.example>"
READER = "Rue Ader <rader@home.example>"
LATER = "Mon, 01 Jun 2020 09:00:00 -0400"


def mail(body=ALERT, *, subject="Robbery", sender=POLICE, date="Wed, 04 Mar 2020 22:15:00 -0500", subtype="plain"):
    message = EmailMessage()
    for name, value in {"From": sender, "To": READER, "Subject": subject, "Date": date}.items():
        message[name] = value
    message.set_content(body, subtype=subtype)
    return message


def mbox(*messages):
    return b"".join(b"From x Thu Mar  5 03:15:00 2020\n" + bytes(message) + b"\n" for message in messages)


def told(found):
    return [(a.title, a.published, a.published_minute, a.source, a.text) for a in found.articles]


THE_ALERT = ("Robbery", "2020-03-04", 22 * 60 + 15, "Campus Police", ALERT)


@pytest.mark.parametrize(
    ("date", "city"),
    [
        ("Wed, 04 Mar 2020 22:15:00 -0500", ""),
        ("Thu, 05 Mar 2020 03:15:00 +0000", "Richmond, VA"),
        ("Thu, 05 Mar 2020 03:15:00 -0000", "Richmond, VA"),
        ("Wed, 04 Mar 2020 19:15:00 -0800", "Richmond, VA"),
    ],
)
def test_an_alert_has_its_subject_and_the_local_time_of_sending(read, date, city):
    assert told(read("a.eml", bytes(mail(date=date)), city=city)) == [THE_ALERT]


def test_html_is_read_where_there_is_no_other_text(read):
    page = f"<style>p {{}}</style><p>{ALERT}</p><table><tr><td>Location:</td><td>Wick Hall</td></tr></table>"
    stub = mail("Open this in HTML.")
    stub.add_alternative(page, subtype="html")
    for message in mail(page, subtype="html"), stub:
        assert read("a.eml", bytes(message)).articles[0].text == f"{ALERT}\n\nLocation: Wick Hall"


FORWARDS = [
    f"---------- Forwarded message ---------\nFrom: {POLICE}\nDate: Wed, Mar 4, 2020 at 10:15 PM\nSubject: Robbery\n"
    f"To: {READER},\nother@home.example\n\n{ALERT}",
    f"{'_' * 32}\nFrom: {POLICE}\nSent: Wednesday, March 4, 2020 10:15 PM\nTo: Ader, Rue\nSubject: Robbery\n\n{ALERT}",
    f"Begin forwarded message:\n\n> From: {POLICE}\n> Subject: Robbery\n> Date: March 4, 2020 at 10:15:00 PM EST\n"
    f"> To: {READER}\n>\n> {ALERT}",
]


@pytest.mark.parametrize("subtype", ["plain", "html"])
@pytest.mark.parametrize("forward", FORWARDS)
def test_a_forwarded_alert_keeps_its_own_date_and_sender(read, forward, subtype):
    body = f"See this one.\nRue\n\n{forward}"
    if subtype == "html":
        body = "".join(f"<div>{line.lstrip('> ').replace('<', '&lt;')}</div>" for line in body.split("\n"))
    found = read("a.eml", bytes(mail(body, subject="Fwd: Robbery", sender=READER, date=LATER, subtype=subtype)))
    assert told(found) == [THE_ALERT]
    assert "notes that were left out" in found.warnings[0]


def test_an_alert_forwarded_as_an_attachment(read):
    message = mail("See this one.", subject="For you", sender=READER, date=LATER)
    message.add_attachment(mail())
    assert told(read("a.eml", bytes(message))) == [THE_ALERT]


def test_a_forward_that_hides_the_alerts_date_has_none(read):
    found = read("a.eml", bytes(mail(subject="FW: Robbery", sender=READER, date=LATER)))
    assert told(found) == [("Robbery", None, None, "", ALERT)]


def test_a_quoted_alert_is_not_dated_by_the_reply_nor_read_twice(read):
    body = f"A man was arrested.\n\nOn Wed, Mar 4, 2020 at 10:15 PM Campus Police\n<a@b.example> wrote:\n> {ALERT}"
    reply = mail(body, subject="Re: Robbery", date=LATER)
    found = read("a.eml", bytes(reply)).articles
    assert [(a.published, a.text) for a in found] == [("2020-06-01", "A man was arrested."), ("2020-03-04", ALERT)]
    assert [a.text for a in read("a.mbox", mbox(mail(), reply)).articles] == [ALERT, "A man was arrested."]


def test_nothing_is_kept_of_the_recipient_or_the_signature(read):
    body = f"{ALERT}\n\nSent to rader@home.example. Leave: https://a.example/out?u=cmFkZXI\n-- \nPolice, 1 Taper St"
    [article] = read("a.eml", bytes(mail(body, subject="Alert for rader@home.example"))).articles
    assert article.title == "Alert for (email address)"
    assert article.text == f"{ALERT}\n\nSent to (email address). Leave: https://a.example"


def test_attachments_and_messages_with_no_text_are_counted(read):
    messages = [mail(), mail("")]
    for message in messages:
        message.add_attachment(b"%PDF", maintype="application", subtype="pdf", filename="flyer.pdf")
    found = read("a.mbox", mbox(*messages))
    assert (told(found), len(found.skipped)) == ([THE_ALERT], 1)
    assert "attachments that were not read: 2" in found.warnings[0]


def test_mail_in_an_archive_or_saved_as_text(read, made):
    printed = "Rue Ader\n" + FORWARDS[1].partition("\n")[2]
    members = {
        "a.eml": bytes(mail()),
        "Inbox": mbox(mail()).replace(b"\nTo:", b"\nMessage-ID: <1@a>\nTo:"),
        "c.txt": printed,
    }
    assert told(read("mail.zip", made.zip(members))) == [THE_ALERT] * 3


@given(data=st.data())
def test_a_garbled_mailbox_gives_articles_or_a_message(read, data):
    content = bytearray(mbox(mail(FORWARDS[0], subject="Fwd: Robbery"), mail()))
    for _ in range(3):
        at = data.draw(st.integers(0, len(content)))
        content[at : at + data.draw(st.integers(0, 30))] = data.draw(st.binary(max_size=4))
    try:
        found = read("fuzz.mbox", bytes(content))
    except InputError as error:
        assert "fuzz.mbox" in str(error)
    else:
        assert found.articles
        assert "rader@home.example" not in repr(found.articles)
