# Makes a typed Go function of each operation in the command line's operations.graphql files.
schema: ../../../../graph/*.graphqls
operations: ../*/operations.graphql
generated: generated/operations.go
package: generated
optional: pointer
bindings:
  DateTime: { type: time.Time }
  JSON: { type: encoding/json.RawMessage }
  Long: { type: int64 }
  Money: { type: string }
  Locale: { type: github.com/lorekeep/lorekeep/model.Locale }
  Role: { type: github.com/lorekeep/lorekeep/model.Role }
  RulesetOrigin: { type: github.com/lorekeep/lorekeep/model.RulesetOrigin }
  TradeSide: { type: github.com/lorekeep/lorekeep/model.Side }
  TradeStatus: { type: github.com/lorekeep/lorekeep/model.TradeStatus }
  WebhookEventType: { type: github.com/lorekeep/lorekeep/model.WebhookEventType }
  WebhookFormat: { type: github.com/lorekeep/lorekeep/model.WebhookFormat }
  MigrationOutcome: { type: github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet.Outcome }
  Diagnostic: { type: github.com/lorekeep/lorekeep/model.Diagnostic }
  UserError: { type: github.com/lorekeep/lorekeep/model.Refusal }
  RulesetPackage: { type: github.com/lorekeep/lorekeep/model.PackageRef }
  PageInfo: { type: github.com/lorekeep/lorekeep/graph/bind.PageInfo }
  BreakingChange: { type: github.com/lorekeep/lorekeep/internal/rules/typedschema/schemadiff.Change }
  TextPlace: { type: github.com/lorekeep/lorekeep/internal/rules/language/translation.Address }
