-- Each change to a ruleset gives it a stamp above all others, so the highest one dates the whole library.
CREATE TABLE rulesets (
    ruleset         text COLLATE "C" NOT NULL,
    current_version integer NOT NULL,
    stamp           bigint NOT NULL,
    PRIMARY KEY (ruleset)
);

CREATE TABLE ruleset_versions (
    ruleset     text COLLATE "C" NOT NULL REFERENCES rulesets (ruleset),
    version     integer NOT NULL CHECK (version > 0),
    name        text NOT NULL,
    hash        text NOT NULL,
    origin      text NOT NULL,
    package     text,
    lenders     text,
    imported_at timestamptz NOT NULL,
    PRIMARY KEY (ruleset, version)
);

-- Files are bytes: jsonb would reorder keys, and their order has meaning in a wordsTable.
CREATE TABLE ruleset_files (
    ruleset text COLLATE "C" NOT NULL,
    version integer NOT NULL,
    path    text COLLATE "C" NOT NULL,
    data    bytea NOT NULL,
    PRIMARY KEY (ruleset, version, path),
    FOREIGN KEY (ruleset, version) REFERENCES ruleset_versions (ruleset, version)
);

CREATE TABLE ruleset_translations (
    ruleset text COLLATE "C" NOT NULL,
    version integer NOT NULL,
    locale  text COLLATE "C" NOT NULL,
    hash    text NOT NULL,
    data    bytea NOT NULL,
    PRIMARY KEY (ruleset, version, locale),
    FOREIGN KEY (ruleset, version) REFERENCES ruleset_versions (ruleset, version)
);
