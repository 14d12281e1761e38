-- Numbers a player's runs, sheets and checkpoints, so that an id never comes back after a deletion.
CREATE TABLE save_counters (
    setting text NOT NULL,
    channel text NOT NULL,
    player  text NOT NULL,
    latest  integer NOT NULL,
    PRIMARY KEY (setting, channel, player),
    FOREIGN KEY (setting, channel, player) REFERENCES players (setting, channel, player)
);

CREATE TABLE runs (
    setting         text NOT NULL,
    channel         text NOT NULL,
    player          text NOT NULL,
    number          integer NOT NULL,
    revision        text NOT NULL,
    mode            text NOT NULL,
    launch          text,
    ruleset         text NOT NULL,
    library_version integer NOT NULL,
    layers          text,
    edit_version    integer NOT NULL CHECK (edit_version > 0),
    created_at      datetime NOT NULL,
    updated_at      datetime NOT NULL,
    PRIMARY KEY (setting, channel, player, number),
    FOREIGN KEY (setting, channel, player) REFERENCES players (setting, channel, player),
    FOREIGN KEY (setting, revision) REFERENCES revisions (setting, hash)
);

CREATE TABLE sheets (
    setting      text NOT NULL,
    channel      text NOT NULL,
    player       text NOT NULL,
    number       integer NOT NULL,
    run_number   integer,
    ruleset      text NOT NULL,
    name         text,
    edit_version integer NOT NULL CHECK (edit_version > 0),
    created_at   datetime NOT NULL,
    updated_at   datetime NOT NULL,
    document     blob NOT NULL,
    live         blob NOT NULL,
    PRIMARY KEY (setting, channel, player, number),
    FOREIGN KEY (setting, channel, player) REFERENCES players (setting, channel, player),
    FOREIGN KEY (setting, channel, player, run_number) REFERENCES runs (setting, channel, player, number) ON DELETE CASCADE
);
CREATE INDEX sheets_by_ruleset ON sheets (ruleset, setting, channel, player, number);

CREATE TABLE sheet_checkpoints (
    setting            text NOT NULL,
    channel            text NOT NULL,
    player             text NOT NULL,
    number             integer NOT NULL,
    sheet_number       integer NOT NULL,
    sheet_edit_version integer NOT NULL,
    name               text,
    created_at         datetime NOT NULL,
    document           blob NOT NULL,
    live               blob NOT NULL,
    PRIMARY KEY (setting, channel, player, number),
    FOREIGN KEY (setting, channel, player, sheet_number) REFERENCES sheets (setting, channel, player, number) ON DELETE CASCADE
);
CREATE INDEX sheet_checkpoints_by_sheet ON sheet_checkpoints (setting, channel, player, sheet_number, number);
