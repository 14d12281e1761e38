-- Each player's own counters stay where they are, under a name that says so.
ALTER TABLE shop_counters RENAME TO player_counters;

-- The counters that all players share. The one with an empty item counts the whole shop, and holds its latest trade's number.
-- A change is added to a row by an upsert, and may be below 0, so the counts have no checks.
CREATE TABLE shop_counters (
    setting       text NOT NULL,
    channel       text NOT NULL,
    shop          text NOT NULL,
    item          text NOT NULL,
    cycle         integer NOT NULL,
    bought        integer NOT NULL,
    sold          integer NOT NULL,
    depleted      integer NOT NULL,
    reserved      integer NOT NULL,
    pending_sales integer NOT NULL,
    last_price    integer,
    trades        integer NOT NULL,
    PRIMARY KEY (setting, channel, shop, item)
);

INSERT INTO shop_counters
SELECT setting, channel, shop, item, cycle, bought, sold, depleted, reserved, pending_sales, last_price, trades
FROM player_counters WHERE player = '';
DELETE FROM player_counters WHERE player = '';
ALTER TABLE player_counters DROP COLUMN trades;
