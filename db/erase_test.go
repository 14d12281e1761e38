package db_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
)

func TestErasureCoversEveryTableWithAPlayer(t *testing.T) {
	t.Parallel()
	var tables []string
	require.NoError(t, dbtest.Open(t, dbtest.SQLite(t)).Gorm().Raw(`SELECT DISTINCT tables.name
		FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
		WHERE tables.type = 'table' AND columns.name LIKE '%player%'`).Scan(&tables).Error)
	require.ElementsMatch(t, tables, db.ErasedTables(), "say in erasureSteps what becomes of an erased player's rows")
}
