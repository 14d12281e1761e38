CREATE TABLE webhooks (
    id               integer PRIMARY KEY AUTOINCREMENT,
    setting          text NOT NULL,
    channel          text NOT NULL,
    webhook          text NOT NULL,
    url              text NOT NULL,
    format           text NOT NULL,
    events           text NOT NULL,
    all_shops        boolean NOT NULL,
    locale           text NOT NULL,
    enabled          boolean NOT NULL,
    secret           blob NOT NULL,
    old_secret       blob,
    old_secret_until datetime NOT NULL,
    paused_until     datetime NOT NULL,
    leased_until     datetime NOT NULL,
    created_at       datetime NOT NULL,
    UNIQUE (setting, channel, webhook)
);

-- The outbox, and afterwards the log. It has no foreign key, because deleting a
-- webhook must never fail or hold up the trade that is announcing itself to it.
CREATE TABLE webhook_deliveries (
    id          integer PRIMARY KEY AUTOINCREMENT,
    webhook_id  integer NOT NULL,
    event_id    text NOT NULL,
    event_type  text NOT NULL,
    payload     blob NOT NULL,
    status      text NOT NULL,
    failures    integer NOT NULL,
    attempts    text,
    due_at      datetime,
    created_at  datetime NOT NULL,
    CHECK ((status = 'PENDING') = (due_at IS NOT NULL))
);
CREATE INDEX webhook_deliveries_by_webhook ON webhook_deliveries (webhook_id, id);
CREATE INDEX webhook_deliveries_by_status ON webhook_deliveries (webhook_id, status, id);
CREATE INDEX webhook_deliveries_by_due ON webhook_deliveries (webhook_id, due_at, id) WHERE due_at IS NOT NULL;
CREATE INDEX webhook_deliveries_by_age ON webhook_deliveries (created_at);
