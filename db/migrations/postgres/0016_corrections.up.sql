-- What people have translated by hand for a ruleset of the catalog. Every version reads it above its language pack.
CREATE TABLE ruleset_corrections (
    ruleset text COLLATE "C" NOT NULL REFERENCES rulesets (ruleset),
    locale  text COLLATE "C" NOT NULL,
    hash    text NOT NULL,
    data    bytea NOT NULL,
    PRIMARY KEY (ruleset, locale)
);
