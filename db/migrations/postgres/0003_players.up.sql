CREATE TABLE players (
    setting      text COLLATE "C" NOT NULL,
    channel      text COLLATE "C" NOT NULL,
    player       text COLLATE "C" NOT NULL,
    display_name text,
    PRIMARY KEY (setting, channel, player)
);

CREATE TABLE receipts (
    setting     text COLLATE "C" NOT NULL,
    channel     text COLLATE "C" NOT NULL,
    player      text COLLATE "C" NOT NULL,
    retry_key   text COLLATE "C" NOT NULL,
    by_token    boolean NOT NULL,
    fingerprint text NOT NULL,
    answer      bytea NOT NULL,
    created_at  timestamptz NOT NULL,
    PRIMARY KEY (setting, channel, player, retry_key, by_token)
);
CREATE INDEX receipts_by_age ON receipts (created_at);
