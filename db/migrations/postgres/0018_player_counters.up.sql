-- Each player's own counters stay where they are, under a name that says so.
ALTER TABLE shop_counters RENAME TO player_counters;
ALTER INDEX shop_counters_pkey RENAME TO player_counters_pkey;

-- The counters that all players share. The one with an empty item counts the whole shop, and holds its latest trade's number.
-- A change is added to a row by an upsert, and may be below 0, so the counts have no checks.
CREATE TABLE shop_counters (
    setting       text COLLATE "C" NOT NULL,
    channel       text COLLATE "C" NOT NULL,
    shop          text COLLATE "C" NOT NULL,
    item          text COLLATE "C" NOT NULL,
    cycle         bigint NOT NULL,
    bought        bigint NOT NULL,
    sold          bigint NOT NULL,
    depleted      bigint NOT NULL,
    reserved      bigint NOT NULL,
    pending_sales bigint NOT NULL,
    last_price    bigint,
    trades        bigint NOT NULL,
    PRIMARY KEY (setting, channel, shop, item)
);

INSERT INTO shop_counters
SELECT setting, channel, shop, item, cycle, bought, sold, depleted, reserved, pending_sales, last_price, trades
FROM player_counters WHERE player = '';
DELETE FROM player_counters WHERE player = '';
ALTER TABLE player_counters DROP COLUMN trades;
