-- A shop's row is its lock. A release makes it, and a trade rarely changes it.
CREATE TABLE shop_states (
    setting       text COLLATE "C" NOT NULL,
    channel       text COLLATE "C" NOT NULL,
    shop          text COLLATE "C" NOT NULL,
    cycle         bigint NOT NULL,
    next_reset_at timestamptz,
    check_at      timestamptz,
    details       bytea NOT NULL,
    PRIMARY KEY (setting, channel, shop)
);

-- An empty player or item stands for all of them. A row of an older cycle than
-- its shop's reads as fresh, so a reset writes none of these.
CREATE TABLE shop_counters (
    setting    text COLLATE "C" NOT NULL,
    channel    text COLLATE "C" NOT NULL,
    shop       text COLLATE "C" NOT NULL,
    player     text COLLATE "C" NOT NULL,
    item       text COLLATE "C" NOT NULL,
    cycle      bigint NOT NULL,
    bought     bigint NOT NULL CHECK (bought >= 0),
    sold       bigint NOT NULL CHECK (sold >= 0),
    depleted   bigint NOT NULL CHECK (depleted >= 0),
    reserved   bigint NOT NULL CHECK (reserved >= 0),
    last_price bigint,
    trades     bigint NOT NULL,
    PRIMARY KEY (setting, channel, shop, player, item)
);

-- Wallets in cents, inventories in units, and facts.
CREATE TABLE holdings (
    setting  text COLLATE "C" NOT NULL,
    channel  text COLLATE "C" NOT NULL,
    player   text COLLATE "C" NOT NULL,
    kind     text COLLATE "C" NOT NULL,
    asset    text COLLATE "C" NOT NULL,
    amount   bigint NOT NULL,
    incoming bigint NOT NULL CHECK (incoming >= 0),
    PRIMARY KEY (setting, channel, player, kind, asset),
    CHECK (amount >= 0 OR kind = 'FACT')
);

-- The ids of trades and of ledger entries sort by time.
CREATE TABLE trades (
    setting     text COLLATE "C" NOT NULL,
    channel     text COLLATE "C" NOT NULL,
    id          text COLLATE "C" NOT NULL,
    shop        text COLLATE "C" NOT NULL,
    number      bigint NOT NULL,
    player      text COLLATE "C" NOT NULL,
    shop_item   text COLLATE "C" NOT NULL,
    item_index  bigint NOT NULL,
    item        text COLLATE "C" NOT NULL,
    side        text NOT NULL,
    quantity    bigint NOT NULL CHECK (quantity > 0),
    overstock   bigint NOT NULL DEFAULT 0,
    currency    text COLLATE "C" NOT NULL,
    external    boolean NOT NULL,
    subtotal    bigint NOT NULL,
    discount    bigint NOT NULL,
    tax         bigint NOT NULL,
    total       bigint NOT NULL CHECK (total >= 0),
    payment     text,
    status      text NOT NULL,
    revision    text COLLATE "C" NOT NULL,
    cycle       bigint NOT NULL,
    created_at  timestamptz NOT NULL,
    reversed_at timestamptz,
    PRIMARY KEY (setting, channel, id)
);
CREATE UNIQUE INDEX trades_by_number ON trades (setting, channel, shop, number);

CREATE TABLE ledger_entries (
    setting    text COLLATE "C" NOT NULL,
    channel    text COLLATE "C" NOT NULL,
    player     text COLLATE "C" NOT NULL,
    id         text COLLATE "C" NOT NULL,
    kind       text COLLATE "C" NOT NULL,
    asset      text COLLATE "C" NOT NULL,
    delta      bigint NOT NULL CHECK (delta <> 0),
    balance    bigint NOT NULL CHECK (balance >= 0),
    cause      text NOT NULL,
    trade_id   text COLLATE "C" NOT NULL,
    reason     text NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (setting, channel, player, id)
);
