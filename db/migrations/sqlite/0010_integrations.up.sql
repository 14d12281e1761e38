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
    player      text,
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
CREATE INDEX webhook_deliveries_by_player ON webhook_deliveries (player) WHERE player IS NOT NULL;

CREATE TABLE currency_endpoints (
    setting    text NOT NULL,
    channel    text NOT NULL,
    url        text NOT NULL,
    secret     blob NOT NULL,
    updated_at datetime NOT NULL,
    PRIMARY KEY (setting, channel)
);

-- The primary key is what allows a player only one.
CREATE TABLE pending_trades (
    setting    text NOT NULL,
    channel    text NOT NULL,
    player     text NOT NULL,
    id         text NOT NULL,
    details    text NOT NULL,
    attempts   integer NOT NULL,
    failure    text NOT NULL,
    due_at     datetime NOT NULL,
    PRIMARY KEY (setting, channel, player),
    UNIQUE (setting, channel, id)
);
CREATE INDEX pending_trades_by_due ON pending_trades (due_at);

-- One index per filter of the history, each in the order of its pages.
CREATE INDEX trades_by_player ON trades (setting, channel, player, id);
CREATE INDEX trades_by_shop ON trades (setting, channel, shop, id);
CREATE INDEX trades_by_item ON trades (setting, channel, shop_item, id);
CREATE INDEX trades_by_revision ON trades (setting, channel, revision, id);

-- Sums of trades, written with them, so that totals and counts never read them all.
CREATE TABLE trade_days (
    setting      text NOT NULL,
    channel      text NOT NULL,
    day          text NOT NULL,
    shop         text NOT NULL,
    shop_item    text NOT NULL,
    currency     text NOT NULL,
    revision     text NOT NULL,
    trades       integer NOT NULL,
    reversed     integer NOT NULL,
    units_bought integer NOT NULL,
    units_sold   integer NOT NULL,
    money_in     integer NOT NULL,
    money_out    integer NOT NULL,
    PRIMARY KEY (setting, channel, day, shop, shop_item, currency, revision)
);
