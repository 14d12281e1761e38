CREATE TABLE players (
    setting      text NOT NULL,
    channel      text NOT NULL,
    player       text NOT NULL,
    display_name text,
    PRIMARY KEY (setting, channel, player)
);

CREATE TABLE receipts (
    setting     text NOT NULL,
    channel     text NOT NULL,
    player      text NOT NULL,
    retry_key   text NOT NULL,
    by_token    boolean NOT NULL,
    fingerprint text NOT NULL,
    answer      blob NOT NULL,
    created_at  datetime NOT NULL,
    PRIMARY KEY (setting, channel, player, retry_key, by_token)
);
CREATE INDEX receipts_by_age ON receipts (created_at);
