-- Empty until the tenant first needs one.
ALTER TABLE tenants ADD COLUMN external_id TEXT NOT NULL DEFAULT '';
CREATE UNIQUE INDEX tenants_by_external_id ON tenants (external_id) WHERE external_id <> '';
