ALTER TABLE runs ADD COLUMN server_authority boolean NOT NULL DEFAULT false;

-- The latest market day of the run with that number. The sheets' bags are in holdings, with the kind BAG.
CREATE TABLE market_days (
    setting    text COLLATE "C" NOT NULL,
    channel    text COLLATE "C" NOT NULL,
    player     text COLLATE "C" NOT NULL,
    number     bigint NOT NULL,
    day        integer NOT NULL CHECK (day > 0),
    place      text NOT NULL,
    state      text NOT NULL,
    started_at timestamptz NOT NULL,
    PRIMARY KEY (setting, channel, player, number),
    FOREIGN KEY (setting, channel, player, number) REFERENCES runs (setting, channel, player, number) ON DELETE CASCADE
);
