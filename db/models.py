"""The tables, as queries see them. Constraints and indexes are in the migrations.

The models are bound to no database: a `Statement` is run on the connection that it is given.
Times are seconds since the epoch.
"""

import re

from peewee import (
    BigAutoField,
    BigIntegerField,
    BlobField,
    BooleanField,
    CompositeKey,
    DoubleField,
    IntegerField,
    Model,
    TextField,
)


def _plural(model: type[Model]) -> str:
    return re.sub(r"\B(?=[A-Z])", "_", model.__name__.removesuffix("Row")).lower() + "s"


class _Table(Model):
    """By default a table is named after its class: dead_letters, or jobs for `JobRow`."""

    class Meta:
        table_function = _plural


class Target(_Table):
    id = BigAutoField()
    source = TextField()
    host = TextField(null=True)  # NULL is the directory, wherever a command says it is
    kind = TextField()
    path = TextField()  # for a website, its URL
    category = TextField()  # only for a search
    place = TextField()
    ypid = TextField(null=True)  # only for a detail
    reading_number = IntegerField()  # goes up each time it starts from page 1
    reading_began = DoubleField(null=True)  # when the refresh that last restarted it began
    saved_at = DoubleField(null=True)  # when its latest page was saved
    status = TextField()
    outcome = TextField(null=True)
    priority = IntegerField()
    not_before = DoubleField()

    claimed_by = TextField(null=True)
    claimed_at = DoubleField(null=True)
    heartbeat_at = DoubleField(null=True)
    claim_token = TextField(null=True)

    page_current = IntegerField()
    page_target = IntegerField()
    next_page_url = TextField()
    last_listing_id = TextField(null=True)
    stale_pages = IntegerField()  # pages in a row that listed nothing new
    found = IntegerField()
    listed = IntegerField()  # cards up to the cursor, repeats included, as the site counts them
    salvaged = IntegerField()  # listings that were read from JSON-LD alone, and so lack fields

    # The stop at a town's edge: see `db/queue/town_edges.py`.
    edge = TextField(null=True)  # the category's slug. NULL reads to the end
    is_a_check = BooleanField()
    own_listed = IntegerField()  # cards from the town itself
    from_elsewhere = IntegerField()  # cards in a row from other towns

    # These six describe the page at the cursor, and start again when it commits.
    failures = IntegerField()  # every failure, whoever's fault: the back-off grows with this
    attempts = IntegerField()  # the failures that were the target's own fault
    unknown_pages = IntegerField()
    odd_answers = IntegerField()
    crashes = IntegerField()
    good_pages_at_failure = BigIntegerField(null=True)  # `Host.good_pages` at the last failure

    errors = TextField(null=True)  # JSON, oldest first
    last_error = TextField(null=True)
    finished_at = DoubleField(null=True)
    site_total = IntegerField(null=True)
    resolved_place = TextField(null=True)
    misplaced = BooleanField()  # whether that is another town than `place`
    seeks_person = BooleanField()  # whether a visit reads on to find who leads the business
    release_read = TextField(null=True)  # the latest release of Overture that it read to the end
    doubt = TextField(null=True)  # the first `Doubt` of this reading
    unproven = IntegerField()  # businesses that this reading missed, and cannot show to be gone

    class Meta:
        table_name = "yp_targets"


