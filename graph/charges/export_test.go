package charges

// Table is every row.
var Table = table
