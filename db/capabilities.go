package db

// dialect is a way of spelling SQL. It is also the name of the folder with its migrations.
type dialect string

const (
	postgresDialect dialect = "postgres"
	sqliteDialect   dialect = "sqlite"
)

// capabilities says what a database can do. A store asks for the one that it relies on, and not which database it has.
type capabilities struct {
	dialect dialect
	// concurrentWrites means that several transactions can write at once, so they need locks.
	concurrentWrites bool
	// pipelining means that several statements can be sent in one round trip.
	pipelining bool
	// arrays means that a parameter can hold an array.
	arrays bool
	// statistics means that the planner chooses an index by what the tables hold.
	statistics bool
	// playerJoins means that one statement can join player state with another table or with a list of values.
	playerJoins bool
	// playerUpdates means that an update can change the player of a row.
	playerUpdates bool
	// instantCommits means that all of a transaction's rows become visible at one instant, so one snapshot covers every table.
	instantCommits bool
}

var (
	sqliteCapabilities   = capabilities{dialect: sqliteDialect, playerJoins: true, playerUpdates: true, instantCommits: true}
	postgresCapabilities = capabilities{
		dialect: postgresDialect, concurrentWrites: true, pipelining: true, arrays: true, statistics: true,
		playerJoins: true, playerUpdates: true, instantCommits: true,
	}
	// citusCapabilities are those of a database that Distribute has spread over a cluster.
	citusCapabilities = capabilities{dialect: postgresDialect, concurrentWrites: true, pipelining: true, arrays: true, statistics: true}
)

// pick returns the text for the dialect in use.
func (c capabilities) pick(postgres, sqlite string) string {
	if c.dialect == postgresDialect {
		return postgres
	}
	return sqlite
}
