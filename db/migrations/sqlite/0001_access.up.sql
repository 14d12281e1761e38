CREATE TABLE api_keys (
    prefix      text PRIMARY KEY,
    secret_hash text NOT NULL UNIQUE,
    name        text NOT NULL,
    role        text NOT NULL,
    settings    text,
    created_at  datetime NOT NULL,
    revoked_at  datetime
);

CREATE TABLE secrets (
    name  text PRIMARY KEY,
    value blob NOT NULL
);

CREATE TABLE audit_entries (
    id      integer PRIMARY KEY AUTOINCREMENT,
    at      datetime NOT NULL,
    actor   text NOT NULL,
    action  text NOT NULL,
    setting text NOT NULL,
    channel text NOT NULL,
    player  text,
    summary text NOT NULL,
    reason  text NOT NULL
);
CREATE INDEX audit_entries_by_setting ON audit_entries (setting, id);
CREATE INDEX audit_entries_by_player ON audit_entries (player) WHERE player IS NOT NULL;
