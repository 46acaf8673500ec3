"""What an e-mail address's spelling shows: that it is a sample, a vendor's, a role's and so on."""

import re

GENERAL = frozenset(
    {
        "info", "information", "contact", "contactus", "hello", "hi", "office", "mail", "frontdesk",
        "reception", "inquiries", "enquiries", "inquiry", "sales", "service", "customerservice",
        "team", "appointments", "reservations", "bookings", "booking", "orders", "support", "help",
    }
)  # fmt: skip

# Compiled when first used, which in most processes is never.
_WEBMAIL = (
    r"(gmail|googlemail|yahoo|ymail|rocketmail|hotmail|outlook|live|msn|aol|aim|icloud|me|mac|gmx"
    r"|mail|proton|protonmail|pm|zoho|zohomail|fastmail|comcast|xfinity|att|sbcglobal|bellsouth"
    r"|pacbell|swbell|ameritech|prodigy|verizon|cox|charter|spectrum|earthlink|mindspring|juno"
    r"|netzero|frontier|frontiernet|windstream|centurylink|centurytel|embarqmail|q|optonline"
    r"|optimum|roadrunner|(\w+\.)?rr|twc|suddenlink|mchsi|tds|rcn|cableone|shaw|rogers|telus"
    r"|sympatico|bigpond|btinternet)\.(com|net|me|ca|co\.uk|(com|net)\.au)"
)
_ROLE = (
    r"(jobs?|careers?|hr|resumes?|recruit\w*|employment|hiring|apply|humanresources|privacy\w*"
    r"|legal|compliance|dpo|gdpr|ccpa|dmca|copyright|security|abuse|billing|accounting|accounts\w*"
    r"|ap|ar|invoices?|payments?|payroll|webmaster|webadmin|web|postmaster|hostmaster|press|media"
    r"|pr|marketing|investors?|ir|accessibility|ada|unsubscribe|newsletter|returns|donations?"
    r"|franchis\w+|affiliates?)([._-].*)?"
)
_UNREAD = r"no[._-]?reply|do[._-]?not[._-]?reply|mailer-daemon|^[0-9a-f]{24,}$"
_SAMPLE_NAME = (
    r"(your|my)[._-]?(e?-?mail|name|address)(here)?|you|your|name|user(name)?|someone|somebody"
    r"|first(name)?[._-]?last(name)?|firstname|(john|jane|j)[._-]?doe|example|sample"
    r"|test|filler|x{3,}|e?mail[._-]?address|instagram|ig|facebook|tiktok|venmo|follow(us)?"
)
_SAMPLE_DOMAIN = (
    r"(.*\.)?(example\d?|domain(name)?|company(name)?|website|site(name)?|sample|test|demo|address"
    r"|(your|my)-?(own|web)?-?(domain|site|company|business|e?mail|store|shop|url|brand|name)"
    r"(name|here)?|some(where|domain|site)|abc|xyz|x{3,}|loremipsum|demolink|mailservice"
    r"|business|\w+-?themes?|thememove|themerex)\.[a-z]+(\.[a-z]{2})?"
)
_VENDOR = (
    r"(.*\.)?(wix|wixpress|godaddy|secureserver|squarespace|shopify|weebly|squareup|duda|webflow"
    r"|wordpress|automattic|elementor|elegantthemes|qodeinteractive"
    r"|envato|wpengine|bluehost|hostgator|hostinger"
    r"|siteground|dreamhost|ionos|namecheap|networksolutions|web|cloudflare|sentry|google|facebook"
    r"|fb|apple|microsoft|adobe|paypal|stripe|mailchimp|constantcontact|klaviyo|hubspot|yelp|yext"
    r"|thryv|hibu|yellowpages|yp|scorpion|townsquareinteractive|findlaw|officite|prosites"
    r"|bentobox|getbento|popmenu|spothopperapp|toasttab|chownow|doordash|grubhub|opentable"
    r"|accessibe|userway|audioeye|equalweb|levelaccess|essentialaccessibility|usablenet|termly"
    r"|iubenda|termsfeed|onetrust|trustarc|truste|verasafe|cookiebot|adr|jamsadr|bbb|finra|sipc"
    r"|ico|europa)\.(com|net|org|io|co|eu|org\.uk)"
)
_GOVERNMENT = r"\.(gov|mil|gov\.[a-z]{2}|gc\.ca|state\.[a-z]{2}\.us)$"
# The last is a curly apostrophe that was once decoded with the wrong charset.
_APOSTROPHE = r"(?<=[\w\0])(?:[`\xb4\u02bc\u2018\u2019\u2032]|\xe2\u20ac\u2122)(?=[\w\0])"


def with_plain_marks(text: str) -> str:
    """Undo the curly apostrophes and non-breaking hyphens that editors put in pat.o'neil@."""
    return re.sub("[\u2010\u2011]", "-", re.sub(_APOSTROPHE, "'", text))


def is_webmail(domain: str) -> bool:
    """Whether the domain is that of a webmail service or an internet provider."""
    return re.fullmatch(_WEBMAIL, domain) is not None


def is_role(name: str) -> bool:
    """Whether the mailbox is meant for something other than a customer's questions."""
    return re.fullmatch(_ROLE, name) is not None


def is_unread(name: str) -> bool:
    """Whether nobody reads the mailbox: it is a machine's, or a sample such as yourname@."""
    return bool(re.search(_UNREAD, name) or re.fullmatch(_SAMPLE_NAME, name))


def is_a_strangers(name: str, domain: str) -> bool:
    """Whether an e-mail address at another domain is a template's, a vendor's or a regulator's."""
    if name == "email" and (is_webmail(domain) or domain == "email.com"):
        return True
    if domain in ("email.com", "mail.com"):  # real providers, and every template's favourites
        return name in GENERAL or (domain == "email.com" and name.isalpha())
    return bool(
        re.fullmatch(_SAMPLE_DOMAIN, domain)
        or re.fullmatch(_VENDOR, domain)
        or re.search(_GOVERNMENT, domain)
    )
