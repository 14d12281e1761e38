package db

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"
)

// byColumns makes an insert send PostgreSQL an array for each column instead of
// a parameter for each value. One prepared statement then serves any number of
// rows. The record must have no column that the database fills.
type byColumns struct{}

var arrayTypes = map[schema.DataType]string{
	schema.Bool: "boolean", schema.Int: "bigint", schema.String: "text", schema.Time: "timestamptz", schema.Bytes: "bytea",
}

// Build implements clause.Expression. The work is ModifyStatement's.
func (byColumns) Build(clause.Builder) {}

// ModifyStatement implements gorm.StatementModifier.
func (byColumns) ModifyStatement(statement *gorm.Statement) {
	if statement.Name() == "postgres" {
		statement.Clauses["VALUES"] = clause.Clause{Builder: buildColumns}
	}
}

func buildColumns(c clause.Clause, builder clause.Builder) {
	statement, values := builder.(*gorm.Statement), c.Expression.(clause.Values)
	statement.WriteQuoted(values.Columns)
	separator := " SELECT * FROM unnest("
	for i, column := range values.Columns {
		array := make([]any, len(values.Values))
		for j, row := range values.Values {
			array[j] = row[i]
		}
		// AddVar would spread the array over parameters.
		statement.Vars = append(statement.Vars, array)
		_, _ = statement.WriteString(separator)
		statement.BindVarTo(statement, statement, array)
		_, _ = statement.WriteString("::" + arrayTypes[statement.Schema.FieldsByDBName[column.Name].DataType] + "[]")
		separator = ", "
	}
	_ = statement.WriteByte(')')
}
