package snippet

// builtIn lists every snippet with its default text and its tokens.
var builtIn = []Snippet{
	def("help", "<gold>Shop commands:</gold> <yellow>lorekeep shop open SHOP PLAYER</yellow> to open a shop, "+
		"<yellow>lorekeep shop admin</yellow> for operator tools."),
	plain(def("unknown_shop_error", "Unknown shop: {shop}", "shop")),
	def("admin.help", "<gold>Shop operator commands:"+
		"<newline><yellow>lorekeep shop list"+
		"<newline>lorekeep shop info SHOP"+
		"<newline>lorekeep shop open SHOP PLAYER"+
		"<newline>lorekeep shop refresh PLAYER"+
		"<newline>lorekeep shop close PLAYER"+
		"<newline>lorekeep shop reset SHOP"+
		"<newline>lorekeep shop stock SHOP ITEM get|set|add|remove [AMOUNT]"+
		"<newline>lorekeep shop history [PLAYER]"),
	def("admin.unknown_shop", "<red>Unknown shop: {shop}", "shop"),
	def("admin.list_empty", "<yellow>No shop definitions are currently loaded."),
	def("admin.list_header", "<gold>Loaded shops ({count}):", "count"),
	def("admin.list_line", "<white>- {id} | {name} | items={items} | pools={pools}", "id", "name", "items", "pools"),
	def("admin.opened", "<green>Opened {shop} for {player}.", "shop", "player"),
	def("admin.refreshed", "<green>Refreshed the shop session for {player}.", "player"),
	def("admin.closed", "<green>Closed the shop session for {player}.", "player"),
	def("admin.no_session", "<yellow>{player} has no shop open.", "player"),
	def("admin.reset", "<green>Reset runtime stock and limits for {shop}.", "shop"),
	def("admin.history_header", "<gold>Recent transactions for {player} ({count}):", "player", "count"),
	plain(def("admin.history_everyone", "all players")),
	plain(def("admin.history_reversed", "{type} (reversed)", "type")),
	def("admin.history_empty", "<yellow>No transactions recorded."),
	def("admin.history_line", "<white>{time} | {type} | {shop}[{index}] | amount={amount} | price={price}",
		"time", "type", "shop", "index", "amount", "price", "item", "player"),
	def("admin.history_line_everyone", "<white>{time} | {player} | {type} | {shop}[{index}] | amount={amount} | price={price}",
		"time", "type", "shop", "index", "amount", "price", "item", "player"),
	def("admin.info_title", "<gold>=== Shop {shop} ===", "shop"),
	def("admin.info_name", "<white>Name: {name}", "name"),
	def("admin.info_inventory_title", "<white>Title: {title}", "title"),
	def("admin.info_currency", "<white>Currency: {currency} | rows={rows}", "currency", "rows"),
	def("admin.info_items", "<white>Items: {items} direct | pools={pools} | access criteria={criteria}", "items", "pools", "criteria"),
	def("admin.info_reset", "<white>Reset policy: {policy}", "policy"),
	def("admin.info_item",
		"<white>[{index}] {name} | buy={buy} sell={sell} | playerLimit={playerLimit} globalLimit={globalLimit} | item criteria={criteria}",
		"index", "name", "buy", "sell", "playerLimit", "globalLimit", "criteria", "item"),
	plain(def("admin.info_item_unnamed", "<unnamed>")),
	def("admin.stock_unlimited", "<yellow>{shop}[{index}] uses unlimited stock.", "shop", "index", "item"),
	def("admin.stock_value", "<green>{shop}[{index}] stock: {stock}/{max}.", "shop", "index", "stock", "max", "item"),
	def("admin.stock_out_of_range", "<red>Stock must stay between 0 and {max}.", "max"),
	def("admin.stock_updated", "<green>{shop}[{index}] stock set to {stock}/{max}.", "shop", "index", "stock", "max", "item"),
	def("admin.unknown_item", "<red>Unknown direct item index {index} in {shop}.", "index", "shop"),

	// The buttons of the default layout, and what a menu says by itself.
	def("menu.previous_page", "<yellow>Previous page", "page", "pages"),
	def("menu.next_page", "<yellow>Next page", "page", "pages"),
	def("menu.info", "<aqua>Information"),
	def("menu.close", "<red>Close"),
	def("menu.back", "<yellow>Back"),
	def("menu.buy", "<green>Buy {amount}", "amount"),
	def("menu.buy_max", "<green>Buy as many as possible"),
	def("menu.buy_custom", "<green>Buy an amount…"),
	def("menu.sell", "<red>Sell {amount}", "amount"),
	def("menu.sell_all", "<red>Sell all"),
	def("menu.sell_custom", "<red>Sell an amount…"),
	def("menu.locked", "<gray>Locked"),
	def("menu.outdated", "<yellow>The shop has changed. Please look again."),

	// The refusals of a ruleset's market and of a sheet's bag.
	plain(def("market.none", "This ruleset has no market.")),
	plain(def("market.no_ruleset", "The run has no ruleset, so it has no market.")),
	plain(def("market.no_run", "The sheet is in no run, so it has no bag. Copy it into a run.")),
	plain(def("market.unknown_run", "There is no such run.")),
	plain(def("market.unknown_sheet", "There is no such sheet.")),
	plain(def("market.not_visited", "Visit a market first.")),
	plain(def("market.not_for_sale", "{item} is not for sale here.", "item")),
	plain(def("market.criteria_not_met", "This seller ({seller}) sells only to {requirement}.", "seller", "requirement")),
	plain(def("market.not_served", "This seller ({seller}) will not sell to you.", "seller")),
	plain(def("market.out_of_stock", "There is not enough of {item} today. In stock: {available}.", "item", "available")),
	plain(def("market.insufficient_funds", "You are short of {missing}.", "missing")),
	plain(def("market.cannot_sell", "Nobody here buys {item}.", "item")),
	plain(def("market.worthless", "So little of {item} is not worth a coin.", "item")),
	plain(def("market.not_enough_items", "There is not enough of {item} in the bag. It holds {held}.", "item", "held")),
	plain(def("market.purse_spent", "The sellers here can pay only {left} more today.", "left")),
	plain(def("market.coin_removed", "These coins are not in use: {coin}.", "coin")),
	plain(def("market.service", "{item} is a service, and does not go into a bag.", "item")),
	plain(def("market.quantity", "The quantity must be at least 1.")),
	plain(def("market.too_large", "That amount is too large.")),
	plain(def("market.change_count", "Give from 1 to {max} changes.", "max")),
	plain(def("market.change_of_zero", "The quantity of a change must not be 0.")),
	plain(def("market.coin_or_item", "A change names either a coin or an item.")),
	plain(def("market.unknown_item", "Unknown item: {item}", "item")),
	plain(def("market.unknown_coin", "Unknown coin: {coin}", "coin")),
	plain(def("market.unknown_place", "Unknown place: {place}", "place")),
	plain(def("market.unknown_seller", "Unknown seller: {seller}", "seller")),
	plain(def("market.unknown_price_level", "Unknown price level: {level}", "level")),
	plain(def("market.unknown_table", "Unknown loot table: {table}", "table")),
}

func def(key, text string, tokens ...string) Snippet {
	return Snippet{Key: key, Default: text, Tokens: tokens}
}

func plain(s Snippet) Snippet {
	s.Plain = true
	return s
}
