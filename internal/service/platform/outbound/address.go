package outbound

import (
	"net/netip"
	"slices"
	"syscall"
)

var (
	// globalUnicast6 is the only part of IPv6 that IANA has handed out for the internet.
	globalUnicast6 = netip.MustParsePrefix("2000::/3")
	// nat64 carries an IPv4 address in its last four bytes. It is how an
	// IPv6-only host reaches the IPv4 internet, so it cannot simply be refused.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

// special lists the ranges that are not public and that netip has no test for.
var special = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),       // this network
	netip.MustParsePrefix("100.64.0.0/10"),   // carrier-grade NAT
	netip.MustParsePrefix("192.0.0.0/24"),    // protocol assignments
	netip.MustParsePrefix("192.0.2.0/24"),    // documentation
	netip.MustParsePrefix("192.88.99.0/24"),  // 6to4 relays
	netip.MustParsePrefix("198.18.0.0/15"),   // benchmarking
	netip.MustParsePrefix("198.51.100.0/24"), // documentation
	netip.MustParsePrefix("203.0.113.0/24"),  // documentation
	netip.MustParsePrefix("240.0.0.0/4"),     // reserved
	netip.MustParsePrefix("2001::/23"),       // protocol assignments, Teredo included
	netip.MustParsePrefix("2001:db8::/32"),   // documentation
	netip.MustParsePrefix("2002::/16"),       // 6to4
	netip.MustParsePrefix("3fff::/20"),       // documentation
}

// IsPublic reports whether an address belongs to the open internet.
func IsPublic(address netip.Addr) bool {
	address = address.Unmap()
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	if !address.IsGlobalUnicast() || address.IsPrivate() || address.Is6() && !globalUnicast6.Contains(address) {
		return false
	}
	return !slices.ContainsFunc(special, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

// refusePrivate runs after a name is resolved and before the connection is
// made, so a name cannot pass the check with one address and connect to another.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	if target, err := netip.ParseAddrPort(address); err != nil || !IsPublic(target.Addr()) {
		return ErrPrivateAddress
	}
	return nil
}
