ALTER TABLE trades ADD COLUMN bonus integer NOT NULL DEFAULT 0;
ALTER TABLE trades ADD COLUMN costs text;
ALTER TABLE trades ADD COLUMN granted text;

-- The units of pending sales, and the units that a player has ever bought.
ALTER TABLE shop_counters ADD COLUMN pending_sales integer NOT NULL DEFAULT 0;
ALTER TABLE shop_counters ADD COLUMN lifetime integer NOT NULL DEFAULT 0;

UPDATE shop_counters SET lifetime = past.units
FROM (
    SELECT setting, channel, shop, player, shop_item, sum(quantity) AS units FROM trades
    WHERE side = 'BUY' AND status = 'SETTLED' GROUP BY setting, channel, shop, player, shop_item
) AS past
WHERE shop_counters.setting = past.setting AND shop_counters.channel = past.channel AND shop_counters.shop = past.shop
    AND shop_counters.player = past.player AND shop_counters.item = past.shop_item;
