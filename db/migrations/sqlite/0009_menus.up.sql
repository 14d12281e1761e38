-- The menu that a player has open, so that any server can deliver and redraw it.
CREATE TABLE open_menus (
    setting   text NOT NULL,
    channel   text NOT NULL,
    player    text NOT NULL,
    opening   text NOT NULL,
    place     text NOT NULL,
    revision  text NOT NULL,
    language  text NOT NULL,
    refreshes integer NOT NULL,
    PRIMARY KEY (setting, channel, player),
    FOREIGN KEY (setting, channel, player) REFERENCES players (setting, channel, player)
);
