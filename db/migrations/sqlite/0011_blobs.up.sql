CREATE TABLE blobs (
    id         integer PRIMARY KEY AUTOINCREMENT,
    setting    text NOT NULL,
    -- Null while the chunks are being written or deleted, so that nothing can read the blob.
    hash       text,
    bytes      integer NOT NULL,
    damaged    boolean NOT NULL,
    -- Until this time, pruning keeps a new blob that nothing has used yet.
    keep_until datetime,
    UNIQUE (setting, hash)
);

CREATE TABLE blob_chunks (
    blob_id  integer NOT NULL REFERENCES blobs (id) ON DELETE CASCADE,
    number   integer NOT NULL,
    checksum integer NOT NULL,
    data     blob NOT NULL,
    PRIMARY KEY (blob_id, number)
);

-- A revision that has an index is stored in blobs, and its bundle and origins are empty. Older revisions stay as they are.
ALTER TABLE revisions ADD COLUMN index_hash text;
ALTER TABLE revisions ADD COLUMN bundle_bytes integer;

ALTER TABLE releases ADD COLUMN sources_hash text;
