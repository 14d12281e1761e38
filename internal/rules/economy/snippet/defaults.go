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
}

func def(key, text string, tokens ...string) Snippet {
	return Snippet{Key: key, Default: text, Tokens: tokens}
}

func plain(s Snippet) Snippet {
	s.Plain = true
	return s
}
