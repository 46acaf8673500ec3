"""Telling a contact form from the other forms that a page may hold."""

import re

from selectolax.lexbor import LexborNode

from scrape_yp.sources.website.document import Document, attribute

_MOST_FORMS = 40
_NAMES = ("name", "id", "class", "type", "placeholder", "aria-label", "data-aid")
_UNTYPED = ("hidden", "submit", "button", "image", "checkbox", "radio", "reset", "search")

_OTHER_PURPOSE = re.compile(
    r"search|log-?in|sign-?in|regist|comment-?form|comments-post|new_comment|review|/cart"
    r"|checkout|newsletter|subscri|list-manage|mailchimp|mc4wp|klaviyo|ctct|constantcontact"
    r"|mailpoet|sign-?_?up|paypal"
)
_DECOY = re.compile(r"captcha|honeypot|_hp_|turnstile|\bnote\b|search")
_REPLY_TO = re.compile(r"mail|phone|\btel\b")
_PHONE = re.compile(r"phone|\btel\b")
_SUBSCRIBE = re.compile(r"subscribe|sign ?up|\bjoin\b|newsletter", re.IGNORECASE)
_DRAWN_BY_SCRIPT = (
    ".sqs-block-form, .nf-form-cont, .hs-form-frame, .hbspt-form, .wufoo-form, [data-tf-widget],"
    " [data-paperform-id], .powr-contact-form, .powr-form-builder"
)
_FORM_HOSTS = re.compile(
    r"jotform\.\w+/(?:jsform/|form/)?\d|docs\.google\.com/forms|forms\.gle|typeform\.com/to"
    r"|wufoo\.com/(?:embed|forms)|cognitoforms\.com|formstack\.com/forms|123(?:formbuilder|contactform)"
    r"|hsforms\.(?:net|com)|/widget/form/|forms\.office\.com|forms\.zohopublic|tally\.so/(?:embed|r)/"
    r"|emailmeform\.com|formsite\.com|clienthub\.getjobber\.com"
)
_SOURCES = ("src", "data-src", "data-lazy-src")
# Vendors are too many to list, but nearly all name the frame, or its link, for what it is.
_FORM_WORDS = re.compile(
    r"(?<!plat)(?<!per)(?<!uni)(?<!trans)(?<!in)forms?(?![a-z])|contact|[ie]nquir"
    r"|(?:request|get|free)[\W_]*(?:an?[\W_]+)?(?:quote|estimate)|(?:quote|service)[\W_]*request"
)
_OTHER_EMBED = re.compile(
    r"(?<![a-z])maps?(?![a-z])|mapquest|youtu|vimeo|video|facebook|captcha|chat|calendar|payment"
    r"|donat|survey|\.pdf"
)


def has_contact_form(page: Document) -> bool:
    tree = page.tree
    if any(map(_is_for_contact, tree.css("form")[:_MOST_FORMS])):
        return True
    if tree.css_first(_DRAWN_BY_SCRIPT) or any(map(holds_a_form, tree.css("iframe"))):
        return True
    if any(_FORM_HOSTS.search(attribute(script, *_SOURCES)) for script in tree.css("script[src]")):
        return True
    boxes = tree.css("textarea")[:_MOST_FORMS]
    return any(_takes_a_message(box) and _is_in_a_bare_form(box) for box in boxes)


def holds_a_form(frame: LexborNode) -> bool:
    """Whether an iframe seems to show a contact form, judged without fetching its content."""
    # A query often holds the link of the page that the frame is in, such as /contact.
    sources = [attribute(frame, name).partition("?")[0] for name in _SOURCES]
    names = " ".join([*sources, attribute(frame, "title", "name", "id", "aria-label")]).lower()
    if _FORM_HOSTS.search(attribute(frame, *_SOURCES, "srcdoc")):
        return True
    is_something_else = _OTHER_PURPOSE.search(names) or _OTHER_EMBED.search(names)
    is_filled = any("/" in source or "." in source for source in sources)
    return is_filled and not is_something_else and bool(_FORM_WORDS.search(names))


def _is_for_contact(form: LexborNode) -> bool:
    if attribute(form, "action").lower().startswith("mailto:"):
        return True
    if _OTHER_PURPOSE.search(attribute(form, "id", "class", "name", "role").lower()):
        return False
    action = attribute(form, "action").lower()
    fields = _fields(form)
    if any(map(_takes_a_message, form.css("textarea"))):
        is_a_comment = "comments-post" in action or any(f.startswith("author ") for f in fields)
        return not is_a_comment and (len(fields) > 1 or any(map(_REPLY_TO.search, fields)))
    if _OTHER_PURPOSE.search(action) or any("password" in field for field in fields):
        return False
    # With no room for a message, only a request to be called back counts.
    buttons = form.css('button, input[type="submit" i]')[:5]
    if any(_SUBSCRIBE.search(button.text() + attribute(button, "value")) for button in buttons):
        return False
    return len(fields) > 1 and any(_PHONE.search(f) or "message" in f for f in fields)


def _is_in_a_bare_form(box: LexborNode) -> bool:
    """Whether a text area has a phone or e-mail field near it, with no <form> around the two."""
    around: list[LexborNode] = []
    node = box.parent
    while node is not None and node.is_element_node and len(around) < 30:
        if node.tag == "form":
            return False
        around.append(node)
        node = node.parent
    group = around[:6][-1]
    if _OTHER_PURPOSE.search(" ".join(attribute(n, "id", "class") for n in around[:3]).lower()):
        return False
    return any(map(_REPLY_TO.search, _fields(group)))


def _takes_a_message(box: LexborNode) -> bool:
    return "readonly" not in box.attributes and not _DECOY.search(attribute(box, *_NAMES).lower())


def _fields(group: LexborNode) -> list[str]:
    """For each field that a visitor types in, its naming attributes joined in lower case."""
    inputs = group.css("input")[:200]
    typed = [field for field in inputs if attribute(field, "type").lower() not in _UNTYPED]
    return [attribute(field, *_NAMES).lower() for field in typed]
