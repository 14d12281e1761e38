-- Each change to a ruleset gives it a stamp above all others, so the highest one dates the whole library.
CREATE TABLE rulesets (
    ruleset         text NOT NULL,
    current_version integer NOT NULL,
    stamp           integer NOT NULL,
    PRIMARY KEY (ruleset)
);

CREATE TABLE ruleset_versions (
    ruleset     text NOT NULL REFERENCES rulesets (ruleset),
    version     integer NOT NULL CHECK (version > 0),
    name        text NOT NULL,
    hash        text NOT NULL,
    origin      text NOT NULL,
    package     text,
    lenders     text,
    imported_at datetime NOT NULL,
    PRIMARY KEY (ruleset, version)
);

CREATE TABLE ruleset_files (
    ruleset text NOT NULL,
    version integer NOT NULL,
    path    text NOT NULL,
    data    blob NOT NULL,
    PRIMARY KEY (ruleset, version, path),
    FOREIGN KEY (ruleset, version) REFERENCES ruleset_versions (ruleset, version)
);

CREATE TABLE ruleset_translations (
    ruleset text NOT NULL,
    version integer NOT NULL,
    locale  text NOT NULL,
    hash    text NOT NULL,
    data    blob NOT NULL,
    PRIMARY KEY (ruleset, version, locale),
    FOREIGN KEY (ruleset, version) REFERENCES ruleset_versions (ruleset, version)
);
