-- A shop's row is its lock. A release makes it, and a trade rarely changes it.
CREATE TABLE shop_states (
    setting       text NOT NULL,
    channel       text NOT NULL,
    shop          text NOT NULL,
    cycle         integer NOT NULL,
    next_reset_at datetime,
    check_at      datetime,
    details       blob NOT NULL,
    PRIMARY KEY (setting, channel, shop)
);

-- An empty player or item stands for all of them. A row of an older cycle than
-- its shop's reads as fresh, so a reset writes none of these.
CREATE TABLE shop_counters (
    setting    text NOT NULL,
    channel    text NOT NULL,
    shop       text NOT NULL,
    player     text NOT NULL,
    item       text NOT NULL,
    cycle      integer NOT NULL,
    bought     integer NOT NULL CHECK (bought >= 0),
    sold       integer NOT NULL CHECK (sold >= 0),
    depleted   integer NOT NULL CHECK (depleted >= 0),
    reserved   integer NOT NULL CHECK (reserved >= 0),
    last_price integer,
    trades     integer NOT NULL,
    PRIMARY KEY (setting, channel, shop, player, item)
);

-- Wallets in cents, inventories in units, and facts.
CREATE TABLE holdings (
    setting  text NOT NULL,
    channel  text NOT NULL,
    player   text NOT NULL,
    kind     text NOT NULL,
    asset    text NOT NULL,
    amount   integer NOT NULL,
    incoming integer NOT NULL CHECK (incoming >= 0),
    PRIMARY KEY (setting, channel, player, kind, asset),
    CHECK (amount >= 0 OR kind = 'FACT')
);

-- The ids of trades and of ledger entries sort by time.
CREATE TABLE trades (
    setting     text NOT NULL,
    channel     text NOT NULL,
    id          text NOT NULL,
    shop        text NOT NULL,
    number      integer NOT NULL,
    player      text NOT NULL,
    shop_item   text NOT NULL,
    item_index  integer NOT NULL,
    item        text NOT NULL,
    side        text NOT NULL,
    quantity    integer NOT NULL CHECK (quantity > 0),
    overstock   integer NOT NULL DEFAULT 0,
    currency    text NOT NULL,
    external    boolean NOT NULL,
    subtotal    integer NOT NULL,
    discount    integer NOT NULL,
    tax         integer NOT NULL,
    total       integer NOT NULL CHECK (total >= 0),
    payment     text,
    status      text NOT NULL,
    revision    text NOT NULL,
    cycle       integer NOT NULL,
    created_at  datetime NOT NULL,
    reversed_at datetime,
    PRIMARY KEY (setting, channel, id)
);
CREATE UNIQUE INDEX trades_by_number ON trades (setting, channel, shop, number);

CREATE TABLE ledger_entries (
    setting    text NOT NULL,
    channel    text NOT NULL,
    player     text NOT NULL,
    id         text NOT NULL,
    kind       text NOT NULL,
    asset      text NOT NULL,
    delta      integer NOT NULL CHECK (delta <> 0),
    balance    integer NOT NULL CHECK (balance >= 0),
    cause      text NOT NULL,
    trade_id   text NOT NULL,
    reason     text NOT NULL,
    created_at datetime NOT NULL,
    PRIMARY KEY (setting, channel, player, id)
);
