// Command currency is the game's side of a PLACEHOLDER currency, as small as a
// correct one can be. docs/external-currency.md describes the protocol.
//
//	CURRENCY_SECRET=whsec_… go run ./examples/currency
package main

import (
	"flag"
	"log"
	"net/http"
	"os"
	"time"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:4500", "address to listen on")
	file := flag.String("file", "bank.json", "where balances and answers are kept")
	flag.Parse()

	bank, err := openBank(*file, os.Getenv("CURRENCY_SECRET"))
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("listening on http://%s", *listen)
	server := &http.Server{Addr: *listen, Handler: bank, ReadTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}
