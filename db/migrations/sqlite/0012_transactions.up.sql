ALTER TABLE trades ADD COLUMN actor text NOT NULL DEFAULT '';

-- A fact may be below 0. SQLite can change a check only by making the table anew.
ALTER TABLE ledger_entries RENAME TO old_ledger_entries;
CREATE TABLE ledger_entries (
    setting        text NOT NULL,
    channel        text NOT NULL,
    player         text NOT NULL,
    id             text NOT NULL,
    kind           text NOT NULL,
    asset          text NOT NULL,
    delta          integer NOT NULL CHECK (delta <> 0),
    balance        integer NOT NULL CHECK (balance >= 0 OR kind = 'FACT'),
    cause          text NOT NULL,
    trade_id       text NOT NULL,
    reason         text NOT NULL,
    created_at     datetime NOT NULL,
    transaction_id text NOT NULL DEFAULT '',
    source         text NOT NULL DEFAULT '',
    actor          text NOT NULL DEFAULT '',
    PRIMARY KEY (setting, channel, player, id)
);
INSERT INTO ledger_entries
SELECT e.*, '', coalesce(t.shop, ''), ''
FROM old_ledger_entries AS e LEFT JOIN trades AS t ON t.setting = e.setting AND t.channel = e.channel AND t.id = e.trade_id;
DROP TABLE old_ledger_entries;

-- A transaction has one row for each of its players, with that player's steps.
CREATE TABLE transaction_parts (
    setting        text NOT NULL,
    channel        text NOT NULL,
    player         text NOT NULL,
    id             text NOT NULL,
    source         text NOT NULL,
    steps          text NOT NULL,
    reason         text NOT NULL,
    actor          text NOT NULL,
    revision       text NOT NULL,
    created_at     datetime NOT NULL,
    reversed_at    datetime,
    PRIMARY KEY (setting, channel, player, id)
);
CREATE INDEX transaction_parts_by_id ON transaction_parts (setting, channel, id);

-- The money that was created and destroyed. Each sum is high * 2^32 + low, so that it may pass 64 bits.
-- A row with an empty day, cause and source sums all the days of its currency.
CREATE TABLE flow_days (
    setting        text NOT NULL,
    channel        text NOT NULL,
    currency       text NOT NULL,
    day            text NOT NULL,
    cause          text NOT NULL,
    source         text NOT NULL,
    created_high   integer NOT NULL,
    created_low    integer NOT NULL,
    destroyed_high integer NOT NULL,
    destroyed_low  integer NOT NULL,
    PRIMARY KEY (setting, channel, currency, day, cause, source)
);

-- Sums that have yet to be added to flow_days. Whoever moves money only inserts here, and so waits for nobody.
-- The player and the id are those of the first ledger entry in the sum.
CREATE TABLE flow_changes (
    setting        text NOT NULL,
    channel        text NOT NULL,
    player         text NOT NULL,
    id             text NOT NULL,
    currency       text NOT NULL,
    day            text NOT NULL,
    cause          text NOT NULL,
    source         text NOT NULL,
    created_high   integer NOT NULL,
    created_low    integer NOT NULL,
    destroyed_high integer NOT NULL,
    destroyed_low  integer NOT NULL,
    PRIMARY KEY (setting, channel, player, id)
);

INSERT INTO flow_days
SELECT setting, channel, asset, day, cause, source,
    sum(created >> 32), sum(created & 4294967295), sum(destroyed >> 32), sum(destroyed & 4294967295)
FROM (
    SELECT setting, channel, asset, substr(created_at, 1, 10) AS day, cause, source,
        CASE WHEN delta > 0 THEN delta ELSE 0 END AS created, CASE WHEN delta < 0 THEN -delta ELSE 0 END AS destroyed
    FROM ledger_entries WHERE kind = 'WALLET'
) AS moves
GROUP BY setting, channel, asset, day, cause, source;

INSERT INTO flow_days
SELECT setting, channel, currency, '', '', '', sum(created_high), sum(created_low), sum(destroyed_high), sum(destroyed_low)
FROM flow_days GROUP BY setting, channel, currency;
