ALTER TABLE trades ADD COLUMN actor text NOT NULL DEFAULT '';

-- A fact may be below 0.
ALTER TABLE ledger_entries
    DROP CONSTRAINT ledger_entries_balance_check,
    ADD CONSTRAINT ledger_entries_balance_check CHECK (balance >= 0 OR kind = 'FACT'),
    ADD COLUMN transaction_id text COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN source text COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN actor text NOT NULL DEFAULT '';
UPDATE ledger_entries AS e SET source = t.shop
FROM trades AS t WHERE t.setting = e.setting AND t.channel = e.channel AND t.id = e.trade_id;

-- A transaction has one row for each of its players, with that player's steps.
CREATE TABLE transaction_parts (
    setting        text COLLATE "C" NOT NULL,
    channel        text COLLATE "C" NOT NULL,
    player         text COLLATE "C" NOT NULL,
    id             text COLLATE "C" NOT NULL,
    source         text COLLATE "C" NOT NULL,
    steps          text NOT NULL,
    reason         text NOT NULL,
    actor          text NOT NULL,
    revision       text NOT NULL,
    created_at     timestamptz NOT NULL,
    reversed_at    timestamptz,
    PRIMARY KEY (setting, channel, player, id)
);
CREATE INDEX transaction_parts_by_id ON transaction_parts (setting, channel, id);

-- The money that was created and destroyed. Each sum is high * 2^32 + low, so that it may pass 64 bits.
-- A row with an empty day, cause and source sums all the days of its currency.
CREATE TABLE flow_days (
    setting        text COLLATE "C" NOT NULL,
    channel        text COLLATE "C" NOT NULL,
    currency       text COLLATE "C" NOT NULL,
    day            text COLLATE "C" NOT NULL,
    cause          text COLLATE "C" NOT NULL,
    source         text COLLATE "C" NOT NULL,
    created_high   bigint NOT NULL,
    created_low    bigint NOT NULL,
    destroyed_high bigint NOT NULL,
    destroyed_low  bigint NOT NULL,
    PRIMARY KEY (setting, channel, currency, day, cause, source)
);

-- Sums that have yet to be added to flow_days. Whoever moves money only inserts here, and so waits for nobody.
-- The player and the id are those of the first ledger entry in the sum.
CREATE TABLE flow_changes (
    setting        text COLLATE "C" NOT NULL,
    channel        text COLLATE "C" NOT NULL,
    player         text COLLATE "C" NOT NULL,
    id             text COLLATE "C" NOT NULL,
    currency       text COLLATE "C" NOT NULL,
    day            text COLLATE "C" NOT NULL,
    cause          text COLLATE "C" NOT NULL,
    source         text COLLATE "C" NOT NULL,
    created_high   bigint NOT NULL,
    created_low    bigint NOT NULL,
    destroyed_high bigint NOT NULL,
    destroyed_low  bigint NOT NULL,
    PRIMARY KEY (setting, channel, player, id)
);

INSERT INTO flow_days
SELECT setting, channel, asset, day, cause, source,
    sum(created >> 32), sum(created & 4294967295), sum(destroyed >> 32), sum(destroyed & 4294967295)
FROM (
    SELECT setting, channel, asset, to_char(created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD') AS day, cause, source,
        CASE WHEN delta > 0 THEN delta ELSE 0 END AS created, CASE WHEN delta < 0 THEN -delta ELSE 0 END AS destroyed
    FROM ledger_entries WHERE kind = 'WALLET'
) AS moves
GROUP BY setting, channel, asset, day, cause, source;

INSERT INTO flow_days
SELECT setting, channel, currency, '', '', '', sum(created_high), sum(created_low), sum(destroyed_high), sum(destroyed_low)
FROM flow_days GROUP BY setting, channel, currency;