class CompanyRow(_Table):
    """A stored business. Lists are JSON arrays, and NULL when empty."""

    id = BigAutoField()
    ypid = TextField()
    name = TextField()
    phone = TextField(null=True)
    street = TextField(null=True)
    city = TextField(null=True)
    state = TextField(null=True)
    zip = TextField(null=True)
    service_area = TextField(null=True)
    website = TextField(null=True)
    domain = TextField(null=True)
    emails = TextField(null=True)
    categories = TextField(null=True)
    rating = DoubleField(null=True)
    review_count = IntegerField(null=True)
    tripadvisor_rating = DoubleField(null=True)
    tripadvisor_count = IntegerField(null=True)
    bbb = TextField(null=True)
    years_in_business = IntegerField(null=True)
    claimed = BooleanField(null=True)
    advertiser = BooleanField(null=True)
    price_range = TextField(null=True)
    amenities = TextField(null=True)
    description = TextField(null=True)
    hours = TextField(null=True)
    latitude = DoubleField(null=True)
    longitude = DoubleField(null=True)
    extra_phones = TextField(null=True)
    fax = TextField(null=True)
    social_links = TextField(null=True)
    payment_methods = TextField(null=True)
    services = TextField(null=True)
    yp_url = TextField(null=True)
    email_source = TextField(null=True)
    website_kind = TextField(null=True)
    website_status = TextField(null=True)
    website_builder = TextField(null=True)
    contact_form = TextField(null=True)
    website_note = TextField(null=True)
    phone_extension = TextField(null=True)
    confidence = DoubleField(null=True)
    brand = TextField(null=True)
    licences = TextField(null=True)
    contact_title = TextField(null=True)
    contact_first_name = TextField(null=True)
    contact_last_name = TextField(null=True)
    contact_email = TextField(null=True)
    email = TextField(null=True)  # the first of `emails`, for the index
    detailed_at = DoubleField(null=True)  # when its own page was saved
    first_seen = DoubleField()
    last_seen = DoubleField()
    changes = TextField(null=True)  # JSON, oldest first
    changed_at = DoubleField(null=True)
    gone_at = DoubleField(null=True)
    shown = TextField(null=True)  # JSON: see `leads/changes.py`
    finding = TextField(null=True)  # JSON: what it has taken from its website
    # JSON: the phones, e-mail addresses and links that it has shown, and that no other column has.
    other_contacts = TextField(null=True)

    class Meta:
        table_name = "companies"


class Website(_Table):
    """A `Finding`, kept for businesses that are found later with the same URL."""

    url = TextField(primary_key=True)
    status = TextField()
    email = TextField(null=True)
    finding = TextField()  # JSON
    visited_at = DoubleField()


class MailDomain(_Table):
    domain = TextField(primary_key=True)
    status = TextField()  # an `EmailStatus`
    checked_at = DoubleField()


class SharedDomain(_Table):
    """A domain on which unrelated businesses have been seen to have pages."""

    domain = TextField(primary_key=True)


class UnorderedCategory(_Table):
    """A category that does not list a town's own businesses first, so it is read to the end."""

    slug = TextField(primary_key=True)
    shown_by = TextField()  # the place of the search that listed its own businesses late

    class Meta:
        table_name = "unordered_categories"


class Sighting(_Table):
    target_id = BigIntegerField()
    ypid = TextField()
    rank = IntegerField(null=True)
    reading_number = IntegerField()  # the latest reading that listed the business
    first_reading = IntegerField()
    first_seen = DoubleField()
    missed_at = DoubleField(null=True)  # when `missed` first became certain
    missed = IntegerField()  # whether a later reading missed it: see `db/businesses/gone.py`
    listed_under = TextField(null=True)  # see `Claim.listed_under`

    class Meta:
        primary_key = CompositeKey("target_id", "ypid")


class JobRow(_Table):
    """What a user asked for."""

    id = BigAutoField()
    name = TextField()
    # Lets the same command find the job again, if the user gave it no name.
    key = TextField(null=True)
    definition = TextField()  # JSON: see `targets/definition.py`
    follow_up_filter = TextField()  # JSON: the `Filter` of the businesses that are looked into
    page_limit = IntegerField(null=True)  # the most pages of a search, if the job sets a limit
    rank = BigIntegerField()  # the job that was started last has the highest
    is_queued = BooleanField()  # whether all the work of its latest reading is in the queue


class Reading(_Table):
    """One pass over a job's searches. See `db/jobs/readings.py`."""

    id = BigAutoField()
    job_id = BigIntegerField()
    began = DoubleField()
    ended = DoubleField(null=True)
    is_refresh = BooleanField()
    older_than = DoubleField(null=True)


class JobTarget(_Table):
    """A search, page or visit that a job waits for."""

    job_id = BigIntegerField()
    target_id = BigIntegerField()
    is_named = BooleanField()  # whether it is one of the job's own searches, which make its list
    # The `FollowUp`s that the job wants for the businesses of such a search. On a visit,
    # `websites` means that the user's own list has it, so that it needs no business.
    details = BooleanField()
    websites = BooleanField()
    emails = BooleanField()
    contacts = BooleanField()

    class Meta:
        primary_key = CompositeKey("job_id", "target_id")


class Excluded(_Table):
    """A key of a `ContactList` that narrows some search's follow-ups."""

    digest = TextField()
    key = TextField()

    class Meta:
        table_name = "excluded"
        primary_key = CompositeKey("digest", "key")


