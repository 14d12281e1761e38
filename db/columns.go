package db

import (
	"cmp"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"
)

// byColumns makes an insert send an array for each column instead of a parameter for
// each value, if the database has arrays. One prepared statement then serves any number of rows.
type byColumns struct {
	can capabilities
	// computed holds, by column, SQL whose value is stored in place of the record's. It knows the record as new.
	computed map[string]string
}

// byColumns returns a handle for queueInsert that sends the records by columns.
func (s *Session) byColumns(more ...clause.Expression) *gorm.DB {
	return s.build().Clauses(append(more, byColumns{can: s.can})...)
}

var arrayTypes = map[schema.DataType]string{
	schema.Bool: "boolean", schema.Int: "bigint", schema.String: "text", schema.Time: "timestamptz", schema.Bytes: "bytea",
}

// Build implements clause.Expression. The work is ModifyStatement's.
func (byColumns) Build(clause.Builder) {}

// ModifyStatement implements gorm.StatementModifier.
func (b byColumns) ModifyStatement(statement *gorm.Statement) {
	if b.can.arrays || b.computed != nil {
		statement.Clauses["VALUES"] = clause.Clause{Builder: b.build}
	}
}

func (b byColumns) build(c clause.Clause, builder clause.Builder) {
	statement, values := builder.(*gorm.Statement), c.Expression.(clause.Values)
	if b.computed == nil && !b.can.playerJoins && isPlayerState(statement.Table) {
		// Citus sends plain values straight to their shards, but the rows of a query through a file on each worker.
		values.Build(builder)
		return
	}
	stored := make([]string, len(values.Columns))
	for i, column := range values.Columns {
		stored[i] = cmp.Or(b.computed[column.Name], "new."+column.Name)
	}
	statement.WriteQuoted(values.Columns)
	_, _ = statement.WriteString(" WITH new ")
	statement.WriteQuoted(values.Columns)
	if b.can.arrays {
		writeArrays(statement, values)
	} else {
		writeRows(statement, values)
	}
	_, _ = statement.WriteString(" SELECT " + strings.Join(stored, ", ") + " FROM new")
}

func writeArrays(statement *gorm.Statement, values clause.Values) {
	// The subquery hides the first array's length from the planner, which would otherwise plan anew for each short one.
	separator, closing := " AS (SELECT * FROM unnest((SELECT ", ")"
	for i, column := range values.Columns {
		array := make([]any, len(values.Values))
		for j, row := range values.Values {
			array[j] = row[i]
		}
		// AddVar would spread the array over parameters.
		statement.Vars = append(statement.Vars, array)
		_, _ = statement.WriteString(separator)
		statement.BindVarTo(statement, statement, array)
		_, _ = statement.WriteString("::" + arrayTypes[statement.Schema.FieldsByDBName[column.Name].DataType] + "[]" + closing)
		separator, closing = ", ", ""
	}
	_, _ = statement.WriteString("))")
}

func writeRows(statement *gorm.Statement, values clause.Values) {
	separator := " AS (VALUES ("
	for _, row := range values.Values {
		_, _ = statement.WriteString(separator)
		statement.AddVar(statement, row...)
		separator = "), ("
	}
	_, _ = statement.WriteString("))")
}
