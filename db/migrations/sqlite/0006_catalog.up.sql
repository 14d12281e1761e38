-- The packs' texts are in the library. This says which file each came from, and which could not be fetched.
CREATE TABLE catalog_pack_states (
    ruleset  text NOT NULL,
    version  integer NOT NULL,
    packs    text,
    retries  integer NOT NULL,
    retry_at datetime NOT NULL,
    PRIMARY KEY (ruleset, version)
);