class OptOut(_Table):
    """One key of a contact that has opted out. See `db/lists/opt_outs.py`."""

    key = TextField()
    contact = TextField()  # which is one of its own keys
    list_name = TextField()

    class Meta:
        primary_key = CompositeKey("key", "contact", "list_name")


class Delivery(_Table):
    id = BigAutoField()
    job_id = BigIntegerField()
    number = IntegerField()  # within the job, from 1
    file = TextField()  # JSON: the whole path
    checksum = TextField()  # identifies the file, if a kill comes before `written_at` is set
    columns = TextField(null=True)
    crm = TextField(null=True)
    asked = TextField(null=True)  # JSON: the job's searches and filters as they were then
    leads = IntegerField()
    written_at = DoubleField(null=True)

    class Meta:
        table_name = "deliveries"


class Delivered(_Table):
    delivery_id = BigIntegerField()
    ypid = TextField()

    class Meta:
        table_name = "delivered"
        primary_key = CompositeKey("delivery_id", "ypid")


class DoubtedRemoval(_Table):
    """A value that a business's page no longer shows. See `db/businesses/removed_values.py`."""

    ypid = TextField()
    field = TextField()
    refresh = DoubleField()

    class Meta:
        primary_key = CompositeKey("ypid", "field")


class ShownField(_Table):
    """The latest refresh in which some business's page showed a field."""

    field = TextField(primary_key=True)
    refresh = DoubleField()


class DeadLetter(_Table):
    id = BigAutoField()
    target_id = BigIntegerField()
    outcome = TextField()
    errors = TextField()
    page = BlobField(null=True)
    created_at = DoubleField()


class Worker(_Table):
    id = TextField(primary_key=True)
    machine = TextField()
    pid_space = TextField()  # equal only where a pid means the same process
    pid = IntegerField()
    started = DoubleField()  # seconds after boot: tells a process from a later one with its pid
    heartbeat_at = DoubleField()
    activity = TextField()


class Host(_Table):
    name = TextField(primary_key=True)
    good_pages = BigIntegerField()
    rate = DoubleField(null=True)  # of the latest crawl, for reports
    rate_since = DoubleField()
    last_good_url = TextField(null=True)
    robots_text = TextField(null=True)
    robots_at = DoubleField(null=True)
    robots_reader = TextField(null=True)  # token of the claim whose worker is fetching robots.txt


class Counter(_Table):
    host = TextField()
    name = TextField()
    value = BigIntegerField()

    class Meta:
        primary_key = CompositeKey("host", "name")


class TimelineRow(_Table):
    at = BigIntegerField(primary_key=True)
    pages = IntegerField()
    companies = IntegerField()

    class Meta:
        table_name = "timeline"


class Gate(_Table):
    """A host's gate state, on PostgreSQL only. With SQLite it is in the token store's files."""

    host = TextField(primary_key=True)
    state = TextField(null=True)


class Run(_Table):
    id = BigAutoField()
    started_at = DoubleField()
    ended_at = DoubleField(null=True)
    exit_code = IntegerField(null=True)
    reason = TextField(null=True)
    recipe = TextField()  # JSON: settings without their secrets, filters and output files
    job_id = BigIntegerField(null=True)  # NULL if it only worked the queue
    process = TextField(null=True)  # JSON: its supervisor, as `system/liveness.py` knows one
    is_asked_to_stop = BooleanField()
    # Pages saved before this run, or before the run that it carries on.
    pages_before = BigIntegerField()
    reached = BigIntegerField()  # how many leads it has toward its goal
    checkup = TextField(null=True)  # JSON: the result of `check`, if the run began with one


class RetiredId(_Table):
    """The id of a deleted target that was the highest, so that SQLite does not give it out again.

    A trigger fills this table.
    """

    target_id = BigIntegerField(primary_key=True)


class BackupMark(_Table):
    """Has a row only in a backup that has not been crawled, which a later backup may replace."""

    made_at = DoubleField(primary_key=True)

    class Meta:
        table_name = "backup_mark"


class Migration(Model):
    name = TextField()

    class Meta:
        table_name = "schema_migration"


# In the order above, in which each comes after those that it refers to.
TABLES: tuple[type[Model], ...] = tuple(_Table.__subclasses__())
