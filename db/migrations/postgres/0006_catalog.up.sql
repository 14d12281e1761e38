-- The packs' texts are in the library. This says which file each came from, and which could not be fetched.
CREATE TABLE catalog_pack_states (
    ruleset  text COLLATE "C" NOT NULL,
    version  bigint NOT NULL,
    packs    text,
    retries  bigint NOT NULL,
    retry_at timestamptz NOT NULL,
    PRIMARY KEY (ruleset, version)
);
