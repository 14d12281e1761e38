// Package trust holds the addresses and the origins that the operator trusts.
package trust

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

const forwardedFor = "X-Forwarded-For"

// Networks is a set of addresses. It is a pflag.Value.
type Networks []netip.Prefix

// Loopback returns this machine's own addresses.
func Loopback() Networks {
	return Networks{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}
}

// Type implements pflag.Value.
func (*Networks) Type() string { return "networks" }

// String implements pflag.Value.
func (n *Networks) String() string {
	texts := make([]string, len(*n))
	for i, network := range *n {
		texts[i] = network.String()
	}
	return strings.Join(texts, ",")
}

// Set adds addresses and CIDR ranges, separated by commas. "none" makes the set empty, but not nil.
func (n *Networks) Set(list string) error {
	if list == "none" {
		*n = Networks{}
		return nil
	}
	for text := range strings.SplitSeq(list, ",") {
		text = strings.TrimSpace(text)
		network, err := netip.ParsePrefix(text)
		if address := parseAddress(text); address.IsValid() {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return fmt.Errorf("%q is not an address or a range such as 10.0.0.0/8", text)
		}
		*n = append(*n, network.Masked())
	}
	return nil
}

// Has reports whether an address is in the set.
func (n *Networks) Has(address netip.Addr) bool {
	return slices.ContainsFunc(*n, func(network netip.Prefix) bool { return network.Contains(address) })
}

// ClientOf returns the client's address: the last one in X-Forwarded-For that is not a proxy in n.
// Earlier addresses in the header were written by the client, and are ignored.
func (n *Networks) ClientOf(r *http.Request) netip.Addr {
	address := PeerOf(r)
	if !n.Has(address) {
		return address
	}
	hops := strings.Join(r.Header[forwardedFor], ",")
	for hops != "" && n.Has(address) {
		comma := strings.LastIndexByte(hops, ',')
		hop := parseAddress(strings.TrimSpace(hops[comma+1:]))
		if !hop.IsValid() {
			break
		}
		address, hops = hop, hops[:max(comma, 0)]
	}
	return address
}

// PeerOf returns the address at the other end of a request's connection.
func PeerOf(r *http.Request) netip.Addr { return parseAddress(r.RemoteAddr) }

// Relayed reports whether a request says that it came through a proxy.
func Relayed(r *http.Request) bool {
	return r.Header.Get(forwardedFor)+r.Header.Get("Forwarded")+r.Header.Get("X-Real-Ip") != ""
}

// parseAddress drops the port, if there is one.
func parseAddress(text string) netip.Addr {
	withPort, err := netip.ParseAddrPort(text)
	address := withPort.Addr()
	if err != nil {
		address, _ = netip.ParseAddr(text)
	}
	return address.Unmap().WithZone("")
}
