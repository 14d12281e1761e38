CREATE TABLE revisions (
    setting      text NOT NULL,
    hash         text NOT NULL,
    published_at datetime NOT NULL,
    manifest     blob NOT NULL,
    bundle       blob NOT NULL,
    origins      blob NOT NULL,
    PRIMARY KEY (setting, hash)
);
CREATE INDEX revisions_by_hash ON revisions (hash);

CREATE TABLE releases (
    id            integer PRIMARY KEY AUTOINCREMENT,
    setting       text NOT NULL,
    channel       text NOT NULL,
    revision      text NOT NULL,
    display_name  text NOT NULL,
    description   text NOT NULL,
    source_locale text NOT NULL,
    launch        text,
    note          text NOT NULL,
    actor         text NOT NULL,
    released_at   datetime NOT NULL,
    restored_id   integer REFERENCES releases (id),
    FOREIGN KEY (setting, revision) REFERENCES revisions (setting, hash)
);
CREATE INDEX releases_by_channel ON releases (setting, channel, id);
CREATE INDEX releases_by_revision ON releases (setting, revision, id);

CREATE TABLE channels (
    setting    text NOT NULL,
    channel    text NOT NULL,
    release_id integer NOT NULL REFERENCES releases (id),
    PRIMARY KEY (setting, channel)
);
