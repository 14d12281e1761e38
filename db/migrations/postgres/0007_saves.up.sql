-- Numbers a player's runs, sheets and checkpoints, so that an id never comes back after a deletion.
CREATE TABLE save_counters (
    setting text COLLATE "C" NOT NULL,
    channel text COLLATE "C" NOT NULL,
    player  text COLLATE "C" NOT NULL,
    latest  bigint NOT NULL,
    PRIMARY KEY (setting, channel, player),
    FOREIGN KEY (setting, channel, player) REFERENCES players (setting, channel, player)
);

CREATE TABLE runs (
    setting         text COLLATE "C" NOT NULL,
    channel         text COLLATE "C" NOT NULL,
    player          text COLLATE "C" NOT NULL,
    number          bigint NOT NULL,
    revision        text COLLATE "C" NOT NULL,
    mode            text NOT NULL,
    launch          text,
    ruleset         text COLLATE "C" NOT NULL,
    library_version bigint NOT NULL,
    layers          text,
    edit_version    integer NOT NULL CHECK (edit_version > 0),
    created_at      timestamptz NOT NULL,
    updated_at      timestamptz NOT NULL,
    PRIMARY KEY (setting, channel, player, number),
    FOREIGN KEY (setting, channel, player) REFERENCES players (setting, channel, player),
    FOREIGN KEY (setting, revision) REFERENCES revisions (setting, hash)
);

-- Documents are bytes: jsonb would reorder their keys.
CREATE TABLE sheets (
    setting      text COLLATE "C" NOT NULL,
    channel      text COLLATE "C" NOT NULL,
    player       text COLLATE "C" NOT NULL,
    number       bigint NOT NULL,
    run_number   bigint,
    ruleset      text COLLATE "C" NOT NULL,
    name         text,
    edit_version integer NOT NULL CHECK (edit_version > 0),
    created_at   timestamptz NOT NULL,
    updated_at   timestamptz NOT NULL,
    document     bytea NOT NULL,
    live         bytea NOT NULL,
    PRIMARY KEY (setting, channel, player, number),
    FOREIGN KEY (setting, channel, player) REFERENCES players (setting, channel, player),
    FOREIGN KEY (setting, channel, player, run_number) REFERENCES runs (setting, channel, player, number) ON DELETE CASCADE
);
CREATE INDEX sheets_by_ruleset ON sheets (ruleset, setting, channel, player, number);

CREATE TABLE sheet_checkpoints (
    setting            text COLLATE "C" NOT NULL,
    channel            text COLLATE "C" NOT NULL,
    player             text COLLATE "C" NOT NULL,
    number             bigint NOT NULL,
    sheet_number       bigint NOT NULL,
    sheet_edit_version integer NOT NULL,
    name               text,
    created_at         timestamptz NOT NULL,
    document           bytea NOT NULL,
    live               bytea NOT NULL,
    PRIMARY KEY (setting, channel, player, number),
    FOREIGN KEY (setting, channel, player, sheet_number) REFERENCES sheets (setting, channel, player, number) ON DELETE CASCADE
);
CREATE INDEX sheet_checkpoints_by_sheet ON sheet_checkpoints (setting, channel, player, sheet_number, number);
