"""The first schema. The models here are frozen copies: later changes get a migration each."""

from peewee import (
    SQL,
    BigAutoField,
    BigIntegerField,
    BlobField,
    BooleanField,
    Check,
    CompositeKey,
    Database,
    DoubleField,
    ForeignKeyField,
    IntegerField,
    Model,
    Node,
    TextField,
)
from playhouse.migrate import SchemaMigrator

ZERO: list[Node] = [SQL("DEFAULT 0")]


class Target(Model):
    id = BigAutoField()
    kind = TextField()
    path = TextField(unique=True)
    category = TextField()
    place = TextField()
    ypid = TextField(null=True, unique=True)
    details = TextField(null=True)
    lap = IntegerField(constraints=ZERO)
    refreshed_at = DoubleField(null=True)
    status = TextField()
    outcome = TextField(null=True)
    priority = IntegerField(constraints=ZERO)
    not_before = DoubleField(constraints=ZERO)
    claimed_by = TextField(null=True)
    claimed_at = DoubleField(null=True)
    heartbeat_at = DoubleField(null=True)
    claim_token = TextField(null=True)
    page_current = IntegerField(constraints=ZERO)
    page_target = IntegerField()
    next_page_url = TextField()
    last_listing_id = TextField(null=True)
    stale_pages = IntegerField(constraints=ZERO)
    found = IntegerField(constraints=ZERO)
    failures = IntegerField(constraints=ZERO)
    attempts = IntegerField(constraints=ZERO)
    unknown_pages = IntegerField(constraints=ZERO)
    crashes = IntegerField(constraints=ZERO)
    good_pages_at_failure = BigIntegerField(null=True)
    errors = TextField(null=True)
    last_error = TextField(null=True)
    finished_at = DoubleField(null=True)
    site_total = IntegerField(null=True)
    resolved_place = TextField(null=True)

    class Meta:
        table_name = "yp_targets"
        constraints = (
            Check("status IN ('PLANNED', 'IN_PROGRESS', 'DONE', 'FAILED', 'STUCK')"),
            Check("(kind = 'detail') = (ypid IS NOT NULL)"),
            Check("(status = 'IN_PROGRESS') = (claim_token IS NOT NULL)"),
            Check("(status IN ('PLANNED', 'IN_PROGRESS')) = (outcome IS NULL)"),
        )


Target.add_index(
    Target.status, Target.priority.desc(), Target.not_before.desc(), Target.id, name="claim_order"
)


class Company(Model):
    id = BigAutoField()
    ypid = TextField(unique=True)
    name = TextField()
    phone = TextField(null=True, index=True)
    street = TextField(null=True)
    city = TextField(null=True)
    state = TextField(null=True)
    zip = TextField(null=True)
    service_area = TextField(null=True)
    website = TextField(null=True)
    domain = TextField(null=True, index=True)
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
    email = TextField(null=True, index=True)
    detailed_at = DoubleField(null=True)
    first_seen = DoubleField()
    last_seen = DoubleField()

    class Meta:
        table_name = "companies"


class Sighting(Model):
    target = ForeignKeyField(Target, on_delete="CASCADE", index=False)
    company = ForeignKeyField(Company, field="ypid", column_name="ypid")
    rank = IntegerField(null=True)
    lap = IntegerField()

    class Meta:
        table_name = "sightings"
        primary_key = CompositeKey("target", "company")


class DeadLetter(Model):
    id = BigAutoField()
    target = ForeignKeyField(Target, on_delete="CASCADE", unique=True)
    outcome = TextField()
    errors = TextField()
    created_at = DoubleField()
    page = BlobField(null=True)

    class Meta:
        table_name = "dead_letters"


class Worker(Model):
    id = TextField(primary_key=True)
    machine = TextField()
    pid_space = TextField()
    pid = IntegerField()
    started = DoubleField()
    heartbeat_at = DoubleField()
    activity = TextField()

    class Meta:
        table_name = "workers"


class Host(Model):
    name = TextField(primary_key=True)
    good_pages = BigIntegerField(constraints=ZERO)
    rate = DoubleField(null=True)
    last_good_url = TextField(null=True)
    robots_at = DoubleField(null=True)
    robots_reader = TextField(null=True)
    robots_text = TextField(null=True)

    class Meta:
        table_name = "hosts"


class Counter(Model):
    host = TextField()
    name = TextField()
    value = BigIntegerField()

    class Meta:
        table_name = "counters"
        primary_key = CompositeKey("host", "name")


class TimeSlot(Model):
    at = BigIntegerField(primary_key=True)
    pages = IntegerField()
    companies = IntegerField()

    class Meta:
        table_name = "timeline"


class Gate(Model):
    host = TextField(primary_key=True)
    state = TextField(null=True)

    class Meta:
        table_name = "gates"


def up(migrator: SchemaMigrator, database: Database) -> None:
    tables = [Target, Company, Sighting, DeadLetter, Worker, Host, Counter, TimeSlot, Gate]
    with database.bind_ctx(tables):
        database.create_tables(tables)
