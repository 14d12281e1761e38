ALTER TABLE api_keys ADD COLUMN channels text;
ALTER TABLE api_keys ADD COLUMN locales text;

CREATE TABLE drafts (
    id           integer PRIMARY KEY AUTOINCREMENT,
    setting      text NOT NULL,
    channel      text NOT NULL,
    key          text NOT NULL,
    state        text NOT NULL CHECK (state IN ('OPEN', 'PUBLISHED')),
    -- The release may have been pruned. The draft keeps its sources.
    base_release integer NOT NULL,
    sources_hash text NOT NULL,
    edit_version integer NOT NULL,
    change_count integer NOT NULL,
    last_number  integer NOT NULL,
    created_by   text NOT NULL,
    created_at   datetime NOT NULL,
    updated_at   datetime NOT NULL
);
CREATE INDEX drafts_by_setting ON drafts (setting, id);
CREATE UNIQUE INDEX drafts_open ON drafts (setting, key) WHERE state = 'OPEN';

CREATE TABLE draft_changes (
    draft_id     integer NOT NULL REFERENCES drafts (id) ON DELETE CASCADE,
    number       integer NOT NULL,
    edit_version integer NOT NULL,
    actor        text NOT NULL,
    at           datetime NOT NULL,
    body         text NOT NULL,
    -- The uploaded file, if the change has one.
    blob_hash    text,
    PRIMARY KEY (draft_id, number)
);

-- The changes that one draft made on one channel. They outlive the draft, because a folder may not have pulled them.
CREATE TABLE published_edits (
    id          integer PRIMARY KEY AUTOINCREMENT,
    setting     text NOT NULL,
    draft_id    integer NOT NULL,
    body        text NOT NULL,
    blob_hashes text
);
CREATE INDEX published_edits_by_setting ON published_edits (setting);

-- The published edits that a release has, if it has any. The row outlives the release, because a lock file may name it.
CREATE TABLE release_edits (
    release_id integer PRIMARY KEY,
    setting    text NOT NULL,
    edits      text NOT NULL
);
