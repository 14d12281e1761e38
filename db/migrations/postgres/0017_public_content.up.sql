-- The manifest that the public reads. Null unless the revision declares something serverOnly.
ALTER TABLE revisions ADD COLUMN public_manifest bytea;

-- Set once the blob has been a public asset on the live channel, which lets anyone fetch it by its hash.
ALTER TABLE blobs ADD COLUMN public_media_type text;
CREATE INDEX blobs_public ON blobs (hash) WHERE public_media_type IS NOT NULL;
