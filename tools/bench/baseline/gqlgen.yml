schema:
  - schema.graphqls

exec:
  package: generated
  filename: generated/exec.go

model:
  package: generated
  filename: generated/models.go
autobind:
  - github.com/lorekeep/lorekeep/tools/bench/game

models:
  Locale: { model: github.com/99designs/gqlgen/graphql.String }
  Money: { model: github.com/99designs/gqlgen/graphql.String }
  EntryConnection: { model: github.com/lorekeep/lorekeep/tools/bench/game.EntryPage }
  CreatureConnection: { model: github.com/lorekeep/lorekeep/tools/bench/game.CreaturePage }
  Setting: { fields: { shop: { resolver: true } } }

omit_complexity: true
omit_root_models: true
omit_gqlgen_version_in_file_notice: true
skip_mod_tidy: true
skip_validation: true
