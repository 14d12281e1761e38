package shops

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/model"
)

// currencyEndpointFields leaves out the URL, which may hold a credential that an operator may not read.
const currencyEndpointFields = `currencyEndpoint { host updatedAt }`

type remoteCurrencyEndpoint struct {
	Host      string    `json:"host"`
	UpdatedAt time.Time `json:"updatedAt"`
	Secret    string    `json:"secret,omitempty"`
}

type currencyEndpointPayload struct {
	CurrencyEndpoint *remoteCurrencyEndpoint
	Secret           string
	client.UserErrors
}

func CurrencyEndpointCommand() *cobra.Command {
	return cli.Group("currency-endpoint", "Say where the PLACEHOLDER shops ask the game for money",
		currencyEndpointShowCommand(), currencyEndpointSetCommand(), currencyEndpointDeleteCommand())
}

func currencyEndpointShowCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show", Short: "Show the host that is asked", Args: cobra.NoArgs}
	return atWorld(cmd, func(w *remoteWorld, _ []string) error {
		data, err := ask[struct{ CurrencyEndpoint *remoteCurrencyEndpoint }](w, "", currencyEndpointFields, nil)
		switch endpoint := data.CurrencyEndpoint; {
		case err != nil:
			return err
		case endpoint == nil:
			return model.Refusef(model.CodeNotFound, "this channel has no currency endpoint; give it one with `lorekeep currency-endpoint set URL`")
		default:
			return conclude(w, endpoint, "The currency endpoint is at "+endpoint.Host+", since "+endpoint.UpdatedAt.Format(time.RFC3339)+".")
		}
	})
}

func currencyEndpointSetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "set URL", Short: "Set the endpoint, and print a new one's secret once", Args: cobra.ExactArgs(1)}
	rotate := cmd.Flags().Bool("rotate-secret", false, "replace the secret of an endpoint that exists; the old one stops signing at once")
	return atWorld(cmd, func(w *remoteWorld, args []string) error {
		set, err := changeWorld[currencyEndpointPayload](w, "currencyEndpointSet", "CurrencyEndpointSetInput", currencyEndpointFields+` secret`,
			client.Variables{"url": args[0], "rotateSecret": *rotate})
		if err != nil {
			return err
		}
		endpoint, sentence := set.CurrencyEndpoint, "The currency endpoint is now at "+set.CurrencyEndpoint.Host+"."
		if set.Secret == "" {
			return conclude(w, endpoint, sentence+" It keeps its secret.")
		}
		endpoint.Secret = set.Secret
		return revealSecret(w, endpoint, sentence, set.Secret)
	})
}

func currencyEndpointDeleteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "delete", Short: "Remove the endpoint; pending trades wait for the next one", Args: cobra.NoArgs}
	return atWorld(cmd, func(w *remoteWorld, _ []string) error {
		if _, err := changeWorld[client.UserErrors](w, "currencyEndpointDelete", "CurrencyEndpointDeleteInput", "", nil); err != nil {
			return err
		}
		return conclude(w, map[string]bool{"deleted": true}, "Deleted the currency endpoint.")
	})
}
