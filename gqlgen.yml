schema:
  - graph/*.graphqls

exec:
  package: generated
  layout: follow-schema
  dir: graph/generated

# Inputs and payloads are generated. Everything else binds to a hand-written
# type: by name in these two packages, or with @goModel.
model:
  package: api
  filename: graph/generated/api/models.go
autobind:
  - github.com/lorekeep/lorekeep/graph/bind
  - github.com/lorekeep/lorekeep/model

models:
  Int:
    model:
      - github.com/lorekeep/lorekeep/graph/bind.Int
      - github.com/99designs/gqlgen/graphql.Int32
      - github.com/99designs/gqlgen/graphql.Int64
  ID:
    model: github.com/99designs/gqlgen/graphql.ID
  String:
    model: github.com/lorekeep/lorekeep/graph/bind.String

# These are read before an operation runs, so they cost nothing per field.
directives:
  access: { skip_runtime: true }
  content: { skip_runtime: true }

omit_complexity: true
omit_getters: true
omit_root_models: true
omit_enum_json_marshalers: true
omit_typed_input_unmarshalers: true
omit_gqlgen_version_in_file_notice: true
skip_mod_tidy: true
skip_validation: true
