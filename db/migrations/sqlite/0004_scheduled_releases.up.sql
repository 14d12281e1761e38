CREATE TABLE scheduled_releases (
    id                integer PRIMARY KEY AUTOINCREMENT,
    setting           text NOT NULL,
    channel           text NOT NULL,
    source_release    integer NOT NULL REFERENCES releases (id),
    -- The first of the scheduled releases that expect each other; null in that first one.
    series            integer REFERENCES scheduled_releases (id),
    due_at            datetime NOT NULL,
    state             text NOT NULL CHECK (state IN ('PENDING', 'RELEASED', 'HELD', 'CANCELLED')),
    reason            text NOT NULL,
    resulting_release integer REFERENCES releases (id),
    note              text NOT NULL,
    actor             text NOT NULL,
    created_at        datetime NOT NULL,
    CHECK ((state = 'RELEASED') = (resulting_release IS NOT NULL))
);
CREATE INDEX scheduled_releases_by_channel ON scheduled_releases (setting, channel, id);
CREATE INDEX scheduled_releases_pending ON scheduled_releases (due_at, id) WHERE state = 'PENDING';
