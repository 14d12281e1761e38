package shops

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

// CurrencyEndpointCommand returns `lorekeep currency-endpoint`.
func CurrencyEndpointCommand() *cobra.Command {
	return cli.Group("currency-endpoint", "Say where the PLACEHOLDER shops ask the game for money",
		currencyEndpointShowCommand(), currencyEndpointSetCommand(), currencyEndpointDeleteCommand())
}

func currencyEndpointShowCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show", Short: "Show the host that is asked", Args: cobra.NoArgs}
	return withWorld(cmd, func(w *remoteWorld, _ []string) error {
		data, err := generated.FindCurrencyEndpoint(cmd.Context(), w.server, w.setting, w.channel)
		switch endpoint := data.Setting.CurrencyEndpoint; {
		case err != nil:
			return err
		case endpoint == nil:
			return model.Refusef(model.CodeNotFound, "this channel has no currency endpoint; give it one with `lorekeep currency-endpoint set URL`")
		default:
			return printResult(w, endpoint, "The currency endpoint is at "+endpoint.Host+", since "+endpoint.UpdatedAt.Format(time.RFC3339)+".")
		}
	})
}

func currencyEndpointSetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "set URL", Short: "Set the endpoint, and print a new one's secret once", Args: cobra.ExactArgs(1)}
	rotate := cmd.Flags().Bool("rotate-secret", false, "replace the secret of an endpoint that exists; the old one stops signing at once")
	return withWorld(cmd, func(w *remoteWorld, args []string) error {
		set, err := client.Payload(generated.CurrencyEndpointSet(cmd.Context(), w.server, w.setting, w.channel, args[0], *rotate))
		if err != nil {
			return err
		}
		endpoint, sentence := set.CurrencyEndpoint, "The currency endpoint is now at "+set.CurrencyEndpoint.Host+"."
		if orZero(set.Secret) == "" {
			return printResult(w, endpoint, sentence+" It keeps its secret.")
		}
		return revealSecret(w, struct {
			*generated.CurrencyEndpoint
			Secret string `json:"secret"`
		}{endpoint, *set.Secret}, sentence, *set.Secret)
	})
}

func currencyEndpointDeleteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "delete", Short: "Remove the endpoint; pending trades wait for the next one", Args: cobra.NoArgs}
	return withWorld(cmd, func(w *remoteWorld, _ []string) error {
		if _, err := client.Payload(generated.CurrencyEndpointDelete(cmd.Context(), w.server, w.setting, w.channel)); err != nil {
			return err
		}
		return printResult(w, map[string]bool{"deleted": true}, "Deleted the currency endpoint.")
	})
}
