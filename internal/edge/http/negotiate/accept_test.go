package negotiate_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/http/negotiate"
)

func TestAMediaTypeIsChosenByWeightAndThenOrder(t *testing.T) {
	const plain, modern, stream = negotiate.JSON, negotiate.GraphQLResponse, negotiate.EventStream
	for accept, want := range map[string]string{
		"":                                     plain,
		"*/*":                                  plain,
		"text/*":                               plain,
		stream:                                 stream,
		"Text/Event-Stream; charset=utf-8":     stream,
		stream + ";q=0":                        plain,
		stream + "; charset=utf-8; Q=0.0, */*": plain,
		stream + ";q=x":                        plain,
		stream + "ing":                         plain,
		stream + ", " + plain:                  stream,
		plain + ", " + stream:                  plain,
		plain + ";q=0.9, " + stream:            stream,
		plain + ";q=0.9\n" + stream:            stream,
		stream + ";q=0.5, */*":                 plain,
		"*/*, " + stream:                       stream,
		modern + ", " + plain + ", " + stream:  modern,
		modern + ";q=0, " + plain:              plain,
		plain + ", " + modern:                  plain,
		plain + ";q=0, */*, " + modern + ";q=0.1": modern,
	} {
		header := http.Header{"Accept": strings.Split(accept, "\n")}
		chosen := negotiate.JSONType(header)
		if negotiate.PrefersStream(header) {
			chosen = stream
		}
		require.Equal(t, want, chosen, accept)
	}
}
